"""The practice table: the real cogs on a simulated server, in the browser."""

import tempfile
from pathlib import Path

import simcord

from bot.client import Rearguard
from bot.config import StartError
from bot.practice import rooms, tracker, welcome
from bot.practice.party import SAMPLE_PARTY
from bot.store.database import open_database
from bot.table import Table
from bot.table.dice import FairDice
from bot.table.seat import Caller
from bot.ui.discord import render
from bot.ui.discord.gate import Rates


async def serve(port: int) -> None:
    clock = welcome.Clock()
    with tempfile.TemporaryDirectory(prefix="rearguard-") as folder:
        async with open_database(Path(folder, "practice.db"), clock) as database:
            client = Rearguard(Table(database, FairDice()), Rates(user=10**6, server=10**6))
            async with simcord.run(client, check_errors=False) as server:
                channels, seats = await _set_up(server, client, clock)
                try:
                    async with server.preview(
                        channels[0], viewers=seats, layout="channel", port=port
                    ) as page:
                        rooms.listen(client, page, channels)
                        print(f"Open the practice table at {page.url}", flush=True)
                        print("Press Ctrl+C to stop.", flush=True)
                        await page.wait_closed()
                except (OSError, simcord.SetupError) as error:
                    raise StartError(
                        f"Cannot serve the practice table on port {port}: {error}."
                    ) from None


async def _set_up(
    server: simcord.Env, client: Rearguard, clock: welcome.Clock
) -> tuple[list[simcord.ChannelHandle], list[simcord.MemberActor]]:
    await client.tree.sync()
    welcome.listen(client, clock)
    server.backend.bot_user.name = "Rearguard"
    guild = server.create_guild("Practice")
    channel, second = map(guild.create_text_channel, (rooms.FIRST, rooms.SECOND))
    roles = ["GM", *(f"{character['name']}'s player" for character in SAMPLE_PARTY), "Newcomer"]
    seats = [guild.add_member(server.create_user(role)) for role in roles]
    await server.settle()

    def gm(step: int) -> Caller:
        return Caller(guild.id, channel.id, seats[0].id, interaction=step)

    await client.table.campaigns.start(gm(0), "The Goblin Road", "2014")
    for n, character in enumerate(SAMPLE_PARTY, 1):
        await client.table.parties.add(gm(n), character | {"level": 1, "player": seats[n].id})
    await tracker.post(client, channel.id)
    await client.get_partial_messageable(channel.id).send(view=render.view(welcome.CARD))
    await client.get_partial_messageable(second.id).send(view=render.view(rooms.CARD))
    return [channel, second], seats
