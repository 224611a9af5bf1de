"""Characters, their hit points, and the party."""

import json
from collections.abc import Callable, Collection
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from bot.rules.abilities import (
    Ability,
    Save,
    Skill,
    Stat,
    proficiency_bonus,
)
from bot.rules.creatures.creature import MAX_SPEED, Creature, Modifier, Statistics
from bot.rules.creatures.kit import Kit
from bot.rules.creatures.stamina import DEADLY, Load, Stamina
from bot.rules.effects import book, effect
from bot.rules.effects.book import Rest
from bot.rules.effects.effect import Effect
from bot.rules.refusal import BadInput, Reason, Refusal
from bot.rules.settings import Settings
from bot.rules.upgrading.shapes import upgraded
from bot.rules.value import Value, remembered

MAX_PARTY = 200  # in a campaign
MAX_CAST = 20  # in a scene, and at a table
MAX_NAME = 32
MAX_PERSONALITY = 200
MAX_LEVEL = 20
MAX_HP = 999
MAX_AC = 40
USUAL_SPEED = 30

Personality = Annotated[str, Field(max_length=MAX_PERSONALITY)]
Death = Literal["dice", "dramatic"]


class PartyReason(Reason):
    GONE = "That character is no longer in the party."
    FULL = f"A campaign holds up to {MAX_PARTY} characters. Remove one first."
    NAME_TAKEN = "Someone called {name} is already in the party. Pick another name."


class Wishes(Value):
    """How a player feels about their character's death. Only they and the GM see it."""

    death: Death | None = None
    end: Personality = ""  # as they imagine it
    spare: Personality = ""  # who they would play next


class Origin(Value):
    """What the last import said, as far as the next one needs to know."""

    name: str
    hp: int | None = None
    temp_hp: int | None = None
    inspiration: bool | None = None
    exhaustion: int = 0
    corrected: tuple[str, ...] = ()  # the figures that have been changed by hand


