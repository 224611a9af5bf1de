"""Write the story so far in Markdown."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import groupby

from bot.table.chronicles import MAX_RECAPPED
from bot.ui.stage import Recap
from bot.ui.text import Markdown, lines, md, plain
from cogs.campaign.since import spelt


@dataclass(frozen=True)
class Chapter:
    ended: int
    recap: Recap
    loss: str | None
    public: bool  # players may know that it happened


def write(name: str, chapters: Sequence[Chapter], since: int, *, for_gm: bool, cut: bool) -> bytes:
    told = [chapter for chapter in chapters if for_gm or chapter.public]
    start = f" since {spelt(_day(since))}" if since else " so far"
    notes = [f"The story{start}. Dates are in UTC."]
    notes += [f"It holds only the latest {MAX_RECAPPED:,} scenes."] * cut
    notes += ["This is the GM's copy, with secrets in it."] * for_gm
    parts: list[Markdown | None] = [md("# {name}", name=name), md("*{n}*", n=" ".join(notes))]
    for n, chapter in enumerate(told):
        if n == 0 or _day(chapter.ended) != _day(told[n - 1].ended):
            parts.append(md("## {day}", day=spelt(_day(chapter.ended))))
        parts += _scene(chapter, for_gm=for_gm)
    if not told:
        parts.append(md("Nothing has happened yet."))
    parts += [*_losses(told), *_cover(told)]
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def in_discord(written: bytes) -> Markdown:
    """Close up what has been written, as Discord needs no blank line to start a new one."""
    return Markdown(re.sub(r" *\n+", "\n", written.decode()).strip())


def _scene(chapter: Chapter, *, for_gm: bool) -> Iterator[Markdown]:
    recap = chapter.recap
    title, *setting = recap.heading.splitlines()
    yield Markdown(f"#{title}" + " (GM only)" * (not chapter.public))
    yield from _paragraphs([Markdown("\n".join(setting)), *recap.story])
    if for_gm and (secrets := list(_paragraphs(recap.secrets))):
        quoted = "\n\n".join(["**GM only**", *secrets]).replace("\n", "\n> ").replace("> \n", ">\n")
        yield Markdown(f"> {quoted}")


def _paragraphs(texts: Iterable[Markdown | None]) -> Iterator[Markdown]:
    """Turn Discord's Markdown into the common kind, where a new line alone is no break."""
    for text in filter(None, texts):
        common = re.sub(r"(?m)^-# (.*\S)", r"*\1*", text)
        common = re.sub(r"(?m)^#{2,3} (.*)", r"**\1**", common)
        # Unlike Discord, other readers take "&lt;" for the character that it names.
        common = re.sub(r"&(?=\\?#?\w+;)", r"\\&", common)
        for is_list, run in _runs(common.splitlines()):
            yield Markdown(("\n" if is_list else "  \n").join(run))


def _runs(text: list[str]) -> Iterator[tuple[bool, list[str]]]:
    for is_list, run in groupby(text, lambda line: line.startswith("- ")):
        yield is_list, list(run)


def _losses(chapters: Sequence[Chapter]) -> Iterator[Markdown]:
    if losses := [(chapter.loss, _day(chapter.ended)) for chapter in chapters if chapter.loss]:
        yield md("## Campaign losses")
        each = (md("- {loss} ({day})", loss=loss, day=spelt(day)) for loss, day in losses)
        yield from _paragraphs([lines(*each)])


def _cover(chapters: Sequence[Chapter]) -> Iterator[Markdown]:
    times = Counter(pair for chapter in chapters for pair in chapter.recap.covered)
    if times:
        yield md("## Who covered whose retreat")
        each = (
            md("- **{who}** covered {whom}{again}", who=who, whom=whom, again=_times(count))
            for (who, whom), count in times.most_common()
        )
        yield from _paragraphs([lines(*each)])


def _times(count: int) -> Markdown:
    return plain({1: "", 2: ", twice"}.get(count, f", {count} times"))


def _day(at: int) -> date:
    return datetime.fromtimestamp(at, UTC).date()
