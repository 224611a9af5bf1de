"""Make simcord quicker in ways that no test can tell."""

import copy
from types import SimpleNamespace

import simcord
from simcord import components, gateway, results
from simcord.backend import serializers
from simcord.http import router

# Only a power cut could tell, and the tests of the real process keep the real setting.
NO_WAITING_FOR_THE_DISK = "PRAGMA synchronous = OFF"


def _copied(value):
    """Copy JSON, which `deepcopy` takes four times as long over."""
    kind = type(value)
    if kind is dict:
        return {key: _copied(each) for key, each in value.items()}
    if kind is list:
        return [_copied(each) for each in value]
    return value if value is None or kind in (str, int, bool) else copy.deepcopy(value)


def hasten():
    for module in (components, results, serializers):
        module.deepcopy = _copied
    for module in (gateway, router):
        module.copy = SimpleNamespace(deepcopy=_copied, copy=copy.copy)
    # It notices that the bot has gone back to sleep only by looking, every 50 ms.
    simcord.Env._settle_internal.__kwdefaults__["idle"] = 0.005
    simcord.Env.settle.__defaults__ = (None, 0.005)
