"""The marching order, and where it leaves the party when a fight starts."""

import re
from collections.abc import Iterable
from itertools import groupby, pairwise

from bot.rules import names
from bot.rules.character import Character, Party
from bot.rules.refusal import BadInput, Reason

MAX_TYPED = 800

_NONE = ("none", "clear", "off")
_NEXT_RANK = re.compile(r"(?i)-*>|[,;→]|\b(?:and then|then|and)\b")
_ABREAST = re.compile(r"(?i)[&+/]|\b(?:with|beside)\b")


class MarchingReason(Reason):
    TWICE = "{name} is in that order twice. Name everyone once, from the front."


def reordered(party: Party, typed: str) -> Party:
    """Read "Aldric + Esk, Brenna, Corin", front first. Whoever is not named has no set place."""
    typed = names.tidy(typed, "marching order", MAX_TYPED, required=True)
    known = {c.name: c.id for c in party.characters if not c.dead}
    keys = set(map(names.key, known))
    rows = [] if names.key(typed) in set(_NONE) - keys else _NEXT_RANK.split(typed)
    rank_of: dict[int, int] = {}
    for rank, row in enumerate(filter(str.strip, rows), 1):
        for part in [row] if names.key(row) in keys else filter(str.strip, _ABREAST.split(row)):
            character = names.pick(re.sub(r"^\s*[0-9]+[.)]", "", part), known, "character")
            if character in rank_of:
                raise BadInput(MarchingReason.TWICE, name=party.get(character).name)
            rank_of[character] = rank
    return party.but(characters=[c.but(rank=rank_of.get(c.id, 0)) for c in party.characters])


def ranks(characters: Iterable[Character]) -> list[list[Character]]:
    placed = sorted((c for c in characters if c.rank), key=lambda c: c.rank)
    return [list(abreast) for _, abreast in groupby(placed, lambda c: c.rank)]


def behind(characters: Iterable[Character]) -> dict[int, int]:
    """Stand each character behind one in the rank ahead."""
    return {
        character.id: ahead[n % len(ahead)].id
        for ahead, rank in pairwise(ranks(characters))
        for n, character in enumerate(rank)
    }
