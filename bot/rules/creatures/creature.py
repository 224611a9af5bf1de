"""What characters and foes have in common, which is all that a roll needs."""

from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field

from bot.rules.abilities import MISSING_SCORE, Ability, Save, Skill, Stat, modifier
from bot.rules.creatures.stamina import Stamina
from bot.rules.creatures.wound import Wound
from bot.rules.dice.d20 import Check
from bot.rules.effects import book, effect
from bot.rules.effects.book import Rest
from bot.rules.effects.effect import Effect, Terror
from bot.rules.settings import Settings
from bot.rules.value import Value, remembered

MAX_SCORE = 30
MAX_BONUS = 30
MAX_SPEED = 200
MAX_MORALE = 12

Modifier = Annotated[int, Field(ge=-MAX_BONUS, le=MAX_BONUS)]
Score = Annotated[int, Field(ge=1, le=MAX_SCORE)]


Feature = Annotated[str, AfterValidator(effect.a_feature)]


class Statistics(Value):
    """The figures that a character's sheet and a stat block share."""

    abilities: dict[Ability, Score] = Field(default={})
    skills: dict[Skill, Modifier] = Field(default={})  # those that are trained
    saves: dict[Ability, Modifier] = Field(default={})
    morale: int | None = Field(default=None, ge=0, le=MAX_MORALE)  # or else by the formula

    initiative: Modifier | None = None  # the whole bonus, or else a Dexterity check's
    features: tuple[Feature, ...] = ()

    def score(self, ability: Ability) -> int:
        return self.abilities.get(ability, MISSING_SCORE)

    def bare_modifier(self, ability: Ability) -> int:
        """Give the score's own modifier, for a rule that is not a check and so takes no bonus."""
        return modifier(self.score(ability))

    def modifier(self, stat: Stat) -> int:
        if isinstance(stat, Skill) and stat in self.skills:
            return self.skills[stat]
        bare = self.bare_modifier(stat.ability)
        return self.saves.get(stat.ability, bare) if isinstance(stat, Save) else bare


