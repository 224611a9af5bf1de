"""The odds, against the rules' own table, icepool, brute force and play."""

import os
import random
from fractions import Fraction
from itertools import product
from math import prod, sqrt

import icepool
import pytest

from bot.rules.abilities import Skill
from bot.rules.scenes.chase import odds
from bot.rules.scenes.chase.answers import Choose, Decide
from bot.rules.scenes.chase.course import Course
from bot.rules.scenes.chase.estimate import each_plan, estimate
from bot.rules.scenes.chase.evasion import Evasion, Move
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.line_up import best_hammer
from bot.rules.scenes.chase.overland import Overland
from bot.rules.scenes.chase.pursuit import Pursuit, Role
from bot.rules.scenes.rolls.actions import Grant, RollForTheRest, SetDC
from bot.rules.typed import effects
from bot.table.dice import SeededDice
from tests import sample
from tests.rules.chase import trust
from tests.rules.chase.play import Play, plain_party
from tests.rules.table import party_of

PLAYS = 150 * int(os.environ.get("EXAMPLES", "2"))
SAMPLE = party_of(**sample.SHEETS)
ALDRIC, BRENNA, CORIN, DELLA, ESK = EVERYONE = SAMPLE.characters


def together(play):
    return odds.pursuing(play.scene, {Role.TOGETHER: play.party.characters})


def evading(play, move=Move.TOGETHER):
    return odds.evading(play.scene, play.party.characters, move).get(move)


def test_the_table_in_the_rules():
    pursuit = Play(Pursuit, SAMPLE, "4 goblins")
    named = {Role.HAMMER: (ALDRIC, BRENNA, DELLA), Role.ANVIL: (CORIN, ESK)}
    found = [
        together(pursuit).now,
        together(pursuit).in_all,
        odds.pursuing(pursuit.scene, named).now,
        odds.pursuing(pursuit.scene, odds.best_split(pursuit.scene, EVERYONE)).now,
        evading(Play(Evasion, SAMPLE, "4 goblins")).everyone,
        evading(Play(Evasion, SAMPLE, "4 goblins", settings={"sneak_dc": "13+P"})).everyone,
    ]
    table = [0.368312, 0.747938, 0.151938, 0.191163, 0.863113, 0.805755]
    # Three of these lie exactly half way between two figures.
    assert found == pytest.approx(table, abs=5.01e-7)


def mixed(size):
    """Give a party whose every skill is written down, so that the tests need look nothing up."""
    pick = random.Random(size)
    sheets = [
        {"skills": {s.value: pick.randint(-2, 7) for s in Skill}, "tired": pick.random() < 0.3}
        for _ in range(size)
    ]
    party = party_of(
        **{
            f"C{n}": {
                "skills": ", ".join(f"{Skill(s).label} {m:+}" for s, m in sheet["skills"].items()),
                "exhaustion": int(sheet["tired"]),
            }
            for n, sheet in enumerate(sheets)
        }
    )
    return party, sheets


def passes(sheet, skills, dc, penalty=0):
    die = icepool.d20.lowest(2) if sheet["tired"] else icepool.d20
    return (
        die + max(sheet["skills"][s] for s in skills or sheet["skills"]) - penalty >= dc
    ).if_else(1, 0)


def successes(sheets, *roll):
    return sum((passes(sheet, *roll) for sheet in sheets), icepool.Die([0]))


def clear_from(step, sheets, crowd=False):
    """Follow an evasion to its end as an absorbing chain, written from the rules in icepool."""
    if not sheets:
        return Fraction(1)
    penalty = max(0, len(sheets) - 3) * crowd
    half = {
        1: successes(sheets, ["stealth"], 10, penalty),
        2: successes(sheets, None, 10, penalty),
        3: successes(sheets, ["athletics"], 15, penalty),
    }
    leads_to = {1: (2, 3), 2: (4, 1), 3: (1, 5)}

    def one_step(at):
        return at if at > 3 else (half[at] * 2 >= len(sheets)).if_else(*leads_to[at])

    return icepool.Die([step]).map(one_step, repeat="inf").probability(4)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 7, 8, 20])
