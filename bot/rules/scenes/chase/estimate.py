"""The odds of a chase by distance, from playing it out many times at once.

It plays as **Run on** would, with this beat's stunts and no others. It leaves out old wounds and
second chances. Tests hold it to whole games that are played by the real steps.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from bot.rules.creatures.character import Party
from bot.rules.scenes.chase import sprint
from bot.rules.scenes.chase.dash import Dash
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.many_legs import Marches
from bot.rules.scenes.chase.many_rounds import dash_round, footrace_round
from bot.rules.scenes.chase.overland import Overland
from bot.rules.scenes.chase.plays import ENDLESS, Known, Plays
from bot.rules.scenes.rolls.round import Round

PLAYS = 1600  # which for an even race is within 2.5 points, 19 times in 20
# The longest plays cost the most. They are taken to go as the last to end did, which moves the
# figure by less than a point. Hour after hour, late plays go so alike that more can be left.
_UNPLAYED, _UNPLAYED_HOURS = 1 / 40, 1 / 10


@dataclass(frozen=True)
class Estimate:
    wins: float  # the whole party gets away, or it makes the catch
    undecided: float
    lost_at_once: float  # in this very beat


def estimate(field: Field, known: Known | None = None) -> Estimate:
    """Play on from the start of this beat. The field is used up."""
    scene, plays = field.scene, Plays(field, PLAYS, field.scene.seed, known or Known())
    if isinstance(scene, Overland):
        play: Callable[[], None] = Marches(plays, scene).leg
    elif isinstance(scene, Dash):
        play = partial(dash_round, plays, scene)
        plays.reserve += plays.column(
            ENDLESS if r.stamina.tireless else scene.free_dashes(r) for r in plays.runners
        )
    else:
        play = partial(footrace_round, plays, scene)
        plays.reserve += plays.column(
            scene.wind(r) if scene.tires(r) else ENDLESS for r in plays.runners
        )
    plays.stopped |= plays.those(
        [r.id for r in field.party if field.answers.pick(r.id) == sprint.STOP]
    )
    by_hours = isinstance(scene, Overland) and scene.leg == "hour"
    tallies, unplayed = [(0, 0)], PLAYS * (_UNPLAYED_HOURS if by_hours else _UNPLAYED)
    while not _enough(tallies, plays.left, unplayed) and field.beat <= scene.limit:
        play()
        if len(tallies) == 1:
            everyone = np.arange(plays.state.size)
            plays.change(everyone, "later", lambda creature: creature.later(scene.settings))
            field.clear_answers()
            field.round = Round()
        tallies.append((plays.wins, plays.losses))
        field.next_beat()
    wins, undecided = float(plays.wins), plays.left
    if plays.left and field.beat <= scene.limit:
        wins, undecided = wins + plays.left * _won_lately(tallies, plays.left), 0
    return Estimate(wins / PLAYS, undecided / PLAYS, tallies[:2][-1][1] / PLAYS)


def _enough(tallies: list[tuple[int, int]], left: int, unplayed: float) -> bool:
    """The first beat has its own choices and stunts, so it is no guide to the plays that go on."""
    return left <= unplayed and 3 * left <= sum(tallies[-1]) - sum(tallies[1])


def _won_lately(tallies: list[tuple[int, int]], count: int) -> float:
    """Give the share that the party won, of the last so many plays to end."""
    wins, losses = tallies[-1]
    since = ((wins - won, losses - lost) for won, lost in reversed(tallies))
    return next(won / (won + lost) for won, lost in since if won + lost >= count)


def each_plan(scene: Overland, party: Party, plans: Iterable[str]) -> list[Estimate]:
    """Estimate each choice for this leg. The runners are the same, so what is known is shared."""
    known = Known()
    return [estimate(Field(scene.planning(plan), party), known) for plan in plans]
