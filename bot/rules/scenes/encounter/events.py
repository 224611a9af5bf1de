"""What happens in an encounter. Players may be told of any of it, so none names a hidden foe."""

from typing import Annotated, Any, Literal

from pydantic import Field

from bot.rules.creatures.morale import Morale
from bot.rules.dice.d20 import Roll
from bot.rules.scenes.encounter.tracker import Timing
from bot.rules.scenes.harm import Harmed
from bot.rules.scenes.step import About, Event, Step
from bot.rules.scenes.wounds import Bled

Order = Literal["morale", "split", "reveal", "lurk", "strike", "far", "near", Timing]
Motion = Literal["engage", "disengage", "break", "near", "far", "behind", "open"]
Deed = Literal[
    "attacked", "rethought", "concluded", "told", "set", "staked", "suggested",
    "sprung", "rerolled", "allowed", "joined", "dropped", "withdrawn", "hid", "arrived",
    "ended", "held", "lapsed", "stepped_in", "used_spare", "given", "stunned", "recovered",
    "revealed", "detected", "struck", "stood_in", "barred", "intercepted", "returned",
]  # fmt: skip

_NEWS_KEPT = 3


class Happened(About):
    event: Literal["happened"] = "happened"
    what: Deed
    other: str = ""
    other_id: int = 0
    words: str = ""
    words_author: int = 0


class Moved(About):
    event: Literal["moved"] = "moved"
    to: Motion
    other: str = ""
    other_id: int = 0
    far: bool = False  # it took two moves
    roll: Roll | None = None


class Directed(Event):
    event: Literal["directed"] = "directed"
    name: str  # empty for hidden foes
    order: Order


class Tested(Event):
    event: Literal["tested"] = "tested"
    name: str
    morale: Morale


News = Annotated[Happened | Harmed | Moved | Tested | Bled, Field(discriminator="event")]


def announce(step: Step[Any], news: News) -> None:
    """Tell an event, and keep it on the card until the next turn."""
    step.set(lately=(*step.scene.lately, news)[-_NEWS_KEPT:])
    step.tell(news)
