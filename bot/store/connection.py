"""The connections, and how every server's transactions share them.

A trip to aiosqlite's thread costs more than a statement does, and a commit waits for the disk. So
a transaction's writes are saved up and sent with its commit, and those that are waiting together
share one. A transaction that reads what it has written takes the connection to itself instead.
Looking up a few rows needs no trip at all: a second connection, which only reads, does it at once.
"""

import asyncio
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import aiosqlite

Write = tuple[str, Sequence[Mapping[str, object]]]

_OWN_FAULT = sqlite3.IntegrityError, OverflowError


@dataclass(eq=False)
class Batch:
    """One transaction's saved-up writes."""

    writes: list[Write] = field(default_factory=list)
    done: bool = False
    error: Exception | None = None


def committing(handed_over: list[Batch]) -> type[sqlite3.Connection]:
    """Make a connection whose `commit` first runs whatever batches are in the list."""

    class Connection(sqlite3.Connection):
        def commit(self) -> None:
            batches = [handed_over.pop(0) for _ in range(len(handed_over))]
            try:
                try:
                    self._run(batches)
                except _OWN_FAULT:  # find out whose, and keep the rest
                    self.rollback()
                    self._run_apart(batches)
                super().commit()
            except Exception as error:  # noqa: BLE001 - each batch's owner raises it
                self.rollback()
                for batch in batches:
                    batch.error = error
            for batch in batches:
                batch.done = True

        def _run(self, batches: list[Batch]) -> None:
            for batch in batches:
                for sql, each in batch.writes:
                    self.executemany(sql, each)

        def _run_apart(self, batches: list[Batch]) -> None:
            self.execute("BEGIN IMMEDIATE")
            for batch in batches:
                self.execute("SAVEPOINT batch")
                try:
                    self._run([batch])
                except _OWN_FAULT as error:
                    self.execute("ROLLBACK TO batch")
                    batch.error = error
                self.execute("RELEASE batch")

    return Connection


class Shared:
    def __init__(
        self, connection: aiosqlite.Connection, reader: sqlite3.Connection, handed_over: list[Batch]
    ) -> None:
        self.connection = connection
        self.reader = reader  # in WAL mode, it never waits for the writer
        self.pen = asyncio.Lock()  # whoever holds it may write
        self._handed_over = handed_over
        self._waiting: list[Batch] = []
        self._next_commit: asyncio.Task[None]  # of those

    async def commit_together(self, batch: Batch) -> None:
        if not self._waiting:
            self._next_commit = asyncio.create_task(self._commit_the_waiting())
        self._waiting.append(batch)
        commit = self._next_commit
        try:
            await asyncio.shield(commit)
        except asyncio.CancelledError:
            await asyncio.wait([commit])  # it goes ahead, and the guild's next look-up must see it
            raise

    async def _commit_the_waiting(self) -> None:
        async with self.pen:
            batches, self._waiting = self._waiting, []
            await self.commit(batches)

    async def commit(self, batches: list[Batch]) -> None:
        self._handed_over.extend(batches)
        await self.connection.commit()


class Transaction:
    """Only one is open for a guild, and no row belongs to two, so its reads need no lock."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._batch = Batch()
        self._has_pen = False

    def write(self, sql: str, each: Sequence[Mapping[str, object]]) -> None:
        self._batch.writes.append((sql, each))

    async def look_up(self, sql: str, values: Mapping[str, object]) -> list[sqlite3.Row]:
        if self._has_pen or self._batch.writes:
            return await self.run(sql, values)
        return self._shared.reader.execute(sql, values).fetchall()

    async def run(self, sql: str, values: Mapping[str, object]) -> list[sqlite3.Row]:
        connection, writes = self._shared.connection, self._batch.writes
        if not self._has_pen and (writes or not sql.lstrip().startswith("SELECT")):
            await self._shared.pen.acquire()
            self._has_pen = True
        while writes:
            await connection.executemany(*writes.pop(0))
        return list(await connection.execute_fetchall(sql, values))

    async def commit(self) -> bool:
        """Commit, and say whether there was anything to."""
        if self._has_pen:
            while self._batch.writes:  # a failure here must undo the earlier statements too
                await self._shared.connection.executemany(*self._batch.writes.pop(0))
            if not self._shared.connection.in_transaction:
                return False
            await self._shared.commit([self._batch])
        elif self._batch.writes:
            await self._shared.commit_together(self._batch)
        if self._batch.error:
            raise self._batch.error
        return self._batch.done

    async def close(self, *, failed: bool) -> None:
        if self._has_pen:
            try:
                if failed:
                    await self._shared.connection.rollback()
            finally:
                self._shared.pen.release()
