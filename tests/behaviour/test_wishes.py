"""Wishes about death: who sets them, who is reminded of them, and who never sees them."""

import pytest

from bot.table.seat import Caller
from tests import messages

END, SPARE = "Holding the *bridge*", "Wren the bard"


@pytest.fixture
async def table(game):
    await game.campaign({"Aldric": "12", "Esk": "12"})
    await game.esk.press("My character")
    await game.esk.press("Wishes")
    await game.esk.submit(death="Only a dramatic death", end=END, spare=SPARE)
    return game


async def esk(game):
    return (await game.party()).characters[1]


async def test_a_player_records_wishes_and_takes_them_back(table):
    assert r"Holding the \*bridge\*" in table.esk.last.private
    form = (await table.esk.press("Wishes")).form
    assert messages.inputs(form)["spare"]["value"] == SPARE
    await table.esk.submit(death="Not said", end="")
    assert (await esk(table)).wishes.model_dump() == {"death": None, "end": "", "spare": SPARE}


async def test_a_form_left_open_keeps_what_was_changed_meanwhile(table):
    opened = await table.esk.press("Wishes")
    await table.gm.type("party show", character="Esk")
    await table.gm.press("Wishes")
    await table.gm.submit(death="Accepts a death by the dice")
    await table.esk.submit(opened, spare="Tam")
    assert (await esk(table)).wishes.model_dump() == {"death": "dice", "end": END, "spare": "Tam"}


async def test_a_public_button_means_ones_own_character_and_answers_privately(table):
    await table.gm.type("escape propose")
    button = "wishes?campaign=1&scene=2"
    await table.esk.send_id(button, on=table.card)
    assert SPARE in (await table.esk.submit(end="Old age")).private
    await table.gm.send_id(button, on=table.card)
    assert "Esk" in (await table.gm.choose("Whose wishes?", "Esk")).form["title"]
    assert SPARE not in table.public_text


async def test_no_other_player_sees_them(table):
    theirs = table.esk.screen("Wishes").button("Wishes")["custom_id"]
    await table.gm.type("party edit", character="Esk", hp="0")
    await table.flee()
    await table.gm.type("scene end")
    await table.gm.type("exhaustion status", post=True)
    await table.gm.type("campaign recap", post=True)
    other = table.aldric
    assert not (await other.send_id(theirs)).form
    await other.press("GM")
    await other.type("party show", character="Esk")
    await other.type("party show")
    await other.type("campaign export")
    files = [(await other.type(command)).files for command in ("party export", "campaign recap")]
    assert all(files)
    assert await other.suggestions("party show", "character", "wren") == []
    caller = Caller(table.guild.id, table.channel.id, other.id, 0)
    party = (await table.env.bot.table.campaigns.seat(caller)).party_as_seen
    seen = repr([files, party, [message.text for message in table.seen_by(other.id)]])
    assert not any(secret in seen for secret in ("Holding", SPARE, "dramatic", "death's door"))


async def test_the_panel_lists_whoever_is_present_and_near_death(table):
    await table.flee()
    assert "death's door" not in (await table.gm.press("GM")).private
    await table.esk.type("party edit", hp="0")
    await table.aldric.type("exhaustion set", level=5)
    panel = (await table.gm.press("GM")).private
    assert "**Esk**, unconscious: **Only a dramatic death**" in panel
    assert "**Aldric** (exhaustion 5)" in panel
    await table.esk.type("party away")
    assert SPARE not in (await table.gm.press("GM")).private


async def test_the_gm_is_reminded_on_bringing_someone_near_death(table):
    gm = table.gm
    await gm.type("party show", character="Esk")
    await gm.press("Correct HP")
    assert "**Esk**, unconscious: **Only a dramatic" in (await gm.submit(hp="0")).private
    assert "death's door" not in (await gm.type("party edit", character="Esk", hp="1")).private
    assert SPARE not in (await gm.type("exhaustion set", who="Esk", level=4)).private
    assert SPARE in (await gm.type("exhaustion set", who="Esk", level=5)).private
    felled = (await gm.type("party edit", character="Aldric", hp="0")).private
    assert "**Aldric** (unconscious) may die. Ask what death the player would accept" in felled
    assert SPARE not in felled


async def test_a_whole_party_at_deaths_door_is_listed_in_full(game):
    await game.campaign({f"Hero{n}": "5" for n in range(20)})
    caller = Caller(game.guild.id, game.channel.id, game.gm.id, None)
    wordy = {"death": "dice", "end": "e" * 200, "spare": "s" * 200}
    await game.env.bot.table.parties.edit_all(caller, None, wordy)
    await game.flee()
    told = (await game.gm.type("exhaustion set", who="everyone", level=5)).private
    for shown in (told, (await game.gm.press("GM")).private):
        assert shown.count("Accepts a death by the dice") == 20


async def test_importing_again_keeps_wishes_kit_and_rank(table):
    caller = Caller(table.guild.id, table.channel.id, table.gm.id, None)
    await table.env.bot.table.parties.edit(caller, "Esk", {"rank": 2, "kit": {"folk": "elf"}})
    was = await esk(table)
    await table.esk.upload("party import", "name,level,max hp\nEsk,2,20")
    await table.esk.press("Save")
    now = await esk(table)
    assert (now.level, now.wishes, now.kit.folk, now.rank) == (2, was.wishes, "elf", 2)


@pytest.mark.parametrize("how", ["edit", "no player", "import"])
async def test_they_do_not_change_hands_with_the_character(table, how):
    heir = table.aldric.member
    if how == "import":
        await table.gm.upload("party import", "name,level,max hp\nEsk,1,12", player=heir)
        await table.gm.press("Save")
    else:
        to = {"player": heir} if how == "edit" else {"no_player": True}
        await table.gm.type("party edit", character="Esk", **to)
    assert (await esk(table)).wishes.model_dump() == {"death": None, "end": "", "spare": ""}


async def test_the_gms_own_are_not_handed_out_either(table):
    await table.gm.type("party add", name="Tam", level=1, hp="5")
    await table.gm.press("Wishes")
    await table.gm.submit(end="Unmasked as the traitor")
    await table.gm.press("Hand to a player")
    await table.gm.submit(**{"3": table.aldric.member})
    sheet = await table.aldric.type("party show", character="Tam")
    assert f"<@{table.aldric.id}>" in sheet.private
    assert "traitor" not in sheet.private


async def test_naming_the_same_player_again_keeps_them(table):
    await table.gm.type("party edit", character="Esk", player=table.esk.member)
    assert (await esk(table)).wishes.spare == SPARE


async def test_erasure_leaves_no_trace_of_them(table):
    await table.flee()
    await table.esk.press("Correct HP")
    await table.esk.submit(hp="3")  # a step, which keeps the character for undo
    await table.gm.type("party edit", character="Esk", player=table.aldric.member)
    await table.esk.type("privacy")
    await table.esk.press("Erase my data")
    await table.esk.press("Erase in this server")
    assert SPARE not in repr(await table.stored())
