"""What a race's card says must be what happened."""

from copy import copy

import pytest

from bot.rules.scenes.actor import SceneReason
from bot.rules.scenes.chase.events import Happened, Twist
from bot.rules.scenes.chase.fates import CallIt, Carry
from bot.rules.scenes.chase.sprint import RunOn
from bot.rules.scenes.rolls.actions import GoOn
from bot.ui.cards.view import Context
from cogs.chase import wording
from tests.rules.chase.play import plain_party
from tests.rules.chase.test_dash import CLEAR, dash
from tests.rules.chase.test_footrace import race
from tests.rules.chase.test_overland import con, explained, levels, overland, press_on
from tests.rules.kinds import VIEWS
from tests.rules.table import party_of, refusal

pytestmark = pytest.mark.usefixtures("quick_races")


def card(play):
    picture = VIEWS[play.scene.kind].draw(Context(play.scene, play.party, (1,), 1, 1, 1))
    return "\n".join(b for b in picture.card.blocks if isinstance(b, str)).replace("\\", "")


def marchers(weakest=14):
    """Half a day is 8 segments, so only a night's march tests Constitution 8 or more."""
    return overland(party_of(A=con(weakest), B=con(16)), "a skeleton", leg="day", escape_at=0)


@pytest.mark.parametrize(
    ("day", "night", "tired"), [(2, 17, [1, 1]), (2, 15, [1, 0]), (19, 14, [0, 0])]
)
def test_a_night_march_checks_everyone_once_on_the_nights_die(day, night, tired):
    assert levels(marchers().decide("night").roll(day, night, 10)) == tired


def test_the_card_warns_of_each_march_by_itself():
    day, night = "costs A (over 7) a level", "night's die exhausts A (over 7) and B (over 16)."
    play = marchers(7)
    assert day in explained(play)
    assert "no sleep. It may exhaust B." in explained(play)
    assert "**March, Force the pace, Cover the tracks, March all night** · " in card(play)
    assert card(play).count("💨") == 2  # that line, and the key
    play.decide("night")
    assert (day in card(play), night in card(play)) == (False, True)


def test_a_level_that_the_night_lifts_is_not_told_as_reached():
    play = press_on(marchers(7), 19, 10)
    assert levels(play) == [0, 0]
    assert "reached" not in card(play)
    assert "A tired on the march, and slept that level off." in card(play)


def test_the_result_lists_no_debt_that_a_later_night_has_cleared():
    play = marchers().decide("night").roll(10, 2, 10)
    assert "**A**: owes 1 water and 1 food" in card(copy(play).do(CallIt(result="escaped")))
    assert "Copy to" not in card(press_on(play, 2, 10).do(CallIt(result="escaped")))


def test_nor_one_that_was_paid_on_the_way():
    play = marchers().decide("night").roll(10, 2, 10)
    play.edit("A", stamina=play["A"].stamina.but(water_owed=0))
    assert "**A**: owes 1 food\n" in card(play.do(CallIt(result="escaped")))


def winded_foes(party=None, **course):
    """Race foes of Constitution 10 who are out of wind, so that a die over 10 tires them."""
    return race(party, **course).edit_foes(stamina={"wind": {"spent": 1}})


@pytest.mark.parametrize(
    ("course", "ending"),
    [
        ({"gap": 10}, ("caught", "catch")),
        ({"gap": 10, "fleeing": False, "shelter": 45}, ("escaped", "shelter")),
    ],
)
def test_foes_who_have_won_the_race_check_no_morale(course, ending):
    play = winded_foes(**course).roll(5, 15)
    assert (play.ending, play.foe.stamina.exhaustion) == (ending, 1)


def test_nor_do_foes_who_have_caught_one_of_several():
    play = winded_foes(plain_party(2), gap=10).roll(5, 19, 15)
    assert (play.ends, play.scene.stage) == ({"overtaken": "A"}, "choose")


@pytest.mark.parametrize(("fleeing", "result"), [(True, "escaped"), (False, "caught")])
def test_foes_who_tire_with_the_race_still_open_may_give_up(fleeing, result):
    play = winded_foes(gap=11, fleeing=fleeing).roll(5, 15, 6, 6)
    assert play.ending == (result, "gave_up")
    assert play.scene.report.moments[-1].what is Twist.LOST_NERVE


def bearers():
    return party_of(A={"abilities": "16 10 10 10 10 10"}, B={}, C="0/9")


def test_a_carrier_who_falls_hands_over():
    play = race(bearers())
    assert "A carries C" in card(play)
    assert "B carries C" in card(play.edit("A", hp=0))
    assert "carries" not in card(play.edit("B", hp=0))


def test_so_does_one_who_stops_and_cannot_be_handed_anyone():
    play = race(bearers(), gap=60).choose("stop", "A").roll(10, 10)
    assert play.scene.carriers == {3: 2}
    assert refusal(play.do, Carry(character=3, carrier=1)) is SceneReason.NOT_NOW


def test_nobody_is_told_as_carried_by_someone_at_0_hp():
    play = race(party_of(A={}, C="0/9")).edit("A", hp=0).do(GoOn(), 10)
    assert play.ends == {"overtaken": "AC"}
    assert "(carried)" not in card(play)


def test_run_on_stops_when_a_carrier_can_run_no_further():
    party = party_of(A={"abilities": "16 10 3 10 10 10", "exhaustion": 4}, B={}, C="0/9")
    play = dash(party, "a skeleton", gap=500)
    # A has no free Dash, and fails the check for one with disadvantage.
    play.do(RunOn(), CLEAR, 2, 2, CLEAR, CLEAR)
    assert (play.scene.beat, play.scene.carriers) == (2, {3: 2})


def test_run_on_from_a_stealth_step_tells_the_whole_stretch():
    play = dash(party_of(A={"speed": 40}, B={"speed": 35}), cover="middling")
    play.choose("move", "A", CLEAR).choose("dash", "B", CLEAR, CLEAR)
    assert play.gap == 100 + 40 - 60
    # A hides at once. B fails, gains 10 ft in round 2, and hides then.
    play.do(RunOn(), 11, 10, CLEAR, CLEAR, 11)
    told = card(play)
    assert "**Rounds 1–2:** the gap went from 100 to 120 ft." in told
    assert "**A**: hidden, and clear. That was in round 1." in told
    assert "**B**: hidden, and clear. That was in round 2." in told


def test_it_keeps_what_happened_before_that_step():
    play = dash(terrain="forest", cover="middling").choose("dash", "A", 7).roll(14, 3, 4, CLEAR)
    assert "A took 7 damage" in card(play.do(RunOn(), 10, CLEAR, CLEAR, 11))


def test_foes_who_tire_again_and_again_are_told_of_once():
    tired = [
        Happened(what=Twist.TIRED, name="Orcs", name_id=-1, foe=True, amount=n) for n in (1, 2)
    ]
    assert wording.together(tired) == tired[1:]
