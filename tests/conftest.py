import gc
import importlib
import logging
import pkgutil
import shutil

import discord
import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite(
    "tests.payloads.limits", "tests.behaviour.driver", "tests.messages", "tests.process.ordeals"
)

import bot
import cogs
from bot.client import Rearguard
from bot.rules.scenes.chase import estimate
from bot.store import file
from bot.store.database import open_database
from bot.table import Table
from bot.ui.posting import poster
from cogs.chase import estimates, race
from tests import sample, simulator, usage
from tests.behaviour.driver import RATES, Game, LoadedDice
from tests.payloads import limits, schema

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of whichever of our modules have been imported. With all
# of them in, a test has the same examples alone as after any other.
for package in (bot, cogs):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
# As in the host, so that the collector does not keep looking through all that has been imported.
gc.freeze()
gc.set_threshold(50_000)
simulator.hasten()


def pytest_configure(config):
    config.pluginmanager.register(usage)
    config.addinivalue_line("markers", "real_estimates: the test reads a race's odds")


def pytest_itemcollected(item):
    # The simulator's five seconds are real ones. It waits out any sleep that is shorter than this.
    item.add_marker(pytest.mark.simcord(settle_timeout=30))


def pytest_collection_modifyitems(items):
    # The real process mostly waits, so its tests go first, while others have work for the cores.
    items.sort(key=lambda item: item.path.parent.name != "process")


def pytest_collection_finish():
    gc.freeze()  # the tests themselves last as long as the modules do


def discord_time():
    """Follow the simulator's clock, which a test can wind on."""
    return discord.utils.utcnow().timestamp()


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    file.upgrade(path := tmp_path_factory.mktemp("empty") / "test.db")
    return path


@pytest.fixture
async def database(tmp_path, empty_database):
    shutil.copy(empty_database, tmp_path)
    async with open_database(tmp_path / "test.db", discord_time) as database:
        yield database


@pytest.fixture
def dice():
    """The table's dice. A test loads them with the faces that it wants next."""
    return LoadedDice()


@pytest.fixture
def rough_estimates(request, monkeypatch):
    """Play a race out once for its odds, where a real card would play it many times."""
    estimates._estimated.cache_clear()  # or a test could be given the figure of the one before
    if not request.node.get_closest_marker("real_estimates"):
        monkeypatch.setattr(estimate, "PLAYS", 1)


@pytest.fixture
def quick_races(rough_estimates, monkeypatch):
    """For when an estimate need not be close, and a picture need only differ as its track does."""
    monkeypatch.setattr(race, "draw", lambda track: repr(track).encode())


@pytest.fixture
def simcord_bot(database, dice):
    return Rearguard(Table(database, dice), RATES)


@pytest.fixture
async def game(simcord_env, database, rough_estimates, caplog, monkeypatch):
    """An empty server. Fails any test that leaves a press unanswered or logs an error."""
    monkeypatch.setattr(poster, "_FIRST_RETRY", 600)  # so that a retry waits for the clock
    await database.across_guilds(simulator.NO_WAITING_FOR_THE_DISK)
    client, tree = simcord_env.bot, simcord_env.bot.tree
    # This is `tree.sync()`, without reading back every command for every test.
    commands = [command.to_dict(tree) for command in tree.get_commands()]
    await client.http.bulk_upsert_global_commands(client.application_id, commands)
    game = Game(simcord_env)
    await simcord_env.settle()
    yield game
    errors = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert len(errors) == game.expected_errors, [r.exc_text or r.message for r in errors]
    for request in simcord_env.http_requests:
        if request.json is not None:
            limits.check_request(request.json)
            schema.validate_once(request.method, request.path, request.json)


@pytest.fixture
async def party(game):
    """A campaign with the sample party in it, mid-fight."""
    await game.campaign(sample.PARTY)
    return game


@pytest.fixture
async def runners(game):
    """A campaign with the sample party in it, unhurt and with full sheets."""
    await game.campaign(sample.SHEETS)
    return game
