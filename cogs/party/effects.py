"""Giving and ending effects: the work of `/party effect`, the GM's form, and the card."""

import zlib
from collections.abc import Mapping

import discord

from bot.parsing import affecting
from bot.parsing.affecting import Asked
from bot.rules.creatures.character import MAX_NAME, Character, Party
from bot.rules.effects.book import BOOK
from bot.rules.effects.effect import Effect, distinct
from bot.rules.refusal import Refusal
from bot.rules.scenes.affecting import Affect, Affected, AffectReason, ended_by
from bot.rules.scenes.aside.enchanting import Enchanting
from bot.rules.typed import effects, names
from bot.ui.address import Address
from bot.ui.card import Block, Form, Menu, Option, PickField, TextField, TickField, say
from bot.ui.cards import conditions
from bot.ui.cards.aside import AsideView
from bot.ui.cards.view import Context, Recap
from bot.ui.discord.feature import Choices, Feature, choices
from bot.ui.discord.press import Press
from bot.ui.text import Markdown, lines, md, titled

END = "end_effect"
_EXAMPLES = ("+10 Stealth", "advantage on Athletics", "speed +10", "River's blessing: +d4 saves")
_AS_USUAL = "as usual"


class EffectView(AsideView[Enchanting]):
    def heading(self, ctx: Context[Enchanting]) -> Markdown:
        affect = ctx.scene.affect
        line = "### {what} ends" if affect.remove else "### {what}"
        return md(line, what=titled(affect.effect.term))

    def body(self, ctx: Context[Enchanting]) -> list[Block]:
        return []

    def result(self, ctx: Context[Enchanting]) -> list[Block]:
        told = ctx.scene.told
        return [conditions.explained(told, ctx.scene, ctx.party) if told else None]

    def recap(self, ctx: Context[Enchanting]) -> Recap | None:
        """The rolls that it touched name it, which is story enough."""
        return None


async def suggest(interaction: discord.Interaction, typed: str) -> Choices:
    every = [
        BOOK[key].name
        for kind in ("spell", "condition")
        for key in dict.fromkeys(effects.known(kind).values())
    ]
    return choices(
        names.resembling(typed[: effects.MAX_TYPED], [*every[:8], *_EXAMPLES, *every[8:]])
        or [typed]
    )


async def affect(cog: Feature, press: Press, asked: Asked | Affect) -> None:
    """Take it as a step of whatever is running here, or else give it a card of its own."""
    seat, running = await cog.table.scenes.running(press.caller)
    edition = seat.campaign.settings.edition
    action = (
        asked
        if isinstance(asked, Affect)
        else affecting.read(
            asked, seat.party, running.scene if running else None, seat.actor, edition
        )
    )
    if running is None:
        await cog.open_scene(press, Enchanting, affect=action)
        return
    played = await cog.table.scenes.play(press.caller, running.id, running.prompt, dict(action))
    told = next(event for event in played.events if isinstance(event, Affected))
    news = lines(conditions.recount(told), conditions.explained(told, played.scene, seat.party))
    if "panel" in press.values:
        await cog.poster.report(press, played.outdated, await cog.panel(press, running.id, news))
        return
    if told.is_secret(played.scene):
        secret = md("-# Only you see this, as it names a hidden foe.")
        await cog.poster.report(press, played.outdated, say(lines(news, secret)))
        return
    await press.public(say(news))
    await cog.poster.report(press, played.outdated)


def form(address: Address) -> Form:
    durations = [
        Option(titled(each), each) for each in effects.DURATIONS if each != effects.CONCENTRATION
    ]
    usual = Option("As the spell says, or with the scene", _AS_USUAL, chosen=True)
    example = "bless, poisoned, +10 Stealth, advantage on Athletics"
    return Form(
        "Give or end an effect",
        address,
        [
            TextField("what", "Effect", effects.MAX_TYPED, example=example, required=True),
            TextField(
                "who",
                "On whom",
                200,
                note="Characters or foes. Empty means the party.",
                example="Aldric, goblin 2",
            ),
            PickField("until", "Until", [usual, *durations]),
            TextField(
                "caster", "Who is concentrating on it", MAX_NAME, note="It ends if they fall."
            ),
            TickField("remove", "End it instead", False),
        ],
    )


def entered(fields: Mapping[str, str]) -> Asked:
    until = fields.get("until", "").replace(_AS_USUAL, "")
    typed = (fields.get("what", ""), fields.get("who", ""), until, fields.get("caster", ""))
    return Asked(*typed, remove=fields.get("remove") == "True")


def ending(address: Address, character: Character, party: Party) -> Menu:
    """Offer a character's player each of their effects, to end it."""
    options = [
        Option(titled(effect.term), f"effect={_stamp(effect)}", conditions.lasting(effect, party))
        for effect in distinct(character.effects)
        if effect.rule.kind != "state" and not effect.terror
    ]
    return Menu("End an effect…", address, options)


def picked(character: Character, party: Party, stamp: str) -> Affect:
    for effect in character.effects:
        if _stamp(effect) == stamp:
            return ended_by(party, character.id, effect)
    raise Refusal(AffectReason.NOT_THERE, effect="that effect any more")


def _stamp(effect: Effect) -> str:
    return f"{zlib.crc32(repr(effect.identity).encode()):x}"
