"""Kills at random moments in play. The tests run a few, and the benchmark hundreds."""

import asyncio
import random
import re
from contextlib import suppress

from tests import messages
from tests.process.host import eventually
from tests.process.table import refused

FULL_HP = 999
NO_LIMITS = "[limits]\nuser_per_minute = 1000000\nserver_per_minute = 1000000\n"


async def assert_current(host, table):
    """Have the bot draw the scene again from its database, and compare that with its card.

    The drawing waits its turn behind any paint of a bot that has just started, so the card is read
    as it stood when the new one came.
    """
    await host.until_quiet()
    answer = await table.type(table.gm, "scene show")
    await host.until_quiet()
    note, _, last = table.answer_to(answer).partition("\n")
    if "No scene is running" in note:  # a finished scene is shown privately
        assert table.card_text == last
    else:
        assert table.card["id"] > answer["id"]
        assert messages.text_of(table.card_before) == table.card_text


async def kill_in_play(host, times):
    """Give how many presses were answered, having checked that each was applied exactly once.

    The host must be `watched`.
    """
    discord, chance = host.discord, random.Random(0)
    *tables, wounded = discord.tables
    for table in discord.tables:
        await table.lay()
    await host.until_quiet()
    await wounded.type(wounded.gm, "party edit", character="Esk", hp=f"{FULL_HP}/{FULL_HP}")
    for table in tables:
        await table.play()
    await host.until_quiet()
    answered, wounds = set(), []

    async def play(table):
        while True:
            _, answer, _ = await table.play()
            if answer["type"] in (4, 7) and not refused(answer):
                answered.add(int(answer["id"]))
            await table.until_hung()

    async def wound():
        # Unlike a vote, this would show if it were applied twice.
        for _ in range(3):
            await asyncio.sleep(chance.random() / 10)
            answer = await wounded.type(wounded.gm, "party edit", character="Esk", hp="-1")
            if answer["type"] == 4:  # a deferral promises nothing
                answered.add(int(answer["id"]))

    async def in_full_swing():
        return len(answered) >= before + 2

    for _ in range(times):
        discord.interactions.clear()
        before = len(answered)
        playing = [asyncio.create_task(job) for job in (wound(), *map(play, tables))]
        await eventually(in_full_swing)
        await asyncio.sleep(chance.uniform(0, 0.35))
        await host.kill()
        for task in playing:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
        assert host.query("PRAGMA integrity_check") == [("ok",)]
        assert answered <= {n for (n,) in host.query("SELECT interaction_id FROM journal")}
        await host.start()
        # Discord may send any of them again. Each wound is then applied, but only once.
        for token, sent in list(discord.interactions.items()):
            if sent.table is wounded:
                wounds.append(token)
                await discord.deliver(token)
        await host.until_quiet()
        expected = FULL_HP - len(wounds)
        sheet = await wounded.type(wounded.gm, "party show", character="Esk")
        await host.until_quiet()
        assert re.search(f" {expected}/{FULL_HP} HP", wounded.answer_to(sheet))
        await asyncio.gather(*(assert_current(host, table) for table in tables))
    return len(answered)
