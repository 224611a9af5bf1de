"""Read a typed marching order."""

import re

from bot.rules.creatures.character import Party
from bot.rules.refusal import BadInput, Reason
from bot.rules.typed import names

MAX_TYPED = 800

_NONE = ("none", "clear", "off")
_NEXT_RANK = re.compile(r"(?i)-*>|[,;→]|\b(?:and then|then)\b|(?:^| )[0-9]+[.)]")
_SIDE_BY_SIDE = re.compile(r"(?i)[&+/]|\b(?:with|beside|and)\b")
_AND = re.compile(r"(?i)\band\b")


class MarchingReason(Reason):
    TWICE = "{name} is in that order twice. Name everyone once, from the front."
    NOBODY = "Name the characters from the front, like Aldric + Esk, Brenna. Or say none."


def reordered(party: Party, typed: str) -> Party:
    """Read "Aldric + Esk, Brenna, Corin", front first. Whoever is not named has no set place."""
    typed = names.tidy(typed, "marching order", MAX_TYPED, required=True)
    known = {c.name: c.id for c in party.characters if not c.dead}
    keys = set(map(names.key, known))
    rows = [] if names.key(typed) in set(_NONE) - keys else _rows(typed, keys)
    rank_of: dict[int, int] = {}
    for rank, row in enumerate(rows, 1):
        for part in row:
            if (character := names.pick(part, known, names.Someone.CHARACTER)) in rank_of:
                raise BadInput(MarchingReason.TWICE, name=party.get(character).name)
            rank_of[character] = rank
    return party.but(characters=[c.but(rank=rank_of.get(c.id, 0)) for c in party.characters])


def _rows(typed: str, keys: set[str]) -> list[list[str]]:
    def split(text: str, at: re.Pattern[str]) -> list[str]:
        return [text] if names.key(text) in keys else list(filter(names.words, at.split(text)))

    if not (pieces := split(typed, _NEXT_RANK)):
        raise BadInput(MarchingReason.NOBODY)
    # In "Aldric, Brenna and Esk", and in "Aldric Brenna Esk", they walk in single file.
    if len(pieces) == 1 and all(names.key(word) in keys for word in typed.split()):
        pieces = typed.split()
    elif not re.search(r"(?i)>|→|\bthen\b", typed):
        pieces += split(pieces.pop(), _AND)
    return [row for piece in pieces if (row := split(piece, _SIDE_BY_SIDE))]
