"""A campaign's whole past, for its recap, its export and erasure.

There can be a lot of it, so it comes as stored, to be parsed in a thread or a page at a time.
"""

import sqlite3
from collections.abc import AsyncIterator, Iterable, Mapping

from bot.store.database import OF_CAMPAIGN, Database, Rows
from bot.store.scenes import SOUND

_SCENES_A_PAGE = 10
_OF_PAGE = f"{OF_CAMPAIGN} AND scene_id BETWEEN :first AND :last"


async def scenes(rows: Rows, campaign_id: int, since: int = 0, most: int = -1) -> list[sqlite3.Row]:
    """List the newest scenes that were played since a time, oldest first.

    Each has the time and the journal ID of its first step, and of its last.
    """
    steps = f"FROM journal WHERE {OF_CAMPAIGN} AND scene_id = scenes.id ORDER BY revision"
    first, last = f"{steps} LIMIT 1", f"{steps} DESC LIMIT 1"
    found = await rows.run(
        f"""
        SELECT *,
            coalesce((SELECT at {first}), 0) AS began, coalesce((SELECT id {first}), 0) AS opening,
            coalesce((SELECT at {last}), 0) AS ended, coalesce((SELECT id {last}), 0) AS closing
        FROM scenes WHERE {OF_CAMPAIGN} AND {SOUND} AND ended >= :since
        ORDER BY id DESC LIMIT :most
        """,
        campaign=campaign_id,
        since=since,
        most=most,
    )
    return found[::-1]


async def steps(rows: Rows, campaign_id: int, undoable_from: int) -> list[sqlite3.Row]:
    """List the journal's entries for scenes, with what undo needs only from one scene on."""
    return await rows.run(
        f"""
        SELECT id, scene_id, revision, user_id, at, events, undone,
            CASE WHEN NOT undone AND (scene_id >= :from OR scene_id IN
                (SELECT id FROM scenes WHERE {OF_CAMPAIGN} AND status != 'ended'))
            THEN before END AS before
        FROM journal WHERE {OF_CAMPAIGN} AND scene_id IS NOT NULL ORDER BY id
        """,
        **{"campaign": campaign_id, "from": undoable_from},
    )


async def pages(database: Database, guild: int, campaign_id: int) -> AsyncIterator[tuple[int, int]]:
    """Give the first and last IDs of a few scenes at a time, so that others can play between."""
    last = 0
    while True:
        async with database.reading(guild) as rows:
            found = await rows.run(
                f"SELECT id FROM scenes WHERE {OF_CAMPAIGN} AND id > :last ORDER BY id LIMIT :most",
                campaign=campaign_id,
                last=last,
                most=_SCENES_A_PAGE,
            )
        if not found:
            return
        yield found[0]["id"], (last := found[-1]["id"])


async def wear_away(database: Database, guild: int, campaign_id: int) -> None:
    """Delete the past of a campaign that is about to go. All at once would stall every server."""
    ended = f"SELECT id FROM scenes WHERE {OF_CAMPAIGN} AND status = 'ended'"
    ended += " AND id BETWEEN :first AND :last"
    async for first, last in pages(database, guild, campaign_id):
        async with database.writing(guild) as rows:
            for change in (
                f"DELETE FROM journal WHERE {OF_CAMPAIGN} AND scene_id IN ({ended})",
                "UPDATE scenes SET interrupts = NULL"
                f" WHERE guild_id = :guild AND interrupts IN ({ended})",
                f"DELETE FROM scenes WHERE guild_id = :guild AND id IN ({ended})",
            ):
                await rows.write(change, campaign=campaign_id, first=first, last=last)


async def between(
    rows: Rows, campaign_id: int, first: int, last: int
) -> tuple[list[sqlite3.Row], list[sqlite3.Row]]:
    """Give the scenes in a range of IDs, and their steps."""
    span = {"campaign": campaign_id, "first": first, "last": last}
    stored = await rows.run(
        f"SELECT * FROM scenes WHERE {OF_CAMPAIGN} AND id BETWEEN :first AND :last", **span
    )
    return stored, await rows.run(
        f"SELECT id, scene_id, user_id, events FROM journal WHERE {_OF_PAGE} ORDER BY id", **span
    )


async def add_steps(rows: Rows, campaign_id: int, each: Iterable[Mapping[str, object]]) -> None:
    await rows.run_each(
        """
        INSERT INTO journal (guild_id, campaign_id, scene_id, revision, user_id, at, events, before,
            undone)
        VALUES (:guild, :campaign, :scene, :revision, :user, :at, :events, :before, :undone)
        """,
        ({**step, "campaign": campaign_id} for step in each),
    )


async def reword_steps(rows: Rows, events: Mapping[int, str]) -> None:
    await rows.run_each(
        "UPDATE journal SET events = :events WHERE id = :id AND guild_id = :guild",
        ({"id": step, "events": reworded} for step, reworded in events.items()),
    )


async def blank(rows: Rows, scene_id: int) -> None:
    await rows.run(
        "UPDATE scenes SET state = '', loss = NULL WHERE guild_id = :guild AND id = :id",
        id=scene_id,
    )


async def forbid_undo(rows: Rows, campaign_id: int, first: int, last: int) -> None:
    await rows.run(
        f"UPDATE journal SET before = NULL WHERE {_OF_PAGE} AND before IS NOT NULL",
        campaign=campaign_id,
        first=first,
        last=last,
    )
