"""The exhaustion that counts when one roll is made for the whole party."""

from collections.abc import Sequence
from statistics import median_low

from bot.rules.creatures.character import Character
from bot.rules.creatures.consequence import C


def as_tired_as_most(party: Sequence[Character]) -> list[Character]:
    """For a merged roll, give everyone the highest exhaustion that more than half have reached."""
    return [at_level(c, median_low(each.stamina.exhaustion for each in party)) for c in party]


def as_tired_as_the_worst(roller: Character, party: Sequence[Character]) -> Character:
    """For a roll with the worst modifier, give its roller the party's worst exhaustion."""
    return at_level(roller, max(each.stamina.exhaustion for each in party))


def at_level(creature: C, exhaustion: int) -> C:
    return creature.but(stamina=creature.stamina.at_level(exhaustion))
