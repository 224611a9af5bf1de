"""The real process, under races and kills."""

import asyncio

from tests import sample

GM = 1
PLAYERS = ALDRIC, BRENNA, CORIN, DELLA, ESK = range(11, 16)


async def propose(discord):
    await discord.type(GM, "campaign start", name="The Goblin Road")
    for user, (name, hp) in zip(PLAYERS, sample.PARTY.items(), strict=True):
        await discord.type(user, "party add", name=name, level=1, hp=hp)
    await discord.type(GM, "escape propose", foes="4 goblins")


async def kill(process):
    process.kill()
    await process.communicate()


async def test_five_simultaneous_votes_all_count_and_the_card_ends_up_current(host, discord):
    process = await host.start()
    await propose(discord)
    discord.latency = 0.15
    for _ in range(3):
        answers = await asyncio.gather(*(discord.press(user, "Flee") for user in PLAYERS))
        assert {answer["type"] for answer in answers} <= {6, 7}  # nobody was refused
        await discord.until(lambda: "The party flees" in discord.card_text)
        await asyncio.sleep(3 * discord.latency)  # time for a late edit to do its harm
        assert "The party flees" in discord.card_text
        await discord.type(GM, "scene end")
        await discord.until(lambda: "called off" in discord.card_text)
        await discord.type(GM, "escape propose")
    process.terminate()
    assert "Traceback" not in (await host.finish(process))[1]


async def test_a_slow_edit_cannot_land_on_top_of_newer_ones(host, discord):
    await host.start()
    await propose(discord)
    discord.hold_next_answer = True
    slow = asyncio.create_task(discord.press(ALDRIC, "Flee"))
    await discord.held.wait()
    await asyncio.gather(*(discord.press(user, "Flee") for user in PLAYERS[1:]))
    discord.release.set()
    await slow
    await discord.until(lambda: "The party flees" in discord.card_text)


async def test_after_a_kill_the_old_buttons_and_an_open_form_still_work(host, discord):
    process = await host.start()
    await propose(discord)
    for user in PLAYERS:
        await discord.press(user, "Flee")
    opened = await discord.press(ALDRIC, "Brave")
    await kill(process)

    await host.start()
    await discord.submit(ALDRIC, opened, words="Still here")
    await discord.submit(BRENNA, await discord.press(BRENNA, "Brave"))
    await discord.until(lambda: "✅ **Brenna** 10/11 HP ✨" in discord.card_text)
    assert "✅ **Aldric** 11/12 HP ✨" in discord.card_text


async def test_a_vote_committed_but_never_shown_is_painted_at_the_next_start(host, discord):
    process = await host.start()
    await propose(discord)
    discord.hold_next_answer = True
    pressing = asyncio.create_task(discord.press(ESK, "Stand"))
    await discord.held.wait()
    await kill(process)
    pressing.cancel()
    assert "stands" not in discord.card_text

    await host.start()
    await discord.until(lambda: "**Esk** 1/12 HP · stands" in discord.card_text)


async def test_simultaneous_rolls_each_count_once_and_a_race_outlives_a_kill(host, discord):
    process = await host.start()
    await propose(discord)
    await discord.type(GM, "scene end")
    await discord.type(GM, "chase footrace", gap=500, escape_at=0)
    discord.latency = 0.1
    await asyncio.gather(*(discord.press(user, "Roll") for user in (ALDRIC, BRENNA, DELLA) * 2))
    await discord.until(lambda: discord.card_text.count("🎲") == 3)
    await kill(process)

    await host.start()
    await discord.press(ESK, "Roll")
    await discord.until(lambda: "Footrace: round 2" in discord.card_text)
    assert discord.card_text.count("wind 9") == 4
