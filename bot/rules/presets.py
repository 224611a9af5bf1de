"""Named bundles of settings, for a GM who would rather not choose each rule."""

from enum import StrEnum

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


def matching(settings: Settings) -> Preset | None:
    return next((preset for preset in Preset if preset.applied_to(settings) == settings), None)
