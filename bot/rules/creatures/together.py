"""The exhaustion that counts when one roll is made for the whole party."""

from collections.abc import Sequence
from statistics import median_low

from bot.rules.creatures.character import Character


def as_tired_as_most(party: Sequence[Character]) -> list[Character]:
    """For a merged roll, give everyone the highest exhaustion that more than half have reached."""
    return [c.at_exhaustion(median_low(each.stamina.exhaustion for each in party)) for c in party]


def as_tired_as_the_worst(roller: Character, party: Sequence[Character]) -> Character:
    """For a roll with the worst modifier, give its roller the party's worst exhaustion."""
    return roller.at_exhaustion(max(each.stamina.exhaustion for each in party))
