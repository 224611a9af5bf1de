"""Foes' hit points in a fight, and the morale checks that their losses call for."""

import pytest

from bot.bestiary import bestiary
from bot.rules.creatures.roster import Roster
from bot.rules.effects.effect import Effect
from bot.rules.refusal import BadInput
from bot.rules.scenes.affecting import Affect
from bot.rules.scenes.encounter import nerve
from bot.rules.scenes.encounter.foes import Drop
from bot.rules.scenes.harm import SetHP, Suffer
from bot.rules.typed import foe_hp
from tests.rules.encounter.fight import Fight, X, under_way
from tests.rules.table import player

# A goblin has 7 hit points, an ogre 59, a giant rat 7 and a drow 13.
FOES = "3 goblins, an ogre, 2 giant rats, 2 drow, Grukk CR 2"


def read(typed):
    roster = Roster().plus(bestiary("2014").read(FOES)).plus(bestiary("2014").read("2 giant rats"))
    return {foe.name: (foe.hp, foe.max_hp) for foe in foe_hp.read(typed, roster.foes)}


@pytest.mark.parametrize(
    "typed",
    [
        "goblin 2 -4, ogre 30",
        "  Goblin 2: −4;\nThe OGRE = 30 hp.",
        "goblin2-4 and ogre 30/59",
        "gob #2 - 4, og -29",
        "-4 to goblin 2, ogre takes 29 damage",
        "goblin 2 -3 -1, ogre 29 dmg,",
        "goblin 2 3, ogre -40, ogre +11",
    ],
)
def test_the_ways_to_type_a_change(typed):
    assert read(typed) == {"Goblin 2": (3, 7), "Ogre": (30, 59)}


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("goblins -2", {f"Goblin {n}": (5, 7) for n in (1, 2, 3)}),
        ("rat b2 -9", {"Giant rat B2": (0, 7)}),
        ("rat 2 dead", {"Giant rat 2": (0, 7)}),
        ("ogre +5", {"Ogre": (59, 59)}),
        ("ogre 80", {"Ogre": (80, 80)}),
        ("ogre 30/45", {"Ogre": (30, 45)}),
        ("grukk 40, grukk -5", {"Grukk": (35, 40)}),
    ],
)
def test_what_a_change_leaves(typed, left):
    assert read(typed) == left


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("goblin 2", "can't read “goblin 2”"),
        ("ogre", "can't read “ogre”"),
        (" , ", "can't read"),
        ("goblin -3", "could be Goblin 1, Goblin 2 or Goblin 3"),
        ("drow -3", "could be Drow 1 or Drow 2"),
        ("goblin 9 -3", "called “goblin 9”"),
        ("ogre -3, Aldric 4", "called “aldric”"),
        ("grukk -3", "no hit points for Grukk"),
        ("ogre 70/60", "70 is more than the 60"),
        ("ogre 100000", "from 0 to 9999"),
    ],
)
def test_what_cannot_be_read_is_named(typed, said):
    with pytest.raises(BadInput) as refused:
        read(typed)
    assert said in refused.value.reason.value.format(**refused.value.facts)


def health(fight):
    return [foe.health for foe in fight.scene.roster.foes]


def test_half_is_bloodied_and_none_is_down_until_the_gm_gives_some_back():
    fight = under_way("AX", X={"count": 3, "hp": 10})
    assert not fight.allows(SetHP(), player(1))
    fight.do(SetHP(changes="x 1 6, x 2 5, x 3 0"))
    assert health(fight) == ["hurt", "bloodied", "down"]
    assert len(fight.scene.roster.standing) == 2
    assert len(fight.do(SetHP(changes="x 3 +1")).scene.roster.standing) == 3


def test_an_attack_drops_a_foe_only_once_the_gm_has_used_the_box():
    fight = under_way("AXY", X={"hp": 10}, Y={"hp": 10})
    assert health(fight.do(Suffer(card=1, target=X, damage=12))) == ["bloodied", "unhurt"]
    assert health(fight.do(SetHP(changes="y 9"))) == ["bloodied", "hurt"]
    assert health(fight.do(Suffer(card=2, target=X, damage=1))) == ["down", "hurt"]


def test_an_attacks_damage_counts_once_however_often_it_is_told():
    fight = under_way("AX", X={"hp": 10})
    fight.do(Suffer(card=1, target=X, damage=3)).do(Suffer(card=1, target=X, damage=7))
    assert fight.scene.roster.find(X).hp == 3
    assert not fight.allows(Suffer(card=1, target=X, damage=7))


def test_the_first_to_fall_and_then_half_each_call_for_one_check():
    fight = under_way("AX", X={"count": 4})
    assert not fight.allows(nerve.CheckMorale())
    assert nerve.due(fight.do(Drop(troop=X, member=1)).scene) == ["first"]
    assert nerve.due(fight.do(nerve.CheckMorale(), 3, 3).scene) == []  # 6 holds at a score of 6
    assert nerve.due(fight.do(Drop(troop=X, member=2)).scene) == ["half"]
    assert fight.do(nerve.CheckMorale(), 3, 4).scene.result == "routed"


@pytest.mark.parametrize(("cr", "due"), [("1", ["first", "leader"]), ("0", ["first"])])
def test_the_leader_is_the_one_foe_with_the_highest_cr(cr, due):
    fight = under_way("AXY", X={"cr": cr}, Y={"count": 4})
    assert nerve.due(fight.do(Drop(troop=X)).scene) == due


@pytest.mark.parametrize(("left", "due"), [(6, []), (5, ["alone"])])
def test_a_lone_foe_checks_when_it_is_bloodied(left, due):
    assert nerve.due(under_way("AX", X={"hp": 10}).do(SetHP(changes=f"x {left}")).scene) == due


def test_foes_who_were_removed_before_the_fight_have_not_fallen_in_it():
    fight = Fight("AX", X={"count": 2}).do(Drop(troop=X, member=2)).attack().roll(10, 5)
    assert nerve.due(fight.scene) == []


def test_the_fearless_are_offered_no_check_and_stay_when_their_group_breaks():
    fight = under_way("AX", X={"count": 3}).do(Drop(troop=X, member=3))
    fight.do(Affect(who=[X], effect=Effect(key="heroism"))).do(nerve.CheckMorale(), 6, 6)
    assert [foe.status for foe in fight.scene.roster.foes] == ["standing", "fled", "down"]
    fight = under_way("AX", X={"count": 3, "immune": ["frightened"]}).do(Drop(troop=X, member=3))
    assert nerve.due(fight.scene) == []
