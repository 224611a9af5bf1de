"""Effects in play: giving them, seeing them, and exactly when they end."""

import pytest


async def on(game, name):
    [character] = [c for c in (await game.party()).characters if c.name == name]
    return [str(effect.term) for effect in character.effects]


async def get_away(game):
    await game.flee()
    for name in ("aldric", "brenna", "corin", "della", "esk"):
        await game.people[name].retreat("Brave")


async def test_a_spell_for_the_party_is_named_and_counted(runners):
    await runners.gm.type("chase evasion", foes="4 goblins")
    assert "**86%** that all get clear" in runners.card.text
    answer = await runners.della.type("party effect", what="pass without trace", who="everyone")
    assert "+10 on Stealth, while Della concentrates" in answer.public
    # Only Brenna, at −1, could miss DC 10, and a 1 + 9 meets it.
    assert "**100%** that all get clear" in runners.card.text
    await runners.behind_the_screen("Stick together")
    await runners.roll(aldric=1)
    assert "1 +0 +10 Pass without Trace = 11" in runners.card.text
    assert "Pass without Trace" in (await runners.aldric.type("party show")).public


async def test_an_effect_is_undone_between_scenes_and_in_them(runners):
    await runners.aldric.type("party effect", what="longstrider")
    assert (await on(runners, "Aldric"), await on(runners, "Esk")) == (["Longstrider"], [])
    await runners.gm.type("scene undo")
    assert await on(runners, "Aldric") == []
    await runners.gm.type("chase evasion", foes="4 goblins")
    await runners.gm.type("party effect", what="bless")
    await runners.gm.type("party effect", what="bless", who="Esk", remove=True)
    assert (await on(runners, "Aldric"), await on(runners, "Esk")) == (["Bless"], [])
    await runners.gm.type("scene undo")
    assert await on(runners, "Esk") == ["Bless"]


async def test_an_escape_ends_minutes_and_concentration_and_names_them(runners):
    await runners.della.type("party effect", what="pass without trace", who="Aldric, Esk")
    for what in ("bless", "longstrider", "prone", "Omen: +1 checks"):
        await runners.gm.type("party effect", what=what, who="Aldric")
    await get_away(runners)
    assert await on(runners, "Aldric") == ["Longstrider", "Omen"]
    assert "**Pass without Trace**: ends for Aldric and Esk" in runners.card.text
    assert "**Bless**: ends for Aldric" in runners.card.text

    await runners.gm.press("Give chase", on=runners.card)
    await runners.gm.press("Evasion")
    assert await on(runners, "Aldric") == ["Longstrider", "Omen"]
    await runners.behind_the_screen("Change the chase", "Call it: the quarry gets away")
    assert await on(runners, "Aldric") == ["Longstrider"]
    assert "**Omen**: ends for Aldric" in runners.card.text
    await runners.gm.type("scene undo")
    assert await on(runners, "Aldric") == ["Longstrider", "Omen"]


@pytest.mark.parametrize(("foes", "left"), [("3 goblins", ["Omen"]), ("a wolf", [])])
async def test_a_scenes_effect_does_not_pass_to_another_story(runners, foes, left):
    await runners.gm.type("party effect", what="Omen: +1 checks")
    await get_away(runners)
    await runners.gm.type("chase evasion", foes=foes)
    assert await on(runners, "Aldric") == left


async def test_a_short_scene_does_not_end_a_scenes_effect(runners):
    await runners.gm.type("party effect", what="Omen: +1 checks")
    await runners.gm.type("check group", skill="Stealth 10")
    await runners.behind_the_screen("Roll for everyone left")
    assert await on(runners, "Aldric") == ["Omen"]


@pytest.mark.parametrize(("rest", "left"), [("breather", "CDE"), ("short", "DE"), ("long", "E")])
async def test_each_rest_ends_its_own(runners, rest, left):
    spans = ("scene", "any rest", "short rest", "long rest", "for ever")
    for name, until in zip("ABCDE", spans, strict=True):
        await runners.aldric.type("party effect", what=f"{name}: +1 saves", until=until)
    await runners.gm.type("exhaustion rest", kind=rest)
    assert "".join(await on(runners, "Aldric")) == left


