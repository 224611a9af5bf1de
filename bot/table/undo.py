"""Take a scene's last step back, as a new revision."""

from dataclasses import replace

from bot.rules.character import Party
from bot.rules.refusal import Reason, Refusal
from bot.rules.scene import Event, Step
from bot.store import campaigns, journal, parties, scenes
from bot.store.database import Rows
from bot.store.records import SceneRecord
from bot.table.commit import advanced, commit_scene
from bot.table.seat import Caller, Seat, SeatReason


class UndoReason(Reason):
    NOTHING = "There is no step left to undo in this scene. `/scene end` calls it off."
    NOT_LAST = "Something else has happened since, so nothing was undone."
    NEWER_SCENE = "A newer scene has started in this channel, so that one stays as it ended."
    EDITED = (
        "I can't undo that: {name} has been edited since, outside this scene."
        " Put the numbers right with **Correct HP**, `/party edit` or `/exhaustion set` instead."
    )
    PLAYED = "I can't undo that: another scene has changed {name} since. Undo that step first."
    PARTY_GONE = "I can't undo that: without those who have left since, the scene would end again."
    REMOVED = "I can't undo that: {name} has been removed from the party since."


async def undo_last(
    rows: Rows, caller: Caller, seat: Seat, record: SceneRecord, revision: int | None
) -> tuple[tuple[Event, ...], list[int]]:
    """Give the events undone and the scenes outdated. A revision says which step is meant."""
    seat.actor.must_be_gm()
    latest = None if record.scene.beside else await scenes.latest(rows, record.channel)
    resumed = latest and latest.id == record.interrupts and not latest.scene.over
    if latest and latest.id != record.id and not resumed:
        raise Refusal(UndoReason.NEWER_SCENE)
    # Reopening a scene would otherwise claim a channel that has gone to another campaign.
    if await campaigns.at(rows, record.channel, caller.parent) != seat.campaign:
        raise Refusal(SeatReason.OTHER_CAMPAIGN)
    if (entry := await journal.last_undoable(rows, record)) is None:
        raise Refusal(UndoReason.NOTHING)
    if revision not in (None, entry.revision):
        raise Refusal(UndoReason.NOT_LAST)
    party = await _restored(rows, seat, record, entry.before)
    # People may have joined or left since, so the old state has to catch up.
    scene = record.scene.model_validate(entry.before.scene)
    step = (scene.resumed(party, ()) if scene.paused else Step(scene, party)).settled()
    if step.scene.over and not scene.over:
        raise Refusal(UndoReason.PARTY_GONE)
    prompt, revision = record.prompt + 1, record.revision + 1
    restored = replace(
        record,
        scene=step.scene,
        prompt=prompt,
        revision=revision,
        undo_prompt=prompt,
        undo_revision=revision,
    )
    await journal.strike(rows, record, entry.revision)
    reopened = record.scene.over and not step.scene.over
    paused = await _pause_again(rows, record) if reopened else []
    return entry.events, [*await commit_scene(rows, caller, seat, restored, step), *paused]


async def _pause_again(rows: Rows, record: SceneRecord) -> list[int]:
    below = await scenes.get(rows, record.interrupts) if record.interrupts else None
    if below is None:
        return []
    if not (paused := below.scene.paused_for(type(record.scene), record.scene.departed)):
        return []
    await scenes.save(rows, advanced(below, paused))
    return [below.id]


async def _restored(rows: Rows, seat: Seat, record: SceneRecord, before: journal.Before) -> Party:
    party = seat.party
    for was, became in before.characters:
        now = party.find(was.id)
        if now is None:
            raise Refusal(UndoReason.REMOVED, name=was.name)
        if now != became:
            by = await parties.changed_in(rows, seat.campaign.id, was.id)
            reason = UndoReason.EDITED if by in (None, record.id) else UndoReason.PLAYED
            raise Refusal(reason, name=now.name)
        party = party.having(was)
    return party
