"""The less usual options and controls each reach the rule that they are for."""

from operator import attrgetter

import pytest

GOBLINS = {"foes": "4 goblins"}
IN_FEET = {"party": "chasing", "cover": "thin", "escape_at": 200}
AS_SET = {"course.fleeing": False, "course.cover": "thin", "course.escape_at": 200}
ASKED = {"skill": "Stealth 12", "about": "The gate", "fear": False, "seen": "blind"}
AS_ASKED = {"about": "The gate", "fear_in_sight": False, "blind": True}
ESK, WITHOUT_THE_REST = {"who": "Esk"}, {"left_out": (1, 2, 3, 4)}
CITY, IN_A_CITY = {"terrain": "city"}, {"situation.terrain": "city"}

STARTS = {
    "chase breakaway": (
        GOBLINS | IN_FEET | ESK | CITY | {"ground": "open", "shelter": 90},
        AS_SET | WITHOUT_THE_REST | IN_A_CITY | {"ground": "open", "course.shelter": 90},
    ),
    "chase dash": (GOBLINS | IN_FEET | {"gap": 45}, AS_SET | {"course.gap": 45}),
    "chase footrace": (
        GOBLINS | {"cover": "thin", "ground": "ponderous", "foe_mount": "worg"},
        {"course.cover": "thin", "ground": "ponderous", "foe_mount.name": "Worg"},
    ),
    "chase overland": (
        GOBLINS | CITY | {"party": "chasing", "escape_at": 40, "shelter": 90, "leg": "day"},
        IN_A_CITY | {"fleeing": False, "escape_at": 40, "course.shelter": 90, "leg": "day"},
    ),
    "chase evasion": (GOBLINS | CITY, IN_A_CITY),
    "chase pursuit": (GOBLINS | CITY, IN_A_CITY),
    "encounter start": (GOBLINS | CITY, IN_A_CITY),
    "check group": (ASKED, AS_ASKED),
    "check collected": (ASKED | ESK | {"successes": 1}, AS_ASKED | WITHOUT_THE_REST),
    "check extended": (ASKED | ESK | {"successes": 3}, AS_ASKED | WITHOUT_THE_REST),
    "check party": (ASKED | ESK, AS_ASKED | WITHOUT_THE_REST),
    "check teamwork": (ASKED | {"character": "Esk"}, AS_ASKED),
    "exhaustion exert": (
        {"effort": "demanding", "duration": "1h", "weather": "double", "altitude": "triple"},
        {"times": 6},
    ),
}


@pytest.mark.parametrize("command", STARTS)
async def test_a_scene_starts_as_it_was_asked_to(runners, quick_races, command):
    options, expected = STARTS[command]
    await runners.gm.type(command, **options)
    scene = await runners.scene()
    assert {path: attrgetter(path)(scene) for path in expected} == expected


async def test_a_character_is_added_and_edited_in_full(runners):
    typed = {"trait": "Calm", "ideal": "Mercy", "flaw": "Pride", "saves": "Con +4"}
    await runners.gm.type("party add", name="Fen", level=1, hp="9", **typed)
    fen = (await runners.party()).get(6)
    assert (fen.trait, fen.ideal, fen.flaw, fen.saves) == ("Calm", "Mercy", "Pride", {"con": 4})
    typed = {"trait": "Loud", "ideal": "Gold", "saves": "Dex +1", "abilities": "8 9 10 11 12 13"}
    await runners.gm.type("party edit", character="Fen", retainer=True, morale=9, **typed)
    fen = (await runners.party()).get(6)
    assert (fen.trait, fen.ideal, fen.saves) == ("Loud", "Gold", {"con": 4, "dex": 1})
    assert (fen.score("cha"), fen.retainer, fen.morale) == (13, True, 9)


async def test_a_creature_is_kept_in_full_and_can_be_forced_to_check_morale(runners, dice):
    block = {"ac": 17, "hp": 40, "type": "Undead", "abilities": "18 8 16 6 10 5", "immune": "fear"}
    added = await runners.gm.type(
        "foe add", name="Husk", cr="3", saves="Con +5", skills="Stealth +4", **block
    )
    for fact in (
        "**AC** 17",
        "**HP** 40",
        "Undead",
        "Str 18",
        "frightened",
        "Con +5",
        "Stealth +4",
    ):
        assert fact in added.private
    assert "immune to fear" in (await runners.gm.type("morale check", foes="Husk")).public
    dice.load(6, 6)
    assert "broke" in (await runners.gm.type("morale check", foes="Husk", force=True)).public


