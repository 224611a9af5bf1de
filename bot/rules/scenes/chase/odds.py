"""Exact odds for the chases out of sight, from the same checks and transitions as play.

They assume the best allowed skill and no rerolls, and that after the choice in hand every group
sticks together and runs rather than fights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from math import prod

from bot.rules.creatures.character import Character
from bot.rules.dice.successes import at_least, plus_one, spread_of
from bot.rules.scenes.chase import groups
from bot.rules.scenes.chase.evasion import MOVES, PURPOSES, Evasion, Move, after
from bot.rules.scenes.chase.groups import Place
from bot.rules.scenes.chase.line_up import best_hammer
from bot.rules.scenes.chase.pursuit import SIDES, TRIES, Attempt, Pursuit, Role

# A split has an outcome for every subset of the group, and 2¹² is as many as a press can wait for.
LARGEST_SPLIT = 12

# One runner's chance at the first move of each place, in a group of one, of two, and so on.
_Prospects = tuple[tuple[float, ...], ...]
# Some of a group, by their positions in it.
_Part = tuple[int, ...]
_PLACES = [*MOVES, Place.CLEAR, Place.CAUGHT]
# Those who hide after a rout are free to leave.
_SAFE = {Place.CLEAR: 1.0, Place.HIDING: 1.0}


@dataclass(frozen=True)
class Catching:
    now: float
    in_all: float  # within the tries that are left
    alone: float  # that, of two groups, only one is there for the catch


@dataclass(frozen=True)
class Escaping:
    everyone: float  # the chance that all get clear
    average: float  # how many do
    nobody: float  # the chance that all are caught


def pursuing(scene: Pursuit, attempt: Attempt) -> Catching:
    now = prod(
        at_least(role.needs(len(part)), groups.chances(scene, scene.calls_on(part, role)))
        for role, part in attempt.items()
    )
    # Stunts, obstacles and the GM's edge are for one roll, so later tries go without them.
    later = [_together(scene, [c.later(scene.settings) for c in part]) for part in attempt.values()]
    misses = prod(1 - chance for chance in later)
    afterwards = (1 - now) * (1 - misses ** (TRIES - scene.beat))
    alone = afterwards * (1 - prod(later) / (1 - misses)) if afterwards else 0.0
    return Catching(now, now + afterwards, alone if len(later) > 1 else 0.0)


def best_split(scene: Pursuit, runners: Sequence[Character]) -> Attempt:
    as_hammer, as_anvil = (groups.chances(scene, scene.calls_on(runners, side)) for side in SIDES)
    hammer = best_hammer(tuple(zip(as_hammer, as_anvil, strict=True)))
    return {
        Role.HAMMER: tuple(c for n, c in enumerate(runners) if n in hammer),
        Role.ANVIL: tuple(c for n, c in enumerate(runners) if n not in hammer),
    }


def chances_now(scene: Evasion, runners: Sequence[Character], move: Move) -> tuple[float, ...]:
    if move not in PURPOSES:
        return (0.0,) * len(runners)
    return groups.chances(scene, scene.calls_on(runners, PURPOSES[move], len(runners)))


def evading(scene: Evasion, runners: Sequence[Character], *moves: Move) -> dict[Move, Escaping]:
    """Follow each move to the end of the chase, but for one that splits too large a group."""
    count, later = len(runners), [runner.later(scene.settings) for runner in runners]
    followed = [move for move in moves if move is not Move.SPLIT or count <= LARGEST_SPLIT]

    def among(size: int) -> list[tuple[float, ...]]:
        steps = (scene.calls_on(later, PURPOSES[first], size) for first, *_ in MOVES.values())
        return [tuple(call.chance for call in calls) for calls in zip(*steps, strict=True)]

    if Move.SPLIT in followed and scene.settings.group_size == "on":
        by_size = list(map(among, range(1, count + 1)))
    else:
        by_size = [among(count)] * count
    prospects = tuple(zip(*by_size, strict=True))
    return {move: _evading(move, chances_now(scene, runners, move), prospects) for move in followed}


def _together(scene: Pursuit, runners: Sequence[Character]) -> float:
    chances = (call.chance for call in scene.calls_on(runners, Role.TOGETHER))
    return at_least(Role.TOGETHER.needs(len(runners)), chances)


@lru_cache(maxsize=256)  # each vote redraws the card, and a split of 12 takes over 100 ms
def _evading(move: Move, now: tuple[float, ...], prospects: tuple[_Prospects, ...]) -> Escaping:
    count = len(now)

    @cache
    def spread(chances: tuple[float, ...]) -> list[float]:
        # Subsets start alike, so most of each one's spread has been worked out already.
        return plus_one(spread(chances[:-1]), chances[-1]) if chances else [1.0]

    @cache
    def prospect(part: _Part) -> dict[Place, float]:
        by_step = zip(*(prospects[runner][len(part) - 1] for runner in part), strict=True)
        return _getting_clear(list(map(spread, by_step)))

    everyone = average = nobody = 0.0
    for chance, passers, failers in _outcomes(move, now):
        places = after(move, len(passers), count)
        parts = [tuple(range(count))] if places[0] is places[1] else [passers, failers]
        all_clear = all_caught = chance
        for part, place in zip(parts, places, strict=False):
            if part:
                clear = prospect(part)[place] if place in MOVES else _SAFE.get(place, 0.0)
                all_clear *= clear
                all_caught *= 1 - clear
                average += chance * clear * len(part)
        everyone += all_clear
        nobody += all_caught
    return Escaping(everyone, average, nobody)


def _outcomes(move: Move, now: Sequence[float]) -> list[tuple[float, _Part, _Part]]:
    """List each way the rolls can fall. Who passed matters only to a split; otherwise, how many."""
    runners = tuple(range(len(now)))
    if move is not Move.SPLIT:
        return [(p, runners[:passed], runners[passed:]) for passed, p in enumerate(spread_of(now))]
    ways: list[tuple[float, _Part, _Part]] = [(1.0, (), ())]
    for runner, passes in enumerate(now):
        ways = [(p * passes, (*yes, runner), no) for p, yes, no in ways] + [
            (p * (1 - passes), yes, (*no, runner)) for p, yes, no in ways
        ]
    return ways


def _getting_clear(spreads: Sequence[Sequence[float]]) -> dict[Place, float]:
    """Solve the loop between the three steps, by folding each step into those that lead to it."""
    flows = []
    for moves, spread in zip(MOVES.values(), spreads, strict=True):
        flows.append(row := [0.0] * len(_PLACES))
        for to, chance in zip(_leads_to(moves[0], len(spread) - 1), spread, strict=True):
            row[to] += chance
    for step, exits in enumerate(flows):
        exits[step] = 0.0
        # A group that can only go round and round never gets clear.
        if not any(exits):
            exits[-1] = 1.0
        leaves = sum(exits)
        for row in flows:
            if via := row[step] / leaves:
                row[:] = [own + via * more for own, more in zip(row, exits, strict=True)]
                row[step] = 0.0
    return {place: row[-2] / sum(row) for place, row in zip(MOVES, flows, strict=True)}


@cache
def _leads_to(move: Move, size: int) -> list[int]:
    """Number the place that a move takes a whole group to if none pass, if one does, and so on."""
    return [_PLACES.index(after(move, passed, size)[0]) for passed in range(size + 1)]
