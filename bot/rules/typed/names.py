"""Tidy typed text, and match a typed name to a known one."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import TypeVar

from bot.rules.refusal import BadInput, Reason

T = TypeVar("T")

# Controls, and the invisible marks that hide text or reverse its direction.
UNSEEN = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]"
)
_MOST_LISTED = 8


class Someone(StrEnum):
    """What a name was taken for, if it may belong to a character at another table."""

    CHARACTER = "character"
    FIGHTER = "character or foe"


class NameReason(Reason):
    EMPTY = "The {what} is empty. Type something there."
    TOO_LONG = "The {what} is {length} characters long, and the limit is {limit}."
    AMBIGUOUS = "“{typed}” could be {options}. Which one?"
    NEAR_MISS = "I know no {what} called “{typed}”. Did you mean {options}?"
    UNKNOWN = "I know no {what} called “{typed}”."


def tidy(text: str, what: str, limit: int, *, required: bool = False) -> str:
    """Make typed text one clean line."""
    line = " ".join(UNSEEN.sub("", unicodedata.normalize("NFC", text)).split())
    if len(line) > limit:
        raise BadInput(NameReason.TOO_LONG, what=what, length=len(line), limit=limit)
    if required and not line:
        raise BadInput(NameReason.EMPTY, what=what)
    return line


def words(name: str) -> list[str]:
    """Split a name into words without their case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f'’]", "", letters))


def key(name: str) -> str:
    """Reduce a name to what stays the same however it is typed."""
    return "".join(words(name)) or name


def resembling(typed: str, names: Iterable[str]) -> list[str]:
    """List the names in which every typed word starts a word, those that start alike first."""
    starts, start = words(typed), key(typed)
    found = [
        name
        for name in names
        if key(name).startswith(start)
        or (starts and all(any(w.startswith(s) for w in words(name)) for s in starts))
    ]
    return sorted(found, key=lambda name: not key(name).startswith(start))


def pick(typed: str, known: Mapping[str, T], what: str) -> T:
    """Find what was meant. An exact name wins, an ambiguous one asks, a wrong one suggests."""
    typed = tidy(typed, what, 100, required=True)
    found = (
        [name for name in known if name.casefold() == typed.casefold()]
        or [name for name in known if key(name) == key(typed)]
        or resembling(typed, known)
    )
    if len(found) == 1:
        return known[found[0]]
    if found:
        raise BadInput(NameReason.AMBIGUOUS, typed=typed, options=options(found))
    if near := near_misses(typed, known):
        raise BadInput(NameReason.NEAR_MISS, what=what, typed=typed, options=options(near))
    raise BadInput(NameReason.UNKNOWN, what=what, typed=typed)


def pick_exactly(typed: str, known: Mapping[str, T], what: str) -> T:
    """Find what is to be deleted or overwritten. Part of a name only suggests."""
    typed = tidy(typed, what, 100, required=True)
    found = resembling(typed, known)
    if found and key(typed) not in map(key, found):
        raise BadInput(NameReason.NEAR_MISS, what=what, typed=typed, options=options(found))
    return pick(typed, known, what)


def near_misses(typed: str, names: Iterable[str]) -> list[str]:
    by_key = {key(name): name for name in names}
    return [by_key[near] for near in difflib.get_close_matches(key(typed), by_key, cutoff=0.7)]


def options(names: list[str]) -> str:
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"one of {len(names) - _MOST_LISTED + 1} more"]
    return listed(names, "or")


def listed(items: Iterable[str], last: str = "and") -> str:
    """Join as a sentence does: "a, b and c"."""
    *most, final = list(items) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final
