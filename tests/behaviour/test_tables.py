"""Open tables: several groups of one campaign, each in its own channel."""

import asyncio
import json
import re

import pytest

from bot.table.seat import Caller
from tests import messages
from tests.behaviour.test_moving import another_server, export
from tests.behaviour.test_privacy import erase

GROUPS = {
    "north": ["Ada", "Ben", "Cal", "Dee", "Eve"],
    "south": ["Fay", "Gus", "Hal", "Ivy", "Jon"],
    "west": ["Kit", "Lou", "Max", "Ned", "Oda"],
}
PLAYED = [name for group in GROUPS.values() for name in group]
# As long as a name can be, and twice that once it is escaped.
EXTRAS = [f"{n:03}{'_' * 29}" for n in range(185)]


def spreadsheet(names):
    return "Name,Level,HP,Max HP\n" + "\n".join(f"{name},1,5,10" for name in names)


async def everyone(game):
    return (await game.env.bot.table.campaigns.seat(game.caller, everyone=True)).party


async def seated(game):
    return [character.name for character in (await game.party()).characters]


async def hit_points(game):
    return {c.name: c.hp for c in (await everyone(game)).characters}


def mentioned(game):
    """Name everyone whom a channel's messages name, on a card or in a call."""
    ids = {int(user) for user in re.findall(r"<@(\d+)>", game.public_text)}
    return {name for name, person in game.people.items() if person.id in ids}


def in_menus(message):
    return [o["label"] for menu in messages.menus(message.components) for o in menu["options"]]


@pytest.fixture
async def world(game):
    """A campaign of 200, all at 5 of 10 HP, with three more GMs and fifteen players."""
    await game.campaign(dict.fromkeys(PLAYED, "5/10"))
    await game.gm.upload("party import", spreadsheet(EXTRAS))
    await game.gm.press("Save")
    for gm in GROUPS:
        await game.gm.type("campaign gm", user=game.arrive(gm).member)
    return game


@pytest.fixture
async def tables(world):
    threads = []
    for gm, group in GROUPS.items():
        threads.append(thread := world.thread())
        await thread.people[gm].type("party table", who=", ".join(group))
    return threads


@pytest.fixture
async def two(runners):
    """The sample party at two tables."""
    here, there = runners.thread(), runners.thread()
    await here.gm.type("party table", who="Aldric, Brenna and Corin")
    await there.gm.type("party table", who="della, es")
    return here, there


async def test_three_tables_play_at_once_and_none_touches_another(world, tables):
    north, south, west = tables
    await north.ada.type("escape propose", foes="4 goblins")
    await south.south.type("check save", skill="Con save 12", failure="2")
    await west.west.type("party effect", what="poisoned")
    drawn = [north.card.text, south.card.text]
    revisions = [row[:11] for row in (await world.stored())["scenes"][:2]]

    await west.west.type("exhaustion rest", kind="long")
    assert "Kit, Lou, Max, Ned and Oda" in west.card.text
    await west.west.press("Everyone to full HP")
    assert [row[:11] for row in (await world.stored())["scenes"][:2]] == revisions
    assert [north.card.text, south.card.text] == drawn

    for voter, roller in zip(GROUPS["north"][1:], GROUPS["south"][1:], strict=True):
        await north.people[voter.lower()].press("Flee")
        await south.roll(**{roller.lower(): 3})
    await south.roll(fay=20)
    assert (await north.scene()).stage == "retreats"
    assert (await south.scene()).over

    expected = dict.fromkeys([*PLAYED, *EXTRAS], 5) | dict.fromkeys(GROUPS["west"], 10)
    assert await hit_points(world) == expected | dict.fromkeys(GROUPS["south"][1:], 3)
    assert {c.name for c in (await everyone(world)).characters if c.effects} <= {*GROUPS["west"]}
    for (gm, group), thread in zip(GROUPS.items(), tables, strict=True):
        assert mentioned(thread) == {gm, *map(str.lower, group)}
        assert {name for name in PLAYED if f"**{name}**" in thread.public_text} == set(group)
        assert await thread.gm.suggestions("check group", "who", "") == group


