"""The groups of a chase out of sight, which vote, roll and may split for good."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.roster import Foe
from bot.rules.dice.d20 import Check
from bot.rules.scenes.chase import stunts
from bot.rules.scenes.chase.answers import Poll
from bot.rules.scenes.chase.events import Happened, Twist, Verdict
from bot.rules.scenes.chase.fates import carriers, finish, meet
from bot.rules.scenes.chase.obstacles import named_as
from bot.rules.scenes.chase.outcome import End, Fate, Ruling, Why
from bot.rules.scenes.chase.overruling import carry_forward
from bot.rules.scenes.chase.scene import UNNAMED
from bot.rules.scenes.chase.track import Mark, Runner, of_foes
from bot.rules.scenes.rolls.round import Call, Rolled
from bot.rules.scenes.step import Step
from bot.rules.typed.obstacles import Obstacle
from bot.rules.value import Value, remembered

if TYPE_CHECKING:
    from bot.rules.scenes.chase.evasion import Evasion
    from bot.rules.scenes.chase.pursuit import Pursuit

OutOfSight: TypeAlias = "Pursuit | Evasion"

_VERDICTS_KEPT = 30


class Place(StrEnum):
    """Where a group stands. A pursuit's groups are always on the trail."""

    TRAIL = "trail"
    SLIPPING = "slipping"
    SNEAKING = "sneaking"
    HEADED_OFF = "headed_off"
    HIDING = "hiding"
    CLEAR = "clear"
    CAUGHT = "caught"
    FIGHTING = "fighting"


class Group(Value):
    number: int
    members: tuple[int, ...]
    place: Place


@dataclass(frozen=True)
class LiveGroup:
    """A group as it is with the party that there is now."""

    number: int
    members: tuple[int, ...]
    place: Place
    there: tuple[Character, ...]  # the fallen are carried in flight, and left out of a pursuit
    running: tuple[Character, ...]
    options: tuple[str, ...]  # with only one there is no vote
    plan: str | None  # what it is doing this beat, once that is known


@dataclass(frozen=True)
class Result:
    """How one runner did in a beat, by a roll or by a stunt in its place."""

    who: int
    name: str
    passed: bool
    roll: Rolled | None = None


@dataclass
class Judged:
    """How a beat came out, for all the groups."""

    verdicts: list[Verdict] = field(default_factory=list)
    fates: list[Fate] = field(default_factory=list)
    going_on: list[tuple[Sequence[Character], Place]] = field(default_factory=list)


@remembered
def live(scene: OutOfSight, party: Party) -> list[LiveGroup]:
    still_in, groups = scene.still_in(party), []
    for group in scene.groups:
        members = tuple(c for c in still_in if c.id in group.members)
        running = scene.runners(members)
        options = scene.options(group.place, len(running))
        plan = scene.answers.decision(group.number)
        if plan not in options:
            # A group that has shrunk to one since it chose to scatter just does the first thing.
            plan = options[0] if options and (plan or len(options) == 1) else None
        there = members if scene.fleeing else running
        groups.append(
            LiveGroup(**dict(group), there=there, running=running, options=options, plan=plan)
        )
    return groups


def polls(scene: OutOfSight, party: Party) -> list[Poll]:
    return [Poll(g.number, g.there, g.options) for g in live(scene, party) if len(g.options) > 1]


def proficiency(scene: OutOfSight) -> int:
    return max(foes.block.proficiency for foes in scene.foes)


def lay_out(step: Step[OutOfSight]) -> None:
    start = Place.SLIPPING if step.scene.fleeing else Place.TRAIL
    step.set(groups=[Group(number=1, members=(), place=start)])


def place_everyone(step: Step[OutOfSight]) -> None:
    """Put newcomers in the first group, and have the fallen of each group carried."""
    scene, still_in = step.scene, step.scene.still_in(step.party)
    placed = {member for group in scene.groups for member in group.members}
    if newcomers := tuple(c.id for c in still_in if c.id not in placed):
        first, *others = scene.groups
        step.set(groups=[first.but(members=first.members + newcomers), *others])
    carried: dict[int, int] = {}
    for group in live(step.scene, step.party):
        fallen = [c for c in group.there if c not in group.running]
        carried |= carriers(scene.carriers, fallen, group.running)
    step.set(carriers=carried)


def in_this_beat(scene: OutOfSight, call: Call) -> Call:
    """Add any obstacle's skills to a call, and what stunts do to it."""
    obstacle, creature, now = scene.obstacle, call.creature, scene.stunts_now
    if obstacle and creature:
        usual, purposes = call, obstacle.purposes
        ways, settings = obstacle.ways, scene.settings
        added = Call.among(creature, call.purpose, ways, settings, *purposes, facing=())
        call = replace(call, make=lambda: _easier_of(usual.ways, added.ways))
    return call.changed(partial(stunts.touching, now, call.roller)) if now else call


def _easier_of(usual: Mapping[str, Check], added: Mapping[str, Check]) -> dict[str, Check]:
    """Offer both sets of ways. A skill that is in both keeps the step's terms, at the lower DC."""
    ways = {**added, **usual}
    for way in added.keys() & usual.keys():
        ways[way] = ways[way].but(dc=min(added[way].dc or 0, usual[way].dc or 0))
    return ways


def to_roll(scene: OutOfSight, calls: Iterable[Call]) -> list[Call]:
    settled = stunts.standing_in(scene.stunts_now)
    return [in_this_beat(scene, call) for call in calls if call.roller not in settled]


