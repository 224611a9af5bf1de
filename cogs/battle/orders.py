"""What the card offers whoever is up, and the rarer orders behind **More**."""

from collections.abc import Iterator

from discord.utils import as_chunks

from bot.rules.abilities import Ability
from bot.rules.dice.d20 import signed
from bot.rules.dice.damage import MAX_TYPED
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.battle import blows
from bot.rules.scenes.battle.blows import Attack, Cast
from bot.rules.scenes.battle.field import Battlefield
from bot.rules.scenes.battle.muster import Refit
from bot.rules.scenes.battle.orders import Divide, Exhort, Hide, Join, Reform
from bot.rules.scenes.battle.rounds import EndTurn
from bot.rules.scenes.battle.scene import Battle
from bot.rules.scenes.battle.units import Unit
from bot.rules.scenes.step import Action
from bot.rules.typed.names import listed
from bot.ui.address import Route
from bot.ui.card import Block, Button, Card, Form, Input, Menu, Option, PickField, TextField
from bot.ui.cards.pieces import percent
from bot.ui.cards.view import Context, Mentions
from bot.ui.discord.render import MAX_OPTIONS
from bot.ui.text import Markdown, lines, md
from cogs.battle.wording import EXHORTATIONS, FORMATIONS, order_name

MORE, CAST, REFIT = "more", "cast", "refit"

_MOST_BUTTONS = 4
_MOST_ATTACKS = 3
_MOST_MENUS = 2
_MOST_OFFERED = 5  # of the units that one person commands
_HALVED = "A save halves it."


def turn(field: Battlefield) -> Markdown:
    if (unit := field.up) is None or not (actors := field.actors):
        return md("Whoever was up has nothing left to do. Anyone can press **End turn**.")
    told = ["Broken, so they can only retreat."]
    if not unit.broken:
        speed = unit.speed(field.party, field.scene.settings)
        told = [f"Speed {speed} ft, halved." if unit.slowed else f"Speed {speed} ft."]
        if unit.standing != unit.fielded:
            told.append("Casualties fight on until the round ends.")
    if actors != [unit]:
        told.append(f"To act: {listed(each.name for each in actors)}.")
    return md("### Up: {name}\n-# {what}", name=unit.name, what=" ".join(told))


def buttons(ctx: Context[Battle], field: Battlefield) -> list[Block]:
    """Offer the next attack at a press. The rest are in a menu, to fit a phone's screen."""
    gm, actors = ctx.any_gm, field.actors
    rest: list[tuple[str, Action]] = [
        *((label, Exhort(how=how)) for how, label in EXHORTATIONS.items()),
        *((label, Reform(formation=formation)) for formation, label in FORMATIONS.items()),
        ("Hide · until they next attack", Hide()),
        *((f"{u.name} attacks {at}", do) for u in actors[1:] for at, do in _attacks(field, u)),
    ]
    rest = [(label, action) for label, action in rest if ctx.scene.allows(ctx.party, gm, action)]
    # The menu is named by what is in it, as "Incite, prepare, defend, aid…".
    kinds = dict.fromkeys(order_name(action) for _, action in rest)
    orders = ctx.menus(", ".join(kinds).capitalize() + "…", gm, rest)[:_MOST_MENUS]
    end = Button("End turn", ctx.play(EndTurn()))
    first = list(_attacks(field, actors[0])) if actors else []
    if len(first) > _MOST_ATTACKS:
        return [*ctx.menus("Attack…", gm, first), *orders, [end]]
    attacks = ctx.buttons(gm, [(f"Attack · {at}", do) for at, do in first], "danger")
    return [[*attacks, end], *orders]


def to_mention(ctx: Context[Battle], field: Battlefield) -> Mentions:
    key = f"turn {ctx.scene.turns.turn}"
    if (unit := field.up) is None:
        return {key: (list(ctx.gms), "press End turn to go on.")}
    players = [c.player for c in ctx.scene.cast(ctx.party) if c.player]

    def runner(each: Unit) -> int | None:
        player = field.player_of(each)
        if player or each.is_character or each.side == "foes" or not players:
            return player
        return players[each.id % len(players)]  # any player may command it, so share these out

    ask = f"{unit.name} is up." if unit.kind == "solo" else f"orders for {unit.name}?"
    return {key: (ctx.users(map(runner, field.actors or [unit])), ask)}


def enlisting(ctx: Context[Battle], field: Battlefield) -> Block:
    """Offer each of the party's units to whoever presses."""
    choices = [
        (f"{'Fight with' if field.commander(unit) else 'Lead'} · {unit.name}", Join(unit=unit.id))
        for unit in field.army("party")
        if unit.kind != "solo"
    ]
    if len(choices) > _MOST_BUTTONS:
        return Menu("Lead or join a unit…", ctx.address(Route.PLAY), ctx.options(choices))
    return [Button(label, ctx.play(join), "success") for label, join in choices]


def joining(ctx: Context[Battle], actor: Actor, solos: list[Unit]) -> list[Menu]:
    field = ctx.scene.field(ctx.party)
    hosts = [unit for unit in ctx.scene.armies.units if unit.kind != "solo"]
    choices: list[tuple[str, Action]] = []
    for solo in solos:
        for host in hosts:
            verb = "joins" if field.commander(host) else "commands"
            choices.append((f"{solo.name} {verb} {host.name}", Join(solo=solo.id, unit=host.id)))
        choices.append((f"{solo.name} fights alone", Join(solo=solo.id)))
    return ctx.menus("Join a unit…", actor, choices)


