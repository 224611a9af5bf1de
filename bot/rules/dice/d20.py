"""The one pipeline for checks, saves and attacks. It keeps every reason, to show its working."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from typing import Annotated, Self

from pydantic import Field

from bot.rules.dice.source import Dice
from bot.rules.effects.book import Edge
from bot.rules.effects.terms import Term
from bot.rules.refusal import BadInput, Reason
from bot.rules.settings import OddScores
from bot.rules.value import Value

_COIN_WINS_FROM = 4
_BY_COIN = ("coin", "two_coins")
_FACES = range(1, 21)


class RollReason(Reason):
    ONE_FACE = "Type the face of your d20, from 1 to 20, or a total like “total 23”."
    TWO_FACES = "This roll has {edge}, so type the faces of two d20s, like 4 17, or “total 23”."


class Bonus(Value):
    """A flat bonus or a bonus die, such as Guidance's d4. Bane's die is -4."""

    source: Term
    flat: int = 0
    die: int | None = Field(default=None, ge=-20, le=20)

    def roll(self, dice: Dice) -> int:
        if self.die is None:
            return self.flat
        return self.showing(dice.roll(abs(self.die)))

    def showing(self, face: int) -> int:
        return self.flat + (-face if (self.die or 0) < 0 else face)

    @property
    def outcomes(self) -> list[int]:
        return [self.showing(n + 1) for n in range(abs(self.die))] if self.die else [self.flat]


def amounts(**flats: int) -> list[Bonus]:
    """List the bonuses that come to anything: `amounts(magic=1, shield=0)`."""
    return [Bonus(source=Term(key=key), flat=flat) for key, flat in flats.items() if flat]


def _counted(faces: Sequence[int], edge: Edge | None) -> int:
    return min(faces) if edge == "disadvantage" else max(faces)


def _after_luck(faces: Sequence[int], luck: int | None) -> list[int]:
    """Put a rerolled die in the place of the first natural 1."""
    now = list(faces)
    if luck is not None and 1 in now:
        now[now.index(1)] = luck
    return now


@cache
def throws(edge: Edge | None, lucky: bool) -> list[tuple[int, int]]:
    """List each way that the d20s can fall, as the first die and the one that counts."""
    every = product(product(_FACES, repeat=2 if edge else 1), _FACES if lucky else [None])
    return [(faces[0], _counted(_after_luck(faces, luck), edge)) for faces, luck in every]


@cache
def _naturals(edge: Edge | None, lucky: bool) -> Counter[int]:
    return Counter(natural for _, natural in throws(edge, lucky))


class Check(Value):
    """A roll that has not been made yet. Without a DC, only its total matters."""

    name: Term
    modifier: int
    dc: int | None
    advantage: tuple[Term, ...] = ()
    disadvantage: tuple[Term, ...] = ()
    bonuses: tuple[Bonus, ...] = ()
    stacking: bool = False  # the longer of those two lists wins
    odd_score: OddScores = "off"
    secret_dc: bool = False
    tiers: tuple[int, ...] = ()  # totals at which a success gets better
    fumbles_to: int = 1
    rerolls_ones: Term | None = None
    floor: Bonus | None = None  # a lower d20 counts as its `flat`
    spends: tuple[str, ...] = ()  # the effects that are good for this roll alone
    attack: bool = False  # its DC is an AC, which a natural 20 hits and a natural 1 misses

    @classmethod
    def bare(cls, key: str, modifier: int, dc: int | None) -> Self:
        """Make a roll that is no creature's, and that no effect can touch."""
        return cls(name=Term(key=key), modifier=modifier, dc=dc)

    def plus(
        self,
        advantage: Iterable[Term] = (),
        disadvantage: Iterable[Term] = (),
        bonuses: Iterable[Bonus] = (),
    ) -> Self:
        return self.but(
            advantage=(*self.advantage, *advantage),
            disadvantage=(*self.disadvantage, *disadvantage),
            bonuses=(*self.bonuses, *bonuses),
        )

    @property
    def edge(self) -> Edge | None:
        good, bad = len(self.advantage), len(self.disadvantage)
        if good == bad or (good and bad and not self.stacking):
            return None
        return "advantage" if good > bad else "disadvantage"

    @property
    def reasons(self) -> list[str]:
        sources = {"advantage": self.advantage, "disadvantage": self.disadvantage}
        return [f"{edge}: {', '.join(map(str, terms))}" for edge, terms in sources.items() if terms]

    @property
    def d20s(self) -> int:
        return 2 if self.edge else 1

    def worth(self, natural: int) -> int:
        return max(natural, self.floor.flat) if self.floor else natural

    def roll(self, dice: Dice) -> "Roll":
        return self._finish([dice.roll(20) for _ in range(self.d20s)], dice, own=False)

    def own_faces(self, faces: Sequence[int], dice: Dice) -> "Roll":
        """Take the faces of a player's real d20s. The bot still rolls any bonus dice."""
        if len(faces) != self.d20s or not all(1 <= face <= 20 for face in faces):
            reason = RollReason.TWO_FACES if self.edge else RollReason.ONE_FACE
            raise BadInput(reason, edge=self.edge)
        return self._finish(faces, dice, own=True)

    def own_total(self, total: int) -> "Roll":
        """Take a total that was rolled in another bot."""
        return Roll(check=self, typed_total=total, own=True)

    def passed_by(self, natural: int | None, total: int) -> bool:
        """Judge a roll, whether it has been made or is one of those that `chance` counts."""
        if self.dc is None:
            return True
        if self.attack and natural in (1, 20):
            return natural == 20
        return total >= self.dc

    @property
    def extras(self) -> Counter[int]:
        """Count the ways in which all that is added to the d20 can come to each figure."""
        added = [bonus.outcomes for bonus in self.bonuses]
        if self.odd_score in _BY_COIN:
            added.append([face >= _COIN_WINS_FROM for face in range(1, 7)])
        extras = Counter([self.modifier])
        for outcomes in added:
            before, extras = extras, Counter()
            for outcome in outcomes:
                extras.update({total + outcome: ways for total, ways in before.items()})
        return extras

    def chance(self) -> Fraction:
        """Work out the exact chance of success."""
        if self.dc is None:
            return Fraction(1)
        added = tuple([(bonus.flat, bonus.die) for bonus in self.bonuses])
        die = self.edge, self.rerolls_ones is not None, self.worth(1)
        return _chance(*die, added, self.odd_score, self.dc - self.modifier, attack=self.attack)

    def _finish(self, faces: Sequence[int], dice: Dice, *, own: bool) -> "Roll":
        luck = dice.roll(20) if self.rerolls_ones and 1 in faces else None
        added = tuple([bonus.roll(dice) for bonus in self.bonuses])
        return Roll(check=self, faces=tuple(faces), luck=luck, added=added, own=own).tossed(dice)


