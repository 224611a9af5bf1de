"""A battle's part of the GM's panel."""

from discord.utils import as_chunks

from bot.rules.scenes.actor import Actor
from bot.rules.scenes.battle.field import Battlefield
from bot.rules.scenes.battle.orders import Direct, Divide, marks
from bot.rules.scenes.battle.rounds import Begin, EndTurn
from bot.rules.scenes.battle.scene import Battle
from bot.rules.scenes.battle.units import Unit
from bot.rules.scenes.battle.victory import LOST_FROM, Award, Declare, Survive
from bot.rules.scenes.step import Action
from bot.ui.card import Block, Button, Card, Menu, Option, Tone
from bot.ui.cards.pieces import casting, small
from bot.ui.cards.view import Context
from bot.ui.discord.render import MAX_OPTIONS
from bot.ui.text import Markdown, lines, md, plain, working
from cogs.battle import orders
from cogs.battle.wording import MARKS, SIDES, WINNERS

_UNIT = "unit"

_CHANCES_SHOWN = 6
_MUSTERING = md(
    "-# `/battle unit` adds a unit, or corrects one. **Change a unit** makes skirmishers, gives"
    " ground or cuts one off."
)


def blocks(ctx: Context[Battle], gm: Actor) -> list[Block]:
    scene, field = ctx.scene, ctx.scene.field(ctx.party)
    if scene.over:
        return _aftermath(ctx, gm)
    units = sorted(scene.armies.units, key=lambda unit: (not field.able(unit), unit.is_character))
    picks = [Option(unit.name, f"unit={unit.id}") for unit in units]
    awards = [
        (f"{SIDES[side]}: {each.words} ({each.points})", Award(objective=n, side=side, had=had))
        for side, had in scene.victory.points.items()
        for n, each in enumerate(scene.objectives)
    ]
    steps: list[tuple[str, Action]] = [(begin(scene), Begin()), ("End turn", EndTurn())]
    return [
        lines(
            *(_figures(ctx, unit) for unit in scene.armies.of_creatures if field.able(unit)),
            _MUSTERING if scene.stage == "muster" else _chances(field),
        ),
        ctx.buttons(gm, steps, "primary"),
        *(Menu("Change a unit…", ctx.ask(_UNIT), page) for page in as_chunks(picks, MAX_OPTIONS)),
        ctx.menu("Score an objective…", gm, awards),
        ctx.menu("Say who won…", gm, verdicts()),
        *casting(ctx, gm),
    ]


def begin(scene: Battle) -> str:
    return "Roll initiative" if scene.stage == "muster" else "Fight on"


def verdicts() -> list[tuple[str, Action]]:
    return [(label, Declare(winner=winner)) for winner, label in WINNERS.items()]


def one(ctx: Context[Battle], gm: Actor, unit: Unit) -> Card:
    gm.must_be_gm()
    directions = [(MARKS[mark], Direct(unit=unit.id, mark=mark)) for mark in marks(ctx.scene, unit)]
    here = len(unit.fielded)
    divisions = [
        (f"Send off {n} of {here}", Divide(unit=unit.id, stands=n, of=here)) for n in range(1, here)
    ]
    rolled = md("-# Initiative: {roll}", roll=working(unit.initiative)) if unit.initiative else None
    return Card(
        [
            lines(_figures(ctx, unit), rolled),
            ctx.buttons(gm, directions),
            ctx.menu("Divide…", gm, divisions),
            *orders.joining(ctx, gm, [unit]),
            [Button("Correct figures", ctx.ask(orders.REFIT).plus(unit=unit.id)), ctx.back],
        ],
        Tone.QUIET,
    )


def _figures(ctx: Context[Battle], unit: Unit) -> Markdown:
    if not ctx.scene.field(ctx.party).able(unit):
        return md("**{name}** has fallen.", name=unit.name)
    front = next((stand.hp for stand in unit.stands if stand.hp), 0)
    hp = f", {front}/{unit.standing[0].hp} HP" if unit.standing else ""
    facts = f"AC {ctx.scene.field(ctx.party).ac(unit)}{hp}, {orders.weapon(ctx, unit)}"
    return md("- **{name}** · {facts}", name=unit.name, facts=facts)


def _chances(field: Battlefield) -> Markdown | None:
    if not (actors := field.actors):
        return None
    targets = field.targets(actors[0])[:_CHANCES_SHOWN]
    each = ", ".join(f"{t.name} {orders.chance(field, actors[0], t)}" for t in targets)
    return small(plain(each and f"Chance to hit for {actors[0].name}: {each}"))


def _aftermath(ctx: Context[Battle], gm: Actor) -> list[Block]:
    if not (at_risk := ctx.scene.victory.at_risk(ctx.scene.armies)):
        return []
    rule = "Say which routed units roll to survive. On {n} or more on a d20, a unit is lost."
    return [
        md(rule, n=LOST_FROM),
        ctx.buttons(gm, [("Roll for all the routed", Survive())], "primary"),
        ctx.menu("Roll for one…", gm, [(u.name, Survive(unit=u.id)) for u in at_risk]),
    ]
