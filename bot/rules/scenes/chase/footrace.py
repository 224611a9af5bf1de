"""The footrace, and breaking away from a melee into one."""

from enum import StrEnum
from functools import partial
from typing import ClassVar, Literal, Self

import pydantic

from bot.rules.abilities import Ability
from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.foes import StatBlock
from bot.rules.creatures.stamina import DEADLY, Effort
from bot.rules.dice.source import Dice
from bot.rules.refusal import BadInput, Reason
from bot.rules.scenes import wounds
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.chase import hazards, judging, obstacles, race, sprint, stride
from bot.rules.scenes.chase.course import Course, Cover
from bot.rules.scenes.chase.events import Happened, Twist
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.obstacles import OBSTACLE, SNAG, GoRound
from bot.rules.scenes.chase.outcome import End, Why
from bot.rules.scenes.chase.scene import Chase, Family
from bot.rules.scenes.chase.script import table_of
from bot.rules.scenes.chase.stride import ACT, HIDE, RUN, STRIDE
from bot.rules.scenes.chase.track import Orders, Report, Runner, Track
from bot.rules.scenes.rolls.round import Call
from bot.rules.scenes.situation import Terrain
from bot.rules.scenes.step import Action, Step
from bot.rules.scenes.wounds import Bled
from bot.rules.typed.obstacles import Obstacle


class FootraceReason(Reason):
    NO_MOUNT = "{name} cannot be ridden in a race, having no speed on land or in the air."


class Ground(StrEnum):
    CROWDED = "crowded"
    OPEN = "open"
    CLIMBING = "climbing"
    SWIMMING = "swimming"
    MOUNTED = "mounted"
    PONDEROUS = "ponderous"  # mounted, on a beast that goes by its Strength

    @classmethod
    def of(cls, terrain: Terrain | None) -> "Ground":
        if terrain in (None, Terrain.HILLS, Terrain.OPEN):
            return cls.OPEN
        return cls.SWIMMING if terrain is Terrain.WATER else cls.CROWDED

    @property
    def ridden(self) -> bool:
        return self in (Ground.MOUNTED, Ground.PONDEROUS)


# How many of the pursuers' running distances it takes to lose them.
_LENGTHS = {Cover.THICK: 2, Cover.MIDDLING: 3, Cover.THIN: 5}
_OWN_TABLES = {Ground.CLIMBING: "climbing", Ground.SWIMMING: "water"}
_WAYS = {Ground.CLIMBING: ("climb",), Ground.SWIMMING: ("swim",)}


class AllowHiding(Action):
    gm_only = True

    do: Literal["hiding"] = "hiding"
    allowed: bool

    def guard(self, scene: "Footrace", party: Party, actor: Actor) -> None:
        scene.require(scene.fleeing and scene.stage == "run" and self.allowed != scene.hiding)
        scene.require(not any(rolled.way == HIDE for rolled in scene.round.rolls))

    def apply(self, step: Step["Footrace"]) -> None:
        step.set(hiding=self.allowed)
        step.tell(Happened(what=Twist.HIDING if self.allowed else Twist.NO_HIDING))


