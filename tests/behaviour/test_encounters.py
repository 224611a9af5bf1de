"""Encounters, played through the real cogs."""

import re

import pytest

from tests import sample

NAMES = ("aldric", "brenna", "corin", "della", "esk")
# With their Dexterity, these faces give Aldric 20, Brenna 15, Corin 13, Della 9 and Esk 5.
FACES = dict(zip(NAMES, (20, 16, 10, 7, 2), strict=True))


@pytest.fixture
async def table(game):
    await game.campaign(sample.SHEETS)
    return game


async def fight(game, dice, foes="4 goblins", faces=(10,), **options):
    """Get to the first turn. A goblin's 10 is an initiative of 12."""
    await game.gm.type("encounter start", foes=foes, **options)
    await game.gm.press("Decide: Fight")
    dice.load(*faces)
    await game.roll(**FACES)


def up(game):
    return re.search("### Up: (.+)", game.card.text)[1]


async def turns(game, count):
    taken = []
    for _ in range(count):
        taken.append(up(game))
        await game.gm.press("End turn", on=game.card)
    return taken


async def test_the_gm_alone_learns_how_hard_it_is_and_what_it_could_threaten(table):
    await table.gm.type("party edit", character="Della", bond="My teacher's book")
    answer = await table.gm.type("encounter start", foes="4 goblins")
    assert "**Hard** · 200 XP × 2 = 400 adjusted" in answer.private
    assert "**Della**'s bond: “My teacher's book”" in answer.private
    assert not re.search("XP|Hard|CR |teacher|kill you", table.public_text)
    assert table.card.labels[:4] == ["Talk", "Sneak", "Fight", "Leave"]
    assert table.pings == [list(NAMES)]
    goal = re.search(r"A goal you could use:\*\* (.+)\.", answer.private)[1]
    assert goal not in (await table.gm.press("Another goal")).private
    assert "At stake" not in table.card.text
    goal = re.search(r"A goal you could use:\*\* (.+)\.", table.gm.last.private)[1]
    await table.gm.press("Make it the stakes")
    assert f"At stake: {goal}" in table.card.text


async def test_an_assassin_brings_the_warning_and_a_fear_save(table):
    assert "**Deadly**" in (await table.gm.type("encounter start", foes="an assassin")).private
    assert "could kill you" in table.card.text
    await table.esk.press("How I know")
    await table.esk.submit(words="That is *the* knife")
    assert "Esk: “That is \\*the\\* knife”" in table.card.text
    assert (await table.esk.press("If I fall")).form
    await table.gm.press("Fear saves")
    assert "## Fear" in table.card.text
    assert "assassin" in table.card.text


async def test_only_a_gm_starts_one_and_must_count_the_foes(table):
    assert "Only a GM" in (await table.esk.type("encounter start", foes="a rat")).private
    assert "like 4 goblins" in (await table.gm.type("encounter start", foes="goblins")).private
    for command in ("stakes", "surprise", "initiative"):
        assert "No encounter" in (await table.gm.type(f"encounter {command}")).private
    await table.gm.type("encounter start", foes="a rat")
    assert "already running" in (await table.gm.type("encounter start", foes="a bat")).private
    for command in ("stakes", "surprise", "initiative"):
        assert "Only a GM" in (await table.esk.type(f"encounter {command}")).private


async def test_the_party_can_talk_think_again_and_leave_at_a_price(table):
    await table.gm.type("encounter start", foes="4 goblins", stakes="They keep the bridge")
    await table.gm.press("Set the scene")
    await table.gm.submit(about="Two on the bridge")
    assert "Two on the bridge" in table.card.text
    for name in NAMES[:3]:
        await table.people[name].press("Talk")
    assert "Only a GM" in (await table.esk.press("Settled")).private
    await table.esk.press("Choose again")
    assert "Sneak" not in table.card.labels
    for name in NAMES[:3]:
        await table.people[name].press("Leave", on=table.card)
    assert "The party leaves" in table.card.text
    assert "The price: They keep the bridge" in table.card.text
    [recap] = (await table.esk.type("campaign recap")).files.values()
    assert b"Two on the bridge" in recap


async def test_a_failed_sneak_can_turn_into_an_evasion(table):
    await table.gm.type("encounter start", foes="4 goblins")
    await table.gm.press("Decide: Sneak")
    assert "**Brenna** · Stealth −1" in table.card.text
    await table.roll(brenna=9)  # 8, against the goblins' passive 9
    for name in NAMES[:3]:
        await table.people[name].press("Run", on=table.card)
    assert "Evasion" in table.card.text
    assert "4 goblins" in table.card.text


