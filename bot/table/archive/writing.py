"""Write an export, a row at a time."""

import zlib
from collections.abc import Iterator
from hashlib import sha256

from bot.rules.refusal import Refusal
from bot.store import history, names
from bot.store.campaigns import Campaign
from bot.store.database import Rows
from bot.store.records import record_of
from bot.store.scratch import Spool
from bot.table.archive import parts
from bot.table.archive.model import MAX_PARTS, MAX_UNPACKED, ArchiveReason, Contents, Entry
from bot.table.jobs import Job

# Only these few finished scenes take along what undo needs, which is most of a journal's bulk.
_UNDOABLE = 10
_GZIP_WINDOW = 16 + zlib.MAX_WBITS


class Export:
    """The files of one export, none of which is over a given size."""

    def __init__(self, campaign: Campaign, limit: int) -> None:
        self.campaign = campaign
        self._limit = limit
        self._spool = Spool(limit - parts.LONGEST_LABEL)
        self._unpacked = 0
        self._digest = sha256()

    def __len__(self) -> int:
        return len(self._spool)

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        """Give each file's extension and data. One is compressed only if it has to be."""
        for n, data in enumerate(self._spool, 1):
            if len(self) > 1:
                label = parts.label(self._digest.hexdigest(), n, len(self))
                yield f"part-{n}-of-{len(self)}", label + data
            elif self._unpacked > self._limit:
                yield "json.gz", data
            else:
                yield "json", zlib.decompress(data, _GZIP_WINDOW)

    def close(self) -> None:
        self._spool.close()

    def write(self, snapshot: Rows, contents: Contents) -> Job:
        packer = zlib.compressobj(wbits=_GZIP_WINDOW)
        for text in _text(snapshot, self.campaign, contents):
            data = text.encode()
            self._unpacked += len(data)
            self._digest.update(data)
            self._add(packer.compress(data))
            yield
        self._add(packer.flush())

    def _add(self, packed: bytes) -> None:
        self._spool.write(packed)
        if self._unpacked > MAX_UNPACKED or len(self) > MAX_PARTS:
            raise Refusal(ArchiveReason.TOO_BIG)


def _text(snapshot: Rows, campaign: Campaign, contents: Contents) -> Iterator[str]:
    yield f'{contents.model_dump_json().removesuffix("}")},"scenes":['
    rooms: dict[int, int] = {}
    for n, row in enumerate(filter(record_of, history.oldest_first(snapshot, _UNDOABLE))):
        entry = Entry(
            id=row["id"],
            room=rooms.setdefault(row["channel_id"], len(rooms)),
            audience=campaign.audience(row["audience"]),
            interrupts=row["interrupts"],
            kind=row["kind"],
            revision=row["revision"],
        )
        place = entry.model_dump_json().removesuffix("}")
        yield f'{"," if n else ""}\n{place},"state":{row["state"]},"steps":['
        yield from _listed(history.steps_as_json(snapshot, row))
        yield "]}"
    yield '\n],"names":['
    yield from _listed(name.model_dump_json() for name in names.every(snapshot))
    yield "]}\n"


def _listed(items: Iterator[str]) -> Iterator[str]:
    return (f",{item}" if n else item for n, item in enumerate(items))
