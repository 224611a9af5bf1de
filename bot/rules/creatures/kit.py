"""What a character wears and is, as far as the house rules care."""

from typing import Literal

from pydantic import Field

from bot.rules.value import Value

MAX_WEAPON_SPEED = 10

# "soft" has no metal, and "plate" includes chain-and-plate.
Armour = Literal["none", "soft", "metal", "plate"]
Calling = Literal["barbarian", "bounty_hunter", "monk", "ranger", "rogue", "scout"]
Folk = Literal["elf", "goblin"]  # half-elves and gnomes count as elves


class Kit(Value):
    armour: Armour | None = None  # not said
    shield: bool = False  # counted in their AC
    great_helm: bool = False
    keen_senses: int = Field(default=0, ge=0, le=2)
    calling: Calling | None = None
    folk: Folk | None = None
    # The player's own figure for weapon and armour together, added to initiative each round.
    speed: int = Field(default=0, ge=-MAX_WEAPON_SPEED, le=MAX_WEAPON_SPEED)
