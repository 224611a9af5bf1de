"""How everyone is holding up."""

import math
from collections.abc import Sequence

from bot.rules.character import Character
from bot.rules.names import listed
from bot.rules.settings import Settings
from bot.rules.stamina import Gauge, Load
from bot.ui import conditions
from bot.ui.card import Card, Tone
from bot.ui.render import ROOM
from bot.ui.scenery import small
from bot.ui.text import Markdown, counted, length, lines, md, plain
from cogs.exhaustion.clock import spoken

_CELLS = 5


def card(characters: Sequence[Character], settings: Settings, news: Markdown | None = None) -> Card:
    each = [_entry(character, settings) for character in characters]
    shown, room = len(each), ROOM - 300 - length(news or "")
    while shown and sum(map(length, each[:shown])) + shown > room:
        shown -= 1
    more = md("-# And {n} more. Give `who` to see them.", n=len(each) - shown)
    title = md("### How everyone is holding up") if len(each) != 1 else None
    body = lines(*each[:shown], more if shown < len(each) else None)
    return Card([news, title, body or md("Nobody is here.")], Tone.QUIET)


def owed(character: Character) -> str:
    portions = {"water": character.stamina.water_owed, "food": character.stamina.food_owed}
    return listed(f"{count} {what}" for what, count in portions.items() if count)


def _entry(character: Character, settings: Settings) -> Markdown:
    stamina = character.stamina
    load = "over 105 lb" if stamina.load is Load.MORE else f"{stamina.load.replace('_', ' ')} load"
    hunger = f"{counted(stamina.hungry_days, 'day')} of hunger"
    facts = {
        f"{spoken(stamina.seconds_today)} of effort today": stamina.seconds_today,
        load: stamina.load is not Load.NORMAL,
        "encumbered": stamina.load.encumbered,
        f"owes {owed(character)}": owed(character),
        hunger: stamina.hungry_days,
    }
    return lines(
        md("**{name}**", name=character.name),
        _bar("endurance", stamina.endurance),
        _bar("wind", stamina.wind),
        conditions.listed_for(character, settings),
        small(plain(" · ".join(fact for fact, applies in facts.items() if applies))),
    )


def _bar(name: str, gauge: Gauge) -> Markdown:
    left = 1 - gauge.spent
    full = math.ceil(left * _CELLS)
    return Markdown(f"-# {'▰' * full}{'▱' * (_CELLS - full)} {name} {float(left):.0%}")
