"""What an encounter's choices and events are called."""

from collections.abc import Sequence

from bot.rules.creatures.character import Party
from bot.rules.scenes.encounter import approach, initiative, surprise
from bot.rules.scenes.encounter.events import (
    Deed,
    Directed,
    Happened,
    Motion,
    Moved,
    Order,
    Tested,
)
from bot.rules.scenes.encounter.scene import Encounter
from bot.rules.scenes.harm import Harmed
from bot.rules.scenes.step import Event
from bot.rules.scenes.vote import Voted
from bot.rules.typed.names import listed
from bot.ui.cards import foes, rolling, wounds
from bot.ui.cards.narration import read_lines
from bot.ui.text import Markdown, join, lines, md, working

LINES = read_lines(__package__)

ROLLS = {
    approach.SNEAK: "Sneak",
    surprise.HIDE: "Hide",
    surprise.NOTICE: "Notice the ambush",
    initiative.INITIATIVE: "Initiative",
}

APPROACHES = {
    "talk": "Talk",
    "sneak": "Sneak",
    "fight": "Fight",
    "ambush": "Ambush",
    "leave": "Leave",
    "slip": "Slip past",
    "run": "Run",
}
_DEEDS: dict[Deed, str] = {
    "attacked": "The fight began.",
    "rethought": "The party chose again.",
    "concluded": "The encounter was brought to an end.",
    "told": "{name} said how they know.",
    "set": "The scene was set.",
    "staked": "What is at stake for {name} was set.",
    "suggested": "Another goal was suggested.",
    "sprung": "Surprise was called for.",
    "rerolled": "Initiative was called for again.",
    "allowed": "{name} may roll another skill for initiative.",
    "joined": "Joining in: {name}.",
    "dropped": "Out of the fight: {name}.",
    "withdrawn": "Out of the fight: hidden foes.",
    "returned": "That fight is over. Back to the one with {name}.",
    "hid": "Hidden foes were added.",
    "revealed": "Out of hiding: {name}.",
    "detected": "Spotted by someone: {name}.",
    "struck": "Striking from hiding: {name}.",
    "arrived": "{name} arrived.",
    "ended": "Turn over: {name}.",
    "held": "{name} held their turn.",
    "lapsed": "The trigger never came, so {name} lost a held turn.",
    "stepped_in": "{name} stepped in, to go when this turn ends.",
    "used_spare": "{name} used leftover movement.",
    "given": "The turn went to {name}.",
    "stunned": "{name} was stunned.",
    "recovered": "{name} is no longer stunned.",
    "stood_in": "{name}'s player has something to do.",
    "barred": "{name} stands in the way, and may intercept.",
    "intercepted": "{name} intercepted {other}, which ends that move.",
}
_MOTIONS: dict[Motion, str] = {
    "engage": "{name} engaged {other}.",
    "disengage": "{name} got clear.",
    "break": "{name} broke away, drawing an opportunity attack from each enemy.",
    "near": "{name} closed in.",
    "far": "{name} fell back.",
    "behind": "{name} got behind {other}.",
    "open": "{name} stepped out.",
}
ORDERS: dict[Order, str] = {
    "morale": "Check morale",
    "reveal": "Come into sight now",
    "lurk": "Stay hidden",
    "strike": "Strike on their turn",
    "split": "Act one by one",
    "far": "Put far",
    "near": "Put nearby",
    "before": "Go before the round",
    "after": "Go after the round",
    "usual": "Go by the roll",
}
_MOST_NAMED = 3


def in_sight(scene: Encounter, party: Party) -> dict[int, str]:
    """Name every combatant that the players know of."""
    return {c.id: c.name for c in scene.cast(party)} | {g.id: g.label for g in scene.known}


def few(names: Sequence[str]) -> str:
    """Name a few, and count any more."""
    if len(names) <= _MOST_NAMED:
        return listed(names)
    return f"{', '.join(names[: _MOST_NAMED - 1])} and {len(names) - _MOST_NAMED + 1} more"


def lately(scene: Encounter) -> Markdown:
    return lines(*(md("> {news}", news=recount(news)) for news in scene.lately))


def recount(event: Event) -> Markdown | None:
    match event:
        case Happened():
            return md(_DEEDS[event.what], name=event.name, other=event.other)
        case Voted():
            who, choice = listed(event.names) or "The GM", APPROACHES.get(event.choice)
            return md("{who} chose **{choice}**.", who=who, choice=choice)
        case Directed():
            order = ORDERS[event.order].lower()
            return md("{name}: {order}.", name=event.name or "Hidden foes", order=order)
        case Harmed():
            return foes.harmed(event)
        case Moved():
            return _moved(event)
        case Tested():
            faces, holds = event.morale.faces, event.morale.holds
            told = (
                "{name} held ({how})." if holds else "{name} broke, to flee or surrender ({how})."
            )
            how = (
                f"morale {' + '.join(map(str, faces))} = {sum(faces)}"
                if faces
                else "immune to fear"
            )
            return md(told, name=event.name, how=how)
    return wounds.recount(event) or rolling.recount(event)


def _moved(event: Moved) -> Markdown:
    failed = event.roll and not event.roll.passed
    told = "{name} could not get clear, and loses the move." if failed else _MOTIONS[event.to]
    moved = md(told, name=event.name, other=event.other)
    far = md("That is two moves.") if event.far else None
    return join(" ", [moved, far, working(event.roll) if event.roll else None])
