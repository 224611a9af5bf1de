"""The dice that real play uses."""

import secrets


class FairDice:
    def roll(self, sides: int) -> int:
        return secrets.randbelow(sides) + 1
