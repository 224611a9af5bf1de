"""Obstacles in each kind of chase, and the file that a chase is prepared in."""

import pytest

from bot.bestiary import bestiary
from bot.parsing import chase_file
from bot.parsing.chase_file import Prepared
from bot.parsing.chase_setup import Setup
from bot.rules.refusal import Refusal
from bot.rules.scenes.chase.evasion import Evasion
from bot.rules.scenes.chase.fates import CallIt
from bot.rules.scenes.chase.obstacles import GoRound, InTheWayReason, PutObstacle
from bot.rules.scenes.chase.script import Script
from bot.rules.scenes.chase.sprint import RunOn
from bot.rules.scenes.rolls.actions import RollMine
from bot.rules.typed import obstacles
from bot.table.dice import SeededDice
from cogs.chase import prepared
from cogs.chase.cog import ChaseCog
from tests.rules.chase.play import F, P, Play, plain_party
from tests.rules.chase.test_dash import CLEAR, dash
from tests.rules.chase.test_footrace import covered, race
from tests.rules.chase.test_overland import overland, press_on
from tests.rules.chase.test_stunts import pair, stunt
from tests.rules.chase.test_telling import card
from tests.rules.table import GM, party_of, player, refusal

pytestmark = pytest.mark.usefixtures("quick_races")

BRIDGE = "A rope bridge | Athletics 12, Acrobatics 10 | 20 ft, 2d6 | round 15 ft"
PUT = PutObstacle(what=BRIDGE)


def line(typed):
    return obstacles.read(typed, "2014")


def test_the_line_in_the_rules():
    found = line(BRIDGE)
    assert [(way.stat, way.dc) for way in found.ways] == [("athletics", 12), ("acrobatics", 10)]
    assert (found.price.feet, found.price.damage, found.round.feet) == (20, "2d6", 15)
    assert (line("Mud | Str save 9").price.feet, line("Mud | Str save 9").round) == (10, None)


@pytest.mark.parametrize(
    "typed",
    [
        "| A rope bridge|athletics 12,ACROBATICS 10|20ft and 2d6|go round: 15 feet |",
        "A rope bridge | Athletics DC 12 or Acrobatics DC 10 | 2d6, 20 ft. | around 15'",
        "A rope bridge | DC 12 Athletics; DC 10 Acrobatics | round 15 ft | 20 ft, 2d6",
    ],
)
def test_other_ways_to_type_it(typed):
    assert line(typed) == line(BRIDGE)


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("A rope bridge", "two to four parts"),
        ("A rope bridge | Juggling 12", "Juggling"),
        ("A rope bridge | Athletics", "DC"),
        ("A rope bridge | Athletics 12 | sadness", "sadness"),
    ],
)
def test_what_cannot_be_read_is_named(typed, named):
    with pytest.raises(Refusal, match=f"(?i){named}"):
        line(typed)


def test_each_runner_passes_pays_or_goes_round_and_the_foes_meet_it_too():
    play = race(plain_party(3), gap=90, escape_at=0).do(PUT).do(GoRound(), 10, by=player(3))
    # The foes fail 45% of the time, which at 20 ft is less than the 15 of going round.
    play.roll(10, 10, 9, 10, 3, 4, 9, 10, 1, 1)
    assert (covered(play), play["B"].hp, play.scene.obstacle) == ([40, 20, 25, 20], 3, None)


def test_foes_go_round_when_that_is_likely_to_cost_less():
    play = race(gap=60).do(PutObstacle(what="A wall | Athletics 20 | 20 ft | round 15 ft"))
    assert covered(play.roll(20, 10, 10)) == [40, 25]


def test_it_is_one_a_round_once_someone_has_met_it():
    play = pair().do(PUT).do(RollMine(), P, 10, by=player(1))
    assert refusal(play.do, PUT) is InTheWayReason.MET


def test_a_friends_help_and_misty_step_get_past_it():
    play = pair().do(PUT).do(stunt("help", "arcana"), P).roll(P, 10, 10, P, 10)
    assert covered(play) == [20, 60, 40]
    assert len(pair().do(PUT).do(stunt("misty_step")).owed) == 3


def test_in_a_dash_chase_it_takes_the_place_of_a_complication():
    play = dash().do(PUT).choose("dash", "A", 1).roll(9, 1, 1, CLEAR, P)
    assert (covered(play), play["A"].hp) == ([40, 60], 8)


