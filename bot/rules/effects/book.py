"""The rule book of effects, which is book.toml, and the closed set of things that one can do."""

from typing import Literal, Self

from pydantic import Field

from bot.rules import data
from bot.rules.abilities import Ability, Save, Stat
from bot.rules.settings import Edition
from bot.rules.value import Value

Edge = Literal["advantage", "disadvantage"]
Rest = Literal["breather", "short", "long"]
# How long an effect lasts, from the shortest. An escape ends whatever is counted in minutes.
Until = Literal["round", "minutes", "scene"] | Rest | Literal["ever"]
SPANS: tuple[Until, ...] = ("round", "minutes", "scene", "breather", "short", "long", "ever")
# What a roll is for, where an effect cares. Initiative that is rolled each round is both kinds.
Purpose = Literal[
    "attacks",
    "fear",
    "footing",
    "initiative",
    "magic",
    "pack",
    "plants",
    "round_initiative",
    "tracking",
]
# An ability stands for every roll that uses it.
Selector = Literal["d20", "checks", "saves", "skills"] | Purpose | Stat
Going = Literal["climb", "swim", "undergrowth", "webs", "air"]


class Modifier(Value):
    """One thing that an effect does. A number that is `per_level` is multiplied by the level."""

    # When it holds.
    edition: Edition | None = None
    from_level: int = 0
    to_level: int | None = None
    per_level: bool = False
    unless: Literal["speed", "check_bonuses"] | None = None  # the sheet's figure has it already
    not_in: Literal["heavy_armour", "armour"] | None = None  # the second includes a shield
    while_able: bool = False  # not on the rolls of someone who is incapacitated

    # The rolls that it touches.
    on: tuple[Selector, ...] = ()
    using: tuple[Ability, ...] = ()
    trained: bool | None = None
    chosen: Literal["skill", "ability"] | None = None  # only the one that was named with it
    once: bool = False  # the first such roll ends the effect

    # What it does to them.
    edge: Edge | None = None
    flat: int = Field(default=0, ge=-999, le=999)
    die: int = Field(default=0, ge=-20, le=20)
    proficiency: Literal["whole", "half", "half_up"] | None = None
    called: str | None = None  # the term for that bonus, if it is not the effect's own
    fumbles: int = 0  # how many more faces of the d20 count as a fumble
    rerolls_ones: bool = False
    at_least: int = 0  # a lower d20 counts as this

    # Attacks on its bearer.
    against: Edge | None = None
    within_reach: bool | None = None
    ac: int = 0

    # Running.
    speed: int = Field(default=0, ge=-200, le=200)
    speed_at_least: int = 0
    speed_percent: int = Field(default=100, ge=0, le=200)
    extra_dash: Literal["free", "costly"] | None = None  # a costly one is never taken unasked
    at_home: tuple[Going, ...] = ()

    # The rest.
    max_hp_percent: int = 100
    fearless: bool = False
    ends_fear: bool = False  # as it is given, where immunity alone only pauses fear
    will_not_go_on: bool = False
    rages_when_surprised: bool = False  # and so acts after all
    short_rest_lifts: int = 0  # levels of exhaustion
    long_rest_inspires: bool = False

    def holds_at(self, level: int, edition: Edition) -> bool:
        in_range = self.from_level <= level <= (self.to_level or level)
        return in_range and self.edition in (None, edition)

    def worked_out(self, level: int, proficiency: int) -> Self:
        """Turn what depends on a level or a proficiency bonus into plain numbers."""
        if not (self.per_level or self.proficiency):
            return self
        times = level if self.per_level else 1
        share = {"whole": proficiency, "half": proficiency // 2, "half_up": (proficiency + 1) // 2}
        return self.but(
            flat=self.flat * times + share.get(self.proficiency or "", 0),
            die=self.die * times,
            fumbles=self.fumbles * times,
            speed=self.speed * times,
        )


class Rule(Value):
    name: str
    also: tuple[str, ...] = ()  # other names that it is typed by
    kind: Literal["state", "condition", "feature", "spell", "typed"] = "condition"
    lasts: Until = "ever"
    lasts_in_2014: Until | None = None
    level: int = 0  # unless another is given
    concentration: bool = False
    bonus_action: bool = False
    ended_by_save: Save | None = None  # at the end of each of its bearer's rounds in a race
    incapacitates: bool = False
    needs_source_in_sight: bool = False
    modifiers: tuple[Modifier, ...]


BOOK = {key: Rule.model_validate(rule) for key, rule in data.read(__package__, "book.toml").items()}
