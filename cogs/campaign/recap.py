"""Write the story so far in Markdown."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import groupby

from bot.ui.cards.view import Recap
from bot.ui.text import Markdown, counted, lines, md
from cogs.campaign.since import spelt

_COVERED = {
    1: "- **{who}** covered {whom}",
    2: "- **{who}** covered {whom}, twice",
    3: "- **{who}** covered {whom}, {count} times",
}


@dataclass(frozen=True)
class Chapter:
    ended: int
    recap: Recap
    loss: str | None
    public: bool  # players may know that it happened


def opening(name: str, since: int, damaged: int, *, for_gm: bool) -> str:
    notes = [f"The story since {spelt(_day(since))}." if since else "The story so far."]
    notes.append("Dates are in UTC.")
    if damaged:
        notes.append(f"It lacks {counted(damaged, 'scene')} that could not be read.")
    if for_gm:
        notes.append("This is the GM's copy, with secrets in it.")
    return md("# {name}\n\n*{notes}*\n", name=name, notes=" ".join(notes))


def story(chapters: Callable[[], Iterable[Chapter]], *, for_gm: bool) -> Iterator[str]:
    """Give the text a scene at a time. The chapters are read twice, rather than kept in memory."""
    day, covered = None, Counter[tuple[str, str]]()
    for chapter in chapters():
        paragraphs = list(_scene(chapter, for_gm=for_gm))
        if _day(chapter.ended) != day:
            day = _day(chapter.ended)
            paragraphs.insert(0, md("## {day}", day=spelt(day)))
        covered.update(chapter.recap.covered)
        yield _apart(paragraphs)
    if day is None:
        yield _apart([md("Nothing has happened yet.")])
    heading = _apart([md("## Campaign losses")]) + "\n"
    for chapter in chapters():
        if chapter.loss:
            loss = md("- {loss} ({day})", loss=chapter.loss, day=spelt(_day(chapter.ended)))
            yield f"{heading}{next(_paragraphs([loss]))}\n"
            heading = ""
        else:
            yield ""  # so that other jobs get a turn during a long search
    yield _apart(_cover(covered))


def _apart(paragraphs: Iterable[Markdown]) -> str:
    return "".join(f"\n{paragraph}\n" for paragraph in paragraphs if paragraph)


def in_discord(written: bytes) -> Markdown:
    """Close up what has been written, as Discord needs no blank line to start a new one."""
    return Markdown(re.sub(r" *\n+", "\n", written.decode()).strip())


def _scene(chapter: Chapter, *, for_gm: bool) -> Iterator[Markdown]:
    recap = chapter.recap
    title, *setting = recap.heading.splitlines()
    yield Markdown(f"#{title}" if chapter.public else f"#{title} (GM only)")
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
        for is_list, run in groupby(common.splitlines(), lambda line: line.startswith("- ")):
            yield Markdown(("\n" if is_list else "  \n").join(run))


def _cover(times: Counter[tuple[str, str]]) -> Iterator[Markdown]:
    if times:
        yield md("## Who covered whose retreat")
        each = (
            md(_COVERED[min(count, 3)], who=who, whom=whom, count=count)
            for (who, whom), count in times.most_common()
        )
        yield from _paragraphs([lines(*each)])


def _day(at: int) -> date:
    return datetime.fromtimestamp(at, UTC).date()
