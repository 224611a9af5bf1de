import io
import re

import numpy as np
import pytest
from PIL import Image

from bot.bestiary import bestiary
from bot.rules.scenes.chase.course import Course
from bot.rules.scenes.chase.evasion import Evasion, Move
from bot.rules.scenes.chase.events import Happened, Twist, Verdict
from bot.rules.scenes.chase.footrace import Footrace
from bot.rules.scenes.chase.outcome import End, Ending, Fate, Why
from bot.rules.scenes.chase.overland import Overland
from bot.rules.scenes.chase.pursuit import Pursuit
from bot.rules.scenes.situation import Situation, Terrain
from bot.rules.settings import Settings
from cogs.chase import narration, picture, result, wording
from cogs.chase.picture import Token, Track


def endings(kind, terrain, foes, seed):
    situation = Situation.facing(bestiary("2014").read(foes) if foes else ()).but(terrain=terrain)
    scene = {"settings": Settings(), "situation": situation, "seed": seed, "beat": 7}
    if kind in (Footrace, Overland):
        tired = [{"id": n, "name": "Ann", "exhaustion": 1} for n in range(seed)]
        scene |= {"course": Course(gap=9, fleeing=seed % 2 == 0), "changes": tired}
    else:
        moves = list(Move) if kind is Evasion else ["together", "hammer"]
        verdict = Verdict(
            beat=3, move="", passed=["Ann"], failed=["Bo"] * (seed % 2), success=seed % 3 > 0
        )
        scene["verdicts"] = [
            verdict.but(move=move, beat=2 + n % 4) for n, move in enumerate(moves[seed % 3 :])
        ]
    fleeing = kind is Evasion or (kind is not Pursuit and seed % 2 == 0)
    chasers = list(End)[: list(End).index(End.CLEAR)]
    for end, why in zip([e for e in End if (e in chasers) != fleeing], [*Why] * 2, strict=False):
        for ends in ([end], [end, End.CLEAR]):
            fates = [Fate(character=n, name="Ann", end=e, distance=3) for n, e in enumerate(ends)]
            ending = Ending(result=("escaped", "caught")[seed // 2 % 2], why=why)
            yield kind(**scene, fates=fates, ending=ending)


@pytest.mark.parametrize("kind", [Pursuit, Evasion, Footrace, Overland])
@pytest.mark.parametrize("foes", [None, "Grukk CR 3", "4 goblins"])
def test_every_ending_is_told_in_whole_sentences(kind, foes):
    for seed, terrain in enumerate([None, *Terrain]):
        for scene in endings(kind, terrain, foes, seed):
            for paragraph in narration.tell(scene).splitlines():
                assert re.fullmatch(r"(\*\*)?[A-Z][^{}]*\.", paragraph)
            assert re.fullmatch(r"(- \*\*Ann[^{}]*\.\n?)+", result.fates(scene))


def test_every_twist_is_a_sentence():
    for twist in Twist:
        told = wording.happened(
            Happened(what=twist, name="Ann", obstacle="Fog", key="wis", amount=1)
        )
        assert re.fullmatch(r"[A-Z][^{}]*\.", told)


def test_a_party_that_is_all_level_shares_its_lanes():
    def height(apart):
        party = (Token(name, 40 + n * apart, 0, "party") for n, name in enumerate("ABCDE"))
        track = Track((Token("Orc", 0, 0, "foes"), *party), None, (0, 40, ""), None, None, False)
        return Image.open(io.BytesIO(picture.draw(track))).height

    assert height(apart=0) < height(apart=1)


def test_the_track_puts_each_token_at_its_distance():
    tokens = (Token("Orc", 0, 0, "foes"), Token("Ann", 20, 0, "out"), Token("Bo", 80, 0, "party"))
    track = Track(tokens, None, (0, 20, "20 ft"), escape=100, shelter=None, obstacle=False)
    pixels = np.array(Image.open(io.BytesIO(picture.draw(track))))

    def nose(colour):
        return np.nonzero((pixels == list(bytes.fromhex(colour))).all(2))[1].max()

    foes, fallen, runner = map(nose, ("d6332f", "6b7280", "3f5bf0"))
    assert (fallen - foes) / (runner - foes) == pytest.approx(20 / 80, abs=0.01)
