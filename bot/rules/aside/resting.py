"""A breather, a short rest or a long one."""

from collections.abc import Sequence
from typing import ClassVar, Self

from bot.rules.aside.scene import Aside
from bot.rules.character import Character, Party
from bot.rules.dice import Dice
from bot.rules.rolls.actions import GoOn
from bot.rules.scene import Action, Step
from bot.rules.stamina import Rest


class Resting(Aside):
    kind: ClassVar[str] = "rest"
    tiring: ClassVar[bool] = True  # so that nobody sleeps off the deadly level unasked

    rest: Rest

    def asked(self, party: Party) -> Sequence[Character]:
        """Ask whoever owes water or food before a long rest, which would count a day of hunger."""
        owing = [c for c in self.cast(party) if c.stamina.water_owed or c.stamina.food_owed]
        return owing if self.rest == "long" else ()

    def unprompted(self, party: Party) -> Action | None:
        return GoOn() if self.ready(party) else None

    def _must_have_anyone(self, party: Party) -> None:
        """Even the unconscious can rest."""

    def _close_round(self, party: Party, dice: Dice) -> Step[Self]:
        changed = party
        for character in self.cast(party):
            fed = character.but(stamina=character.stamina.fed())
            sleeper = fed if self.answers.get(character.id) else character
            changed = changed.having(sleeper.rested(self.rest))
        return self._concluded(party, changed)
