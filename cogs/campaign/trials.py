"""Try in a channel each kind of request that a game makes, and leave nothing behind.

They all go through the channel, as an answer to a press would work with no permission at all.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum

import discord

from bot.ui.card import Card, Image, Tone
from bot.ui.discord import render
from bot.ui.discord.faults import UNREACHABLE
from bot.ui.discord.press import Press
from bot.ui.text import md, mentions


class Trial(Enum):
    POST = "post a card"
    EDIT = "edit a card"
    PICTURE = "show a picture"
    MENTION = "mention you"
    TIDY = "delete my own messages"


# Each trial that was made, with its error if it failed.
Results = dict[Trial, Exception | None]

_POSTED = Card([md("I am checking this channel.")], Tone.QUIET)
_EDITED = Card([md("I am checking this channel, and will delete this in a moment.")], Tone.QUIET)


async def run(press: Press) -> Results:
    channel = press.interaction.client.get_partial_messageable(press.caller.channel)
    results: Results = {}
    posted: list[discord.Message] = []
    with _trying(Trial.POST, results):
        posted.append(await channel.send(**render.message(_POSTED)))
    if not posted:
        return results  # more refusals would only count towards a ban
    try:
        with _trying(Trial.EDIT, results):
            await posted[0].edit(**render.edit(_EDITED))
        if not results[Trial.EDIT]:
            with _trying(Trial.PICTURE, results):
                await posted[0].edit(**render.edit(_EDITED.plus(_picture())))
        call = md("{gm}, this is the mention that you asked me to try.", gm=mentions([press.user]))
        with _trying(Trial.MENTION, results):
            posted.append(await channel.send(**render.message(Card([call], pings=[press.user]))))
    finally:
        for message in posted:
            with _trying(Trial.TIDY, results), suppress(discord.NotFound):
                await message.delete()
    return results


@contextmanager
def _trying(trial: Trial, results: Results) -> Iterator[None]:
    results.setdefault(trial, None)
    try:
        yield
    except (discord.HTTPException, *UNREACHABLE) as error:
        results[trial] = error


def _picture() -> Image:
    import PIL.Image  # which most runs never need

    png = io.BytesIO()
    PIL.Image.new("RGB", (300, 40), "#3ba55d").save(png, "PNG")
    return Image(png.getvalue(), "A green bar")