async def test_presses_that_arrive_together_stay_at_their_tables(world, tables):
    table, votes = world.env.bot.table, []
    for (gm, group), thread in zip(GROUPS.items(), tables, strict=True):
        await thread.people[gm].type("escape propose", foes="4 goblins")
        for name in group:
            who = Caller(world.guild.id, thread.channel.id, world.people[name.lower()].id, None)
            record = (await table.scenes.look(who))[0].record
            votes.append((who, record.id, record.prompt, {"do": "vote", "choice": "flee"}))
    played = await asyncio.gather(*(table.scenes.play(*vote) for vote in votes[:-1]))
    assert [each.outdated for each in played] == [[vote[1]] for vote in votes[:-1]]
    assert [(await each.scene()).stage for each in tables] == ["retreats", "retreats", "vote"]


async def test_the_gm_who_set_the_table_is_called_until_they_are_no_gm(world, tables):
    north = tables[0]
    await north.gm.type("battle start", foes="20 goblins", allies="20 guards")
    assert north.pings[-1] == ["north"]
    await north.gm.type("scene end")
    await north.gm.type("campaign gm", user=north.north.member, remove=True)
    await north.gm.type("battle start", foes="20 goblins", allies="20 guards")
    assert north.pings[-1] == ["gm", "south", "west"]


async def test_by_post_only_the_tables_gm_hears_that_time_is_up(world, tables):
    await world.set("Pace", "By post, 24 hours")
    await tables[1].fay.type("escape propose", foes="4 goblins")
    await world.wait(25)
    assert "time is up" in tables[1].calls[-1].text
    assert world.pings[-1] == ["south"]


async def test_a_crowded_channel_says_how_to_choose_a_party(world):
    for command, options in {
        "escape propose": {},
        "exhaustion rest": {"kind": "long"},
        "chase odds": {"foes": "a wolf"},
        "party effect": {"what": "poisoned"},
        "encounter start": {"foes": "a wolf"},
    }.items():
        told = (await world.gm.type(command, **options)).private
        assert "200 characters, and a scene holds 20" in told
        assert "`/party table`" in told
    assert "scenes" not in await world.stored()
    await world.gm.press("Let players sit down")
    await world.ada.press("Sit down")
    assert await seated(world) == ["Ada"]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("escape propose", {"foes": "a wolf"}),
        ("morale fear", {"dc": 12, "foes": "an ogre"}),
        ("check teamwork", {"skill": "Athletics 12", "character": "Ada"}),
        ("chase run", {"name": "rooftops"}),
        ("encounter start", {"foes": "a wolf"}),
    ],
)
async def test_who_picks_a_scenes_party(game, command, options):
    await game.campaign(dict.fromkeys(["Ada", "Ben", "Cal"], "9"))
    for extras in ([], EXTRAS[:30]):
        if extras:
            await game.gm.upload("party import", spreadsheet(extras))
            await game.gm.press("Save")
        await game.gm.type(command, who="Ada, Ben", **options)
        assert [c.name for c in (await game.scene()).cast(await everyone(game))] == ["Ada", "Ben"]
        assert "**Cal**" not in game.card.text
        await game.gm.type("scene end")


async def test_odds_can_be_asked_for_a_few(world):
    assert "Evasion" in (await world.gm.type("chase odds", foes="a wolf", who="Ada")).private


async def test_a_scene_for_some_of_a_crowd_is_the_party_of_what_follows(world):
    await world.gm.type("encounter start", foes="a wolf", who="Ada, Ben")
    assert "Cal is not at this table" in (await world.cal.type("escape propose")).private
    await world.gm.type("party effect", what="poisoned")
    assert [c.name for c in (await everyone(world)).characters if c.effects] == ["Ada", "Ben"]
    await world.flee()
    for name in ("Ada", "Ben"):
        await world.behind_the_screen("Let out for free", name)
    await world.gm.press("Give chase")
    await world.gm.press("Evasion")
    assert [c.name for c in (await world.scene()).cast(await everyone(world))] == ["Ada", "Ben"]


