"""Take one person out of stored scenes and events, whatever kind of scene they belong to.

It works on their JSON, by the names of fields. A test erases a player from every kind of scene,
so a new field that holds a name or typed words cannot be overlooked.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from pydantic import JsonValue

_SOMEONE = "Someone"
_ERASED = "(erased)"

_TYPED = frozenset({"words", "stakes", "loss", "about"})
_NAMING = frozenset(
    "name names standing passed failed helper other holder to carried_by detail".split()  # noqa: SIM905
)
# What these hold is named by the rules or the bestiary, even if a character shares the name.
_NOT_OF_THE_PARTY = frozenset({"foes", "rivals", "mount", "foe_mount", "check"})


def typed_in(stored: JsonValue) -> Iterator[str]:
    """Find everything that someone typed."""
    if isinstance(stored, dict):
        for key, part in stored.items():
            if key in _TYPED and part and isinstance(part, str):
                yield part
            yield from typed_in(part)
    elif isinstance(stored, list):
        for part in stored:
            yield from typed_in(part)


@dataclass(frozen=True)
class Redaction:
    user: int
    names: Collection[str]
    words: Collection[str]

    def of(self, stored: JsonValue, key: str = "") -> JsonValue:
        if key in _NOT_OF_THE_PARTY:
            return stored
        if isinstance(stored, list):
            return [self.of(part, key) for part in stored]
        if isinstance(stored, dict):
            # A vote keeps each ballot under its player's ID.
            gone = [str(self.user)] * (key == "ballots")
            return {k: self._field(stored, k) for k in stored if k not in gone}
        if key in _TYPED and stored in self.words:
            return _ERASED
        return _SOMEONE if key in _NAMING and stored in self.names else stored

    def _field(self, stored: dict[str, JsonValue], key: str) -> JsonValue:
        # Only the detail of who is carried is a name. The others are codes.
        is_code = key == "detail" and stored.get("what") != "carried"
        return stored[key] if is_code else self.of(stored[key], key)
