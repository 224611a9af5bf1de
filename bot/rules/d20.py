"""The one pipeline for checks, saves and attacks. It keeps every reason, to show its working."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, Self

from bot.rules.dice import Dice
from bot.rules.refusal import BadInput, Reason, Refusal
from bot.rules.settings import Settings
from bot.rules.value import Value

Edge = Literal["advantage", "disadvantage"]

_COIN_WINS_FROM = 4


class RollReason(Reason):
    OWN_DICE_OFF = "This campaign lets the bot roll all the dice."
    ONE_FACE = "Type the face of your d20, from 1 to 20."
    TWO_FACES = "This roll has {edge}, so type the faces of two d20s, each from 1 to 20."


class Bonus(Value):
    """A flat bonus or a bonus die, such as Guidance's d4."""

    source: str
    flat: int = 0
    die: int | None = None


class Check(Value):
    """A roll that has not been made yet."""

    name: str
    modifier: int
    dc: int
    settings: Settings = Settings()
    advantage: tuple[str, ...] = ()
    disadvantage: tuple[str, ...] = ()
    bonuses: tuple[Bonus, ...] = ()
    odd_score: bool = False

    @property
    def edge(self) -> Edge | None:
        good, bad = len(self.advantage), len(self.disadvantage)
        if good == bad or (good and bad and self.settings.advantage == "cancel"):
            return None
        return "advantage" if good > bad else "disadvantage"

    @property
    def _d20s(self) -> int:
        return 2 if self.edge else 1

    @property
    def _coin(self) -> bool:
        return self.odd_score and self.settings.odd_scores == "coin"

    def roll(self, dice: Dice) -> "Roll":
        return self._finish([dice.roll(20) for _ in range(self._d20s)], dice, own=False)

    def own_faces(self, faces: Sequence[int], dice: Dice) -> "Roll":
        """Take the faces of a player's real d20s. The bot still rolls any bonus dice."""
        self._allow_own_dice()
        if len(faces) != self._d20s or not all(1 <= face <= 20 for face in faces):
            reason = RollReason.TWO_FACES if self.edge else RollReason.ONE_FACE
            raise BadInput(reason, edge=self.edge)
        return self._finish(faces, dice, own=True)

    def own_total(self, total: int) -> "Roll":
        """Take a total that was rolled in another bot."""
        self._allow_own_dice()
        return Roll(check=self, typed_total=total, own=True)

    def chance(self) -> Fraction:
        """Work out the exact chance of success."""
        totals = Counter({self.modifier + sum(bonus.flat for bonus in self.bonuses): 1})
        extras = [range(1, bonus.die + 1) for bonus in self.bonuses if bonus.die]
        for faces in extras + [range(2)] * self._coin:
            before, totals = totals, Counter()
            for face in faces:
                totals.update({total + face: ways for total, ways in before.items()})
        passes = sum(self._chance_of(self.dc - total) * ways for total, ways in totals.items())
        return Fraction(passes, totals.total())

    def _chance_of(self, face_or_more: int) -> Fraction:
        one = Fraction(min(20, max(0, 21 - face_or_more)), 20)
        return {None: one, "advantage": 1 - (1 - one) ** 2, "disadvantage": one**2}[self.edge]

    def _allow_own_dice(self) -> None:
        if self.settings.own_dice == "off":
            raise Refusal(RollReason.OWN_DICE_OFF)

    def _finish(self, faces: Sequence[int], dice: Dice, *, own: bool) -> "Roll":
        added = [bonus.flat + (dice.roll(bonus.die) if bonus.die else 0) for bonus in self.bonuses]
        return Roll(check=self, faces=tuple(faces), added=tuple(added), own=own).tossed(dice)


class Roll(Value):
    check: Check
    faces: tuple[int, ...] = ()
    added: tuple[int, ...] = ()  # what each of the check's bonuses came to
    coin: int | None = None  # the odd score's d6, if it was tossed
    replaced: int | None = None  # the face that a reroll gave up
    typed_total: int | None = None
    own: bool = False

    @property
    def natural(self) -> int | None:
        """Give the die that counts. A typed total has none."""
        keep = min if self.check.edge == "disadvantage" else max
        return keep(self.faces) if self.faces else None

    @property
    def total(self) -> int:
        if self.typed_total is not None:
            return self.typed_total
        odd = (self.coin or 0) >= _COIN_WINS_FROM
        return (self.natural or 0) + self.check.modifier + sum(self.added) + odd

    @property
    def passed(self) -> bool:
        return self.total >= self.check.dc

    @property
    def fumbled(self) -> bool:
        return self.natural == 1

    def tossed(self, dice: Dice) -> Self:
        """Toss the odd score's coin, which can matter only to a roll that is one short."""
        if self.check._coin and self.coin is None and self.total == self.check.dc - 1:
            return self.but(coin=dice.roll(6))
        return self

    def rerolled(self, dice: Dice) -> Self:
        """Roll the die that counts again, as 2024 Inspiration does. The new die stands."""
        if self.natural is None:
            return self.but(**self.check.roll(dice).__dict__)
        faces = list(self.faces)
        faces[faces.index(self.natural)] = dice.roll(20)
        return self.but(faces=faces, replaced=self.natural).tossed(dice)

    @property
    def working(self) -> str:
        """Spell the roll out: "Stealth 4̶ 17 +7 = 24 vs 10 ✓ (advantage: Inspiration)"."""
        check, dropped = self.check, list(self.faces)
        terms = [check.name]
        if self.natural is not None:
            dropped.remove(self.natural)
            terms += ["".join(f"{digit}\u0336" for digit in str(face)) for face in dropped]
            terms += [str(self.natural), _signed(check.modifier)]
            terms += [
                f"{_signed(n)} {b.source}" for n, b in zip(self.added, check.bonuses, strict=True)
            ]
            terms += ["+1 odd score"] * ((self.coin or 0) >= _COIN_WINS_FROM) + ["="]
        sources = {"advantage": check.advantage, "disadvantage": check.disadvantage}
        notes = [f"{edge}: {', '.join(names)}" for edge, names in sources.items() if names]
        notes += [f"rerolled {self.replaced}"] * bool(self.replaced) + ["own dice"] * self.own
        verdict = f"{' '.join(terms)} {self.total} vs {check.dc} {'✓' if self.passed else '✗'}"
        return f"{verdict} ({'; '.join(notes)})" if notes else verdict


def _signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")
