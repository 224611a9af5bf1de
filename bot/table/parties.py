"""Add, edit and remove characters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from bot.parsing import entry, marching
from bot.parsing.entry import Entry
from bot.parsing.who import anyone_named, means_everyone, named
from bot.rules.creatures.character import MAX_CAST, Character, Party
from bot.rules.refusal import BadInput, Reason, Refusal
from bot.rules.scenes import lasting
from bot.rules.scenes.actor import SceneReason
from bot.rules.scenes.step import Corrected
from bot.rules.typed import names
from bot.store import parties, scenes
from bot.store.records import SceneRecord
from bot.table import authorship, commit, seating
from bot.table.request import Request, Service
from bot.table.seat import Caller, Seat

# A character's ID from a button, a name as typed, or nothing for the caller's only character.
Which = int | str | None


class RosterReason(Reason):
    WHICH = "Which character? Give `character`: {options}."
    WHO = "For whom? Give `who`, as names or as everyone."
    UNCLAIMED = (
        "{name} is in the party already, without a player. If they are yours, ask the GM to press"
        " **Hand to players** on `/party show`. If not, pick another name."
    )
    BOT = "A bot cannot play. Name nobody, and the GM runs the character."
    GM_ASSIGNS = "Only the GM can hand a character to someone else."


@dataclass(frozen=True)
class PartyChange:
    seat: Seat
    character: Character
    outdated: list[int]  # scenes whose cards are behind


def choose(seat: Seat, which: Which) -> Character:
    if isinstance(which, int):
        return seat.party.get(which)
    if which is not None:
        return names.pick(
            which, {c.name: c for c in seat.party.characters}, names.Someone.CHARACTER
        )
    match seat.mine:
        case []:
            raise Refusal(SceneReason.NO_CHARACTER)
        case [only]:
            return only
        case several:
            raise Refusal(RosterReason.WHICH, options=names.options([c.name for c in several]))


def own(seat: Seat, which: Which) -> Character:
    """Choose a character that the caller may change."""
    character = choose(seat, which)
    seat.actor.must_act_for(character)
    return character


class Parties(Service):
    async def seat_for(self, caller: Caller, which: Which) -> Seat:
        """Find a seat from which a character can be chosen, wherever they sit."""
        async with self._reading(caller) as request:
            _reach(request, which)
            return request.seat

    async def add(self, caller: Caller, typed: Entry) -> PartyChange:
        """Add a character. With no player named it is the caller's, or the GM's to run."""
        async with self._changing(caller) as request:
            character = _add(request, typed)
            return PartyChange(request.seat, character, request.outdated)

    async def add_all(
        self, caller: Caller, typed: Sequence[Entry]
    ) -> tuple[Seat, list[Character], list[int]]:
        """Add several characters, or none if any is refused."""
        async with self._changing(caller) as request:
            added = [_add(request, each) for each in typed]
            return request.seat, added, request.outdated

    async def edit(
        self, caller: Caller, which: Which, typed: Entry, *, adding: bool = False
    ) -> PartyChange:
        async with self._changing(caller) as request:
            request.turn_to_everyone()
            changed = {field for field, value in typed.items() if value is not None}
            if isinstance(which, str) and changed != {"away"}:  # an edit cannot be undone
                ids = {character.name: character.id for character in request.party.characters}
                which = names.pick_exactly(which, ids, names.Someone.CHARACTER)
            character = _amended(request, which, typed, adding=adding)
            require_right_to_assign(request, typed)
            return _save_one(request, character)

    async def edit_all(
        self, caller: Caller, who: str | None, typed: Entry, *, must_name: bool = False
    ) -> tuple[list[Character], list[int]]:
        """Edit those named, or else everyone present whom the caller may act for."""
        async with self._changing(caller) as request:
            present, chosen = request.party.present, named(request.party, who or "")
            if must_name and not chosen and request.actor.gm and len(present) > 1:
                raise Refusal(RosterReason.WHO)
            if not (meant := chosen or [c.id for c in present if request.actor.may_act_for(c)]):
                raise Refusal(SceneReason.NO_CHARACTER)
            if len(meant) > MAX_CAST:  # which would reach into every table, and cannot be undone
                raise Refusal(SceneReason.TOO_MANY, count=len(meant))
            return _edit_each(request, dict.fromkeys(meant, typed))

    async def mark_away(
        self, caller: Caller, who: str | None, back: bool
    ) -> tuple[Seat, list[Character], list[int]]:
        """Mark those named, wherever they sit, or else the caller's only character."""
        async with self._changing(caller) as request:
            request.turn_to_everyone()
            if who and means_everyone(request.party, who):
                meant = [c.id for c in request.seat.at_table.characters if not c.dead]
            else:
                meant = [*anyone_named(request.party, who or "")] or [own(request.seat, None).id]
            edited, outdated = _edit_each(request, dict.fromkeys(meant, Entry(away=not back)))
            if not edited:
                raise Refusal(SceneReason.NO_PARTY)
            return request.seat, edited, outdated

    async def edit_each(
        self, caller: Caller, typed: Mapping[int, Entry]
    ) -> tuple[list[Character], list[int]]:
        """Give several characters, by ID, an edit each."""
        async with self._changing(caller) as request:
            return _edit_each(request, typed)

    async def hand_out(self, caller: Caller, players: Mapping[int, int]) -> tuple[Seat, list[int]]:
        """Give characters, by ID, to players."""
        async with self._changing(caller, gm_only=True) as request:
            request.turn_to_everyone()
            handed = (request.party.get(c).handed_to(player) for c, player in players.items())
            return save_edit(request, reduce(Party.having, handed, request.party))

    async def march(self, caller: Caller, order: str) -> tuple[Seat, list[int]]:
        """Set the marching order, which anyone at the table may."""
        async with self._changing(caller) as request:
            if not (request.actor.gm or request.party.where(request.actor.runs)):
                raise Refusal(SceneReason.NO_CHARACTER)
            return save_edit(request, marching.reordered(request.party, order))

    async def correct(self, caller: Caller, which: Which, typed: Entry) -> PartyChange:
        """Put stale numbers right. During a scene this is one of its steps, so undo can pass it."""
        async with self._changing(caller) as request:
            _reach(request, which)
            character = _amended(request, which, typed)
            save_correction(request, [character], scenes.current(request.rows, caller.channel))
            _reach(request, character.id)  # for the party's card
            return PartyChange(request.seat, character, request.outdated)

    async def remove(self, caller: Caller, character_id: int) -> PartyChange:
        async with self._changing(caller) as request:
            request.turn_to_everyone()
            character = own(request.seat, character_id)
            seat, outdated = save_edit(request, request.party.without(character.id))
            return PartyChange(seat, character, outdated)


