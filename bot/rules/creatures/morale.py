"""Morale: whether foes and retainers hold."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import product
from typing import Literal, Self

from bot.rules.abilities import Ability
from bot.rules.creatures.creature import Statistics
from bot.rules.creatures.roster import Foe, Group, Status
from bot.rules.dice.source import Dice
from bot.rules.settings import Settings
from bot.rules.value import Value

Trigger = Literal["first", "half", "leader", "alone"]


class Morale(Value):
    """One check. It has no faces if the creature is immune to fear and did not roll."""

    score: int
    faces: tuple[int, ...] = ()

    @classmethod
    def check(cls, score: int, dice: Dice, *, fearless: bool = False) -> Self:
        return cls(score=score, faces=() if fearless else (dice.roll(6), dice.roll(6)))

    @property
    def holds(self) -> bool:
        return not self.faces or sum(self.faces) <= self.score


def score(statistics: Statistics, settings: Settings) -> int:
    if statistics.morale is not None:
        return statistics.morale
    base, ability = settings.morale.split("+")
    return int(base) + statistics.bare_modifier(Ability(ability.lower()))


def chance_of_holding(score: int) -> Fraction:
    throws = list(product(range(1, 7), repeat=2))
    return Fraction(sum(Morale(score=score, faces=faces).holds for faces in throws), len(throws))


def due(foes: Sequence[Foe], answered: Collection[Trigger]) -> list[Trigger]:
    """List the reasons for a check of these foes that the GM has yet to make."""
    standing = [foe for foe in foes if foe.status is Status.STANDING]
    if all(foe.health == "unhurt" for foe in foes) or all(foe.fearless for foe in standing):
        return []
    down = [foe for foe in foes if foe.status is Status.DOWN]
    highest = max(foe.block.challenge for foe in foes)
    leaders = [foe for foe in foes if foe.block.challenge == highest]
    reasons: dict[Trigger, bool] = {
        "first": bool(down),
        "half": 2 * len(down) >= len(foes),
        "leader": len(leaders) == 1 and leaders[0].status is Status.DOWN,
        "alone": len(standing) == 1 and standing[0].health == "bloodied",
    }
    return [why for why, holds in reasons.items() if holds and why not in answered]


def mortal(groups: Sequence[Group]) -> list[Group]:
    return [group for group in groups if not all(foe.fearless for foe in group.members)]


def of_a_group(group: Group, settings: Settings, dice: Dice) -> tuple[Group, Morale]:
    """Roll once for a group, and give those for whom it was. Any who are immune to fear stay."""
    afraid = tuple(foe for foe in group.members if not foe.fearless)
    made = Morale.check(score(group.block, settings), dice, fearless=not afraid)
    return Group(afraid or group.members), made
