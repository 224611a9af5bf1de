"""Cards that must read quickly on a phone, and presses that must lead somewhere."""

import re

import pytest

from tests import messages, sample
from tests.behaviour.test_chases import F, P, start
from tests.behaviour.test_stunts import do

HINDER = "An idea: hinder them"


async def prepare(game, text):
    return await game.gm.upload("chase prepare", text, name="Mine")


async def run(game, text, **options):
    await prepare(game, text)
    await game.gm.type("chase run", name="Mine", **options)


async def test_runners_who_fare_alike_share_a_line(runners):
    await start(runners, "footrace")
    assert runners.card.text.endswith("⏳ **Aldric**, **Brenna**, **Corin**, **Della**, **Esk**")
    assert "You escape once all of you are 90 ft ahead." in runners.card.text


async def test_a_races_buttons_come_in_rows_of_three_and_its_rules_are_private(runners):
    await run(runners, "foes: a wolf\n1. A wall | Athletics 10 | 10 ft | round 5 ft")
    rows = [c["components"] for c in messages.walk(runners.card.components) if c["type"] == 1]
    assert list(map(len, rows)) == [3, 3, 3]
    explained = (await runners.esk.press("Explain")).private
    for told in ("speed 40 ft", "**Run on** plays for you"):
        assert (told in explained, told in runners.card.text) == (True, False)


async def test_a_hit_shows_its_save_at_once_and_calls_only_its_target(runners, dice):
    await start(runners, "footrace", gap=80)
    await runners.behind_the_screen("Missile hit")
    await runners.gm.submit(character="Esk", damage="3")
    assert "Constitution save 65%, or half distance" in runners.card.text
    assert runners.pings[1:] == [["esk"]]
    await runners.behind_the_screen("Missile hit")
    await runners.gm.submit(character="The goblins", damage="1")
    dice.load(10, F)
    await runners.esk.press("Roll")
    assert "Constitution save 4 ✗, so half distance" in runners.card.text
    assert len(runners.pings) == 2


@pytest.mark.parametrize(
    ("edition", "leg", "how", "cure"),
    [
        ("2014", "day", "with disadvantage", "A night's sleep eases it."),
        ("2024", "hour", "at −2", "An hour's rest will not ease it."),
    ],
)
async def test_a_march_says_whose_exhaustion_slows_it(game, edition, leg, how, cure):
    await game.campaign(sample.SHEETS, edition=edition)
    await game.gm.type("party edit", character="Corin", exhaustion=1)
    await start(game, "overland", leg=leg)
    assert f"**The party rolls {how}**: Corin has exhaustion 1. {cure}" in game.card.text


async def test_choices_with_the_same_odds_share_a_line(runners):
    await start(runners, "overland", leg="day", gap=900, shelter=1)
    assert "**March, Cover the tracks** · over 98%\n" in runners.card.text


async def test_a_stunt_adds_one_menu_and_says_that_the_roll_is_still_owed(runners):
    await start(runners, "footrace")
    await do(runners.della, what="Misty step")
    assert "⏳ **Della** · still to roll" in runners.card.text
    assert "✨" not in runners.card.text  # which means Inspiration
    assert len(runners.card.labels) == 8
    notes = [option["description"] for option in runners.card.menu("GM: overrule")["options"]]
    assert "One foe drops out of the chase instead" in notes


async def test_a_newcomer_joins_a_race_by_rolling(runners):
    await start(runners, "footrace")
    newcomer = runners.arrive("newcomer")
    await newcomer.press("Roll")
    await newcomer.submit(name="Fenn", level="1", hp="10")
    assert "**Fenn**" in runners.card.text


async def test_join_tells_someone_who_is_left_out_the_way_back(runners):
    await start(runners, "evasion", who="Aldric, Esk")
    assert "**Corin** is left out" in (await runners.corin.press("Join", on=runners.card)).private
    assert (await runners.corin.press("New character")).form


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ({"ground": "climbing"}, "Climbing race"),
        ({"terrain": "water"}, "Swimming race"),
        ({"terrain": "water", "ground": "open"}, "Race"),
        ({"mount": "pony"}, "Mounted race"),
    ],
)
async def test_a_race_is_named_for_its_ground(runners, options, title):
    await start(runners, "footrace", **options)
    assert runners.card.text.startswith(f"## {title}: round 1")


