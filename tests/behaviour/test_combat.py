"""The /combat commands. Aldric has Strength +3 and Esk Dexterity +3, with proficiency +2."""

import pytest

from tests import messages


async def test_a_player_attacks_in_one_command_and_only_the_gm_learns_the_ac(runners, dice):
    dice.load(10, 5)
    answer = await runners.aldric.type("combat attack", target="a Goblin", weapon="long sword")
    assert "Longsword 10 +3 +2 proficiency = 15 ✓" in answer.public
    assert "**A hit**, for **8** damage" in answer.public
    assert not any(secret in runners.public_text for secret in ("AC", "%"))
    panel = (await runners.gm.press("GM")).private
    assert "has AC 15" in panel
    assert "**55%**" in panel  # 10 or more on the die


async def test_a_public_ac_brings_the_chance_to_the_card(runners):
    await runners.set("Foes' AC", "Everyone", "Combat")
    await runners.aldric.type("combat attack", target="goblin", bonus=4, ac=22, wait=True)
    assert "Chance to hit: **15%**" in runners.card.text
    assert "Attack +4, AC 22" in runners.card.text


async def test_the_gm_attacks_for_a_foe_and_the_damage_comes_off(runners, dice):
    await runners.gm.type("combat armour", armour="Chain mail", who="Aldric", shield=True)
    assert "AC 18" in (await runners.gm.press("Save AC 18")).private
    dice.load(3, 12, 4)
    await runners.gm.type(
        "combat attack",
        attacker="goblin 2",
        target="aldric",
        damage="5 (1d6 + 2) slashing",
        facing="weapon side",
        flanking=True,
    )
    card = runners.card.text
    assert "Goblin 2 attacks Aldric" in card
    assert "= 16 vs AC 16 ✓ (advantage: flanking)" in card
    assert "**Aldric**: −6 HP, now 6/12" in card
    await runners.gm.type("scene undo")
    assert (await runners.party()).get(1).hp == 12


async def test_a_knifefighter_in_a_tunnel_leaves_the_blade_in(runners, dice):
    dice.load(2, 9)
    await runners.esk.type(
        "combat attack",
        target="ogre",
        weapon="dagger",
        magic=1,
        shield=False,
        space="tunnel",
        tunnel_fighter="attacker",
        knifefighter=True,
        edge="advantage",
    )
    assert "+1 magic +1 tunnel fighter = 16" in runners.card.text
    dice.load(2)
    await runners.esk.press("Leave it in")
    assert "for **16** damage" in runners.card.text  # 2 + 3 + 1 + 10
    dice.load(1)
    await runners.esk.press("Roll")
    assert "on a natural 1" in runners.card.text
    assert "Only Esk's player" in (await runners.aldric.press("Pull it out")).private
    dice.load(9)
    await runners.esk.press("Pull it out")
    assert "pulled the blade out" in runners.card.text
    assert not runners.card.button("Pull it out")


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"target": "Brenna"}, "I don't know the AC of Brenna"),
        ({"target": "goblin", "attacker": "ogre"}, "Only the GM acts for Ogre"),
        ({"target": "goblin", "attacker": "Esk"}, "Only Esk's player"),
        ({"target": "Aldric", "ac": 10}, "both sides"),
        ({"target": "Brena", "ac": 10}, "Did you mean Brenna"),
        ({"target": "goblin", "weapon": "pike", "space": "tunnel"}, "no room for a pike"),
        ({"target": "goblin", "magic": 6}, "from 0 to 5"),
        ({"target": "goblin", "damage": "lots"}, "as damage"),
    ],
)
async def test_an_attack_that_cannot_be_made_says_why(runners, options, why):
    answer = await runners.aldric.type("combat attack", **options)
    assert why in answer.private
    assert not answer.public


