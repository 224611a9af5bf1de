"""A character's private sheet, and the menu for choosing among several."""

from collections.abc import Sequence

from discord.utils import as_chunks

from bot.rules.abilities import MISSING_SCORE, Ability, Skill
from bot.rules.creatures import morale
from bot.rules.creatures.character import MAX_CAST, Character
from bot.rules.typed.names import listed
from bot.table.seat import Seat
from bot.ui.address import Address, Route
from bot.ui.card import Block, Button, Card, Menu, Option, Tone, say
from bot.ui.cards import conditions, wishes
from bot.ui.cards.characters import by_name, labelled, player_of, some_names, vitals
from bot.ui.discord.press import Press
from bot.ui.discord.render import MAX_OPTIONS
from bot.ui.text import Markdown, clip, join, lines, md, plain
from cogs.party import effects, forms, kit, origin, tracker

STATS = "stats"
PERSONALITY = "personality"
FEATURES = "features"
REMOVE = "remove"

_WHOSE: dict[str, str] = {
    Route.WISHES: "Whose wishes?",
    Route.KIT: "Whose kit?",
    Route.CORRECT: "Whose HP or Inspiration?",
}
_NO_SCORES = md("-# No ability scores yet, so each counts as {score}.", score=MISSING_SCORE)


def address(press: Press, seat: Seat, route: str, character: Character | None = None) -> Address:
    to = Address.to(route, campaign=seat.campaign.id, character=character and character.id)
    return origin.carried(press, to)


def sheet(press: Press, seat: Seat, character: Character, news: Markdown | None = None) -> Card:
    settings = seat.campaign.settings
    status = md("**dead**") if character.dead else md("**away**") if character.away else None
    level = md("Level {n}", n=character.level)
    retainer = md("Retainer, with morale {n}", n=morale.score(character, settings))
    statistics = lines(
        md("### {name}", name=character.name),
        join(" · ", [level, vitals(character), status, player_of(character)]),
        None if seat.at_table.find(character.id) else md("-# Not at this channel's table."),
        retainer if character.retainer else None,
        conditions.listed_for(character, settings),
        *numbers(character),
        None if character.abilities else _NO_SCORES,
        kit.summary(character.kit, settings),
    )
    if not seat.actor.may_act_for(character):
        return Card([statistics], Tone.QUIET)  # a flaw or a bond may be a secret

    def button(label: str, route: str, **values: int) -> Button:
        return Button(label, address(press, seat, route, character).plus(**values))

    away_label, away = ("Mark as back", 0) if character.away else ("Mark as away", 1)
    unclaimed = seat.actor.gm and character.player is None
    buttons = [
        button("Edit", STATS),
        button("Features", FEATURES),
        button("Personality", PERSONALITY),
        button("Wishes", Route.WISHES),
        button("Kit", Route.KIT)
        if settings.uses_kit or character.kit.armour or character.minds_armour
        else None,
        button("Correct HP", Route.CORRECT),
        button(away_label, Route.AWAY, away=away),
        button("Hand to a player", Route.HAND, only=1) if unclaimed else None,
    ]
    written = character.personality.items()
    personality = [md("**{part}:** {text}", part=part.title(), text=text) for part, text in written]
    death = wishes.reminder(seat, [character]) or wishes.told(character.wishes)
    ending = effects.ending(address(press, seat, effects.END, character), character, seat.party)
    return Card([news, statistics, lines(*personality), death, buttons, ending], Tone.QUIET)


def marked(press: Press, seat: Seat, characters: Sequence[Character]) -> Card:
    """Answer `/party away`."""
    if len(characters) == 1:
        return sheet(press, seat, characters[0], md("Saved."))
    state = "Away" if characters[0].away else "Back"
    return say(md("{state}: {names}.", state=state, names=some_names(characters)))