async def test_what_is_about_one_or_two_needs_no_table(world):
    await world.ben.type("party effect", what="bless", who="Ada")
    await world.ada.type("check one", skill="Wis save 10")
    assert "+d4 Bless" in world.card.text
    await world.ada.press("Roll")
    await world.gm.type("combat attack", attacker="goblin", target="Cal", ac=12)
    assert "attacks Cal" in world.card.text
    await world.gm.type("combat contest", kind="tumble", actor="Dee", defender="ogre")
    assert (await world.scene()).kind == "contest"
    await world.gm.type("combat wound", who="Eve")
    assert (await world.scene()).kind == "wound"
    assert "Testing 4 goblins" in (await world.gm.type("morale check", foes="4 goblins")).public
    assert (await everyone(world)).characters[0].has("bless")


async def test_a_running_scene_keeps_its_party_when_the_campaign_outgrows_it(runners):
    await runners.aldric.type("escape propose", foes="a wolf")
    await runners.gm.upload("party import", spreadsheet(EXTRAS[:16]))
    await runners.gm.press("Save")
    assert "**000" not in runners.card.text
    for name in ("brenna", "corin", "della", "esk"):
        await runners.people[name].press("Flee")
    assert (await runners.scene()).stage == "retreats"


async def test_the_gm_chooses_from_a_form(world):
    await world.gm.type("party table")
    await world.gm.press("Choose · 100________… to Oda")
    answer = await world.gm.submit(sitting3=["Ada", "Oda"], sitting0=[EXTRAS[100]])
    assert "A table of The Goblin Road" in answer.public
    assert await seated(world) == ["Ada", "Oda", EXTRAS[100]]
    assert "Only a GM" in (await world.ada.press("Change seats")).private
    await world.gm.press("Change seats")
    await world.gm.press("Choose")
    assert "nothing has changed" in (await world.gm.submit()).private
    await world.gm.press("Choose")
    await world.gm.submit(leaving=["Oda"], sitting0=[EXTRAS[0]])
    assert await seated(world) == ["Ada", EXTRAS[0], EXTRAS[100]]
    assert "Oda" not in world.ada.screen("Sit down").text
    await world.gm.press("Change seats")
    await world.gm.press("Clear the table")
    assert len(await seated(world)) == 200


async def test_a_table_holds_twenty(world):
    twenty = ", ".join([*PLAYED[1:], *EXTRAS[:6]])
    assert "a table holds 20" in (await world.gm.type("party table", who=f"Ada, {twenty}")).private
    await world.gm.type("party table", who=twenty)
    assert "21 characters, and a table holds 20" in (await world.ada.press("Sit down")).private
    assert len(await seated(world)) == 20


async def test_players_sit_down_leave_and_join(runners):
    assert "means everyone: 5 characters" in (await runners.esk.type("party table")).private
    assert "Only a GM" in (await runners.esk.type("party table", who="Esk")).private
    await runners.esk.type("party away")
    await runners.gm.type("party table", who="Aldric")
    await runners.esk.press("Sit down")
    assert [c.name for c in (await runners.party()).present] == ["Aldric", "Esk"]
    assert "**Esk**" in runners.esk.screen("Leave the table").text
    await runners.aldric.press("Leave the table")
    assert "nobody at this table" in (await runners.aldric.press("Leave the table")).private
    await runners.arrive("fay").press("Sit down")
    await runners.fay.submit(name="Fay", level="1", hp="7")
    assert "already, as Fay" in (await runners.fay.press("Sit down")).private
    await runners.fay.press("New character")
    assert (
        "already in the party"
        in (await runners.fay.submit(name="Della", level="1", hp="7")).private
    )
    await runners.gm.press("Leave the table")
    await runners.gm.choose("Who leaves?", "Esk")
    assert await seated(runners) == ["Fay"]
    await runners.gm.type("party table", who="everyone")
    assert len(await seated(runners)) == 6
    assert "no table now" in (await runners.esk.press("Sit down")).private


async def test_a_player_with_several_chooses_and_can_seat_no_others(two):
    here, _ = two
    await here.gm.type("party edit", character="Esk", player=here.della.member)
    await here.della.press("Sit down")
    await here.della.choose("Sit down as", "Esk")
    assert "**Esk**" in here.aldric.screen("Leave the table").text
    assert "Only Aldric's player" in (await here.della.send_id("leave?character=1")).private
    assert "Esk" in (await here.della.type("party edit", hp="3")).private