def test_out_of_sight_its_skills_are_added_and_whoever_fails_pays():
    party = party_of(A={"skills": "Acrobatics +5"}, B={})
    play = Play(Evasion, party).do(PUT).decide("together")
    assert str(play.owed[0].name) == "Acrobatics"
    assert (play.roll(5, F, 1, 2).groups, play["B"].hp) == ({"AB": "sneaking"}, 7)


@pytest.mark.parametrize(("faces", "gap"), [((10, 9), 20), ((9, 9), 17)])
def test_overland_it_is_a_group_check_priced_in_the_legs_units(faces, gap):
    play = overland(plain_party(2)).do(PutObstacle(what="A ford | Athletics 10 | 3 furlongs"))
    assert play.decide("press_on").roll(10, 10, *faces, P).gap == gap


def test_overland_the_party_can_vote_to_go_round():
    play = overland().do(PutObstacle(what="A ford | Athletics 2 | 9 furlongs | round 2 furlongs"))
    assert play.decide("round").roll(10, 10, P).gap == 18


def test_a_route_is_met_in_order_and_run_on_stops_for_each():
    route = (line("First | Arcana 2"), line("Second | Nature 2"))
    play = race(gap=60, shelter=160, options={"script": Script(route=route)})
    assert ("First" in card(play), "Second" in card(play)) == (True, False)
    assert play.do(RunOn(), *[10] * 4).scene.obstacle == route[1]
    assert play.do(RunOn(), *[10] * 8).ending == ("escaped", "shelter")


def test_the_story_names_the_obstacle_that_cost_most_and_who_was_nearly_caught():
    play = (
        pair(gap=40).do(PutObstacle(what="A puddle | Arcana 10 | 5 ft")).roll(F, 10, P, 10, P, 10)
    )
    play.do(PutObstacle(what="A wall | Arcana 10 | 25 ft")).roll(F, 10, P, 10, P, 10)
    story = card(play.do(CallIt(result="escaped"))).split("- **")[0]
    assert ("A wall" in story, "puddle" in story, "10 ft" in story) == (True, False, True)


FILE = """kind: footrace
foes: 3 thugs and a mastiff
gap: 40
opening: The ledger is in your hands.
escaped: The bells ring curfew behind you.

1. A washing line | Acrobatics 10, Perception 12
2. The gap | Athletics 15 | 20 ft, 2d6 | round 30 ft
Loose tiles | Dex save 10 | prone
"""


def read(text):
    return chase_file.read(Prepared.of("Test", text), bestiary("2014"), "2014", SeededDice(0))


def test_the_file_in_the_rules():
    route = [
        line("A washing line | Acrobatics 10, Perception 12"),
        line("The gap | Athletics 15 | 20 ft, 2d6 | round 30 ft"),
    ]
    script = Script(
        opening="The ledger is in your hands.",
        escaped="The bells ring curfew behind you.",
        route=route,
        table=[line("Loose tiles | Dex save 10 | prone")],
    )
    assert read(FILE) == Setup("footrace", "3 thugs and a mastiff", gap=40, script=script)


@pytest.mark.parametrize(
    "saved",
    [
        FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "  \n\n  "),
        "Rooftop run\n=====\n" + FILE,
        "```\n" + FILE + "```",
        FILE.replace("kind: footrace", "**Kind:** Footrace").replace("gap: 40", "GAP = 40 ft"),
        FILE.replace("1.", "1)").replace("Loose", "- Loose"),
        FILE.replace(" | ", "\t"),
        FILE.replace("1. A", "10. A").replace("2. The", "20. The"),
        FILE.replace(": ", ":\u00a0"),
    ],
)
def test_it_reads_the_same_however_it_was_saved(saved):
    assert read(saved) == read(FILE)


@pytest.mark.parametrize(
    ("good", "bad", "named"),
    [
        ("gap: 40", "gap: far", "Line 3"),
        ("gap: 40", "gapp: 40", "Line 3.*Did you mean gap"),
        ("gap: 40", "leg: day", "Line 3.*has no leg"),
        ("gap: 40", "gap: 40\ngap: 50", "Line 4.*already"),
        ("thugs", "thungs", "Line 2"),
        ("Athletics 15", "Athleticks 15", "Line 8"),
        ("Loose tiles | Dex save 10 | prone", "Loose tiles", "Line 9.*neither"),
        ("Loose", "x | Arcana 9\n" * 20 + "Loose", "Line 29.*up to 30"),
        ("Loose", "\n" * 150 + "Loose", "150 lines"),
        (FILE, "Dear diary", "no chase in it"),
    ],
)
def test_a_bad_line_is_named(good, bad, named):
    with pytest.raises(Refusal, match=named):
        read(FILE.replace(good, bad))


