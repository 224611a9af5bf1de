"""One leg of an overland chase, for which each side keeps together and rolls once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from bot.rules.abilities import Ability, Save, Skill
from bot.rules.creatures import checks, travel
from bot.rules.creatures.consequence import FEET_A_UNIT
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.stamina import DEADLY, HOUR, Effort, Stamina
from bot.rules.creatures.travel import DAYS_MARCH
from bot.rules.dice.d20 import Bonus, Check
from bot.rules.dice.source import Dice
from bot.rules.effects.book import Purpose, Rest, Until
from bot.rules.effects.effect import Effect
from bot.rules.effects.terms import Term
from bot.rules.scenes.chase import judging, obstacles
from bot.rules.scenes.chase.events import Happened, Twist
from bot.rules.scenes.chase.field import Field, Made
from bot.rules.scenes.chase.obstacles import OBSTACLE
from bot.rules.scenes.chase.outcome import End, Why
from bot.rules.scenes.chase.stunts import (
    FIRST_DC,
    HELP_FEET,
    SHORTCUT_FEET,
    Aim,
    Stunt,
    Swing,
    in_beat,
)
from bot.rules.scenes.chase.track import Covered, Runner
from bot.rules.scenes.rolls.round import EVERYONE, THE_PARTY, Call, Rolled
from bot.rules.settings import Settings
from bot.rules.typed.obstacles import Obstacle
from bot.rules.typed.stats import Way

Leg = Literal["hour", "day"]

PRESS_ON, REST, NIGHT, ROUND = "press_on", "rest", "night", "round"
FORCE, COVER, CORNER, WAIT = "force", "cover", "corner", "wait"
MARCH, FORCED, GAMBIT = "march", "forced_march", "gambit"
FORCING = Bonus(source=Term(key="forced_pace"), die=8)
# What a side scores, in halves of its roll, and what the other does, by its Survival check.
HALVES = {
    (COVER, True): (1, 0),
    (COVER, False): (1, 2),
    (CORNER, True): (4, 2),
    (CORNER, False): (0, 2),
}
IDEA_COSTS = 3  # furlongs or miles, if it fails
EFFORTS = {"hour": Effort.DEMANDING, "day": Effort.UNDEMANDING}

_THE_FOES = "The foes"


def stretches(leg: Leg, plan: str) -> tuple[int, ...]:
    """Give the seconds that a leg takes, before and after any midday rest."""
    times = 2 if plan == FORCE else 1
    if leg == "hour":
        return (times * HOUR,)
    half = times * DAYS_MARCH // 2
    return half, half + DAYS_MARCH if plan == NIGHT else half


def saves(runner: Runner, leg: Leg, plan: str) -> list[int]:
    """List the DCs that a leg would ask of a runner under the standard rules."""
    return travel.forced_march(runner.stamina, sum(stretches(leg, plan)))


def runs_out(runner: Runner, leg: Leg, plan: str) -> bool:
    """Say whether a leg would take a runner past their stamina under the house rule."""
    stamina = runner.stamina
    for seconds in stretches(leg, plan):
        stamina, unpaid = stamina.exert(EFFORTS[leg], seconds, runner.constitution)
        if unpaid:
            return True
        stamina = stamina.rested("short")
    return False


def healthy_after(runner: Runner, leg: Leg, plan: str, settings: Settings) -> Stamina:
    """Give a runner's gauges and hours after a leg, whatever it does to their exhaustion."""
    stamina = runner.stamina
    for index, seconds in enumerate(() if plan == REST else stretches(leg, plan)):
        stamina = stamina.rested("short") if index else stamina
        if settings.stamina == "house":
            stamina, _ = stamina.exert(EFFORTS[leg], seconds, runner.constitution)
        else:
            stamina = stamina.marched(seconds)
    if rest := rest_after(leg, plan):
        return stamina.rested(rest)
    return (
        stamina.but(seconds_today=0) if plan == NIGHT and settings.stamina != "house" else stamina
    )


def rest_after(leg: Leg, plan: str) -> Rest | None:
    if leg == "day" and plan != NIGHT:
        return "long"
    return "short" if plan == REST else None