async def test_a_table_opened_in_a_scene_seats_those_who_are_in_it(runners):
    await runners.gm.type("escape propose", foes="a wolf", who="Aldric, Esk")
    await runners.gm.type("party table")
    await runners.gm.press("Let players sit down")
    assert await seated(runners) == ["Aldric", "Esk"]
    assert not (await runners.scene()).over


async def test_bad_names_change_nothing(two):
    here, _ = two
    await here.gm.type("party edit", character="Esk", dead=True)
    for who, why in {
        "Aldric, Dela": "Did you mean Della",
        "Esk": "is dead",
        ",": "Name the",
    }.items():
        assert why in (await here.gm.type("party table", who=who)).private
    assert await seated(here) == ["Aldric", "Brenna", "Corin"]
    told = (await here.gm.type("exhaustion rest", kind="short", who="Della")).private
    assert "Della is not at this table" in told


async def test_someone_from_elsewhere_is_offered_a_seat_and_not_a_new_character(two):
    here, there = two
    await here.aldric.type("escape propose", foes="a wolf")
    assert "Whom are you bringing" in (await here.esk.press("Join", on=here.card)).private
    assert "nobody at this table" in (await here.della.press("Flee")).private
    await here.della.press("Sit down as Della")
    assert "Della" in here.card.text
    assert await seated(there) == ["Esk"]


async def test_a_character_in_a_scene_elsewhere_moves_only_when_that_is_confirmed(two):
    here, there = two
    await there.esk.type("escape propose", foes="a wolf")
    told = (await here.gm.type("party table", who="Aldric, Della")).private
    assert f"**Della** is in a scene in <#{there.channel.id}>" in told
    assert (await seated(here), await seated(there)) == (["Aldric"], ["Della", "Esk"])
    await here.gm.press("Move Della anyway")
    assert (await seated(here), await seated(there)) == (["Aldric", "Della"], ["Esk"])
    assert (await there.scene()).stage == "retreats"  # hers was the last vote


async def test_whoever_leaves_is_beyond_undo_until_they_are_back(two):
    here, _ = two
    await here.flee()
    await here.aldric.retreat("Brave")
    after = await hit_points(here)
    await here.aldric.press("Leave the table")
    assert "Aldric has left this table" in (await here.gm.type("scene undo")).private
    assert await hit_points(here) == after
    await here.aldric.press("Sit down")
    await here.gm.type("scene undo")
    assert (await hit_points(here))["Aldric"] == 12


async def test_undo_brings_back_nobody_who_has_left(two):
    here, _ = two
    await here.gm.type("escape propose", foes="a wolf")
    await here.aldric.press("Flee")
    await here.gm.type("scene end")
    await here.corin.press("Leave the table")
    await here.gm.type("scene undo")
    await here.gm.type("scene undo")
    assert "Brenna" in here.card.text
    assert "Corin" not in here.card.text


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("escape propose", {"foes": "a wolf"}),
        ("encounter start", {"foes": "a wolf"}),
        ("battle start", {"foes": "20 goblins"}),
        ("chase evasion", {"foes": "a wolf"}),
        ("chase footrace", {"foes": "a wolf"}),
        ("chase overland", {"foes": "a wolf"}),
        ("check group", {"skill": "Stealth 12"}),
    ],
)
async def test_any_scene_lets_someone_leave_and_come_back(two, quick_races, command, options):
    here, _ = two
    await here.gm.type(command, **options)
    for label, count in (("Leave the table", 2), ("Sit down", 3)):
        await here.corin.press(label)
        scene = await here.scene()
        assert (len(scene.cast(await everyone(here))), scene.over) == (count, False)
        assert "Behind the screen" in (await here.gm.press("GM", on=here.card)).private


async def test_an_old_rest_heals_neither_who_has_left_nor_who_has_come(two):
    here, _ = two
    for name in ("Aldric", "Brenna", "Della"):
        await here.gm.type("party edit", character=name, hp="1")
    await here.gm.type("exhaustion rest", kind="long")
    await here.gm.type("party table", who="Aldric, Della")
    await here.gm.press("Everyone to full HP")
    assert await hit_points(here) == {"Aldric": 12, "Brenna": 1, "Corin": 9, "Della": 1, "Esk": 12}


