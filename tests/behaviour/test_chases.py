"""Chases through the real cogs, with the sample party against goblins."""

import re
import threading

import pytest

from bot.rules.scenes.chase import estimate, odds
from cogs.chase import estimates, race
from tests import messages

P, F = 19, 2
NAMES = ("aldric", "brenna", "corin", "della", "esk")
KINDS = ("pursuit", "evasion", "footrace", "breakaway", "dash", "overland")


async def start(game, kind, foes="4 goblins", **options):
    return await game.gm.type(f"chase {kind}", foes=foes, **options)


async def rolls(game):
    return (await game.gm.press("Rolls", on=game.card)).private


async def each(game, label, names=NAMES):
    for name in names:
        await game.people[name].press(label)


async def test_the_worked_evasion(runners, dice):
    await start(runners, "evasion")
    assert "**86%** that all get clear, and **14%** that all are caught" in runners.card.text
    for vote, faces, then in [
        (True, (P, P, P, F, F), "Step 2: sneak out"),
        (False, (P, P, F, F, F), "Spotted, and back to step 1** · 2 of 5 passed"),
        (True, (P, P, P, P, F), "Step 2: sneak out"),
        (False, (P, P, P, F, F), "The party gets clear"),
    ]:
        await each(runners, "Stick together", NAMES[:3] * vote)
        dice.load(*faces)
        await each(runners, "Roll")
        assert then in runners.card.text
    assert "**Aldric, Brenna, Corin, Della and Esk**: clear." in runners.card.text
    assert "Waiting for" not in runners.card.text
    assert "Copy to your sheets" not in runners.card.text


async def test_the_worked_pursuit(runners, dice):
    await start(runners, "pursuit")
    assert "**37%** to close in together this try, and **75%** in all" in runners.card.text
    assert "**19%** to corner them" in runners.card.text
    await each(runners, "Split up", NAMES[:3])
    await each(runners, "Hammer", ("aldric", "brenna", "della"))
    await each(runners, "Anvil", ("corin", "esk"))
    assert "**15%** to corner them" in runners.card.text
    dice.load(P, F, P, P, P)
    await each(runners, "Roll")
    assert "Corin 26 ✓" in runners.card.text
    assert "Corin: Stealth 19 +7 = 26 vs 15 ✓" in await rolls(runners)
    assert "A fight starts with every exit blocked." in runners.card.text


async def test_only_the_gm_learns_when_the_late_arrive(runners, dice):
    await start(runners, "pursuit", who="aldric and Corin")
    await runners.behind_the_screen("Split up")
    await runners.corin.press("Best line-up")
    assert "(by the GM)" not in runners.card.text.replace("(decided by the GM)", "")
    dice.load(F, F, P, F, 5)
    await each(runners, "Roll", ("aldric", "corin") * 2)
    assert "**Corin**: on the way, 1d6 rounds into the fight" in runners.card.text
    assert "after 5" not in runners.public_text
    assert "**Corin**: after 5 rounds" in (await runners.gm.press("GM")).private
    assert "Only a GM" in (await runners.corin.press("GM")).private


async def test_a_search_party_and_its_rerolls(runners, dice):
    await start(runners, "pursuit", helpers=True)
    dice.load(12, P, P, F, F, F, P)
    await runners.della.press("Roll")
    assert "three helpers and two rerolls" in runners.card.text
    await runners.behind_the_screen("Stick together")
    await each(runners, "Roll")
    assert runners.calls[-1].text == f"<@{runners.della.id}>, spend a reroll?"
    assert "this try is 1 pass short" in runners.card.text
    assert "Only Della's player" in (await runners.esk.press("Hold the rerolls")).private
    await runners.della.choose("Reroll for", "Esk")
    assert "within 10 ft" in runners.card.text


