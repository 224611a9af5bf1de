"""The optional health and Prometheus endpoints."""

import importlib.util
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from aiohttp import web

from bot.client import Rearguard
from bot.config import MonitoringConfig, StartError
from bot.store import notes
from bot.store.database import Database

_Handler = Callable[[web.Request], Awaitable[web.Response]]
_BUCKETS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 10)


@asynccontextmanager
async def serving(
    client: Rearguard, database: Database, config: MonitoringConfig
) -> AsyncIterator[None]:
    async def health(_: web.Request) -> web.Response:
        if database.failing:  # a host that routes by this may send no write that could show it
            await notes.write(database, "probed", str(database.now()))
        checks = {"connected": client.connected, "writable": not database.failing}
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    app = web.Application()
    app.router.add_get("/health", health)
    app.router.add_get("/metrics", _metrics(client, database))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, config.host, config.port).start()
        except OSError:
            raise StartError(
                f"Cannot listen on port {config.port}, so check `host` and `port` under"
                " [monitoring]."
            ) from None
        yield
    finally:
        await runner.cleanup()


def _metrics(client: Rearguard, database: Database) -> _Handler:
    async def missing(_: web.Request) -> web.Response:
        return web.Response(status=501, text="Install Rearguard with its `metrics` extra.\n")

    if not importlib.util.find_spec("prometheus_client"):
        return missing
    import prometheus_client as prometheus

    presses = prometheus.Histogram(
        "rearguard_press_seconds", "Time to deal with an interaction", ["outcome"], buckets=_BUCKETS
    )
    client.router.observe = lambda outcome, seconds: presses.labels(outcome).observe(seconds)
    gauges: dict[str, tuple[str, Callable[[], float]]] = {
        "connected": ("Whether every shard is connected", lambda: client.connected),
        "servers": ("Servers that this process serves", lambda: len(client.guilds)),
        "database_failing": ("Whether the disk refused the last write", lambda: database.failing),
        "open_transactions": ("Transactions under way", lambda: database.backlog()[0]),
        "cards_behind": ("Cards that wait to be tried again", lambda: len(client.poster.behind)),
    }
    for name, (meaning, read) in gauges.items():
        prometheus.Gauge(f"rearguard_{name}", meaning).set_function(read)

    async def metrics(_: web.Request) -> web.Response:
        headers = {"Content-Type": prometheus.CONTENT_TYPE_LATEST}
        return web.Response(body=prometheus.generate_latest(), headers=headers)

    return metrics
