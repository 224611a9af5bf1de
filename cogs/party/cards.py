"""A character's private sheet, and the menu for choosing among several."""

from collections.abc import Sequence

from bot.rules import morale
from bot.rules.abilities import MISSING_SCORE
from bot.rules.character import Character
from bot.table.seat import Seat
from bot.ui import conditions
from bot.ui.address import Address, Route
from bot.ui.card import Button, Card, Menu, Option, Tone
from bot.ui.roster import labelled, player_of, vitals
from bot.ui.text import Markdown, join, lines, md, plain
from cogs.party import forms

STATS = "stats"
PERSONALITY = "personality"
AWAY = "away"
REMOVE = "remove"


def address(route: str, seat: Seat, character: Character) -> Address:
    return Address.to(route, campaign=seat.campaign.id, character=character.id)


def sheet(seat: Seat, character: Character, news: Markdown | None = None) -> Card:
    status = md("**dead**") if character.dead else md("**away**") if character.away else None
    basics = md("Level {level} · speed {speed} ft", level=character.level, speed=character.speed)
    scores = " · ".join(f"{name.title()} {score}" for name, score in character.abilities.items())
    missing = md("-# No ability scores yet, so each counts as {score}.", score=MISSING_SCORE)
    statistics = lines(
        md("### {name}", name=character.name),
        join(" · ", [vitals(character), status, player_of(character)]),
        basics,
        md("Retainer, with morale {n}", n=morale.score(character, seat.campaign.settings))
        if character.retainer
        else None,
        conditions.listed_for(character, seat.campaign.settings),
        plain(scores) or missing,
        plain(forms.skills(character)),
        plain(", ".join(f"{a.title()} save {bonus:+}" for a, bonus in character.saves.items())),
    )
    if not seat.actor.may_act_for(character):
        return Card([statistics], Tone.QUIET)  # a flaw or a bond may be a secret
    away = address(AWAY, seat, character).plus(away=int(not character.away))
    buttons = [
        Button("Edit", address(STATS, seat, character)),
        Button("Personality", address(PERSONALITY, seat, character)),
        Button("Correct HP", address(Route.CORRECT, seat, character)),
        Button("Mark as back" if character.away else "Mark as away", away),
    ]
    personality = lines(
        *(
            md("**{part}:** {text}", part=part.title(), text=text)
            for part, text in character.personality.items()
        )
    )
    return Card([news, statistics, personality, buttons], Tone.QUIET)


def chooser(
    question: str, to: Address, characters: Sequence[Character], news: Markdown | None = None
) -> Card:
    options = [Option(labelled(character), f"character={character.id}") for character in characters]
    return Card([news, Menu(question, to, options)])
