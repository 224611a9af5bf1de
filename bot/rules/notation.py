"""Dice notation, as people type it: `D20+5+d6`, `2d20kh1`, `+d20 + 5 sneaking`."""

import re
from dataclasses import dataclass

from bot.rules import names
from bot.rules.dice import Dice
from bot.rules.refusal import BadInput, Reason

MAX_TYPED = 200
MAX_DICE = 100
MAX_SIDES = 1000
MAX_NUMBER = 10_000

_TERM = re.compile(
    r"""(?ix) \s* (?P<sign>[-+−–]?) \s* (?:
        (?P<count>[0-9]*) \s? d (?P<sides>[0-9]+|%)
        (?: \s? k (?P<end>[hl]?) (?P<keep>[0-9]*) (?![a-z]) )?
        | (?P<number>[0-9]+)
    )"""
)
# A comment that might be more of the roll is refused, so that no total is quietly wrong.
_MORE_OF_THE_ROLL = re.compile(
    r"""(?ix) [^\s\#:,]
    | \s* ( [-+−–*×/^<>=!().0-9] | x \s? [0-9] )
    | [^\#]* ( [-+−–] \s? d? [0-9] | \b [0-9]* (d|[dk][hl]|k) [0-9]
        | \b (adv|dis|disadv)(antage)? \b | \b (drop|keep) \s (the\s)? (high|low|[0-9]) )"""
)


class NotationReason(Reason):
    NONE = "I can't find any dice in “{typed}”. Type them first, like 1d20+5 sneaking."
    REST = (
        "“{typed}” looks like more of the roll, and I can't read it. Put all terms first, joined by"
        " + or -. Advantage is 2d20kh1, disadvantage 2d20kl1, and dropping the lowest 4d6kh3."
        " Anything after # is only a comment."
    )
    TOO_MANY = f"A roll takes from 1 to {MAX_DICE} dice."
    SIDES = f"A die has from 1 to {MAX_SIDES:,} sides, not {{sides}}."
    KEEP = "I can't keep {keep} of {count} dice."
    NUMBER = f"A number in a roll is at most {MAX_NUMBER:,}."


@dataclass(frozen=True)
class Term:
    sign: int
    count: int  # or the number itself, if there are no sides
    sides: int | None = None
    keep: int | None = None
    highest: bool = True


@dataclass(frozen=True)
class Thrown:
    term: Term
    faces: tuple[tuple[int, bool], ...]  # each with whether it is kept

    @property
    def total(self) -> int:
        kept = sum(face for face, counts in self.faces if counts)
        return self.term.sign * (kept if self.term.sides else self.term.count)


@dataclass(frozen=True)
class Notation:
    terms: tuple[Term, ...]
    comment: str

    def throw(self, dice: Dice) -> list[Thrown]:
        return [_throw(term, dice) for term in self.terms]


def read(text: str) -> Notation:
    line = names.tidy(text, "roll", MAX_TYPED, required=True)
    terms: list[Term] = []
    rest = line
    while (found := _TERM.match(rest)) and (found["sign"] or not terms):
        terms.append(_term(found))
        rest = rest[found.end() :]
    if not any(term.sides for term in terms):
        raise BadInput(NotationReason.NONE, typed=line)
    if _MORE_OF_THE_ROLL.match(rest):
        raise BadInput(NotationReason.REST, typed=rest.strip())
    if sum(term.count for term in terms if term.sides) > MAX_DICE:
        raise BadInput(NotationReason.TOO_MANY)
    return Notation(tuple(terms), rest.strip(" #:,"))


def _term(found: re.Match[str]) -> Term:
    sign = 1 if found["sign"] in ("", "+") else -1
    if found["number"]:
        if int(found["number"]) > MAX_NUMBER:
            raise BadInput(NotationReason.NUMBER)
        return Term(sign, int(found["number"]))
    count, sides = int(found["count"] or 1), int(found["sides"].replace("%", "100"))
    if not 1 <= count <= MAX_DICE:
        raise BadInput(NotationReason.TOO_MANY)
    if not 1 <= sides <= MAX_SIDES:
        raise BadInput(NotationReason.SIDES, sides=sides)
    if found["end"] is None:
        return Term(sign, count, sides)
    if not 1 <= (keep := int(found["keep"] or 1)) <= count:
        raise BadInput(NotationReason.KEEP, keep=keep, count=count)
    return Term(sign, count, sides, keep, highest=found["end"].lower() != "l")


def _throw(term: Term, dice: Dice) -> Thrown:
    faces = [dice.roll(term.sides) for _ in range(term.count)] if term.sides else []
    kept = sorted(range(len(faces)), key=faces.__getitem__, reverse=term.highest)[: term.keep]
    return Thrown(term, tuple((face, n in kept) for n, face in enumerate(faces)))
