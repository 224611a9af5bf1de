"""Erase one user from one campaign.

A long past takes seconds to go through, so it is done a page at a time, with other tables playing
in between. The user stays in `people` to the last, so asking again finishes a broken-off erasure.
"""

import json
from dataclasses import replace

from bot.store import campaigns, deadlines, history, people, scenes
from bot.store.database import Database, Rows
from bot.store.records import record_of
from bot.table.commit import commit_party
from bot.table.redaction import Redaction, typed_in
from bot.table.seat import Caller, nobodys_seat


class Erasure:
    def __init__(self, database: Database, guild: int, campaign_id: int, user: int) -> None:
        self._database = database
        self._guild = guild
        self._campaign_id = campaign_id
        self._user = user

    async def carry_out(self) -> list[int]:
        """Erase, and list the scenes that go on without them."""
        async with self._database.writing(self._guild) as rows:
            characters, names = await self._leave(rows)
        redaction = Redaction(self._user, names, await self._their_words())
        async for first, last in history.pages(self._database, self._guild, self._campaign_id):
            async with self._database.writing(self._guild) as rows:
                await self._redact(rows, redaction, first, last)
                # Undo would bring it all back.
                await history.forbid_undo(rows, self._campaign_id, first, last)
        async with self._database.writing(self._guild) as rows:
            await people.forget(rows, self._campaign_id, self._user, characters)
            running = await scenes.unfinished(rows, self._campaign_id)
            await scenes.outdate(rows, [record.id for record in running])
            return [record.id for record in running]

    async def _leave(self, rows: Rows) -> tuple[set[int], set[str]]:
        """Take the user out of the party and the GMs, and give their characters' IDs and names."""
        user, campaign = self._user, await campaigns.get(rows, self._campaign_id)
        seat, roles = await nobodys_seat(rows, campaign), await people.roles(rows, campaign.id)
        party = seat.party
        rest = party.but(characters=party.where(lambda character: character.player != user))
        # One that has been handed on is no longer theirs, even if it has been removed since.
        theirs = {c for player, c, _ in roles if player == user and rest.find(c) is None}
        theirs -= {c for player, c, _ in roles if player != user and party.find(c) is None}
        await commit_party(rows, Caller.nobody(rows.guild), seat, rest)
        await campaigns.save(rows, campaign.but(gms=[gm for gm in campaign.gms if gm != user]))
        names = {name for _, c, name in roles if c in theirs}
        return theirs, names - {character.name for character in rest.characters}

    async def _their_words(self) -> set[str]:
        """Words are copied on, into a helper's answer or the next scene, so first use counts."""
        authors: dict[str, int] = {}
        async for first, last in history.pages(self._database, self._guild, self._campaign_id):
            async with self._database.reading(self._guild) as rows:
                stored, steps = await history.between(rows, self._campaign_id, first, last)
            states = {row["id"]: json.loads(row["state"]) for row in filter(record_of, stored)}
            typed = [(step, list(typed_in(json.loads(step["events"])))) for step in steps]
            later = {(step["scene_id"], text) for step, texts in typed for text in texts}
            for step, texts in typed:
                # Whoever took its first step set it up, but for what a step has changed since.
                state = states.pop(step["scene_id"], {})
                set_up = typed_in({key: state.get(key) for key in ("situation", "about")})
                for text in [*(t for t in set_up if (step["scene_id"], t) not in later), *texts]:
                    authors.setdefault(text, step["user_id"])
        return {text for text, author in authors.items() if author == self._user}

    async def _redact(self, rows: Rows, redaction: Redaction, first: int, last: int) -> None:
        stored, steps = await history.between(rows, self._campaign_id, first, last)
        for row in stored:
            if (record := record_of(row)) is None:  # so nobody can say what is in it
                await history.blank(rows, row["id"])
                continue
            state = json.loads(row["state"])
            if (redacted := redaction.of(state)) != state:
                await scenes.save(
                    rows, replace(record, scene=record.scene.model_validate(redacted))
                )
            if record.deadlines:
                kept = {
                    key: d.but(users=set(d.users) - {self._user})
                    for key, d in record.deadlines.items()
                }
                await deadlines.save(rows, record.id, kept)
        events = {step["id"]: json.loads(step["events"]) for step in steps}
        reworded = {step: new for step, old in events.items() if (new := redaction.of(old)) != old}
        await history.reword_steps(rows, {step: json.dumps(new) for step, new in reworded.items()})