async def test_a_spell_ends_for_whoever_parts_from_its_caster(two):
    here, there = two
    await here.brenna.type("party effect", what="bless", who="Aldric, Corin")
    await there.corin.press("Sit down")
    assert [c.name for c in (await everyone(here)).characters if c.has("bless")] == ["Aldric"]


async def test_a_sheet_is_reached_from_anywhere_and_its_own_scene_follows(two):
    here, there = two
    await there.gm.type("escape propose", foes="a wolf")
    await here.gm.type("escape propose", foes="a wolf")
    assert "Not at this channel's table" in (await here.esk.type("party edit", hp="3")).private
    await here.gm.type("party edit", character="Esk", name="Eskil")
    assert "Eskil" in there.card.text
    assert "Eskil" not in here.card.text
    assert "already in" in (await here.aldric.type("party edit", name="della")).private


async def test_several_are_marked_away_at_once(two):
    here, there = two
    assert (
        "Away: Aldric and Esk."
        in (await here.gm.type("party away", character="esk, Aldric")).private
    )
    assert (
        "Only Corin's" in (await here.brenna.type("party away", character="Brenna, Corin")).private
    )
    await there.gm.type("party away", character="everyone", back=True)
    assert [c.name for c in (await everyone(here)).characters if c.away] == ["Aldric"]
    assert await here.gm.suggestions("party away", "character", "Esk, b") == ["Esk, Brenna"]
    assert await there.gm.suggestions("party table", "who", "") == [
        *("Della", "Esk", "Aldric", "Brenna", "Corin")
    ]


async def test_a_recap_tells_each_scene_with_its_own_party(two):
    here, there = two
    await here.gm.type("exhaustion rest", kind="long")
    await here.flee()
    for name in ("Aldric", "Brenna", "Corin"):
        await here.behind_the_screen("Let out for free", name)
    [before] = (await here.gm.type("campaign recap")).files.values()
    await here.gm.type("party table", who="Esk")
    await here.gm.type("party edit", character="Aldric", name="Alf")
    [after] = (await there.gm.type("campaign recap")).files.values()
    assert b"Aldric" in before
    assert after == before.replace(b"Aldric", b"Alf")
    assert b"Esk" not in after


async def test_lists_and_menus_reach_all_two_hundred(world):
    card = (await world.gm.type("party show")).public
    assert "**200 characters**" in card
    assert re.search(r"and \d+ more", card)
    await world.gm.press("My character")
    assert len(set(in_menus(world.gm.screen("Whose sheet?")))) == 200
    await world.gm.press("Hand to players")
    assert len(in_menus(world.gm.screen("Hand to players…"))) == 185 / 5
    await world.gm.choose("Hand to players…", ", ".join(EXTRAS[:3])[:99] + "…")
    await world.gm.submit(**{"16": world.ada.member})
    assert (await everyone(world)).get(16).player == world.ada.id
    assert "more" in (await world.gm.type("exhaustion status")).private
    assert "more" in (await world.gm.type("party away", character="everyone")).private
    assert "200 characters" in (await world.gm.type("campaign delete")).private
    refused = await world.gm.type("party add", name="One more", level=1, hp="5")
    assert "up to 200 characters" in refused.private


async def test_the_spreadsheet_of_two_hundred_goes_out_and_comes_back(world, tables):
    [data] = (await tables[0].gm.type("party export")).files.values()
    preview = await tables[0].gm.upload("party import", data.replace(b"Oda,1,", b"Oda,2,"))
    assert "The file has 200 characters" in preview.private
    assert "**1 changed**: Oda" in preview.private
    assert b"Oda" in preview.files["import-preview.txt"]
    await tables[0].gm.press("Save")
    assert [c.name for c in (await everyone(world)).characters if c.level == 2] == ["Oda"]
    assert await seated(tables[0]) == GROUPS["north"]


async def test_tables_and_their_scenes_are_restored(world, tables):
    north, south, _ = tables
    await south.fay.type("escape propose", foes="a wolf")
    await north.ada.type("escape propose", foes="a wolf")
    there = await another_server(world)
    await there.gm.upload("campaign restore", await export(north))
    assert await everyone(there) == await everyone(world)
    assert await seated(there) == GROUPS["north"]
    assert "**Ben**" in there.card.text
    thread = there.thread()
    await thread.gm.type("scene show")
    assert await seated(thread) == GROUPS["south"]
    assert mentioned(thread) == {"gus", "hal", "ivy", "jon"}
    assert f"<@{world.south.id}>" in (await thread.gm.type("party table")).public


