"""The working copy of a chase by distance: who is where, and how they are holding up.

It is mutable, as **Run on** plays up to thirty rounds on it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.rules.abilities import Stat
from bot.rules.creatures import checks
from bot.rules.creatures.consequence import Consequence
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.foes import in_sight
from bot.rules.creatures.roster import Foe, Status
from bot.rules.creatures.stamina import Effort, folded_check_passes
from bot.rules.dice import damage
from bot.rules.dice.d20 import Roll
from bot.rules.dice.source import Dice
from bot.rules.scenes.chase.answers import Answers
from bot.rules.scenes.chase.events import Happened, Twist
from bot.rules.scenes.chase.obstacles import named_as
from bot.rules.scenes.chase.outcome import Fate, Why
from bot.rules.scenes.chase.scene import UNNAMED
from bot.rules.scenes.chase.stunts import Swing
from bot.rules.scenes.chase.track import Covered, Orders, Runner, of_foes
from bot.rules.scenes.rolls.round import Call, Rolled, Round
from bot.rules.typed.obstacles import Obstacle

if TYPE_CHECKING:
    from bot.rules.creatures.character import Party
    from bot.rules.scenes.chase.race import Race


# A runner's rolls so far in a round, by roller and purpose.
Made = Mapping[tuple[int, str], Rolled]
# Yields the calls that a runner is due. It reads their rolls as it goes, as one may cause more.
Due = Callable[[Made], Iterator[Call]]


def racing_foes(scene: Race) -> tuple[Foe, ...]:
    if (standing := scene.roster.standing) or scene.foes_out:
        return standing
    return (Foe.like(UNNAMED, id=-1, stamina=scene.track.unnamed),)


class Field:
    def __init__(self, scene: Race, party: Party) -> None:
        self.scene, self.settings, self.fleeing = scene, scene.settings, scene.fleeing
        self.beat, self.stage, self.travelled = scene.beat, scene.stage, scene.track.travelled
        self.round, self.orders, self.answers = scene.round, scene.orders, scene.answers
        self.obstacle, self.going_round = scene.obstacle, scene.going_round
        self.swing = Swing.of(scene.stunts, scene.beat)
        marks, cast = scene.track.party, scene.still_in(party)
        self.party = [Runner.of(c.name, [c], marks[c.id]) for c in cast if c.id in marks]
        self.foes = of_foes(racing_foes(scene), scene.track.foes, self.swing.lose)
        self.facing = [runner.group.foes for runner in self.foes]
        self.ways, self.escape_at = scene.ways, scene.escape_at
        for runner in (*self.party, *self.foes):
            self._refresh(runner)

        self.finished: tuple[tuple[Runner, Fate], ...] = ()
        self.foes_out: tuple[tuple[Runner, Status], ...] = ()
        self.last_gap = 0  # as it stood when everyone had moved, before anyone left the track
        self.why: Why | None = None
        self.catch = False  # the party has caught the foes

        self.events: list[Happened] = []
        self.rolls: list[Rolled] = []  # of the latest round, as is the next
        self.covered: list[Covered] = []
        self.saves: list[Rolled] = []  # that the members of a group each made in that round

    def clear_answers(self) -> None:
        """Forget what was declared and rolled for one stage of a beat."""
        self.round = Round(edges=self.round.edges)
        self.orders, self.answers, self.going_round = Orders(), Answers(), ()

    def next_beat(self) -> None:
        self.beat, self.stage = self.beat + 1, "run"
        self.obstacle, self.swing = self.scene.script.at(self.beat), Swing()

    @property
    def under_way(self) -> bool:
        """Say whether there is still anything for dice to decide."""
        return self.why is None and self.stage not in ("choose", "undecided")

    @property
    def quarry(self) -> list[Runner]:
        return self.party if self.fleeing else self.foes

    @property
    def pursuers(self) -> list[Runner]:
        return self.foes if self.fleeing else self.party

    @property
    def lead(self) -> int:
        """Give the place of the leading pursuer who has not dropped out."""
        running = [runner.at for runner in self.pursuers if runner.in_the_race]
        return max(running or [runner.at for runner in self.pursuers], default=0)

    @property
    def rear(self) -> int:
        """Give the place of the last of the quarry."""
        return min(runner.at for runner in self.quarry) if self.quarry else self.lead

    @property
    def gap(self) -> int:
        return max(0, self.rear - self.lead)

    @property
    def wide_enough(self) -> bool:
        return self.escape_at is not None and self.gap >= self.escape_at

    @property
    def nearest_foes(self) -> int:
        return self.lead if self.fleeing else self.rear

    @property
    def watch(self) -> int:
        """Give the pursuers' best passive Perception."""
        looking = [runner for runner in self.pursuers if runner.foe or runner.running]
        return max((checks.watch(runner.creature, self.settings) for runner in looking), default=10)

    @property
    def nearest_character(self) -> Runner:
        """Give whoever is nearest to being caught, or to making the catch."""
        if self.fleeing:
            return min(self.party, key=lambda runner: runner.at)
        return max(self.party, key=lambda runner: (runner.running, runner.at))

    def is_keen(self, runner: Runner) -> bool:
        """Say whether a runner's pace decides the gap, so that an extra Dash is worth its cost."""
        return not self.is_quarry(runner) or runner.at == self.rear

    def is_quarry(self, runner: Runner) -> bool:
        return runner.foe != self.fleeing

    def runs_toward_fear(self, runner: Runner) -> bool:
        """Say whether the way is difficult terrain, as it is for a frightened pursuer."""
        if self.is_quarry(runner):
            return False
        return any(in_sight(terror, self.facing) for terror in runner.creature.terrors)

    # Rolling

    def call_to(self, creature: Creature, purpose: str, stats: tuple[Stat, ...], dc: int) -> Call:
        return Call.to(creature, purpose, stats, dc, self.settings, facing=self.facing)

    def roll(
        self, due: Due, dice: Dice, way: str | None = None, runner: Runner | None = None
    ) -> Made:
        """Take each roll that is due from the round, or else make it now."""
        made: dict[tuple[int, str], Rolled] = {}
        for call in due(made):
            roller = call.roller
            if (rolled := self.round.of(roller, call.purpose)) is None:
                rolled = self.roll_now(runner, self.round.adjusted(call), dice, way)
                if roller in self.round.edges:
                    self.round = self.round.having(rolled)
            made[roller, call.purpose] = rolled
        return made

    def roll_now(
        self, runner: Runner | None, call: Call, dice: Dice, way: str | None = None
    ) -> Rolled:
        """Make a roll, and take from its runner whatever was good for that roll alone."""
        rolled = call.rolled(dice, way)
        if runner and rolled.roll.check.spends:
            self.update(runner, self.current(runner, runner.creature).after(rolled.roll.check))
        return rolled

    def show(self, name: str, roller: int, rolls: Iterable[Rolled]) -> None:
        """Put rolls on the card as those of a runner or a side."""
        self.rolls += (rolled.but(name=name, roller=roller) for rolled in rolls)

    # What befalls a runner

    def note(self, what: Twist, runner: Runner, **details: object) -> None:
        told = Happened(what=what, name=runner.name, name_id=runner.id, foe=runner.foe)
        self.events.append(told.but(**details))

    def move(self, runner: Runner, full: int, **working: object) -> None:
        """Cover some ground, less or more for what this round's stunts have done."""
        members = tuple(creature.id for creature in runner.creatures)
        covered = Covered(name=runner.name, name_id=runner.id, members=members, full=max(0, full))
        self.covered.append(covered := covered.but(**working).under(self.swing))
        runner.at, runner.came = runner.at + covered.distance, covered.distance

    def current(self, runner: Runner, creature: Creature) -> Creature:
        """Bring one of a runner's creatures up to date."""
        if creature is not runner.creature:
            creature = creature.but(effects=runner.creature.effects)
        if creature.stamina is runner.stamina:
            return creature
        return creature.with_stamina(runner.stamina, self.settings)

    def update(self, runner: Runner, *creatures: Creature) -> None:
        """Put back creatures that were brought up to date, and then changed."""
        changed = {creature.id: creature for creature in creatures}
        runner.creatures = tuple([changed.get(each.id, each) for each in runner.creatures])
        runner.stamina = creatures[0].stamina
        self._refresh(runner)

    def _refresh(self, runner: Runner) -> None:
        runner.pace = runner.creature.pace(self.settings, *self.ways)
        runner.down = not runner.creature.conscious(self.settings)
        runner.stopped |= runner.stamina.exhaustion >= self.scene.drops_out

    def exert(self, runner: Runner, effort: Effort, seconds: int | None = None) -> Effort | None:
        """Spend a roll's effort, or some seconds', and give its row if that calls for a check."""
        if self.settings.stamina == "standard":  # which has no gauges
            return None
        if seconds:
            runner.stamina, unpaid = runner.stamina.exert(effort, seconds, runner.constitution)
        else:
            runner.stamina, unpaid = runner.stamina.exert_for_a_roll(effort, runner.constitution)
        return unpaid[0] if unpaid else None

    def strain(self, runner: Runner, row: Effort, roll: Roll, dice: Dice, added: int = 0) -> bool:
        """Fold a stamina check into a roll, and say whether it cost a level of exhaustion."""
        was, die, score = runner.stamina, roll.first_die(dice) + added, runner.constitution
        passed = folded_check_passes(die, score)
        runner.stamina = was.checked(row, passed=passed)
        if not passed:
            self.update(runner, self.current(runner, runner.creature))
            self.note(Twist.TIRED, runner, amount=runner.stamina.exhaustion, die=die, score=score)
        return not passed

    def suffer(
        self, runner: Runner, price: Consequence, dice: Dice, obstacle: Obstacle | None = None
    ) -> int:
        """Make a runner pay a price, and give the ground that it takes off their move."""
        was = self.current(runner, runner.creature)
        # A group rolls once, so no one foe of it is the one who is hurt.
        harmless = price.but(damage=None) if runner.foe else price
        suffered = harmless.befalls(was, self.settings, dice)
        dealt = (
            damage.roll(price.damage, dice).total
            if runner.foe and price.damage
            else suffered.damage
        )
        if suffered.creature is not was:
            self.update(runner, suffered.creature)
        at = named_as(obstacle) if obstacle else {}
        if feet := self.scene.ground_of(price.feet):
            self.note(Twist.SLOWED, runner, amount=feet, key=self.scene.unit, **at)
        if price.damage:
            self.note(Twist.HURT, runner, amount=dealt, **at)
        for effect in price.effects:
            if effect in suffered.creature.effects:  # or else they are immune
                self.note(Twist.AFFLICTED, runner, effect=effect.term, **at)
        if price.damage and not suffered.creature.conscious(self.settings):
            self.note(Twist.FELL, runner)
        if price.exhaustion:
            self.note(Twist.TIRED, runner, amount=runner.stamina.exhaustion)
        return feet

    def split(self, runner: Runner, lots: Mapping[int, str]) -> list[Runner]:
        """Make a runner of the foes who share each lot, and one of those who have none."""
        if not lots:
            return [runner]
        alike: dict[str | None, list[Creature]] = {}
        for creature in runner.creatures:
            alike.setdefault(lots.get(creature.id), []).append(creature)
        if len(alike) == 1:
            return [runner]
        parts = [replace(runner, creatures=tuple(each)) for each in alike.values()]
        for part in parts:
            part.name = part.group.label
            self.update(part, self.current(runner, part.creature))
        index = self.foes.index(runner)
        self.foes[index : index + 1] = parts
        return parts

    def take_out(self, runners: Iterable[Runner], status: Status) -> None:
        if out := list(runners):
            self.foes = [runner for runner in self.foes if runner not in out]
            self.facing = [runner.group.foes for runner in self.foes]
            self.foes_out += tuple((runner, status) for runner in out)