@pytest.mark.parametrize("how", ["falls", "is hurt", "casts another", "lets go", "leaves"])
async def test_concentration_is_lost(runners, how):
    await runners.gm.type("party effect", what="bless", who="Aldric, Della", caster="Della")
    if how == "falls":
        await runners.della.type("party edit", hp="0")
    elif how == "is hurt":
        await runners.gm.type("check save", skill="Con save 40", failure="8", who="Della")
        await runners.della.press("Roll")
    elif how == "casts another":
        await runners.della.type("party effect", what="haste", who="Esk")
    elif how == "lets go":
        await runners.della.type("party show", character="Della")
        await runners.della.choose("End an effect", "Bless")
    else:
        await runners.della.type("party remove")
        await runners.della.press("Remove Della")
    assert await on(runners, "Aldric") == []


async def test_guidance_is_good_for_one_check(runners, dice):
    await runners.aldric.type("party effect", what="guidance")
    await runners.aldric.type("check one", skill="Stealth 10")
    dice.load(7, 3)
    await runners.aldric.press("Roll")
    assert "7 +0 +3 Guidance = 10" in runners.card.text
    assert await on(runners, "Aldric") == []


async def test_a_player_ends_only_their_own_and_cannot_touch_foes(runners):
    await runners.gm.type("chase footrace", foes="2 goblins")
    await runners.gm.type("party effect", what="poisoned")
    refused = await runners.esk.type("party effect", what="poisoned", who="Aldric", remove=True)
    assert "Only Aldric's player" in refused.private
    await runners.esk.type("party effect", what="poisoned", remove=True)
    assert (await on(runners, "Aldric"), await on(runners, "Esk")) == (["poisoned"], [])
    assert (
        "no character"
        in (await runners.esk.type("party effect", what="slow", who="goblin 2")).private
    )


async def test_the_gms_panel_gives_a_foe_an_effect(runners):
    await runners.gm.type("chase footrace", foes="2 goblins")
    await runners.behind_the_screen("Effect")
    assert "“wings”" in (await runners.gm.submit(what="+2 wings", who="goblin 2")).private
    await runners.gm.press("Try again")
    await runners.gm.submit(what="speed -10")
    scene = await runners.scene()
    assert [foe.pace(scene.settings) for foe in scene.roster.foes] == [30, 20]


async def test_there_is_a_limit(runners):
    for n in range(13):
        answer = await runners.aldric.type("party effect", what=f"Charm {n}: +1 saves")
    assert "12 effects" in answer.private
    assert len(await on(runners, "Aldric")) == 12


async def test_features_are_typed_or_ticked(runners, dice):
    await runners.gm.type("party add", name="Pip", level=1, hp="8", features="lucky", initiative=7)
    assert "initiative +7" in runners.gm.last.private
    await runners.aldric.type("party edit", features="noisy armour", initiative=2)
    await runners.aldric.press("Features")
    await runners.aldric.submit(features="Brave", initiative="")
    aldric = (await runners.party()).get(1)
    assert (aldric.features, aldric.initiative) == (("brave", "noisy_armour"), None)
    await runners.aldric.type("check one", skill="Stealth 10")
    assert "disadvantage: noisy armour" in runners.card.text


async def test_a_player_takes_advantage_with_a_reason(runners, dice):
    await runners.aldric.type("check one", skill="Stealth 10")
    await runners.aldric.press("More")
    dice.load(3, 15)
    await runners.aldric.submit(bonus="advantage: thick fog")
    assert "= 15 vs 10 ✓ (advantage: thick fog)" in runners.card.text


async def test_a_save_has_a_price(runners, dice):
    await runners.gm.type(
        "check save", skill="Con save", dc=12, failure="2d6, poisoned", success="half",
        who="Aldric, Della", about="Spores",
    )  # fmt: skip
    dice.load(9, 10, 3, 4)  # both have +2
    await runners.behind_the_screen("Roll for everyone left")
    vitals = await runners.vitals()
    assert (vitals["Aldric"][0], vitals["Della"][0], vitals["Esk"][0]) == (5, 5, 12)
    assert (await on(runners, "Aldric"), await on(runners, "Della")) == (["poisoned"], [])


async def test_a_dragons_presence_is_recovered_from_with_its_own_save(runners):
    await runners.gm.type("party edit", character="Esk", features="fearless")
    await runners.gm.type("morale fear", foes="a goblin", dc=19, save="Wisdom")
    assert "Immune to fear: Esk" in runners.card.text
    await runners.roll(aldric=17, brenna=16, corin=20, della=20)  # +1, +3, +0 and +1
    assert [await on(runners, name) for name in ("Aldric", "Brenna")] == [
        ["frightened of the goblin"],
        [],
    ]
    await runners.aldric.press("Recovery saves")
    assert "DC 19" in runners.card.text
    assert "Wisdom save +1" in runners.card.text


