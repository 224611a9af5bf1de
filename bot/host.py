"""Run the bot against Discord."""

import asyncio
import gc
import hashlib
import json
import logging
import sys
from contextlib import AsyncExitStack

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket

from bot import logins
from bot.client import PERMISSIONS, Rearguard
from bot.config import Config, DiscordConfig, StartError
from bot.store import file, guilds, notes
from bot.store.database import Database, open_database
from bot.store.reshard import shard_of
from bot.table import Table
from bot.table.dice import FairDice
from bot.ui.discord.gate import Rates

_LOGIN_SECONDS = 30
# A busy thread gives way after this many seconds, so presses do not wait Python's usual 5 ms.
_SWITCH_INTERVAL = 0.0001
# The presses in flight hold tens of thousands of objects, and free them without the collector.
# At the default of 700 it would spend a fifth of a busy bot's time looking through them.
_COLLECT_AFTER = 50_000
_AUTHENTICATION_FAILED, _SHARDING_REQUIRED = 4004, 4011
_REJECTED = "Discord rejected the bot token, so reset it on the Bot page of the developer portal."
_CLOSED = {
    _AUTHENTICATION_FAILED: _REJECTED,
    _SHARDING_REQUIRED: "Discord needs more shards for this many servers, so raise `shard_count`.",
}


async def run(config: Config) -> None:
    token, ours = config.token(), config.discord
    _use_proxies(ours)
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.set_threshold(_COLLECT_AFTER)
    async with AsyncExitStack() as held:
        database = await held.enter_async_context(open_database(config.database))
        await _require_our_servers(database, ours)
        rates = Rates(config.limits.user_per_minute, config.limits.server_per_minute)
        client = Rearguard(Table(database, FairDice()), rates, config.cogs.off)
        await held.enter_async_context(client)
        if config.monitoring.port:
            from bot import monitoring  # most hosts need not load a web server

            await held.enter_async_context(monitoring.serving(client, database, config.monitoring))
        identity = f"{token} {ours.api_url} {ours.gateway_url}"
        turn = await logins.wait_to_log_in(database, identity, ours.shard_count, ours.shard_ids)

        @client.listen()
        async def on_shard_connect(_: int) -> None:
            await logins.succeeded(database, turn, client.shard_count or 1)

        await _log_in(client, database, token, ours)
        invite = discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)
        print(f"Invite Rearguard to a server: {invite}", flush=True)
        # Nothing loaded so far will ever be freed, so collections need not stop to look at it.
        gc.freeze()
        await _stay_connected(client)


def _use_proxies(config: DiscordConfig) -> None:
    if config.api_url:
        discord.http.Route.BASE = config.api_url.rstrip("/")
    if config.gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway_url)


async def _require_our_servers(database: Database, config: DiscordConfig) -> None:
    """Refuse another process's servers, which would seem to have left and so be erased."""
    if config.shard_ids and config.shard_count:
        shards = {shard_of(guild, config.shard_count) for guild in await guilds.every(database)}
        if not shards <= set(config.shard_ids):
            raise StartError(
                "The database has servers of other shards, so run `rearguard reshard`."
            )


async def _require_our_database(database: Database, application: str) -> None:
    """Refuse another bot's servers, for the same reason."""
    owner = await notes.read(database, file.APPLICATION)
    if owner == application:
        return
    if owner and await guilds.every(database):
        raise StartError(
            f"The database belongs to another bot (application {owner}), so use that bot's token,"
            " or run `rearguard hand-over` to move its campaigns to this one."
        )
    await notes.write(database, file.APPLICATION, application)


async def _log_in(client: Rearguard, database: Database, token: str, config: DiscordConfig) -> None:
    try:
        async with asyncio.timeout(_LOGIN_SECONDS):
            await client.login(token)
            await _require_our_database(database, str(client.application_id))
            await _sync_if_changed(client, database)
            # If discord.py asked this itself, it would then ignore `gateway_url`.
            client.shard_count = config.shard_count or (await client.http.get_bot_gateway())[0]
            client.shard_ids = config.shard_ids
    except discord.LoginFailure:
        raise StartError(_REJECTED) from None
    except discord.HTTPException as error:
        raise StartError(_refusal(error).replace(token, "…")) from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise StartError(_untrusted(error)) from None
    except (OSError, aiohttp.ClientError, discord.RateLimited, discord.GatewayNotFound):
        raise StartError("Cannot reach Discord, so check the network and any `api_url`.") from None


def _refusal(error: discord.HTTPException) -> str:
    if isinstance(error, discord.app_commands.CommandSyncFailure):
        said = str(error)  # which names the commands and options that Discord only numbers
    else:
        said = f"Discord refused to start the bot (HTTP {error.status})"
        if error.code:  # without one, the text may be a proxy's whole page
            said += f": {error.text}"
    return "; ".join(line.strip().rstrip(".") for line in said.splitlines()) + "."


def _untrusted(error: aiohttp.ClientConnectorCertificateError) -> str:
    why = str(getattr(error.certificate_error, "verify_message", "not trusted")).rstrip(".")
    return (
        f"Cannot verify the TLS certificate of {error.host} ({why}): on macOS, run"
        " `Install Certificates.command` in Python's folder under Applications, and elsewhere"
        " check the clock and the system's CA certificates."
    )


async def _sync_if_changed(client: Rearguard, database: Database) -> None:
    commands = [command.to_dict(client.tree) for command in client.tree.get_commands()]
    described = json.dumps([client.application_id, commands], sort_keys=True)
    digest = hashlib.sha256(described.encode()).hexdigest()
    if await notes.read(database, "commands") == digest:
        # Any other program that has used the token may have put its own in their place.
        listed = await client.http.get_global_commands(client.application_id or 0)
        if {each["name"] for each in listed} == {each["name"] for each in commands}:
            return
    await client.tree.sync()
    await notes.write(database, "commands", digest)


async def _stay_connected(client: Rearguard) -> None:
    def stop_if_never_connected(record: logging.LogRecord) -> bool:
        # discord.py tries a first gateway again every five seconds for ever. Its log line is the
        # only hook, and leaving lets the next start back off.
        if record.exc_info and not client.shards:
            if isinstance(error := record.exc_info[1], aiohttp.ClientConnectorCertificateError):
                raise StartError(_untrusted(error))
            raise StartError(
                "Cannot reach Discord's gateway, so check the network and any `gateway_url`."
            )
        return True

    logging.getLogger("discord.shard").addFilter(stop_if_never_connected)
    try:
        await client.connect()
    except discord.ConnectionClosed as error:
        closed = f"Discord closed the connection for good (code {error.code})."
        raise StartError(_CLOSED.get(error.code, closed)) from None
