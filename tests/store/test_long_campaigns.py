"""An evening's play asks no more of the database after years of it."""

from bot.rules.aside.drinking import Drinking
from bot.rules.aside.morale_check import MoraleCheck
from bot.rules.escape.scene import Escape
from bot.table import Table
from bot.table.dice import SeededDice
from tests.store.keeping import caller, numbers

OLD_SCENES = 2000


async def an_evening(table):
    scenes = table.scenes
    [drink] = (await scenes.start(caller(), Drinking, None, None, None)).outdated
    await scenes.stop(caller(), drink)
    await scenes.look(caller())
    await scenes.arena(caller(), recall=True)
    await scenes.undo(caller())
    await scenes.stop(caller(), drink)
    [escape] = (await scenes.start(caller(), Escape, "an ogre", None, None)).outdated
    await table.parties.correct(caller(), 1, {"hp": "4"})
    await scenes.play(caller(), escape, 1, {"do": "retreat", "retreat": "brave", "character": "1"})
    await scenes.undo(caller())
    await scenes.stop(caller())


async def test_no_everyday_query_walks_through_a_campaigns_old_scenes(database):
    table, steps = Table(database, SeededDice(0)), []
    await table.campaigns.start(caller(), "Test", "2014")
    await table.parties.add(caller(), {"name": "Ann", "level": 1, "hp": "5"})
    await table.scenes.start(caller(), MoraleCheck, "4 goblins", None, None)
    await database.across_guilds(
        f"""
        INSERT INTO scenes (guild_id, id, campaign_id, channel_id, kind, state, status, beside,
            prompt, revision, undo_prompt, undo_revision)
        SELECT guild_id, id + i, campaign_id, channel_id, kind, state, status, beside, 1, 1, 0, 0
        FROM scenes, ({numbers(OLD_SCENES)})
        """
    )
    await database.across_guilds(f"UPDATE guilds SET last_id = last_id + {OLD_SCENES}")
    await table.scenes.look(caller())

    # Walking past a row takes SQLite at least three instructions.
    await database._shared.connection.set_progress_handler(lambda: steps.append(1), OLD_SCENES)
    database._shared.reader.set_progress_handler(lambda: steps.append(1), OLD_SCENES)
    await an_evening(table)
    assert len(steps) < 3
