"""What a round asks for, and what has been rolled in it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal, Self

from pydantic import Field

from bot.rules.abilities import Stat
from bot.rules.creatures import checks
from bot.rules.creatures.character import Character
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.foes import Foes
from bot.rules.dice.d20 import Check, Roll
from bot.rules.dice.source import Dice
from bot.rules.effects.book import Edge, Purpose
from bot.rules.effects.terms import Term
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.step import Event
from bot.rules.settings import Settings
from bot.rules.typed.stats import Way
from bot.rules.value import Value, remembered

# Stands for the whole party, where a character's ID would go.
EVERYONE = 0
THE_PARTY = "The party"

# A roll without a DC cannot fail, so this is what counts as going badly.
_POOR_DIE = 5
_MIDDLING_DC = 12
_THE_GM = Term(key="the_gm")

Chance = Literal["reroll", "add"]


class Ways(dict[str, Check]):
    """The checks that a roller may choose among."""

    @cached_property
    def likeliest(self) -> str:
        """Name the likeliest to pass. A roll without a DC cannot fail, so it comes first."""
        return max(self, key=lambda way: _promise(self[way])) if len(self) > 1 else next(iter(self))


@dataclass
class Call:
    """One roll that a scene asks for. Without a creature, it belongs to the whole party."""

    creature: Creature | None
    purpose: str  # a character makes one roll for each purpose in a round
    # Most calls are only counted, so their checks are made on demand.
    make: Callable[[], Mapping[str, Check]]
    usual: str | None = None  # the way to take unasked, where the best number is not the point

    @staticmethod
    def to(
        creature: Creature,
        purpose: str,
        stats: Sequence[Stat],
        dc: int | None,
        settings: Settings,
        *,
        facing: Sequence[Foes] | None = None,
    ) -> "Call":
        """Call for any one of some skills, abilities or saves."""

        def make() -> Ways:
            check = partial(checks.check, creature, dc=dc, settings=settings, facing=facing)
            return Ways({stat: check(stat) for stat in stats})

        if facing:
            return Call(creature, purpose, make)
        # A character outlasts the press, and picking their best skill takes eighteen checks.
        key = (tuple(stats), dc, facing is None, checks.rules_in(settings))
        return Call(creature, purpose, lambda: creature.recall(key, make))

    @staticmethod
    def among(
        creature: Creature,
        purpose: str,
        ways: Sequence[Way],
        settings: Settings,
        *purposes: Purpose,
        facing: Sequence[Foes] | None = None,
    ) -> "Call":
        """Call for any one of some rolls that each have their own DC."""

        def make() -> dict[str, Check]:
            check = partial(checks.check, creature, facing=facing)
            return {way.stat: check(way.stat, way.dc, settings, *purposes) for way in ways}

        return Call(creature, purpose, make)

    @property
    def character(self) -> Character | None:
        return self.creature if isinstance(self.creature, Character) else None

    @property
    def roller(self) -> int:
        return self.creature.id if self.creature else EVERYONE

    @property
    def name(self) -> str:
        return self.creature.name if self.creature else THE_PARTY

    @cached_property
    def ways(self) -> Ways:
        made = self.make()
        return made if isinstance(made, Ways) else Ways(made)

    @property
    def best(self) -> str:
        return self.usual or self.ways.likeliest

    @property
    def chance(self) -> float:
        return _odds(self.ways[self.best])

    def rolled(self, dice: Dice, way: str | None = None) -> "Rolled":
        """Roll it with nobody to ask, in the best way unless another is open."""
        way = way if way and way in self.ways else self.best
        roll = self.ways[way].roll(dice)
        return Rolled(roller=self.roller, name=self.name, purpose=self.purpose, way=way, roll=roll)

    def is_for(self, actor: Actor) -> bool:
        return self.character is None or actor.runs(self.character)

    def changed(self, change: Callable[[Check], Check]) -> Self:
        return replace(self, make=lambda: {way: change(c) for way, c in self.ways.items()})


class Rolled(Event):
    event: Literal["rolled"] = "rolled"
    roller: int
    name: str
    purpose: str
    way: str
    roll: Roll
    words: str = ""
    words_author: int = 0
    by_gm: bool = False
    absent: bool = False  # made by the bot, when a deadline passed
    blind: bool = False  # only the GM may see it
    kept: bool = False  # the roller has turned down a second chance

    def chances(self, character: Character, settings: Settings) -> list[Chance]:
        """List what the roller could still spend on this roll."""
        if self.blind:  # being asked would give the result away
            return []
        roll = self.roll
        reroll = settings.edition == "2024" and character.inspiration and roll.replaced is None
        budget = roll.check.odd_score == "budget" and character.odd_spent < settings.odd_budget
        offered: dict[Chance, bool] = {
            "reroll": reroll,
            "add": budget and not roll.nudged and roll.one_could_matter,
        }
        return [chance for chance, is_open in offered.items() if is_open]

    def holds_the_round(self, character: Character, settings: Settings) -> bool:
        """Say whether this went badly, and its roller has yet to say what they do about that."""
        chances = [] if self.kept else self.chances(character, settings)
        if self.roll.check.dc is None:
            poor = self.roll.fumbled or (self.roll.natural or 20) <= _POOR_DIE
            return poor and "reroll" in chances
        return "add" in chances or (bool(chances) and not self.roll.passed)


class Round(Value):
    rolls: tuple[Rolled, ...] = ()
    edges: dict[int, Edge] = Field(default={})  # the GM's, on each roller's next roll
    dcs: dict[str, int] = Field(default={})  # the GM's, by purpose

    def of(self, roller: int, purpose: str) -> Rolled | None:
        for rolled in self.rolls:
            if rolled.roller == roller and rolled.purpose == purpose:
                return rolled
        return None

    def adjusted(self, call: Call) -> Call:
        """Apply whatever the GM has ruled."""
        edge, dc = self.edges.get(call.roller), self.dcs.get(call.purpose)
        if edge:
            call = call.changed(lambda check: check.but(**{edge: (*getattr(check, edge), _THE_GM)}))
        return call if dc is None else call.changed(lambda check: _at(check, dc))

    def chance(self, call: Call) -> float:
        """Give the chance that a call is passed, in the best way that it allows."""
        return self.adjusted(call).chance

    def having(self, rolled: Rolled) -> Self:
        """Add a roll, which uses up the GM's edge, or replace an earlier telling of it."""
        if earlier := self.of(rolled.roller, rolled.purpose):
            return self.but(rolls=[rolled if r is earlier else r for r in self.rolls])
        return self.granting(rolled.roller, None).but(rolls=(*self.rolls, rolled))

    def granting(self, roller: int, edge: Edge | None) -> Self:
        others = {other: its for other, its in self.edges.items() if other != roller}
        return self.but(edges=others | {roller: edge} if edge else others)

    def at(self, purpose: str, dc: int) -> Self:
        """Change a DC, for the rolls already made as well."""
        rolls = [
            r.but(roll=r.roll.but(check=_at(r.roll.check, dc))) if r.purpose == purpose else r
            for r in self.rolls
        ]
        return self.but(rolls=rolls, dcs=self.dcs | {purpose: dc})


def _promise(check: Check) -> tuple[bool, float, int]:
    # Choosing by secret DCs would tell which is the lowest.
    known = _at(check, _MIDDLING_DC) if check.secret_dc else check
    return check.dc is None, _odds(known), check.modifier


@remembered
def _odds(check: Check) -> float:
    return float(check.chance())


def _at(check: Check, dc: int) -> Check:
    return check if check.dc is None else check.but(dc=dc)
