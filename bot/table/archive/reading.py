"""Check an export from end to end, as anyone can edit one, and set its rows aside."""

import json
from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from bot.rules.creatures.character import Party
from bot.rules.refusal import Refusal
from bot.rules.scenes.catalogue import SCENES
from bot.rules.scenes.scene import Scene
from bot.store.migrations.authors import CampaignUpgrade, SceneUpgrade
from bot.store.names import Name
from bot.store.records import Placement, SceneRecord, values_of
from bot.store.scratch import SortedOnDisk
from bot.table.archive.model import FORMAT, VERSION, ArchiveReason, Contents, Entry, Step, checking
from bot.table.archive.stream import Stream
from bot.table.jobs import Job
from bot.table.opening import MAX_UNFINISHED

# Raises if a scene cannot be played. It is given the scene and the states that undo would go back
# to, and is told whether the scene's card may be asked for although it is over.
SceneCheck = Callable[[Party, Scene, Sequence[Scene], bool], None]
Row = dict[str, Any]

# Drawing a race takes most of a second, and older states are reached only by undo after undo.
_EARLIER_TRIED = 2
_LATEST_DRAWN = 10
_MAX_SCENES = 1_000_000
# `follows` only guards against a second press on an old card, and no card is restored.
_UNLINKED = {"follows": None}