class Creature(Value):
    takes_odd_scores: ClassVar[bool] = False  # the house rule is for characters alone

    id: int  # no foe has a character's
    stamina: Stamina = Stamina()
    wound: Wound | None = None
    effects: tuple[Effect, ...] = ()

    if TYPE_CHECKING:  # a character's name is a field, which pydantic lets override nothing

        @property
        def name(self) -> str: ...

    @property
    @abstractmethod
    def statistics(self) -> Statistics: ...

    @property
    @abstractmethod
    def proficiency(self) -> int: ...

    @property
    @abstractmethod
    def passive_perception(self) -> int:
        """Give the figure on its sheet. `checks.watch` adds its effects."""

    @abstractmethod
    def full_speed(self, *ways: str) -> int:
        """Give the speed before any effect, on foot or in any of these other ways."""

    @abstractmethod
    def conscious(self, settings: Settings) -> bool: ...

    @abstractmethod
    def damaged(self, damage: int, settings: Settings) -> Self: ...

    def with_stamina(self, stamina: Stamina, settings: Settings) -> Self:
        return self.but(stamina=stamina)

    def at_exhaustion(self, level: int) -> Self:
        return self.but(stamina=self.stamina.at_level(level))

    def states(self) -> list[Effect]:
        """List the effects that follow from its figures."""
        level = self.stamina.exhaustion
        return [Effect(key="exhaustion", level=level)] if level else []

    def lasting(self) -> list[Effect]:
        """List its features, as effects."""
        return [Effect(key=key) for key in self.statistics.features]

    def figure_includes(self, modifier: book.Modifier) -> bool:
        """Say whether a feature's number is in the sheet's own already."""
        return False

    @remembered
    def all_effects(self) -> list[Effect]:
        """List whatever is in force. Fear does nothing to one who has become immune to it."""
        own = (each for each in self.effects if not (each.terror and self.fearless))
        return [*self.states(), *own, *self.lasting()]

    def modifiers_of(self, each: Effect, settings: Settings) -> list[book.Modifier]:
        worked_out = each.modifiers(settings.edition, self.proficiency)
        return [modifier for modifier in worked_out if not self.figure_includes(modifier)]

    def modifiers(self, settings: Settings) -> list[book.Modifier]:
        """List all that its effects do."""

        def make() -> list[book.Modifier]:
            effects = effect.distinct(self.all_effects())
            return [modifier for each in effects for modifier in self.modifiers_of(each, settings)]

        return self.recall(settings.edition, make)

    def pace(self, settings: Settings, *ways: str) -> int:
        """Give its speed as it is now."""
        if not self.conscious(settings):
            return 0
        return effect.speed(self.full_speed(*ways), self.modifiers(settings))

    def extra_dash(self, settings: Settings) -> Literal["free", "costly"] | None:
        kinds = {modifier.extra_dash for modifier in self.modifiers(settings)}
        return "free" if "free" in kinds else "costly" if "costly" in kinds else None

    def at_home(self, going: str, settings: Settings) -> bool:
        return any(going in modifier.at_home for modifier in self.modifiers(settings))

    def will_not_go_on(self, settings: Settings) -> bool:
        return any(modifier.will_not_go_on for modifier in self.modifiers(settings))

    def later(self, settings: Settings) -> Self:
        """Give it as it will be after its next roll, for the odds of those that follow."""
        return self.keeping(lambda each: not any(m.once for m in self.modifiers_of(each, settings)))

    def ac_bonus(self, settings: Settings) -> int:
        return sum(modifier.ac for modifier in self.modifiers(settings))

    @property
    def fearless(self) -> bool:
        return any(modifier.fearless for modifier in self._in_the_book())

    @property
    def can_fear(self) -> bool:
        return not self.fearless

    def _in_the_book(self) -> list[book.Modifier]:
        """List what its effects and features do, for whatever no edition or level changes."""
        effects = effect.distinct((*self.effects, *self.lasting()))
        return [modifier for each in effects for modifier in each.rule.modifiers]

    def incapacitated(self, settings: Settings) -> bool:
        return not self.conscious(settings) or any(e.rule.incapacitates for e in self.effects)

    def has(self, key: str) -> bool:
        return any(each.key == key for each in self.effects)

    def given(self, *effects: Effect) -> Self:
        """Add effects, each in place of the same one if it has that. Fears add up."""
        new = [each.identity for each in effects if not each.terror]
        kept = [each for each in self.effects if each.identity not in new and each not in effects]
        return self.but(effects=(*kept, *effects))

    def keeping(self, test: Callable[[Effect], bool]) -> Self:
        return self.but(effects=tuple(filter(test, self.effects)))

    def rid_of(self, key: str) -> Self:
        return self.keeping(lambda each: each.key != key)

    def after(self, check: Check) -> Self:
        """Lose whatever was good for one roll, and has gone into this one."""
        return self.keeping(lambda each: each.key not in check.spends)

    @property
    def terrors(self) -> tuple[Terror, ...]:
        return tuple(each.terror for each in self.effects if each.terror)

    def fearing(self, *terrors: Terror) -> Self:
        """Be frightened of these, and of nothing else."""
        fears = (Effect(key="frightened", terror=terror) for terror in terrors)
        return self.rid_of("frightened").given(*fears)

    def rested(self, rest: Rest) -> Self:
        stamina = self.stamina.breathing().rested(rest)
        if rest == "short":
            lifted = sum(m.short_rest_lifts for m in self._in_the_book())
            stamina = stamina.at_level(
                max(stamina.exhaustion - lifted, stamina.starved + stamina.parched)
            )
        rested = self.but(stamina=stamina, wound=self.wound and self.wound.rested(rest))
        return rested.keeping(lambda each: each.outlasts(rest))
