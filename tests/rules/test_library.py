"""What other programs are promised. The example in docs/library.md is tested with the docs."""

import pytest

from bot import rules
from bot.bestiary import read_foes
from bot.rules import Play
from tests.rules.table import GM, ScriptedDice, party_of

PROMISED = "Ability Actor Character Dice Party Play Refusal Save Settings Skill check"
STARTS = {
    **{kind: {} for kind in "escape encounter pursuit evasion fear morale drink breath".split()},  # noqa: SIM905
    "footrace": {"course": {"gap": 30}},
    "rest": {"rest": "short"},
}


def test_nothing_promised_is_gone():
    assert set(PROMISED.split()) <= set(rules.__all__) <= set(dir(rules))


@pytest.mark.parametrize("kind", STARTS)
def test_a_scene_starts_saves_and_describes_its_actions(kind):
    party = party_of(Ash="9")
    play = Play.start(
        kind, party, GM, ScriptedDice(3, 3), foes=read_foes("an ogre"), **STARTS[kind]
    )
    assert play.over == (kind in ("morale", "rest"))
    assert Play.load(play.save(), play.party).state == play.state
    assert "leave_out" in play.actions["discriminator"]["mapping"]


def test_a_step_gives_its_events_and_leaves_the_last_play_as_it_was():
    play = Play.start("fear", party_of(Ash="9"), GM, ScriptedDice(), foes=read_foes("an ogre"))
    after = play.act(GM, ScriptedDice(2, 3), do="roll_rest")
    assert [event["event"] for event in after.events] == ["rolled", "concluded"]
    assert (len(play.party.get(1).terrors), len(after.party.get(1).terrors)) == (0, 1)