async def test_a_tie_calls_the_gm_who_otherwise_gets_the_panel(runners):
    await start(runners, "evasion", who="Aldric, Esk")
    assert "Behind the screen" in (await runners.gm.press("Split up", on=runners.card)).private
    await runners.aldric.press("Split up")
    await runners.esk.press("Stick together")
    assert runners.calls[-1].text == f"<@{runners.gm.id}>, break the tie."
    await runners.gm.press("Split up", on=runners.card)
    assert "Split up (decided by the GM)" in runners.card.text


async def test_a_rout_says_how_the_fight_starts(runners, dice):
    await start(runners, "evasion", who="Aldric, Brenna, Della")
    dice.load(F, F, F, P, P, F)
    for choice in ("Stick together", "Rout"):
        await runners.behind_the_screen(choice)
        await runners.gm.press("Roll for everyone left")
    await runners.aldric.press("Go back")
    await runners.brenna.press("Leave")
    result = runners.card.text
    assert "**Della**: caught. A fight starts with the exits blocked, and the foes roll" in result
    assert "**Aldric**: went back to help, joining that fight from hiding about 60 ft" in result
    assert "**Brenna**: clear." in result


async def test_more_takes_a_skill_inspiration_a_bonus_own_dice_and_words(runners, dice):
    await runners.gm.type("party edit", character="Esk", inspiration=True)
    await start(runners, "pursuit", who="Esk")
    await runners.esk.press("More")
    answers = {
        "way": "Perception +1",
        "inspire": True,
        "bonus": "Guidance",
        "words": "@everyone hush",
    }
    assert "two d20s" in (await runners.esk.submit(own="12", **answers)).private
    await runners.esk.press("Try again")
    dice.load(3)
    await runners.esk.submit(own="4 12")
    result = runners.card.text
    assert (
        "Perception ~~4~~ 12 +1 +3 Guidance = 16 vs 15 ✓ (advantage: Inspiration; own dice)"
        in await rolls(runners)
    )
    assert "**Esk**: “@\u200beveryone hush.”" in result
    assert "**Esk**: spends Inspiration" in result


async def test_heroic_inspiration_is_offered_after_a_failure(runners, dice):
    await runners.set("Edition", "2024")
    await runners.gm.type("party edit", character="Esk", inspiration=True)
    await start(runners, "pursuit", who="Esk")
    dice.load(F, P)
    await runners.esk.press("Roll")
    assert runners.calls[-1].text == f"<@{runners.esk.id}>, keep that roll?"
    await runners.esk.press("Reroll")
    assert "✓ (rerolled 2)" in await rolls(runners)


async def test_the_gm_changes_a_dc_gives_advantage_and_rolls_for_one(runners, dice):
    await start(runners, "pursuit", who="Aldric, Brenna")
    await runners.behind_the_screen("Change a DC")
    await runners.gm.submit(dc="20")
    await runners.gm.choose("Advantage on the next roll", "Aldric: advantage")
    # Aldric needs 15 on either of two dice, and Brenna 16 on one: 1 − 0.7² × 0.75.
    assert "**63%** to close in together" in runners.card.text
    await runners.gm.press("Stick together")
    await runners.gm.press("More")
    await runners.gm.choose("Whose roll?", "Aldric")
    dice.load(3, 15)
    await runners.gm.submit()
    assert "15 +5 = 20 vs 20 ✓ (advantage: the GM) (by the GM)" in runners.card.text


async def test_a_condition_changes_the_roll_and_the_odds_and_says_so(runners):
    await runners.corin.type("party edit", exhaustion=1)
    await start(runners, "evasion", who="Corin")
    assert "Stealth +7 (disadvantage: exhaustion 1)" in runners.card.text
    await runners.corin.press("Correct HP")
    await runners.corin.submit(exhaustion="0")
    assert "exhaustion" not in runners.card.text