async def test_a_good_sneak_can_become_an_ambush(table, dice):
    await table.gm.type("encounter start", foes="4 goblins")
    await table.gm.press("Decide: Sneak")
    await table.roll(brenna=10)
    await table.behind_the_screen("Decide: Ambush")
    dice.load(5, 20)  # the goblins' Perception is 4, against Brenna's 9; then their initiative
    await table.roll(aldric=18, brenna=10, corin=10, della=10, esk=10)
    assert "22 · Goblins ×4 · completely surprised" in table.card.text
    assert await turns(table, 6) == ["Aldric", "Corin", "Esk", "Della", "Brenna", "Goblins ×4"]


async def test_turns_go_round_and_call_whoever_is_up(table, dice):
    await fight(table, dice, stakes="They take the mule")
    assert table.card.labels == ["End turn", "Propose to flee", "Correct HP", "Join", "GM"]
    assert "whoever runs Aldric" in (await table.esk.press("End turn")).private
    await table.gm.type("encounter stakes", stakes="Her brother is watching", character="Brenna")
    await table.aldric.press("End turn")
    assert table.pings[-1] == ["brenna"]
    assert "At stake: Her brother is watching" in table.card.text
    assert await turns(table, 5) == ["Brenna", "Corin", "Goblins ×4", "Della", "Esk"]
    assert "## Round 2" in table.card.text
    assert "At stake: They take the mule" in table.card.text


async def test_undoing_a_turn_restores_it_exactly(table, dice):
    await fight(table, dice)
    await turns(table, 5)
    before, state = table.card.text, (await table.stored())["scenes"][0][5]
    await table.esk.press("End turn")
    await table.gm.type("scene undo")
    assert table.card.text.startswith(before)
    assert (await table.stored())["scenes"][0][5] == state


async def test_a_hidden_foe_reaches_no_player_until_it_acts(table, dice):
    await table.gm.type("encounter start", foes="4 goblins", hidden="an assassin")
    dice.load(5)  # Stealth 14, which is above every passive Perception
    await table.gm.press("Decide: Fight")
    dice.load(10)
    await table.roll(**FACES)
    assert "initiative 14" in (await table.gm.press("GM")).private
    await table.aldric.press("End turn")
    await table.aldric.type("campaign recap")
    await table.aldric.type("escape propose")
    await table.gm.type("scene end")
    seen = "\n".join(message.text for message in table.seen_by(table.aldric.id))
    assert not re.search("(?i)assassin|14 ·|kill you", seen)
    await table.brenna.press("End turn")
    assert up(table) == "Assassin"
    assert "14 · **Assassin**" in table.card.text
    assert "could kill you" in table.card.text


async def test_a_hidden_foe_can_lie_in_wait(table, dice):
    await table.gm.type("encounter start", foes="4 goblins and a spy", hidden="spy")
    await table.gm.choose("Change a group", "Spy (hidden)")
    await table.gm.press("Stay hidden")
    dice.load(15, 10)
    await table.gm.press("Decide: Fight")
    await table.roll(**FACES)
    assert await turns(table, 7) == [
        *["Aldric", "Brenna", "Corin"],
        "Goblins ×4",
        "Della",
        "Esk",
        "Aldric",
    ]
    assert "spy" not in table.public_text.lower()


async def test_an_ambush_goes_straight_to_surprise(table, dice):
    dice.load(9)  # Stealth 15
    await table.gm.type("encounter start", foes="4 goblins", hidden="all")
    await table.roll(aldric=12, brenna=11, corin=10, della=12, esk=14)
    assert "**Brenna**: surprised" in table.card.text
    assert "**Corin**: completely surprised" in table.card.text
    assert not re.search("(?i)goblin|vs 15", table.public_text.replace("Goblin Road", ""))
    await table.roll(**FACES)
    assert "something is there" in table.card.text
    assert await turns(table, 6) == ["Aldric", "Goblins ×4", "Della", "Esk", "Aldric", "Goblins ×4"]


