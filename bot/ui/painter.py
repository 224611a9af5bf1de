"""Keep each scene's card, and the messages beside it, in step with the database."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

import discord

from bot.table import Placement
from bot.table.scenes import Scenes, Sitting
from bot.ui.card import Card
from bot.ui.easel import Easel
from bot.ui.press import Press
from bot.ui.stage import Picture, SceneView, Stage
from bot.ui.text import md

# After this many messages, a card counts as having scrolled away.
BURIED_UNDER = 6
_CARD_HEIGHT = 3  # what another scene's card counts as, in messages

_UNDONE = md("-# ↩️ The GM undid the last step.")

log = logging.getLogger(__name__)


def stage_of(sitting: Sitting, *, panel: bool = False) -> Stage[Any]:
    record, campaign = sitting.record, sitting.campaign
    return Stage(
        record.scene, sitting.party, campaign.gms, campaign.id, record.id, record.prompt, panel
    )


class Painter:
    """Paints only what it reads back from the database, so nothing uncommitted is ever shown."""

    def __init__(self, client: discord.Client, scenes: Scenes) -> None:
        self.views: dict[str, SceneView[Any]] = {}
        self._client = client
        self._scenes = scenes
        # Edits that overlapped could land out of order, so each card is painted by one at a time.
        self._turns: WeakValueDictionary[tuple[int, int], asyncio.Lock] = WeakValueDictionary()
        self._messages_below: dict[int, dict[int, int]] = {}  # by channel and running scene

    def notice_message(self, channel: int, tall_as: int = 1) -> None:
        below = self._messages_below.get(channel, {})
        for scene_id in below:
            below[scene_id] += tall_as

    async def report(
        self, press: Press, outdated: Sequence[int], answer: Card | None = None
    ) -> None:
        """Answer a press that changed something, and paint the cards that it outdated."""
        pressed = [scene_id for scene_id in outdated if press.on_card_of(scene_id)]
        try:
            for scene_id in pressed:
                await self.paint(press.caller.guild, scene_id, press)
            if answer:
                await press.respond(answer)
        finally:  # the change stands even if its answer was lost
            for scene_id in outdated:
                if scene_id not in pressed:
                    await self.paint(press.caller.guild, scene_id, press)

    async def catch_up(self) -> None:
        """Paint whatever the last run committed but did not live to show."""
        for guild, scene_id in await self._scenes.live():
            try:
                await self.paint(guild, scene_id)
            except Exception:  # one bad scene must not hold up the rest
                log.exception("Could not catch up with scene %d of guild %d", scene_id, guild)

    async def paint(
        self, guild: int, scene_id: int, press: Press | None = None, *, move: bool = False
    ) -> None:
        turn = self._turns.setdefault((guild, scene_id), asyncio.Lock())
        if press and press.can_update and turn.locked():
            await press.acknowledge()
        async with turn:
            sitting = await self._scenes.sitting(guild, scene_id)
            record = sitting.record
            if record.scene.secret:
                await self._scenes.place(guild, record.id, Placement(revision=record.revision))
                return
            easel = Easel(self._client, record.channel, record.id, press)
            self._messages_below.setdefault(record.channel, {}).setdefault(record.id, 0)
            try:
                await self._paint(guild, sitting, easel, move)
            except discord.HTTPException as error:
                log.warning("Could not paint scene %d of guild %d: %s", scene_id, guild, error)
            if record.scene.over:
                del self._messages_below[record.channel][record.id]
                if not self._messages_below[record.channel]:
                    del self._messages_below[record.channel]

    async def _paint(self, guild: int, sitting: Sitting, easel: Easel, move: bool) -> None:
        record, placed = sitting.record, sitting.record.placement
        # A crash can come between posting a card and noting where it is.
        message = placed.message or easel.pressed
        if easel.pressed not in (None, message):
            await easel.retire(easel.pressed)
        if placed.revision == record.revision and not move:
            return
        picture = await self.picture(sitting)
        asides = dict(placed.asides)
        news = placed.prompt != record.prompt or not picture.calls.keys() <= asides.keys()
        buried = self._messages_below[record.channel][record.id] >= BURIED_UNDER
        if message is None:
            # A scene's first card is a new message, and can do its own calling.
            pings = [user for call in picture.calls.values() for user in call.pings]
            message = await easel.post(replace(picture.card, pings=pings))
            asides = dict.fromkeys(picture.calls)
        elif move or (news and buried) or not await easel.edit(message, picture.card):
            message = await easel.move(message, picture.card)
        if message != placed.message:
            self.notice_message(record.channel, _CARD_HEIGHT)
            self._messages_below[record.channel][record.id] = 0
        wanted = {**picture.calls, **{f"{message}+{n}": c for n, c in enumerate(picture.overflow)}}
        asides = await easel.arrange(asides, wanted)
        placement = Placement(
            message=message, revision=record.revision, prompt=record.prompt, asides=asides
        )
        await self._scenes.place(guild, record.id, placement)

    async def picture(self, sitting: Sitting) -> Picture:
        record = sitting.record
        view = self.views[record.scene.kind]
        picture = await view.drawn(lambda: view.picture(stage_of(sitting)))
        if record.undo_revision != record.revision:
            return picture
        return replace(picture, card=replace(picture.card, blocks=[*picture.card.blocks, _UNDONE]))
