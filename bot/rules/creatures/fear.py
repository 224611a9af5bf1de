"""Fear: who must save, at what DC, and why."""

from collections.abc import Sequence

from bot.rules.creatures import checks
from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.foes import Foes
from bot.rules.dice.d20 import Check
from bot.rules.effects.effect import Terror
from bot.rules.effects.terms import Term, named
from bot.rules.settings import Settings

LEAST_DC = 10
_BIG = ("large", "huge", "gargantuan")


def terrors(character: Character, highest_level: int, foes: Sequence[Foes]) -> list[Terror]:
    found = [
        _of([kind], named(kind.definite), overwhelming=kind.block.size in _BIG)
        for kind in foes
        if kind.block.challenge > character.level
    ]
    horde = [kind for kind in foes if kind.block.challenge <= highest_level]
    weight = sum(kind.block.challenge * kind.at_least for kind in horde)
    if sum(kind.at_least for kind in horde) >= 2 and weight >= 2 * highest_level:
        found.append(_of(horde, Term(key="the_horde"), overwhelming=weight > 3 * highest_level))
    return found


def faced_by(character: Character, party: Party, foes: Sequence[Foes]) -> list[Terror]:
    if not character.can_fear:
        return []
    return terrors(character, highest_level(party), foes)


def highest_level(party: Party) -> int:
    return max((c.level for c in party.present if not c.retainer), default=1)


def forced(foes: Sequence[Foes]) -> Terror:
    """Give the GM's reason for a save that the rules would not call for."""
    return _of(foes, named(foes[0].definite) if len(foes) == 1 else Term(key="the_foes"))


def save(character: Character, faced: Sequence[Terror], settings: Settings) -> Check:
    """Make the one save that covers every source."""
    sizes = [Term(key="size", about=terror.source) for terror in faced if terror.overwhelming]
    worst = max(faced, key=lambda terror: terror.dc)
    return checks.check(character, worst.save, worst.dc, settings, "fear").plus(disadvantage=sizes)


def without(character: Character, faced: Sequence[Terror]) -> Character:
    """End any fear of these sources. "The ogres" and "the ogre" who is left of them are one."""
    sources = [terror.source for terror in faced]
    kinds = [terror.kinds for terror in faced if not terror.is_horde]
    others = (t for t in character.terrors if t.source not in sources)
    return character.fearing(*(t for t in others if t.is_horde or t.kinds not in kinds))


def _of(foes: Sequence[Foes], source: Term, *, overwhelming: bool = False) -> Terror:
    dc = max([LEAST_DC, *(int(kind.block.challenge) for kind in foes)])
    kinds = tuple(kind.block.name for kind in foes)
    return Terror(source=source, dc=dc, overwhelming=overwhelming, kinds=kinds)