class Archive:
    """A campaign's rows. Scenes count from 0, and each room has the number of its first scene."""

    contents: Contents

    def __init__(self, check: SceneCheck) -> None:
        self.scenes = SortedOnDisk[Row]()
        self.steps = SortedOnDisk[Row]()
        self.names = SortedOnDisk[Name]()
        # Ranks each room and audience by having a running scene, an own scene, and the latest.
        self.activity: dict[tuple[int, int | None], tuple[bool, bool, int]] = {}
        self._check = check
        self._ids = array("q")
        self._rooms: dict[int, int] = {}
        self._claimed: set[int] = set()  # the rooms in which a scene of their own is running
        self._unfinished = 0
        self._latest: deque[tuple[int, Scene]] = deque(maxlen=_LATEST_DRAWN)
        self._upgrade: CampaignUpgrade | None = None  # for a file of version 1

    def __len__(self) -> int:
        return len(self._ids)

    def close(self) -> None:
        for rows in (self.scenes, self.steps, self.names):
            rows.close()

    def read(self, parts: Iterable[bytes]) -> Job:
        with checking("the campaign"):
            stream = Stream(parts)
            keys = stream.keys()
            self._begin(_head(stream, keys))
            for _ in stream.items():
                with checking(f"scene {len(self) + 1}"):
                    yield from self._scene(stream)
            for key in keys:
                if key != "names":
                    raise ValueError(key)
                for _ in stream.items():
                    name = Name.model_validate(stream.value())
                    since = name.since and 1 + bisect_left(self._ids, name.since)
                    self.names.add(name.but(since=since))
                    yield
        for n, scene in self._latest:
            with checking(f"scene {n + 1}"):
                self._check(self.contents.party, scene, (), True)
                yield

    def _begin(self, head: dict[str, Any]) -> None:
        if head["version"] == 1:
            self._upgrade = CampaignUpgrade(head["gms"], head["characters"])
            for name in self._upgrade.export_head(head):
                self.names.add(name)
        self.contents = Contents.model_validate(head)

    def _scene(self, stream: Stream) -> Job:
        found, keys = {}, stream.keys()
        while (key := next(keys, "")) != "steps":
            if key in found or key not in (*Entry.model_fields, "state", "private"):
                raise ValueError(key)
            found[key] = stream.value(key)
        upgrade = self._upgrade.export_entry(found) if self._upgrade else None
        state, entry = found.pop("state"), Entry.model_validate(found)
        kind, n = SCENES[entry.kind], len(self)
        earlier, revision = deque[Scene](maxlen=_EARLIER_TRIED), 0
        for _ in stream.items():
            step, before = self._step(stream.value(), kind, upgrade)
            if not revision < step.revision <= entry.revision:
                raise ValueError("revisions")
            if before and before.secret != state.get("secret", False):
                raise ValueError("secret")
            if before:
                earlier.append(before)
            revision = step.revision
            self.steps.add(_stored(step, before) | {"scene": n}, (step.at, n, revision))
            yield
        if not revision or next(keys, None):
            raise ValueError("steps")
        if upgrade:
            state, names = upgrade.state(state)
            for name in names:
                self.names.add(name)
        scene = kind.model_validate(state | _UNLINKED)
        self._check(self.contents.party, scene, earlier, False)
        self._add(entry, scene)

    def _step(
        self, found: dict[str, Any], kind: type[Scene], upgrade: SceneUpgrade | None
    ) -> tuple[Step, Scene | None]:
        if upgrade:
            events, before = upgrade.step(found["user"], found["events"], found.get("before"))
            found |= {"events": events, "before": before}
        step = Step.model_validate(found)
        for event in step.events:
            kind.read_event(event)
        if step.before is None:
            return step, None
        for was, became in step.before.characters:
            if not 1 <= was.id == became.id <= self.contents.last_character:
                raise ValueError("undo would swap characters")
        return step, kind.model_validate(step.before.scene | _UNLINKED)

    def _add(self, entry: Entry, scene: Scene) -> None:
        n = len(self)
        if (n and entry.id <= self._ids[-1]) or n >= _MAX_SCENES:
            raise ValueError("id")
        room = self._rooms.setdefault(entry.room, n)
        self._require_room(room, scene)
        # One that it paused may have been damaged since, and so left out.
        paused = bisect_left(self._ids, entry.interrupts or 0)
        pauses = not scene.beside and paused < n and self._ids[paused] == entry.interrupts
        record = SceneRecord(
            id=n,
            campaign_id=0,
            channel=room,
            scene=scene,
            revision=entry.revision,
            # A finished scene counts as shown, or each would be posted again.
            placement=Placement(revision=entry.revision if scene.over else 0),
            audience=entry.audience,
            interrupts=paused if pauses else None,
        )
        self.scenes.add(values_of(record))
        self._ids.append(entry.id)
        place, activity = (room, entry.audience), (not scene.over, not scene.beside, n)
        self.activity[place] = max(activity, self.activity.get(place, activity))
        if scene.over:
            self._latest.append((n, scene))

    def _require_room(self, room: int, scene: Scene) -> None:
        if scene.secret and not scene.beside:
            raise ValueError("secret")
        if scene.over:
            return
        self._unfinished += 1
        if self._unfinished > 2 * MAX_UNFINISHED:  # an undo can reopen a few past the limit
            raise ValueError("too many running")
        if not (scene.beside or scene.paused):
            if room in self._claimed:
                raise ValueError("two scenes in a channel")
            self._claimed.add(room)


def _head(stream: Stream, keys: Iterable[str]) -> dict[str, Any]:
    """Read all that comes before the scenes."""
    head: dict[str, Any] = {}
    for key in keys:
        if key == "scenes" and head.get("format") == FORMAT:
            return head
        repeated, head[key] = key in head, stream.value(key)
        version = head.get("version")
        if head.get("format") == FORMAT and isinstance(version, int) and version > VERSION:
            raise Refusal(ArchiveReason.NEWER)
        if repeated or key not in (*Contents.model_fields, "roles"):
            break
    if head.get("format") != FORMAT:
        raise Refusal(ArchiveReason.NOT_ONE)
    raise ValueError("scenes")


def _stored(step: Step, scene: Scene | None) -> Row:
    before = None
    if step.before and scene:
        before = step.before.but(scene=scene).model_dump_json()
    values = step.model_dump(include={"user", "at", "revision", "undone"})
    events = json.dumps(step.events, ensure_ascii=False, separators=(",", ":"))
    return values | {"events": events, "before": before}
