"""Time the real process beside a bare bot, on loopback: `python -m tests.benchmark`."""

import asyncio
import random
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median

from bot.rules.abilities import Skill
from tests import messages
from tests.command import REARGUARD
from tests.process.host import Host
from tests.process.stand_in import StandIn

GM = 1
BARE_PRESSES, RUNS = 1000, 30
MOST_FOR_ODDS = 50  # times the bare bot's press

chance = random.Random(0)


@asynccontextmanager
async def running(bare=False):
    with tempfile.TemporaryDirectory() as folder:
        async with StandIn() as discord:
            discord.checking = False
            host = Host(Path(folder), discord)
            baseline = Path(__file__).with_name("bare.py")
            urls = discord.api_url, discord.gateway_url
            host.command = [sys.executable, baseline, *urls] if bare else REARGUARD
            process = await host.start()
            try:
                yield discord
            finally:
                process.terminate()
                await host.finish(process)


async def timed(interaction):
    start = time.perf_counter()
    await interaction
    return 1000 * (time.perf_counter() - start)


def sheet():
    skills = (f"{skill.label} +{chance.randint(2, 8)}" for skill in chance.sample(list(Skill), 4))
    scores = (str(chance.randint(8, 18)) for _ in range(6))
    return {"abilities": " ".join(scores), "skills": ", ".join(skills)}


async def new_sheets(discord, size):
    """Change everyone, so that no answer can come from a cache."""
    for n in range(size):
        await discord.type(GM, "party edit", character=f"C{n}", **sheet())


async def odds(discord):
    answer = await discord.type(GM, "chase odds", foes="4 goblins")
    assert "Best split" in messages.text_of(answer["data"]["components"])


async def footrace(discord):
    await discord.type(GM, "chase footrace", foes="4 goblins", gap=100, terrain="hills")
    # A slow card comes after a deferral.
    await discord.until(lambda: any("Odds: **about" in text for text in discord.texts))


async def with_others_waiting(discord, work):
    """Give the slowest answer to anyone else while some work is under way."""
    busy, waits = asyncio.create_task(work(discord)), []
    while not busy.done():
        waits.append(await timed(discord.type(GM, "campaign show")))
    await busy
    return max(waits)


async def clear(discord):
    await discord.type(GM, "scene end")
    await discord.until(lambda: not any("Odds:" in text for text in discord.texts))
    await asyncio.sleep(0.05)  # for the bot to note where its card is
    discord.messages.clear()


async def measure(discord, size, work):
    alone, others = [], []
    for _ in range(RUNS):
        await new_sheets(discord, size)
        alone.append(await timed(work(discord)))
        await clear(discord)
        await new_sheets(discord, size)
        others.append(await with_others_waiting(discord, work))
        await clear(discord)
    return median(alone), median(others)


async def main():
    async with running(bare=True) as discord:
        await discord.type(GM, "scene show")
        bare = median([await timed(discord.press(GM, "GM")) for _ in range(BARE_PRESSES)])
    print(f"A bare bot's press: {bare:.2f} ms")
    ratios, joined = {}, 0
    async with running() as discord:
        await discord.type(GM, "campaign start", name="Benchmark")
        for size in (8, 12, 20):
            for n in range(joined, size):
                await discord.type(100 + n, "party add", name=f"C{n}", level=1, hp="10")
            joined = size
            for work in (odds, footrace):
                alone, others = await measure(discord, size, work)
                ratios[size, work] = alone / bare
                print(
                    f"{work.__name__}, {size} characters: {alone:.0f} ms ({alone / bare:.0f}×);"
                    f" meanwhile, others wait up to {others:.0f} ms ({others / bare:.0f}×)"
                )
    if ratios[8, odds] >= MOST_FOR_ODDS:
        sys.exit(f"The odds for eight characters took {MOST_FOR_ODDS}× the bare press or more.")


if __name__ == "__main__":
    asyncio.run(main())
