"""Match a tracker's lines to the party, and work out what each would change."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from pydantic import Field

from bot.parsing import tracker
from bot.rules.creatures.character import MAX_CAST, MAX_HP, MAX_NAME, Character, Party
from bot.rules.refusal import BadInput, Reason, Refusal
from bot.rules.scenes.actor import Actor
from bot.rules.settings import Settings
from bot.rules.typed import names
from bot.rules.typed.hp_changes import Change
from bot.rules.typed.numbers import number
from bot.rules.value import Value

_MOST_SUGGESTED = 3
_EVERYONE = ("all", "everyone", "party", "theparty")
# None of these is a first name, or Ser Bors would be taken for Ser Kael.
_TITLES = {"the", "ser", "sir", "dame", "lord", "lady", "brother", "sister", "captain", "master"}


class ListReason(Reason):
    NOTHING = (
        "I found no hit points there, so nothing has changed."
        " I can read Avrae's initiative summary, or lines like Vex 9/38."
    )
    ABOVE = "{name} cannot have {left} HP, with a maximum of {most}."
    TWICE = "More than one line could be {name}'s, and they differ."
    UNCLEAR = "“{typed}” could be {options}."
    CROWD = "“{typed}” would be {count} characters here. Name them, or set a `/party table`."


class Figures(Value):
    """A character's real hit points. Whatever is not given stays as it is."""

    character: int
    hp: int = Field(ge=0, le=MAX_HP)
    max_hp: int | None = Field(default=None, ge=1, le=MAX_HP)
    temp_hp: int | None = Field(default=None, ge=0, le=MAX_HP)

    def given_to(self, was: Character, settings: Settings) -> Character:
        most = self.max_hp or was.max_hp
        temp = was.temp_hp if self.temp_hp is None else self.temp_hp
        return was.but(hp=min(self.hp, most), max_hp=most, temp_hp=temp).capped(settings)


class Stranger(Value):
    """Someone who has figures, and is not in the party."""

    name: str
    hp: int = Field(ge=0, le=MAX_HP)
    max_hp: int = Field(ge=1, le=MAX_HP)
    temp_hp: int = Field(ge=0, le=MAX_HP)


@dataclass(frozen=True)
class Absentee:
    """Someone of the campaign who is not playing here, with the figures that a seat would bring."""

    name: str
    figures: Figures


@dataclass
class Reading:
    avrae: bool = False
    figures: list[Figures] = field(default_factory=list)
    read_as: dict[int, str] = field(default_factory=dict)  # any name that is not the character's
    strangers: list[Stranger] = field(default_factory=list)
    absentees: list[Absentee] = field(default_factory=list)
    # These change nothing.
    problems: list[Refusal] = field(default_factory=list)
    not_theirs: list[str] = field(default_factory=list)
    without_figures: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    @property
    def is_plain(self) -> bool:
        """Say whether it is a list that leaves nothing to look over."""
        outsiders = self.strangers or self.absentees or self.not_theirs
        return not (self.avrae or outsiders or self.problems or self.unread)


def read(
    text: str,
    party: Party,
    actor: Actor,
    settings: Settings,
    *,
    typed: bool,
    others: Sequence[Character] = (),
) -> Reading:
    """Read what someone has `typed` for us, or else a message, which may be about anything.

    `others` are the campaign's characters who are not playing here.
    """
    everyone = {character.id: character for character in (*party.characters, *others)}
    lines = tracker.read(text, [character.name for character in everyone.values()])
    reading = Reading(lines.avrae, without_figures=lines.without_figures, unread=lines.unread)
    here, beyond = _Index(party.characters), _Index(others)
    exact = {names.key(change.name) for change in lines.changes}
    for_all = next((c for c in lines.changes if names.key(c.name) in _EVERYONE), None)
    find = partial(_meant, exact=exact, avrae=lines.avrae, typed=typed)
    theirs: dict[int, list[Change]] = {}
    for change in lines.changes:
        try:
            if typed and change is for_all and not here.called(change.name):
                meant = [c for c in party.present if actor.may_act_for(c)]
                if len(meant) > MAX_CAST:
                    raise BadInput(ListReason.CROWD, typed=change.name, count=len(meant))
                meant = [c for c in meant if names.key(c.name) not in exact]
            elif beyond.called(change.name) and not here.called(change.name):
                meant = find(change, beyond)  # though someone here may share their first name
            else:
                meant = find(change, here) or find(change, beyond)
            if not meant:
                _note_stranger(reading, change, party, typed=typed)
        except Refusal as problem:
            reading.problems.append(problem)
            continue
        for character in meant:
            theirs.setdefault(character.id, []).append(change)
    for who, changes in theirs.items():
        _note(reading, everyone[who], changes, actor, settings, absent=not party.find(who))
    # What cannot be read is worth listing only if the text was meant to hold hit points.
    listed = (typed or lines.avrae) and (reading.problems or reading.unread)
    if not (theirs or reading.strangers or listed):
        raise BadInput(ListReason.NOTHING)
    return reading


