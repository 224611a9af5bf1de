"""An effect as a creature has it."""

from collections.abc import Hashable, Iterable, Sequence
from math import prod
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from bot.rules.abilities import Ability, Save, Skill
from bot.rules.effects.book import BOOK, SPANS, Modifier, Rule, Until
from bot.rules.effects.terms import Term
from bot.rules.settings import Edition
from bot.rules.value import Value, remembered

MAX_EFFECTS = 12  # on one creature, besides its features and fears
MAX_NAME = 40
MAX_MODIFIERS = 6
UNKNOWN_CASTER = 0
MAX_COUNT = 120  # of an effect's levels


def _in_the_book(key: str) -> str:
    if key not in BOOK:
        raise ValueError("unknown effect")
    return key


def a_feature(key: str) -> str:
    if BOOK[_in_the_book(key)].kind != "feature":
        raise ValueError("not a feature")
    return key


class Terror(Value):
    """One reason to be afraid."""

    source: Term
    dc: int
    save: Save = Save.CHA
    overwhelming: bool = False  # it gives disadvantage
    kinds: tuple[str, ...] = ()  # the creatures that it is made up of by name, or else any foe

    @property
    def is_horde(self) -> bool:
        return self.source.key == "the_horde"


class Effect(Value):
    key: Annotated[str, AfterValidator(_in_the_book)]
    level: int = Field(default=0, ge=0, le=MAX_COUNT)
    terror: Terror | None = None
    chosen: Skill | Ability | None = None
    until: Until | None = None  # or else as long as the book says
    caster: int | None = None  # who is concentrating on it
    dc: int | None = None  # of the save that ends it
    lingering: bool = False  # its scene is over, and it waits for one that follows
    # Those of an effect that was typed out.
    name: str = Field(default="", max_length=MAX_NAME)
    name_author: int = 0
    typed: tuple[Modifier, ...] = Field(default=(), max_length=MAX_MODIFIERS)

    @classmethod
    def as_in_the_book(cls, key: str, edition: Edition) -> Self:
        until = BOOK[key].lasts_in_2014 if edition == "2014" else None
        return cls(key=key, level=BOOK[key].level, until=until)

    def choice(self, edition: Edition) -> Literal["skill", "ability"] | None:
        """Say what must be named with it."""
        return next((each.chosen for each in self.modifiers(edition, 0) if each.chosen), None)

    @property
    def rule(self) -> Rule:
        return BOOK[self.key]

    @property
    def lasts(self) -> Until:
        return self.until or self.rule.lasts

    @property
    def identity(self) -> Hashable:
        """Give what two effects share if they are the same one, which never applies twice."""
        return self.key, self.chosen, self.name.casefold() or self.typed

    @property
    @remembered
    def term(self) -> Term:
        if self.name:
            return Term(key="named", name=self.name, name_author=self.name_author)
        if self.typed and all(map(_hinders, self.typed)):
            return Term(key="a_hindrance")
        level = self.level if self.rule.kind == "state" else 0
        return Term(key=self.key, level=level, about=self.terror and self.terror.source)

    def modifiers(self, edition: Edition, proficiency: int) -> list[Modifier]:
        return [
            modifier.worked_out(self.level, proficiency)
            for modifier in (*self.rule.modifiers, *self.typed)
            if modifier.holds_at(self.level, edition)
        ]

    def outlasts(self, span: Until) -> bool:
        return SPANS.index(self.lasts) > SPANS.index(span)


def _hinders(modifier: Modifier) -> bool:
    return modifier.edge == "disadvantage" or min(modifier.flat, modifier.die, modifier.speed) < 0


def distinct(effects: Iterable[Effect]) -> list[Effect]:
    """Keep the first of each effect, in the book's order."""
    first: dict[Hashable, Effect] = {}
    for effect in effects:
        first.setdefault(effect.identity, effect)
    order = list(BOOK)
    return sorted(first.values(), key=lambda effect: order.index(effect.key))


def with_one_half(touching: list[tuple[Effect, Modifier]]) -> list[tuple[Effect, Modifier]]:
    """Keep only the larger half proficiency, as each is for a roll that has none yet."""
    halves = [pair for pair in touching if pair[1].proficiency in ("half", "half_up")]
    lesser = sorted(halves, key=lambda pair: pair[1].flat)[:-1]
    return [pair for pair in touching if pair not in lesser] if lesser else touching


def speed(feet: int, modifiers: Sequence[Modifier]) -> int:
    """Add to a speed, and then multiply it."""
    feet = max([feet, *(modifier.speed_at_least for modifier in modifiers)])
    feet += sum(modifier.speed for modifier in modifiers)
    return max(0, int(feet * prod(modifier.speed_percent / 100 for modifier in modifiers)))


def max_hp(hit_points: int, modifiers: Sequence[Modifier]) -> int:
    return max(1, int(hit_points * prod(modifier.max_hp_percent / 100 for modifier in modifiers)))
