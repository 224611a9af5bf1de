"""Tamsin is level 5, so her proficiency bonus is +3, and so is her Dexterity."""

import pytest

from bot.sheets import files
from tests.sheets.foundry_files import OVERRIDE, actor, armour, effect, feat, gear, item

OLD, NEW = {"rules": "2014"}, {"rules": "2024"}
FLAG = effect("flags.dnd5e.initiativeAlert", "true", OVERRIDE)
PROFICIENT = effect("attributes.init.bonus", "@prof")
QUICK = effect("attributes.init.roll.mode", "1")
QUIET = effect("skills.ste.roll.mode", "1")
NOISY = {"properties": ["stealthDisadvantage"]}


def read(found):
    return files.read_export(found)[1][0]


def flagged(*flags, items=(), **init):
    return actor(*items, flags={"dnd5e": dict.fromkeys(flags, True)}, attributes={"init": init})


def immune(**stored):
    return actor(system={"traits": {"ci": stored}})


@pytest.mark.parametrize(
    ("found", "in_2014", "in_2024"),
    [
        (actor(), 3, 3),
        (flagged(bonus="@abilities.wis.mod + 1"), 6, 6),
        (flagged(bonus=2), 5, 5),
        (flagged(ability="int", bonus=""), 1, 1),
        (flagged("initiativeAlert"), 8, 6),
        (flagged("initiativeAlert", value=1, bonus=6), 9, 7),
        (flagged("initiativeAlert", value=0, bonus=5), 8, 6),
        (actor(feat(FLAG, name="Alert", source=OLD)), 8, 8),
        (actor(feat(FLAG, name="Alert", source=NEW)), 6, 6),
        (actor(feat(PROFICIENT, name="Alert", source=NEW)), 6, 6),
        (flagged("initiativeAlert", items=[feat(PROFICIENT, name="Alert")]), 6, 6),
        (flagged("initiativeAlert", items=[feat(PROFICIENT, name="Hare-Trigger")]), 11, 6),
        (actor(feat(name="Alert")), 8, 6),
        (flagged(items=[feat(name="Alert")], bonus="5"), 8, 8),
        (actor(feat(FLAG | {"disabled": True}, name="Alert")), 3, 3),
        (flagged("jackOfAllTrades"), 4, 3),
        (actor(feat(name="Jack of All Trades")), 4, 3),
        (flagged("jackOfAllTrades", "initiativeAlert"), 9, 6),
        (flagged("remarkableAthlete"), 5, 3),
        (flagged("initiativeHalfProf"), 4, 4),
        (actor(gear(effect("bonuses.abilities.check", "1"))), 4, 4),
        (actor(gear(effect("data.attributes.init.value", "2"))), 5, 5),
        (actor(effects=[effect("attributes.init.bonus", "4", duration={"rounds": 10})]), 3, 3),
    ],
)
def test_initiative(found, in_2014, in_2024):
    sheet = read(found)
    assert (sheet.initiative_in("2014"), sheet.initiative_in("2024")) == (in_2014, in_2024)


@pytest.mark.parametrize(
    ("found", "features"),
    [
        (flagged("halflingLucky", "reliableTalent"), ["lucky", "reliable_talent"]),
        (actor(feat(name="Luck", type={"value": "race"})), ["lucky"]),
        (actor(feat(name="Lucky", requirements="Halfling")), ["lucky"]),
        (actor(feat(name="Lucky", type={"value": "feat"})), []),
        (actor(feat(name="Lucky")), []),
        (actor(feat(name="Keen Senses"), item("spell", "Spider Climb")), []),
        (actor(feat(name="Raffinierte Aktion", identifier="cunning-action")), ["cunning_action"]),
        (actor(feat(name="Ki: Step of the Wind")), ["step_of_the_wind"]),
        (actor(feat(name="Monk's Focus", requirements="Monk 2")), ["step_of_the_wind"]),
        (actor(feat(name="Reliable Talent", requirements="Rogue 11")), []),
        (actor(feat(name="Feral Instinct", prerequisites={"level": 7})), []),
        (actor(feat(QUICK, name="Feral Instinct")), ["feral_instinct"]),
        (actor(feat(QUICK, name="Remarkable Athlete", source=NEW)), ["remarkable_athlete"]),
        (flagged("initiativeAdv"), ["initiative_advantage"]),
        (flagged(roll={"mode": 1}), ["initiative_advantage"]),
        (flagged(roll={"mode": -1}), ["initiative_disadvantage"]),
        (actor(gear(QUICK, QUIET)), ["initiative_advantage", "stealth_advantage"]),
        (actor(gear(QUICK, attunement="required")), []),
        (actor(gear(QUIET, identifier="boots-of-elvenkind")), ["boots_of_elvenkind"]),
        (actor(gear(identifier="boots-of-elvenkind", equipped=False)), []),
        (actor(gear(effect("flags.midi-qol.advantage.skill.ste", "1"))), ["stealth_advantage"]),
        (actor(effects=[QUIET | {"statuses": ["invisible"]}]), []),
        (actor(armour("heavy", 16, **NOISY), gear(QUIET)), ["noisy_armour", "stealth_advantage"]),
        (actor(armour("heavy", 16, stealth=True)), ["noisy_armour"]),
        (actor(armour("heavy", 16, equipped=False, **NOISY)), []),
        (actor(armour("medium", 14, **NOISY), feat(name="Medium Armor Master")), []),
        (immune(value=["frightened"]), ["fearless"]),
        (immune(value=["poisoned"], custom="Advantage against being frightened"), ["brave"]),
        (actor(feat(effect("traits.ci.value", "frightened"))), ["fearless"]),
        (actor(feat(effect("traits.ci.value", "frightened"), name="Mindless Rage")), []),
        (actor(effects=[effect("traits.ci.value", "frightened", duration={"rounds": 10})]), []),
        (actor(feat(name="Fast Movement"), armour("medium", 14)), ["fast_movement"]),
        (actor(feat(name="Fast Movement"), armour("heavy", 16)), []),
    ],
)
def test_features(found, features):
    assert list(read(found).features) == features


def test_a_low_speed_with_the_feature_in_it_is_not_added_to():
    roving = feat(effect("attributes.movement.walk", "5"), name="Roving")
    sheet = read(actor(roving, attributes={"movement": {"walk": 25}}))
    assert (sheet.speed, sheet.features) == (30, ())


@pytest.mark.parametrize(
    ("needs", "others", "speed"),
    [
        (15, [], 20),
        (10, [], 30),
        (None, [], 30),
        (15, [item("race", "Hill Dwarf")], 30),
        (15, [item("race", "Dwarf", source=NEW)], 20),
    ],
)
def test_armour_that_is_too_heavy_is_in_the_speed(needs, others, speed):
    plate = armour("heavy", 18, strength=needs, baseItem="plate")
    sheet = read(actor(plate, *others))
    assert (sheet.speed, sheet.features, sheet.armour) == (speed, (), "plate")
    assert len(sheet.warnings) == (speed < 30)
