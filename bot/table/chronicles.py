"""A campaign as a whole: read its story, export it, restore it."""

import asyncio
import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from bot.store import campaigns, creatures, history, journal, parties, people, scenes
from bot.store.campaigns import Campaign
from bot.store.database import Database, Rows
from bot.store.journal import Before
from bot.store.records import Placement, SceneRecord, record_of
from bot.table import archive
from bot.table.archive import Archive, Chapter, Contents, Entry, Role, Step
from bot.table.campaigns import MAX_GMS, found
from bot.table.seat import Caller, Seat, changing, take_seat

MAX_RECAPPED = 2000
# Only these few finished scenes take along what undo needs, which is most of a journal's bulk.
_UNDOABLE = 10


@dataclass(frozen=True)
class Past:
    began: int
    ended: int  # or was last played
    record: SceneRecord


@dataclass(frozen=True)
class Restored:
    seat: Seat
    scenes: int
    running_here: list[int]
    waiting: int  # scenes that were running in other channels


class Chronicles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def now(self) -> int:
        return self._database.now()

    async def story(self, caller: Caller, since: int) -> tuple[Seat, list[Past]]:
        """Give the scenes played since a time, as they ended. Only a GM gets the secret ones."""
        async with self._database.reading(caller.guild) as rows:
            seat = await take_seat(rows, caller)
            stored = await history.scenes(rows, seat.campaign.id, since, MAX_RECAPPED)

        def parsed() -> list[Past]:
            every = _as_they_ended(stored)
            return [past for past in every if seat.actor.gm or not past.record.scene.secret]

        return seat, await asyncio.to_thread(parsed)

    async def export(self, caller: Caller) -> tuple[Campaign, bytes, str]:
        async with self._database.reading(caller.guild) as rows:
            seat = await take_seat(rows, caller)
            seat.actor.must_be_gm()
            campaign = seat.campaign
            roles = await people.roles(rows, campaign.id)
            contents = Contents(
                name=campaign.name,
                gms=campaign.gms,
                settings=campaign.settings,
                last_character=await parties.last_id(rows, campaign.id),
                characters=seat.party.characters,
                creatures=tuple(await creatures.every(rows, campaign.id)),
                roles=tuple(Role(user=user, character=c, name=name) for user, c, name in roles),
            )
            stored = await history.scenes(rows, campaign.id)
            recent = min((row["id"] for row in stored[-_UNDOABLE:]), default=0)
            steps = await history.steps(rows, campaign.id, recent)
        return campaign, *await asyncio.to_thread(archive.write, contents, _entries(stored, steps))

    async def restore(self, caller: Caller, read: Archive, name: str | None) -> Restored:
        """Make a new campaign of a checked export. Every ID is new, so no other can be touched."""
        contents, steps = read.contents, await asyncio.to_thread(_stored_steps, read.chapters)
        async with changing(self._database, caller) as rows:
            campaign = await found(rows, caller, name or contents.name, contents.settings)
            gms = list(dict.fromkeys([caller.user, *contents.gms]))[:MAX_GMS]
            await campaigns.save(rows, campaign.but(gms=gms))
            await parties.next_id(rows, campaign.id, contents.last_character)
            await parties.save(rows, campaign.id, contents.party.but(characters=()), contents.party)
            await people.add_roles(
                rows, campaign.id, ((r.user, r.character, r.name) for r in contents.roles)
            )
            for creature in contents.creatures:
                await creatures.save(rows, campaign.id, creature)
            records = await _restore_scenes(rows, caller, campaign.id, read.chapters, steps)
            running = [record for record in records if not record.scene.over]
            here = [record.id for record in running if record.channel == caller.channel]
            return Restored(
                await take_seat(rows, caller), len(records), here, len(running) - len(here)
            )

    async def resume(self, caller: Caller) -> list[int]:
        """Bring a GM one channel's worth of restored scenes, if nothing is running here."""
        async with changing(self._database, caller) as rows:
            seat = await take_seat(rows, caller)
            if not seat.actor.gm or await scenes.running_in(rows, caller.channel):
                return []
            waiting = [r for r in await scenes.unfinished(rows, seat.campaign.id) if r.channel < 0]
            # What was played in a private thread carries on only in another.
            waiting = [r for r in waiting if r.audience is not None or caller.audience is None]
            resumed = [record.id for record in waiting if record.channel == waiting[0].channel]
            for scene_id in resumed:
                await scenes.resume(rows, scene_id, caller.channel, caller.audience)
            if resumed:
                await journal.add(rows, seat.campaign.id, caller.user, caller.interaction)
            return resumed


