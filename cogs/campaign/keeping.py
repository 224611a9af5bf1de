"""What the /campaign commands that deal in files do: recap, export and restore."""

import asyncio

import discord

from bot.rules import names
from bot.table import archive
from bot.table.archive import Archive
from bot.table.chronicles import MAX_RECAPPED, Restored
from bot.table.commit import Sitting
from bot.ui.card import Card, File, Tone
from bot.ui.feature import Feature
from bot.ui.painter import stage_of
from bot.ui.press import Press
from bot.ui.rehearsal import rehearse
from bot.ui.render import ROOM
from bot.ui.roster import party_card
from bot.ui.text import Markdown, counted, file_stem, join, length, lines, md
from cogs.campaign import recap, since
from cogs.campaign.audience import could_watch

_FOR_PLAYERS = md(
    "The story, as the players know it, is too long for a message. This opens in any text editor."
)
_FOR_THE_GM = md("Your copy, with the secrets. Keep this one to yourself.")


async def tell_the_story(cog: Feature, press: Press, start: str | None, *, post: bool) -> Card:
    chronicles = cog.table.chronicles
    latest_only = names.key(start or "") in since.LAST_SESSION
    first = (
        since.read(start, chronicles.now()) if start and start.strip() and not latest_only else 0
    )
    seat, story = await chronicles.story(press.caller, first)
    # A GM may pass the players' copy on, so it is cut for them and not for the GM.
    alone = not (post or seat.actor.gm)
    public = [
        not past.record.scene.secret and could_watch(press, past.record, alone=alone)
        for past in story
    ]

    if latest_only:
        first = since.last_session(
            sorted(p.began for p, known in zip(story, public, strict=True) if known)
        )

    def copies() -> list[bytes]:
        chapters = []
        for past, known in zip(story, public, strict=True):
            scene, sitting = past.record.scene, Sitting(past.record, seat.campaign, seat.party)
            view, wanted = cog.painter.views[scene.kind], not latest_only or past.began >= first
            if wanted and (told := view.recap(stage_of(sitting))):
                chapters.append(recap.Chapter(past.ended, told, scene.campaign_loss, known))
        secrets = any(any(chapter.recap.secrets) or not chapter.public for chapter in chapters)
        cut = len(story) == MAX_RECAPPED
        return [
            recap.write(seat.campaign.name, chapters, first, for_gm=for_gm, cut=cut)
            for for_gm in ([False, True] if secrets and seat.actor.gm and not post else [False])
        ]

    shared, *own = await asyncio.to_thread(copies)
    stem = file_stem(seat.campaign.name)
    told = recap.in_discord(shared)
    if length(told) + length(_FOR_THE_GM) > ROOM:
        told = lines(md("### {name}", name=seat.campaign.name), _FOR_PLAYERS)
    card = Card([told, File(f"{stem}-recap.md", shared)], Tone.QUIET)
    return card.plus(_FOR_THE_GM, File(f"{stem}-recap-gm.md", own[0])) if own else card


async def export(cog: Feature, press: Press) -> Card:
    campaign, data, extension = await cog.table.chronicles.export(press.caller)
    about = md(
        "### {name}\nThe whole campaign: settings, party, creatures and every scene."
        " `/campaign restore` brings it back, in any server and on any host.\n"
        "-# It holds your secrets, and your players' Discord IDs and words, so keep it private.",
        name=campaign.name,
    )
    return Card(
        [about, File(f"{file_stem(campaign.name)}.rearguard.{extension}", data)], Tone.QUIET
    )


async def restore(cog: Feature, press: Press, file: discord.Attachment, name: str | None) -> None:
    def checked(data: bytes) -> Archive:
        read = archive.read(data)
        rehearse(read, cog.painter.views)
        return read

    await cog.table.campaigns.require_free(press.caller)  # before the work of reading the file
    restored = await cog.table.chronicles.restore(
        press.caller, await cog.router.uploads.read(file, checked), name
    )
    try:
        await press.public(party_card(restored.seat).plus(_news(restored)))
    finally:
        await cog.painter.report(press, restored.running_here)


def _news(restored: Restored) -> Markdown:
    waiting = md(
        "{scenes} had been running in other channels. To carry on, a GM types `/scene show` in a"
        " channel or thread of this campaign where nothing is running.",
        scenes=counted(restored.waiting, "scene"),
    )
    done = md("-# Restored, with {scenes}.", scenes=counted(restored.scenes, "scene"))
    return join(" ", [done, waiting if restored.waiting else None])
