"""What a day on short food or water does, by the standard rules."""

from typing import Literal

from bot.rules.abilities import Ability
from bot.rules.creatures.character import Character
from bot.rules.creatures.stamina import DEADLY, Stamina
from bot.rules.settings import Edition, Settings
from bot.rules.value import Value

# Of a day's need. "scraps" is something, but less than half.
Ration = Literal["full", "half", "scraps", "none"]

_DAYS_UNFED_IN_2024 = 5


class Rations(Value):
    food: Ration = "full"
    water: Ration = "full"

    @property
    def short(self) -> bool:
        return self != Rations()

    def dc(self, edition: Edition) -> int | None:
        """Give the DC of the day's Constitution save: for water in 2014, and for food in 2024."""
        if edition == "2014":
            return 15 if self.water == "half" else None
        return 10 if self.food == "scraps" else None

    def night(self, sleeper: Character, settings: Settings, *, failed: bool) -> Character:
        """End the day, with its save passed or `failed`, and take the long rest."""
        was = sleeper.stamina
        if settings.edition == "2014":
            stamina = self._in_2014(was, sleeper.bare_modifier(Ability.CON), failed=failed)
        else:
            stamina = self._in_2024(was, failed=failed)
        sleeper = sleeper.with_stamina(stamina, settings)
        if stamina.exhaustion == DEADLY:  # the GM rules on that first
            return sleeper
        rested = sleeper.rested("long")
        if settings.edition == "2014" and "none" in (self.food, self.water):
            level = stamina.breathing().rested("short").exhaustion
            return rested.at_exhaustion(level)
        return rested

    def _in_2014(self, was: Stamina, constitution: int, *, failed: bool) -> Stamina:
        stamina = was if self.short else was.fed()
        if failed or self.water in ("scraps", "none"):
            for _ in range(2 if was.exhaustion else 1):
                stamina = stamina.tired_by("parched")
        if self.food == "full":
            return stamina.but(hungry_days=0, half_fed=False)
        halves = 2 * was.hungry_days + was.half_fed + (1 if self.food == "half" else 2)
        stamina = stamina.but(hungry_days=halves // 2, half_fed=halves % 2 == 1)
        return stamina.tired_by("starved") if halves > 2 * max(1, 3 + constitution) else stamina

    def _in_2024(self, was: Stamina, *, failed: bool) -> Stamina:
        stamina = was.but(
            starved=0 if self.food == "full" else was.starved,
            parched=0 if self.water == "full" else was.parched,
            hungry_days=was.hungry_days + 1 if self.food == "none" else 0,
        )
        if self.water in ("scraps", "none"):
            stamina = stamina.tired_by("parched")
        if failed or stamina.hungry_days >= _DAYS_UNFED_IN_2024:
            stamina = stamina.tired_by("starved")
        return stamina
