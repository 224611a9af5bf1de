"""Hit points, stat blocks' attacks, and all that an attack knows of the fight beside it."""

import re

import pytest

from tests import sample
from tests.behaviour.test_encounters import FACES, NAMES, fight
from tests.behaviour.test_foe_identity import CAUGHT, roll_initiative


@pytest.fixture
async def table(game):
    await game.campaign(sample.SHEETS)
    return game


def order(game):
    return next(m for m in reversed(game.seen_by()) if m.text.startswith("## Round"))


async def panel(game):
    return (await game.gm.press("GM", on=order(game))).private


async def box(game, changes):
    await panel(game)
    await game.gm.press("Foes' HP")
    return await game.gm.submit(changes=changes)


async def hit(game, dice, target, damage, **options):
    dice.load(19)
    return await game.aldric.type("combat attack", target=target, damage=str(damage), **options)


async def test_the_gm_has_the_figures_and_players_have_only_words(table, dice):
    await fight(table, dice, "4 goblins, an ogre", (10, 10))
    answer = await box(table, "goblin 2 -7, ogre 23, goblin 3 -1")
    assert "Goblin 3: 6/7 HP · Ogre: 23/59 HP" in answer.private
    for told in ("Goblins ×3 · Goblin 3 hurt", "Ogre · bloodied", "Goblin 2 is down"):
        assert told in table.card.text
    await hit(table, dice, "ogre", 6)
    assert "**Ogre** is bloodied" in table.card.text
    assert "Ogre: 17/59 HP" in await panel(table)
    await table.gm.press("Other controls")
    await table.gm.press("End: The party wins")
    [recap] = (await table.esk.type("campaign recap")).files.values()
    seen = "\n".join(message.text for message in table.seen_by(table.esk.id)) + recap.decode()
    assert not re.search(r"\b(17|23|59)\b|6/7", seen)


async def test_a_change_that_cannot_be_read_changes_nothing_and_loses_nothing(table, dice):
    await fight(table, dice)
    refused = await box(table, "goblin 1 -3, troll -3")
    assert "called “troll”" in refused.private
    assert "hurt" not in table.card.text
    assert "goblin 1 -3, troll -3" in str((await table.gm.press("Try again")).form)


async def test_no_foe_drops_for_a_gm_who_has_not_used_the_box(table, dice):
    await fight(table, dice)
    await hit(table, dice, "goblin 2", 30)
    assert "Goblins ×4 · Goblin 2 bloodied" in order(table).text
    assert "stays up until you drop it" in await panel(table)
    answer = await table.gm.press("Drop Goblin 2")
    assert "**Morale may break:** the first of them has fallen." in answer.private
    dice.load(6, 6)
    await table.gm.press("Check morale")
    assert "The foes break" in table.public_text


async def test_the_last_blow_wins_the_fight_and_undo_takes_it_back(table, dice):
    await fight(table, dice, "an ogre")
    await box(table, "ogre 5")
    await hit(table, dice, "ogre", 5)
    assert "The party wins" in table.public_text
    await table.gm.type("scene undo")
    assert "Ogre: 5/59 HP" in await panel(table)


async def test_undoing_an_attack_on_its_own_card_gives_the_damage_back(table, dice):
    await fight(table, dice, "2 goblins")
    await box(table, "goblin 1 5")
    await hit(table, dice, "goblin", 5, wait=True)  # which is the one that is hurt
    card = table.card
    await table.aldric.press("Roll", on=card)
    assert "Goblins ×2" not in order(table).text
    await table.gm.press("GM", on=card)
    await table.gm.press("Undo")
    assert "Goblin 1: 5/7 HP" in await panel(table)


@pytest.mark.parametrize("kind", ["evasion", "footrace", "dash", "overland"])
@pytest.mark.parametrize("escape", [False, True])
async def test_hit_points_last_through_a_chase_and_into_the_next_fight(table, dice, kind, escape):
    await fight(table, dice)
    await box(table, "goblin 3 2")
    if escape:
        await table.flee(foes="")
        await table.gm.type("scene end")
    await table.gm.type(f"chase {kind}")
    await table.behind_the_screen("Change the chase", CAUGHT)
    await roll_initiative(table, dice)
    assert "Goblin 3: 2/7 HP" in await panel(table)
    await hit(table, dice, "goblin 3", 2)
    assert "Goblin 3 is down" in order(table).text


