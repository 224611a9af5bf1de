"""Exporting a campaign, and restoring it."""

import gzip
import json
from pathlib import Path

import pytest

from bot.sheets import document
from tests.behaviour.driver import Game

FORMATS = Path(__file__).parents[1] / "store/formats"


async def export(game):
    [data] = (await game.gm.type("campaign export")).files.values()
    return data


async def another_server(game):
    """Give a server with the same people in it."""
    there = Game(game.env)
    for name, person in game.people.items():
        there.people[name] = type(person)(there, there.guild.add_member(person.member.user))
    await game.env.settle()
    return there


@pytest.fixture
async def played(runners):
    """A campaign with an escape behind it, a secret, and an evasion half rolled."""
    await runners.set("Pace", "By post, 24 hours")
    await runners.gm.type("foe add", name="Mire Hag", cr="3")
    await runners.gm.type("morale check", foes="Mire Hag", secret=True)
    await runners.flee()
    await runners.brenna.retreat("Assisted", other="Aldric", words="Wait for me")
    await runners.aldric.press("Agree")
    for name in ("Aldric", "Corin", "Della", "Esk"):
        await runners.behind_the_screen("Let out for free", name)
    await runners.gm.press("Give chase")
    await runners.gm.press("Evasion")
    await runners.behind_the_screen("Stick together")
    await runners.roll(aldric=15, brenna=15)
    return runners


def without_ids(data):
    found = json.loads(data)
    ids = {scene["id"]: n for n, scene in enumerate(found["scenes"])}
    for scene in found["scenes"]:
        scene["id"] = ids[scene["id"]]
        for state in [
            scene["state"],
            *(s["before"]["scene"] for s in scene["steps"] if s["before"]),
        ]:
            state["follows"] = None
    return found


async def test_a_campaign_moves_whole(played):
    data, there = await export(played), await another_server(played)
    await there.gm.type("campaign start", name="Already here")
    there = there.elsewhere(there.guild.create_text_channel("new"))
    assert "Restored, with 3 scenes" in (await there.gm.upload("campaign restore", data)).public
    assert without_ids(await export(there)) == without_ids(data)
    assert await there.party() == await played.party()
    recaps = [(await game.gm.type("campaign recap")).files for game in (played, there)]
    assert recaps[0] == recaps[1]
    assert "Mire Hag" not in there.public_text


async def test_its_scene_goes_on_and_can_be_undone(played):
    there = await another_server(played)
    await there.gm.upload("campaign restore", await export(played))
    assert there.pings[-1] == ["corin", "della", "esk"]
    await there.gm.type("scene undo")
    await there.roll(brenna=2, corin=2, della=15, esk=15)
    assert "Step 2: sneak out" in there.card.text
    assert "⏳ **Esk**" in played.card.text


async def test_scenes_of_other_channels_wait_to_be_resumed(played):
    await played.thread().gm.type("chase footrace", foes="a wolf")
    await played.thread(private=True).gm.type("check one", character="Esk", skill="Stealth")
    there = await another_server(played)
    assert "2 scenes" in (await there.gm.upload("campaign restore", await export(played))).public
    assert "Footrace" in there.card.text
    thread, aside = there.thread(), there.thread(private=True)
    assert "No scene" in (await thread.esk.type("scene show")).private
    await thread.gm.type("scene show")
    await thread.roll(esk=15)
    assert "No scene" in (await there.thread().gm.type("scene show")).private
    await aside.gm.type("scene show")
    assert "Single roll" in aside.card.text


async def test_a_restore_leaves_the_campaign_that_it_came_from_alone(played):
    await played.env.bot.painter.wall.save()
    data, before = await export(played), await played.stored()
    assert "already plays" in (await played.gm.upload("campaign restore", data)).private
    there = played.elsewhere(played.guild.create_text_channel("copy"))
    assert "another `name`" in (await there.gm.upload("campaign restore", data)).private
    assert await played.stored() == before
    await there.esk.upload("campaign restore", data, name="A copy")
    after = await played.stored()
    for table in before.keys() - {"guilds"}:
        assert set(before[table]) <= set(after[table])
    assert "Only a GM" in (await played.esk.type("scene end")).private


