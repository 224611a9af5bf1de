"""Everyone rolls for themselves, and pays the price of failing, or the lesser one of passing."""

from typing import Self

from pydantic import Field

from bot.rules.abilities import Save
from bot.rules.creatures.character import MAX_HP, Character, Party
from bot.rules.creatures.consequence import Consequence
from bot.rules.dice import damage
from bot.rules.dice.damage import Damage
from bot.rules.scenes.aside.party_roll import MAX_ABOUT
from bot.rules.scenes.aside.scene import Aside
from bot.rules.scenes.rolls.round import Call
from bot.rules.scenes.step import Step
from bot.rules.typed.stats import Way

SAVE = "save"


class Saving(Aside):
    kind = "save"
    tiring = True

    ways: tuple[Way, ...] = Field(min_length=1)
    failure: Consequence = Consequence()
    success: Consequence = Consequence()
    about: str = Field(default="", max_length=MAX_ABOUT)
    about_author: int = 0
    dealt: Damage | None = None  # to those who failed

    @property
    def set_in_secret(self) -> bool:
        return self.settings.dcs == "gm"

    def able(self, party: Party) -> tuple[Character, ...]:
        """Even the unconscious must save, though they cannot make a check."""
        saves = any(isinstance(way.stat, Save) for way in self.ways)
        return self.cast(party) if saves else super().able(party)

    def calls(self, party: Party) -> list[Call]:
        purposes = self.failure.against(way.stat for way in self.ways)
        only_fear = (
            "fear" in purposes and self.failure.without_fear == self.success == Consequence()
        )
        rollers = (c for c in self.able(party) if c.can_fear or not only_fear)
        return [Call.among(c, SAVE, self.ways, self.settings, *purposes) for c in rollers]

    @classmethod
    def on_begin(cls, step: Step[Self]) -> None:
        super().on_begin(step)
        step.set(about_author=step.actor.user)

    @classmethod
    def close_round(cls, step: Step[Self]) -> None:
        scene, saves = step.scene, step.scene.made(step.party)
        failure, success = scene.failure, scene.success
        # One blast does the same damage to everyone in it.
        if failure.damage and (success.half or not all(save.roll.passed for save in saves)):
            step.set(dealt=(dealt := damage.roll(failure.damage, step.dice)))
            failure = failure.but(damage=_flat(dealt.total))
            if success.half:
                success = success.but(damage=_flat(dealt.total // 2))
        for save in saves:
            price = (success if save.roll.passed else failure).after(save.roll)
            roller = step.party.get(save.roller)
            step.update(price.befalls(roller, scene.settings, step.dice).creature)
        cls.conclude(step, saves)


def _flat(total: int) -> str:
    """Write a total as a formula, whose terms have three digits. Two such fell anyone."""
    return str(total) if total <= MAX_HP else f"{MAX_HP}+{MAX_HP}"
