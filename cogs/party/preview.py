"""What an import would do, and what it did."""

from collections.abc import Sequence

from bot.rules import corrections
from bot.rules.abilities import Ability, Skill
from bot.rules.character import Character
from bot.rules.d20 import signed
from bot.rules.importing import SKIPPED, Arrival
from bot.rules.names import listed
from bot.table.imports import Preview
from bot.ui.address import Address
from bot.ui.card import Button, Card, Divider, Tone
from bot.ui.render import ROOM, text_length
from bot.ui.roster import vitals
from bot.ui.text import Markdown, clip, counted, join, lines, md, mentions
from cogs.party import cards

CONFIRM, CANCEL = "import", "import_cancel"

_LABELS = {
    "hp": "HP",
    "temp_hp": "temporary HP",
    "inspiration": "Inspiration",
    "max_hp": "maximum HP",
    "ac": "AC",
    "passive_bonus": "passive Perception bonus",
}
_MOST_SHARED = 3
# How many changes, and how many warnings, each character shows, until the card fits.
_DETAIL = (12, 4, 2, 1, 0)


def card(preview: Preview) -> Card:
    arrivals = preview.arrivals
    heading = md(
        "### Import from {source}\n-# Nothing is saved until you press **Save**.",
        source=preview.source,
    )
    shared = [d for d in _doubts(arrivals[0]) if all(d in _doubts(a) for a in arrivals)]
    shared = shared[:_MOST_SHARED] if len(arrivals) > 1 else []
    heading = lines(heading, *(md("⚠️ For all: {doubt}", doubt=clip(d, 200)) for d in shared))
    skipped = (note for note in arrivals[0].sheet.warnings if note.startswith(SKIPPED))
    foot = lines(*(md("⚠️ {note}", note=clip(note, 400)) for note in skipped))
    for most in _DETAIL:
        each = [_arrival(a, most, shared, in_full=len(arrivals) == 1) for a in arrivals]
        if text_length([heading, *each, foot]) <= ROOM:
            break
    to = Address.to(CONFIRM, campaign=preview.seat.campaign.id, id=preview.id)
    buttons = [Button("Save", to, "success")]
    if any(arrival.kept for arrival in arrivals):
        buttons = [
            Button("Save · keep the ✍️ figures", to, "success"),
            Button("Save · take the file's figures", to.plus(manner="overrule")),
        ]
    if any(arrival.guessed for arrival in arrivals):
        buttons.append(Button("Save as someone new", to.plus(manner="add")))
    buttons.append(Button("Cancel", Address(CANCEL, to.values)))
    return Card([heading, *each, foot, Divider(), buttons], Tone.ASKING)


def saved(preview: Preview) -> Card:
    seat, done = preview.seat, [(a.was, a.now) for a in preview.arrivals if a.now]
    added, updated = (
        [now.name for was, now in done if (was is None) is new] for new in (True, False)
    )
    news = join(
        " ",
        [
            md("Added {names}.", names=listed(added)) if added else None,
            md("Updated {names}.", names=listed(updated)) if updated else None,
        ],
    )
    if len(done) == 1:
        return cards.sheet(seat, done[0][1], news)
    return cards.handing_out(seat, news)


def _doubts(arrival: Arrival) -> Sequence[str]:
    doubts = arrival.sheet.warnings if arrival.was else arrival.sheet.doubts
    misspelt = [
        f"This adds someone new. If you meant {name}, cancel and mend the name in the file."
        for name in arrival.resembles[:1]
    ]
    return [*misspelt, *(doubt for doubt in doubts if not doubt.startswith(SKIPPED))]


def _arrival(arrival: Arrival, most: int, told: Sequence[str], *, in_full: bool) -> Markdown:
    was, now = arrival.was, arrival.now
    if now is None:
        return md("🚫 **{name}** is not yours, so stays as is.", name=arrival.sheet.name)
    title = md(
        "{mark} **{name}** · {fate}",
        mark="🔄" if was else "🆕",
        name=now.name,
        fate=join(" · ", [md("level {n}", n=now.level), vitals(now), _new_player(was, now)]),
    )
    alias = md("-# The file calls them {name}.", name=arrival.sheet.name)
    doubts = [doubt for doubt in _doubts(arrival) if doubt not in told]
    return lines(
        title,
        alias if arrival.sheet.name != now.name else None,
        _changes(was, now, most, alike=not arrival.kept)
        if was
        else _statistics(now, most, in_full=in_full),
        _kept(arrival, now, most),
        *(md("⚠️ {doubt}", doubt=clip(doubt, 200)) for doubt in doubts[:most]),
        md("⚠️ {more}; import them alone to see.", more=counted(len(doubts[most:]), "more doubt"))
        if doubts[most:]
        else None,
    )


def _new_player(was: Character | None, now: Character) -> Markdown | None:
    return mentions([now.player]) if now.player and (was and was.player) != now.player else None


def _statistics(character: Character, most: int, *, in_full: bool) -> Markdown | None:
    if in_full:
        given = listed(character.personality)
        return lines(
            *cards.numbers(character), md("-# With their {given}.", given=given) if given else None
        )
    facts = [f"{character.speed} ft", *[f"AC {character.ac}"] * (character.ac is not None)]
    facts += [f"{name.title()} {score}" for name, score in character.abilities.items() if most > 2]
    facts += [f"{skill.label} {signed(n)}" for skill, n in character.skills.items()][:most]
    return md("-# {facts}", facts=" · ".join(facts)) if most else None


def _changes(was: Character, now: Character, most: int, *, alike: bool) -> Markdown | None:
    before, after = corrections.figures(was), corrections.figures(now)
    changed = [
        _label(key)
        + ("" if key in corrections.PERSONALITY else f" {_shown(was, key)} → {_shown(now, key)}")
        for key in corrections.differing(before, after)
    ]
    changed[:0] = [f"was {vitals(was)}"] * (vitals(was) != vitals(now))
    if not changed:
        return md("-# Nothing changes.") if alike else None
    return md("-# {changes}", changes=_some(changed, most))


def _kept(arrival: Arrival, now: Character, most: int) -> Markdown | None:
    theirs = arrival.sheet.as_character(0)
    kept = [
        _label(key)
        + (
            ""
            if key in corrections.PERSONALITY
            else f" {_shown(now, key)} (file: {_shown(theirs, key)})"
        )
        for key in arrival.kept
    ]
    return md("✍️ Differs from the file: {kept}", kept=_some(kept, most)) if kept else None


def _some(items: list[str], most: int) -> str:
    rest = [f"{len(items[most:])} {'more' if most else 'in all'}"] * bool(items[most:])
    return " · ".join([*items[:most], *rest])


def _label(key: str) -> str:
    group, _, stat = key.partition(".")
    if not stat:
        return _LABELS.get(key, key)
    name = Skill(stat).label if stat in set(Skill) else stat.title()
    return name + {"saves": " save", "check_bonuses": " checks" * (stat in set(Ability))}.get(
        group, ""
    )


def _shown(character: Character, key: str) -> str:
    group, _, name = key.partition(".")
    if key == "exhaustion":
        return str(character.stamina.exhaustion)
    if not name:
        value = getattr(character, key)
        return (
            {True: "yes", False: "no"}[value]
            if isinstance(value, bool)
            else str("none" if value is None else value)
        )
    if group == "abilities":
        return str(character.score(Ability(name)))
    stat = Skill(name) if name in set(Skill) else Ability(name)
    return signed(character.modifier(stat.ability.save if group == "saves" else stat))
