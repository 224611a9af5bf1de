"""Starting, checking and failing, as a host sees them."""

import socket

import pytest

from bot import config
from tests.command import ROOT
from tests.process.payloads import APPLICATION
from tests.process.stand_in import TOKEN

MEMBERS, PRESENCES, MESSAGE_CONTENT = 1 << 1, 1 << 8, 1 << 15
VIEW_CHANNEL, SEND_MESSAGES, ATTACH_FILES, SEND_IN_THREADS = 1 << 10, 1 << 11, 1 << 15, 1 << 38


def assert_one_sentence(result, cause):
    code, output = result
    assert code == 1
    [line] = [line for line in output.splitlines() if not line.startswith("Invite ")]
    assert cause in line
    assert TOKEN not in output


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:  # bound but not listening, so it refuses
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


async def test_one_command_gives_a_working_bot_and_sigterm_stops_it(host, discord):
    process = await host.start()
    assert "escape" in [command["name"] for command in discord.commands]
    assert not discord.gateway.intents & (MEMBERS | PRESENCES | MESSAGE_CONTENT)
    process.terminate()
    code, output = await host.finish(process)
    assert code == 0
    [invite] = output.splitlines()
    assert f"client_id={APPLICATION}" in invite
    assert f"permissions={VIEW_CHANNEL | SEND_MESSAGES | SEND_IN_THREADS | ATTACH_FILES}" in invite
    assert not list(host.folder.glob("*.db-*"))
    assert await host.run("check") == (
        0,
        "The config is valid, a token is set, and the database at rearguard.db is sound.\n",
    )


async def test_cogs_that_are_off_have_no_commands(host, discord):
    host.configure('[cogs]\noff = ["Battle", "/combat"]')
    await host.start()
    names = {command["name"] for command in discord.commands}
    assert ("escape" in names, names & {"battle", "combat"}) == (True, set())


async def test_the_token_can_come_from_the_file_but_the_environment_wins(host):
    host.configure(f'token = "{TOKEN}"')
    assert_one_sentence(await host.run(token="wrong"), "rejected the bot token")
    await host.start(token="")


async def test_the_example_config_passes_check_which_creates_nothing(host):
    example = ROOT / "config.example.toml"
    copy = host.folder / "elsewhere" / "bot.toml"
    copy.parent.mkdir()
    copy.write_text(example.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    for arguments in (("check", "--config", copy), ("--config", copy, "check")):
        code, output = await host.run(*arguments)
        assert code == 0
        assert str(copy.parent / "rearguard.db") in output
    assert list(copy.parent.iterdir()) == [copy]


@pytest.mark.parametrize("command", [(), ("check",)])
async def test_a_missing_token(host, command):
    assert_one_sentence(await host.run(*command, token=""), "No bot token")


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (f'tokn = "{TOKEN}"', "`tokn` is not a setting under [discord] (the nearest is `token`"),
        (f'[storag]\npath = "{TOKEN}"', "the nearest is [storage]"),
        (f'token = ["{TOKEN}"]', "`token` must be in quotes"),
        (f'"{TOKEN}" = 1', "one key is not a setting"),
        ("shard_ids = [0]", "each below `shard_count`"),
        ('shard_count = 2\nshard_ids = ["0"]', "`shard_ids` must be a list"),
        ('[cogs]\noff = ["party"]', "`off` must be a list like"),
        ("[monitoring]\nport = true", "`port` must be a whole number"),
    ],
)
async def test_a_bad_config(host, more, cause):
    host.configure(more)
    with pytest.raises(config.ConfigError) as error:
        config.load(host.folder / "config.toml")
    [line] = str(error.value).splitlines()
    assert cause in line
    assert TOKEN not in line


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (f"token = {TOKEN}", "not valid TOML"),
        ('[storage]\npath = "missing/bot.db"', "its folder is not writable"),
        ('[storage]\npath = "config.toml"', "not a database"),
        ('[storage]\npath = "."', "Cannot use the database"),
    ],
)
async def test_a_bad_config_or_database_stops_the_start(host, more, cause):
    host.configure(more)
    assert_one_sentence(await host.run(), cause)


async def test_a_named_config_must_exist(host):
    assert_one_sentence(
        await host.run("check", "--config", "nope.toml"), "no config file at nope.toml"
    )


async def test_an_unreachable_api(host, closed_port):
    host.configure(api_url=f"http://127.0.0.1:{closed_port}/api/v10")
    assert_one_sentence(await host.run(), "Cannot reach Discord,")


async def test_an_unreachable_gateway(host, closed_port):
    host.configure(gateway_url=f"ws://127.0.0.1:{closed_port}")
    assert_one_sentence(await host.run(), "Cannot reach Discord's gateway")


async def test_a_token_that_the_gateway_rejects(host, discord):
    discord.gateway.refuse = True
    assert_one_sentence(await host.run(), "rejected the bot token")