async def test_a_contest_with_a_foe_is_over_at_once_and_one_with_a_friend_asks(runners, dice):
    dice.load(18, 15, 14)
    await runners.aldric.type("combat contest", kind="shove aside", defender="ogre")
    assert "It is a tie" in runners.card.text  # 15 + 3 against 14 + 4
    await runners.gm.type(
        "combat contest",
        kind="disarm",
        actor="Esk",
        defender="Aldric",
        weapon="rapier",
        bonus=7,
        two_handed=True,
        size="smaller",
        wait=True,
    )
    assert runners.pings[-1] == ["aldric", "esk"]
    await runners.roll(esk="12 19", aldric="20 13")
    assert "**Esk** knocks Aldric's weapon" in runners.card.text  # 12 + 7 against 13 + 5


async def test_armour_shows_its_layers_and_the_other_rule(runners):
    await runners.set("Dexterity in armour", "Reduced", "Combat")
    told = (await runners.gm.type("combat armour", armour="Plate", dexterity=4, magic=1)).private
    for fact in ("Plate: AC 19", "10 minutes", "half plate: AC 17", "5 minutes", "alone: AC 16"):
        assert fact in told
    told = (await runners.esk.type("combat armour", armour="Leather", encumbered=True)).private
    assert "Leather: AC 11" in told
    assert "By the standard rule it would be AC 14" in told
    assert "Give `who`" in (await runners.gm.type("combat armour", armour="Hide")).private
    await runners.esk.type("combat armour", armour="Hide", who="Aldric")
    assert not runners.seen_by(runners.esk.id)[-1].labels


async def test_gear_takes_damage_and_saves_against_a_spell(runners, dice):
    told = (await runners.esk.type("combat object", items="my chain mail", damage=9)).public
    assert "**15** of 19" in told  # 16 + 3, less half of 9
    options = {"items": "a rope", "owner": "ogre", "damage": 2, "type": "other"}
    assert "Give `hp` too" in (await runners.gm.type("combat object", **options)).private
    assert "destroyed" in (await runners.gm.type("combat object", hp=2, **options)).public
    dice.load(2, 11, 11)
    options = {"items": "+1 longsword, **map**", "spell": "fire ball", "dc": 15}
    told = (await runners.esk.type("combat object", **options)).public
    assert "longsword** survives" in told
    assert r"**\*\*map\*\*** is destroyed" in told
    assert "Give either" in (await runners.esk.type("combat object", items="map")).private


async def test_autocomplete_offers_who_is_here_but_no_hidden_foe(runners):
    await runners.gm.type("foe add", name="Grukk", cr="3")
    await runners.gm.type("encounter start", foes="4 goblins, Grukk", hidden="Grukk")
    offered = await runners.esk.suggestions("combat attack", "target", "")
    assert offered == ["Goblin", "Aldric", "Brenna", "Corin", "Della", "Esk"]
    assert "not in the SRD" in (await runners.esk.type("combat attack", target="Grukk")).private
    assert "Longbow" in await runners.esk.suggestions("combat attack", "weapon", "lo")
    assert "Ice Storm" in await runners.esk.suggestions("combat object", "spell", "ice")


async def test_a_wound_on_its_own_card_goes_on_into_a_footrace(runners, dice):
    await runners.gm.type(
        "combat wound",
        who="ogre",
        dc=20,
        dice="4D6",
        actions=2,
        counts="attacks and dashes",
        pressure="a minute",
        save_after_bleed=False,
        save_after_hit=True,
        hp=20,
    )
    await runners.gm.press("Took an action")
    dice.load(5, 3, 3, 3, 3)
    await runners.gm.press("Took an action")
    assert "the old wound **opened**" in runners.card.text
    assert "12 lost so far" in runners.card.text
    await runners.gm.press("Keep a hand on it")
    await runners.gm.press("Done")
    await runners.gm.type("chase footrace", party="chasing", gap=100, escape_at=0, who="Aldric")
    assert "a wounded ogre" in runners.card.text
    dice.load(10, 2, 10, 4, 4)
    await runners.aldric.press("Roll")
    assert "**collapsed**" in runners.card.text
    assert not runners.card.button("Roll initiative")  # nobody is left to fight