async def test_a_new_fight_after_an_escape_has_the_same_hit_points(table, dice):
    await table.set("Escape style", "Flee")
    await fight(table, dice)
    await box(table, "goblin 3 2")
    await table.flee(foes="", stakes="The cart")
    await table.gm.press("Use the stakes")
    await table.gm.type("chase footrace")
    await table.behind_the_screen("Change the chase", CAUGHT)
    await table.gm.press("Roll initiative")
    await roll_initiative(table, dice)
    assert "Goblin 3: 2/7 HP" in await panel(table)


@pytest.mark.parametrize(
    ("weapon", "told"), [(None, "2d8+4 (1, 2) = 7"), ("club", "2d8+4"), ("javelin", "2d6+4")]
)
async def test_an_ogre_attacks_as_its_stat_block_says(table, dice, weapon, told):
    dice.load(10, 1, 2)
    named = {"weapon": weapon} if weapon else {}
    await table.gm.type("combat attack", attacker="ogre", target="Esk", ac=12, **named)
    assert "10 +6 = 16" in table.card.text
    assert told in table.card.text


async def test_a_stat_block_shows_its_attacks_and_traits(table):
    shown = (await table.gm.type("foe show", name="owlbear")).private
    assert "Beak +7 (1d10+5), Claws +7 (2d8+5). Multiattack: Beak and Claws" in shown
    assert "keen senses" in shown


async def test_range_bands_reach_an_attack(table, dice):
    await table.set("Positions", "Range bands", "Encounters")
    await fight(table, dice, "an ogre")
    await table.behind_the_screen("Change a group", "Ogre")
    await table.gm.press("Put far")
    for weapon, told, short in (
        ("javelin", "+3 +2 proficiency −2 long throw = 13", False),
        ("longbow", "+0 +2 proficiency = 12", False),
        ("longsword", "+3 +2 proficiency = 15", True),
        ("handaxe", "+3 +2 proficiency = 15", True),
    ):
        dice.load(10)
        card = (await table.aldric.type("combat attack", target="ogre", weapon=weapon)).public
        assert told in card
        assert (f"the {weapon} does not reach" in card) == short
    dice.load(2)
    await table.gm.type("combat attack", attacker="ogre", target="Esk", ac=12)
    assert "Javelin 2 +6 −2 long throw = 6" in table.card.text


async def test_a_wolf_has_advantage_once_another_is_on_its_target(table, dice):
    await table.set("Positions", "Range bands", "Encounters")
    await fight(table, dice, "2 wolves")
    await table.aldric.press("Move")
    await table.aldric.press("Engage Wolf 1")
    for wolf, pack in (("wolf 1", False), ("wolf", False), ("wolf 2", True)):
        await table.gm.type("combat attack", attacker=wolf, target="Aldric", ac=30)
        assert ("advantage: Pack Tactics" in table.card.text) == pack


async def test_complete_surprise_costs_dexterity_and_perception_for_the_round(table, dice):
    await table.gm.type("party edit", character="Della", ac=12)
    dice.load(12)  # Stealth 18
    await table.gm.type("encounter start", foes="a goblin", hidden="all")
    await table.roll(**dict.fromkeys(NAMES, 20) | {"della": 2})
    await table.roll(**FACES)
    for ac, hindered in ((10, True), (12, False)):
        while "Up: Goblin" not in order(table).text:
            await table.gm.press("End turn", on=order(table))
        dice.load(1, 1)
        await table.gm.type("combat attack", attacker="goblin", target="Della")
        assert f"vs AC {ac} " in table.card.text
        await table.della.type("check one", skill="Perception", dc=10)
        assert ("disadvantage: completely surprised" in table.card.text) == hindered
        await table.della.press("Roll")
        await table.gm.press("End turn", on=order(table))


