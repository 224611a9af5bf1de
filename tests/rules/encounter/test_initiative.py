"""Initiative once, each round and by sides; ties, splitting, and hidden creatures."""

import pytest

from bot.rules.scenes.actor import SceneReason
from bot.rules.scenes.encounter import surprise
from bot.rules.scenes.encounter.ending import Conclude
from bot.rules.scenes.encounter.initiative import (
    INITIATIVE,
    AllowSkill,
    Declare,
    OrderReason,
    RollAgain,
)
from bot.rules.scenes.encounter.surprise import HIDE
from bot.rules.scenes.encounter.turns import GiveTurn
from bot.rules.scenes.rolls.actions import RollOne
from tests.rules.encounter.fight import A, B, Fight, X, Y, Z, under_way
from tests.rules.table import player

UNAWARES = Conclude(result="unawares")


def test_rolled_once_the_order_holds_for_the_whole_fight():
    assert under_way("BXA").turns(7) == "BXA|BXA|B"


def test_the_gm_can_start_a_new_round_with_new_rolls():
    fight = under_way().end().do(RollAgain()).roll(1, 2, 3)
    assert (fight.scene.tracker.round, fight.turns(4)) == (2, "XBA|X")


@pytest.mark.parametrize(
    ("stat", "totals"), [("dexterity", {"A": 13, "X": 9}), ("perception", {"A": 11, "X": 14})]
)
def test_dexterity_or_perception(stat, totals):
    sheets = {"A": {"dex": 3, "perception": 1}, "X": {"dex": -1, "perception": 4}}
    assert Fight("AX", initiative_roll=stat, **sheets).attack().roll(10, 10).totals == totals


def test_another_skill_needs_the_gms_leave_and_is_for_that_character_alone():
    fight = Fight(A={"deception": 5}, B={"deception": 5})
    allow = AllowSkill(character=A, skill="deception")
    assert fight.refusal(allow, player(A)) is SceneReason.GM_ONLY
    fight.do(allow).attack()
    assert fight.allows(RollOne(roller=A, purpose=INITIATIVE, way="dex"))
    assert not fight.allows(RollOne(roller=B, purpose=INITIATIVE, way="deception"))
    assert fight.roll(10, 10, 12).totals == {"A": 15, "X": 12, "B": 10}


@pytest.mark.parametrize("initiative", ["once", "round"])
@pytest.mark.parametrize(
    ("a", "b", "x", "order"),
    [(0, 1, 2, "XBA"), (2, 1, 0, "ABX"), (0, 2, 1, "BXA"), (0, 1, 1, "BXA"), (-1, -1, -1, "ABX")],
)
def test_ties_go_to_the_higher_modifier_and_then_to_players(initiative, a, b, x, order):
    fight = Fight(initiative=initiative, A={"dex": a}, B={"dex": b}, X={"dex": x})
    assert fight.attack().roll(10 - a, 10 - b, 10 - x).order == order


def test_identical_foes_share_a_roll_unless_they_are_split():
    assert Fight("AX", X={"count": 3}).attack().roll(10, 12).order == "XA"
    split = Fight("AX", X={"count": 3}).direct(X, "split")
    assert split.attack().roll(10, 12, 3, 19).scene.order(split.party) == [Z, X, A, Y]


def test_foes_who_have_had_their_turn_do_not_get_another_by_splitting():
    assert under_way("XA", X={"count": 2}).end().direct(X, "split").turns(4) == "A|XXA"


@pytest.mark.parametrize(
    ("sheet", "spell", "faces", "total"),
    [
        ({}, 0, [10], 10),
        ({"kit": {"speed": 3}}, 0, [10], 13),
        ({"kit": {"speed": -4}}, 0, [10], 6),
        ({"kit": {"armour": "none"}}, 0, [10], 12),
        ({"kit": {"armour": "soft"}}, 0, [10], 10),
        ({"kit": {"armour": "plate"}}, 0, [10], 10),
        ({"stamina": {"load": "heavy"}}, 0, [10], 10),
        ({"stamina": {"load": "very_heavy"}}, 0, [10], 5),
        ({"stamina": {"load": "more"}}, 0, [18, 10], 5),
        ({}, 1, [10], 9),
        ({}, 9, [12], 3),
        ({}, 9, [9], 1),
        ({"dex": -3}, 9, [2], 1),
        (
            {"dex": 2, "kit": {"speed": -1, "armour": "none"}, "stamina": {"load": "very_heavy"}},
            3,
            [14],
            9,
        ),
    ],
)
def test_each_rounds_modifiers(sheet, spell, faces, total):
    fight = Fight("AX", initiative="round", A=sheet).attack()
    assert fight.do(Declare(spell=spell), *faces, 10, by=player(A)).totals["A"] == total