def require_right_to_assign(request: Request, typed: Entry) -> None:
    to_another = typed.get("no_player") or typed.get("player") not in (None, request.actor.user)
    if to_another and not request.actor.gm:
        raise Refusal(RosterReason.GM_ASSIGNS)


def save_edit(request: Request, party: Party) -> tuple[Seat, list[int]]:
    """Save a change that was made outside any scene, and list the scenes that it outdates."""
    party = lasting.concentrated(party, request.campaign.settings)
    commit.save_party(request, authorship.signed(request.party, party, request.caller.user))
    return request.seat, request.outdated


def save_correction(
    request: Request, corrected: Sequence[Character], record: SceneRecord | None
) -> None:
    """Save stale numbers that were put right, as one step of the scene if that is running."""
    changed = [character for character in corrected if character != request.party.get(character.id)]
    running = record if record and not record.scene.over else None
    there = request.party.only(running.scene.seated) if running else Party()
    if elsewhere := [character for character in changed if not there.find(character.id)]:
        save_edit(request, reduce(Party.having, elsewhere, request.party))
    if record is None or not (changed := [c for c in changed if c not in elsewhere]):
        return
    request.turn_to(record.scene.seated)
    party = reduce(Party.having, changed, request.party)
    step = record.scene.follow(authorship.signed(request.party, party, request.caller.user))
    step.events = (*map(Corrected.of, changed), *step.events)
    commit.save_undoable(request, record, step)


def _add(request: Request, typed: Entry) -> Character:
    request.turn_to_everyone()
    require_right_to_assign(request, typed)
    if not request.actor.gm:
        typed = typed | {"player": request.caller.user}
    parties.reserve_ids(request.rows, 1)
    character = entry.create(parties.last_id(request.rows), typed)
    for waiting in request.party.where(lambda c: c.player is None and not request.actor.gm):
        if names.key(waiting.name) == names.key(character.name):
            raise BadInput(RosterReason.UNCLAIMED, name=waiting.name)
    character = character.capped(request.campaign.settings)
    save_edit(request, request.party.having(character))
    seating.welcome(request, [character.id])
    return character


def _reach(request: Request, which: Which) -> None:
    """Take in the whole campaign, unless whoever is meant is sure to be at this table."""
    if isinstance(which, int):
        is_here = request.party.find(which) is not None
    else:
        is_here = which is None and bool(request.seat.mine)
    if not (request.table and is_here):
        request.turn_to_everyone()


def _amended(request: Request, which: Which, typed: Entry, *, adding: bool = False) -> Character:
    return entry.amend(own(request.seat, which), typed, request.campaign.settings, adding=adding)


def _edit_each(request: Request, typed: Mapping[int, Entry]) -> tuple[list[Character], list[int]]:
    edited = [_amended(request, character_id, edit) for character_id, edit in typed.items()]
    return edited, save_edit(request, reduce(Party.having, edited, request.party))[1]


def _save_one(request: Request, character: Character) -> PartyChange:
    seat, outdated = save_edit(request, request.party.having(character))
    return PartyChange(seat, character, outdated)