@pytest.mark.parametrize(
    ("setting", "dc_is_shown"), [("Odds seen by", True), ("DCs seen by", False)]
)
@pytest.mark.parametrize("kind", ["pursuit", "evasion", "footrace", "overland"])
async def test_odds_and_dcs_can_be_the_gms_alone(runners, kind, setting, dc_is_shown):
    await runners.set(setting, "GM")
    await start(runners, kind)
    assert "%" not in runners.card.text + "".join(runners.card.labels)
    assert ("DC" in runners.card.text) is (dc_is_shown and kind in ("pursuit", "evasion"))
    assert "%" in (await runners.gm.press("GM")).private
    assert "Only a GM" in (await runners.esk.type("chase odds", foes="a wolf")).private


async def test_the_odds_command(runners):
    shown = (await start(runners, "odds")).private
    for figure in (
        "**36.8%** to close in",
        "**74.8%** in all",
        "Footrace: **",
        "**19.1%**",
        "**86.3%**",
    ):
        assert figure in shown
    assert "Hammer: Aldric, Brenna and Della" not in shown  # that line-up has only 15.2%
    await runners.set("Sneaking out", "13+P", "Chases")
    assert "**80.6%**" in (await start(runners, "odds")).private
    assert runners.seen_by()[-1].button("Join")  # nothing was posted or started


async def test_give_chase_carries_the_foes_terrain_and_wounds(party):
    await party.flee("2 wolves", terrain="hills")
    await party.aldric.retreat("Brave")
    for name in ("Brenna", "Corin", "Della", "Esk"):
        await party.behind_the_screen("Let out for free", name)
    assert "Only a GM" in (await party.esk.press("Give chase")).private
    await party.gm.press("Give chase")
    await party.gm.press("Footrace")
    for carried in ("Fleeing 2 wolves · hills", "are 200 ft ahead", "Aldric carries Corin"):
        assert carried in party.card.text
    await party.behind_the_screen("Missile hit")
    await party.gm.submit(character="Aldric", damage="3")
    assert "hit, and at 8/12 HP" in party.card.text


@pytest.mark.parametrize("label", ["Evasion", "Dash chase", "Overland", "Pursuit"])
async def test_give_chase_starts_whichever_is_picked(party, label):
    await party.set("Escape style", "Flee")
    await party.flee(stakes="The mule")
    await party.gm.press("Use the stakes")
    await party.gm.press("Give chase")
    await party.gm.press(label)
    assert party.card.text.startswith(f"## {label}")


@pytest.mark.real_estimates
async def test_a_footrace_shows_its_track_in_a_picture_and_in_words(runners, dice):
    await start(runners, "footrace", terrain="city", who="Corin, Della", shelter=300)
    assert re.search(r"Odds: \*\*\d+%\*\* that all get away", runners.card.text)
    dice.load(10, 15, 6)
    await each(runners, "Roll", ("corin", "della"))
    card = runners.card
    assert card.pictures == [
        "The track, with a gap of 30 ft. Corin, 30 ft ahead; Della, 39 ft ahead."
    ]
    assert len(card.stored.attachments) == 1
    assert "**Gap: 30 ft.** Corin is nearest to being caught." in card.text
    assert "You escape once all of you are 60 ft ahead, or at shelter, 262 ft on." in card.text
    assert "**Corin** 30, **Della** 39 ft ahead" in card.text
    await runners.behind_the_screen("Change the chase", "Call it: the quarry gets away")
    assert (runners.card.pictures, runners.card.stored.attachments) == ([], [])


async def test_a_card_goes_out_in_words_when_its_picture_is_refused(runners):
    await start(runners, "footrace")
    runners.env.inject_error("PATCH", "/channels/*", status=403, code=50013)
    await runners.behind_the_screen("Roll for everyone left")
    assert "Round 1:" in runners.card.text
    assert runners.card.pictures == []


async def test_a_first_card_goes_out_in_words_too(runners):
    for path in ("/webhooks/*", "/channels/*"):
        runners.env.inject_error("POST", path, status=403, code=50013)
    await start(runners, "footrace")
    assert ("Gap: 30 ft" in runners.card.text, runners.card.pictures) == (True, [])


