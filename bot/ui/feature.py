"""The base of every cog, and the decorators that put its handlers behind the error boundary."""

import functools
import inspect
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.bestiary import bestiary
from bot.rules.bestiary import MAX_TYPED
from bot.rules.refusal import Refusal
from bot.table import Table
from bot.table.seat import Seat
from bot.ui.card import Card, Form
from bot.ui.painter import Painter
from bot.ui.press import Press, caller_of
from bot.ui.render import MAX_OPTIONS
from bot.ui.router import Router
from bot.ui.text import length

P = ParamSpec("P")
F = TypeVar("F", bound="Feature")
Method = TypeVar("Method", bound=Callable[..., Awaitable[Card | Form | None]])

Choices = list[app_commands.Choice[str]]


class Feature(commands.Cog):
    def __init__(self, table: Table, router: Router, painter: Painter) -> None:
        self.table = table
        self.router = router
        self.painter = painter
        for name, method in inspect.getmembers(type(self), inspect.iscoroutinefunction):
            for register in getattr(method, "registrations", ()):
                register(router, getattr(self, name))

    async def seat_for_autocomplete(self, interaction: discord.Interaction) -> Seat | None:
        try:
            return await self.table.campaigns.seat(caller_of(interaction))
        except Refusal:
            return None

    async def suggest_foes(self, interaction: discord.Interaction, typed: str) -> Choices:
        seat = await self.seat_for_autocomplete(interaction)
        edition = seat.campaign.settings.edition if seat else "2014"
        return choices(bestiary(edition).complete(typed[:MAX_TYPED]))


def command(
    method: Callable[Concatenate[F, Press, P], Awaitable[Card | Form | None]],
) -> Callable[Concatenate[F, discord.Interaction, P], Coroutine[Any, Any, None]]:
    """Let a slash command take a `Press` and raise refusals, as a button's handler does."""

    @functools.wraps(method)
    async def callback(
        self: F, interaction: discord.Interaction, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        await self.router.answer(interaction, lambda press: method(self, press, *args, **kwargs))

    return callback


def button(route: str) -> Callable[[Method], Method]:
    return _registered(lambda router, handler: router.buttons.update({route: handler}))


def form(route: str) -> Callable[[Method], Method]:
    return _registered(lambda router, handler: router.forms.update({route: handler}))


def remedy(method: Method) -> Method:
    return _registered(lambda router, handler: router.remedies.append(handler))(method)


def choices(texts: Iterable[str]) -> Choices:
    """Offer texts to pick from. Name and value match, as an edited choice sends its name."""
    fitting = [str(text) for text in texts if 0 < length(text) <= 100]
    return [app_commands.Choice(name=text, value=text) for text in fitting[:MAX_OPTIONS]]


def _registered(register: Callable[[Router, Any], None]) -> Callable[[Method], Method]:
    def mark(method: Method) -> Method:
        vars(method).setdefault("registrations", []).append(register)
        return method

    return mark
