"""The cards and forms for sitting down at a channel's table, and the work of `/party table`."""

from collections.abc import Sequence

from discord.utils import as_chunks

from bot.rules.creatures.character import Character
from bot.rules.refusal import Refusal
from bot.rules.scenes.actor import SceneReason
from bot.table.seat import Seat
from bot.table.tables import Reseated, TableReason
from bot.ui.address import Route
from bot.ui.card import Button, Card, Form, Option, PickField, Tone, say
from bot.ui.cards.characters import by_name, party_card, some_names
from bot.ui.discord.feature import Feature
from bot.ui.discord.press import Press
from bot.ui.discord.render import MAX_OPTIONS
from bot.ui.text import Markdown, channel_links, counted, lines, md, sentence
from cogs.party import cards, origin

CHOOSE, OPEN, CLEAR = "table_choose", "table_open", "table_clear"
LEAVING = "leaving"

_ON_A_FORM = 4 * MAX_OPTIONS  # its fifth field is for those who leave
_MOST_HELD = 10


async def command(cog: Feature, press: Press, who: str | None) -> Card | None:
    if who and who.strip():
        await report(cog, press, await cog.table.tables.set(press.caller, who), post=True)
        return None
    seat = await cog.table.campaigns.seat(press.caller, everyone=True)
    if seat.table is None:
        return controls(press, seat)
    await press.public(party_card(seat))
    return None


def controls(press: Press, seat: Seat) -> Card:
    """Say privately who the party is here, and offer a GM the ways to change that."""
    if seat.table:
        seated = some_names(seat.at_table.characters) or "nobody"
        about = md("At this table: {names}.", names=seated)
    else:
        about = md(
            "This channel has no table, so “the party” means everyone: {all}. A GM can set one, and"
            " then rests, checks and mentions here are for its characters alone.",
            all=counted(len(seat.party.characters), "character"),
        )
    if not seat.actor.gm:
        return say(about)
    pages, choosing = _pages(seat), []
    for n, page in enumerate(pages):
        label = f"Choose · {cards.span(page)}" if pages[1:] else "Choose characters"
        choosing.append(Button(label, cards.address(press, seat, CHOOSE).plus(page=n), "primary"))
    other = ("Clear the table", CLEAR) if seat.table else ("Let players sit down", OPEN)
    rest = Button(other[0], cards.address(press, seat, other[1]))
    hint = md("-# `/party table who: Aldric, Esk` seats those and nobody else.")
    return Card([about, [*(choosing if seat.party.characters else ()), rest], hint], Tone.QUIET)


def form(press: Press, seat: Seat) -> Form | Card:
    pages = _pages(seat)
    page = pages[min(press.number("page"), len(pages) - 1)]
    fields = []
    for n, part in enumerate(as_chunks(page, MAX_OPTIONS)):
        label = f"Who sits down · {cards.span(part)}" if page[MAX_OPTIONS:] else "Who sits down"
        fields.append(_pick(f"sitting{n}", label, part))
    if seat.table and seat.at_table.characters:
        fields.append(_pick(LEAVING, "Who leaves", seat.at_table.characters))
    return Form("Who is at this table?", press.address, fields) if fields else controls(press, seat)


def unseated(seat: Seat) -> list[Character]:
    """List the presser's own characters who could sit down here."""
    return [c for c in _standing(seat) if c.player == seat.actor.user]


def offer(press: Press, seat: Seat, about: Markdown) -> Card:
    """Offer someone their characters who are not at this table, or a new one."""
    sit = cards.address(press, seat, Route.SIT)
    new = Button("New character", cards.address(press, seat, Route.JOIN).plus(new=1))
    if len(theirs := unseated(seat)) == 1:
        only = Button(f"Sit down as {theirs[0].name}", sit.plus(character=theirs[0].id), "primary")
        return say(about, only, new)
    return Card([about, *cards.menus("Sit down as…", sit, theirs), [new]])


def instead_of_joining(press: Press, seat: Seat, refusal: Refusal) -> Card | None:
    """Answer someone who finds nobody to play here, although the campaign has characters."""
    if refusal.reason is SceneReason.NO_PARTY and seat.table and seat.actor.gm:
        return controls(press, seat)
    if not (theirs := unseated(seat)):
        return None
    if seat.table:
        return offer(press, seat, md("You have nobody at this table yet."))
    if refusal.reason is SceneReason.NO_CHARACTER:  # the scene is for those whom the GM named
        return say(sentence(Refusal(TableReason.ELSEWHERE, name=theirs[0].name)))
    return None


async def report(cog: Feature, press: Press, done: Reseated, *, post: bool = False) -> None:
    """Show the table where all can see it, and tell the presser of anyone who could not come."""
    card, message = party_card(done.seat), origin.message(press)
    if done.seat.table is None:
        card = card.plus(md("-# This channel has no table now, so “the party” means everyone."))
    answer = told(press, done) if done.busy or press.from_private else None
    try:
        if origin.is_pressed(press):
            await press.update(card)
        elif press.from_private and answer:
            await press.respond(answer)
            answer = None
        if post and not message:
            await press.public(card)
    finally:
        await cog.poster.report(press, done.outdated, answer)
    if message and not origin.is_pressed(press):
        await cog.poster.edit(press, message, card)


def told(press: Press, done: Reseated) -> Card:
    held, buttons = [], []
    for character, channel in done.busy[:_MOST_HELD]:
        line = "**{name}** is in a scene in {there}, and has not moved."
        held.append(md(line, name=character.name, there=channel_links([channel])))
        anyway = cards.address(press, done.seat, Route.SIT, character).plus(anyway=1)
        buttons.append(Button(f"Move {character.name} anyway", anyway))
    more = [character for character, _ in done.busy[_MOST_HELD:]]
    said = lines(
        md("Now at this table: {names}.", names=some_names(done.sat)) if done.sat else None,
        md("No longer at it: {names}.", names=some_names(done.left)) if done.left else None,
        *held,
        md("Nor have {names}.", names=some_names(more)) if more else None,
        md("-# A character sits at one table at a time. That scene would go on without them.")
        if held
        else None,
    )
    state = (
        "The table is open for players to sit down." if done.seat.table else "The table is cleared."
    )
    return Card([said or md(state), buttons])


def _standing(seat: Seat) -> list[Character]:
    seated = seat.table.characters if seat.table else ()
    return by_name(seat.party.where(lambda c: not (c.dead or c.id in seated)))


def _pages(seat: Seat) -> list[list[Character]]:
    return list(as_chunks(_standing(seat), _ON_A_FORM)) or [[]]


def _pick(key: str, label: str, characters: Sequence[Character]) -> PickField:
    options = [Option(c.name, str(c.id), f"Level {c.level}") for c in characters]
    return PickField(key, label, options, required=False, several=True)