class Footrace(Chase):
    kind = "footrace"
    minds_hits = True
    family: ClassVar[Family] = race
    actions = (
        *Chase.actions,
        AllowHiding,
        GoRound,
        *Action.defined_in(race, sprint, hazards, wounds),
    )
    events = (*Chase.events, *wounds.EVENTS)
    limit: ClassVar[int] = sprint.ROUNDS
    usual_gap: ClassVar[int] = sprint.USUAL_GAP
    drops_out: ClassVar[int] = DEADLY

    course: Course
    track: Track = Track()
    orders: Orders = Orders()
    report: Report = Report()
    chosen_ground: Ground | None = None  # or else the terrain's
    mount: StatBlock | None = None
    mounts: dict[int, StatBlock] = pydantic.Field(default={})  # by character, if only some ride
    foe_mount: StatBlock | None = None  # or else the same, for those who can ride
    hiding: bool = False  # allowed by the GM
    reach: int = 0  # the pursuers' running distance

    @property
    def fleeing(self) -> bool:
        return self.course.fleeing

    @property
    def ground(self) -> Ground:
        return self.chosen_ground or Ground.of(self.situation.terrain)

    @property
    def ways(self) -> tuple[str, ...]:
        return _WAYS.get(self.ground, ())

    @property
    def cover(self) -> Cover:
        return self.course.cover or Cover.of(self.situation.terrain)

    @property
    def escape_at(self) -> int | None:
        if self.course.escape_at is not None:
            return self.course.escape_at or None
        return _LENGTHS[self.cover] * self.reach if self.cover in _LENGTHS else None

    @property
    def foe_plans(self) -> tuple[str, ...]:
        return (RUN, ACT) if self.fleeing else (RUN, ACT, HIDE)

    @property
    def sequel(self) -> Chase | None:
        return sprint.sequel(self)

    def mount_of(self, runner: Runner) -> StatBlock | None:
        if not (self.mounts or self.ground.ridden):
            return None
        if not runner.foe:
            return self.mounts.get(runner.id, self.mount)
        if self.foe_mount and runner.group.block.type != "beast":
            return self.foe_mount
        return self.mount if runner.group.block.can_ride else None

    def cap(self, mount: StatBlock) -> int:
        """Give the most that a rider's roll can add."""
        return mount.score(Ability.STR if self.ground is Ground.PONDEROUS else Ability.DEX)

    def goes_by_dexterity(self, runner: Runner) -> bool:
        return self.ground is Ground.CROWDED or self.mount_of(runner) is not None

    def speed(self, runner: Runner) -> int:
        mount = self.mount_of(runner)
        return mount.pace() if mount else runner.pace

    def wind(self, runner: Runner) -> int:
        """Count the rounds that a runner has before each risks exhaustion."""
        row = runner.stamina.row(Effort.STRENUOUS, runner.constitution)
        return runner.stamina.segments_left(row, runner.constitution)

    def tires(self, runner: Runner) -> bool:
        return self.settings.stamina == "house" and not runner.stamina.tireless

    def at_risk(self, runner: Runner) -> bool:
        return self.tires(runner) and self.wind(runner) == 0

    def snag(self, beat: int, runner: int) -> Obstacle:
        """Give the obstacle that a fumble would bring."""
        table = obstacles.table(self, Terrain.OPEN)
        if self.ground in _OWN_TABLES:  # nobody meets cattle on a cliff
            table = self.script.table or table_of(_OWN_TABLES[self.ground])
        return table[obstacles.drawn(self, beat, runner) % len(table)]

    def obstacle_of(self, call: Call) -> Obstacle | None:
        if call.purpose == SNAG:
            return self.snag(self.beat, call.roller)
        return self.obstacle if call.purpose == OBSTACLE else None

    def could_go_round(self, party: Party) -> list[Character]:
        return sprint.could_go_round(self, party)

    def bearers(self, party: Party) -> tuple[Character, ...]:
        return sprint.running(self, party)

    def choices(self, party: Party) -> dict[int, tuple[str, ...]]:
        if self.stage != "run":
            return sprint.after_a_catch(self, party)
        return {
            c.id: (sprint.STOP,) for c in self.bearers(party) if not self.round.of(c.id, STRIDE)
        }

    def choosing(self, party: Party) -> list[Character]:
        # Stopping is always open, and never waited for.
        return [] if self.stage == "run" else super().choosing(party)

    def calls(self, party: Party) -> list[Call]:
        return sprint.calls(self, party, partial(stride.due, self))

    def run(self, field: Field, dice: Dice) -> None:
        for runner in field.party:
            if runner.creature.wound and field.stage == "run":
                stride.tend_a_wound(field, runner, dice)
        lead = sprint.move_everyone(field, lambda runner: stride.move(self, field, runner, dice))
        if field.stage == "break":
            _judge_the_break(field)
        else:
            sprint.judge(field, lead)
        if field.under_way:
            stride.check_morale(field, dice)
            sprint.shake_off(field, dice)

    @classmethod
    def on_hit(cls, step: Step[Self], who: int, damage: int) -> None:
        if (hit := hazards.note_hit(step, who, damage)) and not step.scene.roster.find(who):
            step.tell(Happened.of(hit, what=Twist.HIT, amount=damage))

    @classmethod
    def on_begin(cls, step: Step[Self]) -> None:
        for mount in filter(
            None, (step.scene.mount, step.scene.foe_mount, *step.scene.mounts.values())
        ):
            if not mount.pace():
                raise BadInput(FootraceReason.NO_MOUNT, name=mount.name)
        super().on_begin(step)
        step.set(reach=max(map(step.scene.speed, Field(step.scene, step.party).pursuers)))

    @classmethod
    def on_action(cls, step: Step[Self], action: Action) -> None:
        """Put on the card what a hit did to an old wound."""
        super().on_action(step, action)
        for bled in step.events:
            if isinstance(bled, Bled):
                moment = stride.bled_moment(step.scene.creature(step.party, bled.name_id), bled)
                step.set(report=step.scene.report.adding([moment]))


def _judge_the_break(field: Field) -> None:
    """Hold whoever covered nothing. However far the rest got, the pursuers have their round."""
    field.stage = "run"
    judging.take_out_the_fallen(field)
    if field.fleeing:
        judging.finish(field, [runner for runner in field.party if runner.at == 0], End.HELD)
        field.why = None if field.party else Why.HELD
    elif any(runner.at == 0 for runner in field.foes):
        judging.catch_up(field, 0, Why.HELD)
    field.last_gap = field.gap
