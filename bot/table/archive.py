"""The file that a campaign is exported as, and the checks that it passes to be restored.

Anyone can edit such a file, so nothing in it is trusted. Its scenes, characters and creatures are
the JSON that the database stores: a migration that changes those must raise `VERSION`, and
upgrade older files here.
"""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, ValidationError, model_validator

from bot.rules import names
from bot.rules.catalogue import SCENES
from bot.rules.character import MAX_NAME, MAX_PARTY, Character, Party
from bot.rules.foes import Creature
from bot.rules.refusal import Reason, Refusal
from bot.rules.scene import Scene
from bot.rules.settings import Settings
from bot.rules.value import Value
from bot.sheets import document
from bot.store.journal import Before
from bot.table.campaigns import MAX_CAMPAIGN_NAME, MAX_GMS
from bot.table.creatures import MAX_CREATURES
from bot.table.scenes import MAX_RUNNING, MAX_UNFINISHED

_FORMAT = "rearguard-campaign"
VERSION = 1
_MAX_UNPACKED = 32 * document.MEGABYTE

_GZIP = b"\x1f\x8b"
# No rule comes near these, and past them one card could take minutes to work out.
_MAX_NUMBER = 10**7
_MAX_TEXT = 400
_MAX_LIST = 1000
_HOLDING_IDS = frozenset({"player", "user", "gms", "at"})

UserId = Annotated[int, Field(ge=0, lt=2**63)]


class _Reason(Reason):
    NOT_ONE = (
        "That is not a campaign export. Upload the file that `/campaign export` gave."
        " For characters, use `/party import`."
    )
    NEWER = "A newer Rearguard made that export. Ask the bot's host to upgrade this one."
    INVALID = "That export has been changed or damaged, so I restored nothing. See {where}."
    TOO_BIG = (
        f"This campaign is over the {_MAX_UNPACKED // document.MEGABYTE} MB that an export holds."
        " The bot's host can copy the database instead."
    )


class Role(Value):
    """A name that someone's character has had, kept so that they can still have it erased."""

    user: UserId
    character: int = Field(ge=1)
    name: str = Field(max_length=MAX_NAME)


class Contents(Value):
    """Everything but the scenes."""

    format: Literal["rearguard-campaign"] = "rearguard-campaign"
    version: Literal[1] = 1
    name: str = Field(min_length=1, max_length=MAX_CAMPAIGN_NAME)
    gms: tuple[Annotated[UserId, Field(ge=1)], ...] = Field(max_length=MAX_GMS)
    settings: Settings
    last_character: int = Field(ge=0)
    characters: tuple[Character, ...] = Field(max_length=MAX_PARTY)
    creatures: tuple[Creature, ...] = Field(max_length=MAX_CREATURES)
    roles: tuple[Role, ...]

    @model_validator(mode="after")
    def _could_have_come_about(self) -> Self:
        ids = [character.id for character in self.characters]
        if ids != sorted(set(ids)) or not all(1 <= c <= self.last_character for c in ids):
            raise ValueError("character IDs")
        for called in (
            [character.name.casefold() for character in self.characters],
            [names.key(creature.name) for creature in self.creatures],
        ):
            if len(set(called)) < len(called):
                raise ValueError("a name twice")
        for stamina in (character.stamina for character in self.characters):
            early = stamina.winded, stamina.dashed, stamina.breathless
            if (
                max(early) > stamina.exhaustion
                or max(stamina.wind.spent, stamina.endurance.spent) > 1
            ):
                raise ValueError("stamina")
        return self

    @property
    def party(self) -> Party:
        return Party(characters=self.characters)


class Step(Value):
    user: UserId
    at: int = Field(ge=0, lt=2**35)
    revision: int = Field(ge=1)
    events: list[JsonValue]
    undone: bool = False
    before: Before | None = None


class Entry(Value):
    """One scene, with its journal."""

    id: int = Field(ge=1)
    room: int = Field(ge=0)  # numbers the channels, whose IDs would mean nothing elsewhere
    private: bool = False  # it was played in a private thread
    interrupts: int | None = None  # the scene that it paused
    kind: str
    revision: int = Field(ge=1)
    state: dict[str, JsonValue]
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Chapter:
    entry: Entry
    scene: Scene
    # Each state that undo could go back to.
    earlier: list[Scene]


@dataclass(frozen=True)
class Archive:
    contents: Contents
    chapters: list[Chapter]


def write(contents: Contents, entries: Iterator[Entry]) -> tuple[bytes, str]:
    """Give the file and its extension. It is compressed only if it could not be uploaded as is."""
    head = contents.model_dump_json().removesuffix("}")
    scenes = ",\n".join(entry.model_dump_json() for entry in entries)
    data = f'{head},"scenes":[\n{scenes}\n]}}\n'.encode()
    if len(data) > _MAX_UNPACKED:
        raise Refusal(_Reason.TOO_BIG)
    return (data, "json") if len(data) <= document.MAX_BYTES else (gzip.compress(data), "json.gz")


