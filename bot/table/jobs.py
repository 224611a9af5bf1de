"""Work on whole files and campaigns, done in threads and in turns so that other tables play on."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.rules.refusal import Reason, Refusal

T = TypeVar("T")

# Long work, which yields wherever it can be set aside for someone else's.
Job = Iterator[None]

_THREADS = 2
_SECONDS_A_TURN = 0.1
_MOST_FOR_A_USER = 2
_MOST_AT_ONCE = 20  # each can hold an upload in memory


class _Reason(Reason):
    YOURS = "I am still working on your last files. Try again when they are done."
    BUSY = "I am working on a lot of files just now. Try again in a minute."


class Jobs:
    def __init__(self) -> None:
        self._threads = asyncio.Semaphore(_THREADS)
        self._admitted: Counter[int] = Counter()
        self._users: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def admitting(self, user: int) -> AsyncIterator[None]:
        """Take a user's jobs one at a time, so that nobody can have every thread."""
        if self._admitted[user] >= _MOST_FOR_A_USER:
            raise Refusal(_Reason.YOURS)
        if self._admitted.total() >= _MOST_AT_ONCE:
            raise Refusal(_Reason.BUSY)
        self._admitted += Counter([user])
        try:
            async with self._users.setdefault(user, asyncio.Lock()):
                yield
        finally:
            self._admitted -= Counter([user])

    async def call(self, work: Callable[[], T]) -> T:
        async with self._threads:
            return await asyncio.to_thread(work)

    async def run(self, job: Job) -> None:
        def outlasts_a_turn() -> bool:
            until = time.monotonic() + _SECONDS_A_TURN
            return any(time.monotonic() >= until for _ in job)

        while await self.call(outlasts_a_turn):
            pass
