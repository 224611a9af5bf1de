"""What /campaign recap does: choose the scenes, and send each copy of their story."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from typing import Any

from bot.rules.typed import names
from bot.table import SortedOnDisk, Spool
from bot.table.commit import LoadedScene
from bot.table.jobs import Job
from bot.table.reports import Past
from bot.table.seat import Seat
from bot.table.sight import Sight
from bot.ui.card import Card, File, Tone
from bot.ui.cards.view import SceneView
from bot.ui.discord import sight
from bot.ui.discord.feature import Feature
from bot.ui.discord.press import Press
from bot.ui.discord.render import ROOM
from bot.ui.posting.poster import context_of
from bot.ui.text import Markdown, file_stem, length, lines, md
from cogs.campaign import recap, since
from cogs.campaign.recap import Chapter

_FOR_PLAYERS = md(
    "The story, as the players know it, is too long for a message. This opens in any text editor."
)
_FOR_THE_GM = md("Your copy, with the secrets. Keep this one to yourself.")


class _Story:
    """A campaign's chapters, in the order in which they ended."""

    def __init__(self, seat: Seat, first: int) -> None:
        self.has_secrets = False
        self._seat = seat
        self._first = first
        self._chapters = SortedOnDisk[Chapter]()
        self._damaged = 0

    def close(self) -> None:
        self._chapters.close()

    def gather(
        self,
        newest_first: Iterator[Past | None],
        views: Mapping[str, SceneView[Any]],
        readers: Sight,
        *,
        last_session: bool,
    ) -> Job:
        campaign = self._seat.campaign
        for past in newest_first:
            yield
            if past is None:
                self._damaged += 1
                continue
            record, scene = past.record, past.record.scene
            public = not scene.secret and readers.covers(campaign, record.channel, record.audience)
            if last_session and public:
                if self._first - past.began >= since.BETWEEN_SESSIONS:
                    break
                self._first = past.began
            ctx = context_of(LoadedScene(record, campaign, self._seat.party.only(scene.seated)))
            if told := views[scene.kind].recap(ctx):
                chapter = Chapter(past.ended[0], told, scene.campaign_loss, public)
                self._chapters.add(chapter, (*past.ended, record.id))

    def write(self, copy: Spool, *, for_gm: bool) -> Job:
        def chapters() -> Iterator[Chapter]:
            for chapter in self._chapters:
                if chapter.ended >= self._first:
                    self.has_secrets |= any(chapter.recap.secrets) or not chapter.public
                    if for_gm or chapter.public:
                        yield chapter

        name = self._seat.campaign.name
        copy.write(recap.opening(name, self._first, self._damaged, for_gm=for_gm).encode())
        for text in recap.story(chapters, for_gm=for_gm):
            copy.write(text.encode())
            yield


async def send(cog: Feature, press: Press, start: str | None, *, post: bool) -> None:
    reports, jobs = cog.table.reports, cog.table.jobs
    last_session, first = names.key(start or "") in since.LAST_SESSION, 0
    if start and start.strip() and not last_session:
        first = since.read(start, reports.now())
    with ExitStack() as files:
        shared, own = (files.enter_context(closing(Spool(press.file_limit))) for _ in range(2))
        async with jobs.admitting(press.user):
            async with reports.story(press.caller, first) as (seat, past):
                story = files.enter_context(closing(_Story(seat, first)))
                # A GM may pass the players' copy on, so it is cut for them and not for the GM.
                readers = sight.of_channel if post or seat.actor.gm else sight.of_presser
                views = cog.poster.views
                await jobs.run(story.gather(past, views, readers(press), last_session=last_session))
            await jobs.run(story.write(shared, for_gm=False))
            copies = [shared]
            if story.has_secrets and seat.actor.gm and not post:
                await jobs.run(story.write(own, for_gm=True))
                copies.append(own)
            for card in _cards(seat.campaign.name, *copies):
                await (press.public if post else press.private)(card)


def _cards(name: str, shared: Spool, own: Spool | None = None) -> Iterator[Card]:
    stem = f"{file_stem(name)}-recap"
    if len(shared) > 1 or (own and len(own) > 1):
        yield from _in_parts(stem, shared, _too_long(name))
        if own:
            yield from _in_parts(f"{stem}-gm", own, _FOR_THE_GM)
        return
    [text] = shared
    told = recap.in_discord(text) if len(text) <= 4 * ROOM else None
    if told is None or length(told) + length(_FOR_THE_GM) > ROOM:
        told = _too_long(name)
    card = Card([told, File(f"{stem}.md", text)], Tone.QUIET)
    yield card.plus(_FOR_THE_GM, File(f"{stem}-gm.md", *own)) if own else card


def _in_parts(stem: str, copy: Spool, about: Markdown) -> Iterator[Card]:
    for n, text in enumerate(copy, 1):
        part = md("-# Part {n} of {parts}", n=n, parts=len(copy))
        yield Card([lines(about, part), File(f"{stem}-{n}-of-{len(copy)}.md", text)], Tone.QUIET)


def _too_long(name: str) -> Markdown:
    return lines(md("### {name}", name=name), _FOR_PLAYERS)