@pytest.mark.parametrize("mended", ["rallied", "calmed", "rested"])
async def test_a_retainer_stays_broken(runners, dice, mended):
    await runners.gm.type("party add", name="Dob", level=1, hp="6", morale=7)
    dice.load(4, 4)
    await runners.gm.type("morale check", foes="retainers")
    assert await on(runners, "Dob") == ["broken"]
    await runners.gm.type("chase pursuit", foes="a goblin")
    assert "left behind: Dob" in runners.card.text
    await runners.gm.type("scene end")
    if mended == "rallied":
        dice.load(4, 3)
        await runners.gm.type("morale check", foes="Dob")
    elif mended == "calmed":
        await runners.gm.type("morale recover", calm=True)
    else:
        await runners.gm.type("exhaustion rest", kind="breather")
    assert await on(runners, "Dob") == []


async def test_an_effect_on_one_kind_of_save_names_them_in_the_plural(runners):
    await runners.gm.type("party effect", what="haste", who="Aldric")
    assert "Advantage on Dexterity saves;" in runners.card.text


async def test_a_save_against_being_frightened_is_a_save_against_fear(runners):
    await runners.gm.type("party edit", character="Aldric", features="brave")
    await runners.gm.type("party edit", character="Esk", features="fearless")
    await runners.gm.type("party edit", character="Della", retainer=True)
    who = "Aldric, Della, Esk"
    await runners.gm.type("check save", skill="Wis save 15", failure="frightened", who=who)
    assert "Brave" in runners.card.text
    assert [call.name for call in (await runners.scene()).calls(await runners.party())] == [
        "Aldric"
    ]
    await runners.roll(aldric="total 3")
    [terror] = (await runners.party()).get(1).terrors
    assert (terror.save, terror.dc) == ("wis_save", 15)


async def test_the_fearless_pay_the_rest_of_a_price(runners):
    await runners.gm.type("party edit", character="Esk", features="fearless")
    await runners.gm.type("check save", skill="Wis save 15", failure="3, frightened", who="Esk")
    await runners.roll(esk="total 3")
    assert ((await runners.party()).get(5).hp, await on(runners, "Esk")) == (9, [])


async def test_a_price_that_hinders_is_not_called_a_favour(runners):
    await runners.gm.type("check save", skill="Con save 12", failure="-2 checks")
    assert "Failing costs a hindrance (−2 on checks)." in runners.card.text


async def test_nobody_saves_against_a_fear_that_is_paused(runners):
    await runners.gm.type("party effect", what="frightened", who="Aldric, Esk")
    await runners.esk.type("party effect", what="heroism")
    await runners.gm.type("morale recover")
    assert [call.name for call in (await runners.scene()).calls(await runners.party())] == [
        "Aldric"
    ]


@pytest.mark.parametrize(("edition", "afraid"), [("2014", True), ("2024", False)])
async def test_mindless_rage_pauses_fear_or_ends_it(game, edition, afraid):
    await game.campaign({"Ash": "12"}, edition=edition)
    await game.gm.type("party effect", what="frightened")
    await game.ash.type("party effect", what="mindless rage")
    await game.ash.type("party effect", what="mindless rage", remove=True)
    assert bool((await game.party()).get(1).terrors) is afraid


@pytest.mark.parametrize(
    ("hp", "effect", "holds"),
    [
        ("12", "prone", True),
        ("0", "prone", False),
        ("12", "paralysed", False),
        ("12", "hold person", False),
    ],
)
async def test_danger_sense_is_off_for_the_incapacitated(runners, hp, effect, holds):
    await runners.gm.type("party edit", character="Esk", features="danger sense", hp=hp)
    await runners.gm.type("party effect", what=effect, who="Esk")
    await runners.gm.type("check save", skill="Dex save 12", failure="1", who="Esk")
    assert ("Danger Sense" in runners.card.text) is holds


async def test_features_that_are_given_as_effects_work_at_a_rest(runners):
    await runners.gm.type("exhaustion set", who="Esk", level=2)
    for feature in ("tireless", "resourceful"):
        await runners.esk.type("party effect", what=feature)
    await runners.gm.type("exhaustion rest", kind="short")
    assert (await runners.party()).get(5).stamina.exhaustion == 1
    await runners.gm.type("exhaustion rest", kind="long")
    assert (await runners.party()).get(5).inspiration


