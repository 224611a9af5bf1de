"""Run the bot against Discord, and check that it could run."""

import asyncio
import logging
import sys
from pathlib import Path

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket

from bot.client import PERMISSIONS, Rearguard
from bot.config import Config, DiscordConfig
from bot.store.database import check_database, open_database
from bot.table import Table
from bot.table.dice import FairDice

_LOGIN_SECONDS = 30
# While a thread works out odds, each of a press's dozens of waits lasts this long. Python's 5 ms
# would add up to a quarter of a second.
_THREAD_TURN = 0.0001
_AUTHENTICATION_FAILED = 4004
_REJECTED = "Discord rejected the bot token, so reset it on the Bot page of the developer portal."


class StartError(Exception):
    """The bot could not start or stay connected, in a sentence for the host."""


async def check(config: Config) -> None:
    config.token()
    path = Path(config.storage.path)
    state = "is sound" if await check_database(path) else "will be created at the first start"
    print(f"The config is valid, a token is set, and the database at {path} {state}.")


async def run(config: Config) -> None:
    token = config.token()
    _use_proxies(config.discord)
    sys.setswitchinterval(_THREAD_TURN)
    async with (
        open_database(Path(config.storage.path)) as database,
        Rearguard(Table(database, FairDice())) as client,
    ):
        await _log_in(client, token)
        invite = discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)
        print(f"Invite Rearguard to a server: {invite}", flush=True)
        await _stay_connected(client)


def _use_proxies(config: DiscordConfig) -> None:
    if config.api_url:
        discord.http.Route.BASE = config.api_url.rstrip("/")
    if config.gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway_url)


async def _log_in(client: Rearguard, token: str) -> None:
    try:
        async with asyncio.timeout(_LOGIN_SECONDS):
            await client.login(token)
    except discord.LoginFailure:
        raise StartError(_REJECTED) from None
    except discord.HTTPException as error:
        raise StartError(f"Discord refused to start the bot (HTTP {error.status}).") from None
    except (OSError, aiohttp.ClientError):
        raise StartError("Cannot reach Discord, so check the network and any `api_url`.") from None


async def _stay_connected(client: Rearguard) -> None:
    def stop_if_never_connected(record: logging.LogRecord) -> bool:
        # discord.py retries a gateway that it has had, but after a failed first attempt it logs a
        # traceback, sleeps and then crashes. Its log line is the only hook before that.
        if record.exc_info and client.ws is None:
            raise StartError(
                "Cannot reach Discord's gateway, so check the network and any `gateway_url`."
            )
        return True

    logging.getLogger("discord.client").addFilter(stop_if_never_connected)
    try:
        await client.connect()
    except discord.ConnectionClosed as error:
        closed = f"Discord closed the connection for good (code {error.code})."
        raise StartError(_REJECTED if error.code == _AUTHENTICATION_FAILED else closed) from None