async def test_a_climber_or_a_swimmer_meets_no_obstacle_of_the_land(runners):
    for ground, word in (("climbing", "handhold"), ("swimming", "current")):
        await start(runners, "footrace", ground=ground, terrain="forest")
        scene = await runners.scene()
        met = " ".join(scene.snag(beat, 1).obstacle for beat in range(99))
        assert (word in met, "boar" in met) == (True, False)
        await runners.gm.type("scene end")


async def test_the_rest_can_share_a_mount(runners):
    await start(runners, "footrace", mount="Corin: pony, the rest: camel")
    assert "**Aldric**, **Brenna**, **Della**, **Esk** · camel" in runners.card.text
    assert "**Corin** · pony" in runners.card.text


async def test_a_hindrance_passes_over_foes_who_are_held_back_already(runners, dice):
    await start(runners, "footrace", "2 goblins and a wolf")
    dice.load(P, P)
    await do(runners.della, what=HINDER, skill="Arcana +5")
    await do(runners.esk, what=HINDER, skill="Stealth +5")
    assert runners.card.text.count("will cover half") == 2


async def test_dash_and_roll_is_one_press(runners, dice):
    await run(runners, "kind: dash\n1. Gas | Con save 10 | 5 ft, poisoned", who="Aldric, Esk")
    assert "Failing costs 5 ft and leaves you poisoned." in runners.card.text
    assert "⏳ **Aldric**, **Esk** · 🚧 65%" in runners.card.text
    assert "Free Dashes left: Aldric 5, Esk 5" in (await runners.esk.press("Explain")).private
    dice.load(P, P)
    await runners.esk.press("Dash and roll")
    assert "🎲 **Esk** · Dash · 🚧 21 ✓\n" in runners.card.text  # Constitution +2


async def test_the_story_names_the_obstacle_that_led_to_a_catch(runners, dice):
    await run(runners, "foes: a wolf\ngap: 10\n1. A grate | Athletics 15 | 40 ft", who="Esk")
    dice.load(F, 10, P, 10)
    await runners.esk.press("Roll")
    story = runners.card.text
    assert "\n*A grate.* It held **Esk** up a moment too long.\n" in story
    assert story.count("A grate") == 1


async def test_the_story_says_who_went_down(runners, dice):
    await run(runners, "foes: a wolf\n1. A pit | Athletics 15 | 20d6", who="Esk")
    dice.load(F, 10)
    await runners.esk.press("Roll")
    assert re.search(
        r"^\*\*Esk\*\* (went down|could take no more)", runners.card.text, re.MULTILINE
    )


async def test_the_story_of_a_march_tells_of_covered_tracks(runners, dice):
    await start(runners, "overland", who="Brenna", leg="day")
    dice.load(*[P] * 4)
    await runners.brenna.press("Cover the tracks")
    await runners.behind_the_screen("Change the chase", "Call it: the quarry gets away")
    assert "**Brenna** covered the tracks, and the goblins lost the trail" in runners.card.text


async def test_those_who_turn_back_share_a_line(runners, dice):
    await start(runners, "footrace", who="Aldric, Della, Esk", gap=5)
    for name, feet in (("Aldric", "60"), ("Esk", "40")):
        await runners.behind_the_screen("Move a runner")
        await runners.gm.submit(runner=name, feet=feet)
    dice.load(15)
    await runners.roll(aldric="total 10", della="total 0", esk="total 10")
    await runners.behind_the_screen("Turn back")
    # The goblins cover 30 + 15 − 1 = 44 ft, and those two reach 85 and 105 ft.
    told = "**Esk and Aldric**: turned back, joining that fight from 41 ft and 61 ft away."
    assert told in runners.card.text


async def test_two_menus_of_answers_can_be_told_apart(runners):
    await start(runners, "overland")
    await runners.gm.press("GM")
    assert runners.gm.screen("Answer for").menu("Answer for… (2)")


