"""The practice table: the real cogs on a simulated server, in the browser."""

import tempfile
from pathlib import Path

import discord
import simcord

from bot.client import Rearguard
from bot.rules.entry import Entry
from bot.store.database import open_database
from bot.table import Table
from bot.table.dice import FairDice
from bot.table.seat import Caller
from bot.ui import render
from bot.ui.address import Address, Route
from bot.ui.card import Button, Card, Tone
from bot.ui.gate import Rates
from bot.ui.text import md

SAMPLE_PARTY = (
    Entry(
        name="Aldric",
        hp="12",
        abilities="16 10 14 10 12 14",
        skills="Athletics +5, Perception +3",
        ideal="Nobody gets left behind.",
        flaw="I take every insult as a challenge.",
    ),
    Entry(
        name="Brenna",
        hp="11",
        abilities="14 8 16 10 16 12",
        skills="Athletics +4, Insight +5",
        speed=25,
        trait="I hum hymns when I am afraid.",
    ),
    Entry(
        name="Corin",
        hp="0/9",
        abilities="8 16 12 13 10 15",
        skills="Stealth +7, Deception +4",
        speed=25,
        flaw="I cannot leave a locked box shut.",
    ),
    Entry(
        name="Della",
        hp="8",
        abilities="10 14 14 16 12 8",
        skills="Arcana +5, Perception +3",
        bond="My spellbook was my teacher's, and it is all I have of home.",
    ),
    Entry(
        name="Esk",
        hp="1/12",
        abilities="13 16 14 10 13 8",
        skills="Stealth +5, Survival +3",
        trait="I always know where the way out is.",
    ),
)

_WELCOME = Card(
    [
        md(
            "## The practice table\n"
            "Four goblins have ambushed the party in the forest. **Corin** is down and **Esk** has"
            " 1 HP left. Time to run?\n"
            "1. Press **Propose to flee**. In a real game, someone types `/escape propose`.\n"
            "2. Switch seats with **Viewing as**, at the top, and vote as each player."
            " Or stay in the GM's seat and press **GM** to vote for them all.\n"
            "3. Pick a retreat for everyone. Try **Brave** as Aldric's player, then as Esk's.\n"
            "4. Press **Give chase** on the result, as the GM. Or go straight to **A chase**."
        ),
        md(
            "-# Try `/morale fear` with `an ogre`, or `/party import` with your own sheet."
            " `/help` lists the rest."
            " The Newcomer has no character yet. Nothing here is saved."
        ),
        [
            Button(
                "Propose to flee",
                Address.to(
                    Route.PROPOSE, foes="4 goblins", terrain="forest", stakes="They take the mule"
                ),
                "primary",
            ),
            Button("A chase", Address.to(Route.CHASE, foes="4 goblins", terrain="forest")),
            Button(
                "An encounter", Address.to(Route.FIGHT, foes="an ogre, 2 goblins", terrain="hills")
            ),
        ],
    ],
    Tone.DONE,
)


class PortError(Exception):
    """The page cannot be served on the port that was asked for."""


async def serve(port: int) -> None:
    with tempfile.TemporaryDirectory(prefix="rearguard-") as folder:
        async with open_database(Path(folder, "practice.db"), _simulated_time) as database:
            client = Rearguard(Table(database, FairDice()), Rates(user=10**6, server=10**6))
            async with simcord.run(client, check_errors=False) as server:
                channel, seats = await _lay_table(server, client)
                try:
                    async with server.preview(
                        channel, viewers=seats, layout="channel", port=port
                    ) as page:
                        print(f"Open the practice table at {page.url}", flush=True)
                        print("Press Ctrl+C to stop.", flush=True)
                        await page.wait_closed()
                except (OSError, simcord.SetupError) as error:
                    raise PortError(
                        f"Cannot serve the practice table on port {port}: {error}."
                    ) from None


def _simulated_time() -> float:
    return discord.utils.utcnow().timestamp()


async def _lay_table(
    server: simcord.Env, client: Rearguard
) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    await client.tree.sync()
    server.backend.bot_user.name = "Rearguard"
    guild = server.create_guild("Practice")
    channel = guild.create_text_channel("the-table")
    roles = ["GM", *(f"{character['name']}'s player" for character in SAMPLE_PARTY), "Newcomer"]
    seats = [guild.add_member(server.create_user(role)) for role in roles]
    await server.settle()

    def gm(step: int) -> Caller:
        return Caller(guild.id, channel.id, seats[0].id, interaction=step)

    await client.table.campaigns.start(gm(0), "The Goblin Road", "2014")
    for n, character in enumerate(SAMPLE_PARTY, 1):
        await client.table.parties.add(gm(n), character | {"level": 1, "player": seats[n].id})
    await client.get_partial_messageable(channel.id).send(view=render.view(_WELCOME))
    return channel, seats