async def test_more_offers_a_second_chance_on_a_roll_that_passed(runners, dice):
    await runners.set("Edition", "2024")
    await runners.gm.type("party edit", character="Esk", inspiration=True)
    await start(runners, "footrace", who="Della, Esk")
    dice.load(9, 18)
    await runners.esk.press("Roll")
    await runners.esk.press("More")
    await runners.esk.press("Reroll")
    assert "Strength 18 +1 = 19 (rerolled 9)" in await rolls(runners)


async def test_an_even_footrace_by_run_on_then_undo_and_a_rest(game, dice):
    await game.campaign({"Ash": "10"})
    await start(game, "footrace", "CR 1")
    dice.load(*[10] * 20, 15, 5, *[10, 10, 20])
    await game.ash.press("Run on")
    assert "**Rounds 1–10:** the gap stayed at 30 ft." in game.card.text
    assert "a d20 over 10 exhausts" in game.card.text
    await game.ash.press("Run on")
    assert "Ash reached **exhaustion 1** (rolled 15, over Constitution 10)." in game.card.text
    await game.gm.type("scene undo")
    assert (await game.party()).characters[0].stamina.exhaustion == 0
    dice.load(15, 11, 6, 6)
    await game.ash.press("Run on")
    assert "gave up (12 on 2d6, against morale 6)" in game.card.text
    assert "**Ash**: +1 exhaustion, now level 1" in game.card.text
    await game.gm.press("Breather")
    assert "**Ash**: −1 exhaustion, now level 0" in game.card.text


async def test_acting_hiding_distracting_and_stopping(runners, dice):
    await start(runners, "footrace", who="Corin, Della, Esk", gap=80, escape_at=0)
    await runners.behind_the_screen("Change the chase", "Allow hiding, in place of running")
    await runners.gm.press("Distraction or hazard")
    await runners.gm.submit()
    assert "The pursuers roll Wisdom, DC 10, or give up." in runners.card.text
    await runners.corin.press("More")
    await runners.corin.submit(way="Hide", own="2")
    await runners.della.press("More")
    await runners.della.submit(way="Do something else, and cover half", own="10")
    assert "Stop for good?" in (await runners.esk.press("Stop")).private
    dice.load(*[11] * 5)  # each goblin saves, and then they run on one roll
    await runners.esk.press("Esk stops")
    for told in (
        "**Corin**: hidden, and clear.",
        "**Della** · 60 ft ahead",
        "40 ft ahead · stopped",
    ):
        assert told in runners.card.text


async def test_a_mounted_race_and_a_hopeless_one(runners):
    await start(runners, "footrace", "3 zombies", mount="horse")
    assert "Disadvantage (no Animal Handling): everyone" in runners.card.text
    await runners.esk.press("Roll")
    assert "Ride 60 ft + d20 + Dexterity, the rolled part at most 10." in await rolls(runners)
    assert "disadvantage: no Animal Handling" in await rolls(runners)
    assert "The party is at least twice as fast" in runners.card.text


async def test_a_players_breakaway_is_their_own_characters(runners, dice):
    await runners.esk.type("chase breakaway", foes="an ogre")
    assert "Only a GM" in (await runners.esk.press("All missed")).private
    await runners.gm.press("Hit")
    await runners.gm.submit(damage="11")
    assert "break away: Dexterity save 65%" in runners.card.text
    dice.load(8, 9)
    await runners.esk.press("Roll")
    assert "the gap opened to 40 ft" in runners.card.text
    assert "Left out: Aldric, Brenna, Corin and Della" in runners.card.text


