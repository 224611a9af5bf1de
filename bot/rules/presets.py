"""Named bundles of settings, for a GM who would rather not choose each rule."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self, get_args

from bot.rules.settings import Settings

# How a table meets and whom it trusts are no matter of taste in rules.
_LEFT_ALONE = frozenset({"edition", "pace", "odds", "dcs", "acs", "own_dice"})


class Preset(StrEnum):
    BOOK = "book"
    THEATRE = "theatre"
    OLD_SCHOOL = "old_school"
    EVERYTHING = "everything"

    def applied_to(self, settings: Settings) -> Settings:
        bundle = _BUNDLES[self]
        return bundle.but(**{key: getattr(settings, key) for key in _LEFT_ALONE | bundle.idle})


# Whatever a bundle does not name goes back to its default.
_BUNDLES = {
    Preset.BOOK: Settings(),
    Preset.THEATRE: Settings(positions="bands", initiative="sides", ready="delay"),
    Preset.OLD_SCHOOL: Settings(
        surprise="d6", initiative="round", relative_speed="on", group_size="on"
    ),
    Preset.EVERYTHING: Settings(
        temp_hp="last",
        advantage="stack",
        odd_scores="coin",
        relative_speed="on",
        group_size="on",
        complications="d10",
        surprise="d6",
        initiative="round",
        ready="delay",
        held_spells="free",
        spare_movement="free",
        positions="bands",
        armour_dex="reduced",
        casualties="on",
    ),
}


_CHOICES = {key: get_args(field.annotation) for key, field in Settings.model_fields.items()}
_KEPT = "-"


@dataclass(frozen=True)
class Former:
    """The settings that a preset changed, as they were."""

    choices: dict[str, str]

    @classmethod
    def between(cls, was: Settings, now: Settings) -> Self:
        return cls({key: choice for key, choice in was if choice != getattr(now, key)})

    @classmethod
    def read(cls, code: str) -> Self:
        marks = zip(_CHOICES.items(), code, strict=False)  # a setting may be newer than the code
        return cls({key: dict(enumerate(of))[int(n)] for (key, of), n in marks if n != _KEPT})

    @property
    def code(self) -> str:
        """Spell it with a character for each setting, as a button has no room for their names."""
        marks = {key: str(_CHOICES[key].index(choice)) for key, choice in self.choices.items()}
        return "".join(marks.get(key, _KEPT) for key in _CHOICES)

    def applied_to(self, settings: Settings) -> Settings:
        return settings.but(**{k: was for k, was in self.choices.items() if k not in _LEFT_ALONE})


def matching(settings: Settings) -> Preset | None:
    return next((preset for preset in Preset if preset.applied_to(settings) == settings), None)
