"""What a chase hands on to a new fight, and what it or an escape hands back to the old one."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import TYPE_CHECKING

from bot.rules.creatures.roster import Foe, Roster, Status
from bot.rules.scenes.chase.outcome import End
from bot.rules.scenes.chase.scene import UNNAMED, Chase
from bot.rules.scenes.encounter import ending, foes
from bot.rules.scenes.encounter.ambush import Ambush
from bot.rules.scenes.encounter.initiative import Initiative
from bot.rules.scenes.encounter.positions import Positions
from bot.rules.scenes.step import Step

if TYPE_CHECKING:
    from bot.rules.scenes.encounter.scene import Encounter

_ONE_MOVE = 30  # feet
_WITH_THE_FOES = End.STRANDED, End.HELD
_FROM_AFAR = End.TURNED, End.WENT_BACK, End.LATE
_AT_A_DISTANCE = End.TRAILING, End.TURNED_BACK


def new_fight(chase: Chase) -> dict[str, object]:
    """Give the options of a new encounter. Whoever could not run is wherever the foes are."""
    apart = [f for f in chase.fates if not f.end.starts_a_fight and f.end not in _WITH_THE_FOES]
    left_out = [*chase.left_out, *(fate.character for fate in apart)]
    situation = chase.situation.but(roster=_caught_up(chase))
    options = {"situation": situation, "left_out": left_out, "chased": True}
    waylaid = any(fate.end is End.WAYLAID for fate in chase.fates)
    ambush = Ambush(springing=tuple(group.id for group in situation.roster.groups() if waylaid))
    return _entrance(chase, 1, ambush, Initiative()) | options


def _caught_up(chase: Chase) -> Roster:
    """Count the foes of a chase, which needed no number, and leave out those that it lost."""
    roster = chase.roster
    if not (chase.foes_out or roster.that_are(Status.STANDING, Status.HIDDEN)):
        roster = Roster().plus([UNNAMED])
    counted = (foe.but(arrival=foe.arrival.numbering(foe.arrival.at_least)) for foe in roster.foes)
    roster = roster.having(*counted)
    roster = roster.marking(roster.that_are(Status.GONE), Status.WITHDRAWN)
    # Those who broke in the fight before are too far off by now to be pursued.
    return roster.marking(roster.that_are(Status.FLED), Status.GONE)


def _entrance(chase: Chase, first: int, ambush: Ambush, rolls: Initiative) -> dict[str, object]:
    """Say how each character comes into a fight that starts in the round `first`."""
    fates = [fate for fate in chase.fates if fate.end.starts_a_fight]
    ends = {fate.end for fate in fates}
    far = tuple(
        fate.character
        for fate in fates
        if fate.end in _FROM_AFAR
        or (fate.end in _AT_A_DISTANCE and (fate.distance or 0) > _ONE_MOVE)
    )
    hiding = [fate.character for fate in fates if fate.end in (End.WENT_BACK, End.IN_WAIT)]
    return {
        "late": {f.character: first - 1 + f.rounds_late for f in fates if f.rounds_late},
        "ambush": ambush.but(hiding=hiding, pouncing=End.IN_WAIT in ends),
        "positions": Positions(far=far if chase.settings.positions == "bands" else ()),
        "initiative": rolls.but(foes_ahead=End.CAUGHT in ends),
        "exits_blocked": bool(ends & {End.CAUGHT, End.CORNERED}),
    }


def resume(step: Step["Encounter"], chase: Chase) -> None:
    """Go on after a chase: where it ended if the whole party is there, or else as before."""
    scene, before = step.scene, step.scene.roster
    ran = {fate.character for fate in chase.fates if fate.end.starts_a_fight}
    runners = {c.id for c in scene.able(step.party) if c.pace(scene.settings)}
    moved = chase.ends_in_a_fight and runners <= ran
    broken = () if chase.fleeing else before.that_are(Status.FLED)
    roster, chased = before, dict(_counterparts(before, chase.roster, broken))
    for who, theirs in chased.items():
        roster = _taken_back(roster, who, theirs, chase, moved=moved)
    if chase.roster.tracked:  # the hidden took no part, but the GM may have given them effects
        roster = roster.having(*chase.roster.that_are(Status.HIDDEN))
    if moved and not chase.roster.tracked:  # foes of another kind, who made the catch, join in
        new = (
            g
            for g in chase.roster.groups()
            if not any(f.block.is_kin_to(g.block) for f in before.foes)
        )
        joined = roster.plus([group.foes for group in new])
        roster = joined if foes.fit(joined) else roster
    here = roster.that_are(Status.STANDING, Status.HIDDEN)
    got_away = len(roster.that_are(Status.GONE)) > len(before.that_are(Status.GONE))
    if got_away and not here and not scene.waiting:
        step.set(on_hold=True, result="gone")
        return
    step.set_roster(roster)
    foes.regroup(step, before)
    if not moved:
        return
    standing = {foe.id for foe in roster.standing}
    if not chase.fleeing and standing & chased.keys() and standing - chased.keys():
        ending.leave_waiting(step, [foe for foe in here if foe.id not in chased])
    ending.take_up(step)
    step.set(**_entrance(chase, step.scene.tracker.round, step.scene.ambush, step.scene.initiative))
    if step.scene.ambush.hiding:
        step.set(stage="surprise")


def after_an_escape(step: Step["Encounter"], theirs: Roster) -> None:
    """Take the foes back as an escape left them, which may be hurt, down or under a spell."""
    if theirs.tracked:
        step.update(*theirs.foes)
        return
    ours = step.scene.roster
    lost = {who: same.lost for who, same in _counterparts(ours, theirs)}
    step.update(*(ours.struck(foe, lost[foe.id]) for foe in ours.foes if lost.get(foe.id)))


def _taken_back(roster: Roster, who: int, theirs: Foe, chase: Chase, *, moved: bool) -> Roster:
    """Bring one foe up to date. Pursuers are left behind only if the fight has moved."""
    foe = roster.find(who)
    assert foe is not None
    if theirs.status is Status.DOWN or (moved and chase.fleeing):
        foe = foe.but(status=theirs.status)
    elif chase.ending and not chase.fleeing and theirs.status is not Status.FLED:
        foe = foe.but(status=theirs.status if chase.ending.result == "caught" else Status.GONE)
    if chase.roster.tracked:
        foe = foe.but(wound=theirs.wound, stamina=theirs.stamina, effects=theirs.effects)
        foe = foe.as_hurt_as(theirs)
    elif theirs.wound:  # foes typed afresh say nothing of older wounds
        foe = foe.but(wound=theirs.wound).as_hurt_as(theirs)
    elif theirs.lost:
        foe = roster.struck(foe, theirs.lost)
    changed = roster.setting_apart(foe) if foe.wound else roster.having(foe)
    return changed if foes.fit(changed) else roster


def _counterparts(
    ours: Roster, theirs: Roster, broken: Sequence[Foe] = ()
) -> Iterator[tuple[int, Foe]]:
    """Pair the fight's foes with another scene's, by ID unless those were typed afresh."""
    free = [*broken, *reversed(ours.standing)]
    if theirs.tracked:
        yield from ((foe.id, same) for foe in free if (same := theirs.find(foe.id)))
        return
    for group in theirs.groups(*Status):
        kin = [foe for foe in free if foe.block.is_kin_to(group.block)]
        kin.sort(key=lambda foe: bool(foe.wound) != bool(group.lead.wound))
        typed = group.members if group.lead.arrival.count else cycle(group.members)
        for foe, same in zip(kin, typed, strict=False):
            free.remove(foe)
            yield foe.id, same
