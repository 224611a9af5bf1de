"""Make a character's check or save, with everything that ails them applied and named."""

from collections.abc import Sequence

from bot.rules import drink, exhaustion
from bot.rules.abilities import Save, Stat
from bot.rules.character import Character
from bot.rules.d20 import Bonus, Check
from bot.rules.settings import Settings


def check(
    character: Character,
    stat: Stat,
    dc: int | None,
    settings: Settings,
    *,
    fear_in_sight: bool = True,
) -> Check:
    is_check, edition = not isinstance(stat, Save), settings.edition
    level, drunk = character.stamina.exhaustion, character.intoxication
    feared = character.terrors[0].source if character.terrors else None
    ailments = {
        f"exhaustion {level}": exhaustion.hinders(level, edition, check=is_check),
        f"frightened of {feared}": is_check and fear_in_sight and bool(character.terrors),
        f"intoxication {drunk}": drink.dulls(drunk, stat.ability),
        "poisoned": is_check and (character.poisoned or drink.poisons(character)),
    }
    penalty = exhaustion.penalty(level, edition)
    odd = character.score(stat.ability) % 2 == 1 and settings.odd_scores != "off"
    return Check(
        name=stat.label,
        modifier=character.modifier(stat),
        dc=dc,
        disadvantage=tuple(name for name, applies in ailments.items() if applies),
        bonuses=(Bonus(source="exhaustion", flat=penalty),) if penalty else (),
        stacking=settings.advantage == "stack",
        odd_score=settings.odd_scores if odd else "off",
        secret_dc=settings.dcs == "gm",
        fumbles_to=1 + drunk,
    )


def for_a_side(each: Sequence[Check], modifier: int) -> Check:
    """Make a roll that belongs to nobody, so that only what ails everyone touches it."""
    ailments = [{source.split()[0] for source in check.disadvantage} for check in each]
    lightest = max((check.bonuses for check in each), key=lambda b: sum(bonus.flat for bonus in b))
    return each[0].but(
        modifier=modifier,
        disadvantage=sorted(set.intersection(*ailments)),
        bonuses=lightest,
        odd_score="off",
        fumbles_to=1,
    )
