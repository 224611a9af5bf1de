"""One leg of an overland chase, in many plays at once."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from bot.rules.abilities import Save
from bot.rules.creatures import checks
from bot.rules.creatures.consequence import FEET_A_UNIT
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.stamina import DEADLY, Stamina, highest_safe_die
from bot.rules.dice.d20 import Check
from bot.rules.scenes.chase import march
from bot.rules.scenes.chase.overland import LEG, Overland
from bot.rules.scenes.chase.plays import ENDLESS, Array, Plays, Spread, cells_of
from bot.rules.scenes.chase.track import Runner

_SPEED_DICE = np.array([march.speed_die(feet) for feet in range(31)])


class _Toll(NamedTuple):
    """What a leg asks of a runner."""

    safe: int  # the most that the side's die can show, and not tire them
    dcs: list[int]  # of their saves
    after: Stamina


class Marches:
    """Plays legs. Gauges and hours are the same in every play, so it follows those only once."""

    def __init__(self, plays: Plays, scene: Overland) -> None:
        self._plays, self._scene = plays, scene
        self._healthy = [self._shared(runner.stamina) for runner in plays.runners]

    @property
    def _first(self) -> bool:
        return self._plays.field.beat == self._scene.beat

    def leg(self) -> None:
        plays, field, scene = self._plays, self._plays.field, self._scene
        ours = field.answers.decision(LEG) or march.PRESS_ON
        theirs = field.orders.foes or march.PRESS_ON
        if march.WAIT in (ours, theirs):
            plays.close(np.full(plays.left, not field.fleeing), np.full(plays.left, field.fleeing))
            return
        sides = [(field.party, plays.party, ours), (field.foes, plays.foes, theirs)]
        running, shares = plays.running, [self._halves(side, plan) for side, _, plan in sides]
        pace = plays.look("pace", lambda state: state.pace) * running
        rolls = [
            self._roll(side, rows, plan, running[rows], pace[rows], pace[others])
            for (side, rows, plan), others in zip(sides, (plays.foes, plays.party), strict=True)
        ]
        for n, (side, rows, plan) in enumerate(sides):
            die, score = rolls[n]
            marching = running[rows] & (plan != march.REST)
            score = score * (shares[n][0] * shares[1 - n][1]) // 4
            added, halved, past = 0, False, False
            if self._first:
                added, halved, past = march.ideas(scene.stunts, field.beat, march.members(side))
            lost = 0 if past else self._meet(side, rows, marching, plan)
            score = np.maximum((score // 2 if halved else score) + (added - lost), 0)
            front = plays.at[rows].max(0) + score * marching.any(0)
            # Pursuers leave their fallen.
            np.copyto(plays.at[rows], front, where=side is field.quarry or running[rows])
            self._tire_and_rest(rows, marching, plan, die)
            if side is field.quarry:
                field.travelled += march.legs_in(plan)
        sheltered = scene.course.shelter is not None and field.travelled >= scene.course.shelter
        plays.judge(plays.lead(~plays.out), np.full(plays.at.shape, sheltered))

    def _halves(self, side: list[Runner], plan: str) -> tuple[Array | int, Array | int]:
        if plan == march.PRESS_ON or not (call := march.gambit(self._plays.field, side, plan)):
            return 2, 2
        passed = self._plays.passes(call.chance, (self._plays.left,))
        well, badly = march.HALVES[plan, True], march.HALVES[plan, False]
        return np.where(passed, well[0], badly[0]), np.where(passed, well[1], badly[1])

    def _roll(
        self, side: list[Runner], rows: slice, plan: str, running: Array, ours: Array, theirs: Array
    ) -> tuple[Array, Array]:
        """Give a side's last die and its score, from who is running and the speeds of both."""
        plays = self._plays
        level = (plays.look("level", lambda s: s.stamina.exhaustion, rows) * running).max(0)
        apart = ~running * np.int16(ENDLESS)  # added, it leaves a runner out of a minimum
        modifiers = plays.look("con", lambda state: march.constitution([state]), rows)
        worst = (modifiers + apart).min(0)
        lead = (ours + apart).min(0) - theirs.max(0)
        sides = _SPEED_DICE.take(lead, mode="clip")
        spreads = [self._spread(side, n, plan) for n in range(level.max() + 1)]
        score, die = np.zeros(plays.left, np.int32), level
        for _ in range(march.legs_in(plan)):
            die, total, _ = plays.roll(level.astype(np.intp), spreads)
            speed = plays.draw(sides, sides.shape) + (sides > 0)
            score += np.maximum(total + worst + speed, 0)
        return die, score

    def _spread(self, side: list[Runner], level: int, plan: str) -> Spread:
        plays = self._plays

        def each() -> list[Check]:
            bearers = [runner.creature for runner in side if runner.running] or [side[0].creature]
            return [self._check(bearer) for bearer in bearers]

        def spread() -> Spread:
            tired = self._check(side[0].creature.at_exhaustion(level))
            check = checks.as_tired_as(plays.once(key, lambda: checks.for_a_side(each(), 0)), tired)
            return plays.spread(check.plus(bonuses=[march.FORCING]) if forced else check)

        key, forced = (side is plays.field.foes, self._first), plan == march.FORCE
        known: Spread = plays.once((key, level, forced), spread)
        return known

    def _check(self, bearer: Creature) -> Check:
        return march.own_roll(self._plays.field, bearer if self._first else _hours_later(bearer))

    def _cells(self, rows: slice, marks: Array) -> Array:
        cells: Array = cells_of(marks) + (rows.start or 0) * self._plays.left
        return cells

    def _meet(self, side: list[Runner], rows: slice, marching: Array, plan: str) -> Array | int:
        plays, field = self._plays, self._plays.field
        if (obstacle := field.obstacle) is None:
            return 0
        if obstacle.round and march.goes_round(field, side, plan, obstacle):
            plays.suffer(self._cells(rows, marching), obstacle.round.lasting)
            return obstacle.round.feet // FEET_A_UNIT
        failed = plays.marked(plays.stumbling(self._cells(rows, marching), obstacle))[rows]
        beaten: Array = 2 * failed.sum(0) > marching.sum(0)
        plays.suffer(self._cells(rows, failed & beaten), obstacle.price.lasting)
        return beaten * (obstacle.price.feet // FEET_A_UNIT)

    def _tire_and_rest(self, rows: slice, marching: Array, plan: str, die: Array) -> None:
        plays, leg, cells = self._plays, self._scene.leg, partial(self._cells, rows)
        if leg == "day":
            plays.change(cells(marching), "short", lambda creature: creature.rested("short"))
        tolls = [self._toll(n, plan) for n in range(len(plays.runners))[rows]]
        safe = plays.column(toll.safe for toll in tolls)
        tired = cells(marching & (die + march.harder_by(plan) > safe))
        if not (later := march.tells_next_morning(leg, plan)):
            plays.tire(tired)
        for dc in sorted({dc for toll in tolls for dc in toll.dcs}):
            saving = marching & plays.running[rows] & plays.column(dc in t.dcs for t in tolls)
            plays.tire(plays.failing(cells(saving), dc, partial(self._saves, dc)))
        if rest := march.rest_after(leg, plan):
            alive = plays.look("alive", lambda state: state.stamina.exhaustion < DEADLY, rows)
            plays.change(cells(alive), rest, lambda creature: creature.rested(rest))
        if later:
            plays.tire(tired)
        if self._first:
            plays.change(cells(np.ones_like(marching)), "hours", _hours_later)

    def _saves(self, dc: int, state: Runner) -> float:
        return self._plays.field.call_to(state.creature, march.FORCED, (Save.CON,), dc).chance

    def _toll(self, n: int, plan: str) -> _Toll:
        leg, settings, stamina = self._scene.leg, self._scene.settings, self._healthy[n]
        score = self._plays.runners[n].constitution

        def work_out() -> _Toll:
            runner = replace(self._plays.runners[n], stamina=stamina)
            safe, dcs = ENDLESS, []
            if plan != march.REST and settings.stamina == "standard":
                dcs = march.saves(runner, leg, plan)
            elif plan != march.REST and march.runs_out(runner, leg, plan):
                safe = highest_safe_die(score)
                if leg == "hour" and plan == march.PRESS_ON:  # and it will, hour after hour
                    return _Toll(safe, dcs, stamina)
            return _Toll(safe, dcs, self._shared(march.healthy_after(runner, leg, plan, settings)))

        toll: _Toll = self._plays.once((id(stamina), score, plan), work_out)
        self._healthy[n] = toll.after
        return toll

    def _shared(self, stamina: Stamina) -> Stamina:
        """Use one object for equal gauges, which are slow to compare."""
        shared: Stamina = self._plays.once(stamina, lambda: stamina)
        return shared


def _hours_later(creature: Creature) -> Creature:
    return creature.keeping(lambda effect: march.outlasts(effect, "short"))
