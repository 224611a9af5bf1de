"""Erase a user's data when they ask, and a server's once it has done without the bot for long."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.store import campaigns, guilds, history, parties, people, previews
from bot.store.campaigns import Campaign
from bot.store.database import Database, Rows
from bot.store.records import SceneRecord
from bot.table.campaigns import dissolve
from bot.table.erasure import Erasure
from bot.table.imports import PREVIEW_SECONDS
from bot.table.seat import Caller

DAYS_KEPT = 30


@dataclass(frozen=True)
class Presence:
    """What one campaign holds of a user."""

    campaign: Campaign
    characters: tuple[str, ...]
    gm: bool
    only_gm: bool
    # Nobody else is a GM of it or has a character in it, so it goes when they do.
    alone: bool


@dataclass(frozen=True)
class Erased:
    outdated: list[tuple[int, int]]  # scenes that go on without them, by guild and ID
    deleted: list[tuple[int, list[SceneRecord]]]  # by guild, those of campaigns that went with them


class Privacy:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def presence(self, caller: Caller) -> list[Presence]:
        async with self._database.reading(caller.guild) as rows:
            return [
                await _presence(rows, c, caller.user)
                for c in await people.campaigns_of(rows, caller.user)
            ]

    async def erase(self, caller: Caller, *, everywhere: bool) -> Erased:
        """Erase the caller's data. Doing so twice is harmless, so it leaves no journal entry."""
        erased = Erased([], [])
        found = await people.guilds_of(self._database, caller.user)
        for guild in (guild for guild in found if everywhere or guild == caller.guild):
            async with self._database.reading(guild) as rows:
                campaign_ids = await people.campaigns_of(rows, caller.user)
            for campaign_id in campaign_ids:
                await self._erase(guild, campaign_id, caller.user, erased)
        await self._database.shred()
        return erased

    async def _erase(self, guild: int, campaign_id: int, user: int, erased: Erased) -> None:
        async with self._database.reading(guild) as rows:
            if campaign_id not in await people.campaigns_of(rows, user):
                return  # a second press, or a deletion, got there first
            alone = (await _presence(rows, campaign_id, user)).alone
        if alone:
            erased.deleted.append((guild, await dissolve(self._database, guild, campaign_id)))
            return
        running = await Erasure(self._database, guild, campaign_id, user).carry_out()
        erased.outdated.extend((guild, scene_id) for scene_id in running)

    async def note_presence(self, guild: int, *, present: bool) -> None:
        async with self._database.writing(guild) as rows:
            await (guilds.come_back if present else guilds.leave)(rows)

    async def take_attendance(self, is_present: Callable[[int], bool]) -> None:
        """Catch up with the servers that have removed or added the bot without its being told."""
        for guild, left_at in (await guilds.every(self._database)).items():
            if is_present(guild) != (left_at is None):
                await self.note_presence(guild, present=is_present(guild))

    async def sweep(self) -> None:
        await previews.expire(self._database, self._database.now() - PREVIEW_SECONDS)
        cutoff = self._database.now() - DAYS_KEPT * 24 * 3600
        for guild in await guilds.gone_since(self._database, cutoff):
            async with self._database.reading(guild) as rows:
                doomed = await campaigns.every(rows) if await guilds.has_gone(rows, cutoff) else []
            for campaign in doomed:
                await history.wear_away(self._database, guild, campaign.id)
            async with self._database.writing(guild) as rows:
                await guilds.erase(rows, cutoff)
            await self._database.shred()


async def _presence(rows: Rows, campaign_id: int, user: int) -> Presence:
    campaign, party = await campaigns.get(rows, campaign_id), await parties.get(rows, campaign_id)
    others = {*campaign.gms, *(character.player for character in party.characters)} - {user, None}
    only_gm = campaign.gms == (user,)
    theirs = tuple(character.name for character in party.characters if character.player == user)
    return Presence(campaign, theirs, user in campaign.gms, only_gm, alone=only_gm and not others)
