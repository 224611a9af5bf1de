"""Read Improved Initiative's stat blocks, which store their totals."""

import re
from functools import partial
from typing import Any

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_pascal

from bot.rules.abilities import Ability, Skill, proficiency_bonus
from bot.rules.typed import names
from bot.sheets import document, features, prose
from bot.sheets.draft import Budget, Draft, Find
from bot.sheets.lenient import Lenient, Whole
from bot.sheets.reasons import FileReason
from bot.sheets.sheet import Sheet

# An export has a key for each thing stored, such as "PersistentCharacters.x7k2".
_STORED = re.compile(
    r"(?:ImprovedInitiative\.)?"
    r"(PersistentCharacters|PlayerCharacters|Creatures|Spells|(?:Auto)?SavedEncounters|User)\."
)
_PASSIVE = re.compile(r"passive (?:perception|wisdom \(perception\)):? ?(\d{1,6})")
_SAVES = {names.key(name): ability.save for ability in Ability for name in (ability, ability.label)}
_SKILLS = {names.key(skill.label): skill for skill in Skill}
_MOST_TEXT = 200


class _Part(Lenient):
    model_config = ConfigDict(alias_generator=to_pascal)


class _Amount(_Part):
    value: Whole | None = None


class _ArmourClass(_Amount):
    notes: str = ""


class _Trait(_Part):
    name: str = ""


class _Total(_Part):
    name: str = ""
    modifier: Whole | None = None


class _StatBlock(_Part):
    name: str = ""
    hp: _Amount = Field(default=_Amount(), alias="HP")
    ac: _ArmourClass = Field(default=_ArmourClass(), alias="AC")
    speed: tuple[str, ...] | str = ()
    abilities: dict[str, Whole | None] = Field(default={})
    saves: tuple[_Total, ...] = ()
    skills: tuple[_Total, ...] = ()
    senses: tuple[str, ...] | str = ()
    challenge: str | Whole = ""
    initiative_modifier: Whole | None = None  # beyond Dexterity
    initiative_advantage: bool = False
    initiative_special_roll: str = ""
    condition_immunities: tuple[str, ...] | str = ()
    traits: tuple[_Trait, ...] = ()
    actions: tuple[_Trait, ...] = ()
    bonus_actions: tuple[_Trait, ...] = ()


class _Character(_Part):
    name: str = ""
    current_hp: Whole | None = Field(default=None, alias="CurrentHP")
    temporary_hp: Whole | None = Field(default=None, alias="TemporaryHP")
    stat_block: _StatBlock = _StatBlock()


def find(found: dict[str, Any], budget: Budget) -> list[Find]:
    """Find the player characters, if this is a whole export or a single stat block."""
    if finds := _stat_block(found, unmarked="monster"):
        return finds
    budget.spend(len(found) / 20)
    stored = [(match[1], entry) for key, entry in found.items() if (match := _STORED.match(key))]
    for kind in {kind for kind, _ in stored}:
        finds.append(FileReason.MONSTER if kind == "Creatures" else FileReason.NO_CHARACTERS)
    # The old list outlives the move to the new one. Encounters hold only copies.
    for wanted in ("PersistentCharacters", "PlayerCharacters"):
        for entry in (entry for kind, entry in stored if kind == wanted):
            # Text is charged by its length, since the file's limits took it for one value.
            budget.spend(10 + (len(entry) / 40 if isinstance(entry, str) else 0))
            # Old versions export each entry as JSON within a string.
            character = document.parse(entry) if isinstance(entry, str) else entry
            finds += (
                _stat_block(character, unmarked="player") if isinstance(character, dict) else []
            )
        if any(isinstance(each, tuple) for each in finds):
            break
    return finds


def _stat_block(found: dict[str, Any], unmarked: str) -> list[Find]:
    """Recognise one stat block, given what it is if it does not say."""
    match found.get("StatBlock", found):
        case {"Name": _, "HP": dict()} as block if block.get("Player", unmarked) == "player":
            whole = found if "StatBlock" in found else {"StatBlock": found}
            return [("Improved Initiative", partial(_read, whole))]
        case {"Name": _, "HP": dict()}:
            return [FileReason.MONSTER]
    return []


def _read(found: dict[str, Any], draft: Draft) -> Sheet:
    character = _Character.model_validate(found, context=draft)
    block = character.stat_block
    level = _level(str(block.challenge)[:_MOST_TEXT], draft)
    speed = draft.speed_from(_line(block.speed))
    _add_totals(block, level or 1, draft)
    _add_features(block, draft)
    return draft.sheet(
        character.name or block.name,
        complete=False,
        level=level,
        hp=character.current_hp,
        max_hp=block.hp.value,
        temp_hp=character.temporary_hp,
        ac=block.ac.value,
        speed=speed,
        may_have_more=not block.traits,  # few GMs type them in for a player
    )


def _line(parts: tuple[str, ...] | str) -> str:
    text = parts if isinstance(parts, str) else ", ".join(parts)
    return " ".join(text[:_MOST_TEXT].lower().split())


def _level(challenge: str, draft: Draft) -> int | None:
    """Add up the numbers, as the tool does for "Fighter 3, Rogue 2"."""
    levels = re.findall(r"\d+", challenge)
    if levels and not re.search(r"\d[/.]\d", challenge):
        return sum(map(int, levels))
    if challenge:
        draft.warnings.append(f"I could not work out the level from {prose.quoted(challenge)}.")
    return None


def _add_features(block: _StatBlock, draft: Draft) -> None:
    for trait in (*block.traits, *block.actions, *block.bonus_actions):
        read = features.of_feat if "feat" in names.words(trait.name[:80]) else features.of_trait
        draft.features |= {read(trait.name), features.of_gear(trait.name)}
    if block.initiative_advantage or block.initiative_special_roll == "advantage":
        draft.features.add("initiative_advantage")
    if block.initiative_special_roll == "disadvantage":
        draft.features.add("initiative_disadvantage")
    if "frightened" in _line(block.condition_immunities):
        draft.features.add("fearless")
    draft.worn = features.worn_in(block.ac.notes)
    if suit := features.suit_named(block.ac.notes):
        weight, noisy = suit
        draft.armour = features.armour(weight, block.ac.notes)
        draft.features |= {"noisy_armour"} if noisy else set()
    draft.quickened = True  # the speed is a total
    if block.initiative_modifier is not None:
        draft.initiative = draft.modifier(Ability.DEX) + block.initiative_modifier


def _add_totals(block: _StatBlock, level: int, draft: Draft) -> None:
    for ability in Ability:
        draft.give_score(ability, block.abilities.get(ability.title()))
    if block.model_fields_set & {"saves", "skills"}:
        draft.totals = {ability: draft.modifier(ability) for ability in Ability}
    for known, totals in ((_SAVES, block.saves), (_SKILLS, block.skills)):
        for total in totals:
            stat = known.get(names.key(total.name[:40]))
            if stat and total.modifier is not None:
                draft.totals[stat] = total.modifier
            elif total.name:
                draft.warnings.append(f"I left out the bonus for {prose.quoted(total.name)}.")
    # GMs list Perception and Insight for everyone, so being listed does not prove training.
    for skill in Skill:
        if (above := draft.above_bare(skill)) and above >= proficiency_bonus(level):
            draft.trained.add(skill)
    if passive := _PASSIVE.search(_line(block.senses)):
        perception = draft.totals.get(Skill.PERCEPTION, draft.modifier(Ability.WIS))
        draft.passive_bonus = int(passive[1]) - 10 - perception