async def test_an_undecided_race_becomes_an_overland_chase(game, dice):
    await game.campaign({"Ash": {"hp": "9", "abilities": "10 10 30 10 10 10"}})
    await start(game, "footrace", "a skeleton", gap=700, escape_at=0)
    dice.load(*[10] * 60)
    await game.ash.press("Run on")
    assert "Only a GM" in (await game.ash.press("Go overland")).private
    await game.gm.press("Go overland")
    assert "**Gap: 1 furlong.**" in game.card.text
    assert "The chase goes on overland" in game.public_text


async def test_the_gm_rules_on_a_death(game, dice):
    await game.campaign({"Ash": {"hp": "9", "abilities": "10 10 1 10 10 10"}}, edition="2024")
    await game.gm.type("party edit", character="Ash", exhaustion=5)
    await start(game, "footrace", "CR 1", gap=500, escape_at=0)
    dice.load(*[10] * 4)
    await each(game, "Roll", ("ash", "ash"))
    assert game.calls[-1].text == f"<@{game.gm.id}>, Ash is at exhaustion 6."
    await game.gm.press("Dies")
    assert (await game.party()).characters[0].dead


async def test_a_dash_chase(runners, dice):
    await start(runners, "dash", terrain="forest", who="Esk")
    assert "You escape by Stealth at the end of a round." in runners.card.text
    dice.load(5, F, 11, 4, 5)
    await runners.esk.press("Dash")
    assert "forks again: Survival 70%. Failing costs 10 ft." in runners.card.text
    await runners.esk.press("Roll")
    assert "Stealth 96%" in runners.card.text  # 1 − 0.2², with plenty of cover
    await runners.esk.press("Roll")
    assert "Esk lost 10 ft" in runners.card.text
    assert "**Esk**: hidden, and clear." in runners.card.text


@pytest.mark.real_estimates
async def test_an_overland_chase_with_someone_cut_loose(runners, dice):
    await start(runners, "overland", who="Aldric, Corin", gap=5)
    assert len(re.findall(r"\*\* · \d+% · ⚠️ \d+%", runners.card.text)) == 4
    await runners.aldric.press("Cut loose")
    await runners.aldric.press("Leave Corin")
    assert re.search(r"Agree:\*\* .*% that the rest get away", runners.card.text)
    assert "only for Corin" in (await runners.aldric.press("Agree")).private
    await runners.corin.press("Agree")
    await runners.corin.press("Hide")
    dice.load(F, 8, 5)
    await runners.corin.press("Roll")
    await runners.aldric.press("March")
    result = runners.card.text
    assert "the gap went from 5 to 10 furlongs" in result
    assert "Stealth 2 +7 = 9 vs 9 ✓" in await rolls(runners)


async def test_the_gm_changes_a_carrier_and_a_player_chooses_for_one_of_two(party):
    await party.gm.type("party add", name="Mule", level=1, hp="9", player=party.esk.member)
    await start(party, "dash")
    await party.behind_the_screen("Who carries whom")
    await party.gm.submit(carrier="Mule")
    assert "Mule carries Corin" in party.card.text
    await party.esk.choose("For one of your characters", "Mule: Move")
    assert "**Mule** · Move" in party.card.text
    assert re.search(r"⏳ .*\*\*Esk\*\*", party.card.text)


async def test_a_chase_and_an_open_form_outlive_a_restart(runners):
    await start(runners, "evasion", who="Esk")
    opened = await runners.esk.press("More")
    await runners.restart()
    await runners.esk.submit(opened, own="15")
    assert "Step 2: sneak out" in runners.card.text


