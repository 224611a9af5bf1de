"""What a footrace starts with."""

import pytest

from bot.bestiary import bestiary
from bot.rules.chase.footrace import Ground
from bot.rules.chase.setting_out import footing, staying_in_the_melee
from tests.rules.chase.play import plain_party
from tests.rules.table import GM, player


@pytest.mark.parametrize(
    ("given", "ground", "mounts"),
    [
        ((None, None, None), None, []),
        ((Ground.CLIMBING, None, None), "climbing", []),
        ((Ground.MOUNTED, None, None), "mounted", ["Riding Horse"]),
        ((Ground.OPEN, "pony", None), "mounted", ["Pony"]),
        ((None, None, "worg"), "mounted", ["Riding Horse", "Worg"]),
        ((Ground.PONDEROUS, "elephant", None), "ponderous", ["Elephant"]),
    ],
)
def test_a_mount_makes_a_race_ridden_and_a_ridden_race_has_a_mount(given, ground, mounts):
    terms = footing(bestiary("2014"), *given)
    assert terms.pop("chosen_ground") == ground
    assert [mount.name for mount in terms.values() if mount] == mounts


@pytest.mark.parametrize(
    ("actor", "fleeing", "staying"),
    [(player(2), True, [1, 3]), (player(2), False, []), (GM, True, [])],
)
def test_a_player_breaks_away_alone(actor, fleeing, staying):
    assert staying_in_the_melee(plain_party(3), actor, fleeing=fleeing) == staying