@lru_cache(maxsize=4096)  # a party's odds ask for thousands of checks, and few differ in figures
def _chance(
    edge: Edge | None,
    lucky: bool,
    floor: int,
    added: tuple[tuple[int, int | None], ...],
    odd_score: OddScores,
    needed: int,
    *,
    attack: bool,
) -> Fraction:
    check = Check.bare("d20", 0, needed).but(odd_score=odd_score, attack=attack)
    bonuses = (Bonus(source=check.name, flat=flat, die=die) for flat, die in added)
    naturals, extras = _naturals(edge, lucky), check.plus(bonuses=bonuses).extras
    passes = sum(
        ways * more_ways
        for natural, ways in naturals.items()
        for extra, more_ways in extras.items()
        if check.passed_by(natural, max(natural, floor) + extra)
    )
    return Fraction(passes, naturals.total() * extras.total())


class Roll(Value):
    check: Check
    faces: tuple[Annotated[int, Field(ge=1, le=20)], ...] = ()
    luck: int | None = Field(default=None, ge=1, le=20)  # what a natural 1 was rerolled as
    added: tuple[int, ...] = ()  # what each of the check's bonuses came to
    coin: int | None = None  # the odd score's d6, if it was tossed
    second_coin: int | None = None  # the one for a hit's damage, where that has its own
    nudged: bool = False  # by the odd score's +1, from the player's budget
    replaced: int | None = None  # the face, or else the total, that a reroll gave up
    typed_total: int | None = None
    own: bool = False

    @property
    def natural(self) -> int | None:
        """Give the die that counts. A typed total has none."""
        return _counted(_after_luck(self.faces, self.luck), self.check.edge) if self.faces else None

    @property
    def total(self) -> int:
        if self.typed_total is not None:
            return self.typed_total + self.nudged
        return (
            self.check.worth(self.natural or 0) + self.check.modifier + sum(self.added) + self.odd
        )

    @property
    def passed(self) -> bool:
        return self.check.passed_by(self.natural, self.total)

    @property
    def critical(self) -> bool:
        return self.check.attack and self.natural == 20

    @property
    def fumbled(self) -> bool:
        return self.natural is not None and self.check.worth(self.natural) <= self.check.fumbles_to

    @property
    def one_could_matter(self) -> bool:
        """Say whether +1 might change this, as far as the roller can know."""
        check = self.check
        if check.attack and self.natural in (1, 20):
            return False
        if check.dc is None or (check.secret_dc and not self.passed):
            return True
        return self.total + 1 in (check.dc, *check.tiers)

    @property
    def odd(self) -> bool:
        return self.nudged or (self.coin or 0) >= _COIN_WINS_FROM

    @property
    def odd_damage(self) -> bool:
        if self.check.odd_score == "two_coins":
            return (self.second_coin or 0) >= _COIN_WINS_FROM
        return self.odd

    def first_die(self, dice: Dice) -> int:
        """Give the die that a folded check reads. A typed total gets one of its own."""
        return self.faces[0] if self.faces else dice.roll(20)

    def tossed(self, dice: Dice) -> Self:
        """Toss the odd score's coin. An attack always needs it, for its damage."""
        check, roll = self.check, self
        if check.odd_score not in _BY_COIN or self.typed_total is not None:
            return self
        # Under a secret DC, tossing only when it matters would give the DC away.
        if self.coin is None and (check.attack or check.secret_dc or self.one_could_matter):
            roll = roll.but(coin=dice.roll(6))
        if check.odd_score == "two_coins" and check.attack and roll.passed and not roll.second_coin:
            roll = roll.but(second_coin=dice.roll(6))
        return roll

    def rerolled(self, dice: Dice) -> "Roll":
        """Roll the die that counts again, as 2024 Inspiration does. The new die stands."""
        if self.natural is None:
            return self.afresh(dice)
        faces = _after_luck(self.faces, self.luck)
        faces[faces.index(self.natural)] = dice.roll(20)
        return self.but(faces=faces, luck=None, replaced=self.natural).tossed(dice)

    def afresh(self, dice: Dice) -> "Roll":
        """Make the whole roll again. The new one stands."""
        return self.check.roll(dice).but(replaced=self.natural or self.total)

    @property
    def working(self) -> str:
        """Spell the roll out: "Stealth 4̶ 17 +7 = 24 vs 10 ✓ (advantage: Inspiration)"."""
        check, dropped = self.check, _after_luck(self.faces, self.luck)
        terms = [str(check.name)]
        if self.natural is not None:
            if (worth := check.worth(self.natural)) == self.natural:
                dropped.remove(worth)
            terms += ["".join(f"{digit}\u0336" for digit in str(face)) for face in dropped]
            terms += [str(worth), signed(check.modifier)]
            terms += [
                f"{signed(n)} {b.source}" for n, b in zip(self.added, check.bonuses, strict=True)
            ]
            terms.append("+1 odd score =" if self.odd else "=")
        terms.append(signed(self.total).removeprefix("+"))
        if check.dc is not None:
            if not check.secret_dc:
                terms.append(f"vs AC {check.dc}" if check.attack else f"vs {check.dc}")
            terms.append("✓" if self.passed else "✗")
        notes = check.reasons
        if self.luck is not None:
            notes.append(f"{check.rerolls_ones} rerolled a 1")
        if check.floor and self.natural and self.natural < check.floor.flat:
            notes.append(str(check.floor.source))
        if self.replaced is not None:
            notes.append(f"rerolled {self.replaced}")
        if self.own:
            notes.append("own dice")
        return " ".join([*terms, f"({'; '.join(notes)})"] if notes else terms)


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")