class _Index:
    """Characters by name, so that a long text is quick to read in a large campaign."""

    def __init__(self, characters: Sequence[Character]) -> None:
        self.by_key: dict[str, list[Character]] = {}
        self.by_first: dict[str, list[Character]] = {}
        for character in characters:
            self.by_key.setdefault(names.key(character.name), []).append(character)
            self.by_first.setdefault(_first(character.name), []).append(character)

    def called(self, name: str) -> list[Character]:
        alike = self.by_key.get(names.key(name), [])
        return [c for c in alike if c.name.casefold() == name.casefold()] or alike

    def starting(self, name: str) -> list[Character]:
        start = names.key(name)
        return [c for key, alike in self.by_key.items() if key.startswith(start) for c in alike]


def _meant(
    change: Change, index: _Index, exact: set[str], *, avrae: bool, typed: bool
) -> list[Character]:
    """Find a character by their whole name, or else by a first name that only they have."""
    name = change.name
    if not (found := index.called(name)):
        found = index.by_first.get(_first(name), [])
        # "Vex rolled 15" gives no hit points, and "Vex 2" is someone else.
        if not (avrae or change.most) or any(word.isdigit() for word in names.words(name)):
            said = set(names.words(name))
            found = [c for c in found if said <= set(names.words(c.name))]
        if typed and not avrae and not found:
            found = index.starting(name)
        if len(found) == 1 and names.key(found[0].name) in exact and (avrae or change.most):
            return []  # they have a line of their own, so this is a familiar or a namesake
    if found[1:]:
        raise BadInput(
            ListReason.UNCLEAR, typed=name, options=names.options([c.name for c in found])
        )
    return found


def _first(name: str) -> str:
    return next((word for word in names.words(name) if word not in _TITLES), name)


def _note_stranger(reading: Reading, change: Change, party: Party, *, typed: bool) -> None:
    if most := change.most or (change.left if reading.avrae else 0):
        _require_within_limits(change)
        name, hp = change.name[:MAX_NAME].strip(), min(change.left, most)
        if all(names.key(name) != names.key(other.name) for other in reading.strangers):
            stranger = Stranger(name=name, hp=hp, max_hp=most, temp_hp=change.temp or 0)
            reading.strangers.append(stranger)
    elif reading.avrae:
        reading.without_figures.append(change.name)
    else:
        suggest = typed and len(reading.problems) < _MOST_SUGGESTED  # which is slow
        known = [character.name for character in party.characters] if suggest else []
        near = names.options(names.near_misses(change.name, known))
        reason = names.NameReason.NEAR_MISS if near else names.NameReason.UNKNOWN
        raise BadInput(reason, what=names.Someone.CHARACTER, typed=change.name, options=near)


def _note(
    reading: Reading,
    was: Character,
    changes: Sequence[Change],
    actor: Actor,
    settings: Settings,
    *,
    absent: bool,
) -> None:
    if not actor.may_act_for(was):
        reading.not_theirs.append(was.name)
        return
    now = was
    try:
        if len({(c.left, c.most, c.full) for c in changes if c.by is None}) > 1:
            raise BadInput(ListReason.TWICE, name=was.name)
        for change in changes:
            now = _changed(now, change, settings, avrae=reading.avrae)
    except Refusal as problem:
        reading.problems.append(problem)
        return
    most = now.max_hp if now.max_hp != was.max_hp else None
    temp = now.temp_hp if now.temp_hp != was.temp_hp else None
    figures = Figures(character=was.id, hp=now.hp, max_hp=most, temp_hp=temp)
    if absent:
        reading.absentees.append(Absentee(was.name, figures))
    else:
        reading.figures.append(figures)
    if not set(names.words(changes[0].name)) <= {*names.words(was.name), *_EVERYONE}:
        reading.read_as[was.id] = changes[0].name


def _changed(was: Character, change: Change, settings: Settings, *, avrae: bool) -> Character:
    _require_within_limits(change)
    if change.full:
        return was.healed(settings)
    if change.by is not None and change.by < 0:
        return was.damaged(-change.by, settings)
    if change.by is not None:
        return was.but(hp=min(was.max_hp, was.hp + change.by)).capped(settings)
    most = was.max_hp if change.most is None else change.most
    if change.left > most and not avrae:  # which lets healing run over the maximum
        raise BadInput(ListReason.ABOVE, name=was.name, left=change.left, most=most)
    if most == was.healed(settings).hp:  # the maximum as exhaustion has halved it
        most = was.max_hp
    figures = Figures(character=was.id, hp=change.left, max_hp=most, temp_hp=change.temp)
    return figures.given_to(was, settings)


def _require_within_limits(change: Change) -> None:
    for figure in (change.left, change.most, change.temp, change.by):
        number(abs(figure or 0), f"HP of {change.name}", 0, MAX_HP)