@pytest.mark.parametrize("withdrawn", [False, True])
async def test_the_fight_resumes_where_it_was_if_the_party_stays(table, dice, withdrawn):
    await fight(table, dice, stakes="They take the mule")
    await table.aldric.press("End turn")
    await table.behind_the_screen("Drop", "One of Goblins ×4")
    fighting, end_turn = table.card, table.card.button("End turn")["custom_id"]
    before = fighting.text
    await table.esk.press("Propose to flee")
    assert re.search("Do you flee.*3 goblins.*They take the mule", table.card.text, re.DOTALL)
    assert "on hold" in (await table.brenna.send_id(end_turn, on=fighting)).private
    await table.restart()
    if withdrawn:
        await table.gm.type("scene end")
    else:
        for name in NAMES[:4]:
            await table.people[name].press("Stand")
    assert table.card.text == before
    assert table.pings[-1] == ["brenna"]
    await table.brenna.press("End turn")
    assert "Up: Corin" in table.card.text


async def test_fleeing_ends_the_fight_and_undo_brings_it_back(table, dice):
    await fight(table, dice)
    await table.gm.type("escape propose")
    await table.behind_the_screen("Vote Flee for everyone left")
    for name in NAMES:
        await table.people[name].retreat("Brave")
    assert "The party breaks off" in table.public_text
    await table.gm.type("scene undo")
    assert "On hold" in table.public_text
    await table.gm.type("scene end")
    await table.aldric.press("End turn")
    assert "Up: Brenna" in table.card.text


async def test_a_campaign_with_a_paused_fight_can_be_deleted(table, dice):
    await fight(table, dice)
    await table.gm.type("escape propose")
    await table.gm.type("campaign delete")
    await table.gm.press("Delete for good")
    assert "scenes" not in await table.stored()


async def test_the_gm_adds_and_drops_foes_and_tests_their_morale(table, dice):
    await fight(table, dice)
    await table.behind_the_screen("Add foes")
    assert "Did you mean" in (await table.gm.submit(foes="a wolg")).private
    await table.gm.press("Try again")
    dice.load(20)
    await table.gm.submit(foes="a wolf")
    assert "22 · Wolf" in table.card.text
    await table.gm.choose("Drop", "Wolf")
    dice.load(2, 3, 3, 3)  # their morale is 6 − 1
    await table.gm.choose("Check morale", "Goblins ×4")
    assert "held (morale 2 + 3 = 5)" in table.card.text
    assert "**250 XP**" in (await table.gm.choose("Check morale", "Goblins ×4")).private
    assert "The foes break" in table.card.text
    await table.esk.press("Pursue")
    assert "Chasing 4 goblins" in table.card.text


async def test_a_newcomer_rolls_while_the_fight_goes_on(table, dice):
    await fight(table, dice)
    finn = table.arrive("finn")
    await finn.type("party add", name="Finn", level=1, hp="9")
    await table.aldric.press("End turn")
    await table.roll(finn=14)
    assert await turns(table, 3) == ["Brenna", "Finn", "Corin"]
    assert table.pings.count(["finn"]) == 2  # once to roll, and once for the turn


async def test_a_chase_that_ends_in_a_fight_offers_the_card(table, dice):
    await table.gm.type("chase evasion", foes="4 goblins")
    await table.behind_the_screen("Change the chase", "Call it: the quarry is caught")
    await table.esk.press("Roll initiative")
    assert "exits are blocked" in table.card.text
    dice.load(1, 19)
    await table.roll(**FACES)
    assert up(table) == "Goblins ×4"


async def test_the_fallen_get_something_to_do(table, dice):
    await fight(table, dice)
    await table.esk.type("party edit", hp="0")
    assert "That is for a player whose" in (await table.della.press("While I'm down")).private
    await table.esk.press("While I'm down")
    await table.esk.choose("Meanwhile", "Run Goblins ×4")
    await turns(table, 3)
    assert table.pings[-1] == ["esk"]
    await table.esk.press("End turn")
    assert up(table) == "Della"


async def test_positions_intercepting_and_disengaging(table, dice):
    await table.set("Positions", "Range bands", "Encounters")
    assert (
        "Aldric + Esk → Della"
        in (await table.esk.type("encounter order", order="aldric & esk > del")).public
    )
    await fight(table, dice)
    assert "behind Aldric" in table.card.text
    await turns(table, 3)
    await table.gm.press("Move", on=table.card)
    await table.gm.press("Goblin 1: Engage Della")
    assert table.card.labels[:2] == ["Intercept", "Let them by"]
    await table.aldric.press("Intercept")
    await table.gm.press("Move", on=table.card)
    await table.gm.press("Goblin 2: Engage Aldric")
    assert "⚔️ Goblin 1 and Goblin 2" in table.card.text
    await turns(table, 3)
    dice.load(11, 12)
    for _ in range(2):
        await table.aldric.press("Move", on=table.card)
    left_open = [m for m in table.seen_by(table.aldric.id) if m.button("Disengage")][-2]
    assert "loses the move" in (await table.aldric.press("Disengage · 45%")).private
    assert "until their next turn" in (await table.aldric.press("Disengage", on=left_open)).private
    assert not table.card.button("Move")
    await turns(table, 6)
    await table.aldric.press("Move", on=table.card)
    assert "got clear" in (await table.aldric.press("Disengage · 45%")).private
    assert "⚔️" not in table.card.text