@pytest.mark.parametrize("kind", chase_file.OPTIONS)
def test_a_file_takes_every_option_of_its_kinds_command(kind):
    command = ChaseCog.chase.get_command(kind)
    assert set(chase_file.OPTIONS[kind]) == {option.name for option in command.parameters}


@pytest.mark.parametrize("edition", ["2014", "2024"])
def test_six_ready_chases_read_in_both_editions(edition):
    known = bestiary(edition)
    setups = [chase_file.read(c, known, edition, SeededDice(0)) for c in prepared.ready()]
    assert len(setups) == 6
    assert all(len(s.script.route) >= 5 and s.script.opening and s.script.caught for s in setups)


def test_only_those_who_are_named_ride():
    party = party_of(**{"Ser Kael": {"skills": "Animal Handling +2"}, "Pip": {}, "Dob": {}})
    setup = Setup("footrace", mount="Ser Kael: warhorse, pip: pony")
    options = setup.fields(bestiary("2014"), party, GM)
    del options["course"]
    play = race(party, "a bandit", options=options, gap=60).roll(18, 4, 5, 6, 10, 10)
    assert covered(play) == [60 + 12, 40 + 5, 40, 40]
    with pytest.raises(Refusal, match="Dob"):
        Setup("footrace", mount="Pip: pony, Dob").fields(bestiary("2014"), party, GM)


NET = PutObstacle(what="A net | Athletics 12 | restrained")


def test_a_net_holds_for_one_round_and_ends_no_race():
    play = pair().do(NET).roll(P, 10, P, 10, F, 10)
    assert (covered(play), play.ending) == ([40, 40, 0], None)
    assert covered(play.roll(10, 10, 10)) == [40, 40, 40]


def test_an_effect_of_one_round_is_over_by_the_next_leg_or_step():
    trip = PutObstacle(what="Scree | Athletics 12 | prone")
    assert not press_on(overland().do(trip), 10, 10, F, P)["A"].effects
    assert not Play(Evasion, plain_party(1)).do(trip).roll(F)["A"].effects


WAIL = PutObstacle(what="A banshee wails | Wis save 9 | frightened")


@pytest.mark.parametrize(
    "met",
    [
        lambda party: race(party, gap=90, escape_at=0).do(WAIL).roll(*[2, 10] * 3, P, 10),
        lambda party: press_on(overland(party).do(WAIL), 10, 10, 2, 2, 2, P),
        lambda party: Play(Evasion, party).do(WAIL).decide("together").roll(2, 2, 2),
    ],
)
def test_an_obstacle_frightens_no_retainer_and_nobody_immune_and_its_fear_keeps_the_save(met):
    play = met(party_of(A={}, B={"features": "fearless"}, C={"retainer": "yes"}))
    assert [(terror.save, terror.dc) for terror in play["A"].terrors] == [("wis_save", 9)]
    assert play["B"].effects == play["C"].effects == ()
    assert [event.name for event in play.events if getattr(event, "effect", None)] in ([], ["A"])


def test_out_of_sight_the_brave_save_against_an_obstacles_fear_with_advantage():
    play = Play(Evasion, party_of(A={"features": "brave"})).do(WAIL)
    assert (str(play.owed[0].name), play.owed[0].edge) == ("Wisdom save", "advantage")


def test_the_gm_rules_on_whoever_an_obstacle_exhausts_to_death_out_of_sight():
    play = Play(Evasion, party_of(A={"exhaustion": 4}, B="10")).decide("together")
    play.do(PutObstacle(what="A bog | Athletics 12 | 2 exhaustion")).roll(F, F, P)
    assert [character.name for character in play.scene.dying(play.party)] == ["A"]


@pytest.mark.parametrize(("typed", "dc"), [(8, 8), (15, 10)])
def test_out_of_sight_a_skill_that_the_step_has_too_takes_the_lower_dc(typed, dc):
    play = Play(Evasion, plain_party(1)).do(PutObstacle(what=f"Gravel | Stealth {typed}"))
    assert [check.dc for check in play.owed] == [dc]
