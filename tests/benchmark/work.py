"""The slowest things that one table can ask for, and how long the others wait meanwhile."""

import asyncio
import json
import random
from statistics import median

from bot.rules.abilities import Skill
from tests.benchmark.bench import running, timed
from tests.process.ordeals import NO_LIMITS

RUNS, BARE_PRESSES = 15, 100
EFFECTS = ("longstrider", "+d4 checks", "advantage on Stealth")  # which everyone has

chance = random.Random(0)


def sheet():
    skills = (f"{skill.label} +{chance.randint(2, 8)}" for skill in chance.sample(list(Skill), 4))
    scores = (str(chance.randint(8, 18)) for _ in range(6))
    return {"abilities": " ".join(scores), "skills": ", ".join(skills)}


async def new_sheets(table, size):
    """Change everyone, so that no answer can come from a cache."""
    for n in range(size):
        await table.type(table.gm, "party edit", character=f"C{n}", **sheet())


async def odds(table, foes="4 goblins"):
    answer = await table.type(table.gm, "chase odds", foes=foes)
    await table.until(lambda: "Best split" in table.answer_to(answer))
    return table.answer_to(answer)


async def exact_odds(table):
    """Shriekers cannot move, so no race is played out."""
    assert "Footrace" not in await odds(table, "4 shriekers")


async def race(table, kind, **options):
    await table.type(table.gm, f"chase {kind}", foes="4 goblins", terrain="hills", **options)
    # A slow card comes after a deferral.
    await table.until(lambda: any("%" in text and "Gap:" in text for text in table.texts))


async def footrace(table):
    await race(table, "footrace", gap=100)


async def dash(table):
    await race(table, "dash", gap=100)


async def overland(table):
    await race(table, "overland")


async def with_others_waiting(table, work):
    """Give the slowest answer to anyone else while some work is under way."""
    other = table.discord.tables[1]
    busy, waits = asyncio.create_task(work(table)), []
    while not busy.done():
        waits.append(await timed(other.type(other.gm, "campaign show")))
    await busy
    return max(waits)


async def clear(table):
    await table.type(table.gm, "scene end")
    await table.until(lambda: not any("Gap:" in text for text in table.texts))
    await asyncio.sleep(0.05)  # for the bot to note where its card is
    table.messages.clear()


async def measure(table, size, work, bare_table):
    """Give the medians of a bare press in ms, and of the work and the others' wait in those."""
    runs = []
    for _ in range(RUNS):
        await new_sheets(table, size)
        bare = median([await timed(bare_table.play()) for _ in range(BARE_PRESSES)])
        alone = await timed(work(table))
        await clear(table)
        await new_sheets(table, size)
        runs.append((bare, alone / bare, await with_others_waiting(table, work) / bare))
        await clear(table)
    return map(median, zip(*runs, strict=True))


async def upload(table):
    """Import 8 MB of JSON, nearly all of it small objects."""
    item = {"name": "Rope", "type": "loot", "system": {"description": {"value": "x" * 60}}}
    scores = {name: {"value": 10} for name in ("str", "dex", "con", "int", "wis", "cha")}
    padding = [item] * (8 * 2**20 // len(json.dumps(item) + ", ") - 10)
    actor = {
        "name": "Big",
        "type": "character",
        "system": {"abilities": scores, "attributes": {}, "skills": {}},
        "items": [],
        "flags": padding,
    }
    table.messages.clear()
    await table.type(
        table.gm, "party import", file=await asyncio.to_thread(lambda: json.dumps(actor).encode())
    )
    await table.until(lambda: any("Import from" in text for text in table.texts))


async def slow_work():
    async with running(bare=True) as baseline, running(2, config=NO_LIMITS) as host:
        [bare_table] = baseline.discord.tables
        await bare_table.play()
        table, other = host.discord.tables
        await other.lay()
        await table.type(table.gm, "campaign start", name="Benchmark")
        joined = 0
        races = (footrace, dash, overland)
        for size, works in {
            8: (odds, exact_odds, *races, upload),
            12: (odds,),
            20: (odds, *races),
        }.items():
            for n in range(joined, size):
                await table.type(100 + n, "party add", name=f"C{n}", level=1, hp="10")
            for effect in EFFECTS:
                await table.type(table.gm, "party effect", what=effect, until="for ever")
            joined = size
            for work in works:
                bare, alone, others = await measure(table, size, work, bare_table)
                print(
                    f"{work.__name__}, {size} characters: {alone:.0f}× a bare press of"
                    f" {bare:.2f} ms; meanwhile, others wait up to {others:.0f}×"
                )
