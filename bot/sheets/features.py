"""Recognise features and armour by what other tools call them."""

import re
from collections.abc import Collection
from typing import Literal

from bot.rules.creatures.character import USUAL_SPEED
from bot.rules.creatures.kit import Armour
from bot.rules.effects.book import BOOK
from bot.rules.typed import effects, names

Weight = Literal["light", "medium", "heavy"]

TOO_HEAVY = 10  # feet lost in armour that they lack the Strength for
# What each feature's speed does not work in.
HAMPERED_BY = {
    "unarmoured_movement": {"light", "medium", "heavy", "shield"},
    "fast_movement": {"heavy"},
    "roving": {"heavy"},
}
GEAR = ("boots_of_elvenkind", "cloak_of_elvenkind")

_KEYS = {
    names.key(name): key
    for spelling, key in effects.known("feature").items()
    for name in (spelling, key)
} | {"luck": "lucky", "ki": "step_of_the_wind", "monksfocus": "step_of_the_wind"}
# An elf's Keen Senses is a proficiency, a kender's Fearless is no immunity, and a tool's speed
# has any armour in it.
_FALSE_FRIENDS = ("keen_senses", "fearless", "armour_too_heavy")
# Advantage is named once, by its source if that has a key.
_COVERED_BY = {"initiative_advantage": {"feral_instinct"}, "stealth_advantage": set(GEAR)}
_MOST_NAME = 80
_ASIDE = re.compile(r"[(\[].*")
_FEAR = re.compile(r"(?i)fright|\bfear\b")
_SOMETIMES = re.compile(r"(?i)\b(while|during|rage|raging)\b")
# The first that fits: its weight, and whether it is noisy.
_SUITS: dict[str, tuple[Weight, bool]] = {
    "half ?plate|scale": ("medium", True),
    "breast ?plate|chain ?shirt|elven ?chain|hide": ("medium", False),
    "plate(?: ?mail)?|splint|chain(?: ?mail)?|ring ?mail": ("heavy", True),
    "padded": ("light", True),
    "leather|studded": ("light", False),
}


def spelt(name: str) -> str | None:
    """Find the key in "Alert", "Alert (2024)" or "Ki: Step of the Wind"."""
    parts = _ASIDE.sub("", name[:_MOST_NAME]).split(":")
    return next(filter(None, (_KEYS.get(names.key(part)) for part in parts)), None)


def of_trait(name: str) -> str | None:
    """Give the key for another tool's racial trait or class feature."""
    key = spelt(name)
    return None if key in (*_FALSE_FRIENDS, *GEAR) else key


def of_feat(name: str) -> str | None:
    """Give the key for a feat. The one called Lucky has nothing to do with a halfling's luck."""
    key = of_trait(name)
    return None if key == "lucky" else key


def of_gear(name: str) -> str | None:
    key = spelt(name)
    return key if key in GEAR else None


def against_fear(occasion: str) -> bool:
    """Say whether advantage on saves with this small print holds against fear at all times."""
    return bool(_FEAR.search(occasion)) and not _SOMETIMES.search(occasion)


def in_order(keys: Collection[str | None]) -> tuple[str, ...]:
    return tuple(key for key in BOOK if key in keys)


def in_force(
    found: set[str | None], worn: Collection[str], speed: int | None, *, counted: bool
) -> tuple[str, ...]:
    """Sift what a reader found, given what is worn and whether the speed has a bonus `counted`."""
    # The rules would add such a feature to so low a speed a second time.
    twice = counted and speed is not None and speed <= USUAL_SPEED
    idle = set(HAMPERED_BY) if twice else stopped_by(worn)
    idle |= {key for key, sources in _COVERED_BY.items() if sources & found}
    return in_order(found - idle)


def stopped_by(worn: Collection[str]) -> set[str]:
    return {key for key, kinds in HAMPERED_BY.items() if not kinds.isdisjoint(worn)}


def worn_in(text: str) -> set[str]:
    """Give the weight of the armour in words like "chain mail, shield", and any shield."""
    suit = suit_named(text)
    return ({"shield"} & {*names.words(text[:_MOST_NAME])}) | ({suit[0]} if suit else set())


def suit_named(text: str) -> tuple[Weight, bool] | None:
    """Find the armour in words like "chain mail, shield": its weight, and whether it is noisy."""
    line = " ".join(names.words(text[:_MOST_NAME]))
    for pattern, (weight, noisy) in _SUITS.items():
        if re.search(rf"\b(?:{pattern})(?:mail)?\b", line) and "natural" not in line:
            return weight, noisy and "mithral" not in line
    return None


def armour(weight: str, name: str) -> Armour:
    """Sort a suit as the house rules do."""
    words = names.words(name[:_MOST_NAME])
    if weight == "light" or "hide" in words:
        return "soft"
    return "plate" if weight == "heavy" and {"plate", "platemail"} & set(words) else "metal"