@pytest.mark.parametrize(("initiative", "totals"), [("round", [1, 1]), ("once", [-1, -2])])
def test_the_floor_of_one_is_for_foes_too_but_only_each_round(initiative, totals):
    fight = Fight("AX", initiative=initiative, A={"dex": -3}, X={"dex": -4}).attack().roll(2, 2)
    assert list(fight.totals.values()) == totals


def test_rolled_once_it_takes_no_account_of_kit_load_or_spells():
    sheet = {"kit": {"speed": 3, "armour": "none"}, "stamina": {"load": "more"}}
    fight = Fight("AX", A=sheet).attack()
    assert not fight.allows(Declare(spell=1), player(A))
    assert fight.roll(10, 5).totals["A"] == 10


def test_before_and_after_outrank_any_roll_and_a_plan_lasts_one_round():
    fight = Fight("ABCX", initiative="round").attack()
    fight.do(Declare(timing="after"), 20, by=player(A))
    fight.do(Declare(timing="before", spell=1), 2, by=player(B))
    assert fight.roll(5, 10).turns(4) == "BXCA"
    assert fight.roll(20, 3, 5, 10).totals == {"A": 20, "X": 10, "C": 5, "B": 3}
    assert fight.turns(4) == "AXCB"


@pytest.mark.parametrize(("timing", "face", "order"), [("before", 2, "XA"), ("after", 20, "AX")])
def test_foes_can_go_before_or_after(timing, face, order):
    assert Fight("AX", initiative="round").direct(X, timing).attack().roll(10, face).order == order


def test_an_opening_ambush_goes_before_the_first_round_alone():
    theirs = Fight("A", hidden="X", initiative="round").attack(11).roll(20).roll(20)
    assert theirs.turns(2) + theirs.roll(20, 11).turns(2) == "XAAX"
    ours = Fight("AX", initiative="round", footing="unnoticed").attack().roll(11, 20, 20)
    assert ours.turns(2) + ours.roll(11, 20).turns(2) == "AXXA"


@pytest.mark.parametrize(
    ("ours", "theirs", "turns"),
    [
        (12, 11, "ABXY|ABXY"),
        (11, 12, "XYAB|XYAB"),
        (12, 12, "ABXY|ABXY"),
        (11, 11, "XYAB|XYAB"),
    ],
)
def test_sides_alternate_and_a_tie_is_the_partys_if_even(ours, theirs, turns):
    assert Fight("ABXY", initiative="sides").attack().roll(ours, theirs).turns(8) == turns


@pytest.mark.parametrize(("faces", "order"), [((10, 13), "XA"), ((9, 12), "AX")])
def test_it_is_the_tied_total_that_is_even_or_odd_whatever_the_dice_and_modifiers(faces, order):
    assert Fight("AX", initiative="sides", A={"dex": 3}).attack().roll(*faces).order == order


@pytest.mark.parametrize(
    ("modifiers", "merged"),
    [((4, 2, -1), 3), ((4, 2, 0), 2), ((-3, -1, 0), -1), ((3, 0, 0), 3), ((1, -2, -4), -3)],
)
def test_each_side_rolls_its_merged_modifier(modifiers, merged):
    sheets = {name: {"dex": dex} for name, dex in zip("ABCXYZ", modifiers * 2, strict=True)}
    fight = Fight("ABCXYZ", initiative="sides", **sheets).attack().roll(10, 15)
    assert (fight.totals["A"], fight.totals["X"]) == (10 + merged, 15 + merged)


def test_every_foe_in_a_group_counts_towards_the_merging():
    # Three at +2 are a clear majority over one at −1, where one would not be.
    fight = Fight("AXY", initiative="sides", X={"dex": 2, "count": 3}, Y={"dex": -1})
    assert fight.attack().roll(10, 10).totals["X"] == 12


def test_sides_can_roll_perception_but_nobody_their_own_skill():
    fight = Fight("AX", initiative="sides", initiative_roll="perception", A={"perception": 4})
    assert fight.refusal(AllowSkill(character=A, skill="arcana")) is OrderReason.BY_SIDES
    assert fight.attack().roll(10, 10).totals == {"A": 14, "X": 10}


def test_the_gm_can_reorder_a_side():
    fight = Fight(initiative="sides").attack().roll(12, 5)
    assert fight.do(GiveTurn(who=B)).turns(4) == "BAX|A"


@pytest.mark.parametrize(
    ("face", "unseen_by", "known"),
    [(12, "AB", "X"), (11, "A", "XY"), (8, "A", "XY"), (7, "", "XY")],
)
def test_a_hidden_foes_stealth_is_its_initiative_and_need_only_meet(face, unseen_by, known):
    fight = Fight(hidden="Y", Y={"stealth": 2}, B={"perception": 4}).attack(face).roll(20, 4, 3)
    assert (fight.totals["Y"], fight.unseen_by(Y), fight.known) == (face + 2, unseen_by, known)