async def test_a_wound_is_tracked_on_the_card_of_an_encounter(runners, dice):
    await runners.gm.type("encounter start", foes="4 goblins", who="Aldric")
    await runners.aldric.press("Fight")
    dice.load(20, 1)
    await runners.aldric.press("Roll")
    await runners.gm.type("combat wound", who="Aldric", bleeding=True)
    await runners.gm.type("combat wound", who="goblin 3", actions=1)
    await runners.aldric.choose("Old wound", "Aldric: keep a hand on it")
    dice.load(4)
    await runners.aldric.press("End turn")
    assert (await runners.party()).get(1).hp == 8
    await runners.gm.press("End turn")
    assert "Up: Goblin 3" in runners.card.text
    await runners.gm.press("End, with no action")
    await runners.aldric.press("End, both hands on it")
    assert (await runners.party()).get(1).hp == 8
    assert "Old wound" in (await runners.aldric.type("exhaustion status")).private


async def test_a_spell_is_an_attack_by_its_numbers_and_is_remembered(runners, dice):
    della = runners.della
    assert (
        "give its numbers"
        in (await della.type("combat attack", target="orc", weapon="fire bolt")).private
    )
    await della.type("combat attack", target="orc", weapon="fire bolt", bonus=5, damage="1d10")
    dice.load(10, 7)
    told = (await della.type("combat attack", target="orc")).public
    for part in ("Della attacks the orc", "Fire bolt 10 +5 = 15", "**7** damage"):
        assert part in told
    assert "Fire bolt" not in (await runners.esk.type("combat attack", target="orc")).public


async def test_a_characters_figures_outlast_a_long_fight(runners):
    aldric = runners.aldric
    await aldric.type("combat attack", target="orc", weapon="longbow", bonus=11, damage="1d8+6")
    await runners.esk.type("combat attack", target="orc", weapon="mace", bonus=13)
    await aldric.type("combat attack", target="orc", weapon="longsword", bonus=7, damage="1d8+4")
    for _ in range(31):
        assert "Longsword" in (told := (await aldric.type("combat attack", target="orc")).public)
    assert "+7 =" in told
    assert "+11 =" in (await aldric.type("combat attack", target="orc", weapon="longbow")).public
    assert "+13 =" in (await runners.esk.type("combat attack", target="orc")).public


SHEET = {"weapon": "longsword", "bonus": 7, "damage": "2d6+4"}
MAGIC = {"weapon": "longsword", "magic": 2}


@pytest.mark.parametrize(
    ("first", "then", "roll", "dealt"),
    [
        (SHEET, {"bonus": 9}, "Longsword 10 +9 = 19", 3 + 3 + 4),
        (SHEET, {"bonus": 0}, "Longsword 10", 3 + 3 + 4),
        (SHEET, {"magic": 1}, "Longsword 10 +7 = 17", 3 + 3 + 4),  # a sheet's figures include it
        (SHEET, {"damage": "1d10+4"}, "Longsword 10 +7 = 17", 3 + 4),
        (SHEET, {"weapon": "my long sword"}, "Longsword 10 +7 = 17", 3 + 3 + 4),
        (SHEET, {"weapon": "mace"}, "Mace 10 +3 +2 proficiency = 15", 3 + 3),
        (MAGIC, {"magic": 1}, "Longsword 10 +3 +2 proficiency +1 magic = 16", 3 + 3 + 1),
        (MAGIC, {"magic": 0}, "Longsword 10 +3 +2 proficiency = 15", 3 + 3),
        (MAGIC, {"bonus": 9}, "Longsword 10 +9 = 19", 3 + 3 + 2),
        (MAGIC, {"damage": "1d10"}, "Longsword 10 +3 +2 proficiency +2 magic = 17", 3),
        ({"damage": "1d10"}, {"bonus": 9}, "Attack 10 +9 = 19", 3),
    ],
)
async def test_an_option_given_alone_keeps_the_rest(runners, dice, first, then, roll, dealt):
    await runners.aldric.type("combat attack", target="zombie", **first)
    for options in (then, {}):
        dice.load(10, 3, 3)
        told = (await runners.aldric.type("combat attack", target="zombie", **options)).public
        assert roll in told
        assert f"**{dealt}** damage" in told


