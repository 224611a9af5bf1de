"""Start campaigns, and change their channels, GMs and settings."""

from dataclasses import dataclass

from bot.rules import names
from bot.rules.refusal import BadInput, Reason, Refusal
from bot.rules.settings import Edition, Settings
from bot.store import campaigns, journal, scenes
from bot.store.campaigns import Campaign
from bot.store.database import Database, Rows
from bot.table.seat import Caller, Seat, changing, reading_a_button, take_seat

MAX_CAMPAIGNS = 100
MAX_CAMPAIGN_NAME = 60
MAX_GMS = 10


class CampaignReason(Reason):
    TAKEN = "{name} already plays in this channel. Start yours in another channel or a thread."
    NAME_TAKEN = (
        "This server already has a campaign called {name}. `/campaign link` brings it here."
    )
    TOO_MANY = f"A server holds up to {MAX_CAMPAIGNS} campaigns."
    NOT_IN_CHARGE = "Only a GM of {name}, or someone with Manage Server, can do that."
    NONE_TO_LINK = "You are not the GM of any campaign here. `/campaign start` begins one."
    WHICH = "Which campaign? Give `campaign`: {options}."
    MID_SCENE = "A scene is running in that channel. Finish it or use `/scene end` first."
    NOT_LINKED = "That channel is not linked to a campaign of its own."
    LAST_GM = "A campaign needs a GM. Add another before removing this one."
    TOO_MANY_GMS = f"A campaign has up to {MAX_GMS} GMs."


@dataclass(frozen=True)
class Overview:
    campaign: Campaign
    channels: list[int]
    losses: list[str]


class Campaigns:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def seat(self, caller: Caller) -> Seat:
        async with self._database.reading(caller.guild) as rows:
            return await take_seat(rows, caller)

    async def overview(self, caller: Caller) -> Overview:
        async with self._database.reading(caller.guild) as rows:
            campaign = (await take_seat(rows, caller)).campaign
            channels = await campaigns.channels(rows, campaign.id)
            return Overview(campaign, channels, await scenes.losses(rows, campaign.id))

    async def linkable(self, caller: Caller) -> list[Campaign]:
        async with self._database.reading(caller.guild) as rows:
            return await _linkable(rows, caller)

    async def start(self, caller: Caller, name: str, edition: Edition) -> Seat:
        name = names.tidy(name, "campaign's name", MAX_CAMPAIGN_NAME, required=True)
        async with changing(self._database, caller) as rows:
            if here := await campaigns.at(rows, caller.channel):
                raise Refusal(CampaignReason.TAKEN, name=here.name)
            existing = await campaigns.every(rows)
            if len(existing) >= MAX_CAMPAIGNS:
                raise Refusal(CampaignReason.TOO_MANY)
            if any(other.name.casefold() == name.casefold() for other in existing):
                raise BadInput(CampaignReason.NAME_TAKEN, name=name)
            settings = Settings(edition=edition)
            campaign = Campaign(
                id=await rows.next_id(), name=name, gms=(caller.user,), settings=settings
            )
            await _save(rows, caller, campaign)
            await campaigns.link(rows, caller.channel, campaign.id)
            return await take_seat(rows, caller)

    async def link(self, caller: Caller, name: str | None, channel: int) -> Campaign:
        async with changing(self._database, caller) as rows:
            mine = {campaign.name: campaign for campaign in await _linkable(rows, caller)}
            if not mine:
                raise Refusal(CampaignReason.NONE_TO_LINK)
            if name is None and len(mine) > 1:
                raise Refusal(CampaignReason.WHICH, options=names.options(list(mine)))
            campaign = names.pick(name or next(iter(mine)), mine, "campaign of yours")
            if (current := await campaigns.at(rows, channel)) and current != campaign:
                await _require_releasable(rows, caller, current, channel)
            await campaigns.link(rows, channel, campaign.id)
            return await _save(rows, caller, campaign)

    async def unlink(self, caller: Caller, channel: int) -> Campaign:
        async with changing(self._database, caller) as rows:
            if (campaign := await campaigns.at(rows, channel)) is None:
                raise Refusal(CampaignReason.NOT_LINKED)
            await _require_releasable(rows, caller, campaign, channel)
            await campaigns.unlink(rows, channel)
            return await _save(rows, caller, campaign)

    async def set_gm(self, caller: Caller, user: int, *, gm: bool) -> Campaign:
        async with changing(self._database, caller) as rows:
            campaign = (await take_seat(rows, caller)).campaign
            _require_charge(caller, campaign)
            gms = [other for other in campaign.gms if other != user] + [user] * gm
            if not gms:
                raise Refusal(CampaignReason.LAST_GM)
            if len(gms) > MAX_GMS:
                raise Refusal(CampaignReason.TOO_MANY_GMS)
            return await _save(rows, caller, campaign.but(gms=gms))

    async def configure(self, caller: Caller, setting: str, choice: str) -> Campaign:
        async with changing(self._database, caller) as rows:
            seat = await take_seat(rows, caller)
            seat.actor.must_be_gm()
            with reading_a_button():
                settings = seat.campaign.settings.but(**{setting: choice})
            return await _save(rows, caller, seat.campaign.but(settings=settings))


async def _save(rows: Rows, caller: Caller, campaign: Campaign) -> Campaign:
    await campaigns.save(rows, campaign)
    await journal.add(rows, campaign.id, caller.user, caller.interaction)
    return campaign


async def _linkable(rows: Rows, caller: Caller) -> list[Campaign]:
    return [campaign for campaign in await campaigns.every(rows) if _in_charge(caller, campaign)]


def _in_charge(caller: Caller, campaign: Campaign) -> bool:
    return caller.manages_server or caller.user in campaign.gms


def _require_charge(caller: Caller, campaign: Campaign) -> None:
    if not _in_charge(caller, campaign):
        raise Refusal(CampaignReason.NOT_IN_CHARGE, name=campaign.name)


async def _require_releasable(rows: Rows, caller: Caller, campaign: Campaign, channel: int) -> None:
    _require_charge(caller, campaign)
    if await scenes.running_in(rows, channel):
        raise Refusal(CampaignReason.MID_SCENE)
