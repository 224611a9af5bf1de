"""Effects, prices and edges as people type them."""

import pytest

from bot.rules import Refusal, Settings, Skill, check
from bot.rules.refusal import BadInput
from bot.rules.typed import bonuses, effects, prices
from bot.ui.cards import conditions
from tests.rules.table import character, said


def told(typed, edition="2014"):
    return conditions.described(
        character(), effects.read(typed, edition), Settings(edition=edition)
    )


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        (["+10 Stealth", "stealth +10", "+ 10 to STEALTH checks", "10 stealth"], "+10 on Stealth"),
        (
            ["advantage on Athletics", "adv athletics", "Athletics advantage"],
            "advantage on Athletics",
        ),
        (["speed +10", "+10 speed", "+10 ft speed", "Speed +10 ft."], "speed 40 ft"),
        (["−2 Dex saves", "-2 on dexterity saving throws"], "−2 on Dexterity saves"),
        (["+1d4 saves", "+d4 to all saving throws"], "+d4 on saves"),
        (["disadvantage on Wisdom checks", "dis wis checks"], "disadvantage on Wisdom checks"),
        (["+1 attacks and saves", "+1 attacks, +1 saves"], "+1 on attacks; +1 on saves"),
        (["Pass Without Trace", "pass without a trace", "PWT", "pass with"], "+10 on Stealth"),
        (
            ["bardic inspiration d8", "Bardic Inspiration (1d8)"],
            "+d8 on d20 rolls; one such roll ends it",
        ),
    ],
)
def test_spellings_of_one_effect(spellings, expected):
    assert {told(typed).partition(":** ")[2].replace("\\", "") for typed in spellings} == {expected}


def test_a_name_is_kept_with_its_author():
    effect = effects.read("River's blessing: +d4 saves", "2014", author=7)
    assert (str(effect.term), effect.name_author) == ("River's blessing", 7)


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("blesss", "Did you mean Bless"),
        ("+10 Sneakiness", "“sneakiness”"),
        ("+10", "“+10” to what"),
        ("+500 Stealth", "too much"),
        ("+3d6 saves", "+3d6"),
        ("speed 40", "speed 40"),
        ("Luck: wonderful", "“wonderful”"),
        ("exhaustion", "no effect called"),
        ("enhance ability", "needs its ability"),
        (", ".join(["+1 saves"] * 7), "up to 6"),
    ],
)
def test_what_cannot_be_read_is_named(typed, named):
    with pytest.raises(Refusal, match=named.replace("+", r"\+")):
        effects.read(typed, "2014")


def test_features_are_added_and_taken_away():
    assert effects.features("Cunning action; halfling luck, noisy armor") == (
        "lucky",
        "cunning_action",
        "noisy_armour",
    )
    assert effects.features("brave, -lucky", ("lucky", "alert"), adding=True) == ("brave", "alert")
    assert effects.features("none", ("lucky",), adding=True) == ()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("2d6", "2d6 damage"),
        ("1D6 poison damage, Poisoned", "1d6 damage, poisoned"),
        ("20 ft; 2d6 and prone", "20 ft, 2d6 damage, prone"),
        ("a level of exhaustion", "exhaustion"),
        ("exhaustion 2", "2 levels of exhaustion"),
        ("Half damage", "half the damage"),
        ("nothing", ""),
        ("-d4 attacks and saves", "a hindrance (−d4 on attacks and −d4 on saves)"),
    ],
)
def test_a_price(typed, expected):
    assert conditions.price(prices.read(typed, "2014")) == expected


@pytest.mark.parametrize(
    ("failure", "success"), [("half", ""), ("poisoned", "half"), ("20 ft", "")]
)
def test_a_price_that_makes_no_sense_for_a_save(failure, success):
    with pytest.raises(Refusal):
        prices.of_a_save(failure, success, "2014", 0)


@pytest.mark.parametrize(
    ("typed", "good", "bad", "dice"),
    [
        ("advantage: Pip helps", ("Pip helps",), (), 0),
        ("adv", ("the player's call",), (), 0),
        ("d4, Disadvantage (dim light)", (), ("dim light",), 1),
        ("advantage from the rope +d6", ("the rope",), (), 1),
        ("d4 discipline", (), (), 1),
    ],
)
def test_a_players_own_edge(typed, good, bad, dice):
    made = bonuses.added_to(check(character(), Skill.STEALTH, 10), typed, 7)
    assert (said(made.advantage), said(made.disadvantage), len(made.bonuses)) == (good, bad, dice)


def test_a_spell_that_is_in_force_is_not_added_again():
    guided = character(effects=[{"key": "guidance"}])
    assert len(bonuses.added_to(check(guided, Skill.STEALTH, 10), "Guidance", 7).bonuses) == 1


def test_enhance_ability_has_no_constitution_in_2024():
    assert effects.read("enhance ability Con", "2014", 1).chosen == "con"
    with pytest.raises(BadInput):
        effects.read("enhance ability Con", "2024", 1)


@pytest.mark.parametrize(
    ("price", "each"),
    [
        ("-d4 attacks and saves", ["-d4 attacks and saves"]),
        ("2d6, -2 Athletics and Stealth, prone", ["-2 Athletics and Stealth", "prone"]),
        ("Hex: -1 AC, speed -10; Rot: -1 saves", ["Hex: -1 AC, speed -10", "Rot: -1 saves"]),
        ("prone and -1 saves", ["prone", "-1 saves"]),
    ],
)
def test_a_price_holds_an_effect_of_several_parts(price, each):
    assert list(prices.read(price, "2014").effects) == [effects.read(e, "2014") for e in each]


def test_a_duration_in_a_price_closes_its_effect():
    price = prices.read("-d4 attacks and saves until a long rest, -1 AC", "2014")
    parts = [(e.lasts, [(m.on, m.die, m.ac) for m in e.typed]) for e in price.effects]
    assert parts == [
        ("long", [(("attacks",), -4, 0), (("saves",), -4, 0)]),
        ("scene", [((), 0, -1)]),
    ]


def test_no_condition_or_spell_in_a_price_is_taken_for_a_roll():
    for name, key in effects.known("condition", "spell").items():
        typed = (
            f"-1 saves and {name} Dexterity" if key == "enhance_ability" else f"-1 saves and {name}"
        )
        assert [effect.key for effect in prices.read(typed, "2014").effects] == ["typed", key]
