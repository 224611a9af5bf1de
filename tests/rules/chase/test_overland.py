"""Overland chases. The party's die is rolled first, then the foes'."""

from fractions import Fraction

import pytest

from bot.rules.creatures.character import Party
from bot.rules.dice.d20 import signed
from bot.rules.effects.effect import Effect
from bot.rules.scenes.actor import SceneReason
from bot.rules.scenes.chase.answers import CastVote
from bot.rules.scenes.chase.course import Course
from bot.rules.scenes.chase.fates import CallIt
from bot.rules.scenes.chase.footrace import Footrace
from bot.rules.scenes.chase.overland import LEG, CutLoose, Overland, WaitForRoll, slowest
from bot.rules.scenes.chase.race import OrderFoes, SetGap
from bot.rules.scenes.rolls.actions import Grant, RollMine
from bot.ui.cards.view import Context
from cogs.chase.overland import OverlandView
from tests.rules.chase.play import Play, plain_party
from tests.rules.table import GM, party_of, player, refusal


def con(score, **sheet):
    return {"abilities": f"10 10 {score} 10 10 10"} | sheet


def overland(party=None, foes="CR 1", leg="hour", settings=None, own_roll=True, **course):
    course = Course(**{"gap": 20} | course)
    options = {"course": course, "leg": leg, "own_roll": own_roll}
    return Play(Overland, party or plain_party(1), foes, None, settings, **options)


def explained(play):
    ctx = Context(play.scene, play.party, (1,), 1, 1, 1)
    return OverlandView().ask(ctx, ctx.any_gm, {"for": "explain"}).blocks[0].replace("\\", "")


def press_on(play, *faces):
    return play.decide("press_on").roll(*faces)


def levels(play):
    return [character.stamina.exhaustion for character in play.party.characters]


@pytest.mark.parametrize(("fleeing", "gap"), [(True, 20 + 11 - 6), (False, 20 - 11 + 6)])
def test_each_side_rolls_once_with_its_worst_constitution(fleeing, gap):
    play = overland(party_of(A=con(16), B=con(12)), "an orc and a bandit", fleeing=fleeing)
    assert play.decide("press_on").do(RollMine(), 10, 5, by=player(1)).gap == gap


@pytest.mark.parametrize(
    ("speed", "die"), [(39, None), (40, 4), (49, 4), (50, 6), (60, 8), (90, 8)]
)
def test_a_side_that_is_all_faster_adds_a_die(speed, die):
    play = overland(party_of(A={"speed": speed}, B={"speed": 90}), "a goblin and a zombie")
    assert [bonus.die for bonus in play.decide("press_on").owed[0].bonuses] == [die] * bool(die)


def test_the_foes_get_that_die_too():
    assert press_on(overland(foes="a wolf"), 10, 10, 4).gap == 20 - 1 - 4


def test_a_side_rolls_with_the_exhaustion_of_its_worst_runner():
    def check(a, b, edition="2014"):
        party = party_of(A={"exhaustion": a}, B={"exhaustion": b})
        return overland(party, "a zombie", settings={"edition": edition}).decide("press_on").owed[0]

    assert [check(*both).edge for both in ((0, 0), (0, 1), (2, 1))] == [None, *["disadvantage"] * 2]
    for both in ((3, 1), (0, 3)):
        assert [bonus.flat for bonus in check(*both, "2024").bonuses] == [-6]


def test_any_other_effect_touches_a_sides_roll_only_if_everyone_has_it():
    def edge(*poisoned):
        party = party_of(A={}, B={})
        sick = [
            c.given(Effect(key="poisoned")) if c.name in poisoned else c for c in party.characters
        ]
        return overland(party.but(characters=sick), "a zombie").decide("press_on").owed[0].edge

    assert (edge("A"), edge("B"), edge("A", "B")) == (None, None, "disadvantage")
    assert (
        overland().do(Grant(roller=0, edge="advantage")).decide("press_on").roll(2, 15, 5).gap == 30
    )


def test_constitution_12_is_first_at_risk_on_the_third_hourly_roll():
    play = overland(party_of(A=con(12), B=con(14), C=con(18)), "a skeleton")
    assert levels(press_on(press_on(play, 20, 19), 20, 19)) == [0, 0, 0]
    assert levels(press_on(play, 13, 13)) == [1, 0, 0]
    # A's level gives the side two dice. There is one check a leg, however far past.
    assert levels(press_on(play, 19, 19, 19)) == [2, 1, 1]


def test_a_rest_scores_nothing_and_restores_endurance():
    play = press_on(overland(foes="a skeleton"), 12, 10).decide("rest", 3)
    assert (play.gap, levels(press_on(play, 19, 19))) == (15, [0])
    assert press_on(overland().do(OrderFoes(plan="rest")), 7).gap == 27