@pytest.mark.parametrize(
    ("kind", "options", "reply"),
    [
        ("footrace", {"gap": -5}, "`gap` must be from 1 to 10,000, not -5."),
        ("overland", {"gap": 0}, "`gap` must be from 1"),
        ("dash", {"shelter": -1}, "`shelter` must be from 1"),
        ("footrace", {"gap": 90, "escape_at": 60}, "has already escaped"),
        ("pursuit", {"foes": "CR 99"}, "“99” is not a CR"),
        ("evasion", {"foes": "10,000 goblins"}, "from 1 to 200 foes, not 10000"),
        ("breakaway", {"foes": "a snorlax"}, "not in the SRD bestiary"),
        ("odds", {"foes": "gobblins"}, "Did you mean Goblin"),
        ("footrace", {"foes": "a shrieker"}, "a speed of 0"),
        ("footrace", {"mount": "bicycle"}, "not in the SRD bestiary"),
        ("footrace", {"mount": "reef shark"}, "cannot be ridden"),
        ("pursuit", {"who": "Aldrik"}, "Did you mean Aldric"),
        ("evasion", {"who": "Corin"}, "Nobody in the party can run"),
    ],
)
async def test_impossible_input_gets_a_reply_and_starts_nothing(party, kind, options, reply):
    assert reply in (await start(party, kind, **options)).private
    assert "No scene is running" in (await party.gm.type("scene show")).private


async def test_without_foes_or_scores_the_card_says_what_it_assumes(party):
    await party.gm.type("chase evasion", who="Esk")
    assert "No ability scores for Esk and the foes, so each counts as 10." in party.card.text


async def test_suggestions(party):
    assert (await party.gm.suggestions("chase dash", "foes", "2 wol"))[0] == "2 Wolves"
    assert await party.gm.suggestions("chase pursuit", "who", "Esk, al") == ["Esk, Aldric"]


async def test_twenty_long_names_fit_every_chase_and_nothing_slow_is_on_the_loop(game, monkeypatch):
    threads = {}
    for module, name in [
        (odds, "best_hammer"),
        (odds, "_evading"),
        (estimate, "estimate"),
        (race, "draw"),
    ]:

        def spy(*arguments, name=name, real=getattr(module, name)):  # noqa: B008
            threads.setdefault(name, set()).add(threading.current_thread())
            return real(*arguments)

        monkeypatch.setattr(module, name, spy)
    await game.campaign({f"{letter}{'_x' * 15}": "9" for letter in "ABCDEFGHIJKLMNOPQRST"})
    await start(game, "odds")
    for kind in KINDS:
        await start(game, kind)
        await game.gm.press("GM", on=game.card)
        for _ in range(3):
            panel = game.gm.screen("Undo" if _ else "End scene")
            first = messages.buttons(panel.components)[0]["label"]
            if first != "Change a DC" and not first.startswith("Undo"):
                await game.gm.press(first, on=panel)
            else:
                break
            assert not game.card.text.endswith("…")
        await game.gm.type("scene end")
    assert len(threads) == 4
    assert not any(threading.main_thread() in used for used in threads.values())


async def test_a_race_that_ends_in_a_fight_offers_no_rest(runners, dice):
    await start(runners, "footrace", who="Esk", gap=5)
    dice.load(F, P)
    await runners.esk.press("Roll")
    assert runners.card.button("Roll initiative")
    assert not runners.card.button("Breather")


@pytest.mark.parametrize("paused", ["battle", "encounter"])
async def test_a_catch_offers_a_fight_unless_an_encounter_resumes(runners, paused):
    await runners.gm.type(f"{paused} start", foes="10 goblins")
    await start(runners, "pursuit", "a wolf")
    await runners.behind_the_screen("Change the chase", "Call it: the quarry is caught")
    [result] = [m for m in runners.seen_by() if "## The quarry is caught" in m.text]
    assert bool(result.button("Roll initiative")) is (paused == "battle")
    if paused == "battle":
        await runners.esk.press("Roll initiative", on=result)
        assert "Facing a wolf" in runners.card.text
        await runners.gm.type("scene end")
        assert (
            "No battle" not in (await runners.gm.type("battle unit", creatures="10 guards")).private
        )


