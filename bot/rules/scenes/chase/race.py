"""What the chases by distance share: the start, playing beats, **Run on** and the GM's word.

A race is played on a `Field`, and what happened there is then recorded in the step.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeAlias

from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.roster import Foe, Status
from bot.rules.creatures.stamina import DEADLY
from bot.rules.dice.source import Dice
from bot.rules.refusal import Reason, Refusal
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.chase import fates, judging, march
from bot.rules.scenes.chase.answers import Answers
from bot.rules.scenes.chase.course import MAX_DISTANCE, Course
from bot.rules.scenes.chase.evasion import Evasion
from bot.rules.scenes.chase.events import Happened, Stretch, Twist, Verdict
from bot.rules.scenes.chase.field import Field, racing_foes
from bot.rules.scenes.chase.march import WAIT
from bot.rules.scenes.chase.outcome import End, Ending, Ruling, Why
from bot.rules.scenes.chase.pursuit import Pursuit
from bot.rules.scenes.chase.scene import Chase, ChaseReason
from bot.rules.scenes.chase.script import Script
from bot.rules.scenes.chase.stunts import Stunt, Swing
from bot.rules.scenes.chase.track import Covered, Mark, Orders, Report, Runner, Track
from bot.rules.scenes.rolls.actions import RoundReason
from bot.rules.scenes.rolls.round import Rolled, Round
from bot.rules.scenes.step import Action, Step
from bot.rules.typed import numbers

if TYPE_CHECKING:
    from bot.rules.scenes.chase.dash import Dash
    from bot.rules.scenes.chase.footrace import Footrace
    from bot.rules.scenes.chase.overland import Overland

Race: TypeAlias = "Footrace | Dash | Overland"

LEAVE, TURN_BACK = "leave", "turn_back"

_FURLONG = 660
_MOST_SAVES_SHOWN = 12


class RaceReason(Reason):
    FOES_CANNOT_RUN = "Those foes have a speed of 0 here, so there is no chase."
    SECOND_CHANCE = "{name} has yet to keep a roll or try it again. That comes first."
    RUNNING_ON = "You are running on already. I roll for you until something happens."
    NOT_RUNNING = "Only those still running, or the GM, can press that."


def lay_out(step: Step[Race]) -> None:
    """Check the course, and put the foes at their start. Any who cannot run are left behind."""
    scene, course = step.scene, step.scene.course
    in_melee = scene.stage == "attacks"
    course.check(least_gap=0 if in_melee else 1)
    usual = Course(gap=0 if in_melee else scene.usual_gap, fleeing=course.fleeing)
    if course != usual and not step.actor.gm:
        raise Refusal(ChaseReason.GMS_OPTIONS)
    foes = racing_foes(scene)
    unable = [foe for foe in foes if not foe.pace(scene.settings, *scene.ways)]
    if len(unable) == len(foes):
        raise Refusal(RaceReason.FOES_CANNOT_RUN)
    fates.take_out(step, [foe.id for foe in unable], Status.GONE)
    start = Mark(at=0 if course.fleeing else course.gap)
    step.set(track=Track(foes={foe.id: start for foe in foes}))


def place_everyone(step: Step[Race]) -> None:
    """Put newcomers on the track, and anyone who comes back, level with the last runner."""
    scene, party = step.scene, step.party
    if back := [foe.id for foe in scene.roster.standing if foe.id not in scene.track.foes]:
        last = Mark(at=min(mark.at for mark in scene.track.foes.values()))
        step.set(track=scene.track.but(foes=scene.track.foes | dict.fromkeys(back, last)))
        scene = step.scene
    present, cast = [c.id for c in scene.cast(party)], scene.still_in(party)
    marks = {runner: mark for runner, mark in scene.track.party.items() if runner in present}
    off = [c for c in cast if c.id not in marks]
    # Overland a fleeing side keeps together, so its fallen need no carrier of their own.
    placed = off if scene.fleeing and scene.by_legs else scene.runners(off)
    last_place = _last_place(Field(scene, party)) if placed else 0
    for character in placed:
        carrier = marks.get(scene.carriers.get(character.id, 0))
        marks[character.id] = Mark(at=carrier.at if carrier else last_place)
    step.set(track=scene.track.but(party=marks))
    fallen = [c for c in off if c.id not in marks and scene.fleeing]
    able: Sequence[Character] = ()
    if fallen:
        # With nobody left running, the fallen lie beside whoever had them, and fare as they do.
        able = step.scene.bearers(party) or [c for c in cast if c.id in marks]
    step.set(carriers=fates.carriers(scene.carriers, fallen, able))


def _last_place(field: Field) -> int:
    gap = field.scene.course.gap
    places = [r.at for r in field.party if r.running] or [r.at for r in field.party]
    return min(places, default=field.nearest_foes + (gap if field.fleeing else -gap))


def party_is_twice_as_fast(field: Field) -> bool | None:
    """Say if the party (True) or the foes (False) are at least twice as fast as the other."""
    ours, theirs = (
        [field.scene.speed(runner) for runner in side if runner.running]
        for side in (field.party, field.foes)
    )
    if ours and theirs and (min(ours) >= 2 * max(theirs) or min(theirs) >= 2 * max(ours)):
        return min(ours) > max(theirs)
    return None


def play(field: Field, dice: Dice) -> None:
    """Play one beat, or one stage of it, making any roll that has not been made."""
    if field.stage != "hide":
        field.rolls, field.saves, field.covered = [], [], []
    opening = field.stage in ("break", "choose")
    if field.stage == "choose":
        back = [runner for runner in field.party if field.answers.pick(runner.id) == TURN_BACK]
        judging.finish(field, back, End.TURNED_BACK, from_=field.lead)
        judging.end_flight(field, End.CLEAR, Why.CATCH)
    else:
        field.scene.run(field, dice)
    field.clear_answers()
    if field.why is None and field.stage == "run" and not opening:
        if field.beat >= field.scene.limit:
            field.stage = "undecided"
        else:
            field.next_beat()


def close_round(step: Step[Race]) -> None:
    run_on(step, once=not all_run_on(step.scene, step.party))


def all_run_on(scene: Race, party: Party) -> bool:
    """Say whether every player who is still running has pressed **Run on**."""
    played = [character.id for character in scene.bearers(party) if character.player]
    return bool(scene.running_on) and set(played) <= set(scene.running_on)


def run_on(step: Step[Race], *, once: bool = False) -> None:
    """Play a beat, or one after another until something needs a person."""
    scene, field = step.scene, Field(step.scene, step.party)
    levels = {runner: runner.stamina.exhaustion for runner in field.party}
    standing = [runner for runner in field.party if runner.creature.conscious(scene.settings)]
    carrying = [r for r in field.party if r.running and r.id in scene.carriers.values()]

    def at_risk() -> bool:
        return any(scene.at_risk(runner) for runner in field.party if runner.running)

    def worse(runner: Runner) -> bool:
        """Stopping for every level would make a long race a bore, so stop for these."""
        level = runner.stamina.exhaustion
        first = level > 0 and not any(levels.values())
        return first or level >= levels[runner] + 2 or level == DEADLY

    def bleeding() -> set[int]:
        return {r.id for r in field.party if r.creature.wound and r.creature.wound.open}

    warned, needed = at_risk(), False
    while not needed:
        bled, beat = bleeding(), field.beat
        play(field, step.dice)
        fell = not all(runner.creature.conscious(scene.settings) for runner in standing)
        dropped = not all(runner.running for runner in carrying)
        changed = fell or dropped or bleeding() - bled or (at_risk() and not warned)
        changed = bool(changed or any(map(worse, levels)) or (field.obstacle and field.beat > beat))
        needed = not field.under_way or (field.stage == "run" and bool(changed))
        if once:
            break
    if field.under_way and at_risk() and not warned and (scene.running_on or not once):
        field.events.append(Happened(what=Twist.AT_RISK))
    _record(step, field)
    if needed:
        step.set(running_on=())


def free_to_act(scene: Race, party: Party) -> list[Runner]:
    field = Field(scene, party)
    return [runner for runner in (*field.party, *field.foes) if runner.running]


def around(scene: Race, party: Party, who: int) -> list[Runner]:
    field = Field(scene, party)
    return [runner for runner in (*field.party, *field.foes) if runner.in_the_race]


def nearest_foes(scene: Race, party: Party) -> list[int]:
    field = Field(scene, party)
    return [r.id for r in sorted(field.foes, key=lambda r: abs(r.at - field.nearest_foes))]


def verdicts(scene: Race) -> Sequence[Verdict]:
    return ()


def announce(step: Step[Race], news: Happened) -> None:
    step.tell(news)
    step.set(report=step.scene.report.adding([news]))


def last_round(scene: Race) -> Sequence[Happened]:
    stretch = scene.report.stretch
    return scene.report.moments if stretch and stretch.first == stretch.last else ()


def rule_late(step: Step[Race], stunt: Stunt) -> None:
    """Work the last beat's ground out again, which may turn out to have been a catch."""
    scene, report, track = step.scene, step.scene.report, step.scene.track
    if not scene.by_legs:
        rework = partial(Covered.under, swing=Swing.of(scene.stunts, stunt.beat))
    else:
        rework = partial(march.under, stunts=scene.stunts, beat=stunt.beat)
    again = [rework(covered) if covered.members else covered for covered in report.covered]
    for was, now in zip(report.covered, again, strict=True):
        track = track.moving(was.members, now.distance - was.distance)
    step.set(track=track, report=report.but(covered=again))
    field = Field(step.scene, step.party)
    if report.stretch:
        step.set(report=step.scene.report.but(stretch=report.stretch.but(gap=field.gap)))
    if field.party and not field.gap:
        judging.judge(field, field.lead, lambda _: False)
        _record(step, field)


