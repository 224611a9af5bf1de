"""The `rearguard` command. Each subcommand imports only what it uses, so that it starts quickly."""

import argparse
import contextlib
import importlib.util
import logging
import signal
import sys
from collections.abc import Awaitable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

from bot import config
from bot.config import Config, ConfigError, StartError
from bot.logs import DiscreetFormatter
from bot.store import file, reshard


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _parser().parse_args(argv)
    handler, formatter = logging.StreamHandler(), DiscreetFormatter()
    handler.setFormatter(formatter)
    logging.basicConfig(handlers=[handler])
    try:
        settings = config.load(getattr(arguments, "config", None))
        path = settings.database
        match arguments.command:
            case "check":
                settings.token()
                state = "is sound" if file.check(path) else "will be created at the first start"
                print(f"The config is valid, a token is set, and the database at {path} {state}.")
            case "backup":
                file.back_up(path, arguments.file)
                print(f"Copied the database at {path} to {arguments.file}.")
            case "restore":
                kept = file.restore(path, arguments.file)
                done = f"Restored {path} from {arguments.file}."
                print(f"{done} What it held is in {kept}." if kept else done)
            case "hand-over":
                file.hand_over(path)
                print(
                    f"The next bot to start takes over {path}. Invite it to each server within"
                    " 30 days of that, or the server's campaigns will be erased."
                )
            case "reshard":
                _reshard(arguments.databases, [config.load(each) for each in arguments.to])
            case "sheet":
                _sheet(arguments.file)
            case "practice":
                _practice(arguments.port)
            case _:
                formatter.token = settings.token()
                from bot import host

                _run_until_terminated(host.run(settings))
    except (ConfigError, file.DatabaseError, StartError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        pass


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        # Without a default, it can come before or after the subcommand.
        default=argparse.SUPPRESS,
        help="the config file (default: config.toml, which need not exist)",
    )
    parser = argparse.ArgumentParser(
        "rearguard", description="With no command, run the bot on Discord.", parents=[shared]
    )
    parser.add_argument("--version", action="version", version=version("rearguard"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    command = partial(commands.add_parser, parents=[shared])
    command("check", help="validate the config and database without connecting")
    command("hand-over", help="let another Discord application use the database")
    for name, does in {
        "sheet": "print what /party import would read from a file, as JSON",
        "backup": "copy the database to a new file, even while the bot runs",
        "restore": "put a backup in the database's place, while the bot is stopped",
    }.items():
        command(name, help=does).add_argument("file", type=Path, metavar="FILE")
    sharing = command("reshard", help="share the servers out among new databases")
    sharing.add_argument(
        "databases", type=Path, nargs="+", metavar="DATABASE", help="every old one"
    )
    sharing.add_argument(
        "--to", type=Path, nargs="+", required=True, metavar="CONFIG", help="each new process's"
    )
    practice = command("practice", help="play in your browser, with no Discord account")
    practice.add_argument(
        "--port", type=int, default=0, help="the local port (default: any free one)"
    )
    return parser


def _reshard(old: Sequence[Path], new: Sequence[Config]) -> None:
    count = new[0].discord.shard_count or 0
    shards = {one.database.resolve(): one.discord.shard_ids or range(count) for one in new}
    if not count or any(one.discord.shard_count != count for one in new):
        raise ConfigError("Each new config needs the same `shard_count`.")
    if len(shards) < len(new):
        raise ConfigError("Each new config needs a database `path` of its own.")
    if sorted(shard for ids in shards.values() for shard in ids) != list(range(count)):
        raise ConfigError(f"The new configs' `shard_ids` must name each of 0 to {count - 1} once.")
    for path, servers in reshard.reshard(old, shards, count).items():
        print(f"{path} now has {servers} of the servers.")
    print("Erasure will not reach the old databases, so delete them once the new ones are running.")


def _sheet(path: Path) -> None:
    from bot.rules.refusal import Refusal
    from bot.sheets import report

    try:
        sheets = report.of_file(path)
    except OSError as error:
        sys.exit(f"Cannot read {path}: {error.strerror}.")
    except Refusal as refusal:
        sys.exit(str(refusal))
    print(sheets)


def _practice(port: int) -> None:
    if not all(map(importlib.util.find_spec, ("simcord", "markdown_it"))):
        sys.exit(
            'The practice table needs an extra, so run `pip install ".[practice]"` in the checkout.'
        )
    # Importing simcord builds a throwaway client, whose warnings would only puzzle a newcomer.
    logging.getLogger("discord").setLevel(logging.ERROR)
    from bot import practice

    _run_until_terminated(practice.serve(port))


def _run_until_terminated(job: Awaitable[None]) -> None:
    """Treat SIGTERM like Ctrl+C, so that the database is closed either way."""
    import asyncio

    async def run() -> None:
        if task := asyncio.current_task():
            with contextlib.suppress(NotImplementedError):  # Windows has no such signal
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await job

    with contextlib.suppress(asyncio.CancelledError):
        asyncio.run(run())
