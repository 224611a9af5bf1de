"""Many plays of one race at once, as arrays with a row for each runner and a column for each play.

A runner is always in one of a few states, such as "Pip at exhaustion 2". The real rules give each
state's speed, checks and next state, and this only draws from what they give.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from copy import copy
from functools import cache, partial
from typing import Any, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

from bot.rules.creatures.consequence import Consequence
from bot.rules.creatures.creature import Creature
from bot.rules.dice import d20, damage
from bot.rules.dice.d20 import Check
from bot.rules.effects.book import Edge
from bot.rules.scenes.chase import obstacles
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.obstacles import OBSTACLE
from bot.rules.scenes.chase.track import Runner
from bot.rules.scenes.step import NO_DICE
from bot.rules.typed.obstacles import Obstacle

Array = NDArray[Any]
# A check, as where its throws start, its floor, its fumbles and what it adds.
Spread = tuple[int, int, int, Array]

ENDLESS = 10**4  # more wind, Dashes or feet than anyone has
_A_LEVEL = Consequence(exhaustion=1)
_ALL = slice(None)
_UNASKED = -1.0
_FAR = 10**7
_TOO_FAR = np.int32(2 * _FAR)  # adding this is several times quicker than `np.where`
_THROWS = 8000  # every way for two d20s and a reroll to fall
_SHARES = 960  # into which the dice that are added to a roll divide evenly, as a rule


class Known:
    """The states that runners have been in, and what the rules have said of them."""

    def __init__(self) -> None:
        self.states: list[Runner] = []
        self.numbers: dict[Hashable, int] = {}
        self.tables: dict[Hashable, Array] = {}
        self.answers: dict[Hashable, Any] = {}


class Plays:
    def __init__(self, field: Field, count: int, seed: int, known: Known) -> None:
        self.field, self.random = field, np.random.default_rng(seed)
        self.runners = [*field.party, *field.foes]
        if not known.states:
            known.states += self.runners
            known.numbers |= {_key(runner): n for n, runner in enumerate(self.runners)}
        self.states, self._known = known.states, known
        # The rows of each side.
        self.party, self.foes = slice(len(field.party)), slice(len(field.party), None)
        self.quarry: slice = self.party if field.fleeing else self.foes
        self.pursuers: slice = self.foes if field.fleeing else self.party
        self.foe = self.column(runner.foe for runner in self.runners)
        self.flees = self.foe != field.fleeing

        def each(values: Iterable[int], kind: DTypeLike) -> Array:
            return self.column(values).astype(kind).repeat(count, axis=1)

        self.state = each(range(len(self.runners)), np.intp)
        self.at = each((runner.at for runner in self.runners), np.int32)
        self.hp = each(map(_hit_points, self.runners), np.int16)
        self.reserve = np.zeros_like(self.hp)  # of wind, or of free Dashes
        self.stopped = each((runner.stopped for runner in self.runners), bool) | (self.hp == 0)
        self.out = np.zeros_like(self.stopped)  # of the track
        self.wins = self.losses = 0

    def column(self, values: Iterable[Any]) -> Array:
        column = np.array(list(values))[:, None]
        return column.astype(np.int16) if column.dtype.kind == "i" else column  # much quicker

    def those(self, ids: Collection[int]) -> Array:
        return self.column(runner.id in ids for runner in self.runners)

    @property
    def left(self) -> int:
        return int(self.at.shape[1])

    # What the rules say of each state

    def look(self, name: Hashable, of: Callable[[Runner], Any], rows: slice = _ALL) -> Array:
        """Give a figure for everyone, working it out for any state that is new."""
        tables = self._known.tables
        known = len(tables.get(name, ()))
        if known < len(self.states):
            new = self.column(map(of, self.states[known:]))[:, 0]
            tables[name] = np.concatenate([tables[name], new]) if known else new
        return tables[name].take(self.state[rows])

    def _ask(self, cells: Array, name: Hashable, of: Callable[[Runner], float]) -> Array:
        """Give a figure that is slow to work out, and so only for the states that need it."""
        table, states = self._known.tables.get(name, np.empty(0)), self.state.take(cells)
        if (new := len(self.states) - len(table)) > 0:
            table = self._known.tables[name] = np.concatenate([table, np.full(new, _UNASKED)])
        needed = np.bincount(states, minlength=len(table)) * (table == _UNASKED)
        for n in cells_of(needed).tolist():
            table[n] = of(self.states[n])
        return table.take(states)

    def once(self, key: Hashable, make: Callable[[], Any]) -> Any:  # noqa: ANN401
        if key not in self._known.answers:
            self._known.answers[key] = make()
        return self._known.answers[key]

    def change(self, cells: Array, name: Hashable, how: Callable[[Creature], Creature]) -> None:
        def become(state: Runner) -> int:
            self.field.update(now := copy(state), how(state.creature))
            number = self._known.numbers.setdefault(_key(now), len(self.states))
            if number == len(self.states):
                self.states.append(now)
            return number

        if cells.size:
            self.state.put(cells, self._ask(cells, name, become))

    def tire(self, cells: Array) -> None:
        self.suffer(cells, _A_LEVEL)

    @property
    def running(self) -> Array:
        return self._present(self.look("running", lambda state: state.running))

    @property
    def in_the_race(self) -> Array:
        return self._present(self.look("racing", lambda state: state.in_the_race))

    def _present(self, marks: Array) -> Array:
        marks &= ~(self.stopped | self.out)
        return marks

    # Dice

    def passes(self, chance: Array | float, shape: tuple[int, ...]) -> Array:
        return self.random.random(shape) < chance

    def draw(self, sides: Array | int, shape: tuple[int, ...]) -> Array:
        """Roll dice that count from 0. This is much quicker than `integers`."""
        return (self.random.random(shape) * sides).astype(np.intp)

    def passing(self, cells: Array, name: Hashable, chance: Callable[[Runner], float]) -> Array:
        """Roll a check in some cells, and give those where it passes."""
        if not cells.size:
            return cells
        passed: Array = cells[self.passes(self._ask(cells, name, chance), cells.shape)]
        return passed

    def failing(self, cells: Array, name: Hashable, chance: Callable[[Runner], float]) -> Array:
        return self.passing(cells, ("fail", name), lambda state: 1 - chance(state))

    def marked(self, cells: Array) -> Array:
        marks = np.zeros(self.at.shape, bool)
        marks.put(cells, True)
        return marks

    def spread(self, check: Check) -> Spread:
        _fill(row := _KINDS.index((check.edge, check.rerolls_ones is not None)))
        return row * _THROWS, check.worth(1), check.fumbles_to, _in_shares(check.extras)

    def roll(self, which: Array, checks: Sequence[Spread]) -> tuple[Array, Array, Array]:
        """Roll the check that each entry numbers. Give the first die, the total and any fumble."""
        *figures, extras = zip(*checks, strict=True)
        starts, floors, fumbles = np.array(figures)
        throw = starts.take(which) + self.draw(_THROWS, which.shape)
        worth = np.maximum(_COUNTED.take(throw), floors.take(which))
        added = np.concatenate(extras).take(which * _SHARES + self.draw(_SHARES, which.shape))
        return _FIRST.take(throw), worth + added, worth <= fumbles.take(which)

    def suffer(self, cells: Array, price: Consequence) -> None:
        """Pay all of a price but its ground."""
        if price.damage and (hurt := cells[cells < self.hp[self.party].size]).size:
            dealt = np.zeros(hurt.size, int)
            for sign, count, sides in damage.terms(price.damage):
                thrown = self.draw(sides, (count, hurt.size)).sum(0) if sides else 0
                dealt += sign * (count + thrown)
            self.hp.put(hurt, left := np.maximum(self.hp.take(hurt) - np.maximum(dealt, 0), 0))
            self.stopped.put(hurt[left == 0], True)
        if (price.exhaustion or price.effects) and cells.size:
            rest, settings = price.but(damage=None, feet=0), self.field.settings
            self.change(cells, rest, lambda each: rest.befalls(each, settings, NO_DICE).creature)

    def meet(self, cells: Array, obstacle: Obstacle, lost: Array) -> None:
        """Roll for an obstacle or go round it, and add up the ground that is lost."""
        field, name = self.field, (id(obstacle), self.field.going_round)

        def goes_round(state: Runner) -> float:
            return obstacles.goes_round(field, state, obstacle, OBSTACLE)

        if obstacle.round and cells.size:
            round_ = self._ask(cells, ("round", name), goes_round) > 0
            self._pay(cells[round_], obstacle.round, lost)
            cells = cells[~round_]
        self._pay(self.stumbling(cells, obstacle), obstacle.price, lost)

    def stumbling(self, cells: Array, obstacle: Obstacle) -> Array:
        def chance(state: Runner) -> float:
            return obstacles.call_for(self.field, state, obstacle, OBSTACLE).chance

        return self.failing(cells, id(obstacle), chance)

    def _pay(self, cells: Array, price: Consequence, lost: Array) -> None:
        if not cells.size:
            return
        if price.feet:
            feet = (obstacles.price_for(self.field, runner, price).feet for runner in self.runners)
            lost.put(
                cells, self.once(id(price), partial(self.column, feet)).take(cells // self.left)
            )
        self.suffer(cells, price)

    # How things stand

    @property
    def rear(self) -> Array:
        rows = self.quarry
        rear: Array = (self.at[rows] + self.out[rows] * _TOO_FAR).min(0, initial=_FAR)
        return rear

    def lead(self, among: Array) -> Array:
        """Give the place of the leading pursuer among some, or else of any."""
        rows = self.pursuers
        ranked = self.at[rows] - ~among[rows] * _TOO_FAR - self.out[rows] * _TOO_FAR
        lead: Array = ranked.max(0)
        return lead + (lead < -_FAR) * _TOO_FAR

    def judge(self, lead: Array, away: Array) -> Array:
        """Count the plays that have been decided, as `judging` would, and say which go on."""
        going, fleeing = self.in_the_race, self.field.fleeing
        quarry, pursuers, out = self.quarry, self.pursuers, self.out
        if fleeing:
            out[pursuers] |= ~going[pursuers] & (self.at[pursuers] < self.rear)
        out[quarry] |= away[quarry]
        rear, chasing = self.rear, going[pursuers].any(0)
        all_away = rear == _FAR
        reached = (rear <= lead) & ~out[pursuers].all(0)
        # Of two sides that have both stopped, it is the pursuers who lose.
        caught = ~all_away & (reached | (chasing & ~(going[quarry] & ~out[quarry]).any(0)))
        wide = rear - self.lead(going) >= (self.field.escape_at or _FAR)
        escaped = ~caught & (all_away | ~chasing | wide)
        won, lost = (escaped, caught) if fleeing else (caught, escaped)
        return self.close(won, lost)

    def close(self, won: Array, lost: Array) -> Array:
        self.wins += int(np.count_nonzero(won))
        self.losses += int(np.count_nonzero(lost))
        going = cells_of(~(won | lost))
        if going.size < self.left:
            for name in ("state", "at", "hp", "reserve", "stopped", "out"):
                setattr(self, name, getattr(self, name).take(going, axis=1))
        return going


def cells_of(marks: Array) -> Array:
    """List the marked cells. Whatever befalls only a few is quicker to work from their list."""
    return marks.ravel().nonzero()[0]


def _key(runner: Runner) -> Hashable:
    stamina = runner.stamina
    drink = 0 if runner.foe else runner.character.intoxication
    return (
        runner.id,
        stamina.exhaustion,
        stamina.winded,
        stamina.dashed,
        *map(id, runner.creature.effects),  # which is much quicker, and the states keep them
        drink,
    )


def _hit_points(runner: Runner) -> int:
    return ENDLESS if runner.foe else runner.character.hp + runner.character.temp_hp


def _in_shares(ways: Counter[int]) -> Array:
    """Spread some outcomes over equal shares, in proportion to their ways."""
    if len(ways) == 1:
        return np.full(_SHARES, next(iter(ways)), np.int16)
    counts = [count / ways.total() for count in ways.values()]
    middles = (np.arange(_SHARES) + 0.5) / _SHARES
    return np.array(list(ways), np.int16)[np.searchsorted(np.cumsum(counts), middles)]


_KINDS = [(edge, lucky) for lucky in (False, True) for edge in (None, *get_args(Edge))]
_FIRST, _COUNTED = np.zeros((2, len(_KINDS), _THROWS), np.int16)


@cache
def _fill(row: int) -> None:
    throws = np.array(d20.throws(*_KINDS[row]))
    _FIRST[row], _COUNTED[row] = np.tile(throws, (_THROWS // len(throws), 1)).T
