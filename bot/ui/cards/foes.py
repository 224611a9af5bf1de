"""A foe's own figures, which are for the GM alone, and the little that players see of them."""

from collections import Counter

from bot.rules.creatures.foes import OwnAttack, StatBlock
from bot.rules.creatures.roster import Foe
from bot.rules.dice.d20 import signed
from bot.rules.scenes.harm import Harmed
from bot.rules.typed.names import listed
from bot.ui.text import Markdown, md


def hit_points(foe: Foe) -> str:
    return f"{foe.hp}/{foe.max_hp} HP" if foe.max_hp else f"lost {foe.lost} HP"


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
