"""Look creatures up by name, and read a list of foes as people type it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from bot.rules import names
from bot.rules.foes import CHALLENGE_RATINGS, Creature, Foes, plural
from bot.rules.refusal import BadInput, Reason, Refusal

MAX_TYPED = 200
MAX_KINDS = 6
MAX_FOES = 200
MAX_FOE_NAME = 32

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTS = {"a pair of": 2, "half a dozen": 6, "a dozen": 12, "an": 1, "a": 1, "twenty": 20} | {
    word: count for count, word in enumerate(_NUMBERS, 1)
}
_SEPARATOR = re.compile(r"[;&+]|,(?! ?\w+ form\b)|\b(?:and|plus)\b", re.IGNORECASE)
_CR = re.compile(
    r"[(\[]? ?(?<![a-wyz])cr(?![a-z])[ :=]*(-?[0-9./]*(?: ?/ ?[0-9]+)?) ?[)\]]?", re.IGNORECASE
)
_COUNT_BEFORE = re.compile(
    rf"(?:(-?[0-9]+) ?(?:[×*]|x(?!orn))?|({'|'.join(_COUNTS)})(?: x)?(?: |$)) ?(.*)", re.IGNORECASE
)
_COUNT_AFTER = re.compile(r"(.*?)(?:(?:^| )x|[×*(]| ) ?(-?[0-9]+)\)?", re.IGNORECASE)
_DECIMALS = {".125": "1/8", ".25": "1/4", ".5": "1/2"}
_SPELLINGS = {"armour": "armor", "grey": "gray", "spectre": "specter", "sabre": "saber"}


class FoeReason(Reason):
    NONE = "Name the foes, like 4 goblins and a wolf, or give a CR, like 3 CR 2."
    CR = "“{typed}” is not a CR. Use 0, 1/8, 1/4, 1/2 or a whole number from 1 to 30."
    COUNT = f"A scene takes from 1 to {MAX_FOES} foes, not {{count}}."
    KINDS = f"A scene takes up to {MAX_KINDS} kinds of foe."
    NEAR_MISS = "“{typed}” is not in the SRD bestiary. Did you mean {options}?"
    UNKNOWN = "“{typed}” is not in the SRD bestiary. Add a CR to use it anyway: {typed} CR 2."


class Bestiary:
    """One edition's creatures, with the other edition's to fall back on."""

    def __init__(
        self, own: Iterable[Creature], aliases: Mapping[str, str], fallback: Iterable[Creature]
    ) -> None:
        self._listed = {creature.name: creature for creature in own}
        self._by_key: dict[str, Creature] = {}
        for name, creature in self._listed.items():
            self._index(name, creature)
        for alias, name in aliases.items():
            self._index(alias, self._listed[name])
        for creature in fallback:
            if names.key(creature.name) not in self._by_key:
                self._listed[creature.name] = creature
                self._index(creature.name, creature)

    def _index(self, name: str, creature: Creature) -> None:
        for form in (name, plural(name), f"{name}s", f"{name}es"):
            self._by_key.setdefault(names.key(form), creature)

    def read(self, text: str) -> tuple[Foes, ...]:
        """Read "4 goblins and a wolf", "goblin x4, 2 Wolves", "3 CR ½" or "Grukk CR 3"."""
        groups: dict[tuple[str, str], Foes] = {}
        for part in _parts(names.tidy(text, "list of foes", MAX_TYPED)):
            count, name, cr = _split(part)
            foes = self._foes(count, name, cr)
            kind = foes.creature.name, foes.creature.cr
            groups[kind] = (
                self._foes(groups[kind].count + count, name, cr) if kind in groups else foes
            )
            if len(groups) > MAX_KINDS:
                raise BadInput(FoeReason.KINDS)
        if not groups:
            raise BadInput(FoeReason.NONE)
        if (total := sum(foes.count for foes in groups.values())) > MAX_FOES:
            raise BadInput(FoeReason.COUNT, count=total)
        return tuple(groups.values())

    def complete(self, text: str) -> list[str]:
        """Offer ways to finish the last name in a list, keeping what was typed before it."""
        last = _SEPARATOR.split(text)[-1]
        try:
            count, name, cr = _split(last.strip())
        except Refusal:
            return []
        if cr:
            return [text]
        exact = self._exact(name)
        found = names.resembling(name, self._listed) or names.near_misses(name, self._listed)
        before = text[: len(text) - len(last.lstrip())]
        return [
            before + (f"{count} {plural(option)}" if count > 1 else option)
            for option in dict.fromkeys([exact.name, *found] if exact else found)
        ]

    def _foes(self, count: int, name: str, cr: str | None) -> Foes:
        if cr is None:
            creature = self._find(name)
        elif known := self._exact(name):
            creature = known.but(cr=cr)
        elif name:
            name = names.tidy(name, "foe's name", MAX_FOE_NAME)
            noun = plural(name) if count > 1 and not name.lower().endswith("s") else name
            proper = count == 1 and name[0].isupper()
            return Foes(creature=Creature(name=name, cr=cr), count=count, noun=noun, proper=proper)
        else:
            creature = Creature(name="Foe", cr=cr)
        noun = creature.name.lower()
        return Foes(creature=creature, count=count, noun=plural(noun) if count > 1 else noun)

    def _exact(self, name: str) -> Creature | None:
        return self._by_key.get("".join(_SPELLINGS.get(word, word) for word in names.words(name)))

    def _find(self, name: str) -> Creature:
        if not name:
            raise BadInput(FoeReason.NONE)
        if creature := self._exact(name):
            return creature
        found = names.resembling(name, self._listed) or names.resembling(
            name.lower().removesuffix("s"), self._listed
        )
        if len(found) == 1:
            return self._listed[found[0]]
        if found:
            raise BadInput(names.NameReason.AMBIGUOUS, typed=name, options=names.options(found))
        if near := names.near_misses(name, self._listed):
            raise BadInput(FoeReason.NEAR_MISS, typed=name, options=names.options(near))
        raise BadInput(FoeReason.UNKNOWN, typed=name)


def _parts(text: str) -> list[str]:
    # The comma in "1,000 goblins" separates no foes.
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", text)
    return [part for raw in _SEPARATOR.split(text) if (part := raw.strip(" ."))]


def _split(part: str) -> tuple[int, str, str | None]:
    """Take one kind of foe apart into its count, its name and its CR."""
    part = unicodedata.normalize("NFKC", part).replace("\u2044", "/").replace("−", "-")
    cr = None
    if rated := _CR.search(part):
        typed = rated[1].replace(" ", "")
        cr = _DECIMALS.get(typed.removeprefix("0"), typed)
        if cr not in CHALLENGE_RATINGS:
            raise BadInput(FoeReason.CR, typed=typed)
        part = f"{part[: rated.start()].strip()} {part[rated.end() :].strip()}".strip()
    count, name = 1, re.sub(r"^the ", "", part, flags=re.IGNORECASE)
    if found := _COUNT_BEFORE.fullmatch(name):
        count, name = int(found[1]) if found[1] else _COUNTS[found[2].lower()], found[3]
    elif found := _COUNT_AFTER.fullmatch(name):
        count, name = int(found[2]), found[1]
    if not 1 <= count <= MAX_FOES:
        raise BadInput(FoeReason.COUNT, count=count)
    return count, name.strip(), cr
