"""Marches, the midday rest and rations through the real cogs."""

import pytest

P, F = 19, 2


@pytest.fixture
async def road(game):
    weak, hardy = ({"hp": "12", "abilities": f"10 10 {con} 10 10 10"} for con in (8, 16))
    await game.campaign({"Ash": weak, "Bo": hardy})
    return game


async def standard(game):
    await game.gm.type("campaign settings")
    return (await game.gm.choose("Presets", "Standard 5e")).private


async def test_a_day_on_the_road_takes_no_press_and_can_be_undone(road):
    await road.gm.type("exhaustion march", hours="8", pace="fast")
    assert "The party covered **30 miles**." in road.card.text
    assert "takes 5 off passive Perception" in road.card.text
    assert "Long rest" in road.card.labels
    await road.gm.type("scene undo")
    assert (await road.party()).get(1).stamina.seconds_today == 0


async def test_a_march_without_its_rest_asks_only_the_weak(road):
    await road.gm.type("exhaustion march", hours="8h", rest=False)
    assert "**Ash** · 4 h (12 miles) done · 8 checks, DC 10 and rising" in road.card.text
    assert road.calls[-1].text == f"<@{road.ash.id}>, push on or stop?"
    await road.ash.press("Stop")
    assert "covered **12 miles**, and some got to 24 miles." in road.card.text


async def test_an_effort_tells_the_cost_with_and_without_the_rest(road):
    await road.gm.type("exhaustion exert", effort="undemanding", duration="6h")
    assert "no checks, and ends with 25% endurance · 4 checks without the rest" in road.card.text
    assert road.card.text.count("without the rest") == 1
    assert "Only a GM" in (await road.ash.press("No midday rest")).private
    await road.gm.press("No midday rest")
    assert "4 h free, then 4 checks" in road.card.text
    assert "no checks with a rest halfway" in road.card.text
    await road.gm.press("Rest halfway")
    await road.behind_the_screen("Push on")
    assert "**Ash** finished" in road.card.text


async def test_kit_is_offered_in_the_heat_and_counts_at_once(road, dice):
    options = {"effort": "demanding", "duration": "90 min", "who": "Ash"}
    await road.gm.type("exhaustion exert", heat=True, rest=False, **options)
    await road.ash.press("Push on")
    await road.ash.press("Kit")
    await road.ash.submit(armour="Metal armour")
    assert "Armour in this heat gives Ash disadvantage" in road.card.text
    dice.load(P, F)
    await road.ash.press("Push on")
    assert (await road.party()).get(1).stamina.exhaustion == 1


async def test_the_standard_preset_and_a_forced_march(road, dice):
    changed = await standard(road)
    assert "- Stamina: House rule → **Standard**" in changed
    assert "- Surprise: Perception → **Standard**" in changed
    await road.gm.type("exhaustion march", hours="10")
    assert "**24 miles** in 8 h, of 30 miles in all." in road.card.text
    assert "**Bo** · Constitution save +3, DC 11, 65% to pass" in road.card.text
    await road.restart()
    dice.load(P, F)
    await road.ash.press("Stop")
    await road.bo.press("Push on until I fail")
    assert "**Ash** stopped after 8 h" in road.card.text
    assert [c.stamina.exhaustion for c in (await road.party()).characters] == [0, 1]


async def test_standard_cold_spares_the_sheltered(road):
    await standard(road)
    await road.gm.type("exhaustion march", hours="2", weather="cold", sheltered="Bo")
    assert "**Bo** · no save this hour" in road.card.text
    assert road.calls[-1].text == f"<@{road.ash.id}>, push on or stop?"
    await road.gm.press("No midday rest")
    assert "no rest" in road.card.text


async def test_half_water_is_a_save_and_its_level_is_on_the_status(road, dice):
    await standard(road)
    await road.gm.type("exhaustion rest", kind="long", food="half", water="half")
    assert "half the food · half the water" in road.card.text
    assert "DC 15" in road.card.text
    assert "roll your Constitution save" in road.calls[-1].text
    dice.load(F, P)
    await road.ash.press("Roll")
    await road.bo.press("Roll")
    status = (await road.gm.type("exhaustion status")).private
    assert (status.count("1 level from hunger or thirst"), "wind" in status) == (1, False)


async def test_hours_that_cannot_be_read_start_nothing(road):
    assert "like 8 or 7h30" in (await road.gm.type("exhaustion march", hours="all day")).private
    assert "Only a GM" in (await road.ash.type("exhaustion march", hours="8")).private


async def test_a_day_in_the_heat_is_demanding_effort(game):
    """Each half is 24 segments of ten minutes, of which Constitution 10 pays for 10."""
    await game.campaign({"Pip": "9/9"})
    await game.gm.type("exhaustion march", hours="8", weather="heat")
    assert "28 checks" in game.card.text
