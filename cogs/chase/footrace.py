"""How a footrace is shown, with the GM's forms for hits and hazards."""

from collections.abc import Mapping, Sequence
from functools import partial

from bot.rules.abilities import Ability, Save, Skill, Stat
from bot.rules.creatures.stamina import highest_safe_die
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.chase import hazards
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.footrace import AllowHiding, Footrace, Ground
from bot.rules.scenes.chase.hazards import DISTRACTION, LEAST_DC, Distract, EndAttacks, Hit
from bot.rules.scenes.chase.stride import HIDE
from bot.rules.scenes.chase.track import Runner
from bot.rules.scenes.rolls.actions import RollMine
from bot.rules.scenes.situation import Terrain
from bot.ui.card import Block, Button, Card, Form, Option, PickField, Row, TextField
from bot.ui.cards import wounds
from bot.ui.cards.rolling import at_dc
from bot.ui.cards.view import Choices, Context, Mentions
from bot.ui.text import Markdown, counted, dotted, lines, md
from cogs.chase import runners
from cogs.chase.race import RaceView
from cogs.chase.view import some_of_each

HIT, DISTRACT = "hit", "distract"

_ATHLETICS = ", plus your proficiency die if you have Athletics."
_RIDE = "-# Ride {speed} ft + d20 + Dexterity, the rolled part at most {cap}."
_STRIDES = {
    Ground.CROWDED: "-# Run your speed + d20 + Dexterity in feet" + _ATHLETICS,
    Ground.OPEN: "-# Run your speed + d20 + Strength in feet" + _ATHLETICS,
    Ground.CLIMBING: "-# Climb your speed + d20 + Strength in feet" + _ATHLETICS,
    Ground.SWIMMING: "-# Swim your speed + d20 + Strength in feet" + _ATHLETICS,
    Ground.MOUNTED: _RIDE,
    Ground.PONDEROUS: _RIDE,
}
_NAMES = {
    Ground.CLIMBING: "Climbing race",
    Ground.SWIMMING: "Swimming race",
    Ground.MOUNTED: "Mounted race",
    Ground.PONDEROUS: "Mounted race",
}
_LOW_WIND = 2
_ALONE = "This replaces the choice above. Without it, every foe of a group is hit."
_HAZARDS: tuple[Stat, ...] = (
    *sorted(Ability, key=lambda ability: ability is not Ability.WIS),
    *Save,
    *(Skill(s) for s in ("acrobatics", "animal_handling", "athletics", "perception", "survival")),
)