def numbers(character: Character) -> list[Markdown]:
    ac = "" if character.ac is None else f" · AC {character.ac}"
    ac += "" if character.initiative is None else f" · initiative {character.initiative:+}"
    scores = " · ".join(f"{name.title()} {score}" for name, score in character.abilities.items())
    return [
        plain(
            f"Speed {character.speed} ft{ac} · passive Perception {character.passive_perception}"
        ),
        plain(scores),
        plain(forms.skills(character)),
        plain(", ".join(f"{a.title()} save {bonus:+}" for a, bonus in character.saves.items())),
        plain(_other_checks(character)),
    ]


def _other_checks(character: Character) -> str:
    by_bonus: dict[int, list[Ability | Skill]] = {}
    for stat, bonus in character.check_bonuses.items():
        by_bonus.setdefault(bonus, []).append(stat)
    untrained = {skill for skill in Skill if skill not in character.skills}

    def named(stats: list[Ability | Skill]) -> str:
        if set(stats) == set(Ability):
            return "other checks"
        return "other skills" if set(stats) >= untrained else listed(stat.label for stat in stats)

    return "; ".join(f"{bonus:+} to {named(stats)}" for bonus, stats in by_bonus.items())


def handing_out(press: Press, seat: Seat, news: Markdown | None) -> Card:
    """Offer a GM the forms that give characters to players."""
    waiting = seat.party.where(lambda c: c.player is None and seat.actor.gm)
    by_form = as_chunks(waiting, forms.MOST_FIELDS)
    parts = {listed(c.name for c in part): part[0] for part in by_form}
    label, to = "Hand to players", address(press, seat, Route.HAND)
    offers: list[Block]
    if len(waiting) > MAX_CAST:
        options = [Option(names, f"character={first.id}") for names, first in parts.items()]
        offers = [Menu(f"{label}…", to, page) for page in as_chunks(options, MAX_OPTIONS)]
    else:
        labels = [f"{label} · {names}" if len(parts) > 1 else label for names in parts]
        firsts = zip(labels, parts.values(), strict=True)
        offers = [[Button(text, to.plus(character=c.id), "primary") for text, c in firsts]]
    run = md("-# Without a player, and yours to run: {names}.", names=some_names(waiting))
    return Card([news, run if waiting else None, *offers], Tone.DONE)


def announcement(seat: Seat, characters: Sequence[Character], presser: int) -> Card:
    """Tell the table who has joined or changed hands, and notify whoever has been given one."""
    each = (join(" · ", [md("**{name}**", name=c.name), player_of(c)]) for c in characters)
    told = [c.player for c in characters if c.player and c.player != presser]
    mine = Button("My character", Address.to(Route.SHEET, campaign=seat.campaign.id))
    text = lines(md("Now in the party:"), *each)
    if len(characters) > MAX_CAST:
        text = md("Now in the campaign: {names}.", names=some_names(characters))
    return Card([text, [mine] if told else None], pings=list(dict.fromkeys(told)))


def chooser(press: Press, seat: Seat, route: str, news: Markdown | None = None) -> Card:
    """Ask which of the presser's characters a press is about."""
    to = address(press, seat, route)
    everyone = Button("Everyone's HP at once", address(press, seat, tracker.EVERYONE), "primary")
    whose = menus(_WHOSE.get(route, "Whose sheet?"), to, seat.mine)
    return Card([news, [everyone] if route == Route.CORRECT else None, *whose])


def menus(placeholder: str, to: Address, characters: Sequence[Character]) -> list[Menu]:
    """Offer characters in a menu, or by their names in as many as they need."""
    several = len(characters) > MAX_OPTIONS
    return [
        Menu(
            f"{placeholder} {span(part)}" if several else placeholder,
            to,
            [Option(labelled(character), f"character={character.id}") for character in part],
        )
        for part in as_chunks(by_name(characters) if several else characters, MAX_OPTIONS)
    ]


def span(part: Sequence[Character]) -> str:
    return f"{clip(part[0].name, 12)} to {clip(part[-1].name, 12)}"
