"""What the cards of the chases by distance share: the track, the gap, the odds and the GM's say."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TypeVar

from bot.rules.refusal import Refusal
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.chase.answers import Choose
from bot.rules.scenes.chase.course import Cover
from bot.rules.scenes.chase.fates import CallIt
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.march import WAIT
from bot.rules.scenes.chase.obstacles import GoRound
from bot.rules.scenes.chase.overland import Overland
from bot.rules.scenes.chase.race import OrderFoes, Race, SetGap, party_is_twice_as_fast
from bot.rules.scenes.chase.sprint import STOP, MoveRunner, RunOn, SetCover
from bot.rules.scenes.rolls.actions import RoundReason
from bot.ui.card import Block, Button, Card, Form, Image, Option, PickField, Row, TextField, say
from bot.ui.cards.conditions import rest_buttons
from bot.ui.cards.narration import a_few
from bot.ui.cards.pieces import small
from bot.ui.cards.view import Choices, Context, Mentions
from bot.ui.text import Markdown, join, lines, md, plain
from cogs.chase import asking, obstacles, report, result, runners, stunts
from cogs.chase.estimates import ASSUMED, about, estimated
from cogs.chase.picture import Token, Track, draw
from cogs.chase.view import ChaseView
from cogs.chase.wording import CHOICES, FOE_PLANS, distance

R = TypeVar("R", bound=Race)

GAP, MOVE = "gap", "move"
EXPLAIN = "Explain"

_FOR_THE_GM = {"undecided": "call the chase.", "attacks": "did the opportunity attacks hit?"}
_CALLS = {"escaped": "Quarry escapes", "caught": "Quarry is caught", "overland": "Go overland"}
_COVERS = {
    Cover.THICK: "thick, like a city or a deep forest",
    Cover.MIDDLING: "middling, like a town or woods",
    Cover.THIN: "thin, like hills or rocks",
    Cover.NONE: "none, so never out of sight",
}
_WORTH_TELLING = 0.05  # the chance of no decision


class RaceView(ChaseView[R]):
    """A race in rounds and feet, unless a kind says otherwise."""

    @abstractmethod
    def name(self, scene: R) -> str:
        """Say what kind of race it is."""

    @abstractmethod
    def runners(self, ctx: Context[R], field: Field) -> Sequence[Block]:
        """Show what each runner is being asked."""

    def beat(self, scene: R) -> str:
        return "round"

    def tokens(self, field: Field) -> list[Token]:
        return runners.tokens(field)

    def to_shelter(self, scene: R, field: Field) -> tuple[int, str] | None:
        """Give where any shelter is on the track, and how far off."""
        at = scene.course.shelter_at
        return None if at is None else (at, f"{at - field.rear} ft")

    def escapes(self, scene: R, field: Field) -> list[str]:
        """List the ways in which the quarry can get away."""
        ways = []
        if scene.escape_at:
            gap = distance(scene.escape_at, scene.unit)
            held = f"by keeping {gap} ahead to the end of the {self.beat(scene)}"
            together = scene.fleeing and not scene.by_legs and len(field.party) > 1
            reached = f"once all of you are {gap} ahead" if together else f"at a gap of {gap}"
            ways.append(held if field.wide_enough else reached)
        if shelter := self.to_shelter(scene, field):
            ways.append(f"at shelter, {shelter[1]} on")
        return ways

    def title(self, scene: R) -> str:
        return f"{self.name(scene)}: {self.beat(scene)} {scene.beat}"

    def lately(self, scene: R) -> Markdown | None:
        return report.stretch(scene, self.beat(scene))

    def last_rolls(self, ctx: Context[R]) -> Markdown:
        return report.last_rolls(ctx.scene, self.beat(ctx.scene))

    def body(self, ctx: Context[R]) -> Sequence[Block]:
        scene, field = ctx.scene, Field(ctx.scene, ctx.party)
        if not field.party or scene.stage in ("attacks", "break", "choose"):
            asked = self.runners(ctx, field) if field.party else []
            return [lines(self.lately(scene), result.fates(scene)), *asked]
        past = lines(small(self.lately(scene)), result.fates(scene))
        standing = lines(self._standing(ctx, field), past, _warning(field))
        top: list[Block] = [standing, self._picture(scene, field)]
        if scene.stage == "undecided":
            return [*top, md("⚖️ Still undecided, so the GM calls it.")]
        now = lines(obstacles.in_the_way(scene), stunts.recent(scene))
        return [*top, now, *self.runners(ctx, field)]

    def buttons(self, ctx: Context[R]) -> Row:
        scene = ctx.scene
        if scene.stage == "undecided":
            return [Button(_CALLS[r], ctx.play(CallIt(result=r)), "primary") for r in scene.rulings]
        can_go_round = not isinstance(scene, Overland) and scene.could_go_round(ctx.party)
        can_stop = any(STOP in can for can in scene.choices(ctx.party).values())
        return [
            *super().buttons(ctx),
            Button("Go round", ctx.play(GoRound())) if can_go_round else None,
            ctx.button(ctx.any_gm, "Run on", RunOn(), "success"),
            Button(CHOICES[STOP], ctx.ask(STOP)) if can_stop else None,
        ]

    def footer(self, ctx: Context[R]) -> Row:
        # A race has too many buttons as it is, and any of them offers a newcomer the form to join.
        return [button for button in super().footer(ctx) if button and button.label != "Join"]

    def working_label(self, ctx: Context[R]) -> str | None:
        return super().working_label(ctx) or (None if ctx.scene.over else EXPLAIN)

    def questions(self, ctx: Context[R]) -> Sequence[Block]:
        scene = ctx.scene
        ran = scene.over and scene.report.stretch and not scene.sequel
        return [rest_buttons(ctx)] if ran and not scene.ends_in_a_fight else []

    def to_mention(self, ctx: Context[R]) -> Mentions:
        scene = ctx.scene
        wave = scene.orders.distraction, len(scene.fates), bool(scene.obstacle)
        # The 0 keeps the keys of mentions that are already posted.
        asked = asking.to_mention(ctx, (0, *wave))
        if not scene.over and scene.stage in _FOR_THE_GM:
            asked[scene.stage] = list(ctx.gms), _FOR_THE_GM[scene.stage]
        return asked

    def hidden_odds(self, ctx: Context[R]) -> Markdown | None:
        return self._odds(ctx, with_secrets=True)

    def _odds(self, ctx: Context[R], *, with_secrets: bool) -> Markdown | None:
        scene = ctx.scene
        if scene.stage not in ("run", "hide"):
            return None
        chance = estimated(scene, ctx.party, with_secrets=with_secrets)
        aim = "that the rest get away" if scene.fates else "that all get away"
        line = "Odds: **{wins}** {aim} by just running"
        line += (
            ", and {rest} that it stays undecided." if chance.undecided >= _WORTH_TELLING else "."
        )
        aim = aim if scene.fleeing else "to make the catch"
        return md(line, wins=about(chance.wins), aim=aim, rest=about(chance.undecided))

    def working(self, ctx: Context[R]) -> Markdown:
        shown = _shows_odds(ctx.scene) and not ctx.scene.over
        return lines(super().working(ctx), md(ASSUMED) if shown else None)

    def controls(self, ctx: Context[R], gm: Actor) -> Row:
        if not ctx.scene.allows(ctx.party, gm, SetGap()):
            return []
        move = None if isinstance(ctx.scene, Overland) else Button("Move a runner", ctx.ask(MOVE))
        return [Button("Correct the gap", ctx.ask(GAP)), move]

    def changes(self, ctx: Context[R]) -> Choices:
        for plan in ctx.scene.foe_plans:
            yield f"This {self.beat(ctx.scene)}, the foes {FOE_PLANS[plan]}", OrderFoes(plan=plan)
        for cover, label in _COVERS.items():
            yield f"Cover: {label}", SetCover(cover=cover)

    def ask(self, ctx: Context[R], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        if values.get("for") == STOP:
            return _stopping(ctx, actor)
        if MOVE in (values.get("for"), values.get("do")):
            return _moving(ctx, actor)
        if GAP not in (values.get("for"), values.get("do")):
            return super().ask(ctx, actor, values)
        ctx.scene.guard(ctx.party, actor, SetGap())
        label = f"The gap, now {distance(Field(ctx.scene, ctx.party).gap, ctx.scene.unit)}"
        note = "From the leading pursuer to the last of the quarry. The pursuers are moved to fit."
        gap = TextField(GAP, label, 20, "", note, required=True)
        return Form("Correct the gap", ctx.submit(SetGap()), [gap])

    def _standing(self, ctx: Context[R], field: Field) -> Markdown:
        """Lead with who is nearest to the foes, and then what it would take."""
        scene, nearest = ctx.scene, field.nearest_character
        level = [runner for runner in field.party if runner.at == nearest.at]
        who = None
        if len(level) < len(field.party):
            line = (
                "{names} {are} nearest to being caught."
                if scene.fleeing
                else "{names} {are} in the lead."
            )
            who = md(
                line, names=a_few([r.name for r in level]), are="is" if len(level) == 1 else "are"
            )
        ways = self.escapes(scene, field)
        whose = "You escape" if scene.fleeing else "The quarry escapes"
        escape = (
            f"{whose} {', or '.join(ways)}." if ways else "No gap is wide enough to escape here."
        )
        # A vote has the odds of each choice. Lying in wait is no ambush if it is announced.
        shown = _shows_odds(scene) and not scene.open_polls(ctx.party)
        plan = None if scene.orders.foes == WAIT else scene.orders.foes
        foes = f"This {self.beat(scene)} the foes {FOE_PLANS[plan]}." if plan else ""
        gap = md("**Gap: {gap}.**", gap=distance(field.gap, scene.unit))
        rest = join(" ", [plain(escape), self._odds(ctx, with_secrets=False) if shown else None])
        return lines(join(" ", [gap, who, plain(foes)]), small(rest))

    def _picture(self, scene: R, field: Field) -> Image:
        tokens, gap = self.tokens(field), distance(field.gap, scene.unit)
        shelter = self.to_shelter(scene, field)
        track = Track(
            tokens=tuple(tokens),
            terrain=scene.situation.terrain,
            gap=(field.lead, field.lead + field.gap, gap),
            escape=field.lead + scene.escape_at if scene.escape_at else None,
            shelter=shelter[0] if shelter else None,
            obstacle=scene.obstacle is not None and scene.stage == "run",
        )
        party = "; ".join(
            f"{t.label}, {runners.apart(field, t.at)}" for t in tokens if t.side != "foes"
        )
        ahead = " An obstacle lies just ahead." if track.obstacle else ""
        return Image(draw(track), f"The track, with a gap of {gap}. {party}.{ahead}")


def _shows_odds(scene: Race) -> bool:
    """Odds with a GM's own obstacles would give those away, and without them would be wrong."""
    return scene.settings.odds_are_public and not scene.script.hides_obstacles


