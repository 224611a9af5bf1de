"""Read a character's statistics as people type them."""

import re
from collections.abc import Iterable
from typing import Any, TypedDict, TypeVar, cast, get_args

from bot.rules.abilities import Ability, Skill
from bot.rules.creatures import corrections
from bot.rules.creatures.character import (
    MAX_AC,
    MAX_HP,
    MAX_LEVEL,
    MAX_NAME,
    MAX_PERSONALITY,
    Character,
    Death,
)
from bot.rules.creatures.creature import MAX_BONUS, MAX_MORALE, MAX_SCORE, MAX_SPEED
from bot.rules.creatures.kit import MAX_WEAPON_SPEED, Armour, Calling, Folk
from bot.rules.creatures.stamina import DEADLY, Load
from bot.rules.effects.effect import Effect
from bot.rules.refusal import BadInput, Reason
from bot.rules.settings import Settings
from bot.rules.typed import effects, names
from bot.rules.typed.numbers import MAX_COUNT, number, plain

T = TypeVar("T", Skill, Ability)

UNSAID = "unsaid"  # the choice that takes an earlier one back

# What a message calls each number, its least and its most, and the unit that may be typed with it.
NUMBERS = {
    "level": ("level", 1, MAX_LEVEL, "level|lvl?"),
    "hp": ("HP", 0, MAX_HP, ""),
    "max_hp": ("maximum HP", 1, MAX_HP, ""),
    "temp_hp": ("temporary HP", 0, MAX_HP, "hp"),
    "exhaustion": ("exhaustion", 0, DEADLY, "level"),
    "speed": ("speed", 0, MAX_SPEED, "feet|ft"),
    "ac": ("AC", 0, MAX_AC, ""),
    "initiative": ("initiative bonus", -MAX_BONUS, MAX_BONUS, "init(?:iative)?"),
    "morale": ("morale", 0, MAX_MORALE, ""),
    "weapon_speed": ("weapon and armour speed", -MAX_WEAPON_SPEED, MAX_WEAPON_SPEED, ""),
} | {
    count: (count.replace("_", " "), 0, MAX_COUNT, "")
    for count in ("intoxication", "hungry_days", "water", "food")
}
_BLANK_IS_ZERO = ("temp_hp", "exhaustion", "weapon_speed")
_CHOICES = {"death": Death, "armour": Armour, "calling": Calling, "folk": Folk}
_CALLED = {"death": "kind of death", "end": "imagined end", "spare": "spare character"}


class EntryReason(Reason):
    HP = "I can't read “{typed}” as hit points. Type 12, or 7/12 for 7 left of 12."
    ABOVE_MAX = "{hp} HP is above the maximum of {max_hp}. To raise both, type {hp}/{hp}."
    SWAPPED = "{hp} HP is above the maximum of {max_hp}. Did you mean {max_hp}/{hp}?"
    NO_MAX = "I need the maximum too. Type it like 0/12."
    SCORES = "Type six scores in the order Str Dex Con Int Wis Cha, like 16 10 14 10 12 14."
    SKILLS = "I can't read “{typed}” as a {what} and its bonus. Type it like {example}."
    DASH = "That dash could be a minus or only a dash. Type each bonus like +5 or -1."
    SKILL_TWICE = "{skill} is there twice, with different bonuses."


class Entry(TypedDict, total=False):
    """What someone typed or ticked about a character. Whatever is absent or None stays as it is."""

    name: str | None
    level: str | int | None
    hp: str | None
    temp_hp: str | int | None
    inspiration: bool | None
    abilities: str | None
    skills: str | None
    saves: str | None
    ac: int | None
    initiative: str | int | None
    features: str | None
    exhaustion: str | int | None
    load: str | None
    hungry_days: int | None
    water: int | None  # portions drunk of those owed
    food: int | None
    intoxication: int | None
    poisoned: bool | None
    calm: bool | None
    retainer: bool | None
    morale: int | None
    speed: str | int | None
    trait: str | None
    ideal: str | None
    bond: str | None
    flaw: str | None
    death: str | None
    end: str | None
    spare: str | None
    armour: str | None
    senses: str | None  # how keen, and under what: "0", "2" or "1+helm"
    calling: str | None
    folk: str | None
    weapon_speed: str | None
    shield: bool | None
    player: int | None
    no_player: bool | None
    away: bool | None
    dead: bool | None