async def test_each_weapon_keeps_its_own_numbers(runners, dice):
    della = runners.della
    await della.type("combat attack", target="orc", weapon="fire bolt", bonus=5, damage="1d10")
    await della.type("combat attack", target="orc", weapon="dagger")
    dice.load(10, 7)
    told = (await della.type("combat attack", target="orc", weapon="Fire Bolt")).public
    assert "Fire bolt 10 +5 = 15" in told
    assert "**7** damage" in told


async def test_a_disarm_with_only_a_bonus_keeps_the_weapon(runners, dice):
    await runners.aldric.type("combat attack", target="orc", **SHEET)
    dice.load(10, 1)
    await runners.aldric.type("combat contest", kind="disarm", defender="orc", bonus=9)
    assert "Longsword 10 +9 = 19" in runners.card.text


async def test_the_gm_attacks_for_whoever_is_up_and_enters_the_damage(runners, dice):
    gm = runners.gm
    await gm.type("encounter start", foes="a brute CR 2, a spy", hidden="a spy", who="Esk")
    refused = await gm.type("combat attack", attacker="spy", target="Esk", ac=10)
    assert ("still hidden" in refused.private, refused.public) == (True, "")
    await runners.behind_the_screen("Change a group", "Spy")
    await gm.press("Remove them")
    await runners.esk.press("Fight")
    dice.load(1, 20)
    await runners.esk.press("Roll")
    dice.load(15)
    answer = await gm.type("combat attack", target="Esk", ac=14)
    assert ("The brute attacks Esk" in answer.public, answer.private) == (True, "")
    assert "Only a GM" in (await runners.esk.press("Enter damage")).private
    await gm.press("Enter damage", on=runners.card)
    dice.load(2, 3)
    await gm.submit(damage="2d8+4")
    assert (await runners.party()).get(5).hp == 3
    assert not runners.card.button("Enter damage")
    await gm.press("The scene's panel")
    assert gm.screen("Drop")


@pytest.mark.parametrize(("entered", "faces", "left"), [("1d4+1", [2], 12 - 3 - 5), ("3", [], 9)])
async def test_entered_dice_serve_the_next_hit_and_a_total_does_not(
    runners, dice, entered, faces, left
):
    blow = {"attacker": "brute CR 2", "target": "Aldric", "ac": 10}
    dice.load(15, *faces)
    await runners.gm.type("combat attack", **blow)
    await runners.gm.press("Enter damage")
    await runners.gm.submit(damage=entered)
    dice.load(15, 4)
    await runners.gm.type("combat attack", **blow)
    assert (await runners.party()).get(1).hp == left


async def test_an_unseen_attacker_has_advantage(runners, dice):
    await runners.gm.type("encounter start", foes="an ogre", unnoticed=True, who="Esk")
    await runners.esk.press("Ambush")
    dice.load(20, 1, 20, 1)
    while runners.card.button("Roll"):
        await runners.esk.press("Roll")
    assert "advantage: unseen" in (await runners.esk.type("combat attack", target="ogre")).public


async def esk_is_up(game, dice, foes="2 goblins", **options):
    await game.set("Dexterity in armour", "Reduced", "Combat")
    await game.gm.type("encounter start", foes=foes, who="Esk", **options)
    await game.esk.press("Fight")
    dice.load(20, 1)
    await game.esk.press("Roll")
    return game.card


def targets(answer):
    return [option["label"] for option in messages.inputs(answer.form)["target"]["options"]]


