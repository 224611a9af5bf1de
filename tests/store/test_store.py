import asyncio
import os
import sqlite3
from contextlib import closing

import pytest

from bot.rules.escape.scene import Escape
from bot.store.database import DatabaseError, check_database, open_database
from bot.table import Table
from bot.table.dice import FairDice
from bot.table.seat import Caller, Replayed


async def test_concurrent_transactions_do_not_mix(database):
    async def count():
        async with database.writing(1) as rows:
            return await rows.next_id()

    assert sorted(await asyncio.gather(*(count() for _ in range(200)))) == list(range(1, 201))


async def test_a_cancelled_transaction_leaves_nothing_behind(database):
    begun = asyncio.Event()

    async def stall():
        async with database.writing(1) as rows:
            await rows.next_id()
            begun.set()
            await asyncio.Event().wait()

    task = asyncio.create_task(stall())
    await begun.wait()
    task.cancel()
    async with database.writing(1) as rows:
        assert await rows.next_id() == 1


async def test_a_statement_must_name_its_guild(database):
    async with database.reading(1) as rows:
        with pytest.raises(ValueError, match="not scoped"):
            await rows.run("SELECT * FROM scenes")


async def test_commits_are_durable(database):
    [(synchronous,)] = await database.across_guilds("PRAGMA synchronous")
    [(mode,)] = await database.across_guilds("PRAGMA journal_mode")
    assert (synchronous, mode) == (2, "wal")


async def test_an_interaction_is_applied_once(database):
    table = Table(database, FairDice())

    def caller(interaction):
        return Caller(guild=1, channel=1, user=1, interaction=interaction)

    await table.campaigns.start(caller(1), "Test", "2014")
    await table.parties.add(caller(2), {"name": "Ann", "level": 1, "hp": "5"})
    [scene] = (await table.scenes.start(caller(3), Escape, None, None, None)).outdated
    await table.parties.correct(caller(4), 1, {"hp": "4"})
    await table.scenes.play(
        caller(5), scene, 1, {"do": "retreat", "retreat": "brave", "character": "1"}
    )
    await table.scenes.undo(caller(6))
    with pytest.raises(Replayed):
        await table.scenes.undo(caller(6))
    assert (await table.campaigns.seat(caller(7))).party.get(1).hp == 4


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE theirs (a)", "another program"),
        ("PRAGMA user_version = 99", "a newer Rearguard"),
    ],
)
async def test_a_database_that_is_not_ours_to_write_is_refused_untouched(tmp_path, script, cause):
    path = tmp_path / "other.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    before = path.read_bytes()
    with pytest.raises(DatabaseError, match=cause):
        await check_database(path)
    with pytest.raises(DatabaseError, match=cause):
        async with open_database(path):
            pass
    assert path.read_bytes() == before


async def test_a_read_only_file_is_refused(tmp_path):
    path = tmp_path / "locked.db"
    path.touch(0o444)
    if os.access(path, os.W_OK):
        pytest.skip("root can write any file")
    with pytest.raises(DatabaseError, match="not writable"):
        await check_database(path)
    assert not path.with_suffix(".db-shm").exists()
