"""A campaign's choices among the rules."""

from typing import Literal

from bot.rules.value import Value

Edition = Literal["2014", "2024"]


class Settings(Value):
    edition: Edition = "2014"
    escape_style: Literal["retreat", "flee"] = "retreat"
    temp_hp: Literal["first", "last"] = "first"
    advantage: Literal["cancel", "stack"] = "cancel"
    own_dice: Literal["allowed", "off"] = "allowed"
    odd_scores: Literal["off", "coin", "budget"] = "off"