class FootraceView(RaceView[Footrace]):
    def name(self, scene: Footrace) -> str:
        if scene.ground in _NAMES:
            return _NAMES[scene.ground]
        if scene.mounts:
            return _NAMES[Ground.MOUNTED]
        return "Race" if scene.situation.terrain is Terrain.WATER else "Footrace"

    def title(self, scene: Footrace) -> str:
        return "Breaking away" if scene.stage in ("attacks", "break") else super().title(scene)

    def runners(self, ctx: Context[Footrace], field: Field) -> Sequence[Block]:
        return [lines(_rule(ctx), runners.listed(ctx, field, partial(_wind, ctx.scene)))]

    def working(self, ctx: Context[Footrace]) -> Markdown:
        scene, mount = ctx.scene, ctx.scene.mount
        rule = _STRIDES[scene.ground] if mount or not scene.ground.ridden else _STRIDES[Ground.OPEN]
        stride = md(rule, speed=mount and mount.pace(), cap=mount and scene.cap(mount))
        return lines(stride, runners.explained(ctx), super().working(ctx))

    def to_mention(self, ctx: Context[Footrace]) -> Mentions:
        """A hit is news to its target alone, who may have rolled already."""
        scene, asked = ctx.scene, super().to_mention(ctx)
        hits = scene.orders.hits if scene.stage == "run" and not scene.over else {}
        struck = [call for call in scene.owed(ctx.party) if call.roller in hits]
        if not (users := ctx.users(ctx.party.get(call.roller).player for call in struck)):
            return asked
        for key in [key for key in asked if key.startswith("roll")]:
            asked[key] = [user for user in asked[key][0] if user not in users], asked[key][1]
        key = f"hit {scene.phase} {sum(n for who, n in hits.items() if ctx.party.find(who))}"
        return asked | {key: (users, "a missile hit. Roll, and save or cover half.")}

    def buttons(self, ctx: Context[Footrace]) -> Row:
        if ctx.scene.stage != "attacks":
            can_hide = any(HIDE in call.ways for call in ctx.scene.owed(ctx.party))
            hide = Button("Hide", ctx.play(RollMine(way=HIDE)), "primary")
            return [hide if can_hide else None, *super().buttons(ctx)]
        done = "No more hits" if ctx.scene.orders.hits else "All missed"
        hit = Button("Hit", ctx.ask(HIT), "danger")
        return [Button(done, ctx.play(EndAttacks()), "primary"), hit]

    def questions(self, ctx: Context[Footrace]) -> Sequence[Block]:
        return [*super().questions(ctx), *wounds.tending(ctx)]

    def controls(self, ctx: Context[Footrace], gm: Actor) -> Row:
        if ctx.scene.stage != "run":
            return super().controls(ctx, gm)
        hazard = Button("Distraction or hazard", ctx.ask(DISTRACT))
        return [
            Button("Missile hit", ctx.ask(HIT)),
            hazard if ctx.scene.allows(ctx.party, gm, Distract()) else None,
            *super().controls(ctx, gm),
        ]

    def changes(self, ctx: Context[Footrace]) -> Choices:
        yield "Allow hiding, in place of running", AllowHiding(allowed=True)
        yield "Allow no more hiding", AllowHiding(allowed=False)
        yield from super().changes(ctx)

    def ask(self, ctx: Context[Footrace], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        asked = values.get("for") or values.get("do")
        if asked == HIT:
            return _hit(ctx, actor)
        return _distraction(ctx, actor) if asked == DISTRACT else super().ask(ctx, actor, values)


def _rule(ctx: Context[Footrace]) -> Markdown:
    scene = ctx.scene
    if scene.stage == "attacks":
        return md(
            "Running from melee takes a Dash, and draws opportunity attacks **with advantage**."
            " Roll them as you usually do. GM, did any hit?"
        )
    if scene.stage == "break":
        return md("-# Whoever was hit must save to get away. One footrace roll is the gap.")
    return lines(_hazard(scene), wounds.everyone(ctx))


def _wind(scene: Footrace, runner: Runner) -> str:
    """Name a runner's mount, and their wind once it is low."""
    mount, wind = scene.mounts.get(runner.id), None
    if scene.at_risk(runner):
        wind = f"💨 a d20 over {highest_safe_die(runner.constitution)} exhausts"
    elif scene.tires(runner) and scene.wind(runner) <= _LOW_WIND:
        wind = f"wind for {counted(scene.wind(runner), 'round')}"
    return dotted(mount.name.lower() if mount else None, wind)


def _hazard(scene: Footrace) -> Markdown | None:
    if scene.orders.distraction is None:
        return None
    stat, dc = scene.orders.distraction
    at = at_dc(scene, scene.round.dcs.get(DISTRACTION, dc))
    price = "give up" if scene.fleeing else "lose the round"
    return md("⚠️ The pursuers roll {roll}, or {price}.", roll=stat.label + at, price=price)


def _hit(ctx: Context[Footrace], actor: Actor) -> Form:
    targets = hazards.targets(ctx.scene, ctx.party)
    action = Hit(character=targets[0].id if targets else 0)
    ctx.scene.guard(ctx.party, actor, action)
    options = [Option(r.name, str(r.id), chosen=len(targets) == 1) for r in targets]
    foes = some_of_each([runner.group for runner in targets if runner.foe])
    singly = [Option(foe.name, str(foe.id)) for foe in foes]
    one = PickField("foe", "Or one foe alone", singly, _ALONE, required=False)
    note = "It comes off hit points, so leave out any that I took off. For several, type each: 5 7."
    return Form(
        "Opportunity attack" if ctx.scene.stage == "attacks" else "Missile hit",
        ctx.submit(action),
        [
            PickField("character", "Who was hit?", options),
            one if len(foes) > 1 else None,
            TextField("damage", "Damage", 30, "", note, required=True),
        ],
    )


def _distraction(ctx: Context[Footrace], actor: Actor) -> Form:
    ctx.scene.guard(ctx.party, actor, Distract())
    options = [Option(stat.label, stat, chosen=stat is Ability.WIS) for stat in _HAZARDS]
    note = "Foes who fail give up. A character who fails covers nothing this round."
    return Form(
        "Distraction or hazard",
        ctx.submit(Distract()),
        [
            PickField("stat", "The pursuers roll", options, note),
            TextField("dc", "DC", 8, str(LEAST_DC)),
        ],
    )
