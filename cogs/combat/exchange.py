"""The cards of an attack and a contest. Both are small, as a fight has many."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, TypeVar

from bot.rules.creatures.roster import Foe
from bot.rules.dice.d20 import Check, Roll
from bot.rules.dice.damage import MAX_TYPED
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.combat.attack import (
    ATTACK,
    BLADE_LEFT_IN,
    PULLING_DC,
    Attack,
    Blow,
    Deal,
    LeaveIn,
    PullBlade,
    Pulled,
    secret_odds,
)
from bot.rules.scenes.combat.contest import RESIST, TRY, Contest, Stunt
from bot.rules.scenes.combat.exchange import Named
from bot.rules.scenes.rolls.actions import GoOn
from bot.rules.scenes.step import Event
from bot.ui.address import Address, Route
from bot.ui.card import Block, Button, Card, Form, TextField
from bot.ui.cards import foes, rolling
from bot.ui.cards.aside import AsideView
from bot.ui.cards.pieces import percent, small
from bot.ui.cards.view import Context, Mentions, Recap
from bot.ui.text import Markdown, lines, md, working

E = TypeVar("E", bound=Attack | Contest)

_PULLS_SHOWN = 3
# What is tried, and what it comes to.
_STUNTS = {
    Stunt.CLIMB_ON: ("climb onto {other}", "**{name}** is up on {other}."),
    Stunt.DISARM: ("disarm {other}", "**{name}** knocks {other}'s weapon away."),
    Stunt.OVERRUN: ("overrun {other}", "**{name}** forces a way through {other}."),
    Stunt.SHOVE_ASIDE: ("shove {other} aside", "**{name}** shoves {other} aside."),
    Stunt.TUMBLE: ("tumble past {other}", "**{name}** tumbles past {other}."),
}
_RULE = md("-# The higher total wins. A tie changes nothing.")


class ExchangeView(AsideView[E]):
    for_the_party: ClassVar[bool] = False

    def buttons(self, ctx: Context[E]) -> list[Button]:
        # When only a foe has to roll, to go on is to roll.
        go_on = ctx.play(GoOn())
        return [replace(b, label="Roll") if b.address == go_on else b for b in super().buttons(ctx)]

    def footer(self, ctx: Context[E]) -> list[Button]:
        return ctx.footer[-1:]

    def secrets(self, ctx: Context[E], gm: Actor) -> Sequence[Block]:
        done = md("This changed no sheet, so there is nothing to undo.") if ctx.scene.over else None
        return [done, self.the_fight(ctx)]

    def the_fight(self, ctx: Context[E]) -> list[Button]:
        during = ctx.scene.during
        return [Button("The scene's panel", Address.to(Route.GM, scene=during))] if during else []

    def to_mention(self, ctx: Context[E]) -> Mentions:
        scene = ctx.scene
        if scene.ready(ctx.party):
            return {scene.phase: (list(ctx.gms), "roll for the foe.")}
        return rolling.to_mention(ctx)

    def recap(self, ctx: Context[E]) -> Recap | None:
        return None  # a story has no use for every blow


class ContestView(ExchangeView[Contest]):
    labels: ClassVar[rolling.Labels] = {TRY: "The attempt", RESIST: "Resisting", "attack": "Attack"}
    concluded: ClassVar[str] = "The contest was settled."

    def heading(self, ctx: Context[Contest]) -> Markdown:
        return _told(ctx.scene, "### {name} tries to " + _STUNTS[ctx.scene.stunt][0])

    def body(self, ctx: Context[Contest]) -> Sequence[Block]:
        scene = ctx.scene
        return [lines(*(rolling.line(scene, call) for call in scene.both(ctx.party)), _RULE)]

    def result(self, ctx: Context[Contest]) -> Sequence[Block]:
        scene = ctx.scene
        if scene.margin > 0:
            verdict = "✅ " + _STUNTS[scene.stunt][1]
        else:
            verdict = "❌ **{winner}** wins" if scene.margin else "🟰 It is a tie"
            verdict += ", so nothing changes."
        return [lines(_told(scene, verdict), *map(rolling.result, scene.last_rolls))]


class AttackView(ExchangeView[Attack]):
    labels: ClassVar[rolling.Labels] = {ATTACK: "Attack"}
    answers: ClassVar[Mapping[bool, str]] = {True: "Leave it in", False: "Keep the blade"}
    concluded: ClassVar[str] = "The attack was settled."

    def heading(self, ctx: Context[Attack]) -> Markdown:
        return lines(_told(ctx.scene, "### {name} attacks {other}"), _out_of_reach(ctx.scene))

    def body(self, ctx: Context[Attack]) -> Sequence[Block]:
        scene = ctx.scene
        before = [_blow(scene, blow) for blow in scene.blows]
        if scene.landed:
            question = md("Leave the blade in, for **+{n}** damage?", n=BLADE_LEFT_IN)
            return [lines(*before, _blow(scene, Blow(rolled=scene.landed)), question)]
        check = scene.round.adjusted(scene.call(ctx.party)).ways[ATTACK]
        again = md("A hit with advantage earns a knifefighter one more attack.") if before else None
        coming = md("⏳ {roll}", roll=rolling.preview(check, with_dc=True))
        return [lines(*before, again, coming, _public_chance(scene, check))]

    def result(self, ctx: Context[Attack]) -> Sequence[Block]:
        scene = ctx.scene
        pulls = [_pulled(scene.attacker.name, roll) for roll in scene.pulls]
        stuck = md(
            "-# Pulling the blade out takes an action, a bonus action or a reaction, and a DC {dc}"
            " Strength check.",
            dc=PULLING_DC,
        )
        blows = (_blow(scene, blow) for blow in scene.blows)
        fate = None
        if (foe := scene.victim) and any(blow.damage and blow.damage.total for blow in scene.blows):
            fate = md("**{name}** is {health}.", name=foe.name, health=foe.health)
        return [lines(*blows, fate, *pulls[-_PULLS_SHOWN:], stuck if scene.blades_in else None)]

    def buttons(self, ctx: Context[Attack]) -> list[Button]:
        leave = ctx.button(ctx.any_gm, self.answers[True], LeaveIn(yes=True), "primary")
        keep = ctx.button(ctx.any_gm, self.answers[False], LeaveIn(yes=False))
        return [leave, keep] if leave and keep else super().buttons(ctx)

    def to_mention(self, ctx: Context[Attack]) -> Mentions:
        if ctx.scene.over or not ctx.scene.landed:
            return super().to_mention(ctx)
        attacker = ctx.party.find(ctx.scene.landed.roller)
        users = ctx.users([attacker.player if attacker else None])
        return {ctx.scene.phase: (users, "leave it in or keep the blade?")}

    def next_steps(self, ctx: Context[Attack]) -> list[Button]:
        scene, gm = ctx.scene, ctx.any_gm
        # Only a panel's buttons can open a form once a scene is over.
        enter = Button("Enter damage · GM", replace(ctx, panel=True).ask(Deal().do), "primary")
        pull = ctx.buttons(gm, [("Pull it out", PullBlade(tries=len(scene.pulls)))], "primary")
        return [enter, *pull] if scene.allows(ctx.party, gm, Deal()) else pull

    def secrets(self, ctx: Context[Attack], gm: Actor) -> Sequence[Block]:
        scene = ctx.scene
        made = [blow.rolled for blow in scene.blows] + [*filter(None, [scene.landed])]
        checks = [rolled.roll.check for rolled in made]
        if not (scene.over or scene.landed):
            checks.append(scene.round.adjusted(scene.call(ctx.party)).ways[ATTACK])
        ac = md("**{name}** has AC {ac}.", name=scene.target.name, ac=scene.defence.working)
        return [lines(ac, *map(_chance, checks), *_figures(scene)), self.the_fight(ctx)]

    def ask(self, ctx: Context[Attack], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        if Deal().do not in (values.get("for"), values.get("do")):
            return super().ask(ctx, actor, values)
        ctx.scene.guard(ctx.party, actor, Deal())
        note = "Give dice, and I will roll them for this attacker's next hits too."
        field = TextField(
            "damage", "Damage", MAX_TYPED, note=note, example="13, or 2d8+4", required=True
        )
        return Form(f"The hit on {ctx.scene.target.name}", ctx.submit(Deal()), [field])

    def recount(self, event: Event) -> Markdown | None:
        if isinstance(event, Pulled):
            return _pulled(event.name, event.roll)
        return super().recount(event)


def _told(scene: Attack | Contest, line: str) -> Markdown:
    name, other = _definite(scene.attacker, "The"), _definite(scene.target, "the")
    return md(line, name=name, other=other, winner=scene.target.name)


def _out_of_reach(scene: Attack) -> Markdown | None:
    if not (scene.strike.falls_short and scene.strike.weapon):
        return None
    line = "⚠️ They are far apart, and the {weapon} does not reach. It stands if the GM allows it."
    return md(line, weapon=scene.strike.weapon.name.lower())


def _figures(scene: Attack) -> Iterator[Markdown]:
    """Tell the GM what is left of a foe, and what else an attacking one can do."""
    if (foe := scene.victim) and foe.lost:
        line = "It has {hp}, and stays up until you drop it." if foe.spared else "It has {hp}."
        yield md(line, hp=foes.hit_points(foe))
    if isinstance(scene.attacker, Foe) and (attacks := foes.attacks(scene.attacker.block)):
        yield md("-# {attacks}", attacks=attacks)


def _definite(who: Foe | Named, article: str) -> str:
    """Say "the orc", but "Goblin 2" or "Aldric"."""
    common = isinstance(who, Foe) and not who.arrival.proper and who.arrival.noun
    return (
        f"{article} {common}" if common and common.casefold() == who.name.casefold() else who.name
    )


def _pulled(name: str, roll: Roll) -> Markdown:
    line = "{name} pulled the blade out" if roll.passed else "{name} could not free the blade"
    return md(line + ": {roll}", name=name, roll=working(roll))


def _blow(scene: Attack, blow: Blow) -> Markdown:
    roll, dealt = blow.rolled.roll, blow.damage
    verdict = "💥 **A critical hit**" if roll.critical else "⚔️ **A hit**"
    if not roll.passed:
        verdict = "🛡️ **A miss**, on a natural 1" if roll.natural == 1 else "🛡️ **A miss**"
    elif dealt:
        verdict += f", for **{dealt.total}** damage"
    elif blow in scene.blows and not scene.hurts:
        extra = sum(bonus.flat for bonus in blow.extras)
        verdict += f". Roll your damage, and add {extra}" if extra else ". Roll your damage"
    return lines(
        Markdown(verdict + "."),
        md("“{words}”", words=blow.rolled.words) if blow.rolled.words else None,
        small(rolling.working(blow.rolled)),
        md("-# Damage {working}", working=dealt.working) if dealt else None,
        _public_chance(scene, roll.check),
    )


def _public_chance(scene: Attack, check: Check) -> Markdown | None:
    if secret_odds(scene.target, scene.settings):
        return None
    how = f" (AC {scene.defence.working})" if scene.defence.parts else ""
    return md("-# {chance}{how}", chance=_chance(check), how=Markdown(how))


def _chance(check: Check) -> Markdown:
    return md("Chance to hit: **{chance}**", chance=percent(float(check.chance())))