def chances(scene: OutOfSight, calls: Iterable[Call]) -> tuple[float, ...]:
    """Give each roller's chance in this beat."""
    settled = stunts.standing_in(scene.stunts_now)
    return tuple(
        float(settled[call.roller])
        if call.roller in settled
        else scene.round.chance(in_this_beat(scene, call))
        for call in calls
    )


def results(scene: OutOfSight, party: Party) -> list[Result]:
    settled = stunts.standing_in(scene.stunts_now)
    rolled = [Result(r.roller, r.name, r.roll.passed, r) for r in scene.made(party)]
    by_stunt = [
        Result(c.id, c.name, settled[c.id]) for c in scene.bearers(party) if c.id in settled
    ]
    return rolled + by_stunt


def _foes(scene: OutOfSight) -> list[Runner]:
    foes = scene.roster.standing or (Foe.like(UNNAMED, id=-1),)
    return of_foes(foes, {foe.id: Mark(at=0) for foe in foes})


def _as_runners(characters: Iterable[Character]) -> list[Runner]:
    return [Runner.of(character.name, [character], Mark(at=0)) for character in characters]


def _unrolled(scene: OutOfSight, party: Party) -> list[Character]:
    done = {each.roller for each in scene.round.rolls} | set(stunts.standing_in(scene.stunts_now))
    going = (group for group in live(scene, party) if group.options)
    return [c for group in going for c in group.running if c.id not in done]


def free_to_act(scene: OutOfSight, party: Party) -> Iterator[Runner]:
    if unrolled := _unrolled(scene, party):
        yield from _as_runners(unrolled)
        yield from _foes(scene)


def around(scene: OutOfSight, party: Party, who: int) -> list[Runner]:
    """A character's stunt is for those in their group who have yet to roll, the weakest first."""
    group = next((group for group in scene.groups if who in group.members), None)
    near = [c for c in _unrolled(scene, party) if group is None or c.id in group.members]
    near.sort(key=lambda c: max(map(c.modifier, scene.skills_of(c.id)), default=0))
    return [*_as_runners(near), *_foes(scene)]


def verdicts(scene: OutOfSight) -> Sequence[Verdict]:
    return scene.verdicts


def announce(step: Step[OutOfSight], news: Happened) -> None:
    step.tell(news)


def last_round(scene: OutOfSight) -> Sequence[Happened]:
    return ()


def nearest_foes(scene: OutOfSight, party: Party) -> list[int]:
    return []


rule_late = carry_forward


def verdict_on(beat: int, move: str, results: Sequence[Result], *, success: bool) -> Verdict:
    """Name who passed and who failed, with the best roll first."""
    rolls = (r.roll for r in results if r.roll and r.passed)
    best = max(rolls, key=lambda rolled: rolled.roll.total, default=None)
    if best:
        results = sorted(results, key=lambda result: result.roll is not best)
    return Verdict(
        beat=beat,
        move=move,
        passed=tuple(r.name for r in results if r.passed),
        passed_ids=tuple(r.who for r in results if r.passed),
        failed=tuple(r.name for r in results if not r.passed),
        failed_ids=tuple(r.who for r in results if not r.passed),
        success=success,
        way=best.way if best else "",
    )


def close_round(step: Step[OutOfSight]) -> None:
    """Judge the beat. Those who go on make new groups, and take along whoever they carry."""
    scene, made = step.scene, step.scene.made(step.party)
    each = results(scene, step.party)
    beat = scene.judge(step.party, each, step.dice)
    groups, last = [], max(group.number for group in scene.groups)
    for number, (runners, place) in enumerate(beat.going_on, last + 1):
        ids = [c.id for c in runners]
        carried = [c for c, carrier in scene.carriers.items() if carrier in ids]
        groups.append(Group(number=number, members=(*ids, *carried), place=place))
    step.scene = scene.next_beat(made, scene.round.but(rolls=()))
    step.set(groups=groups, verdicts=(*scene.verdicts, *beat.verdicts)[-_VERDICTS_KEPT:])
    step.set(obstacle=scene.script.at(step.scene.beat))
    step.tell(*beat.verdicts)
    meet(step, beat.fates)
    if scene.obstacle:
        _pay(step, scene.obstacle, [result for result in each if not result.passed])
    if not groups:
        why = Why.ROLLS if beat.verdicts or scene.fleeing else Why.SPENT
        finish(step, why, catch=any(fate.end.starts_a_fight for fate in beat.fates))


def _pay(step: Step[OutOfSight], obstacle: Obstacle, failed: Iterable[Result]) -> None:
    """Have those who failed pay an obstacle's price, but for ground, of which there is none."""
    for result in failed:
        price = obstacle.price.after(result.roll.roll) if result.roll else obstacle.price
        suffered = price.lasting.befalls(step.party.get(result.who), step.scene.settings, step.dice)
        step.update(suffered.creature)
        if suffered.damage:
            hurt = Happened.of(suffered.creature, what=Twist.HURT, amount=suffered.damage)
            step.tell(hurt := hurt.but(**named_as(obstacle)))
            step.set(highlights=step.scene.highlights.noting([hurt]))


def call_it(step: Step[OutOfSight], result: Ruling) -> None:
    """End the chase on the GM's word. Pursuers end it in one place, and a quarry where they are."""
    scene, caught = step.scene, result == "caught"
    if scene.fleeing:
        end = End.CAUGHT if caught else End.CLEAR
        for group in live(scene, step.party):
            meet(step, [Fate.of(c, end, group=group.number) for c in group.running or group.there])
    else:
        end = End.CLOSED_IN if caught else End.OUTRUN
        meet(step, [Fate.of(c, end) for c in scene.bearers(step.party)])
    finish(step, Why.CALLED, catch=caught)
