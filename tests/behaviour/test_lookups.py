"""/roll, /foe and /rules."""

import re
import tomllib

import pytest

from bot.rules.settings import Settings
from bot.ui.discord.render import ROOM
from cogs.campaign.topics import SETTINGS
from cogs.rulebook import index, pages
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


@pytest.mark.parametrize("command", ["encounter start", "escape propose", "morale check"])
async def test_a_rolled_number_of_foes_is_on_the_card(party, dice, command):
    dice.load(3)
    await party.gm.type(command, foes="1d4 + 2 kobolds, Orc 1, Orc 2")
    assert "5 kobolds (rolled 1d4 (3) + 2) and 2 orcs (Orc 1 and Orc 2)" in party.card.text


async def test_a_creature_is_removed_only_by_its_whole_name(party):
    await party.gm.type("foe add", name="Goblin boss", cr="2")
    for guess in ("goblin", "boss", "gob bo", "goblin bos"):
        assert (
            "Did you mean Goblin boss?" in (await party.gm.type("foe remove", name=guess)).private
        )
    assert "Goblin boss (CR 2)" in (await party.gm.type("foe show")).private


async def test_the_name_of_someone_away_never_means_someone_else(party):
    await party.gm.type("party edit", character="Della", name="Eskil")
    await party.gm.type("party away", character="Esk")
    assert "Esk is away" in (await party.gm.type("morale fear", foes="ogre", force="Esk")).private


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
    assert "speed 45 ft" in (await party.gm.press("Explain")).private

    elsewhere = party.elsewhere(party.guild.create_text_channel("other"))
    await elsewhere.gm.type("campaign start", name="Another")
    assert "not in the SRD" in (await elsewhere.gm.type("foe show", name="Mire Hag")).private
    assert await party.gm.suggestions("foe remove", "name", "m") == ["Mire Hag"]
    await party.gm.type("foe remove", name="mire hag")
    assert "not in the SRD" in (await party.gm.type("foe show", name="Mire Hag")).private


@pytest.mark.parametrize(
    ("topic", "title"),
    [
        ("FEAR", "Fear"),
        ("hammer", "Pursuit"),
        ("breather", "Rests"),
        ("range bands", "Positions without a map"),
        ("retreats", "The retreats"),
        ("exaustion", "Exhaustion"),
    ],
)
async def test_rules_are_found_by_name_or_by_a_word(game, topic, title):
    assert (await game.gm.type("rules", topic=topic)).private.startswith(f"### {title}\n")
    assert (await game.gm.suggestions("rules", "topic", topic))[0] == title


SECTION_OF_SETTING = {
    "Table settings": "edition pace odds dcs avrae narration",
    "Stunts": "stunts",
    "The flee style": "escape_style",
    "Effort": "stamina",
    "Hit points": "temp_hp",
    "The d20": "advantage odd_scores odd_budget",
    "Own dice and bonuses": "own_dice",
    "Morale": "morale",
    "Evasion": "sneak_dc",
    "Optional modifiers": "relative_speed group_size",
    "Dash chase": "complications",
    "Surprise by Perception": "surprise",
    "Initiative": "initiative initiative_roll",
    "Positions without a map": "positions",
    "Readying and leftover movement": "ready held_spells spare_movement spare_order",
    "Armour": "armour_dex",
    "Attacks and the chance to hit": "monster_ac acs",
    "Blows in a battle": "stand_damage casualties",
}


@pytest.mark.parametrize("key", Settings.model_fields)
def test_every_setting_finds_its_section_by_key_and_by_label(key):
    [title] = [title for title, keys in SECTION_OF_SETTING.items() if key in keys.split()]
    assert [index.search(name)[0] for name in (key, SETTINGS[key].label)] == [title, title]


@pytest.mark.parametrize(
    ("terms", "title"),
    [
        ("range bands, Range band, engaged, Disengage, Marching order:", "Positions without a map"),
        ("critical hit, A critical hit, crits, critcal hit", "Attacks and the chance to hit"),
        ("advantage, disadvantage, Inspiration, fumble, odd score, DC 12", "The d20"),
        ("Brave, Inspired, Assisted, Tough, Desperate", "The retreats"),
        ("exhaustion 2, At death's door", "Exhaustion"),
        ("wind, endurance, strenuous", "Effort"),
        ("intoxication 3, Poisoned, Courage", "Drink"),
        ("March all night, Cut loose, furlongs", "Overland"),
        ("Slip away, Headed off, Rout", "Evasion"),
        ("climb on, disarm, overrun, shove aside, tumble", "Contests"),
        ("armor, AC 15", "Armour"),
        ("hunter, thinker, automaton", "After an escape"),
        ("Copy to your sheets, On hold, If I fall", "Words on any card"),
        ("teamwork, group check", "Party rolls"),
        ("cut off, isolated", "Blows in a battle"),
    ],
)
def test_the_terms_on_cards_find_their_sections(terms, title):
    assert {term: index.search(term)[0] for term in terms.split(", ")} == dict.fromkeys(
        terms.split(", "), title
    )


def test_no_entry_of_the_index_is_stale_or_hidden_by_another():
    assert {term: index.search(term)[0] for term in index.index()} == index.index()
    assert set(index.index().values()) <= set(pages.sections())
    assert [index.search(title)[0] for title in pages.sections()] == list(pages.sections())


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
    assert not re.search(r"\||\]\(", re.sub("`.*?`", "", shown))
    assert all(0 < len(section) < ROOM - 100 for section in pages.sections().values())
    build = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    assert {f"docs/{file.name}" for file in files} == set(
        build["targets"]["wheel"]["force-include"]
    )