async def test_readied_turns_and_leftover_movement(table, dice):
    await table.set("Readying", "Trigger", "Turns")
    await table.set("Leftover movement", "Reaction", "Turns")
    await fight(table, dice)
    await table.aldric.press("Ready")
    await table.aldric.submit(words="A goblin moves")
    await table.brenna.press("End, keep move")
    assert "Aldric's trigger: A goblin moves" in table.card.text
    await table.brenna.press("Leftover move · Brenna")
    assert "It takes their reaction" in table.card.text
    await table.aldric.press("Step in · Aldric")
    assert "Aldric will step in when this turn ends." in table.card.text
    assert "A goblin moves" not in table.card.text
    assert await turns(table, 3) == ["Corin", "Aldric", "Goblins ×4"]


async def test_initiative_each_round_with_a_spell_and_another_skill(table, dice):
    await table.set("Initiative", "Each round", "Encounters")
    await table.gm.type("encounter start", foes="4 goblins")
    await table.gm.type("encounter initiative", character="Aldric", skill="Athletics")
    await table.gm.type("encounter initiative")
    dice.load(10, 10)
    await table.della.choose("Roll with", "A level 3 spell")
    await table.aldric.press("Roll")
    assert "10 +2 −3 spell = 9" in table.card.text
    assert "Athletics 10 +5 = 15" in table.card.text
    await table.behind_the_screen("Roll for everyone left")
    await turns(table, 6)
    assert "Initiative, round 2" in table.card.text


async def test_d6_surprise_takes_the_gms_circumstances(table, dice):
    await table.set("Surprise", "d6", "Encounters")
    await table.gm.type("encounter start", foes="4 goblins")
    dice.load(*[3] * 6)
    await table.gm.type("encounter surprise", foes="asleep")
    assert "**Goblins ×4**: surprised" in table.card.text


async def test_an_area_spell_is_capped_by_the_foes_nearby(table, dice):
    await fight(table, dice)
    dice.load(3, 4)
    answer = await table.della.type("encounter area", reckless=True, damage=15, feat="both")
    assert "**4 nearby foes**" in answer.public
    assert "take 3 damage" in answer.public


async def test_eight_characters_and_twenty_foes_fit_one_card(table):
    for name in ("Finnegan Longname", "Gwendolyn the Bold", "Hrothgar Ironfoot"):
        await table.gm.type("party add", name=name, level=1, hp="9")
    await table.gm.type("encounter start", foes="20 goblins")
    await table.gm.choose("Change a group", "Goblins ×20")
    await table.gm.press("Act one by one")
    await table.gm.press("Decide: Fight")
    await table.gm.press("Roll for everyone left")
    assert len(re.findall("(?m)^(?:▶️|🔹|🔸) ", table.card.text)) == 28
    assert "…" not in table.card.text


async def test_the_gms_panel_outlasts_a_turn(table, dice):
    await fight(table, dice)
    await table.gm.press("GM")
    panel = table.gm.screen("Drop")
    await table.aldric.press("End turn")
    refreshed = await table.gm.press("End turn", on=panel)
    assert re.search("Behind the screen.*Too late", refreshed.private, re.DOTALL)
    await table.brenna.press("End turn")
    await table.gm.choose("Drop", "One of Goblins ×4")
    assert "Goblins ×3" in table.card.text


async def test_short_scenes_take_the_foes_as_they_stand(table, dice):
    await fight(table, dice)
    await table.gm.type("morale check")
    await table.gm.type("scene show")
    await table.behind_the_screen("Drop", "One of Goblins ×4")
    await table.gm.type("morale check")
    assert "Testing 3 goblins" in table.card.text


async def test_undo_unwinds_a_fight_and_its_interruption_in_order(table, dice):
    await fight(table, dice)
    await table.esk.press("Propose to flee")
    vote = table.card
    for name in NAMES[:4]:
        await table.people[name].press("Stand")
    await table.aldric.press("End turn")
    await table.gm.press("GM", on=vote)
    assert "Undo the later steps first" in (await table.gm.press("Undo")).private
    await table.gm.type("scene undo")
    assert "Della voted to stand" in (await table.behind_the_screen("Undo")).private
    await table.della.press("Stand")
    assert up(table) == "Aldric"


