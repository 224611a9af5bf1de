"""Fetch a file that was attached to a command. The bot fetches nothing else."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

import aiohttp
import discord

from bot.rules.refusal import Reason, Refusal
from bot.sheets.document import require_size

T = TypeVar("T")

_SECONDS_TO_FETCH = 30
# Reading a file takes many times its size in memory.
_AT_ONCE = 2
_MOST_WAITING = 20


class _Reason(Reason):
    UNFETCHED = "Discord did not hand me that file. Nothing has changed, so upload it again."
    BUSY = "I am reading a lot of files just now. Try again in a minute."


class Uploads:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._under_way = 0

    async def read(self, file: discord.Attachment, parse: Callable[[bytes], T]) -> T:
        """Fetch a file, and parse it in a thread so that other tables play on."""
        require_size(file.size)
        if self._under_way >= _AT_ONCE + _MOST_WAITING:
            raise Refusal(_Reason.BUSY)
        self._under_way += 1
        try:
            async with self._turns:
                return await asyncio.to_thread(parse, await _fetch(file))
        finally:
            self._under_way -= 1


async def _fetch(file: discord.Attachment) -> bytes:
    try:
        async with asyncio.timeout(_SECONDS_TO_FETCH):
            return await file.read()
    except (discord.HTTPException, aiohttp.ClientError, OSError):
        raise Refusal(_Reason.UNFETCHED) from None