async def test_a_restored_scene_waits_for_its_own_table(runners):
    thread = runners.thread()
    await runners.gm.type("party table", who="Aldric")
    await thread.gm.type("party table", who="Della, Esk")
    await thread.esk.type("escape propose", foes="a wolf")
    data = await export(runners)
    await runners.gm.type("campaign delete")
    await runners.gm.press("Delete for good")
    assert "running elsewhere" in (await runners.gm.upload("campaign restore", data)).private
    await runners.gm.type("scene show")
    assert await seated(runners) == ["Aldric"]
    await thread.gm.type("scene show")
    await thread.della.press("Flee")
    assert (await thread.scene()).stage == "retreats"


async def test_another_tables_rest_does_not_let_a_button_give_two(two):
    here, there = two
    await here.gm.type("morale drink")
    await here.gm.type("scene end")
    again = f"rest?after={(await here.stored())['scenes'][0][1]}&kind=short"
    await here.gm.send_id(again)
    await there.gm.type("exhaustion rest", kind="short")
    assert "already been started" in (await here.gm.send_id(again)).private


async def test_an_export_that_seats_someone_twice_is_refused(two):
    here, _ = two
    data = json.loads(await export(here))
    data["tables"][1]["characters"].append(1)
    there = await another_server(here)
    assert "damaged" in (await there.gm.upload("campaign restore", json.dumps(data))).private


async def test_erasure_takes_a_tables_gm_and_its_players(world, tables):
    north = tables[0]
    await erase(north.north)
    await erase(north.ada)
    stored = str(await world.stored())
    assert str(north.north.id) not in stored
    assert str(north.ada.id) not in stored
    assert await seated(north) == GROUPS["north"][1:]


async def test_a_name_from_another_table_comes_with_a_button_to_seat_them(two):
    here, _ = two
    await here.gm.type("party effect", what="bless", who="Esk")
    await here.gm.press("Seat Esk")
    assert await seated(here) == ["Aldric", "Brenna", "Corin", "Esk"]


async def test_opening_a_table_says_what_it_did(runners):
    await runners.gm.type("party table")
    assert "is open" in (await runners.gm.press("Let players sit down")).private


async def test_of_fifty_gms_only_the_one_who_started_a_scene_is_called(runners):
    for n in range(49):
        await runners.gm.type("campaign gm", user=runners.arrive(f"gm{n}").member)
    refused = await runners.gm.type("campaign gm", user=runners.esk.member)
    assert "up to 50 GMs" in refused.private
    await runners.gm48.type("battle start", foes="20 goblins")
    assert runners.pings[-1] == ["gm48"]
    assert " and 40 more" in (await runners.esk.type("party show")).public


async def test_a_tables_attacks_neither_reach_nor_crowd_out_anothers(two, monkeypatch):
    monkeypatch.setattr("bot.table.scenes._FOES_ATTACKS_RECALLED", 2)
    here, there = two
    await here.aldric.type("combat attack", target="ogre", bonus=17, damage="1d4")
    for _ in range(2):
        await there.gm.type("combat attack", attacker="ogre", target="wolf", bonus=19)
    await here.gm.type("combat attack", attacker="ogre", target="wolf")
    assert "+6" in here.card.text  # its greatclub's
    await here.aldric.type("combat attack", target="ogre")
    assert "+17" in here.card.text


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("combat attack", {"attacker": "Aldric", "target": "Brenna"}),
        ("combat attack", {"attacker": "Della", "target": "goblin"}),
        ("combat wound", {"who": "Brenna"}),
    ],
)
async def test_combat_says_that_a_character_is_at_another_table(runners, command, options):
    await runners.gm.type("party table", who="Aldric, Esk")
    await runners.thread().gm.type("party table", who="Brenna, Della")
    assert "is not at this table" in (await runners.gm.type(command, **options)).private
    assert "SRD bestiary" in (await runners.gm.type("combat wound", who="Zorbo")).private
