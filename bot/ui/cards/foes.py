"""A foe's own figures, which are for the GM alone, and the little that players see of them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from bot.rules.creatures.foes import OwnAttack, StatBlock
from bot.rules.creatures.morale import Trigger
from bot.rules.creatures.roster import Foe
from bot.rules.dice.d20 import signed
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.harm import Harmed, SetHP
from bot.rules.typed import foe_hp
from bot.rules.typed.names import listed
from bot.ui.card import Button, Form, TextField
from bot.ui.cards.view import Context
from bot.ui.text import Markdown, md, plain

HP = "hp"
_FOES_LISTED = 12
_SHAKEN: dict[Trigger, str] = {
    "first": "the first of them has fallen",
    "half": "half of them have fallen",
    "leader": "their leader has fallen",
    "alone": "the foe is alone and bloodied",
}


def hit_points(foe: Foe) -> str:
    return f"{foe.hp}/{foe.max_hp} HP" if foe.max_hp else f"lost {foe.lost} HP"


def each_hit_points(these: Sequence[Foe]) -> str:
    each = [f"{foe.name}: {hit_points(foe)}" for foe in these[:_FOES_LISTED]]
    more = [f"{len(these) - _FOES_LISTED} more"] if these[_FOES_LISTED:] else []
    return " · ".join(each + more)


def hp_button(ctx: Context[Any], gm: Actor) -> Button | None:
    return Button("Foes' HP", ctx.ask(HP)) if ctx.scene.allows(ctx.party, gm, SetHP()) else None


def hp_form(ctx: Context[Any], gm: Actor) -> Form:
    ctx.scene.guard(ctx.party, gm, SetHP())
    changes = TextField(
        "changes",
        "Which foes, and by how much?",
        foe_hp.MAX_TYPED,
        note="-7 is damage, +7 heals, and 30 is what is left. A foe drops at 0.",
        example="goblin 2 -7, ogre 30",
        required=True,
    )
    now = plain(each_hit_points(ctx.scene.roster.standing))
    return Form("The foes' hit points", ctx.submit(SetHP()), [now, changes])


def shaken(due: Sequence[Trigger]) -> Markdown | None:
    if "half" in due or "leader" in due:  # either says that one has fallen
        due = [trigger for trigger in due if trigger != "first"]
    why = listed(_SHAKEN[trigger] for trigger in due)
    return md("**Morale may break:** {why}.", why=why) if why else None


def harmed(event: Harmed) -> Markdown:
    if not event.names:
        return md("The foes' figures were brought up to date.")
    more = event.count - len(event.names)
    who = listed([*event.names, f"{more} more"] if more else event.names)
    verb = "is" if event.count == 1 else "are"
    return md("{who} {verb} {health}.", who=who, verb=verb, health=event.health)


def attacks(block: StatBlock) -> str:
    """Say "Beak +7 (1d10+5), Claws +7 (2d8+5). Multiattack: Beak and Claws"."""
    told = ", ".join(map(_attack, block.attacks))
    usual = [f"{name} ×{n}" if n > 1 else name for name, n in Counter(block.multiattack).items()]
    return f"{told}. Multiattack: {listed(usual)}" if block.multiattack[1:] else told


def _attack(attack: OwnAttack) -> str:
    carries = "range {}/{} ft".format(*attack.range) if attack.range else None
    facts = ", ".join(filter(None, [attack.damage, carries]))
    return f"{attack.name} {signed(attack.bonus)}" + (f" ({facts})" if facts else "")
