"""What becomes of everyone in a chase: who is carried, who leaves it, and how it ends."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from bot.rules.abilities import Ability
from bot.rules.creatures import morale
from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.roster import Foe, Status
from bot.rules.scenes import harm
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.chase.events import Happened, Twist
from bot.rules.scenes.chase.outcome import End, Ending, Fate, Ruling, Why
from bot.rules.scenes.step import Action, Step

if TYPE_CHECKING:
    from bot.rules.scenes.chase.scene import Chase


def carriers(
    before: Mapping[int, int], fallen: Sequence[Character], able: Sequence[Character]
) -> dict[int, int]:
    """Keep each carrier who is still there, and give the rest to the strongest who is free."""
    strongest = [c.id for c in sorted(able, key=lambda c: -c.score(Ability.STR))]
    now = {c.id: before[c.id] for c in fallen if before.get(c.id) in strongest}
    for character in fallen:
        if able and character.id not in now:
            now[character.id] = min(strongest, key=list(now.values()).count)
    return now


class Carry(Action):
    do: Literal["carry"] = "carry"
    character: int
    carrier: int

    def guard(self, scene: Chase, party: Party, actor: Actor) -> None:
        carrier = scene.member(party, self.carrier)
        actor.must_act_for(carrier)
        scene.require(scene.carriers.get(self.character, carrier.id) != carrier.id)
        scene.require(carrier in scene.bearers(party))
        scene.require(scene.together(carrier.id, self.character))

    def apply(self, step: Step[Chase]) -> None:
        carrier, carried = step.party.get(self.carrier), step.party.get(self.character)
        step.set(carriers=step.scene.carriers | {carried.id: carrier.id})
        step.tell(Happened.of(carrier, what=Twist.CARRIED, other=carried.name, other_id=carried.id))


def meet(step: Step[Chase], fates: Iterable[Fate]) -> None:
    """Give characters their fates, which anyone whom they carry shares."""
    if not (met := {fate.character: fate for fate in fates}):
        return
    scene, still_in = step.scene, step.scene.still_in(step.party)
    on_foot = {c.id: c.name for c in scene.runners(still_in)}
    for character in still_in:
        carrier = scene.carriers.get(character.id)
        if character.id not in met and carrier in met:
            fate = met[carrier].but(character=character.id, name=character.name)
            if carrier in on_foot:
                fate = fate.but(carried_by=on_foot[carrier], carried_by_id=carrier)
            met[character.id] = fate
    step.set(fates=(*scene.fates, *met.values()))


def take_out(step: Step[Chase], foes: Sequence[int], status: Status) -> None:
    roster = step.scene.roster
    step.set_roster(roster.marking((foe for foe in roster.foes if foe.id in foes), status))
    step.set(foes_out=(*step.scene.foes_out, *foes))


def finish(step: Step[Chase], why: Why, *, catch: bool = False) -> None:
    """End the chase. Whoever has no fate yet took no part in the running."""
    end = End.STRANDED if step.scene.fleeing else End.BEHIND
    meet(step, [Fate.of(c, end) for c in step.scene.still_in(step.party)])
    scene, ending = step.scene, Ending(result="caught" if catch else "escaped", why=why)
    if scene.fleeing:
        ending = Ending.of_flight(scene.fates, why)
    step.set(ending=ending)
    if ending.result == "escaped":
        take_out(step, [foe.id for foe in scene.roster.standing], Status.GONE)


class CallIt(Action):
    gm_only = True

    do: Literal["call"] = "call"
    result: Ruling

    def guard(self, scene: Chase, party: Party, actor: Actor) -> None:
        scene.require(self.result in scene.rulings)

    def apply(self, step: Step[Chase]) -> None:
        step.tell(Happened(what=Twist.CALLED, key=self.result))
        step.scene.family.call_it(step, self.result)


class DropFoe(Action):
    gm_only = True

    do: Literal["drop"] = "drop"
    foe: int

    def guard(self, scene: Chase, party: Party, actor: Actor) -> None:
        scene.require(any(foe.id == self.foe for foe in scene.roster.standing))

    def apply(self, step: Step[Chase]) -> None:
        drop(step, step.scene.creature(step.party, self.foe), Twist.FELL, Status.DOWN)


class CheckMorale(Action):
    """Make the check that is due, for every group of pursuers. Those who fail it give up."""

    gm_only = True

    do: Literal["morale"] = "morale"

    def guard(self, scene: Chase, party: Party, actor: Actor) -> None:
        scene.require(bool(morale_due(scene)))

    def apply(self, step: Step[Chase]) -> None:
        scene = step.scene
        step.set(morale_checked=(*scene.morale_checked, *morale_due(scene)))
        for group in morale.mortal(scene.roster.groups()):
            afraid, made = morale.of_a_group(group, scene.settings, step.dice)
            what = Twist.HELD_NERVE if made.holds else Twist.LOST_NERVE
            told = Happened(what=what, name=afraid.label, name_id=afraid.lead.id, foe=True)
            scene.family.announce(step, told.but(die=sum(made.faces), score=made.score))
            if not made.holds:
                take_out(step, [foe.id for foe in afraid.members], Status.GONE)
        if not step.scene.roster.standing:
            step.scene.family.call_it(step, "escaped")
            step.set(ending=step.scene.ending and step.scene.ending.but(why=Why.GAVE_UP))


def morale_due(scene: Chase) -> list[morale.Trigger]:
    """List why the pursuers might give up. A quarry has lost its nerve already."""
    foes = [f for f in scene.roster.met if f.status is Status.STANDING or f.id in scene.foes_out]
    return morale.due(foes, scene.morale_checked) if scene.fleeing else []


def drop(step: Step[Chase], foe: Creature, how: Twist, status: Status) -> None:
    """Take one foe out, which ends the chase if it was the last."""
    take_out(step, [foe.id], status)
    step.scene.family.announce(step, Happened.of(foe, what=how, foe=True))
    if not step.scene.roster.standing:
        step.scene.family.call_it(step, "escaped" if step.scene.fleeing else "caught")


def suffer(step: Step[Chase], changed: Sequence[Foe]) -> None:
    """Take in foes whom an attack has hurt or felled, or whom its undoing has brought back."""
    running = {foe.id for foe in step.scene.roster.standing}
    step.tell(*(news for news in harm.put(step, changed) if news.health != "down"))
    back = {foe.id for foe in step.scene.roster.standing}
    step.set(foes_out=[foe for foe in step.scene.foes_out if foe not in back])
    for foe in changed:
        if foe.id in running - back:
            drop(step, foe, Twist.FELL, Status.DOWN)