class Character(Statistics, Creature):
    takes_odd_scores = True

    name: str = Field(min_length=1, max_length=MAX_NAME)
    player: PositiveInt | None = None  # without one, the character is the GM's to run
    level: int = Field(ge=1, le=MAX_LEVEL)
    hp: int = Field(ge=0)
    max_hp: int = Field(ge=1, le=MAX_HP)
    temp_hp: int = Field(default=0, ge=0, le=MAX_HP)
    inspiration: bool = False
    # Added to an ability check or an untrained skill, as by Jack of All Trades. A skill that is
    # not listed takes its ability's.
    check_bonuses: dict[Ability | Skill, Modifier] = Field(default={})
    passive_bonus: Modifier = 0  # to passive Perception alone, as by Observant
    ac: int | None = Field(default=None, ge=0, le=MAX_AC)
    speed: int = Field(default=USUAL_SPEED, ge=0, le=MAX_SPEED)
    spell_dc: int | None = Field(default=None, ge=1, le=MAX_AC)  # asked for by their first trick
    trait: Personality = ""
    ideal: Personality = ""
    bond: Personality = ""
    flaw: Personality = ""
    wishes: Wishes = Wishes()
    kit: Kit = Kit()
    rank: int = Field(default=0, ge=0, le=MAX_PARTY)  # in the marching order, from 1 at the front
    away: bool = False
    dead: bool = False
    retainer: bool = False  # checks morale, in place of saving against fear
    intoxication: int = Field(default=0, ge=0)
    portions: int = Field(default=0, ge=0)  # of drink, since the last long rest
    odd_spent: int = Field(default=0, ge=0)  # of the budget of +1s, since the last long rest
    origin: Origin | None = None
    authors: dict[str, int] = Field(default={})  # the user who typed each text, by its field

    @model_validator(mode="after")
    def _within_maximum(self) -> Self:
        if self.hp > self.max_hp:
            raise ValueError("hp is above max_hp")
        return self

    @property
    def personality(self) -> dict[str, str]:
        parts = {"trait": self.trait, "ideal": self.ideal, "bond": self.bond, "flaw": self.flaw}
        return {part: text for part, text in parts.items() if text}

    @property
    def statistics(self) -> Statistics:
        return self

    @property
    def proficiency(self) -> int:
        return proficiency_bonus(self.level)

    def modifier(self, stat: Stat) -> int:
        if isinstance(stat, Save) or stat in self.skills:
            return super().modifier(stat)
        bonus = self.check_bonuses.get(stat, self.check_bonuses.get(stat.ability, 0))
        return super().modifier(stat) + bonus

    @property
    def passive_perception(self) -> int:
        return 10 + self.modifier(Skill.PERCEPTION) + self.passive_bonus

    def full_speed(self, *ways: str) -> int:
        return self.speed

    def lasting(self) -> list[Effect]:
        return [Effect(key=key, level=self.level) for key in self.features]

    def modifiers_of(self, each: Effect, settings: Settings) -> list[book.Modifier]:
        """A feature goes by their level, even if it was given as an effect."""
        own = each.but(level=self.level) if each.rule.kind == "feature" else each
        return [m for m in super().modifiers_of(own, settings) if not self.hampered(m)]

    def hampered(self, modifier: book.Modifier) -> bool:
        """Say whether their armour stops a feature. Metal may be medium, so it is not heavy."""
        if modifier.not_in is None:
            return False
        worn = self.kit.armour
        heavy = worn == "plate" or "armour_too_heavy" in self.features
        armoured = worn != "none" if worn else "noisy_armour" in self.features
        return heavy or (modifier.not_in == "armour" and (armoured or self.kit.shield))

    @property
    def minds_armour(self) -> bool:
        return any(modifier.not_in for modifier in self._in_the_book())

    def figure_includes(self, modifier: book.Modifier) -> bool:
        if modifier.unless is None:
            return False
        # Nobody who has such a feature is as slow as 30 ft with it counted in.
        stated = {"speed": self.speed > USUAL_SPEED, "check_bonuses": bool(self.check_bonuses)}
        return stated[modifier.unless]

    def states(self) -> list[Effect]:
        effects = super().states()
        if self.intoxication:
            effects.append(Effect(key="intoxication", level=self.intoxication))
        following = {
            "poisoned": self.poisoned_by_drink,
            "no_armour": self.kit.armour == "none",
            "encumbered": self.stamina.load.encumbered,
            "heavily_encumbered": self.stamina.load is Load.MORE,
        }
        return effects + [Effect(key=key) for key, follows in following.items() if follows]

    @property
    def poisoned_by_drink(self) -> bool:
        return self.intoxication > 0 and self.intoxication > self.bare_modifier(Ability.CON)

    def conscious(self, settings: Settings) -> bool:
        return self.hp > 0 or (settings.temp_hp == "last" and self.temp_hp > 0)

    @property
    def can_fear(self) -> bool:
        return not (self.retainer or self.fearless)  # retainers check morale instead

    def near_death(self, settings: Settings) -> bool:
        return not self.conscious(settings) or self.stamina.exhaustion >= DEADLY - 1

    def handed_to(self, player: int | None) -> Self:
        """Change hands. The wishes were the last player's own, and no business of the next."""
        return self if player == self.player else self.but(player=player, wishes=Wishes())

    def damaged(self, damage: int, settings: Settings) -> Self:
        beyond_real = max(0, damage - self.hp)
        to_temp = min(self.temp_hp, damage if settings.temp_hp == "first" else beyond_real)
        return self.but(hp=max(0, self.hp - (damage - to_temp)), temp_hp=self.temp_hp - to_temp)

    def capped(self, settings: Settings) -> Self:
        """Lose any hit points above what exhaustion allows."""
        most = effect.max_hp(self.max_hp, self.modifiers(settings))
        return self.but(hp=most) if self.hp > most else self

    def with_stamina(self, stamina: Stamina, settings: Settings) -> Self:
        return self.but(stamina=stamina).capped(settings)

    def healed(self, settings: Settings) -> Self:
        return self.but(hp=self.max_hp).capped(settings)

    def rested(self, rest: Rest) -> Self:
        rested = super().rested(rest)
        if rest != "long":
            return rested
        if any(m.long_rest_inspires for m in self._in_the_book()):
            rested = rested.but(inspiration=True)
        return rested.but(intoxication=0, portions=0, odd_spent=0)


class Party(Value):
    characters: tuple[Character, ...] = ()

    @classmethod
    def load(cls, text: str) -> Self:
        """Read what `model_dump_json` wrote, in this release or an earlier one."""
        return cls.model_validate(upgraded(json.loads(text)))

    @property
    @remembered
    def present(self) -> tuple[Character, ...]:
        return self.where(lambda character: not (character.away or character.dead))

    def where(self, test: Callable[[Character], bool]) -> tuple[Character, ...]:
        return tuple(filter(test, self.characters))

    @property
    def crowded(self) -> bool:
        """Say whether more are present than one scene holds."""
        return len(self.present) > MAX_CAST

    def only(self, ids: Collection[int] | None) -> Self:
        """Give those at a table. Where there is none, that is everyone."""
        return self if ids is None else self.but(characters=self.where(lambda c: c.id in ids))

    def find(self, character_id: int) -> Character | None:
        return next((c for c in self.characters if c.id == character_id), None)

    def get(self, character_id: int) -> Character:
        if (character := self.find(character_id)) is None:
            raise Refusal(PartyReason.GONE)
        return character

    def having(self, character: Character) -> Self:
        """Add the character, or replace the one with its ID."""
        others = self.where(lambda other: other.id != character.id)
        if len(others) >= MAX_PARTY:
            raise Refusal(PartyReason.FULL)
        if any(other.name.casefold() == character.name.casefold() for other in others):
            raise BadInput(PartyReason.NAME_TAKEN, name=character.name)
        return self.but(characters=sorted((*others, character), key=lambda c: c.id))

    def capped(self, settings: Settings) -> Self:
        return self.but(characters=tuple(c.capped(settings) for c in self.characters))

    def without(self, character_id: int) -> Self:
        return self.but(characters=self.where(lambda other: other.id != character_id))