def for_the_odds(scene: Race, *, with_secrets: bool) -> Race:
    """Go back to the start of the beat, so that one estimate serves all of its presses."""
    bare = scene.but(round=scene.round.but(rolls=()), changes=(), last_rolls=(), quotes=())
    bare = bare.but(answers=scene.answers.but(votes={}), running_on=(), going_round=())
    if scene.orders.complications:  # they came with the choices to Dash
        bare = bare.but(answers=Answers(), orders=scene.orders.but(complications={}))
    if not with_secrets:
        bare = bare.but(script=Script())
    if scene.orders.foes == WAIT:  # an ambush would show as a certainty
        bare = bare.but(orders=scene.orders.but(foes=None))
    return bare


def out_of_sight_after(scene: Race) -> Chase | None:
    """Give the chase that a race becomes once the GM has broken sight."""
    if scene.ending is None or scene.ending.result != "unseen":
        return None
    return scene.turned_into(Evasion) if scene.fleeing else scene.turned_into(Pursuit)


def call_it(step: Step[Race], result: Ruling) -> None:
    """End the chase on the GM's word."""
    field = Field(step.scene, step.party)
    if result == "overland":
        furlongs = max(1, field.gap // _FURLONG)
        step.set(ending=Ending(result=result, why=Why.CALLED, furlongs=furlongs))
        return
    if field.fleeing:
        judging.end_flight(field, End.CLEAR if result == "escaped" else End.OVERTAKEN, Why.CALLED)
    else:
        judging.end_pursuit(field, Why.CALLED, catch=result == "caught")
    _record(step, field)


def _record(step: Step[Race], field: Field) -> None:
    """Take what happened on the field into the scene, the party and the roster."""
    scene, track, rolls = step.scene, step.scene.track, step.scene.last_rolls
    step.set(highlights=scene.highlights.noting(field.events))
    field.events = [event for event in field.events if event.what is not Twist.CLOSE_CALL]
    if field.rolls or field.events or field.covered:
        rolls = _report(step, field)
    party = [*field.party, *(runner for runner, _ in field.finished)]
    foes = [*field.foes, *(runner for runner, _ in field.foes_out)]
    track = track.but(
        party=track.party | {runner.id: runner.mark for runner in party},
        foes={foe.id: runner.mark for runner in foes for foe in runner.creatures},
        travelled=field.travelled,
    )
    step.scene = step.scene.next_beat(rolls, Round(edges=field.round.edges))
    step.set(beat=field.beat, stage=field.stage, track=track, orders=Orders())
    step.set(obstacle=field.obstacle)
    step.update(*(field.current(runner, runner.creature) for runner in party))
    if scene.roster.standing:
        now = (field.current(runner, foe) for runner in foes for foe in runner.creatures)
        step.set_roster(scene.roster.having(*(foe for foe in now if isinstance(foe, Foe))))
        for runner, status in field.foes_out:
            fates.take_out(step, [foe.id for foe in runner.creatures], status)
    elif foes:
        step.set(track=track.but(unnamed=foes[0].stamina))
    fates.meet(step, [fate for _, fate in field.finished])
    if field.why:
        fates.finish(step, field.why, catch=field.catch)


def _report(step: Step[Race], field: Field) -> tuple[Rolled, ...]:
    """Tell the stretch that has been run, and give the rolls to show for it."""
    scene, report = step.scene, step.scene.report
    moved_on = field.stage == "run" and field.why is None and field.beat > scene.beat
    first, last = scene.beat, field.beat - 1 if moved_on else field.beat
    if scene.stage == "break":
        first = last = 0
    gap = Field(scene, step.party).gap
    stretch = Stretch(first=first, last=last, gap_before=gap, gap=field.last_gap)
    rolls = (*field.rolls, *(field.saves if len(field.saves) <= _MOST_SAVES_SHOWN else ()))
    if scene.stage != "hide" or report.stretch is None:
        report = Report(stretch=stretch, covered=tuple(field.covered))
    elif last == scene.beat:  # a dash's Stealth rolls finish the round that is already on show
        rolls = (*scene.last_rolls, *rolls)
    else:
        stretch = stretch.but(gap_before=report.stretch.gap_before)
        report = report.but(stretch=stretch, covered=field.covered)
    step.set(report=report.adding(field.events))
    step.tell(report.stretch or stretch, *field.events)
    return rolls


class OrderFoes(Action):
    gm_only = True

    do: Literal["foes"] = "foes"
    plan: str

    def guard(self, scene: Race, party: Party, actor: Actor) -> None:
        changes = self.plan != (scene.orders.foes or scene.foe_plans[0])
        scene.require(scene.stage == "run" and self.plan in scene.foe_plans and changes)

    def apply(self, step: Step[Race]) -> None:
        step.set(orders=step.scene.orders.but(foes=self.plan))
        step.tell(Happened(what=Twist.ORDERED, key=self.plan))


class SetGap(Action):
    """Move all the pursuers alike, so that the quarry is as far from shelter as it was."""

    gm_only = True

    do: Literal["gap"] = "gap"
    gap: str = ""

    def guard(self, scene: Race, party: Party, actor: Actor) -> None:
        scene.require(scene.stage in ("run", "hide", "undecided"))
        scene.require(any(c.id in scene.track.party for c in scene.still_in(party)))

    def apply(self, step: Step[Race]) -> None:
        scene, field = step.scene, Field(step.scene, step.party)
        units = f"{scene.unit}s?" if scene.by_legs else "ft|feet"
        gap = numbers.number(self.gap, "gap", 1, MAX_DISTANCE, unit=units)
        if not (closer := field.rear - field.lead - gap):
            raise Refusal(RoundReason.AS_IT_IS)
        corrected = Happened(what=Twist.GAP, amount=gap, key=scene.unit)
        moments = [moment for moment in scene.report.moments if moment.what is not Twist.GAP]
        step.set(
            track=scene.track.moving(
                scene.track.foes if scene.fleeing else scene.track.party, closer
            ),
            report=scene.report.but(moments=(*moments, corrected)),
        )
        step.tell(corrected)