def test_together_agrees_with_icepool(size):
    party, sheets = mixed(size)
    once = (successes(sheets, ["athletics", "perception"], 15) * 2 >= size).probability(True)
    found = together(Play(Pursuit, party))
    assert (found.now, found.in_all) == pytest.approx((once, 1 - (1 - once) ** 3), abs=1e-12)
    for setting in ("off", "on") if size < 20 else ("off",):
        play = Play(Evasion, party, settings={"group_size": setting})
        expected = clear_from(1, sheets, crowd=setting == "on")
        assert evading(play).everyone == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("size", [2, 3, 5, 6])
def test_the_best_split_agrees_with_icepool_over_every_line_up(size):
    party, sheets = mixed(size)

    def majority(side, skills):
        return (successes(side, skills, 15) * 2 > len(side)).probability(True)

    best = max(
        majority(
            [s for s, h in zip(sheets, hammer, strict=True) if h], ["athletics", "intimidation"]
        )
        * majority(
            [s for s, h in zip(sheets, hammer, strict=True) if not h], ["stealth", "perception"]
        )
        for hammer in product((True, False), repeat=size)
    )
    scene = Play(Pursuit, party).scene
    assert odds.pursuing(scene, odds.best_split(scene, party.characters)).now == pytest.approx(best)


@pytest.mark.parametrize("seed", range(12))
def test_the_search_for_a_line_up_prunes_nothing_better(seed):
    pick = random.Random(seed)
    chances = tuple((pick.randint(0, 20) / 20, pick.randint(0, 20) / 20) for _ in range(9))

    def majority(side):
        ways = {0: 1.0}
        for p in side:
            ways = {
                n: ways.get(n, 0) * (1 - p) + ways.get(n - 1, 0) * p for n in range(len(ways) + 1)
            }
        return sum(p for n, p in ways.items() if 2 * n > len(side))

    def worth(hammer):
        return prod(
            majority([c[s] for n, c in enumerate(chances) if (n in hammer) != s]) for s in (0, 1)
        )

    every = [{n for n in range(9) if bits >> n & 1} for bits in range(1, 511)]
    assert worth(best_hammer(chances)) == pytest.approx(max(map(worth, every)))


def test_a_hopeless_party_still_gets_a_legal_line_up():
    assert 0 < len(best_hammer(((0.0, 0.0),) * 20)) < 20


@pytest.mark.parametrize("crowd", [False, True])
def test_a_split_in_evasion_agrees_with_icepool(crowd):
    party, sheets = mixed(5)
    each = [passes(sheet, ["stealth"], 10, 2 * crowd).probability(1) for sheet in sheets]
    everyone = average = 0
    for passed in product((True, False), repeat=5):
        chance = prod(p if did else 1 - p for p, did in zip(each, passed, strict=True))
        sneaking = [sheet for sheet, did in zip(sheets, passed, strict=True) if did]
        cut_off = [sheet for sheet, did in zip(sheets, passed, strict=True) if not did]
        first, second = clear_from(2, sneaking, crowd), clear_from(3, cut_off, crowd)
        everyone += chance * first * second
        average += chance * (first * len(sneaking) + second * len(cut_off))
    play = Play(Evasion, party, settings={"group_size": "on" if crowd else "off"})
    found = evading(play, Move.SPLIT)
    assert (found.everyone, found.average) == pytest.approx((everyone, average))


def test_a_rout_worked_by_hand():
    # Each of two passes DC 15 at 0.3. Together at step 1 they clear with v, where
    # v = 0.7975 (0.7975 + 0.2025 v) + 0.2025 × 0.51 v.
    v = 0.7975**2 / (1 - 0.7975 * 0.2025 - 0.2025 * 0.51)
    found = evading(Play(Evasion, plain_party(2)), Move.ROUT)
    assert (found.everyone, found.average) == pytest.approx((0.09 * v, 2 * 0.09 * v + 2 * 0.21))


def test_a_party_that_can_only_go_round_in_circles_never_gets_clear():
    play = Play(Evasion, plain_party(1, skills="Stealth -20, Athletics +20"))
    assert evading(play).everyone == 0


def test_past_twelve_a_split_is_not_followed_to_its_end():
    assert evading(Play(Evasion, plain_party(13)), Move.SPLIT) is None


def test_the_gms_dc_counts_for_every_try_and_an_edge_for_one():
    play = Play(Pursuit, plain_party(1)).do(SetDC(purpose="pursue", dc="11"))
    found = together(play.do(Grant(roller=1, edge="advantage")))
    assert (found.now, found.in_all) == pytest.approx((0.75, 1 - 0.25 * 0.5 * 0.5))


