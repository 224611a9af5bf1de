"""Hold the odds of races to whole games by the real steps: `python -m tests.rules.chase.trust`."""

import os
from copy import copy
from functools import partial
from itertools import product
from statistics import mean
from unittest.mock import patch

import numpy as np

from bot.rules.scenes.chase.answers import Decide
from bot.rules.scenes.chase.course import Course
from bot.rules.scenes.chase.dash import Dash
from bot.rules.scenes.chase.estimate import estimate
from bot.rules.scenes.chase.footrace import Footrace
from bot.rules.scenes.chase.overland import LEG, Overland
from bot.rules.scenes.chase.script import Script, table_of
from bot.rules.scenes.chase.sprint import RunOn
from bot.rules.scenes.rolls.actions import RuleOnDeath
from bot.table.dice import SeededDice
from tests.rules.chase.parties import MATCHES
from tests.rules.chase.play import Play

GAMES = int(os.environ.get("GAMES", "2000"))
CARDS = 20
_ROUTE = Script(route=table_of("rooftops")[:3])
_KINDS = {
    "footrace": (Footrace, "city", {"course": Course(gap=45, shelter=200)}),
    "footrace with a route, chasing": (
        Footrace,
        "rooftops",
        {"course": Course(gap=35, fleeing=False), "script": _ROUTE},
    ),
    "dash": (Dash, "hills", {"course": Course(gap=40)}),
    "overland": (Overland, None, {"course": Course(gap=12)}),
}
RACES = {
    (name, match): partial(Play, kind, *MATCHES[match], terrain, **options)
    for (name, (kind, terrain, options)), match in product(_KINDS.items(), MATCHES)
}


def share_won(opening, games, seed=0):
    """Press **Run on** to the end. A party that has had someone caught has not won."""
    dice, wins = SeededDice(seed), 0
    won = "escaped" if opening.scene.fleeing else "caught"
    for _ in range(games):
        play = copy(opening)
        while not play.scene.over and play.scene.stage in ("run", "hide"):
            action = Decide(poll=LEG, choice="run_on") if play.scene.kind == "overland" else RunOn()
            for dying in play.scene.dying(play.party)[:1]:
                action = RuleOnDeath(character=dying.id, dies=False)
            play.do(action, dice=dice)
        wins += play.ending is not None and play.ending[0] == won
    return wins / games


def figure(play, luck):
    """Give what a card might say. The scene's own seed stays, as it also draws the obstacles."""
    with patch.object(np.random, "default_rng", return_value=np.random.default_rng(luck)):
        return estimate(play.field).wins


if __name__ == "__main__":
    close = 0
    for seed, (race, start) in enumerate(RACES.items()):
        chances = [figure(start(), luck) for luck in range(CARDS)]
        share = share_won(start(), GAMES, seed)
        close += (within := sum(abs(chance - share) <= 0.03 for chance in chances))
        print(f"{mean(chances):.1%} for {share:.1%}, {within} close, in", *race, flush=True)
    print(f"{close} of {CARDS * len(RACES)} figures were within 3 points")