async def test_a_prepared_chase_names_its_faults_together_with_what_would_do(runners):
    answer = await prepare(runners, "# Mine\nterrain: town\nstakes: The relic\n1) Beggars")
    for told in ("Line 2", "Use city, forest", "Line 3", "Use kind, name, opening", "Line 4"):
        assert told in answer.private
    await run(runners, "foes: a wolf\nHead start: 50 feet # generous")
    assert "**Gap: 50 ft.**" in runners.card.text


async def test_a_chase_file_that_is_not_text_is_not_mistaken_for_a_sheet(runners):
    assert ".txt" in (await prepare(runners, b"foes: a\0 wolf\n" + b"gap: 40\n" * 50)).private


async def test_a_chase_too_long_for_the_form_comes_back_as_its_file(runners):
    text = "foes: a wolf\n" + f"# {'x' * 100}\n" * 50
    await prepare(runners, text)
    answer = await runners.gm.type("chase prepare", name="Mine")
    assert answer.files == {"mine.txt": text.encode()}


async def test_stakes_that_an_escape_has_paid_are_not_at_stake_again(runners):
    await runners.flee(stakes="They take the mule", who="Aldric")
    await runners.aldric.retreat("Brave")
    assert "to stay so · " in (await runners.gm.press("Give chase")).private
    await runners.gm.press("Footrace")
    await runners.behind_the_screen("Change the chase", "Call it: the quarry is caught")
    await runners.gm.press("Roll initiative")
    assert "mule" not in runners.card.text


async def test_other_foes_who_catch_the_party_join_the_fight_that_it_ran_from(runners):
    await runners.gm.type("encounter start", foes="4 goblins")
    await start(runners, "footrace", "3 cultists")
    await runners.behind_the_screen("Change the chase", "Call it: the quarry is caught")
    assert "4 goblins and 3 cultists" in runners.card.text


async def test_fear_passes_over_whoever_has_left_the_scene(runners):
    await start(runners, "footrace", who="Aldric, Esk")
    await runners.gm.type("morale fear", foes="an ogre")
    assert "**Corin**" not in runners.card.text
    await runners.behind_the_screen("Roll for everyone left")
    [result] = (m for m in runners.seen_by() if m.text.startswith("## Fear"))
    assert result.text.count("the size of the ogre") == 1


async def test_a_march_is_told_in_minutes_and_once_for_those_alike(runners):
    await start(runners, "footrace", who="Aldric, Della, Esk", gap=60)
    await runners.behind_the_screen("Roll for everyone left")  # which is 30 s of effort
    await runners.gm.type("scene end")
    await runners.gm.type("exhaustion march", hours="14")
    assert "**Aldric**, **Della**, **Esk** · 13 h 59 min (" in runners.card.text


async def test_a_rest_lists_what_was_eaten_and_what_was_gone_without(runners, dice):
    await runners.gm.type("exhaustion march", hours="15", who="Aldric, Esk")
    dice.load(*[P] * 2)
    for player in (runners.aldric, runners.esk):
        await player.press("Push on")
    await runners.behind_the_screen("End scene")
    await runners.gm.type("exhaustion rest", kind="long")
    await runners.aldric.press("Eat and drink")
    await runners.esk.press("Go without")
    assert "**Aldric**: uses 1 water and 1 food" in runners.card.text
    assert runners.card.text.endswith("**Esk**: a day of hunger; goes without 1 water and 1 food")


async def test_setting_exhaustion_6_says_how_to_rule_on_it(runners):
    await runners.gm.type("party add", name="Pip", level=1, hp="6", retainer=True)
    told = (await runners.gm.type("exhaustion set", who="Pip", level=6)).private
    assert "`/party edit dead: True` records it" in told
    assert "the player would accept" not in told


async def test_nobody_is_asked_for_rerolls_that_could_not_save_the_try(runners, dice):
    await start(runners, "pursuit", helpers=True)
    await runners.roll(della="total 15")  # two rerolls, where three of five must pass
    await runners.behind_the_screen("Stick together")
    dice.load(*[F] * 5)
    await runners.gm.press("Roll for everyone left")
    assert runners.card.text.startswith("## Pursuit: try 2 of 3")