async def test_both_sides_effects_show_on_the_card_and_reach_an_attack(table, dice):
    await table.gm.type("party edit", character="Esk", ac=14)
    await fight(table, dice, "2 goblins, a skeleton", (10, 10))
    await table.gm.type("party effect", what="haste", who="Esk")
    await table.gm.type("party effect", what="restrained", who="Goblin 2")
    await table.gm.type("party effect", what="invisibility", who="Goblin 1")
    refused = await table.gm.type("party effect", what="poisoned", who="Skeleton")
    assert "cannot be poisoned" in refused.private
    assert "**Esk** · Haste" in order(table).text
    assert "Goblin 1 Invisibility; Goblin 2 restrained" in order(table).text
    assert "advantage: target restrained" in (await hit(table, dice, "goblin 2", 1)).public
    dice.load(1, 1)
    await table.gm.type("combat attack", attacker="goblin 1", target="Esk")
    assert "vs AC 16 ✗ (advantage: Invisibility)" in table.card.text
    assert "Invisibility" not in order(table).text


@pytest.mark.parametrize(("coins", "total", "damage"), [((4, 3), 14, 5), ((3, 4), 13, 6)])
async def test_two_coins_are_tossed_apart(table, dice, coins, total, damage):
    await table.set("Odd scores", "Two coins", "Dice")
    dice.load(10, *coins, 4)  # Esk has Strength 13
    card = (await table.esk.type("combat attack", target="ogre", weapon="mace")).public
    assert f"= {total} ✓" in card
    assert f"for **{damage}** damage" in card


async def test_standard_surprise_asks_for_no_roll_but_initiative(table, dice):
    await table.set("Surprise", "Standard", "Encounters")
    dice.load(6)  # Stealth 12, which Aldric, Brenna and Della beat with 13
    await table.gm.type("encounter start", foes="a goblin", hidden="all")
    assert "## Initiative" in table.card.text
    assert "**Corin and Esk**: surprised" in table.card.text
    assert "no reaction until it is over" in table.card.text


async def test_a_battle_uses_stat_blocks_and_a_characters_effects(table, dice):
    await table.gm.type("party edit", character="Esk", ac=14, features="Alert")
    await table.gm.type("battle start", foes="an ogre", who="Esk")
    assert "+6 for 2d8+4" in (figures := (await table.gm.press("GM", on=table.card)).private)
    assert "2d8+4 (my guess)" not in figures
    dice.load(4, 12)  # 4 + 3 + 5 beats 12 − 1
    await table.gm.press("Roll initiative", on=table.card)
    for effect in ("haste", "bardic inspiration", "restrained"):
        await table.gm.type("party effect", what=effect, who="Esk")
    await table.esk.press("Attack · Ogre")
    assert not (await table.party()).get(5).has("bardic_inspiration")
    dice.load(2, 9)  # with advantage, 15 misses AC 16
    await table.gm.press("Attack · Esk", on=table.card)
    assert "15✗" in table.card.text


async def test_the_panel_and_the_form_for_hit_points_say_each_thing_once(runners):
    await runners.gm.type("encounter start", foes="an ogre, 2 goblins")
    assert (await runners.gm.type("encounter initiative")).private.count("The fight began.") == 1
    await runners.gm.press("Roll for everyone left")
    await runners.gm.retreat("Foes' HP", changes="ogre 0, goblin 1 -2")
    assert "may break:** their leader has fallen." in runners.gm.screen("Foes' HP").text
    form = str((await runners.gm.press("Foes' HP")).form)
    assert "Goblin 1: 5/7 HP · Goblin 2: 7/7 HP" in form


def card_of(game, title):
    return next(m for m in reversed(game.seen_by()) if title in m.text and m.button("GM"))


CHASES = ["evasion", "pursuit", "footrace", "dash", "overland"]