def _as_they_ended(stored: Sequence[sqlite3.Row]) -> list[Past]:
    # A moment is a time and a journal ID, which orders the steps of one second.
    placed: list[tuple[tuple[int, int], Past]] = []
    following: dict[int, tuple[tuple[int, int], int | None]] = {}  # by channel
    last_paused: dict[int, tuple[int, int]] = {}
    for row in reversed(stored):
        if (record := record_of(row)) is None:
            continue
        start, end = (row["began"], row["opening"]), (row["ended"], row["closing"])
        if not record.scene.beside:
            next_start, paused = following.get(record.channel, (end, None))
            if record.scene.on_hold:  # a fight that was left goes before what left it
                end = last_paused.get(record.id, end)
            elif paused != record.id:  # a late press on its card does not move it
                end = min(end, next_start)
            if record.interrupts and (record.interrupts not in last_paused or record.scene.sequel):
                last_paused[record.interrupts] = start
            following[record.channel] = start, record.interrupts
        placed.append((end, Past(start[0], end[0], record)))
    return [past for _, past in sorted(placed, key=lambda each: (each[0], each[1].record.id))]


def _entries(stored: Sequence[sqlite3.Row], steps: Sequence[sqlite3.Row]) -> Iterator[Entry]:
    def scene_of(step: sqlite3.Row) -> int:
        return int(step["scene_id"])

    journals = {key: list(its) for key, its in groupby(sorted(steps, key=scene_of), scene_of)}
    rooms: dict[int, int] = {}
    readable = {row["id"]: row for row in filter(record_of, stored)}
    for row in readable.values():
        yield Entry(
            id=row["id"],
            room=rooms.setdefault(row["channel_id"], len(rooms)),
            private=row["audience"] is None,
            interrupts=row["interrupts"] if row["interrupts"] in readable else None,
            kind=row["kind"],
            revision=row["revision"],
            state=json.loads(row["state"]),
            steps=tuple(map(_step, journals[row["id"]])),
        )


def _step(row: sqlite3.Row) -> Step:
    return Step(
        user=row["user_id"],
        at=row["at"],
        revision=row["revision"],
        events=json.loads(row["events"]),
        undone=row["undone"],
        before=row["before"] and Before.model_validate_json(row["before"]),
    )


async def _restore_scenes(
    rows: Rows,
    caller: Caller,
    campaign_id: int,
    chapters: Sequence[Chapter],
    steps: Sequence[tuple[int, dict[str, object]]],
) -> list[SceneRecord]:
    first = await rows.next_id(len(chapters))
    ids = {chapter.entry.id: first + n for n, chapter in enumerate(chapters)}
    # The channel that was busiest last becomes this one. The others get IDs that no channel has.
    shared = [chapter for chapter in chapters if not chapter.entry.private]
    latest = sorted(shared, key=lambda c: (not c.scene.over, not c.scene.beside))[-1:]
    channels = {chapter.entry.room: caller.channel for chapter in latest}

    def record(chapter: Chapter) -> SceneRecord:
        entry, scene = chapter.entry, chapter.scene
        return SceneRecord(
            id=ids[entry.id],
            campaign_id=campaign_id,
            channel=channels.setdefault(entry.room, -ids[entry.id]),
            scene=scene,
            revision=entry.revision,
            # A finished scene counts as shown, or each would be posted again.
            placement=Placement(revision=entry.revision * scene.over),
            audience=None if entry.private else caller.audience,
            interrupts=ids[entry.interrupts] if entry.interrupts else None,
        )

    records = list(map(record, chapters))
    await scenes.save(rows, *records)
    await history.add_steps(rows, campaign_id, (s | {"scene": ids[old]} for old, s in steps))
    return records


def _stored_steps(chapters: Sequence[Chapter]) -> list[tuple[int, dict[str, object]]]:
    stored = []
    for chapter in chapters:
        earlier = iter(chapter.earlier)
        for step in chapter.entry.steps:
            before = step.before and step.before.but(scene=next(earlier).model_dump(mode="json"))
            values = step.model_dump(include={"user", "at", "revision", "undone"})
            values |= {
                "events": json.dumps(step.events),
                "before": before and before.model_dump_json(),
            }
            stored.append((chapter.entry.id, values))
    return stored