async def test_whoever_is_up_attacks_from_the_card(runners, dice):
    card, esk = await esk_is_up(runners, dice), runners.esk
    assert "Roll attacks as you usually do" not in card.text
    assert "Only Esk's player" in (await runners.aldric.press("Attack", on=card)).private
    assert targets(await esk.press("Attack", on=card)) == ["Goblin 1", "Goblin 2"]
    await esk.submit(target="Goblin 2", weapon="raper", edge="Advantage")
    await esk.press("Try again")
    dice.load(2, 10, 4)
    await esk.submit(weapon="rapier")
    for told in ("Esk attacks Goblin 2", "= 15 ✓ (advantage", "for **7** damage"):
        assert told in runners.card.text
    assert "for the last: Rapier" in str((await esk.press("Attack", on=card)).form)
    dice.load(9)
    await esk.submit(target="Goblin 1")
    assert "Rapier 9 +3 +2 proficiency = 14 ✗" in runners.card.text
    await esk.press("Attack", on=card)
    dice.load(9, 4)
    await esk.submit(target="Goblin 1", bonus="+6")
    for told in ("Rapier 9 +6 = 15 ✓", "for **7** damage"):
        assert told in runners.card.text
    assert not any(secret in runners.public_text for secret in ("AC", "%"))


async def test_the_gm_attacks_from_the_card_for_the_foes(runners, dice):
    await runners.gm.type("combat armour", armour="Leather", who="Esk")
    await runners.gm.press("Save AC 14")
    await esk_is_up(runners, dice)
    left_open = await runners.esk.press("Attack")
    await runners.esk.press("End turn")
    assert "Too late" in (await runners.esk.submit(left_open, target="Goblin 1")).private
    assert "Only the GM acts" in (await runners.esk.press("Attack")).private
    await runners.gm.press("Attack")
    dice.load(10, 3)
    await runners.gm.submit(bonus="+ 4", damage="1d6+2")
    assert "**Esk**: −5 HP, now 7/12" in runners.card.text


async def test_the_form_names_no_hidden_foe_and_one_of_each_group_in_a_horde(runners, dice):
    await runners.set("Monster AC", "Tough", "Combat")
    foes = {"foes": "30 goblins, an ogre", "hidden": "a spy"}
    await runners.gm.type("encounter start", who="Esk", **foes)
    await runners.esk.press("Fight")
    dice.load(20, 1, 1, 15)  # the spy's Stealth of 19 passes unseen, and comes after Esk's 23
    await runners.esk.press("Roll")
    opened = await runners.esk.press("Attack")
    assert targets(opened) == ["Goblin 1", "Ogre"]
    await runners.behind_the_screen("Drop", "Ogre")
    assert "left the fight" in (await runners.esk.submit(opened, target="Ogre")).private


async def test_there_is_no_attack_button_for_the_fallen_or_with_combat_off(runners, dice):
    await esk_is_up(runners, dice)
    await runners.gm.type("party edit", character="Esk", hp="0")
    assert "Up: Esk" in runners.card.text
    assert not runners.card.button("Attack")
    await runners.restart(off=["combat"])
    await runners.esk.press("End turn")
    assert "Up: Goblins" in runners.card.text
    assert not runners.card.button("Attack")


async def test_nor_for_a_table_that_plays_by_the_book(runners, dice):
    await runners.gm.type("encounter start", foes="an ogre", who="Esk")
    await runners.esk.press("Fight")
    dice.load(20, 1)
    await runners.esk.press("Roll")
    assert runners.card.button("End turn")
    assert not runners.card.button("Attack")
    assert "Roll attacks as you usually do" in runners.card.text


async def drop_goblin_1(game):
    await game.behind_the_screen("Change a group", "Goblins ×3")
    await game.gm.choose("Drop one", "Goblin 1")