async def test_a_card_from_before_a_fight_cannot_interrupt_or_repeat_it(table, dice):
    await table.gm.type("chase evasion", foes="a rat")
    await table.behind_the_screen("Change the chase", "Call it: the quarry is caught")
    await table.esk.press("Roll initiative")
    await table.behind_the_screen("Roll for everyone left")
    dice.load(6, 6)
    await table.gm.choose("Check morale", "Rat")
    assert "already been started" in (await table.esk.press("Roll initiative")).private
    await fight(table, dice)
    assert "already running" in (await table.esk.press("Pursue")).private


async def test_fear_of_a_fallen_foe_hampers_no_later_fight(table, dice):
    await table.gm.type("encounter start", foes="an ogre")
    await table.gm.press("Fear saves")
    dice.load(*[1] * 10)
    await table.behind_the_screen("Roll for everyone left")
    await table.gm.type("encounter initiative")
    assert "frightened of the ogre" in table.card.text
    await table.gm.type("scene end")
    await table.gm.type("encounter start", foes="a rat")
    await table.gm.type("encounter initiative")
    assert "frightened" not in table.card.text


@pytest.mark.parametrize(
    ("hidden", "told"),
    [
        ("2 more goblins", "Facing 2 goblins and a wolf"),
        ("all the goblins", "Facing a wolf"),
        ("5 goblins", "hides 5 goblins out of 4 goblins"),
        ("2", "Say which foes are hidden"),
    ],
)
async def test_hidden_foes_as_they_are_typed(table, hidden, told):
    answer = await table.gm.type("encounter start", foes="4 goblins and a wolf", hidden=hidden)
    assert told in answer.private + answer.public


async def test_erasing_a_gm_takes_the_words_that_they_gave_a_players_scene(table):
    await table.gm.type("chase evasion", foes="a rat")
    await table.behind_the_screen("Change the chase", "Call it: the quarry is caught")
    await table.esk.press("Roll initiative")
    await table.behind_the_screen("Set the scene")
    await table.gm.submit(about="Wet planks", stakes="The mule")
    await table.gm.type("privacy")
    await table.gm.press("Erase my data")
    await table.gm.press("Erase in this server")
    assert not re.search("Wet planks|The mule", str(await table.stored()))


async def test_undo_is_of_the_new_vote_and_not_of_the_fight_on_hold(runners):
    await runners.gm.type("encounter start", foes="4 goblins")
    await runners.esk.press("Fight")
    await runners.esk.press("Propose to flee")
    assert "The scene was started" in (await runners.gm.type("scene undo")).private


@pytest.fixture
async def mostly_tired(game):
    """The clumsiest is the only one who is fresh. In 2024 a level of exhaustion is −2."""
    sheet = {"hp": "12", "abilities": "10 10 10 10 10 10"}
    party = {"Ash": sheet | {"abilities": "10 8 10 10 10 10"}, "Bo": sheet, "Cy": sheet}
    await game.campaign(party, edition="2024")
    await game.gm.type("exhaustion set", who="Bo, Cy", level=1)
    return game


async def the_one_roll(game):
    [call] = (await game.scene()).owed(await game.party())
    check = call.ways[call.best]
    return call.name, check.modifier, [bonus.flat for bonus in check.bonuses]


async def test_a_sneak_takes_the_partys_worst_exhaustion(mostly_tired):
    await mostly_tired.gm.type("encounter start", foes="an ogre")
    for player in (mostly_tired.ash, mostly_tired.bo):
        await player.press("Sneak")
    assert await the_one_roll(mostly_tired) == ("Ash", -1, [-2])


async def test_initiative_by_sides_takes_the_exhaustion_of_most(mostly_tired):
    await mostly_tired.set("Presets", "Theatre of the mind")
    await mostly_tired.gm.type("encounter start", foes="an ogre")
    await mostly_tired.gm.type("encounter initiative")
    assert await the_one_roll(mostly_tired) == ("The party", -1, [-2])


async def test_a_sneak_says_why_a_fresh_roller_is_exhausted(runners):
    await runners.gm.type("party edit", character="Esk", exhaustion=1)
    await runners.gm.type("encounter start", foes="2 goblins")
    for name in ("aldric", "brenna", "corin"):
        await runners.people[name].press("Sneak")
    assert "with the party's worst exhaustion" in runners.card.text
    assert "**Brenna** · Stealth −1 (disadvantage: exhaustion 1)" in runners.card.text