@pytest.mark.parametrize("kind", CHASES)
async def test_an_attack_in_a_chase_wounds_a_foe_and_drops_it_at_0(table, dice, kind):
    await fight(table, dice, "2 goblins")
    await box(table, "goblin 2 5")
    await table.gm.type(f"chase {kind}")
    assert "**Goblin 1** is hurt" in (await hit(table, dice, "goblin 1", 2)).public
    await hit(table, dice, "goblin", 5)  # both are hurt, so it is the first
    assert [foe.name for foe in (await table.scene()).roster.standing] == ["Goblin 2"]
    undone = await table.gm.type("scene undo")
    assert "Goblin 1 went down" in undone.private
    assert [foe.hp for foe in (await table.scene()).roster.standing] == [5, 5]


async def test_a_chase_ends_when_an_attack_drops_its_last_foe(table, dice):
    await fight(table, dice, "an ogre")
    await box(table, "ogre 5")
    await table.gm.type("chase footrace")
    chase = (await table.env.bot.table.scenes.in_play(table.caller)).id
    await hit(table, dice, "ogre", 5)
    loaded, _ = await table.env.bot.table.scenes.look(table.caller, chase)
    assert loaded.record.scene.ending.result == "escaped"


@pytest.mark.parametrize("kind", CHASES)
async def test_the_box_for_hit_points_works_in_a_chase(table, kind):
    await table.gm.type(f"chase {kind}", foes="3 goblins")
    await table.behind_the_screen("Foes' HP")
    answer = await table.gm.submit(changes="goblin 1 -7, goblin 2 -4")
    assert "Goblin 2 is bloodied" in answer.private
    assert [foe.hp for foe in (await table.scene()).roster.standing] == [3, 7]
    await table.behind_the_screen("Foes' HP")
    await table.gm.submit(changes="goblins 0")
    assert (await table.scene()).ending.result == ("caught" if kind == "pursuit" else "escaped")


@pytest.mark.parametrize("kind", ["evasion", "footrace", "overland"])
async def test_pursuers_who_lose_one_of_their_own_may_give_up(table, dice, kind):
    await table.gm.type(f"chase {kind}", foes="3 goblins, 2 wolves")
    assert "Morale" not in (await table.gm.press("GM")).private
    dropped = await table.gm.choose("Drop a foe", "Goblin 1")
    assert "**Morale may break:** the first of them has fallen." in dropped.private
    dice.load(6, 6, 1, 1)
    checked = (await table.gm.press("Check morale")).private
    assert "Goblins ×2 gave up (12 on 2d6" in checked
    assert "Wolves ×2 kept going (2 on 2d6" in checked
    assert "Morale may" not in checked
    if kind != "evasion":  # whose card has no report
        assert "Goblin 1 went down. Goblins ×2 gave up" in table.card.text
    await table.gm.press("Foes' HP")
    assert "alone and bloodied" in (await table.gm.submit(changes="wolf 1 0, wolf 2 5")).private
    dice.load(6, 6)
    await table.gm.press("Check morale")
    ending = (await table.scene()).ending
    assert (ending.result, ending.why) == ("escaped", "gave_up")


async def test_a_quarry_is_not_offered_a_check_of_morale(table):
    await table.gm.type("chase pursuit", foes="3 goblins")
    assert "Morale" not in (await table.behind_the_screen("Drop a foe", "Goblin 1")).private


async def test_a_foe_at_0_runs_on_until_a_gm_without_figures_drops_it(table, dice):
    await table.gm.type("chase footrace", foes="2 goblins")
    await hit(table, dice, "goblin 2", 12)
    assert (
        "0/7 HP, and stays up"
        in (await table.gm.press("GM", on=card_of(table, "Aldric attacks"))).private
    )
    # The hit is the race's missile, whose damage is the DC of the save.
    assert (await table.scene()).orders.hits == {-2: 12}
    await table.gm.press("GM", on=card_of(table, "## Footrace"))
    await table.gm.choose("Drop a foe", "Goblin 2 · 0/7 HP")
    assert len((await table.scene()).roster.standing) == 1


