import pytest

from bot.rules.refusal import Refusal
from bot.sheets.spreadsheet import read


def one(header, cell):
    (sheet,) = read(f'Name,Dex,{header}\nZoë,14,"{cell}"')
    return sheet


@pytest.mark.parametrize(
    ("header", "cell", "bonus"),
    [
        ("Initiative Bonus", "+7", 7),
        ("Init.", "−1", -1),
        ("Initiative Modifier", "3", 3),
        ("Initiative", "d20+4", 4),
        ("Initiative", "", None),
        ("Initiative Score", "17", 7),
        ("Initiative Score", "+7", 7),
        ("Initiative Roll", "17", None),
    ],
)
def test_initiative(header, cell, bonus):
    sheet = one(header, cell)
    assert (sheet.initiative, sheet.features, sheet.warnings) == (bonus, None, ())


@pytest.mark.parametrize("cell", ["+2 (adv)", "2 with advantage"])
def test_advantage_beside_the_bonus(cell):
    sheet = one("Init", cell)
    assert (sheet.initiative, sheet.features) == (2, ("initiative_advantage",))


@pytest.mark.parametrize("cell", ["+2 (dis)", "+2, Disadv.", "2 with disadvantage"])
def test_disadvantage_beside_the_bonus(cell):
    sheet = one("Init", cell)
    assert (sheet.initiative, sheet.features) == (2, ("initiative_disadvantage",))


def test_what_looks_like_a_roll_is_doubted_and_nonsense_is_refused():
    assert "If it is a roll" in one("Initiative", "19").warnings[0]
    with pytest.raises(Refusal, match=r"column C \(Initiative\), “\+70”"):
        one("Initiative", "+70")


@pytest.mark.parametrize(
    ("header", "cell", "features"),
    [
        ("Features", "", ()),
        ("Features", "none", ()),
        ("Features", "cunning_action; LUCKY", ("lucky", "cunning_action")),
        (
            "Features & Traits",
            "Brave (halfling)\nUnarmored Movement",
            ("brave", "unarmoured_movement"),
        ),
        ("Feats", "Alert", ("alert",)),
        ("Feats", "", None),
    ],
)
def test_features(header, cell, features):
    sheet = one(header, cell)
    assert (sheet.features, sheet.warnings) == (features, ())


def test_what_is_not_a_feature_here_is_named_and_skipped():
    sheet = one("Features", "Darkvision, Brave, Cuning Action, Lucky (feat)")
    assert sheet.features == ("brave",)
    assert sheet.warnings[0].endswith(
        "“Darkvision”, “Cuning Action” (did you mean Cunning Action?) and the feat “Lucky (feat)”."
    )


def test_a_list_of_feats_adds_no_luck_and_takes_nothing_away():
    sheet = one("Feats", "Lucky, Alert")
    assert (sheet.features, sheet.may_have_more) == (("alert",), True)


def test_an_elfs_keen_senses_are_doubted():
    assert "only a proficiency" in one("Racial Traits", "Keen Senses").warnings[0]


def test_a_column_of_looks_is_ignored():
    sheet = one("Features", "a scar, green eyes")
    assert sheet.features is None
    assert "I ignored “Features”" in sheet.warnings[0]


def test_features_may_be_in_several_columns():
    (sheet,) = read("Name,Features,Class Features,Racial Traits\nZoë,Alert,Danger Sense,Luck")
    assert sheet.features == ("lucky", "alert", "danger_sense")


def test_a_list_is_read_up_to_its_limit():
    sheet = one("Features", "Brave, " * 99 + "Alert, Lucky")
    assert sheet.features == ("brave", "alert")
    assert sheet.warnings == ("I read only the first 100 in row 2, column C (Features).",)


@pytest.mark.parametrize(
    ("ac", "left"),
    [
        ("16", ("fast_movement", "unarmoured_movement")),
        ("14 (shield)", ("fast_movement",)),
        ("15 (chain shirt)", ("fast_movement",)),
        ("16 (chain mail)", ()),
        ("17 (Splint)", ()),
    ],
)
def test_armour_beside_the_ac_stops_a_speed_feature(ac, left):
    (sheet,) = read(f'Name,AC,Features\nZoë,{ac},"Fast Movement, Unarmoured Movement"')
    assert sheet.features == left
