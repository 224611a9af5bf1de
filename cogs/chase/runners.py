"""The runners of a footrace or a dash chase: a short line for each, and a token."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from bot.rules.dice.d20 import signed
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.hazards import MISSILE, during_a_stride
from bot.rules.scenes.chase.obstacles import OBSTACLE, SNAG, due
from bot.rules.scenes.chase.sprint import STOP, Sprint
from bot.rules.scenes.chase.stride import HIDE, STRIDE
from bot.rules.scenes.chase.track import Runner
from bot.rules.scenes.rolls.round import Call
from bot.rules.typed import names
from bot.ui.cards import conditions
from bot.ui.cards.characters import vitals
from bot.ui.cards.pieces import percent, small
from bot.ui.cards.view import Context
from bot.ui.text import Markdown, counted, join, lines, md, plain, titled
from cogs.chase import asking, obstacles
from cogs.chase.picture import Token
from cogs.chase.wording import CHOICES, ROLLS, distance

_FOES_SHOWN = 8
_CHOOSE = (
    "The foes stop for their catch. Each of the rest can **Leave** and be clear, or **Turn back**."
)
_LOSSES: dict[str | None, str] = {"half": "will cover half", "all": "will lose the round"}
_WAYS = {"act": "half distance", "sprint": "extra Dash"}


def apart(field: Field, at: int) -> str:
    """Say how far a place is from the nearest foes."""
    far = distance(abs(at - field.nearest_foes), field.scene.unit)
    return f"{far} ahead" if at > field.nearest_foes else f"{far} behind"


def tokens(field: Field) -> list[Token]:
    foes = [Token(r.group.label, r.at, r.came, "foes") for r in _nearest_foes(field)]
    party = [Token(r.name, r.at, r.came, "party" if r.running else "out") for r in field.party]
    return [*foes, *party]


def explained(ctx: Context[Any]) -> Markdown | None:
    """Give what is worth knowing, but not worth a line of every round's card."""
    if ctx.scene.over:
        return None
    foes = _nearest_foes(Field(ctx.scene, ctx.party))
    return lines(
        md("-# **Run on** plays for you until something happens. 🚧 is your chance to get past."),
        *(md("-# {name}: speed {n} ft", name=r.name, n=ctx.scene.speed(r)) for r in foes),
    )


def listed(ctx: Context[Any], field: Field, reserve: Callable[[Runner], str]) -> Markdown:
    """Show everyone, the nearest to the foes first. A `reserve` is what they have before tiring."""
    scene: Sprint = ctx.scene
    in_order = sorted(field.party, key=lambda runner: abs(runner.at - field.nearest_foes))
    if scene.stage == "choose":
        places = ", ".join(f"{r.name} {r.at - field.lead} ft" for r in in_order)
        ahead = md("-# Ahead of the fight: {places}", places=places)
        return lines(md(_CHOOSE), ahead, asking.picks(scene, (r.character for r in field.party)))
    calls = scene.calls(ctx.party)
    choosing = {character.id for character in scene.choosing(ctx.party)}
    waited_for = choosing | {call.roller for call in scene.owed(ctx.party)}
    alike: dict[tuple[tuple[str, ...], Markdown, bool], list[Runner]] = {}
    for runner in in_order:
        theirs = [call for call in calls if call.roller == runner.id]
        theirs += _to_come(field, runner, theirs, choosing=runner.id in choosing)
        state = _state(
            scene, field, runner, theirs, reserve(runner), waiting=runner.id in waited_for
        )
        snags = lines(*(_snag(scene, call) for call in theirs if call.purpose == SNAG))
        alike.setdefault((state, snags, runner.at > field.nearest_foes), []).append(runner)
    told = (
        lines(_placed(field, mark, who, facts), snags)
        for ((mark, *facts), snags, _), who in alike.items()
    )
    carried = asking.carried(ctx, scene.still_in(ctx.party))
    return lines(*told, *_conditions(field, calls), *_foes(field), carried)


def _to_come(field: Field, runner: Runner, calls: list[Call], *, choosing: bool) -> list[Call]:
    """List the rolls that one press will make, though they are not called for yet."""
    if choosing and not calls and field.stage == "run":
        return list(due(field, runner, field.obstacle, OBSTACLE))
    unsaved = calls and all(call.purpose != MISSILE for call in calls)
    return during_a_stride(field, runner) if unsaved else []


def _state(
    scene: Sprint, field: Field, runner: Runner, calls: list[Call], reserve: str, *, waiting: bool
) -> tuple[str, ...]:
    """Give a runner's mark, and then the facts for their line."""
    pick = field.answers.pick(runner.id)
    if not runner.running or pick == STOP:
        state = "stopped" if runner.pace else "down, at 0 HP" if runner.down else "cannot move"
        return "⏹️", state, *_ailments(runner)
    mark = "⏳" if waiting or field.stage == "attacks" else "🎲"
    doing = [CHOICES.get(pick or "", ""), "goes round" if runner.id in scene.going_round else ""]
    # A stunt or a Dash feels like a whole turn, and the round would wait for them unawares.
    acted = pick or any(runner.id in stunt.doers for stunt in scene.stunts_now)
    if waiting and acted and calls:
        doing.append("still to roll")
    if runner.id in scene.running_on:
        mark, doing = "⏩", ["runs on"]
    if runner.id in field.orders.hits:
        doing.append(f"hit, and at {vitals(runner.character)}")
    rolls = (_roll(scene, call) for call in calls if call.purpose != SNAG)
    return mark, *doing, *rolls, reserve


