"""Read an obstacle: `A rope bridge | Athletics 12, Acrobatics 10 | 20 ft, 2d6 | round 15 ft`."""

import re

from pydantic import Field

from bot.rules.creatures.consequence import Consequence
from bot.rules.effects.book import Purpose
from bot.rules.refusal import BadInput, Reason
from bot.rules.settings import Edition
from bot.rules.typed import names, prices, stats
from bot.rules.typed.stats import Way
from bot.rules.value import Value

MAX_TEXT = 150
MAX_TYPED = 400
_USUAL_PRICE = Consequence(feet=10)
_ROUND = re.compile(r"(?i)\s*(?:(?:go(?:ing)?|way) )?a?round\b:?")


class ObstacleReason(Reason):
    CELLS = (
        "An obstacle has two to four parts, with | between them, like:"
        " A rope bridge | Athletics 12, Acrobatics 10 | 20 ft, 2d6 | round 15 ft"
    )
    HALF = "An obstacle has no price for passing, so “half” means nothing there."


class Obstacle(Value):
    obstacle: str = Field(min_length=1, max_length=MAX_TEXT)
    obstacle_author: int = 0
    ways: tuple[Way, ...] = Field(min_length=1, max_length=stats.MAX_WAYS)
    price: Consequence = _USUAL_PRICE
    round: Consequence | None = None  # the price of going round, with no roll

    @property
    def purposes(self) -> list[Purpose]:
        return self.price.against(way.stat for way in self.ways)


def read(line: str, edition: Edition, author: int = 0) -> Obstacle:
    cells = [
        cell.strip() for cell in names.tidy(line, "obstacle", MAX_TYPED).strip("| ").split("|")
    ]
    if not 2 <= len(cells) <= 4:
        raise BadInput(ObstacleReason.CELLS)
    text, ways, *costs = cells
    if costs and _ROUND.match(costs[0]):
        costs = [costs[1] if len(costs) > 1 else "", costs[0]]
    failing, round_ = [*costs, "", ""][:2]
    round_ = _ROUND.sub("", round_, count=1).strip()
    found = Obstacle(
        obstacle=names.tidy(text, "obstacle", MAX_TEXT, required=True),
        obstacle_author=author,
        ways=stats.ways(ways, None),
        price=_price(failing, edition, author) if failing else _USUAL_PRICE,
        round=_price(round_, edition, author) if round_ else None,
    )
    if found.price.half or (found.round and found.round.half):
        raise BadInput(ObstacleReason.HALF)
    return found


def _price(text: str, edition: Edition, author: int) -> Consequence:
    """Unless it says otherwise, a net holds a runner for one round, and not for the race."""
    price = prices.read(text, edition, author)
    effects = [
        effect.but(until="round")
        if effect.until is None and effect.lasts == "minutes" and effect.rule.kind == "condition"
        else effect
        for effect in price.effects
    ]
    return price.but(effects=effects)