def create(character_id: int, entry: Entry) -> Character:
    """Make a character from at least a name, a level and hit points."""
    given = {field: read(field, entry.get(field, "")) for field in ("name", "level")}
    given["hp"], given["max_hp"] = hit_points(str(entry.get("hp", "")), None)
    return _entered(Character.model_validate({"id": character_id} | given), entry | {"hp": None})


def amend(
    character: Character, entry: Entry, settings: Settings, *, adding: bool = False
) -> Character:
    """Change a character. Skills, saves and features replace the old, unless `adding` to them."""
    player = None if entry.get("no_player") else entry.get("player") or character.player
    character = character.handed_to(player)
    return corrections.noted(character, _entered(character, entry, adding=adding).capped(settings))


def read(field: str, given: object) -> Any:  # noqa: ANN401 - each field has its own type
    """Read what was typed for one field. Whatever was ticked or chosen comes back as it is."""
    typed, what = str(given), _CALLED.get(field, field)
    if field == "initiative" and names.key(typed.strip()) in ("", "none", "dex"):
        return None
    if field in NUMBERS:
        return number((typed.strip() or "0") if field in _BLANK_IS_ZERO else typed, *NUMBERS[field])
    if field in _CHOICES:
        choices = {choice: choice for choice in get_args(_CHOICES[field])}
        return None if typed == UNSAID else names.pick(typed, choices, what)
    if field in (*corrections.PERSONALITY, "end", "spare"):
        return names.tidy(typed, what, MAX_PERSONALITY)
    if field == "name":
        return names.tidy(typed, what, MAX_NAME, required=True)
    readers = {"abilities": scores, "skills": skills, "saves": saves, "load": load}
    return readers[field](typed) if field in readers else given


def _entered(character: Character, entry: Entry, *, adding: bool = False) -> Character:
    for field, given in entry.items():
        if given is None:
            continue
        value = hit_points(str(given), character) if field == "hp" else read(field, given)
        if field == "features":
            value = effects.features(str(given), character.features, adding=adding)
        if field in ("skills", "saves") and adding:
            value = getattr(character, field) | value
        character = _with(character, field, value)
    return character


def _with(was: Character, field: str, value: Any) -> Character:  # noqa: ANN401
    """Put a value where the character keeps it."""
    match field:
        case "hp":
            return was.but(hp=value[0], max_hp=value[1])
        case "morale":
            return was.but(morale=value, retainer=True)
        case "exhaustion":
            return was.at_exhaustion(value)
        case "load" | "hungry_days":
            return was.but(stamina=was.stamina.but(**{field: value}))
        case "water" | "food":
            owed = max(0, getattr(was.stamina, f"{field}_owed") - value)
            return was.but(stamina=was.stamina.but(**{f"{field}_owed": owed}))
        case "death" | "end" | "spare":
            return was.but(wishes=was.wishes.but(**{field: value}))
        case "armour" | "calling" | "folk" | "shield" | "weapon_speed":
            return was.but(kit=was.kit.but(**{field.removeprefix("weapon_"): value}))
        case "senses":
            keen = number(value.removesuffix("+helm"), "keenness", 0, 2)
            return was.but(kit=was.kit.but(keen_senses=keen, great_helm=value.endswith("+helm")))
        case "poisoned":
            return was.given(Effect(key=field)) if value else was.rid_of(field)
        case "calm" if value:
            return was.rid_of("frightened").rid_of("broken")
        case "no_player" if value:
            return was.but(player=None)
        case "calm" | "no_player":
            return was
    return was.but(**{field: value})


def load(text: str) -> Load:
    """Read "very heavy", or a weight like "80 lb"."""
    if re.search("[0-9]", text):
        return Load.of(number(text, "load in pounds", 0, 9999, unit="pounds?|lbs?"))
    return names.pick(text, {load.replace("_", " "): load for load in Load}, "load")