def naming(foe):
    """Give each way in which a command can name a foe."""
    return [
        ("combat attack", {"attacker": foe, "target": "Esk", "ac": 10}),
        ("combat attack", {"attacker": "Esk", "target": foe}),
        ("combat contest", {"kind": "tumble", "actor": foe, "defender": "Esk"}),
        ("combat contest", {"kind": "tumble", "actor": "Esk", "defender": foe}),
        ("combat wound", {"who": foe}),
    ]


async def test_a_goblin_that_is_not_there_is_refused_with_the_names_of_those_who_are(runners, dice):
    await esk_is_up(runners, dice, "3 goblins")
    for command, options in naming("goblin 9"):
        answer = await runners.gm.type(command, **options)
        assert "Goblin 9 is not among" in answer.private
        assert ("Goblin 1, Goblin 2 or Goblin 3" in answer.private, answer.public) == (True, "")


async def test_a_dropped_goblin_neither_attacks_nor_is_attacked(runners, dice):
    await esk_is_up(runners, dice, "3 goblins")
    await drop_goblin_1(runners)
    for command, options in naming("goblin 1"):
        answer = await runners.gm.type(command, **options)
        assert ("Goblin 1 has been dropped" in answer.private, answer.public) == (True, "")
    assert (
        "Esk attacks Goblin 3"
        in (await runners.esk.type("combat attack", target="goblin 3")).public
    )
    assert "attacks Goblin 2" in (await runners.esk.type("combat attack", target="goblin")).public


@pytest.mark.parametrize("ended", [False, True])
async def test_a_wound_is_on_the_goblin_that_was_named_and_no_other(runners, dice, ended):
    await esk_is_up(runners, dice, "3 goblins")
    if ended:
        await runners.gm.type("scene end")
    await runners.gm.type("combat wound", who="goblin 2")
    await runners.gm.type("combat wound", who="goblin", dc=9)  # it means the wounded one
    foes = (await runners.scene()).roster.standing
    assert {foe.name: bool(foe.wound) for foe in foes} == {
        "Goblin 1": False,
        "Goblin 2": True,
        "Goblin 3": False,
    }
    assert "Goblin 2" in runners.card.text


async def test_a_player_who_names_a_hidden_foe_is_answered_as_if_there_were_none(runners, dice):
    await runners.gm.type("foe add", name="Grukk", cr="3")
    answers = []
    for foes in ({"foes": "3 goblins"}, {"foes": "7 goblins", "hidden": "4 goblins, a spy, Grukk"}):
        await runners.gm.type("encounter start", **foes)
        for target in ("goblin 4", "goblin b1", "spy", "spy 7", "Grukk", "gru"):
            if "spy" in target:  # the bestiary has one, so this attack is made
                dice.load(2)
            answer = await runners.esk.type("combat attack", target=target)
            answers.append((answer.private, answer.public))
        await runners.gm.type("scene end")
    assert answers[:6] == answers[6:]
    assert "Goblin 1, Goblin 2 or Goblin 3." in answers[6][0]


async def test_a_battle_leaves_the_foes_of_the_fight_that_it_paused_as_they_were(runners, dice):
    await esk_is_up(runners, dice, "3 goblins")
    await drop_goblin_1(runners)
    await runners.gm.type("combat wound", who="goblin 3")
    await runners.gm.type("battle start", foes="30 goblins")
    await runners.esk.type("chase footrace")
    assert "30 goblins" in runners.card.text
    await runners.behind_the_screen("Change the chase", "Call it: the quarry is caught")
    await runners.gm.type("scene end")
    assert "**Goblin 3** · old wound" in runners.card.text
    for target, told in (("goblin 1", "dropped"), ("goblin 9", "name Goblin 2 or Goblin 3.")):
        assert told in (await runners.esk.type("combat attack", target=target)).private


async def test_a_door_needs_no_owner(runners):
    told = (await runners.gm.type("combat object", items="door", damage=9, hp=18)).public
    assert "The door has **9** of 18 hit points left.\n-# It takes 9 damage." in told
