"""Read which characters a command is for: `Aldric and Esk`, `everyone but Esk`, `retainers`."""

import re
from collections.abc import Iterable

from bot.rules.creatures.character import Party
from bot.rules.refusal import BadInput, Reason, Refusal
from bot.rules.typed import names

_EVERYONE = {"all", "everyone", "everybody", "party", "theparty"}
_THE_RETAINERS = ("retainer", "retainers", "theretainers", "hirelings", "henchmen", "followers")


class WhoReason(Reason):
    ABSENT = "{name} is away or dead, and so takes no part."


def named(party: Party, typed: str) -> tuple[int, ...]:
    """Find those present who are named in a list like "Aldric and Esk" or "everyone but Esk"."""
    known = {character.name: character.id for character in party.present}
    whole = names.key(typed) in map(names.key, known)
    if not whole and names.key(typed) in _EVERYONE:
        return tuple(known.values())
    if not whole and (but := re.fullmatch(r"(?is)\s*(?:all|everyone) (?:but|except) (.+)", typed)):
        return all_but(party, but[1])
    return tuple(sorted({_one(party, part) for part in _parts(typed, known)}))


def anyone_named(party: Party, typed: str) -> tuple[int, ...]:
    """Find those in a list of names, whether or not they are present."""
    known = {character.name: character.id for character in party.characters}
    return tuple(
        sorted({names.pick(part, known, names.Someone.CHARACTER) for part in _parts(typed, known)})
    )


def means_everyone(party: Party, typed: str) -> bool:
    return names.key(typed) in _EVERYONE - {names.key(c.name) for c in party.characters}


def _parts(typed: str, known: Iterable[str]) -> list[str]:
    whole = names.key(typed) in map(names.key, known)
    parts = [typed] if whole else re.split(r"(?i)[,;&+]|\band\b", typed)
    return [part for part in parts if part.strip()]


def _one(party: Party, typed: str) -> int:
    """Find someone present. The whole name of an absent Ann never means Annabel."""
    known = {character.name: character.id for character in party.present}
    key = names.key(typed.strip())
    absent = party.where(lambda character: names.key(character.name) == key)
    if absent and key not in map(names.key, known):
        raise BadInput(WhoReason.ABSENT, name=absent[0].name)
    return names.pick(typed, known, names.Someone.CHARACTER)


def all_but(party: Party, typed: str) -> tuple[int, ...]:
    """Leave out everyone who is not named."""
    chosen = named(party, typed)
    return tuple(c.id for c in party.present if chosen and c.id not in chosen)


def retainers_meant(party: Party, typed: str) -> tuple[int, ...] | None:
    """Find the retainers that some text names, or nothing if it must mean foes."""
    unplayed = tuple(c for c in party.present if c.retainer or c.player is None)
    if names.key(typed) in _THE_RETAINERS:
        return tuple(c.id for c in [c for c in unplayed if c.retainer] or unplayed)
    whole_words = {word for character in unplayed for word in names.words(character.name)}
    if not set(names.words(typed)) <= whole_words | {"and"}:
        return None
    try:
        return named(Party(characters=unplayed), typed) or None
    except Refusal:
        return None