def hit_points(text: str, was: Character | None) -> tuple[int, int]:
    """Read "7/12" as the current and the maximum. An edit can give "7", "-3", "+5" or "full"."""
    line = re.sub(r"hp:?|hit points", "", plain(text, "HP")).strip()
    if was and line in ("full", "max"):
        return was.max_hp, was.max_hp
    if was and line.startswith(("+", "-")):
        change = number(line, "change in HP", -MAX_HP, MAX_HP)
        return min(was.max_hp, max(0, was.hp + change)), was.max_hp
    found = re.fullmatch(r"([0-9]+)(?: ?(?:[/\\|]|of|out of) ?([0-9]+))?", line)
    if not found:
        raise BadInput(EntryReason.HP, typed=text.strip())
    hp = read("hp", found[1])
    most = read("max_hp", found[2]) if found[2] else was.max_hp if was else hp
    if most == 0:
        raise BadInput(EntryReason.NO_MAX)
    if hp > most:
        reason = EntryReason.SWAPPED if found[2] else EntryReason.ABOVE_MAX
        raise BadInput(reason, hp=hp, max_hp=most)
    return hp, most


def scores(text: str) -> dict[Ability, int]:
    """Read six scores: in the usual order, or in any order when each has its ability's name."""
    # A stat block puts each modifier in brackets after its score.
    line = re.sub(r"\( ?[+-]? ?[0-9]+ ?\)", "", plain(text, "list of scores"))
    if not line:
        return {}
    numbers = re.findall(r"[0-9]+", line)
    order = [word[:3] for word in re.findall(r"[^\W\d_]+", line) if word != "and"] or list(Ability)
    # Signs mean modifiers, which would pass for very low scores.
    signed = re.search(r"\+|(?<!\w)-[0-9]", line)
    if signed or len(numbers) != len(Ability) or sorted(order) != sorted(Ability):
        raise BadInput(EntryReason.SCORES)
    return {
        Ability(ability): number(score, f"{ability.title()} score", 1, MAX_SCORE)
        for ability, score in zip(order, numbers, strict=True)
    }


_SKILL = r"(?P<skill>[^\W\d](?:[^\W\d]|[ .-](?=[^\W\d]))*)"
_BONUS = r"(?P<bonus>[+-]? ?[0-9]+)"
_SKILL_THEN_BONUS = re.compile(rf"{_SKILL}[ .:=(]*{_BONUS}\)?")
_BONUS_THEN_SKILL = re.compile(rf"{_BONUS} ?(?:to )?{_SKILL}")


def skills(text: str) -> dict[Skill, int]:
    """Read a list like "Athletics +5, Perception +3"."""
    return _bonuses(text, Skill, "skill", "Athletics +5")


def saves(text: str) -> dict[Ability, int]:
    """Read a list like "Str +5, Con +4"."""
    bare = re.sub(r"(?i) ?sav(?:es?|ing throws?)\b:?", "", text)
    return _bonuses(bare, Ability, "save", "Con +4")


def _bonuses(text: str, stats: Iterable[T], what: str, example: str) -> dict[T, int]:
    known = {stat.label: stat for stat in stats}
    line = re.sub(r"\band\b|[;/|&]", ",", plain(text, f"list of {what}s"))
    if re.search(r"\s[-–—]\s+[0-9]", text):
        raise BadInput(EntryReason.DASH)
    bonuses: dict[T, int] = {}
    for part in line.split(","):
        rest = part.strip(" .")
        while rest:
            found = _SKILL_THEN_BONUS.match(rest) or _BONUS_THEN_SKILL.match(rest)
            if not found:
                raise BadInput(EntryReason.SKILLS, typed=rest, what=what, example=example)
            stat = names.pick(found["skill"], known, what)
            bonus = number(found["bonus"], f"{stat.label} bonus", -MAX_BONUS, MAX_BONUS)
            if bonuses.setdefault(stat, bonus) != bonus:
                raise BadInput(EntryReason.SKILL_TWICE, skill=stat.label)
            rest = rest[found.end() :].strip()
    return bonuses


def personality(text: str) -> Entry:
    """File one line under the part it names ("Bond: my sister"), or else as a trait."""
    found = re.fullmatch(r"(?is)\s*(trait|ideal|bond|flaw)\s*[:–—-]\s*(.*)", text)
    return cast("Entry", {found[1].lower(): found[2]} if found else {"trait": text})


def meal(water: int | None, food: int | None) -> Entry:
    """Have the portions that are named, or with none named, all that is owed."""
    if water is None and food is None:
        return Entry(water=MAX_COUNT, food=MAX_COUNT)
    return Entry(water=water, food=food)