def test_a_days_exhaustion_is_undone_by_its_long_rest_unless_they_march_all_night():
    assert levels(press_on(overland(leg="day", foes="a skeleton"), 19, 17)) == [0]
    play = overland(leg="day", foes="a skeleton").decide("night").roll(5, 11, 10)
    assert (play.gap, levels(play), play["A"].stamina.hungry_days) == (20 + 16 - 12, [1], 0)
    assert press_on(overland(leg="day").do(OrderFoes(plan="night")), 10, 4, 5).gap == 21


@pytest.mark.parametrize(
    ("course", "faces", "ending"),
    [
        ({"gap": 5}, (1, 5), None),
        ({"gap": 5}, (1, 6), ("caught", "catch")),
        ({"gap": 5}, (5, 1), None),
        ({"gap": 5}, (6, 1), ("escaped", "gap")),
        ({"gap": 5, "escape_at": 0}, (10, 1), None),
        ({"gap": 5, "shelter": 1}, (1, 10), ("escaped", "shelter")),
        ({"gap": 5, "shelter": 2}, (5, 5), None),
        ({"gap": 5, "fleeing": False}, (6, 1), ("caught", "catch")),
        ({"gap": 5, "fleeing": False}, (1, 6), ("escaped", "gap")),
        ({"gap": 5, "fleeing": False, "shelter": 1}, (10, 1), ("escaped", "shelter")),
    ],
)
def test_each_finish(course, faces, ending):
    assert press_on(overland(**course), *faces).ending == ending


def test_a_rest_brings_shelter_no_nearer():
    assert overland(shelter=1).decide("rest", 5).ending is None


def test_the_fallen_are_carried_and_do_not_slow_the_roll():
    play = press_on(overland(party_of(A={}, B=con(3, hp="0/9")), gap=5), 6, 1)
    assert play.ends == {"clear": "AB"}


def test_after_24_legs_the_gm_calls_it():
    play = overland()
    for _ in range(24):
        play.do(OrderFoes(plan="rest")).decide("rest")
    assert (play.scene.stage, play.scene.open_polls(play.party)) == ("undecided", [])
    assert play.do(CallIt(result="escaped")).ending == ("escaped", "called")


def test_run_on_is_a_vote_and_stops_before_the_first_risk():
    play = overland(party_of(A=con(18)), "a skeleton")
    assert play.do(CastVote(poll=LEG, choice="run_on"), *[10] * 6, by=player(1)).scene.beat == 4


def slowed(**course):
    return overland(party_of(A=con(14), B=con(14), C=con(6)), **course)


def test_only_the_slowest_can_be_cut_loose_and_only_if_their_player_agrees():
    play = slowed()
    assert refusal(play.do, CutLoose(character=1)) is SceneReason.NOT_NOW
    play.do(CutLoose(character=3), by=player(1))
    assert (
        refusal(play.do, CastVote(poll=3, choice="agree", seat=103), by=player(1))
        is SceneReason.GM_ONLY
    )
    play.do(CastVote(poll=3, choice="decline"), by=player(3))
    assert refusal(play.do, CutLoose(character=3), by=player(2)) is SceneReason.NOT_NOW
    assert play.decide("press_on").owed[0].modifier == -2


@pytest.mark.parametrize(
    ("choice", "faces", "end", "result"),
    [
        ("hide", (10,), "hidden", "escaped"),
        ("hide", (9,), "found", "divided"),
        ("alone", (), "alone", "escaped"),
        ("stand", (), "stand", "divided"),
    ],
)
def test_the_one_left_hides_runs_alone_or_makes_a_stand(choice, faces, end, result):
    play = slowed().do(CutLoose(character=3), by=player(3)).choose(choice, "C")
    if faces:
        play.roll(*faces)
    assert (play.ends, play.decide("press_on").owed[0].modifier) == ({end: "C"}, 2)
    assert play.roll(20, 2).ending == (result, "gap")


def test_a_retainer_is_left_by_party_vote_and_a_pursuer_just_drops_out():
    party = party_of(A=con(14), B=con(14), C=con(6, player=None))
    play = overland(party, fleeing=False).do(CutLoose(character=3), by=player(1))
    assert play.ends == {}
    assert play.do(CastVote(poll=3, choice="agree"), by=player(2)).ends == {"behind": "C"}


def test_the_gm_cuts_the_foes_slowest_loose():
    play = overland(foes="an orc and a goblin")
    assert refusal(play.do, CutLoose(character=-2), by=player(1)) is SceneReason.GM_ONLY
    assert press_on(play.do(CutLoose(character=-2)), 10, 10).gap == 17


