import json

import pytest

from bot.sheets import files


def stat_block(**changes):
    return {
        "Name": "Wren",
        "Player": "player",
        "Challenge": "5",
        "HP": {"Value": 33, "Notes": ""},
        "AC": {"Value": 15, "Notes": ""},
        "Speed": ["30 ft."],
        "Abilities": {"Str": 10, "Dex": 16, "Con": 14, "Int": 12, "Wis": 14, "Cha": 8},
        "Saves": [],
        "Skills": [],
    } | changes


def totals(**modifiers):
    return [{"Name": name, "Modifier": total} for name, total in modifiers.items()]


def read(**changes):
    source, (sheet,) = files.read_export(stat_block(**changes))
    assert source == "Improved Initiative"
    return sheet


def test_a_stat_block_says_nothing_of_the_present():
    sheet = read()
    assert (sheet.name, sheet.level, sheet.max_hp, sheet.ac, sheet.speed) == ("Wren", 5, 33, 15, 30)
    assert (sheet.hp, sheet.inspiration, sheet.exhaustion, sheet.passive_bonus) == (None,) * 4
    assert (sheet.skills, sheet.saves, sheet.check_bonuses, sheet.warnings) == ({}, {}, {}, ())


def test_a_skill_is_trained_when_its_total_has_room_for_proficiency():
    sheet = read(
        Skills=totals(SleightOfHand=6, Insight=2, perception=3, Juggling=4),
        Saves=totals(Dexterity=6, Wis=2),
        Senses=["darkvision 60 ft.", "passive Perception 18"],
    )
    assert (sheet.skills, sheet.saves) == ({"sleight_of_hand": 6}, {"dex": 6})
    assert (sheet.check_bonuses, sheet.passive_bonus) == ({"perception": 1}, 5)  # 18 − 13
    assert sheet.warnings == ("I left out the bonus for “Juggling”.",)


@pytest.mark.parametrize(
    ("speed", "feet"),
    [(["fly 50 ft.", "Walk 25 ft."], 25), (["35"], 35), (["9 m"], 30), (["swim 30 ft."], None)],
)
def test_speed(speed, feet):
    sheet = read(Speed=speed)
    assert (sheet.speed, bool(sheet.warnings)) == (feet, feet is None)


@pytest.mark.parametrize(
    ("challenge", "level"), [("Fighter 3, Rogue 2", 5), (7, 7), ("", None), ("1/2", None)]
)
def test_level(challenge, level):
    assert read(Challenge=challenge).level == level


@pytest.mark.parametrize(("prefix", "stored"), [("", dict), ("ImprovedInitiative.", json.dumps)])
def test_a_whole_export_gives_each_player_once(prefix, stored):
    export = {
        "PersistentCharacters.a": {"Name": "Wren", "CurrentHP": 12, "StatBlock": stat_block()},
        "PersistentCharacters.b": {"StatBlock": stat_block(Name="Innkeeper", Player="")},
        "PlayerCharacters.a": stat_block(),
        "Creatures.c": stat_block(Name="Ghoul", Player=""),
        "SavedEncounters.d": {"Combatants": [{"StatBlock": stat_block()}]},
    }
    (sheet,) = files.read_export({prefix + key: stored(entry) for key, entry in export.items()})[1]
    assert (sheet.name, sheet.hp, sheet.max_hp) == ("Wren", 12, 33)


def test_the_initiative_modifier_is_on_top_of_dexterity():
    assert (read().initiative, read(InitiativeModifier=5).initiative) == (None, 8)


@pytest.mark.parametrize(
    ("changes", "features"),
    [
        ({"InitiativeAdvantage": True}, ("initiative_advantage",)),
        ({"InitiativeSpecialRoll": "advantage"}, ("initiative_advantage",)),
        ({"InitiativeSpecialRoll": "disadvantage"}, ("initiative_disadvantage",)),
        ({"ConditionImmunities": ["Charmed", "Frightened"]}, ("fearless",)),
        ({"Traits": [{"Name": "Brave."}, {"Name": "Lucky (feat)"}]}, ("brave",)),
        ({"BonusActions": [{"Name": "Cunning Action"}]}, ("cunning_action",)),
        ({"Traits": [{"Name": "Fast Movement"}], "Speed": ["40 ft."]}, ("fast_movement",)),
        ({"Traits": [{"Name": "Fast Movement"}]}, ()),
    ],
)
def test_features(changes, features):
    assert read(**changes).features == features


@pytest.mark.parametrize(
    ("notes", "armour", "noisy"),
    [
        ("(chain mail, shield)", "metal", True),
        ("(chain shirt)", "metal", False),
        ("Half-plate", "metal", True),
        ("breastplate", "metal", False),
        ("(plate)", "plate", True),
        ("mithral plate", "plate", False),
        ("studded leather", "soft", False),
        ("(15 with mage armor)", None, False),
    ],
)
def test_armour_is_read_from_the_notes(notes, armour, noisy):
    sheet = read(AC={"Value": 15, "Notes": notes})
    assert (sheet.armour, "noisy_armour" in sheet.features) == (armour, noisy)
