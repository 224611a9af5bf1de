"""Abilities, skills and proficiency."""

from enum import StrEnum


class Ability(StrEnum):
    STR = "str"
    DEX = "dex"
    CON = "con"
    INT = "int"
    WIS = "wis"
    CHA = "cha"


class Skill(StrEnum):
    ACROBATICS = "acrobatics"
    ANIMAL_HANDLING = "animal_handling"
    ARCANA = "arcana"
    ATHLETICS = "athletics"
    DECEPTION = "deception"
    HISTORY = "history"
    INSIGHT = "insight"
    INTIMIDATION = "intimidation"
    INVESTIGATION = "investigation"
    MEDICINE = "medicine"
    NATURE = "nature"
    PERCEPTION = "perception"
    PERFORMANCE = "performance"
    PERSUASION = "persuasion"
    RELIGION = "religion"
    SLEIGHT_OF_HAND = "sleight_of_hand"
    STEALTH = "stealth"
    SURVIVAL = "survival"

    @property
    def label(self) -> str:
        return self.replace("_", " ").title().replace(" Of ", " of ")


MISSING_SCORE = 10


def proficiency_bonus(level: float) -> int:
    """Give the bonus for a character's level or a monster's CR."""
    return 2 + (max(1, int(level)) - 1) // 4


def proficiency_die(bonus: int) -> int:
    """Give the sides of the die that stands in for a proficiency bonus."""
    return min(12, 2 * bonus)
