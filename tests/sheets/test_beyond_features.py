"""Odile is level 5, so her proficiency bonus is +3, and so is her Dexterity."""

import pytest

from bot.sheets import files
from tests.sheets.beyond_files import (
    FEATURE,
    LEATHER,
    PLATE,
    SHIELD,
    character,
    feature,
    item,
    modifier,
    taken,
)
from tests.sheets.test_beyond import read

ALERT = modifier("bonus", "initiative", 5)
ALERT_2024 = modifier("bonus", "initiative", bonusTypes=[1])
JACK = modifier("half-proficiency", "ability-checks", by=1)
LUCK = modifier("bonus", "ability-checks", 1)
MUFFLED = modifier("stealth-disadvantage", "remove")
QUICK = modifier("advantage", "initiative", by=1)


def having(level, *features, book=1):
    listed = [feature(n, needs, name=name) for n, (name, needs) in enumerate(features, start=1)]
    return [taken(level, book=book) | {"classFeatures": listed}]


def suit(name, kind, *modifiers, **more):
    return item(9, *modifiers, name=name, armorTypeId=kind, armorClass=14, stealthCheck=2, **more)


@pytest.mark.parametrize(
    ("changes", "bonus"),
    [
        ({}, 3),
        ({"feat": [ALERT]}, 8),
        ({"feat": [ALERT_2024]}, 6),
        ({"feat": [ALERT_2024], "race": [ALERT_2024]}, 6),
        ({"by_class": [modifier("bonus", "initiative", statId=5)]}, 5),
        ({"by_class": [JACK]}, 4),
        ({"by_class": [JACK, modifier("half-proficiency", "initiative")], "feat": [ALERT]}, 9),
        ({"by_class": [JACK], "feat": [ALERT_2024]}, 6),
        ({"by_class": [JACK], "classes": having(5, ("Jack of All Trades", 2), book=145)}, 3),
        ({"by_class": [modifier("half-proficiency-round-up", "initiative")]}, 5),
        ({"inventory": [item(7, LUCK)]}, 4),
        ({"inventory": [item(7, LUCK, modifier("bonus", "initiative", 1))]}, 4),
        ({"inventory": [item(7, ALERT, attuned=False)]}, 3),
    ],
)
def test_initiative(changes, bonus):
    assert read(**changes).initiative == bonus


def test_a_class_feature_needs_its_own_classs_level():
    rogue = ("Cunning Action", 2), ("Reliable Talent", 7)
    assert read(classes=[*having(6, *rogue), taken(5)]).features == ("cunning_action",)
    assert read(classes=having(7, *rogue)).features == ("reliable_talent", "cunning_action")


def test_a_feature_that_was_swapped_out_does_not_count():
    ranger = having(8, ("Land’s Stride", 8))
    assert read(classes=ranger).features == ("lands_stride",)
    swapped = [{"affectedClassFeatureId": 1}]
    assert read(classes=ranger, optionalClassFeatures=swapped).features == ()


@pytest.mark.parametrize(
    ("traits", "features"),
    [
        (["Lucky", "Brave"], ("lucky", "brave")),
        (["Luck"], ("lucky",)),
        (["Keen Senses", "Fearless"], ()),
    ],
)
def test_racial_traits(traits, features):
    race = {"racialTraits": [feature(n, name=name) for n, name in enumerate(traits)]}
    assert files.read_export(character() | {"race": race})[1][0].features == features


def test_the_lucky_feat_is_no_halflings_luck():
    assert read(feats=[feature(1, name="Lucky"), feature(2, name="Alert")]).features == ("alert",)


def test_a_feat_from_a_later_level_does_not_count():
    alert = feature(50, name="Alert") | {"componentId": 1, "componentTypeId": FEATURE}
    assert read(classes=having(5, ("Feat", 8)), feats=[alert]).features == ()


def saves(restriction):
    return {"race": [modifier("advantage", "saving-throws", restriction=restriction)]}


@pytest.mark.parametrize(
    ("changes", "features"),
    [
        (saves("to avoid or end the Frightened condition"), ["brave"]),
        (saves("against being charmed"), []),
        (saves("against being frightened while raging"), []),
        ({"feat": [modifier("immunity", "frightened")]}, ["fearless"]),
        ({"customDefenseAdjustments": [{"type": 1, "adjustmentId": 5}]}, ["fearless"]),
        ({"customDefenseAdjustments": [{"type": 2, "adjustmentId": 5}]}, []),
        (
            {
                "classes": having(6, ("Mindless Rage", 6)),
                "by_class": [modifier("immunity", "frightened", by=1)],
            },
            [],
        ),
        ({"inventory": [item(7, QUICK, attuned=True)]}, ["initiative_advantage"]),
        ({"inventory": [item(7, QUICK, attuned=False)]}, []),
        (
            {"inventory": [item(7, QUICK | {"type": "disadvantage"}, attuned=True)]},
            ["initiative_disadvantage"],
        ),
        ({"classes": having(7, ("Feral Instinct", 7)), "by_class": [QUICK]}, ["feral_instinct"]),
        (
            {"classes": having(3, ("Remarkable Athlete", 3)), "by_class": [QUICK]},
            ["remarkable_athlete"],
        ),
        ({"race": [modifier("advantage", "stealth")]}, ["stealth_advantage"]),
        ({"race": [modifier("advantage", "stealth", restriction="in rocky terrain")]}, []),
        (
            {"inventory": [item(7, modifier("advantage", "stealth"), name="Boots of Elvenkind")]},
            ["boots_of_elvenkind"],
        ),
        ({"inventory": [item(7, name="Cloak of Elvenkind", attuned=False)]}, []),
        ({"race": [modifier("disadvantage", "stealth")]}, ["noisy_armour"]),
        ({"inventory": [suit("Plate", 3)]}, ["noisy_armour"]),
        ({"inventory": [suit("Plate", 3, equipped=False)]}, []),
        ({"inventory": [suit("Mithral Plate", 3, MUFFLED)]}, []),
        ({"inventory": [suit("Scale Mail", 2)], "feat": [MUFFLED]}, []),
        ({"inventory": [suit("Plate", 3)], "feat": [MUFFLED]}, ["noisy_armour"]),
    ],
)
def test_features(changes, features):
    assert list(read(**changes).features) == features


@pytest.mark.parametrize(
    ("name", "worn", "features"),
    [
        ("Fast Movement", LEATHER, ("fast_movement",)),
        ("Fast Movement", PLATE, ()),
        ("Unarmored Movement", SHIELD, ()),
    ],
)
def test_speed_features_need_the_right_armour(name, worn, features):
    assert read(classes=having(5, (name, 2)), inventory=[worn]).features == features


def test_a_speed_set_by_hand_is_not_added_to():
    slow = [{"movementId": 1, "distance": 30}]
    assert read(classes=having(5, ("Fast Movement", 5)), customSpeeds=slow).features == ()


@pytest.mark.parametrize(
    ("worn", "armour"),
    [
        (SHIELD, None),
        (LEATHER, "soft"),
        (suit("Hide", 2), "soft"),
        (suit("Half Plate", 2), "metal"),
        (suit("Armor of Invulnerability", 3, baseArmorName="Plate"), "plate"),
    ],
)
def test_armour(worn, armour):
    assert read(inventory=[worn]).armour == armour