def legs_in(plan: str) -> int:
    """Count a side's rolls, each of which brings shelter a leg nearer."""
    return {REST: 0, NIGHT: 2}.get(plan, 1)


def harder_by(plan: str) -> int:
    """Give what is added to the die of a check. Forcing would otherwise be free to the spent."""
    return 5 if plan == FORCE else 0


def tells_next_morning(leg: Leg, plan: str) -> bool:
    """A forced day's check follows its night's rest, which would otherwise make forcing free."""
    return leg == "day" and plan == FORCE


def outlasts(effect: Effect, span: Until) -> bool:
    """Time ends spells, and whatever lasts one round. The rest waits to be ended."""
    return effect.outlasts(span if effect.rule.kind == "spell" else "round")


def constitution(side: Sequence[Runner]) -> int:
    """Give the modifier that a side rolls with, which is its worst."""
    sheets = [runner.creature.statistics for runner in side if runner.running]
    # A bonus to checks is one runner's own, so only as much as everyone has counts.
    bonuses = (each.modifier(Ability.CON) - each.bare_modifier(Ability.CON) for each in sheets)
    worst = min((each.bare_modifier(Ability.CON) for each in sheets), default=0)
    return worst + min(bonuses, default=0)


def due(field: Field, side: list[Runner], plan: str, made: Made) -> Iterator[Call]:
    runners = [runner for runner in side if runner.running]
    if not runners or plan == REST:
        return
    first, others = runners[0], field.party if side is field.foes else field.foes
    check = side_roll(field, runners)
    lead = min(r.pace for r in runners) - max((r.pace for r in others if r.running), default=0)
    if die := speed_die(lead):
        check = check.plus(bonuses=[Bonus(source=Term(key="speed"), die=die)])
    ways = {MARCH: check.plus(bonuses=[FORCING]) if plan == FORCE else check}
    yield (call := Call(first.creature if first.foe else None, MARCH, lambda: ways))
    if plan == NIGHT:
        yield replace(call, purpose=NIGHT)


def side_roll(field: Field, runners: Sequence[Runner]) -> Check:
    each = {runner: own_roll(field, runner.creature) for runner in runners}
    most_tired = max(runners, key=lambda runner: runner.stamina.exhaustion)
    shared = checks.for_a_side(list(each.values()), constitution(runners))
    return checks.as_tired_as(shared, each[most_tired])


def own_roll(field: Field, creature: Creature) -> Check:
    return checks.check(creature, Ability.CON, None, field.settings, facing=())