def test_pursuers_leave_their_fallen_behind_without_a_vote():
    play = overland(party_of(A={}, B={}, C="0/9"), gap=5, fleeing=False).edit("B", hp=0)
    assert [c.name for c in play.scene.polls(play.party)[0].voters] == ["A"]
    assert press_on(play, 6, 1).ends == {"caught_up": "A", "trailing": "B", "behind": "C"}


def test_a_night_march_rolls_twice_but_checks_once():
    assert levels(overland(leg="day", foes="a skeleton").decide("night").roll(15, 15, 20)) == [1]


@pytest.mark.parametrize(("bards", "modifier"), [("B", -1), ("A", -1), ("AB", 0)])
def test_a_bonus_to_checks_counts_only_if_the_whole_side_has_it(bards, modifier):
    play = overland(party_of(A=con(10), B=con(8)))
    for name in bards:
        play.edit(name, check_bonuses={"con": 1})
    assert [runner.name for runner in slowest(play.field.party)] == ["B"]
    told = explained(play)
    assert f"d20 {signed(modifier)}, the Constitution of B" in told
    assert play.decide("press_on").owed[0].modifier == modifier


@pytest.mark.parametrize(("other", "plan"), [("press_on", "press_on"), ("rest", None)])
def test_a_vote_split_between_marching_and_running_on_marches_one_leg(other, plan):
    play = overland(plain_party(3)).do(CastVote(poll=LEG, choice="run_on"), by=player(1))
    assert play.do(CastVote(poll=LEG, choice=other), by=player(2)).scene.plan == plan


def voting(*choices):
    play = overland(plain_party(5))
    for n, choice in enumerate(choices, 1):
        play.do(CastVote(poll=LEG, choice=choice), by=player(n))
    return play


def test_run_on_needs_every_player_and_otherwise_counts_for_the_last_choice():
    assert voting(*["run_on"] * 4).scene.plan is None
    assert voting(*["run_on"] * 3, "rest").scene.plan == "press_on"
    play = voting(*["run_on"] * 4).do(CastVote(poll=LEG, choice="run_on"), *[10] * 2, by=player(5))
    assert play.scene.beat == 2


def test_the_gm_breaks_a_tie_that_run_on_makes():
    play = voting("force", "force", "run_on", "press_on", "rest")
    assert play.scene.plan is None
    assert play.do(CastVote(poll=LEG, choice="force")).scene.plan == "force"


def test_a_gap_corrected_before_the_first_leg_is_the_start():
    play = overland(gap=200).do(SetGap(gap="20 furlongs"))
    assert (play.gap, play.scene.escape_at) == (20, 40)
    press_on(play, 10, 10).do(SetGap(gap="8"))
    assert (play.gap, play.scene.escape_at) == (8, 40)


def test_the_vote_to_march_makes_the_roll_with_any_edge_that_the_gm_gave():
    play = overland(own_roll=False).do(Grant(roller=0, edge="advantage"))
    assert play.do(CastVote(poll=LEG, choice="press_on"), 2, 15, 5, by=player(1)).gap == 30
    assert play.decide("press_on", 4, 6).gap == 28
    assert overland(leg="day", own_roll=False).decide("night", 5, 6, 7).gap == 24


def test_the_gm_can_leave_the_roll_to_the_players_and_take_it_back():
    play = overland(own_roll=False)
    assert refusal(play.do, WaitForRoll(waits=True), by=player(1)) is SceneReason.GM_ONLY
    assert len(play.do(WaitForRoll(waits=True)).decide("press_on").owed) == 1
    assert play.do(WaitForRoll(waits=False), 9, 5).gap == 24


STANDARD = {"stamina": "standard"}


def test_with_its_midday_rest_a_day_asks_no_check_of_constitution_8():
    play = overland(party_of(A=con(8), B=con(7)), "a skeleton", leg="day")
    assert [play.scene.at_risk(runner) for runner in play.field.party] == [False, True]
    slept = [(m.what, m.name) for m in press_on(play, 19, 17).scene.report.moments]
    assert slept == [("slept", "B")]


def test_a_night_is_eight_more_hours_of_the_same_day_with_no_rest():
    # Twelve hours since the midday rest are more than the ten that Constitution 20 pays for.
    play = overland(party_of(A=con(20)), "a skeleton", leg="day").decide("night").roll(1, 20, 19)
    assert (levels(play), play["A"].stamina.seconds_today) == ([1], 16 * 3600)