def more(ctx: Context[Battle], actor: Actor) -> Card:
    scene, party, field = ctx.scene, ctx.party, ctx.scene.field(ctx.party)
    scene.must_take_part(party, actor)
    mine = [u for u in scene.armies.units if field.able(u) and field.may_command(actor, u)]
    acting = [unit for unit in field.actors if unit in mine]
    pages = _targets_by_form(field, acting[0]) if acting else []
    spells = [
        Button(
            f"Area spell · {unit.name}"
            + (f" · at {page[0].name} to {page[-1].name}" if pages[1:] else ""),
            ctx.ask(CAST).plus(unit=unit.id, target=page[0].id),
        )
        for unit in acting
        if unit.formation != "defend"
        for page in pages
    ]
    # The GM's panel has every unit's figures, so this need only have those at hand.
    own = [u for u in mine if u.is_character and (u in acting or actor.runs(party.get(u.id)))]
    arms = [Button(f"Weapon · {u.name}", ctx.ask(REFIT).plus(unit=u.id)) for u in own]
    divisions = (
        (f"{unit.name}: send off {n} of {here}", Divide(unit=unit.id, stands=n, of=here))
        for unit in mine
        if (here := len(unit.fielded)) > 1
        for n in sorted({1, here // 2})
    )
    joins = joining(ctx, actor, [unit for unit in mine if unit.kind == "solo"])[:8]
    divide = ctx.menus("Divide a unit…", actor, divisions)[:_MOST_MENUS]
    blocks: list[Block] = [
        *joins,
        spells[: _MOST_OFFERED * len(pages)],
        *divide,
        arms[:_MOST_OFFERED],
    ]
    told = (md("-# {name} attacks at {arms}.", name=u.name, arms=weapon(ctx, u)) for u in own)
    lead = "### More orders" if any(blocks) else "You have nothing to order just now."
    if scene.stage == "fight" and joins:
        lead += "\n-# Joining or leaving a unit takes your action. The first to join commands it."
    return Card([lines(md(lead), *told), *blocks])


def spell_form(ctx: Context[Battle], actor: Actor, unit: Unit, among: int) -> Form:
    """Ask for a spell at one of the targets who share a form with `among`."""
    pages = _targets_by_form(ctx.scene.field(ctx.party), unit) or [[]]
    targets = next((page for page in pages if among in (t.id for t in page)), pages[0])
    cast = Cast(unit=unit.id, target=targets[0].id if targets else 0)
    ctx.scene.guard(ctx.party, actor, cast)
    saves = [Option(a.save.label, a, chosen=a is Ability.DEX) for a in Ability]
    at = [Option(target.name, str(target.id), chosen=target is targets[0]) for target in targets]
    fields: list[Input] = [
        PickField("target", "At", at),
        TextField("damage", "Damage", MAX_TYPED, note=_HALVED, example="8d6", required=True),
        TextField("dc", "Save DC", 8, example="15", required=True),
        PickField("save", "Save", saves),
        TextField("stands", "Stands caught", 10, "1", note="As the GM says."),
    ]
    return Form(f"{unit.name}: an area spell", ctx.submit(cast), fields)


def refit_form(ctx: Context[Battle], actor: Actor, unit: Unit) -> Form:
    ctx.scene.guard(ctx.party, actor, Refit(unit=unit.id))
    now = f"Now {weapon(ctx, unit)}. Whatever you leave empty stays."
    fields = [
        TextField("bonus", "Attack bonus", 10, note=now, example="+5"),
        TextField(
            "damage", "Damage", MAX_TYPED, note="For all of a round's attacks.", example="2d6+3"
        ),
    ]
    if not unit.is_character:
        fields += [TextField("ac", "AC", 8), TextField("hp", "Hit points of one stand", 8)]
    return Form(f"{unit.name}: figures", ctx.submit(Refit(unit=unit.id)), fields)


def weapon(ctx: Context[Battle], unit: Unit) -> str:
    return " or ".join(
        f"{signed(arms.bonus)} for {arms.damage}" + (" (my guess)" if arms.guessed else "")
        for arms in dict.fromkeys(unit.weapons(ctx.party))
    )


def chance(field: Battlefield, unit: Unit, target: Unit) -> str:
    """Give the chance that the first of a unit's attacks hits."""
    check, _ = next(blows.attacks(field, unit, target))
    return percent(float(check.chance()))


def _targets_by_form(field: Battlefield, unit: Unit) -> list[list[Unit]]:
    return list(as_chunks(field.targets(unit), MAX_OPTIONS))


def _attacks(field: Battlefield, unit: Unit) -> Iterator[tuple[str, Attack]]:
    settings = field.scene.settings
    for target in field.targets(unit):
        secret = settings.odds == "gm" or blows.secret_ac(target, settings)
        odds = "" if secret else f" · {chance(field, unit, target)}"
        yield target.name + odds, Attack(unit=unit.id, target=target.id)