def _moving(ctx: Context[R], gm: Actor) -> Form:
    field = Field(ctx.scene, ctx.party)
    everyone = [*field.party, *field.foes]
    action = MoveRunner(runner=everyone[0].id)
    ctx.scene.guard(ctx.party, gm, action)
    who = PickField("runner", "Who?", [Option(runner.name, str(runner.id)) for runner in everyone])
    feet = TextField(
        "feet", "By how many feet?", 20, example="+20 is on, and -20 is back", required=True
    )
    return Form("Move a runner", ctx.submit(action), [who, feet])


def _stopping(ctx: Context[R], actor: Actor) -> Card:
    mine = ctx.scene.playable(ctx.party, actor)
    stops = [(f"{c.name} stops", Choose(choice=STOP, character=c.id)) for c in mine]
    if not (buttons := ctx.buttons(actor, stops, "danger")):
        raise Refusal(RoundReason.NOT_ASKED)
    price = (
        "The foes will come up with you." if ctx.scene.fleeing else "The others go on without you."
    )
    return say(md("Stop for good? You tire no further. {price}", price=price), *buttons)


def _warning(field: Field) -> Markdown | None:
    if (party_is_faster := party_is_twice_as_fast(field)) is None:
        return None
    faster = "The party is" if party_is_faster else "The foes are"
    return md("⚠️ {faster} at least twice as fast. The GM may simply call it.", faster=faster)