@pytest.mark.parametrize(
    ("who", "bonuses"), [("goblin 1", []), ("goblin 2", []), ("goblins", [20])]
)
async def test_a_groups_initiative_counts_only_what_all_of_them_have(runners, who, bonuses):
    await runners.gm.type("encounter start", foes="4 goblins")
    await runners.gm.type("party effect", what="+20 initiative", who=who)
    await runners.gm.type("encounter initiative")
    await runners.behind_the_screen("Roll for everyone left")
    [rolls] = (await runners.scene()).initiative.rolls.values()
    assert [bonus.flat for bonus in rolls[-1].check.bonuses] == bonuses


async def test_the_gm_gives_hidden_foes_an_effect_and_no_player_learns_of_it(runners):
    await runners.gm.type("encounter start", foes="2 goblins", hidden="a goblin, a wolf")
    before = runners.public_text
    for who, names in (("the wolf", "Wolf"), ("hidden goblin", "Goblin")):
        answer = await runners.gm.type("party effect", what="Ash: +3 Stealth", who=who)
        assert f"**Ash** is on {names}" in answer.private
    assert runners.public_text == before
    bearers = [foe for foe in (await runners.scene()).roster.foes if foe.effects]
    assert [foe.status for foe in bearers] == ["hidden", "hidden"]
    guesses = [("bless", "wolf", False), ("Ash", "", True)]
    said = [
        (await runners.esk.type("party effect", what=w, who=n, remove=r)).private
        for w, n, r in guesses
    ]
    assert "Ash** ended" in (await runners.gm.type("party effect", what="Ash", remove=True)).private
    assert said == [
        (await runners.esk.type("party effect", what=w, who=n, remove=r)).private
        for w, n, r in guesses
    ]
    assert runners.public_text == before


async def test_a_name_that_a_foe_in_sight_answers_to_leaves_the_hidden_alone(runners):
    await runners.gm.type("encounter start", foes="2 goblins", hidden="a goblin")
    assert "Slow" in (await runners.gm.type("party effect", what="slow", who="the foes")).public
    foes = (await runners.scene()).roster.foes
    assert {foe.status: foe.has("slow") for foe in foes} == {"standing": True, "hidden": False}


async def test_a_hidden_foe_keeps_an_effect_that_it_was_given_during_a_chase(runners):
    await runners.gm.type("encounter start", foes="a goblin", hidden="a wolf")
    await runners.gm.type("chase evasion")
    await runners.gm.type("party effect", what="longstrider", who="wolf")
    await runners.gm.type("scene end")
    assert (await runners.scene()).roster.foes[-1].has("longstrider")


@pytest.mark.parametrize("who", ["the orcs", "orc 2", "Esk, ogre", "the foes"])
async def test_a_battles_troops_take_no_effect_and_the_gm_is_told_why(runners, who):
    await runners.gm.type("battle start", foes="20 orcs, an ogre")
    refused = await runners.gm.type("party effect", what="slow", who=who)
    assert "only characters can have an effect" in refused.private


async def test_an_escape_names_what_it_ends_on_the_foes_in_sight(runners):
    await runners.set("Escape style", "Flee")
    await runners.gm.type("encounter start", foes="2 goblins", hidden="a wolf")
    for what, who in (("slow", "goblins, wolf"), ("haste", "wolf"), ("poisoned", "goblin 1")):
        await runners.gm.type("party effect", what=what, who=who)
    await runners.gm.type("party effect", what="hunter's mark", who="goblin 2", caster="Esk")
    await runners.flee(foes="", stakes="The cart")
    await runners.gm.press("Use the stakes")
    result = runners.card.text
    assert "**Slow** ended for Goblin 1 and Goblin 2." in result
    assert "**Hunter's Mark** ended for Goblin 2." in result
    assert not any(word in result.lower() for word in ("wolf", "haste", "poisoned"))


async def test_a_caster_ends_their_own_spell_on_a_foe_and_nobody_elses(runners):
    await runners.gm.type("encounter start", foes="2 goblins")
    await runners.gm.type("party effect", what="slow", who="goblin 1", caster="Esk")
    await runners.gm.type("party effect", what="slow", who="goblin 2", caster="Della")
    ended = await runners.esk.type("party effect", what="slow", remove=True)
    assert "**Slow** ended for Goblin 1." in ended.public
    assert [foe.has("slow") for foe in (await runners.scene()).roster.foes] == [False, True]