def share_of(plays, start, first, won):
    """Play real scenes: the first choice as given, and the first option of every one after."""
    dice, wins, opened = SeededDice(plays), 0, (start.scene, start.party)
    for _ in range(plays):
        start.scene, start.party = opened
        for action in first:
            start.do(action, dice=dice)
        while not start.scene.over:
            polls = start.scene.open_polls(start.party)
            decide = polls and Decide(poll=polls[0].number, choice=polls[0].options[0])
            start.do(decide or RollForTheRest(), dice=dice)
        wins += won(start.scene.ending)
    return wins / plays


def assert_close(share, chance, plays):
    assert abs(share - chance) < 3.3 * sqrt(chance * (1 - chance) / plays)


@pytest.mark.parametrize("split", [False, True])
def test_pursuits_as_played_agree(split):
    play, first = Play(Pursuit, SAMPLE), []
    attempt = odds.best_split(play.scene, EVERYONE) if split else {Role.TOGETHER: EVERYONE}
    if split:
        first = [Decide(poll=1, choice="split")]
        first += [Choose(choice=r, character=c.id) for r, side in attempt.items() for c in side]
    chance = odds.pursuing(play.scene, attempt).in_all
    assert_close(share_of(PLAYS, play, first, lambda e: e.result == "caught"), chance, PLAYS)


@pytest.mark.parametrize("move", [Move.TOGETHER, Move.SPLIT])
def test_evasions_as_played_agree(move):
    play = Play(Evasion, SAMPLE)
    chance, first = evading(play, move).everyone, [Decide(poll=1, choice=move)]
    assert_close(share_of(PLAYS, play, first, lambda e: e.result == "escaped"), chance, PLAYS)


def test_an_overland_estimate_is_near_the_figure_by_hand():
    # From a gap of 1, with escape at 2, the first d20 contest that is not tied decides it.
    play = Play(Overland, plain_party(1), course=Course(gap=1))
    found = estimate(play.field)
    assert found.wins == pytest.approx(0.5, abs=0.03)


def with_effects():
    party = party_of(
        A={"skills": "Stealth +2", "features": "Lucky, noisy armour"},
        B={"skills": "Athletics +3", "features": "Reliable Talent"},
        C={"skills": "Stealth -1"},
    )
    boon = [effects.read(typed, "2014") for typed in ("+d4 checks", "poisoned")]
    return party.having(party.get(3).given(*boon))


@pytest.mark.parametrize(("kind", "result"), [(Pursuit, "caught"), (Evasion, "escaped")])
def test_odds_with_effects_agree_with_play(kind, result):
    play = Play(kind, with_effects(), "CR 9")
    chance = together(play).in_all if kind is Pursuit else evading(play).everyone
    assert 0.2 < chance < 0.8
    assert_close(share_of(PLAYS, play, [], lambda e: e.result == result), chance, PLAYS)


@pytest.mark.parametrize("race", ["footrace", "dash", "overland"])
def test_a_races_estimate_agrees_with_whole_games(race):
    """`python -m tests.rules.chase.trust` does this for many more, and closer."""
    play = trust.RACES[race, "novices, from goblins"]()
    chance = estimate(play.field).wins
    assert 0.1 < chance < 0.9
    assert_close(trust.share_won(play, 200), chance, 200)


def test_the_few_who_outlast_a_deadly_first_leg_are_not_taken_to_go_as_it_did():
    """A rest at a gap of 2 is survived only on the foes' 1 of 20. Then the party is far faster."""
    party = party_of(A={"abilities": "10 10 30 10 10 10", "speed": 90})
    play = Play(Overland, party, "CR 0", course=Course(gap=2, escape_at=200))
    [resting] = each_plan(play.scene, play.party, ["rest"])
    assert resting.lost_at_once == pytest.approx(0.95, abs=0.02)
    assert resting.wins == pytest.approx(0.05, abs=0.02)


def test_plans_that_are_estimated_together_come_out_as_they_do_apart():
    play = trust.RACES["overland", "novices, from goblins"]()
    scene, plans = play.scene, ("force", "press_on", "rest", "cover")
    apart = [estimate(Field(scene.planning(plan), play.party)) for plan in plans]
    assert each_plan(scene, play.party, plans) == apart
