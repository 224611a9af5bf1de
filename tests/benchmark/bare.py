"""The baseline: a discord.py bot that does nothing but repaint a card when it is pressed."""

import os
import sys
from itertools import count

import discord
import yarl
from discord import ui

presses = count()
client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)


@client.event
async def on_interaction(interaction):
    card = ui.LayoutView(timeout=None)
    buttons = ui.ActionRow(ui.Button(label="GM", custom_id="press"))
    card.add_item(ui.Container(ui.TextDisplay(f"Pressed {next(presses)} times"), buttons))
    card.stop()
    answer = interaction.response
    await (answer.edit_message if interaction.message else answer.send_message)(view=card)


if __name__ == "__main__":
    _, discord.http.Route.BASE, gateway = sys.argv
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway)
    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