@pytest.mark.parametrize(("face", "unseen_by"), [(12, "XY"), (11, "X"), (8, "X"), (7, "")])
def test_so_is_a_hidden_characters(face, unseen_by):
    sheets = {"A": {"stealth": 2}, "Y": {"passive_perception": 14}}
    fight = Fight("AXY", footing="unnoticed", **sheets).attack().roll(face, 20, 20, 3, 2)
    assert (fight.totals["A"], fight.unseen_by(A)) == (face + 2, unseen_by)


@pytest.mark.parametrize(("hp", "known"), [(1, "XY"), (0, "X")])
def test_a_passive_bonus_counts_but_the_unconscious_detect_nobody(hp, known):
    assert Fight(hidden="Y", A={"passive_bonus": 5, "hp": hp}).attack(14).known == known


def test_one_who_rolls_perception_instead_is_seen():
    fight = Fight("AX", footing="unnoticed", A={"perception": 3, "stealth": 9}).attack()
    fight.do(RollOne(roller=A, purpose=HIDE, way="perception"), 15, 2)
    assert (fight.totals["A"], fight.unseen_by(A)) == (18, "")


def test_a_hidden_foe_is_left_off_until_its_turn_which_ends_its_hiding():
    fight = Fight("AX", hidden="Y").attack(15).roll(18, 5)
    assert (fight.known, [foes.noun for foes in fight.scene.situation.foes]) == ("X", ["X"])
    assert (fight.end().known, fight.unseen_by(Y)) == ("XY", "A")
    assert fight.end().unseen_by(Y) == ""


def test_a_characters_turn_ends_their_hiding_alone():
    fight = Fight(footing="unnoticed").attack().roll(18, 15, 20, 2).end()
    assert (fight.unseen_by(A), fight.unseen_by(B)) == ("", "X")


def test_a_foe_can_lie_in_wait_and_strike_later():
    fight = Fight("AX", hidden="Y").direct(Y, "lurk").attack(15).roll(18, 5)
    assert (fight.turns(4), fight.known) == ("AX|AX", "X")
    assert fight.direct(Y, "strike").turns(3) == "AYX"


@pytest.mark.parametrize(
    ("perception", "face", "senses"), [(0, 18, True), (6, 18, False), (0, 5, False)]
)
def test_whoever_is_ahead_of_every_foe_and_detects_none_senses_something(perception, face, senses):
    fight = Fight("A", hidden="X", A={"perception": perception}).attack(15).roll(20).roll(face)
    if fight.up == "X":
        fight.end()
    assert surprise.senses_something(fight.scene, fight.party, A) == senses


def test_nobody_merely_senses_something_with_a_foe_in_sight():
    fight = Fight("AX", hidden="Y").attack(15).roll(18, 5)
    assert not surprise.senses_something(fight.scene, fight.party, A)


@pytest.mark.parametrize(
    ("theirs", "ours", "unaware"),
    [(10, (10, 10), True), (9, (10, 10), False), (10, (10, 9), False)],
)
def test_sides_that_are_hidden_from_each_other_may_pass_unawares(theirs, ours, unaware):
    fight = Fight(hidden="X", footing="unnoticed").attack(theirs).roll(*ours, 20, 20, 20)
    assert fight.allows(UNAWARES) == unaware
    if unaware:
        assert (fight.do(UNAWARES).scene.result, fight.known) == ("unawares", "")


def test_the_unaware_foe_does_not_give_itself_away_before_the_gm_can_rule():
    fight = Fight("A", hidden="X", footing="unnoticed").attack(19).roll(10, 20, 20)
    assert (fight.known, fight.allows(UNAWARES)) == ("", True)


BROKEN = {"retainer": True, "effects": [{"key": "broken"}]}


def test_a_broken_retainer_rolls_no_initiative_until_rallied():
    fight = Fight(B=BROKEN).attack().roll(15, 10)
    assert fight.turns(3) == "AX|A"
    fight.having(fight.party.get(B).rid_of("broken")).roll(12)
    assert fight.totals == {"A": 15, "B": 12, "X": 10}


def test_a_broken_retainer_adds_nothing_to_a_sides_roll():
    fight = Fight(A={"dex": 2}, B=BROKEN | {"dex": -3}, initiative="sides").attack().roll(10, 5)
    assert fight.totals["A"] == 12


def test_a_broken_retainer_who_hides_with_the_party_takes_no_place_by_it():
    fight = Fight(B=BROKEN, footing="unnoticed").attack().roll(15, 18, 20, 10)  # X notices
    assert fight.totals == {"A": 15, "X": 10}