def test_standard_stamina_gives_eight_free_hours_and_then_a_save_an_hour():
    play = overland(party_of(A=con(10)), "a skeleton", settings=STANDARD)
    for _ in range(8):
        assert not play.scene.at_risk(play.field.party[0])
        press_on(play, 20, 18)
    assert "1 Constitution save, DC 11" in explained(play)
    assert levels(press_on(play, 20, 18, 11)) == [0]
    assert levels(press_on(play, 20, 18, 11)) == [1]
    ctx = Context(play.scene, play.party, (1,), 1, 1, 1)
    assert "forced march" in OverlandView().working(ctx)


def test_a_standard_night_is_eight_saves_from_dc_11_and_the_next_day_is_free():
    play = overland(party_of(A=con(10)), "a skeleton", leg="day", settings=STANDARD)
    play.decide("night").roll(5, 5, 10, 11, 12, 13, 14, 15, 16, 17, 17)
    assert levels(play) == [1]
    assert levels(press_on(play, 10, 10, 10)) == [0]


def test_whoever_a_standard_night_brings_to_a_halt_saves_no_more():
    play = overland(party_of(A=con(10, exhaustion=4)), "a skeleton", leg="day", settings=STANDARD)
    assert levels(play.decide("night").roll(9, 9, 9, 9, 1, 1, 1, 1)) == [5]


def test_time_passes_for_spells_and_for_nothing_else():
    keys = ["haste", "longstrider", "restrained"]
    effects = [*(Effect(key=key) for key in keys), Effect(key="bless", until="long")]
    a, b = party_of(A={}, B={}).characters
    play = overland(Party(characters=(a.given(*effects[:2], effects[3]), b.given(effects[2]))))

    play.party = play.scene.begin(play.party, GM).party

    def in_force():
        return [effect.key for c in play.party.characters for effect in c.effects]

    assert in_force() == ["longstrider", "bless", "restrained"]
    press_on(play, 10, 4, 10)  # longstrider's d4 counts for this one leg
    assert (play.gap, in_force()) == (24, ["bless", "restrained"])


def test_under_standard_stamina_a_footrace_costs_no_wind():
    def spent(settings):
        play = Play(Footrace, plain_party(1), "a skeleton", None, settings, course=Course(gap=30))
        return play.roll(10, 10)["A"].stamina.wind.spent

    assert (spent(None), spent(STANDARD)) == (Fraction(1, 10), 0)


def test_forcing_the_pace_adds_a_d8_and_is_two_hours_of_effort():
    play = overland(foes="a skeleton").decide("force").roll(10, 7, 8)
    assert (play.gap, play["A"].stamina.seconds_today) == (20 + 17 - 10, 2 * 3600)


@pytest.mark.parametrize(("die", "level"), [(5, 0), (6, 1)])
def test_a_forced_legs_check_adds_5_to_its_die(die, level):
    assert levels(overland(foes="a skeleton").decide("force").roll(die, 1, 5)) == [level]


def test_the_level_of_a_forced_day_outlasts_that_night():
    play = overland(leg="day", foes="a skeleton", escape_at=0).decide("force").roll(11, 1, 10)
    assert levels(play) == [1]
    assert levels(press_on(play, 10, 10, 10)) == [0]


@pytest.mark.parametrize(("survival", "gap"), [(5, 20 + 6), (4, 20 + 6 - 9)])
def test_covering_the_tracks_scores_half_and_may_cost_the_pursuers_the_leg(survival, gap):
    # The best in Survival rolls, against a passive Perception of 10.
    play = overland(party_of(A={}, B={"skills": "Survival +5"})).decide("cover")
    assert play.roll(13, 9, survival).gap == gap


@pytest.mark.parametrize(("survival", "gap"), [(12, 20 - 14 + 9), (11, 20 + 9)])
def test_cutting_the_corner_scores_double_or_nothing(survival, gap):
    assert overland(fleeing=False).decide("corner").roll(7, 9, survival).gap == gap


def test_each_side_has_only_the_choices_of_its_part():
    assert overland().scene.party_plans == ("press_on", "force", "cover", "rest", "wait")
    assert overland(leg="day").scene.foe_plans == ("press_on", "force", "corner", "night")
    assert refusal(overland().decide, "corner") is SceneReason.NOT_NOW
    assert press_on(overland().do(OrderFoes(plan="corner")), 10, 6, 12).gap == 20 + 10 - 12


def test_run_on_repeats_the_last_choice_but_never_a_rest():
    play = overland(party_of(A=con(30)), "a skeleton", own_roll=False, shelter=2, escape_at=0)
    assert play.decide("force", 10, 2, 8).decide("run_on", 10, 3, 8).scene.report.stretch.gap == 45
    assert overland(own_roll=False).decide("rest", 5).scene.last_plan == "press_on"