async def test_a_footrace_shows_how_each_distance_adds_up(runners, dice):
    await start(runners, "footrace", who="Corin, Della", gap=60)
    await runners.della.press("More")
    await runners.della.submit(way="Do something else, and cover half", own="10")
    dice.load(8, 10)
    await runners.corin.press("Roll")
    working = await rolls(runners)
    assert "your proficiency die if you have Athletics" in working
    assert "Corin covered 32 ft: speed 25, plus Strength 8 −1 = 7" in working
    assert "(own dice), halved" in working


async def test_what_hinders_a_runner_is_named(runners, dice):
    await runners.gm.type("morale fear", foes="an ogre")
    dice.load(*[1] * 10)
    await runners.behind_the_screen("Roll for everyone left")
    await start(runners, "footrace", "an ogre", gap=200, escape_at=0)
    await runners.esk.press("Roll")
    assert runners.card.text.count("frightened of the ogre") == 1
    assert "Disadvantage (frightened of the ogre): everyone" in runners.card.text
    assert "disadvantage: frightened of the ogre" in await rolls(runners)


def test_an_estimate_never_shows_a_certainty():
    assert [*map(estimates.about, (0, 0.5, 1))] == ["under 2%", "50%", "over 98%"]


async def test_the_gm_chooses_for_the_rest(runners):
    await start(runners, "dash")
    await runners.behind_the_screen("Move · for the rest")


async def test_an_overland_chase_explains_itself(game, dice):
    await game.campaign({"Ash": "10"})
    await start(game, "overland", "CR 1")
    explained = (await game.ash.press("Explain")).private
    for told in ("A mile is 8 furlongs", "take a short rest", "you simply march afterwards"):
        assert told in explained
        assert told not in game.card.text
    assert "Odds to get away" in game.card.text
    dice.load(*[10] * 6)
    await game.ash.press("Run on")
    assert "Run on stopped here, because going on risks exhaustion." in game.card.text


async def test_a_stride_is_explained_as_it_was_run(game, dice):
    await game.campaign({"Ash": "10"})
    await start(game, "footrace", "a wolf", mount="riding horse", escape_at=0)
    dice.load(18, 17, 5)  # with disadvantage, and a riding horse's Dexterity is 10
    await game.ash.press("Roll")
    assert re.search(r"Ash covered 70 ft: speed 60, plus .*17.*, capped at 10\n", await rolls(game))
    await game.gm.type("scene end")
    await start(game, "footrace", "a wolf", escape_at=0)
    dice.load(10, 5)
    await game.ash.press("Roll")
    await game.gm.type("party edit", character="Ash", speed=50)
    assert "Ash covered 40 ft: speed 30, plus" in await rolls(game)


async def test_the_gm_corrects_a_gap_and_can_undo_that(game, dice):
    await game.campaign({"Ash": "10"})
    await start(game, "footrace", "CR 1")
    dice.load(15, 10)
    await game.ash.press("Roll")
    await game.behind_the_screen("Correct the gap")
    assert "whole number from 1" in (await game.gm.submit(gap="far")).private
    await game.gm.press("Try again")
    await game.gm.submit(gap="50 ft")
    assert "from 30 to 35 ft. The GM corrected the gap to 50 ft." in game.card.text
    assert "**Gap: 50 ft.**" in game.card.text
    await game.gm.press("Undo")
    assert "**Gap: 35 ft.**" in game.card.text
    assert "corrected" not in game.card.text


@pytest.mark.parametrize("ending", [("End scene",), ("Change the chase", "Call it")])
async def test_reopening_a_chase_leaves_out_whoever_arrived_after_it(game, ending):
    async def running():
        return [c.name for c in (await game.scene()).cast(await game.party())]

    await game.campaign({"Ash": "10", "Bo": "10"})
    await game.bo.type("party away")
    await start(game, "footrace", "CR 1")
    await game.behind_the_screen("Change the chase", "Allow hiding, in place of running")
    await game.gm.type("party add", name="Midway", level=1, hp="5")
    await game.behind_the_screen(*ending)
    await game.gm.type("party add", name="Late", level=1, hp="5")
    await game.bo.type("party away", back=True)
    for _ in range(2):
        await game.gm.type("scene undo")
        assert await running() == ["Ash", "Midway"]
    await game.behind_the_screen("Bring back", "Late")
    assert await running() == ["Ash", "Midway", "Late"]


