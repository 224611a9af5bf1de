"""Find the features that a D&D Beyond character has, and the armour that they wear."""

from collections.abc import Iterator

from bot.rules.typed import names
from bot.sheets import features
from bot.sheets.beyond.build import Active, Build, working
from bot.sheets.beyond.model import Armour, Gear

_NOISY = 2
_CONDITION, _FRIGHTENED = 1, 5
_DEXTERITY_CHECKS = ("ability-checks", "dexterity-ability-checks")


def add(build: Build) -> None:
    draft = build.draft
    draft.features = {*_named(build), *_from_modifiers(build)}
    draft.worn = {Armour(item.kind).name.lower() for item in (*build.armour, *build.shields)}
    if suit := max(build.armour, key=lambda suit: suit.armor_class, default=None):
        weight = Armour(suit.kind).name.lower()
        draft.armour = features.armour(weight, suit.base_armor_name or suit.name)


def _named(build: Build) -> Iterator[str | None]:
    character, lost = build.character, build.lost
    for taken in character.classes:
        for feature in taken.features:
            if feature.required_level <= taken.level and feature.id not in lost["class"]:
                yield features.of_trait(feature.name)
    for trait in (each.definition for each in character.race.racial_traits):
        if trait.required_level <= max(1, build.level) and trait.id not in lost["race"]:
            yield features.of_trait(trait.name)
    for feat in (each.definition for each in character.feats):
        if feat.id not in lost["feat"]:
            yield features.of_feat(feat.name)
    yield from (features.of_gear(item.name) for item in working(character))


def _from_modifiers(build: Build) -> Iterator[str]:
    given_by = {each.id: each.name for taken in build.character.classes for each in taken.features}

    def but_for(name: str, found: list[Active]) -> bool:
        """Say whether any of these comes from something other than that class feature."""
        givers = (given_by.get(a.modifier.component_id, "") if a.taken else "" for a in found)
        return any(names.key(giver[:40]) != names.key(name) for giver in givers)

    if but_for("Remarkable Athlete", build.find("advantage", "initiative", *_DEXTERITY_CHECKS)):
        yield "initiative_advantage"
    if build.find("disadvantage", "initiative"):
        yield "initiative_disadvantage"
    if build.find("advantage", "stealth", *_DEXTERITY_CHECKS):
        yield "stealth_advantage"
    by_hand = ((each.type, each.adjustment_id) for each in build.character.defences)
    immune = build.find("immunity", "frightened")
    if but_for("Mindless Rage", immune) or (_CONDITION, _FRIGHTENED) in by_hand:
        yield "fearless"
    if any(
        (modifier.type, modifier.sub_type) == ("advantage", "saving-throws")
        and features.against_fear(modifier.restriction)
        for modifier in build.restricted
    ):
        yield "brave"
    if any(a.group == "class" for a in build.find("half-proficiency", "ability-checks")):
        yield "jack_of_all_trades"
    hindered = build.find("disadvantage", "stealth")
    noisy = [item for item in (*build.armour, *build.shields) if item.stealth_check == _NOISY]
    noisy += [active.item for active in hindered if active.item]
    if any(not active.item for active in hindered) or not all(_muffled(build, i) for i in noisy):
        yield "noisy_armour"


def _muffled(build: Build, suit: Gear) -> bool:
    """Say whether it is mithral, or is worn by a Medium Armor Master."""
    return any(
        active.item.id == suit.id if active.item else suit.kind == Armour.MEDIUM
        for active in build.find("stealth-disadvantage", "remove")
    )
