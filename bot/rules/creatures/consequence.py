"""The price of failing, whatever it was that failed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from pydantic import Field

from bot.rules.abilities import Save, Stat
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.stamina import Cause
from bot.rules.dice import damage
from bot.rules.dice.d20 import Roll
from bot.rules.dice.damage import Formula
from bot.rules.dice.source import Dice
from bot.rules.effects.book import Purpose
from bot.rules.effects.effect import Effect
from bot.rules.settings import Settings
from bot.rules.value import Value

MAX_FEET = 1000
FEET_A_UNIT = 5  # of a price or a gain, for each furlong or mile of an overland chase

C = TypeVar("C", bound=Creature)


@dataclass(frozen=True)
class Suffered(Generic[C]):
    creature: C
    damage: int
    feet: int  # of ground, which only a scene with a track can take


class Consequence(Value):
    damage: Formula | None = None
    half: bool = False  # of the damage for failing, as the price of a success
    feet: int = Field(default=0, ge=0, le=MAX_FEET)
    exhaustion: int = Field(default=0, ge=0)
    cause: Cause | None = None  # of those levels, if it can lift them
    effects: tuple[Effect, ...] = ()

    @property
    def lasting(self) -> Self:
        """Leave out the effects of one round, where a step takes longer than that."""
        return self.but(effects=[effect for effect in self.effects if effect.outlasts("round")])

    def against(self, stats: Iterable[Stat]) -> list[Purpose]:
        """Say what a roll to avoid this is for. Only a save can be against fear."""
        purposes: list[Purpose] = []
        if any(effect.key == "prone" for effect in self.effects):
            purposes.append("footing")
        if any(e.terror for e in self.effects) and all(isinstance(s, Save) for s in stats):
            purposes.append("fear")
        return purposes

    @property
    def without_fear(self) -> Self:
        return self.but(effects=tuple(effect for effect in self.effects if not effect.terror))

    def after(self, roll: Roll) -> Self:
        """Have any fear remember the save that let it in, since recovery takes the same one."""
        save, dc = roll.check.name.key, roll.check.dc
        if save not in tuple(Save) or dc is None:
            return self
        effects = (
            effect.but(terror=effect.terror.but(save=save, dc=dc)) if effect.terror else effect
            for effect in self.effects
        )
        return self.but(effects=tuple(effects))

    def befalls(self, creature: C, settings: Settings, dice: Dice) -> Suffered[C]:
        dealt = damage.roll(self.damage, dice).total if self.damage else 0
        stamina = creature.stamina
        for _ in range(self.exhaustion):
            stamina = stamina.tired_by(self.cause)
        effects = [effect for effect in self.effects if not effect.terror or creature.can_fear]
        creature = creature.given(*effects).damaged(dealt, settings)
        return Suffered(creature.with_stamina(stamina, settings), dealt, self.feet)
