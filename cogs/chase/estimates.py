"""The odds of a race, as a card gives them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from bot.rules.creatures.character import Party
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.march import WAIT
from bot.rules.scenes.chase.overland import Overland
from bot.rules.scenes.chase.race import Race, for_the_odds

if TYPE_CHECKING:
    from bot.rules.scenes.chase.estimate import Estimate

ASSUMED = (
    "-# A race's odds come from playing it out many times from the start of this turn, and are"
    " good to about 3 points. They assume that everyone runs on, with no further stunts, rerolls"
    " or bleeding, and that the GM puts nothing new in the way."
)


def about(chance: float) -> str:
    """Give an estimate, which can never show a certainty."""
    points = round(100 * chance)
    return "under 2%" if points < 2 else "over 98%" if points > 98 else f"{points}%"


def estimated(scene: Race, party: Party, *, with_secrets: bool = False) -> "Estimate":
    return _estimated(_Question(for_the_odds(scene, with_secrets=with_secrets), party))[0]


def by_plan(scene: Overland, party: Party, *, with_secrets: bool) -> dict[str, "Estimate"]:
    plans = tuple(plan for plan in scene.party_plans if plan != WAIT)
    asked = _Question(for_the_odds(scene, with_secrets=with_secrets), party, plans)
    return dict(zip(plans, _estimated(asked), strict=True))


@dataclass(frozen=True)
class _Question:
    scene: Race
    party: Party
    plans: tuple[str, ...] = ()

    def __hash__(self) -> int:
        return hash((self.scene.model_dump_json(), self.party.model_dump_json()))


@lru_cache(maxsize=32)  # each roll of a round redraws the card
def _estimated(asked: _Question) -> list["Estimate"]:
    # numpy is megabytes that only a race needs.
    from bot.rules.scenes.chase import estimate

    if asked.plans and isinstance(asked.scene, Overland):
        return estimate.each_plan(asked.scene, asked.party, asked.plans)
    return [estimate.estimate(Field(asked.scene, asked.party))]
