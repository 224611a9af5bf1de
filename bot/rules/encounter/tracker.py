"""The order of a fight: who goes when, who is waiting, and who has movement left."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from pydantic import Field

from bot.rules.dice import Dice
from bot.rules.scene import MAX_STAKES
from bot.rules.value import Value

Timing = Literal["before", "usual", "after"]
Side = Literal["party", "foes"]

_EARLIEST_FIRST = ("before", "usual", "after")


def side_of(who: int) -> Side:
    return "party" if who > 0 else "foes"


class Place(Value):
    total: int
    modifier: int
    timing: Timing = "usual"


class Hold(Value):
    who: int
    words: str = Field(default="", max_length=MAX_STAKES)  # the trigger
    stepping_in: bool = False


class Mover(Value):
    """Someone who is using their leftover movement during another's turn."""

    who: int
    faces: tuple[int, ...] = ()  # a d20, and any that were rolled to break a tie


class Tracker(Value):
    round: int = Field(default=1, ge=1)
    turn: int = 0  # counts every turn of the fight
    up: int | None = None
    was_held: bool = False  # this turn, which therefore cannot be held again
    places: dict[int, Place] = Field(default={})
    sides: dict[Side, Place] = Field(default={})  # in place of those
    acted: tuple[int, ...] = ()  # this round
    seasoned: tuple[int, ...] = ()  # who has had a turn, and so can surprise nobody
    holds: tuple[Hold, ...] = ()  # longest waiting first
    spare: tuple[int, ...] = ()  # who has movement left, longest waiting first
    movers: tuple[Mover, ...] = ()

    def place_of(self, who: int) -> Place | None:
        return self.sides.get(side_of(who)) if self.sides else self.places.get(who)

    def ordered(self, combatants: Iterable[int]) -> list[int]:
        """Order those who have a place. Ties go to the higher modifier, and then to players."""
        keys = [
            (
                _EARLIEST_FIRST.index(place.timing),
                -place.total,
                -place.modifier,
                who < 0,
                abs(who),
                who,
            )
            for who in combatants
            if (place := self.place_of(who))
        ]
        return [key[-1] for key in sorted(keys)]

    def hold_of(self, who: int) -> Hold | None:
        return next((hold for hold in self.holds if hold.who == who), None)

    def placing(self, places: dict[int, Place]) -> Self:
        """Add places. Whoever's count has gone by waits for the next round."""
        placed = self.but(places=self.places | places)
        if self.up is None:
            return placed
        missed = [who for who in places if placed.ordered([who, self.up]) == [who, self.up]]
        return placed.but(acted=_adding(self.acted, missed))

    def giving(self, who: int, passed: Sequence[int] = ()) -> Self:
        """Begin someone's turn, after any whose turns have passed unused."""
        return self.but(
            turn=self.turn + 1,
            up=who,
            was_held=self.hold_of(who) is not None,
            acted=_adding(self.acted, [*passed, who]),
            seasoned=_adding(self.seasoned, [who]),
            holds=[hold for hold in self.holds if hold.who != who],
            spare=[other for other in self.spare if other != who],
            movers=(),
        )

    def moving(self, who: int, dice: Dice | None) -> Self:
        """Use leftover movement. Movers go by the dice if there are any, or else by their wait."""
        movers = [*self.movers, Mover(who=who)]
        if dice is None:
            return self.but(movers=sorted(movers, key=lambda mover: self.spare.index(mover.who)))
        faces = {mover.who: list(mover.faces) for mover in movers}
        faces[who].append(dice.roll(20))
        while tied := [a for a in faces for b in faces if a != b and _begins(faces[b], faces[a])]:
            for each in dict.fromkeys(tied):
                faces[each].append(dice.roll(20))
        ranked = sorted(faces, key=faces.__getitem__, reverse=True)
        return self.but(movers=[Mover(who=each, faces=tuple(faces[each])) for each in ranked])

    def between_turns(self) -> Self:
        """Close a turn, and with it the leftover movement that was used in it."""
        moved = [mover.who for mover in self.movers]
        return self.but(up=None, movers=(), spare=[w for w in self.spare if w not in moved])


def _adding(those: Sequence[int], more: Sequence[int]) -> list[int]:
    return list(dict.fromkeys([*those, *more]))


def _begins(faces: list[int], with_these: list[int]) -> bool:
    return faces[: len(with_these)] == with_these
