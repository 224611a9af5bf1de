"""Exact odds for the chases out of sight, from the same checks and transitions as play.

They assume the best allowed skill and no rerolls, and that after the choice in hand every group
sticks together and runs rather than fights.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import prod

from bot.rules.character import Character
from bot.rules.chase.evasion import MOVES, PURPOSES, Evasion, Move, after
from bot.rules.chase.groups import Place
from bot.rules.chase.line_up import best_hammer
from bot.rules.chase.pursuit import SIDES, TRIES, Attempt, Pursuit, Role
from bot.rules.chase.successes import at_least, spread_of
from bot.rules.rolls.round import Round

# A split has an outcome for every subset of the group, and 2¹² is as many as a press can wait for.
LARGEST_SPLIT = 12

# One runner's chance at the first move of each place, in a group of one, of two, and so on.
_Prospects = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Catching:
    now: float
    in_all: float  # within the tries that are left


@dataclass(frozen=True)
class Escaping:
    everyone: float  # the chance that all get clear
    average: float  # how many do


def pursuing(scene: Pursuit, attempt: Attempt) -> Catching:
    now = prod(_succeeds(scene, role, runners, scene.round) for role, runners in attempt.items())
    # The GM's edge is for one roll, so later tries go without it.
    misses = prod(1 - _succeeds(scene, Role.TOGETHER, part, Round()) for part in attempt.values())
    return Catching(now, 1 - (1 - now) * misses ** (TRIES - scene.beat))


def best_split(scene: Pursuit, runners: Sequence[Character]) -> Attempt:
    def chance(character: Character, side: Role) -> float:
        return scene.round.chance(scene.call(character, side))

    hammer = best_hammer(tuple((chance(c, SIDES[0]), chance(c, SIDES[1])) for c in runners))
    return {
        Role.HAMMER: tuple(c for n, c in enumerate(runners) if n in hammer),
        Role.ANVIL: tuple(c for n, c in enumerate(runners) if n not in hammer),
    }


def chances_now(scene: Evasion, runners: Sequence[Character], move: Move) -> tuple[float, ...]:
    if move not in PURPOSES:
        return (0.0,) * len(runners)
    return tuple(scene.round.chance(scene.call(c, PURPOSES[move], len(runners))) for c in runners)


def evading(scene: Evasion, runners: Sequence[Character], move: Move) -> Escaping | None:
    """Follow a move to the end of the chase, unless it splits too large a group."""
    if move is Move.SPLIT and len(runners) > LARGEST_SPLIT:
        return None
    count = len(runners)
    by_size = move is Move.SPLIT and scene.settings.group_size == "on"

    def prospects(character: Character) -> _Prospects:
        sizes = range(1, count + 1) if by_size else [count]
        rows = [
            tuple(
                Round().chance(scene.call(character, PURPOSES[m[0]], size)) for m in MOVES.values()
            )
            for size in sizes
        ]
        return tuple(rows if by_size else rows * count)

    return _evading(move, chances_now(scene, runners, move), tuple(map(prospects, runners)))


def _succeeds(scene: Pursuit, role: Role, runners: Sequence[Character], round_: Round) -> float:
    return at_least(role.needs(len(runners)), (round_.chance(scene.call(c, role)) for c in runners))


@lru_cache(maxsize=256)
def _evading(move: Move, now: tuple[float, ...], prospects: tuple[_Prospects, ...]) -> Escaping:
    count = len(now)
    solved: dict[tuple[_Prospects, ...], dict[Place, float]] = {}
    everyone = average = 0.0
    for chance, passers, failers in _outcomes(move, now, prospects):
        places = after(move, len(passers), count)
        whole = places[0] is places[1]
        all_clear = chance
        for part, place in zip([prospects] if whole else [passers, failers], places, strict=False):
            if part:
                if place in MOVES and part not in solved:
                    solved[part] = _getting_clear(part)
                clear = solved[part][place] if place in MOVES else place in _SAFE
                all_clear *= clear
                average += chance * clear * len(part)
        everyone += all_clear
    return Escaping(everyone, average)


# Those who hide after a rout are free to leave.
_SAFE = (Place.CLEAR, Place.HIDING)


def _outcomes(
    move: Move, now: Sequence[float], prospects: tuple[_Prospects, ...]
) -> Iterator[tuple[float, tuple[_Prospects, ...], tuple[_Prospects, ...]]]:
    """List each way the rolls can fall. Who passed matters only to a split; otherwise, how many."""
    if move is not Move.SPLIT:
        for passed, chance in enumerate(spread_of(now)):
            yield chance, prospects[:passed], prospects[passed:]
        return
    ways: list[tuple[float, tuple[_Prospects, ...], tuple[_Prospects, ...]]] = [(1.0, (), ())]
    for passes, runner in zip(now, prospects, strict=True):
        ways = [(p * passes, (*yes, runner), no) for p, yes, no in ways if passes] + [
            (p * (1 - passes), yes, (*no, runner)) for p, yes, no in ways if passes < 1
        ]
    yield from ways


def _getting_clear(group: Sequence[_Prospects]) -> dict[Place, float]:
    """Solve the loop between the three steps, by folding each step into those that lead to it."""
    size = len(group)
    flows: dict[Place, dict[Place, float]] = {}
    for n, (place, moves) in enumerate(MOVES.items()):
        flows[place] = defaultdict(float)
        for passed, chance in enumerate(spread_of(runner[size - 1][n] for runner in group)):
            flows[place][after(moves[0], passed, size)[0]] += chance
    for place in MOVES:
        flows[place].pop(place, None)
        leaves = sum(flows[place].values())
        # A group that can only go round and round never gets clear.
        exits = (
            {to: p / leaves for to, p in flows[place].items()} if leaves else {Place.CAUGHT: 1.0}
        )
        flows[place] = defaultdict(float, exits)
        for row in flows.values():
            via = row.pop(place, 0.0)
            for to, chance in exits.items():
                row[to] += via * chance
    return {place: row[Place.CLEAR] for place, row in flows.items()}