async def test_a_table_with_its_own_dice_makes_the_overland_roll(game, dice):
    await game.campaign({"Ash": "10"})
    await start(game, "overland", "CR 1")
    await game.behind_the_screen("Change the chase", "Let the players make the party's roll")
    await game.ash.press("March")
    dice.load(5)
    await game.roll(ash=12)
    assert "**Gap: 27 furlongs.**" in game.card.text


async def test_four_goblins_and_a_wolf_are_two_runners(runners, dice):
    await start(runners, "footrace", "4 goblins and a wolf", who="Della", gap=60)
    dice.load(10, 10, 10)
    await runners.della.press("Roll")
    assert "**The goblins** · 12 ft further back" in runners.card.text
    assert "The wolf covered 51 ft: speed 40, plus Strength 10 +1 = 11" in await rolls(runners)


async def test_a_hazard_stops_only_those_who_fail(runners, dice):
    await start(runners, "footrace", "4 goblins and a wolf", who="Della", gap=60)
    await runners.behind_the_screen("Distraction or hazard")
    await runners.gm.submit()
    dice.load(10, F, P, F, P, 10, P, 10)
    await runners.della.press("Roll")
    assert "Goblins ×2 turned aside." in runners.card.text
    assert "Fleeing 2 goblins and a wolf" in runners.card.text
    assert "Goblins ×2 covered 39 ft: speed 30, plus Strength 10" in await rolls(runners)
    assert "Goblin 3: hazard, Wisdom 2 −1 = 1 vs 10 ✗" in await rolls(runners)
    await runners.behind_the_screen("Change the chase", "Call it: the quarry is caught")
    assert "Fleeing 4 goblins and a wolf" in runners.card.text
    assert "Left behind: 2 goblins." in runners.card.text
    await runners.gm.press("Roll initiative", on=runners.card)
    assert [foe.name for foe in (await runners.scene()).roster.standing] == [
        "Goblin 2",
        "Goblin 4",
        "Wolf",
    ]


async def test_the_gm_shoots_one_foe_and_drops_another(runners, dice):
    await start(runners, "footrace", "3 goblins", who="Della", gap=60)
    await runners.behind_the_screen("Drop a foe", "Goblin 1")
    assert "Fleeing 2 goblins" in runners.card.text
    await runners.gm.press("Missile hit")
    await runners.gm.submit(character="The goblins", foe="Goblin 3", damage="4")
    dice.load(10, 11, F)
    await runners.della.press("Roll")
    assert "**Goblin 3** · 20 ft further back" in runners.card.text


async def test_a_chase_without_foes_takes_those_whom_the_last_one_lost(runners):
    await start(runners, "evasion")
    await runners.behind_the_screen("Change the chase", "Call it: the quarry gets away")
    await runners.gm.type("chase footrace")
    assert "Fleeing 4 goblins" in runners.card.text


@pytest.mark.parametrize("kind", ["footrace", "dash", "overland"])
async def test_six_kinds_and_200_foes_fit_beside_twenty_long_names(game, kind):
    await game.campaign({f"{letter}{'_x' * 15}": "9" for letter in "ABCDEFGHIJKLMNOPQRST"})
    foes = "100 goblins, 50 wolves, 20 giant wolf spiders, 20 orcs, 9 swarms of rats, an ogre"
    await start(game, kind, foes, gap=900, escape_at=0)
    await game.behind_the_screen("Drop a foe", "Ogre")
    if kind == "footrace":
        await game.gm.press("Distraction or hazard")
        await game.gm.submit()
        await game.gm.press("Roll for everyone left")
        assert "turned aside" in game.card.text
    assert not game.card.text.endswith("…")
