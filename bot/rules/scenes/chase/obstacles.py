"""Obstacles in play: putting one in the way, going round, and paying for one in a race."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from bot.rules.creatures.character import Party
from bot.rules.creatures.consequence import Consequence
from bot.rules.dice.source import Dice
from bot.rules.refusal import Reason, Refusal
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.chase.events import Happened, Twist
from bot.rules.scenes.chase.script import table_of
from bot.rules.scenes.chase.track import Runner
from bot.rules.scenes.rolls.actions import ForCharacters, roll_all
from bot.rules.scenes.rolls.round import Call, Rolled
from bot.rules.scenes.situation import Terrain
from bot.rules.scenes.step import Meanwhile, Step
from bot.rules.typed import obstacles
from bot.rules.typed.obstacles import Obstacle

if TYPE_CHECKING:
    from bot.rules.scenes.chase.field import Field
    from bot.rules.scenes.chase.scene import Chase
    from bot.rules.scenes.chase.sprint import Sprint

# The purposes of a roll for the obstacle that everyone meets, and for one runner's own.
OBSTACLE, SNAG = "obstacle", "snag"
_WORTH_IN_FEET = 20  # of a level of exhaustion or an effect, to a foe who weighs going round


class InTheWayReason(Reason):
    MET = "Someone has already met this turn's obstacle. Put the next one in once the turn is over."


class PutObstacle(Meanwhile):
    gm_only = True

    do: Literal["obstacle"] = "obstacle"
    what: str = ""

    def guard(self, scene: Chase, party: Party, actor: Actor) -> None:
        scene.require(scene.stage in ("attacks", "break", "run"))
        if any(rolled.purpose == OBSTACLE for rolled in scene.round.rolls):
            raise Refusal(InTheWayReason.MET)

    def apply(self, step: Step[Chase]) -> None:
        put = obstacles.read(self.what, step.scene.settings.edition, step.actor.user)
        step.set(obstacle=put, going_round=(), running_on=())
        step.tell(Happened(what=Twist.OBSTACLE, **named_as(put)))


class GoRound(ForCharacters):
    """Pay the price of going round in place of rolling, and make the rest of the round's rolls."""

    do: Literal["round"] = "round"

    def guard(self, scene: Sprint, party: Party, actor: Actor) -> None:
        self.meant(scene, party, actor, scene.could_go_round(party))

    def apply(self, step: Step[Sprint]) -> None:
        scene = step.scene
        going = self.meant(scene, step.party, step.actor, scene.could_go_round(step.party))
        step.set(going_round=(*scene.going_round, *(character.id for character in going)))
        step.tell(*(Happened.of(character, what=Twist.GOING_ROUND) for character in going))
        roll_all(step, lambda call: call.character in going)


def named_as(obstacle: Obstacle) -> dict[str, Any]:
    return {"obstacle": obstacle.obstacle, "obstacle_author": obstacle.obstacle_author}


def table(scene: Chase, otherwise: Terrain) -> tuple[Obstacle, ...]:
    return scene.script.table or table_of(scene.situation.terrain or otherwise)


def drawn(scene: Chase, beat: int, runner: int) -> int:
    """Draw a number with no die, so that a fumble's obstacle is the same whenever it is asked."""
    return zlib.crc32(f"{scene.seed} {beat} {runner}".encode())


def call_for(field: Field, runner: Runner, obstacle: Obstacle, purpose: str) -> Call:
    creature, settings, purposes = runner.creature, field.settings, obstacle.purposes
    return Call.among(creature, purpose, obstacle.ways, settings, *purposes, facing=field.facing)


def goes_round(field: Field, runner: Runner, obstacle: Obstacle, purpose: str) -> bool:
    """A character chooses. Foes take whichever way they expect to cost them less."""
    if obstacle.round is None or not runner.foe:
        return obstacle.round is not None and runner.id in field.going_round
    failing = 1 - call_for(field, runner, obstacle, purpose).chance
    return failing * _weight(obstacle.price) > _weight(obstacle.round)


def _weight(price: Consequence) -> int:
    return price.feet + _WORTH_IN_FEET * (price.exhaustion + len(price.effects))


def due(field: Field, runner: Runner, obstacle: Obstacle | None, purpose: str) -> Iterator[Call]:
    meets = obstacle is not None and runner.id not in field.swing.past
    if obstacle and meets and not goes_round(field, runner, obstacle, purpose):
        yield call_for(field, runner, obstacle, purpose)


def price_for(field: Field, runner: Runner, price: Consequence) -> Consequence:
    in_a_forest = field.scene.situation.terrain is Terrain.FOREST
    at_home = in_a_forest and runner.creature.at_home("undergrowth", field.settings)
    return price.but(feet=0) if at_home else price


def pay(
    field: Field, runner: Runner, obstacle: Obstacle | None, rolled: Rolled | None, dice: Dice
) -> int:
    """Settle with an obstacle that was rolled for or gone round, and give the ground lost."""
    if obstacle is None or runner.id in field.swing.past:
        return 0
    price = obstacle.round
    if rolled:
        price = None if rolled.roll.passed else obstacle.price.after(rolled.roll)
    return field.suffer(runner, price_for(field, runner, price), dice, obstacle) if price else 0
