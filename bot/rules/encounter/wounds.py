"""Old wounds in a fight, which each of the bearer's turns may open."""

from typing import Self

from bot.rules.character import MAX_NAME, Character, Party
from bot.rules.combat import bleeding
from bot.rules.combat.bleeding import Bled, Care
from bot.rules.combat.fighter import Fighter
from bot.rules.combat.nursing import Nursing, NursingReason
from bot.rules.dice import Dice
from bot.rules.encounter.actions import EndTurn, HoldTurn
from bot.rules.encounter.moves import Moves
from bot.rules.encounter.standoff import FoesReason
from bot.rules.encounter.troops import MAX_TROOPS
from bot.rules.refusal import Refusal
from bot.rules.scene import Action, Actor, Step
from bot.rules.wound import Wound


class Wounds(Nursing, Moves):
    def cares(self, party: Party) -> list[Care]:
        """List what whoever is up can do about a wound, besides taking the turn as usual."""
        bearer = self.patients(party).get(self.tracker.up or 0)
        if not (bearer and bearer.wound and self._can_act(party, bearer.id)):
            return []
        if bearer.wound.open:
            return [] if self.tracker.was_held else ["stanched"]
        return ["rested"]

    def _wounded_foes(self) -> list[Character]:
        return [
            troop.creature.as_character(troop.id).but(
                name=troop.label[:MAX_NAME].strip(), wound=troop.foes.wound
            )
            for troop in self.known
            if troop.foes.wound
        ]

    def _foe_nursed(self, bearer: Character) -> Self:
        troop = self.troop(bearer.id)
        return self._having(troop.but(foes=troop.foes.but(wound=bearer.wound)))

    def _foe_afflicted(self, foe: Fighter, wound: Wound) -> Self:
        assert foe.foes is not None
        kin = [(t, n) for t in self.known if t.creature == foe.foes.creature for n in t.members]
        named = [(troop, n) for troop, n in kin if troop.one(n)[:MAX_NAME].strip() == foe.name]
        if not named and foe.name == Fighter.of(foe.foes).name:  # any of its kind will do
            named = sorted(kin, key=lambda each: each[0].foes.wound is None)
        if not named:
            raise Refusal(NursingReason.NOT_HERE, name=foe.name)
        scene, (troop, member) = self, named[0]
        if len(troop.members) > 1:
            if len(self.troops) == MAX_TROOPS:
                raise Refusal(FoesReason.TOO_MANY)
            scene = self._split(troop, [member])
            troop = scene.troops[-1]
        return scene._having(troop.but(foes=troop.foes.but(wound=wound)))

    def _bled(self, party: Party, bearer: Character, bled: Bled) -> Step[Self]:
        step = self._nursed(party, bearer)
        return step.then(step.scene._told(step.party, bled))

    def _guard(self, party: Party, actor: Actor, action: Action) -> None:
        super()._guard(party, actor, action)
        if isinstance(action, EndTurn):
            self.require(action.care in ("acted", *self.cares(party)))

    def _apply(self, party: Party, actor: Actor, action: Action, dice: Dice) -> Step[Self]:
        bearer = self.patients(party).get(self.tracker.up or 0)
        if not (isinstance(action, EndTurn | HoldTurn) and bearer and bearer.wound):
            return super()._apply(party, actor, action, dice)
        # Bleeding is an effect, so it runs on the original turn. Strain waits for the action.
        holding = isinstance(action, HoldTurn)
        if self.tracker.was_held if bearer.wound.open else holding:
            return super()._apply(party, actor, action, dice)
        care = action.care if isinstance(action, EndTurn) else "acted"
        care = care if self._can_act(party, bearer.id) else "rested"
        bearer, bled = bleeding.after_a_turn(bearer, care, self.settings, dice)
        step = self._nursed(party, bearer)
        if bled.collapsed and bearer.id < 0:
            step = step.then(step.scene.but(lately=())._drop(party, self.troop(bearer.id), None))
        else:
            step = step.then(super(Wounds, step.scene)._apply(step.party, actor, action, dice))
        return step.then(step.scene._told(step.party, bled)) if bled.eventful else step
