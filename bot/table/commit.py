"""Write a step: the scene, the characters and the journal entry, together."""

from dataclasses import replace

from bot.rules.character import Party
from bot.rules.scene import Scene, Step
from bot.store import journal, parties, scenes
from bot.store.database import Rows
from bot.store.scenes import SceneRecord
from bot.table.seat import Caller, Seat


def advanced(record: SceneRecord, scene: Scene) -> SceneRecord:
    new_phase = scene.phase != record.scene.phase
    return replace(
        record, scene=scene, revision=record.revision + 1, prompt=record.prompt + new_phase
    )


async def commit_step(
    rows: Rows, caller: Caller, seat: Seat, record: SceneRecord, step: Step[Scene]
) -> list[int]:
    """Commit a step that the GM can undo, and list the scenes whose cards it outdates."""
    changed = zip(seat.party.characters, step.party.characters, strict=True)
    before = journal.Before(
        scene=record.scene.model_dump(mode="json"),
        characters=tuple((old, new) for old, new in changed if old != new),
    )
    return await commit_scene(rows, caller, seat, advanced(record, step.scene), step, before)


async def commit_scene(
    rows: Rows,
    caller: Caller,
    seat: Seat,
    record: SceneRecord,
    step: Step[Scene],
    before: journal.Before | None = None,
) -> list[int]:
    await scenes.save(rows, record)
    await journal.add(
        rows, seat.campaign.id, caller.user, caller.interaction, record, step.events, before
    )
    return [record.id, *await commit_party(rows, caller, seat, step.party, record.id)]


async def commit_party(
    rows: Rows, caller: Caller, seat: Seat, party: Party, changed_in: int | None = None
) -> list[int]:
    """Save the party, let the campaign's other scenes catch up with it, and list them."""
    if party == seat.party:
        return []
    await parties.save(rows, seat.campaign.id, seat.party, party, changed_in)
    others = [r for r in await scenes.unfinished(rows, seat.campaign.id) if r.id != changed_in]
    for other in others:
        step = other.scene.follow(party)
        record = advanced(other, step.scene)
        await scenes.save(rows, record)
        if step.events:
            await journal.add(rows, seat.campaign.id, caller.user, None, record, step.events)
    return [other.id for other in others]