def _placed(field: Field, mark: str, who: Sequence[Runner], facts: Sequence[str]) -> Markdown:
    """Give runners who differ only in their places one line."""
    first, foes = who[0].at, field.nearest_foes
    if all(runner.at == first for runner in who):
        level = all(other.at == first for other in field.party)  # and so the gap says it
        return _line(mark, who, "" if level or first == foes else apart(field, first), *facts)
    each = [md("**{name}** {far}", name=r.name, far=abs(r.at - foes)) for r in who[:-1]]
    each.append(md("**{name}** {far}", name=who[-1].name, far=apart(field, who[-1].at)))
    return join(" · ", [join(" ", [md(mark), join(", ", each)]), *map(plain, filter(None, facts))])


def _conditions(field: Field, calls: Sequence[Call]) -> Iterator[Markdown]:
    """Say once what helps or hinders the running, and whom."""
    strides = {call.roller: call.ways[call.best] for call in calls if call.purpose == STRIDE}
    running = [runner for runner in field.party if runner.running]
    whose: dict[str, list[str]] = {}
    for runner in running:
        told = list(filter(None, _ailments(runner)))
        if (check := strides.get(runner.id)) and check.edge:
            why = ", ".join(map(str, check.advantage or check.disadvantage))
            told = [f"{check.edge} ({why})", *(each for each in told if each not in why)]
        for each in told:
            whose.setdefault(titled(each), []).append(runner.name)
    for what, named in whose.items():
        who = "everyone" if len(named) == len(running) > 1 else names.listed(named)
        yield md("-# {what}: {who}", what=what, who=who)


def _roll(scene: Sprint, call: Call) -> str:
    """Give a roll's chance, or how it went. Its working is under **Rolls**."""
    rolled = scene.round.of(call.roller, call.purpose)
    check = rolled.roll.check if rolled else scene.round.adjusted(call).ways[call.best]
    if call.purpose == STRIDE and not (rolled and rolled.way == HIDE):
        if rolled is None:
            return ""
        how = _WAYS.get(rolled.way)
        return f"rolled {signed(rolled.roll.total).removeprefix('+')}" + (f", {how}" if how else "")
    # The obstacle's own line has named the skills.
    what = "🚧" if call.purpose == OBSTACLE else str(check.name)
    if rolled:
        failed = "✗, so half distance" if call.purpose == MISSILE else "✗"
        return f"{what} {rolled.roll.total} {'✓' if rolled.roll.passed else failed}"
    figure = signed(check.modifier)
    if scene.settings.odds_are_public:
        figure = percent(scene.round.chance(call))
    if call.purpose == MISSILE:
        return f"{what} {figure}, or half distance"
    why = "" if call.purpose in (OBSTACLE, SNAG) else f"{ROLLS[call.purpose].lower()}: "
    return f"{why}{what} {figure}"


def _snag(scene: Sprint, call: Call) -> Markdown | None:
    if (snag := scene.obstacle_of(call)) is None:
        return None
    prices = "" if scene.round.of(call.roller, call.purpose) else obstacles.prices(scene, snag)
    line = "-# 🚧 {what}: {roll}. {prices}"
    return md(line, what=snag.obstacle.rstrip(".!"), roll=_roll(scene, call), prices=prices)


def _foes(field: Field) -> Iterator[Markdown]:
    for runner in _nearest_foes(field):
        far = abs(runner.at - field.nearest_foes)
        further = "back" if runner.at < field.nearest_foes else "on"
        facts = [
            f"{far} ft further {further}" if far else "",
            "" if runner.in_the_race else "stopped",
            _LOSSES.get(field.swing.lose.get(runner.id), ""),
            "hit" if any(foe.id in field.orders.hits for foe in runner.creatures) else "",
            *_ailments(runner),
        ]
        if any(facts):
            yield small(_line("🟥", [runner], *facts)) or Markdown("")
    if (more := len(field.foes) - _FOES_SHOWN) > 0:
        yield md("-# And {more} of foes, further off.", more=counted(more, "more group"))


def _ailments(runner: Runner) -> list[str]:
    level = runner.stamina.exhaustion
    return [f"exhaustion {level}" if level else "", conditions.in_brief(runner.creature)]


def _line(mark: str, who: Sequence[Runner], *facts: str) -> Markdown:
    named = join(", ", (md("**{name}**", name=runner.name) for runner in who))
    return join(" · ", [join(" ", [md(mark), named]), *map(plain, filter(None, facts))])


def _nearest_foes(field: Field) -> list[Runner]:
    return sorted(field.foes, key=lambda runner: abs(runner.at - field.nearest_foes))[:_FOES_SHOWN]