def speed_die(lead: int) -> int:
    """Give the die of a side whose slowest is this much faster than the other's fastest."""
    return 0 if lead < 10 else min(8, 2 + 2 * (lead // 10))


def gambit(field: Field, side: list[Runner], plan: str) -> Call | None:
    """Call for the Survival check of a side's best, if its plan has one."""
    runners, others = (
        [r for r in side if r.running],
        field.party if side is field.foes else field.foes,
    )
    if plan not in (COVER, CORNER) or not (runners and others):
        return None
    dc = field.watch if plan == COVER else FIRST_DC + max(r.creature.proficiency for r in others)
    purposes: list[Purpose] = ["tracking"] if plan == CORNER else []
    way = Way(stat=Skill.SURVIVAL, dc=dc)
    calls = (
        Call.among(r.creature, GAMBIT, [way], field.settings, *purposes, facing=()) for r in runners
    )
    return max(calls, key=lambda call: call.chance)


def members(side: Sequence[Runner]) -> tuple[int, ...]:
    return tuple(creature.id for runner in side for creature in runner.creatures)


def ideas(stunts: Sequence[Stunt], beat: int, side: Sequence[int]) -> tuple[int, bool, bool]:
    """Give what a leg's ideas add to a side, if it is halved, and if it is past the obstacle."""
    swing, ids = Swing.of(stunts, beat), set(side)
    tried = [s for s in in_beat(stunts, beat) if not s.trick and s.name_id in ids]
    feet = {Aim.HELP: HELP_FEET, Aim.SHORTCUT: SHORTCUT_FEET, Aim.HINDER: 0}
    gained = sum(feet[Aim(stunt.what)] for stunt in tried if stunt.has_its_effect) // FEET_A_UNIT
    failed = sum(not stunt.works for stunt in tried)
    halved, past = (not ids.isdisjoint(those) for those in (swing.lose, swing.past))
    return gained - IDEA_COSTS * failed, halved, past


def under(covered: Covered, stunts: Sequence[Stunt], beat: int) -> Covered:
    """Work out a side's ground from its score, its obstacle and the leg's ideas."""
    added, halved, past = ideas(stunts, beat, covered.members)
    score = covered.full // 2 if halved else covered.full
    return covered.but(distance=max(0, score + added - (0 if past else covered.lost)))


def goes_round(field: Field, side: list[Runner], plan: str, obstacle: Obstacle) -> bool:
    runners = [runner for runner in side if runner.running]
    if side is field.party or obstacle.round is None:
        return plan == ROUND and obstacle.round is not None
    return all(obstacles.goes_round(field, runner, obstacle, OBSTACLE) for runner in runners)


def run(field: Field, leg: Leg, ours: str, dice: Dice) -> None:
    theirs = field.orders.foes or PRESS_ON
    if WAIT in (ours, theirs):
        _lie_in_wait(field)
        return
    foes = field.foes[0].name if len(field.foes) == 1 else _THE_FOES
    sides = [(field.party, THE_PARTY, ours), (field.foes, foes, theirs)]
    # Both roll before either tires, as everyone moves at once.
    made = [
        list(field.roll(partial(due, field, side, plan), dice).values()) for side, _, plan in sides
    ]
    for (_, name, _), rolls in zip(sides, made, strict=True):
        field.show(name, rolls[0].roller if rolls else EVERYONE, rolls)
    halves = [_halves(field, side, plan, dice) for side, _, plan in sides]
    for n, ((side, name, plan), rolls) in enumerate(zip(sides, made, strict=True)):
        score = (
            sum(max(0, rolled.roll.total) for rolled in rolls)
            * halves[n][0]
            * halves[1 - n][1]
            // 4
        )
        if rolls:
            _, _, past = ideas(field.scene.stunts, field.beat, members(side))
            covered = Covered(
                name=name,
                name_id=rolls[0].roller,
                members=members(side),
                full=score,
                lost=0 if past else _meet(field, side, plan, dice),
            )
            field.covered.append(under(covered, field.scene.stunts, field.beat))
            score = field.covered[-1].distance
        front = max((runner.at for runner in side), default=0)
        for runner in side:
            if runner.running or field.is_quarry(runner):  # pursuers leave their fallen
                runner.at, runner.came = front + score, score
            _tire_and_rest(field, runner, leg, plan, rolls, dice)
        if side is field.quarry:
            field.travelled += len(rolls)
        if side and plan == REST:
            field.events.append(Happened(what=Twist.RESTED, foe=side is field.foes))
    shelter, lead = field.scene.course.shelter, max((r.at for r in field.pursuers), default=0)
    judging.judge(field, lead, lambda _: shelter is not None and field.travelled >= shelter)


def _lie_in_wait(field: Field) -> None:
    if field.fleeing:
        judging.end_flight(field, End.IN_WAIT, Why.AMBUSH)
    else:
        judging.finish(field, [runner for runner in field.party if runner.running], End.WAYLAID)
        judging.finish(field, field.party, End.BEHIND)
        field.why, field.catch = Why.AMBUSH, True


def _halves(field: Field, side: list[Runner], plan: str, dice: Dice) -> tuple[int, int]:
    if (call := gambit(field, side, plan)) is None:
        return 2, 2
    runner = next(runner for runner in side if runner.id == call.roller)
    field.rolls.append(rolled := field.roll_now(runner, call, dice))
    field.note(Twist.GAMBIT, runner, key=plan, amount=int(rolled.roll.passed))
    return HALVES[plan, rolled.roll.passed]


def _meet(field: Field, side: list[Runner], plan: str, dice: Dice) -> int:
    """Make the leg's obstacle a group check, and give the ground that the side loses."""
    if (obstacle := field.obstacle) is None:
        return 0
    paying, price = [runner for runner in side if runner.running], obstacle.round
    rolls: dict[Runner, Rolled] = {}
    if price is None or not goes_round(field, side, plan, obstacle):
        calls = {runner: obstacles.call_for(field, runner, obstacle, OBSTACLE) for runner in paying}
        rolls = {runner: field.roll_now(runner, call, dice) for runner, call in calls.items()}
        field.saves += (rolled.but(name=runner.name) for runner, rolled in rolls.items())
        paying, price = (
            [runner for runner in paying if not rolls[runner].roll.passed],
            obstacle.price,
        )
        if 2 * len(paying) <= len(rolls):
            return 0
    for runner in paying:
        theirs = price.after(rolls[runner].roll) if rolls else price
        field.suffer(runner, theirs.lasting.but(feet=0), dice, obstacle)
    if lost := price.feet // FEET_A_UNIT:
        slowed = Happened(
            what=Twist.SLOWED, foe=side is field.foes, amount=lost, key=field.scene.unit
        )
        field.events.append(slowed.but(**obstacles.named_as(obstacle)))
    return lost


def _tire_and_rest(
    field: Field, runner: Runner, leg: Leg, plan: str, rolls: list[Rolled], dice: Dice
) -> None:
    """Spend the leg's effort, take any rest, and let the time pass for spells."""
    level, spent, told = runner.stamina.exhaustion, None, len(field.events)
    if rolls and runner.running and field.settings.stamina == "standard":
        _save_each_hour(field, runner, leg, plan, dice)
    elif rolls and runner.running:
        spent = _spend_stamina(field, runner, leg, plan)
    if spent and not tells_next_morning(leg, plan):
        field.strain(runner, spent, rolls[-1].roll, dice, harder_by(plan))
    gained = runner.stamina.exhaustion - level
    if (rest := rest_after(leg, plan)) and runner.stamina.exhaustion < DEADLY:
        _rest(field, runner, rest)
        if gained == 1:  # that level is gone before anyone reads of it
            field.events[told:] = (e for e in field.events[told:] if e.what is not Twist.TIRED)
            field.note(Twist.SLEPT, runner)
    if spent and tells_next_morning(leg, plan):
        field.strain(runner, spent, rolls[-1].roll, dice, harder_by(plan))
    if not all(outlasts(effect, "short") for effect in runner.creature.effects):
        bearer = field.current(runner, runner.creature)
        field.update(runner, bearer.keeping(lambda effect: outlasts(effect, "short")))


def _spend_stamina(field: Field, runner: Runner, leg: Leg, plan: str) -> Effort | None:
    """Drain the gauge, and give its row if it runs out."""
    row = None
    for index, seconds in enumerate(stretches(leg, plan)):
        if index:
            _rest(field, runner, "short")
        row = field.exert(runner, EFFORTS[leg], seconds) or row
    return row


def _save_each_hour(field: Field, runner: Runner, leg: Leg, plan: str, dice: Dice) -> None:
    """Make the saves of a forced march, for as long as the runner can go on."""
    failed = False
    for index, seconds in enumerate(stretches(leg, plan)):
        if index and runner.running:
            _rest(field, runner, "short")
        for dc in travel.forced_march(runner.stamina, seconds):
            if not runner.running:
                break
            call = field.call_to(runner.creature, FORCED, (Save.CON,), dc)
            save = field.roll_now(runner, call, dice)
            if leg == "hour":  # a night's are too many to show
                field.saves.append(save.but(name=runner.name))
            if not save.roll.passed:
                failed, runner.stamina = True, runner.stamina.tired_by(None)
                field.update(runner, field.current(runner, runner.creature))
        runner.stamina = runner.stamina.marched(seconds)
    if failed:
        field.note(Twist.TIRED, runner, amount=runner.stamina.exhaustion)
    if plan == NIGHT:  # or the next day's saves would start at DC 19, and kill everyone
        runner.stamina = runner.stamina.but(seconds_today=0)


def _rest(field: Field, runner: Runner, rest: Rest) -> None:
    if rest == "long":  # a camp has food and water
        runner.stamina = runner.stamina.fed()
    if rest == "long" and field.settings.stamina == "standard":
        runner.stamina = runner.stamina.but(hungry_days=0, half_fed=False)
    resting = (c for c in runner.creatures if c is runner.creature or c.wound)
    field.update(runner, *(field.current(runner, c).rested(rest) for c in resting))
