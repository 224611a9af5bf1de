"""Fear: who must save, at what DC, and why."""

from collections.abc import Sequence

from bot.rules import checks, drink
from bot.rules.abilities import Save
from bot.rules.character import Character, Party, Terror
from bot.rules.d20 import Bonus, Check
from bot.rules.foes import Foes
from bot.rules.settings import Settings

LEAST_DC = 10
HORDE = "the horde"
_BIG = ("large", "huge", "gargantuan")


def terrors(character: Character, highest_level: int, foes: Sequence[Foes]) -> list[Terror]:
    found = [
        Terror(source=kind.definite, dc=_dc([kind]), overwhelming=kind.creature.size in _BIG)
        for kind in foes
        if kind.creature.challenge > character.level
    ]
    horde = [kind for kind in foes if kind.creature.challenge <= highest_level]
    weight = sum(kind.creature.challenge * kind.at_least for kind in horde)
    if sum(kind.at_least for kind in horde) >= 2 and weight >= 2 * highest_level:
        overwhelming = weight > 3 * highest_level
        found.append(Terror(source=HORDE, dc=_dc(horde), overwhelming=overwhelming))
    return found


def faced_by(character: Character, party: Party, foes: Sequence[Foes]) -> list[Terror]:
    return [] if character.retainer else terrors(character, highest_level(party), foes)


def highest_level(party: Party) -> int:
    return max((c.level for c in party.present if not c.retainer), default=1)


def forced(foes: Sequence[Foes]) -> Terror:
    """Give the GM's reason for a save that the rules would not call for."""
    return Terror(source=foes[0].definite if len(foes) == 1 else "the foes", dc=_dc(foes))


def save(character: Character, faced: Sequence[Terror], settings: Settings) -> Check:
    """Make the one save that covers every source."""
    flat, die = drink.courage(character.intoxication)
    return checks.check(character, Save.CHA, max(terror.dc for terror in faced), settings).plus(
        disadvantage=[terror.source for terror in faced if terror.overwhelming],
        bonuses=[Bonus(source="courage", flat=flat, die=die)] if flat or die else [],
    )


def _dc(foes: Sequence[Foes]) -> int:
    return max(LEAST_DC, *(int(kind.creature.challenge) for kind in foes))