async def test_a_name_that_play_has_cut_short_is_no_sign_of_tampering(runners):
    await runners.gm.type("foe add", name="Sworn Knight of the Orchid Way", cr="1")
    await runners.gm.type("party edit", character="Esk", flaw="cafe\u200b\u0301")
    await runners.gm.type("chase footrace", foes="3 Sworn Knight of the Orchid Way")
    there = await another_server(runners)
    assert "Restored" in (await there.gm.upload("campaign restore", await export(runners))).public


async def test_only_a_gm_may_export(played):
    refused = await played.esk.type("campaign export")
    assert "Only a GM" in refused.private
    assert not refused.files


async def test_a_big_campaign_is_compressed_to_fit_an_upload(played, monkeypatch):
    plain = await export(played)
    monkeypatch.setattr(document, "MAX_BYTES", len(plain) - 1)
    [(name, data)] = (await played.gm.type("campaign export")).files.items()
    assert name == "the-goblin-road.rearguard.json.gz"
    assert gzip.decompress(data) == plain
    there = await another_server(played)
    assert "Restored" in (await there.gm.upload("campaign restore", data)).public


def changed(path, value):
    def change(found):
        *way, last = (int(p) if p.lstrip("-").isdigit() else p for p in path.split("."))
        part = found
        for step in way:
            part = part[step]
        part[last] = value(found) if callable(value) else value
        return json.dumps(found)

    return change


TAMPERED = {
    "characters.0.hp": 500,
    "characters.0.level": 99,
    "characters.0.id": 2,
    "characters.4.id": 77,
    "characters.0.name": "brenna",
    "characters.1.name": "Two\nlines",
    "characters.0.player": 2**64,
    "characters.1.player": -5,
    "characters.0.stamina.wind.spent": "1e999999999",
    "characters.1.stamina.wind.spent": "1/0",
    "characters.2.stamina.winded": 3,
    "characters.0.guild_id": 1,
    "creatures.0.cr": "999",
    "settings.pace": "1s",
    "gms": ["@everyone"],
    "scenes.0.kind": "duel",
    "scenes.0.id": lambda found: found["scenes"][1]["id"],
    "scenes.0.steps": [],
    "scenes.1.state.stage": "vote",  # two scenes would run in one channel
    "scenes.1.state.progress.out.0.words": "x" * 5000,
    "scenes.1.steps.1.events": [{"event": "coup"}],
    "scenes.2.state.secret": True,
    "scenes.2.state.verdicts": [
        {"beat": 0, "move": "teleport", "passed": [], "failed": [], "success": True}
    ],
    "scenes.2.state.situation.foes.0.count": 10**6,
    "scenes.2.state.round.rolls.0.roll.faces": [99],
    "scenes.2.steps.-1.before.scene.beat": "soon",
}


async def test_a_tampered_export_changes_nothing(played):
    data, there = await export(played), await another_server(played)
    before, said = await played.stored(), {}
    for path, value in TAMPERED.items():
        answer = await there.gm.upload("campaign restore", changed(path, value)(json.loads(data)))
        said[path] = "changed or damaged" in answer.private
        assert await played.stored() == before, path
    assert said == dict.fromkeys(TAMPERED, True)


async def test_other_files_are_told_apart(game):
    fixture = (FORMATS / "export-1.json").read_bytes()
    causes = {
        b"Name,HP\nAldric,12": "not a campaign export",
        b'{"name": "Aldric"}': "not a campaign export",
        b"": "not a campaign export",
        fixture[:5000]: "cut short",
        gzip.compress(fixture)[:500]: "damaged",
        fixture.replace(b'"version":1', b'"version":2'): "newer Rearguard",
        b'{"a":' * 100 + b"1" + b"}" * 100: "nested",
        gzip.compress(b"{" + b" " * 33 * 2**20, 1): "larger than 32 MB",
        b"{" + b" " * 8 * 2**20: "larger than 8 MB",
    }
    for data, cause in causes.items():
        assert cause in (await game.gm.upload("campaign restore", data)).private
    assert await game.stored() == {}
    assert "`/campaign restore`" not in (await game.gm.upload("campaign restore", fixture)).private
    assert "`/campaign restore`" in (await game.gm.upload("party import", fixture)).private
