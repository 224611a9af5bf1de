"""What the GM puts in the way of a footrace, and the save that each creature makes against it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from bot.rules.abilities import Ability, Save, Stat
from bot.rules.creatures.character import MAX_HP, Party
from bot.rules.creatures.consequence import Consequence
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.roster import Status
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.chase import fates
from bot.rules.scenes.chase.events import Happened, Twist
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.track import Runner
from bot.rules.scenes.rolls.round import Call
from bot.rules.scenes.step import Action, Step
from bot.rules.typed import numbers
from bot.rules.typed.stats import MAX_DC

if TYPE_CHECKING:
    from bot.rules.scenes.chase.footrace import Footrace

MISSILE, DODGE, DISTRACTION = SAVES = "missile", "dodge", "lure"
LEAST_DC = 10


def before_a_stride(field: Field, runner: Runner) -> list[Call]:
    """Call for the saves without which a creature does not run this round."""
    if field.stage == "break":
        return _against_hits(field, runner, DODGE, Save.DEX)
    if field.orders.distraction is None or field.is_quarry(runner):
        return []
    stat, dc = field.orders.distraction
    return [field.call_to(each, DISTRACTION, (stat,), dc) for each in runner.creatures]


def during_a_stride(field: Field, runner: Runner) -> list[Call]:
    """Call for the saves without which a creature covers half."""
    return _against_hits(field, runner, MISSILE, Save.CON) if field.stage == "run" else []


def _against_hits(field: Field, runner: Runner, purpose: str, save: Save) -> list[Call]:
    hits = field.orders.hits
    struck = (each for each in runner.creatures if each.id in hits)
    return [field.call_to(each, purpose, (save,), max(LEAST_DC, hits[each.id])) for each in struck]


def targets(scene: Footrace, party: Party) -> list[Runner]:
    """List who can be hit now: those breaking away, or anyone in the race."""
    field = Field(scene, party)
    runners = {"attacks": field.quarry, "run": [*field.party, *field.foes]}.get(scene.stage, [])
    return [runner for runner in runners if runner.running]


class Hit(Action):
    """A missile, or an opportunity attack on someone breaking away. The worst hit sets the DC."""

    gm_only = True

    do: Literal["hit"] = "hit"
    character: int  # or a runner of the foes, all of whom are hit
    damage: str = ""
    foe: int | None = None  # who is hit alone, in place of that

    def guard(self, scene: Footrace, party: Party, actor: Actor) -> None:
        scene.require(any(map(self._struck, targets(scene, party))))

    def apply(self, step: Step[Footrace]) -> None:
        typed = re.split(r"(?:[\s,;+&]|and)+(?=[0-9])", self.damage.strip().removeprefix("+"))
        blows = [numbers.number(blow, "damage", 0, MAX_HP, unit="damage|dmg|hp") for blow in typed]
        scene, runner = step.scene, next(filter(self._struck, targets(step.scene, step.party)))
        struck = self._struck(runner)
        for creature in struck:
            note_hit(step, creature.id, max(blows))
        if not runner.foe:
            for blow in blows:
                price, character = Consequence(damage=str(blow)), step.party.get(runner.id)
                step.update(price.befalls(character, scene.settings, step.dice).creature)
        told = Happened.of(struck[0], what=Twist.HIT, amount=sum(blows), foe=runner.foe)
        step.tell(told.but(name=runner.name) if self.foe is None else told)
        if runner.foe:
            _harm_foes(step, struck, sum(blows))

    def _struck(self, runner: Runner) -> list[Creature]:
        if self.foe is None:
            return list(runner.creatures) if runner.id == self.character else []
        return [each for each in runner.creatures if runner.foe and each.id == self.foe]


def note_hit(step: Step[Footrace], who: int, damage: int) -> Creature | None:
    """Call for the save that a hit brings, and give who owes it. Undone, it takes its save away."""
    scene, hits, hit = step.scene, dict(step.scene.orders.hits), None
    able = {each.id: each for runner in targets(scene, step.party) for each in runner.creatures}
    if damage >= 0 and (hit := able.get(who)):
        hits[who] = max(damage, hits.get(who, 0))
        if saved := scene.round.of(who, MISSILE):  # it now has to beat the worst hit
            check = saved.roll.check.but(dc=max(LEAST_DC, hits[who]))
            step.set(round=scene.round.having(saved.but(roll=saved.roll.but(check=check))))
    elif hits.get(who) == -damage:
        del hits[who]
    step.set(orders=scene.orders.but(hits=hits))
    if scene.stage == "attacks" and able.keys() <= hits.keys():
        step.set(stage="break")
    return hit


def _harm_foes(step: Step[Footrace], struck: list[Creature], damage: int) -> None:
    """Take a hit off foes' hit points. As in a fight, 0 drops one only if the GM keeps those."""
    for foe in filter(None, (step.scene.roster.find(creature.id) for creature in struck)):
        step.update(hurt := step.scene.roster.struck(foe, damage))
        if hurt.health == "down":
            fates.drop(step, hurt, Twist.FELL, Status.DOWN)


class EndAttacks(Action):
    gm_only = True

    do: Literal["missed"] = "missed"

    def guard(self, scene: Footrace, party: Party, actor: Actor) -> None:
        scene.require(scene.stage == "attacks")

    def apply(self, step: Step[Footrace]) -> None:
        step.set(stage="break")
        step.tell(Happened(what=Twist.NO_MORE_HITS))


class Distract(Action):
    gm_only = True

    do: Literal["distract"] = "distract"
    stat: Stat = Ability.WIS
    dc: str = ""

    def guard(self, scene: Footrace, party: Party, actor: Actor) -> None:
        scene.require(scene.stage == "run" and scene.orders.distraction is None)

    def apply(self, step: Step[Footrace]) -> None:
        dc = numbers.number(self.dc.strip() or str(LEAST_DC), "DC", 1, MAX_DC, unit="dc")
        step.set(orders=step.scene.orders.but(distraction=(self.stat, dc)))
        step.tell(Happened(what=Twist.DISTRACTION, key=self.stat))
