"""One round of a footrace or a dash chase, in many plays at once."""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

import numpy as np

from bot.rules.creatures import morale
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.stamina import highest_safe_die
from bot.rules.effects.effect import Effect
from bot.rules.scenes.chase import dash, hazards, sprint, stride
from bot.rules.scenes.chase.course import Cover
from bot.rules.scenes.chase.dash import Dash
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.footrace import Footrace
from bot.rules.scenes.chase.plays import ENDLESS, Array, Plays, Spread, cells_of
from bot.rules.scenes.chase.track import Runner
from bot.rules.scenes.rolls.round import Call
from bot.rules.settings import Settings


def footrace_round(plays: Plays, scene: Footrace) -> None:
    field, swing = plays.field, plays.field.swing
    striding = moving = plays.running
    halved = plays.those(swing.acting) | (plays.foe & (field.orders.foes == stride.ACT))
    if field.orders.hits or field.orders.distraction:
        distracted = moving & _fail_a_hazard(plays, hazards.before_a_stride)
        plays.stopped |= distracted & plays.foe
        striding = striding & ~distracted
        halved = halved | _fail_a_hazard(plays, hazards.during_a_stride)
    hidden = np.zeros(moving.shape, bool)
    if swing.unseen or field.orders.foes:
        call = partial(stride.call_for, scene, field)
        hiding = moving & plays.column(
            r.foe and call(r).usual == stride.HIDE for r in plays.runners
        )
        hidden = plays.marked(plays.passing(cells_of(hiding), "hide", lambda s: call(s).chance))
        striding = striding & ~hiding

    first, total, fumbled = plays.roll(plays.state, _strides(plays, scene))
    can_sprint = plays.look("sprint", lambda state: stride.can_sprint(scene, state) == "free")
    sprinting = _extra_dash(plays, can_sprint & (plays.reserve >= stride.WIND_FOR_A_SPRINT))
    lost, meeting = np.zeros(moving.shape, np.int16), striding & ~plays.those(swing.past)
    if field.obstacle:
        plays.meet(cells_of(meeting), field.obstacle, lost)
    else:
        snags = [scene.snag(field.beat, runner.id) for runner in plays.runners]
        rows = (cells := cells_of(meeting & fumbled)) // plays.left
        for snag in {id(snag): snag for snag in snags}.values():
            plays.meet(cells[plays.column(each is snag for each in snags).take(rows)], snag, lost)
    speed = plays.look("speed", scene.speed)
    caps = (scene.cap(mount) if (mount := scene.mount_of(r)) else ENDLESS for r in plays.runners)
    total = np.minimum(total, plays.once("cap", partial(plays.column, caps)))
    full = (speed + sprinting * (speed // 2) + total) * (plays.running & striding)
    _move(plays, moving, full, halved, lost)

    plays.reserve -= striding
    plays.reserve -= striding & sprinting
    safe = plays.look("safe", lambda state: highest_safe_die(state.constitution))
    plays.tire(cells_of(tired := striding & (plays.reserve < 0) & (first > safe)))
    going = _judge(plays, plays.lead(moving), hidden)
    if tired[plays.foes].any():
        tired = cells_of(tired.take(going, axis=1) & plays.foe)
        broken = plays.marked(plays.failing(tired, "morale", partial(_nerve, scene.settings)))
        plays.stopped |= broken
        plays.out |= broken & ~plays.flees
        gave_up: Any = ~plays.in_the_race[plays.foes].any(0)
        plays.close(gave_up, np.zeros_like(gave_up))
    _shake_off(plays)


def _strides(plays: Plays, scene: Footrace) -> list[Spread]:
    field = plays.field

    def spread(state: Runner) -> Spread:
        ways = {stride.RUN: stride.roll_of(scene, field, state)}
        call = field.round.adjusted(Call(state.creature, stride.STRIDE, lambda: ways))
        return plays.spread(call.ways[stride.RUN])

    spreads: list[Spread] = plays.once(("strides", bool(field.round.edges)), list)
    spreads += map(spread, plays.states[len(spreads) :])
    return spreads


def _nerve(settings: Settings, state: Runner) -> float:
    score = morale.score(state.creature.statistics, settings)
    return 1.0 if state.creature.fearless else float(morale.chance_of_holding(score))


def _fail_a_hazard(plays: Plays, saves: Callable[[Field, Runner], list[Call]]) -> Array:
    """Of a group, it is the best pursuer who counts, and the worst of the quarry."""
    field, chances = plays.field, []
    for runner in plays.runners:
        each = [field.round.chance(call) for call in saves(field, runner)]
        each += [1.0] * (len(runner.creatures) - len(each))
        chances.append(1 - prod(each) if field.is_quarry(runner) else prod(1 - p for p in each))
    return plays.passes(plays.column(chances), plays.at.shape)


def _extra_dash(plays: Plays, can: Array) -> Array:
    return can & (~plays.flees | (plays.at == plays.rear)) if can.any() else can


def _move(plays: Plays, moving: Array, full: Array, halved: Array, lost: Array) -> None:
    field, swing = plays.field, plays.field.swing
    halved = halved | plays.look("afraid", field.runs_toward_fear) | plays.those(swing.lose)
    stuck = plays.those([who for who, loss in swing.lose.items() if loss == "all"])
    plays.at += np.maximum((full >> halved) - lost, 0) * (moving & ~stuck)
    if swing.gains:  # someone who is held can still be carried forward by a friend's stunt
        plays.at += plays.column(swing.gains[runner.id] for runner in plays.runners)


def _judge(plays: Plays, lead: Array, hidden: Array) -> Array:
    shelter = plays.field.scene.course.shelter_at
    return plays.judge(lead, hidden if shelter is None else hidden | (plays.at >= shelter))


def _shake_off(plays: Plays) -> None:
    effects = (effect for state in plays.states for effect in state.creature.effects)
    for effect in dict.fromkeys(filter(_can_be_shaken_off, effects)):
        ended = cells_of(plays.look(("has", effect), partial(_has, effect)))
        if effect.lasts != "round":
            ended = plays.passing(ended, effect, partial(_saves, plays.field, effect))
        plays.change(ended, ("without", effect), partial(_without, effect))


def _can_be_shaken_off(effect: Effect) -> bool:
    return effect.lasts == "round" or bool(effect.dc and effect.rule.ended_by_save)


def _has(effect: Effect, state: Runner) -> bool:
    return effect in state.creature.effects


def _saves(field: Field, effect: Effect, state: Runner) -> float:
    save = sprint.save_against(field, state, effect)
    return save.chance if save else 0.0


def _without(effect: Effect, creature: Creature) -> Creature:
    return creature.keeping(lambda other: other != effect)


def dash_round(plays: Plays, scene: Dash) -> None:
    field = plays.field
    if field.stage == "run":
        _dash_along(plays, scene)
    if plays.left and (scene.cover is not Cover.NONE or field.swing.unseen):
        running, lead = plays.running, plays.lead(plays.in_the_race)
        trackers = plays.once("trackers", lambda: plays.column(map(dash.tracks, plays.runners)))
        tracked = (running & trackers & (plays.at == lead))[plays.pursuers].any(0)
        hidden = np.zeros(running.shape, bool)
        for is_tracked in (False, True):
            name = "vanish", is_tracked, bool(field.swing.unseen)
            chance = partial(_vanishes, scene, field, tracked=is_tracked)
            hiding = cells_of(running & plays.flees & (tracked == is_tracked))
            hidden.put(plays.passing(hiding, name, chance), True)
        _judge(plays, lead, hidden)


def _vanishes(scene: Dash, field: Field, state: Runner, *, tracked: bool) -> float:
    call = scene.vanishing(field, state, tracked=tracked)
    return call.chance if call else 0.0


def _dash_along(plays: Plays, scene: Dash) -> None:
    field, swing, moving = plays.field, plays.field.swing, plays.running
    can = plays.look("extra", lambda state: state.creature.extra_dash(scene.settings) == "free")
    meant = np.int16(1) + _extra_dash(plays, can & (plays.reserve >= 2))
    dashing = moving & ~(plays.foe & (field.orders.foes == dash.MOVE))
    taken = (meant - plays.those(swing.acting)) * dashing
    plays.reserve -= taken
    strained = cells_of((taken > 0) & (plays.reserve < 0))
    tired = plays.failing(strained, "strain", lambda state: scene.strain(field, state).chance)
    lost, meeting = np.zeros_like(taken), cells_of(moving & ~plays.those(swing.past))
    if field.obstacle:
        plays.meet(meeting, field.obstacle, lost)
    else:
        dice = 1 + plays.draw(scene.die, meeting.shape)
        for die in range(1, dash.COMPLICATIONS + 1):
            if snag := scene.complication(die, field.beat):
                plays.meet(meeting[dice == die], snag, lost)
    full = plays.look("pace", lambda state: state.pace) * (1 + taken) * (plays.hp > 0)
    nobody = np.zeros(moving.shape, bool)
    _move(plays, moving, full, nobody, lost)
    plays.tire(tired)
    _judge(plays, plays.lead(moving), nobody)
    _shake_off(plays)
