"""Find the character or foe whom a typed name means."""

import re
from collections.abc import Sequence

from bot.parsing.bestiary import Bestiary
from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.foes import Foes
from bot.rules.creatures.roster import Foe, Roster, Status
from bot.rules.refusal import BadInput, Reason, Refusal
from bot.rules.typed import names

# What an encounter's card adds to tell foes of a kind apart: "Goblin 3", "Goblin B2".
_TAGGED = re.compile(r"(?i)(.+?)(?: #?|#|(?=[0-9]))([a-z]?[0-9]+|(?<= )[a-z])")
# And what any card adds to describe them: "the wounded goblin", "Goblins B ×3".
_DESCRIBED = re.compile(r"(?i)^(?:the |an? )?wounded | ×[0-9]+$")


class FighterReason(Reason):
    SEVERAL = "Name one character or foe there, not “{typed}”."
    NOT_HERE = "{name} is not among the foes of this scene. You can name {options}."
    DOWN = "{name} has been dropped, and is out of the fight."
    GONE = "{name} has left the fight."


def at_hand(party: Party, facing: Sequence[Foes]) -> dict[str, Character | Foes]:
    """List by name the kinds of foe in the scene, and the characters who are here."""
    kinds: dict[str, Character | Foes] = {one_of(foes).name: foes for foes in reversed(facing)}
    return kinds | {character.name: character for character in party.present}


def one_of(foes: Foes, tag: str = "") -> Foe:
    """Make a foe that is on no roster, such as "Goblin" or "Goblin 2"."""
    one = foes.numbering(1).but(wounded=False, known_as=())
    return Foe.like(one.but(known_as=[f"{Foe.like(one).name} {tag.upper()}"]) if tag else one)


def not_here(foe: Foe, party: Party, roster: Roster) -> Refusal:
    kin = [each for each in roster.standing if each.block.is_kin_to(foe.block)]
    here = [each.name for each in kin or roster.standing] or [c.name for c in party.present]
    return BadInput(FighterReason.NOT_HERE, name=foe.name, options=names.options(here))


def find(
    typed: str, party: Party, roster: Roster, bestiary: Bestiary, *, complete: bool
) -> Sequence[Creature]:
    """List everyone whom a name could mean. Nothing here depends on a hidden foe.

    A roster that is `complete` has the only foes of its kinds that there are.
    """
    met = roster.met if complete else roster.standing
    who, tag = _read(typed, party, roster.counted(*{foe.status for foe in met}), bestiary)
    if isinstance(who, Character):
        return [who]
    kin = [foe for foe in met if foe.block.is_kin_to(who.block)]
    named = [foe for foe in kin if not tag or tag.upper() in _tags(foe)]
    if not named:
        if complete and kin and all(foe.arrival.count for foe in kin):  # "some" could be any number
            raise not_here(one_of(who, tag), party, roster)
        return [one_of(who, tag)]
    for status in (Status.STANDING, Status.FLED):
        if found := [foe for foe in named if foe.status is status]:
            return found
    down = named[0].status is Status.DOWN
    raise BadInput(FighterReason.DOWN if down else FighterReason.GONE, name=named[0].name)


def _tags(foe: Foe) -> tuple[str, str]:
    """Give "B2" and "B" for Goblin B2. A lone goblin answers to "1"."""
    tagged = _TAGGED.fullmatch(foe.name)
    return tagged[2].upper() if tagged else "1", foe.tag


def _read(
    typed: str, party: Party, facing: Sequence[Foes], bestiary: Bestiary
) -> tuple[Character | Foes, str]:
    """Read a name and its tag: an exact name first, then part of one at hand, then the bestiary."""
    typed, here = names.tidy(typed, "name", 100, required=True), at_hand(party, facing)

    def exactly(name: str) -> Character | Foes | None:
        keys = names.key(name), names.key(re.sub(r"(?i)^(the|an?) ", "", name))
        named = (who for known, who in here.items() if names.key(known) in keys)
        return next(named, None) or (from_the_bestiary(name) if bestiary.knows(name) else None)

    def from_the_bestiary(name: str) -> Foes:
        foes, *others = bestiary.read(name)
        if others:
            raise BadInput(FighterReason.SEVERAL, typed=typed)
        return next((known for known in facing if known.block.name == foes.block.name), foes)

    def of_a_kind(name: str) -> Character | Foes | None:
        """Only foes at hand have tags, so "rat 2" is a giant rat if those are the only rats."""
        foes = at_hand(Party(), facing)
        alike = [known for known in foes if {*names.words(name)} <= {*names.words(known)}]
        same = [known for known in alike if names.key(known) == names.key(name)] or alike
        if len(same) == 1 and not names.resembling(typed, here):
            return foes[same[0]]
        return exactly(name)

    if found := exactly(typed) or exactly(typed := _DESCRIBED.sub("", typed)):
        return found, ""
    # They are found, so that whatever needs them present can say that they are not.
    if absent := party.where(lambda character: names.key(character.name) == names.key(typed)):
        return absent[0], ""
    if (tagged := _TAGGED.fullmatch(typed)) and isinstance(kind := of_a_kind(tagged[1]), Foes):
        return kind, tagged[2]
    if not names.resembling(typed, here):
        try:
            return from_the_bestiary(typed), ""
        except BadInput as unknown:
            if not names.near_misses(typed, here):
                unknown.facts |= {
                    "what": names.Someone.FIGHTER,
                    "typed": typed,
                }  # it may be a character's
                raise
    return names.pick(typed, here, names.Someone.FIGHTER), ""