async def test_only_those_named_recover_or_eat(runners, dice):
    await runners.gm.type("morale fear", foes="a goblin", force="Esk")
    await runners.behind_the_screen("Make someone save", "Della")
    dice.load(1, 1)
    await runners.behind_the_screen("Roll for everyone left")
    await runners.gm.type("morale recover", who="Esk")
    assert [call.name for call in (await runners.scene()).calls(await runners.party())] == ["Esk"]
    await runners.gm.type("scene end")

    await runners.gm.type("exhaustion exert", effort="strenuous", duration="20 min")
    dice.load(*[20] * 200)
    for name in ("aldric", "brenna", "corin", "della", "esk"):
        await runners.people[name].press("Push on until I fail")
    await runners.gm.type("exhaustion supplies", food=1, who="Aldric")
    assert [c.stamina.food_owed for c in (await runners.party()).characters] == [0, 1, 1, 1, 1]


async def test_surprise_by_d6_takes_the_circumstances(runners):
    await runners.set("Surprise", "d6", "Encounters")
    await runners.gm.type("party edit", character="Esk", hp="12")
    await runners.gm.type("encounter start", who="Esk", **GOBLINS)
    how = {"ambush": "foes", "party": "asleep", "home_ground": True, "apart": True}
    await runners.gm.type("encounter surprise", **how)
    assert "−8 asleep" in runners.card.text


async def test_an_area_spell_catches_no_more_than_are_nearby(runners, dice):
    dice.load(3)
    assert "**2 nearby foes**" in (await runners.della.type("encounter area", nearby=2)).public


async def test_helpers_are_called_in_and_their_rerolls_held_back(runners, dice):
    await runners.gm.type("chase pursuit", **GOBLINS)
    await runners.behind_the_screen("Change the chase", "Helpers are at hand for a search party")
    dice.load(12, 19, 19, 2, 2, 2)
    await runners.della.press("Roll")
    await runners.behind_the_screen("Stick together")
    await runners.behind_the_screen("Roll for everyone left")
    await runners.della.press("Hold the rerolls")
    assert "try 2" in runners.card.text


async def test_the_gm_steers_a_breakaway(runners, quick_races, dice):
    await runners.gm.type("chase breakaway", **GOBLINS, **ESK)
    await runners.gm.press("All missed")
    await runners.esk.press("Roll")
    await runners.behind_the_screen("Change the chase", "Cover: none, so never out of sight")
    await runners.behind_the_screen(
        "Change the chase", "This round, the foes do something else, and cover half"
    )
    for told in ("No gap is wide enough", "the foes do something else"):
        assert told in runners.card.text


async def test_the_gms_other_controls_in_a_fight(runners, dice):
    async def other(control, option=None):
        await runners.behind_the_screen("Other controls")
        await (runners.gm.choose(control, option) if option else runners.gm.press(control))
        return runners.card.text

    await runners.gm.type("encounter start", **GOBLINS, **ESK)
    await runners.esk.press("Fight")
    dice.load(20, 1)
    await runners.esk.press("Roll")
    assert "stunned" in await other("Stunned", "Esk: stunned")
    assert "Up: Goblins" in await other("Give the turn to", "Goblins ×4")
    assert "Initiative, round 2" in await other("Roll initiative again")
    assert "The party wins" in await other("End: The party wins")


async def test_skirmishers_hide(runners, dice):
    await runners.gm.type("battle start", foes="10 goblins", **ESK)
    await runners.gm.type("battle unit", creatures="20 scouts", side="party", kind="skirmishers")
    await runners.esk.press("Lead · Scouts")
    dice.load(20, 1, 3)  # Stealth +6 against the goblins' passive 9
    await runners.gm.press("Roll initiative")
    await runners.esk.choose("Incite, prepare, hide", "Hide")
    assert "skirmishers, hidden" in runners.card.text
