"""An old wound on a card of its own, for a fight that the bot is not running."""

from typing import Any, ClassVar, Self

from pydantic import TypeAdapter

from bot.rules.aside.scene import Aside
from bot.rules.character import Character, Party
from bot.rules.combat import bleeding
from bot.rules.combat.actions import CombatAction, CombatEvent, PassTurn, PutAway
from bot.rules.combat.bleeding import Bled, Care
from bot.rules.combat.fighter import Fighter
from bot.rules.combat.nursing import Nursing
from bot.rules.dice import Dice
from bot.rules.scene import Action, Actor, Step
from bot.rules.wound import Wound


class OldWound(Nursing, Aside):
    kind: ClassVar[str] = "wound"
    actions: ClassVar[TypeAdapter[Any]] = TypeAdapter(CombatAction)
    events: ClassVar[TypeAdapter[Any]] = TypeAdapter(CombatEvent)

    bearer: Fighter
    given: Wound = Wound()
    last: Bled | None = None

    def patient(self, party: Party) -> Character | None:
        if (foe := self.bearer.foes) is None:
            return self.patients(party).get(self.bearer.character)
        places = (-n for n, f in enumerate(self.situation.foes, 1) if f.creature == foe.creature)
        return next(filter(None, map(self.patients(party).get, places)), None)

    def cares(self, wound: Wound) -> list[Care]:
        return ["acted", "stanched" if wound.open else "rested"]

    def begin(self, party: Party, actor: Actor) -> Step[Self]:
        actor.must_be_gm()
        scene, foe = self, self.bearer.foes
        if foe and all(foe.creature != facing.creature for facing in self.situation.foes):
            scene = self.but(situation=self.situation.but(foes=[foe]))
        return scene._afflicted(party, self.bearer, self.given)

    def _asking(self, party: Party) -> bool:
        return True

    def _settle(self, party: Party) -> Step[Self]:
        return Step(self.but(done=self.patient(party) is None), party)

    def _bled(self, party: Party, bearer: Character, bled: Bled) -> Step[Self]:
        return super(OldWound, self.but(last=bled))._bled(party, bearer, bled)

    def _guard(self, party: Party, actor: Actor, action: Action) -> None:
        if not isinstance(action, PassTurn | PutAway):
            super()._guard(party, actor, action)
            return
        bearer = self.patient(party)
        assert bearer is not None
        assert bearer.wound is not None
        actor.must_act_for(bearer)
        self.require(isinstance(action, PutAway) or action.care in self.cares(bearer.wound))

    def _apply(self, party: Party, actor: Actor, action: Action, dice: Dice) -> Step[Self]:
        if isinstance(action, PutAway):
            return self._concluded(party, party)
        if isinstance(action, PassTurn) and (bearer := self.patient(party)):
            turned = bleeding.after_a_turn(bearer, action.care, self.settings, dice)
            return self.but(beat=self.beat + 1)._bled(party, *turned)
        return super()._apply(party, actor, action, dice)

    def _close_round(self, party: Party, dice: Dice) -> Step[Self]:
        return self._concluded(party, party)
