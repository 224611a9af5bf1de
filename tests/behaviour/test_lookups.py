"""/roll, /foe and /rules."""

import re
import tomllib

import pytest

from bot.ui.render import ROOM
from cogs.rulebook import pages
from tests.command import ROOT


async def test_roll_shows_its_dice_and_keeps_the_comment_as_text(game, dice):
    dice.load(3, 17, 4)
    answer = await game.gm.type("roll", dice="2D20kh1 + 5 − d4 @everyone *look*")
    assert (
        answer.public
        == "🎲 **18** · @\u200beveryone \\*look\\*\n-# 2d20kh1 (~~3~~, 17) + 5 − 1d4 (4)"
    )
    assert "🎲" in (await game.gm.type("roll", dice="100d1000", private=True)).private
    assert "sides, not 0" in (await game.gm.type("roll", dice="1d0")).private


async def test_a_stat_block(party):
    shown = (await party.esk.type("foe show", name="goblins")).private
    for fact in (
        "Small humanoid · CR 1/4",
        "**AC** 15",
        "Dex 14 (+2)",
        "**Morale** 5, which holds 28%",
    ):
        assert fact in shown


async def test_a_campaigns_own_creature_is_the_gms_and_plays_like_any_other(party):
    await party.gm.type("foe add", name="Mire Hag", cr="12", size="large", speed="45", morale=3)
    assert "Only a GM" in (await party.esk.type("foe add", name="Pup", cr="0")).private
    assert await party.gm.suggestions("morale fear", "foes", "mire") == ["Mire Hag"]
    assert "Mire Hag" not in await party.esk.suggestions("escape propose", "foes", "mire")
    for options in ({"name": "mire hog"}, {}):
        assert "Mire Hag" not in (await party.esk.type("foe show", **options)).private
    assert "Mire Hag (CR 12)" in (await party.gm.type("foe show")).private

    await party.restart()
    await party.gm.type("morale fear", foes="mire hag")
    assert "Mire Hag (CR above their level), DC 12" in party.card.text
    await party.gm.type("chase footrace", foes="2 mire hags")
    assert "speed 45 ft" in party.card.text

    elsewhere = party.elsewhere(party.guild.create_text_channel("other"))
    await elsewhere.gm.type("campaign start", name="Another")
    assert "not in the SRD" in (await elsewhere.gm.type("foe show", name="Mire Hag")).private
    assert await party.gm.suggestions("foe remove", "name", "m") == ["Mire Hag"]
    await party.gm.type("foe remove", name="mire")
    assert "not in the SRD" in (await party.gm.type("foe show", name="Mire Hag")).private


@pytest.mark.parametrize(
    ("topic", "title"),
    [
        ("FEAR", "Fear"),
        ("hammer", "Pursuit"),
        ("breather", "Rests"),
        ("retreats", "The retreats"),
        ("exaustion", "Exhaustion"),
    ],
)
async def test_rules_are_found_by_name_or_by_a_word(game, topic, title):
    assert (await game.gm.type("rules", topic=topic)).private.startswith(f"### {title}\n")
    assert (await game.gm.suggestions("rules", "topic", topic))[0] == title


async def test_rules_lead_to_each_other_and_can_be_posted(game):
    posted = await game.gm.type("rules", topic="Drink", post=True)
    assert "- **2** · *Disadvantage on:* Dexterity, Wisdom · *Courage:* d4" in posted.public
    await game.gm.type("rules", topic="Fear")
    assert (await game.gm.press("Frightened")).private.startswith("### Frightened")
    assert "say nothing about" in (await game.gm.type("rules", topic="zzz")).private


def test_every_section_of_the_docs_is_offered_whole():
    files = sorted((ROOT / "docs").glob("rules*.md"))
    written = "".join(file.read_text("utf-8") for file in files)
    assert re.findall(r"(?m)^###? (.+)", written) == list(pages.sections())
    shown = "".join(pages.sections().values())
    assert shown.lower().count("**ruling") == written.lower().count("**ruling") - len(files)
    assert not re.search(r"\||\]\(", shown)
    assert all(0 < len(section) < ROOM - 100 for section in pages.sections().values())
    build = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    assert {f"docs/{file.name}" for file in files} == set(
        build["targets"]["wheel"]["force-include"]
    )