async def test_a_foes_attack_in_a_footrace_calls_for_the_characters_save(table, dice):
    await table.gm.type("chase footrace", foes="2 goblins")
    dice.load(19)
    await table.gm.type("combat attack", attacker="goblin 1", target="Aldric", ac=9, damage="11")
    [(who, dc)] = (await table.scene()).orders.hits.items()
    assert (who > 0, dc) == (True, 11)
    assert "Aldric took a hit for 11" in (await table.gm.type("scene undo")).private
    assert (await table.scene()).orders.hits == {}


async def test_undoing_the_attack_rounds_later_puts_its_foe_back_in_the_race(table, dice):
    await fight(table, dice, "2 goblins")
    await box(table, "goblin 1 5")
    await table.gm.type("chase footrace", gap=50)
    await hit(table, dice, "goblin 1", 5, wait=True)
    await table.aldric.press("Roll", on=card_of(table, "Aldric attacks"))
    await table.gm.press("GM", on=card_of(table, "## Footrace"))
    await table.gm.press("Roll for everyone left")
    await table.gm.press("GM", on=card_of(table, "Aldric attacks"))
    await table.gm.press("Undo")
    race = await table.scene()
    assert (race.beat, race.foes_out, race.orders.hits) == (2, (), {})
    assert [foe.hp for foe in race.roster.standing] == [5, 7]
    assert race.track.foes[-1].at == race.track.foes[-2].at


async def test_what_befalls_foes_in_an_escape_goes_back_to_the_fight(table, dice):
    await fight(table, dice, "2 goblins, an ogre", (10, 10))
    await box(table, "ogre 50")
    await table.gm.type("escape propose")
    await hit(table, dice, "ogre", 8)
    await hit(table, dice, "goblin 2", 7)
    await table.gm.type("party effect", what="slow", who="ogre")
    await table.gm.type("scene end")
    assert "Ogre: 42/59 HP" in await panel(table)
    assert "Goblins ×2" not in order(table).text
    assert "Ogre · hurt, Slow" in order(table).text.replace("**", "")


async def test_the_box_drops_a_foe_in_an_escape_and_keeps_what_it_cannot_read(table, dice):
    await fight(table, dice, "2 goblins")
    await table.flee(foes="")
    await table.behind_the_screen("Foes' HP")
    await table.gm.submit(changes="troll 0")
    assert "troll 0" in str((await table.gm.press("Try again")).form)
    await table.gm.submit(changes="goblin 1 0, goblin 2 -2")
    await table.gm.type("scene end")
    assert [foe.hp for foe in (await table.scene()).roster.standing] == [5]


@pytest.mark.parametrize("command", ["escape propose", "chase footrace"])
async def test_foes_drop_at_0_in_the_fight_once_the_box_was_used_in_a_break(table, dice, command):
    await fight(table, dice, "2 goblins")
    await table.gm.type(command)
    await table.behind_the_screen("Foes' HP")
    await table.gm.submit(changes="goblin 1 5")
    await table.gm.type("scene end")
    await hit(table, dice, "goblin 1", 5)
    assert "Goblin 1 is down" in order(table).text


@pytest.mark.parametrize("command", ["escape propose", "chase footrace"])
async def test_a_foe_that_was_typed_afresh_comes_back_up_until_it_is_dropped(table, dice, command):
    await fight(table, dice, "2 goblins")
    await table.gm.type(command, foes="a goblin")
    await hit(table, dice, "goblin", 9)
    await table.gm.type("scene end")
    assert [foe.hp for foe in (await table.scene()).roster.standing] == [7, 0]


@pytest.mark.parametrize("command", ["escape propose", "chase footrace"])
async def test_no_attack_names_a_hidden_foe_in_an_escape_or_a_chase(table, command):
    await table.gm.type("encounter start", foes="2 goblins", hidden="a wolf")
    await table.gm.type(command)
    refused = await table.gm.type("combat attack", attacker="wolf", target="Esk", ac=12)
    assert "still hidden" in refused.private
    assert "wolf" not in table.public_text.lower()