def read(data: bytes) -> Archive:
    """Read and check a file. This is slow for a big one, so call it in a thread."""
    document.require_size(len(data))
    found = document.parse(_unpacked(data), _MAX_UNPACKED)
    if not isinstance(found, dict) or found.get("format") != _FORMAT:
        raise Refusal(_Reason.NOT_ONE)
    if isinstance(found.get("version"), int) and found["version"] > VERSION:
        raise Refusal(_Reason.NEWER)
    with checking("the campaign"):
        scenes = found.pop("scenes")
        _require_modest(found)
        contents = Contents.model_validate(found)
        numbered = list(enumerate(scenes, 1))
    chapters = []
    for n, scene in numbered:
        with checking(f"scene {n}"):
            chapters.append(_chapter(scene, contents))
    with checking("the list of scenes"):
        _require_one_table(chapters)
    return Archive(contents, chapters)


@contextmanager
def checking(where: str) -> Iterator[None]:
    """Blame the file for whatever goes wrong, as any error here comes of what it holds."""
    try:
        yield
    except ValidationError as error:
        field = ".".join(str(part)[:30] for part in error.errors()[0]["loc"][:6])
        raise Refusal(_Reason.INVALID, where=f"{where}, at {field}" if field else where) from error
    except Exception as error:
        raise Refusal(_Reason.INVALID, where=where) from error


def _unpacked(data: bytes) -> bytes:
    if data.startswith(_GZIP):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(_MAX_UNPACKED + 1)
        except (OSError, EOFError, zlib.error):
            raise Refusal(_Reason.INVALID, where="its compression") from None
        document.require_size(len(data), _MAX_UNPACKED)
    if b"{" not in data[:64]:
        raise Refusal(_Reason.NOT_ONE)
    return data


def _chapter(found: JsonValue, contents: Contents) -> Chapter:
    _require_modest(found)
    entry = Entry.model_validate(found)
    kind = SCENES[entry.kind]
    revisions = [step.revision for step in entry.steps]
    if revisions != sorted(set(revisions)) or revisions[-1] > entry.revision:
        raise ValueError("revisions")
    # `follows` only guards against a second press on an old card, and those stay behind.
    earlier, unlinked = [], {"follows": None}
    for step in entry.steps:
        for event in step.events:
            kind.events.validate_python(event)
        if step.before:
            earlier.append(kind.model_validate(step.before.scene | unlinked))
            for was, became in step.before.characters:
                if not 1 <= was.id == became.id <= contents.last_character:
                    raise ValueError("undo would swap characters")
    scene = kind.model_validate(entry.state | unlinked)
    if any(state.secret != scene.secret for state in earlier) or (
        scene.secret and not scene.beside
    ):
        raise ValueError("secret")
    return Chapter(entry, scene, earlier)


def _require_one_table(chapters: list[Chapter]) -> None:
    ids = [chapter.entry.id for chapter in chapters]
    running = [chapter for chapter in chapters if not chapter.scene.over]
    rooms = [chapter.entry.room for chapter in running]
    own = [(c.entry.room, c.scene.paused) for c in running if not c.scene.beside]
    if ids != sorted(set(ids)) or len(set(own)) < len(own) or len(running) > MAX_UNFINISHED:
        raise ValueError("scenes")
    if any(rooms.count(room) > MAX_RUNNING + 2 for room in rooms):
        raise ValueError("crowded")
    earlier: set[tuple[int | None, int]] = set()
    for entry, scene in ((chapter.entry, chapter.scene) for chapter in chapters):
        if entry.interrupts is not None and (
            scene.beside or (entry.interrupts, entry.room) not in earlier
        ):
            raise ValueError("interrupts")
        earlier |= set() if scene.beside else {(entry.id, entry.room)}


def _require_modest(found: Any, key: str = "") -> None:  # noqa: ANN401 - any JSON
    """Hold every value to what play could produce, including those that no model bounds."""
    if isinstance(found, dict):
        for inner, value in found.items():
            _require_modest(inner)
            _require_modest(value, inner)
        modest = len(found) <= _MAX_LIST
    elif isinstance(found, list):
        for value in found:
            _require_modest(value, key)
        modest = len(found) <= _MAX_LIST or key in ("steps", "roles")
    elif isinstance(found, str):
        modest = len(found) <= _MAX_TEXT and not names.UNSEEN.search(found)
        modest = modest and len(found.splitlines()) <= 1
        # A fraction is stored as text, where 1e999999999 would take hours to read.
        modest = modest and not (key == "spent" and not re.fullmatch(r"[0-9]+(/[0-9]+)?", found))
    else:
        most = 2**63 - 1 if key in _HOLDING_IDS else _MAX_NUMBER
        modest = found is None or (isinstance(found, int) and abs(found) <= most)
    if not modest:
        raise ValueError(key)
