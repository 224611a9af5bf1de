"""Read the price of a failure: `2d6`, `20 ft, prone`, `exhaustion`, or `half` of the damage."""

import re

from bot.rules.creatures.consequence import FEET_A_UNIT, MAX_FEET, Consequence
from bot.rules.creatures.stamina import DEADLY
from bot.rules.effects.effect import UNKNOWN_CASTER, Effect
from bot.rules.refusal import BadInput, Reason
from bot.rules.settings import Edition
from bot.rules.typed import effects, formulas, names, numbers

MAX_TYPED = 200
_MOST_EFFECTS = 3
_NOTHING = ("nothing", "none", "noeffect", "nodamage", "0", "-")
_EXHAUSTION = re.compile(
    r"(?:\+? ?(?P<levels>[0-9]+|an?|one) ?)?(?:levels? (?:of )?)?exhaust(?:ion|ed)"
    r"(?: ?\+?(?P<after>[0-9]+))?"
)
_UNTIL = re.compile(r"(?i) until | (?=for ever$)")
_DISTANCE = re.compile(r"(?:lose |-)?([0-9]+) ?(?:ft|feet|foot|'|’|(furlong|mile)s?)\.?")


class PriceReason(Reason):
    HALF = "“half” is the price of a success, and needs damage for the failure, like 4d6."
    NO_TRACK = "Only an obstacle in a chase can cost ground. Give damage, exhaustion or an effect."
    MANY = f"A price has up to {_MOST_EFFECTS} effects."


def read(text: str, edition: Edition, author: int = 0) -> Consequence:
    price, blows, given = Consequence(), list[str](), list[str]()
    for part in map(
        str.strip, re.split(r"(?i)[,;&]|\band\b", names.tidy(text, "price", MAX_TYPED))
    ):
        line = numbers.plain(part, "price")
        if not line or names.key(line) in _NOTHING:
            continue
        if re.fullmatch(r"(half|halved|1[/\u2044]2)( (of )?(the )?damage| as much)?", line):
            price = price.but(half=True)
        elif found := _DISTANCE.fullmatch(line):
            feet = int(found[1]) * (FEET_A_UNIT if found[2] else 1)
            price = price.but(feet=numbers.number(price.feet + feet, "distance", 0, MAX_FEET))
        elif found := _EXHAUSTION.fullmatch(line):
            levels = next(filter(str.isdecimal, (found["levels"] or "", found["after"] or "")), "1")
            price = price.but(exhaustion=numbers.number(levels, "number of levels", 1, DEADLY))
        elif re.match(r"d?[0-9]", line):
            blows.append(line)
        elif given and _goes_on(given[-1], part, edition):
            given[-1] += f", {part}"
        else:
            given.append(part)
    price = price.but(effects=[_effect(each, edition, author) for each in given])
    if len(price.effects) > _MOST_EFFECTS:
        raise BadInput(PriceReason.MANY)
    return price.but(damage=formulas.read(" + ".join(blows))) if blows else price


def _goes_on(before: str, part: str, edition: Edition) -> bool:
    """Say whether a part is more of a typed effect, as "saves" is after "-d4 attacks"."""
    what = _UNTIL.split(part)[0]
    if ":" in part or _UNTIL.search(before) or not _effect(before, edition, 0).typed:
        return False
    try:
        effects.read(f"{before}, {what}", edition)
    except BadInput as error:
        if error.reason is not effects.TypedEffectReason.UNREAD:
            raise
        return False
    return True


def _effect(text: str, edition: Edition, author: int) -> Effect:
    """Read "poisoned" or "poisoned until a long rest". Unless it says so, no price is for ever."""
    what, *until = _UNTIL.split(text, maxsplit=1)
    effect = effects.read(what, edition, author)
    if until:
        return effects.lasting(effect, until[0], UNKNOWN_CASTER)
    return effect.but(until="short") if effect.lasts == "ever" else effect


def of_a_save(failure: str, success: str, edition: Edition, author: int) -> dict[str, Consequence]:
    worse, better = read(failure, edition, author), read(success, edition, author)
    if worse.half or (better.half and (better.damage or not worse.damage)):
        raise BadInput(PriceReason.HALF)
    if worse.feet or better.feet:
        raise BadInput(PriceReason.NO_TRACK)
    return {"failure": worse, "success": better}
