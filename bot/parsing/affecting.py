"""Read whom an effect is for, who casts it and how long it lasts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.parsing.who import named
from bot.rules.creatures.character import Party
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.foes import plural
from bot.rules.creatures.roster import Foe, Roster, Status
from bot.rules.effects.effect import UNKNOWN_CASTER, Effect
from bot.rules.refusal import Refusal
from bot.rules.scenes.actor import Actor, SceneReason
from bot.rules.scenes.affecting import Affect, AffectReason, ends_for
from bot.rules.scenes.battle.scene import Battle
from bot.rules.scenes.scene import Scene
from bot.rules.settings import Edition
from bot.rules.typed import effects, names

_THE_FOES = ("foes", "thefoes", "allfoes", "enemies", "theenemy")


@dataclass(frozen=True)
class Asked:
    what: str
    who: str = ""
    until: str = ""
    caster: str = ""
    remove: bool = False


def read(
    asked: Asked, party: Party, running: Scene | None, actor: Actor, edition: Edition
) -> Affect:
    """Make the action. Only a GM can name foes, and nothing else here depends on a hidden one."""
    mine = [] if actor.gm else [character.id for character in party.where(actor.runs)]
    if not (actor.gm or mine):
        raise Refusal(SceneReason.NO_CHARACTER)
    roster = running.roster if running and not running.beside else Roster()
    if actor.gm and isinstance(running, Battle):
        _must_name_no_troops(asked.who, party, running)
    who = creatures(asked.who, party, roster if actor.gm else Roster())
    if asked.remove:
        hidden = roster.that_are(Status.HIDDEN) if actor.gm else ()
        everyone = [*party.characters, *roster.standing, *hidden]
        effect = _in_force(asked.what, everyone) or effects.read(asked.what, edition)
        own = [each.id for each in everyone] if actor.gm else ends_for(everyone, effect, mine)
        return Affect(who=tuple(dict.fromkeys(who or own or [0])), effect=effect, remove=True)
    present = [character.id for character in party.present]
    if not (who := who or [c for c in present if c in mine] or mine or present):
        raise Refusal(SceneReason.NO_PARTY)
    casters = named(party, asked.caster) or sorted(mine, key=lambda own: own not in present)
    caster = next(iter(casters), UNKNOWN_CASTER)
    effect = effects.lasting(effects.read(asked.what, edition, actor.user), asked.until, caster)
    return Affect(who=tuple(who), effect=effect)


def _in_force(typed: str, creatures: Sequence[Creature]) -> Effect | None:
    """Find an effect by the name that a card gives it, which may be one that was made up."""
    every = (effect for creature in creatures for effect in creature.effects)
    name = names.key(typed.partition(":")[0])
    return next((e for e in every if names.key(e.name or e.rule.name) == name), None)


def creatures(typed: str, party: Party, roster: Roster) -> list[int]:
    """Find characters, and foes one by one or by their kind. Those in sight come first."""
    hidden = _by_name(roster.that_are(Status.HIDDEN))
    foes = {f"hidden{name}": those for name, those in hidden.items()}
    foes |= {name: those for name, those in hidden.items() if name not in _THE_FOES}
    foes |= _by_name(roster.standing)
    ours = [names.key(character.name) for character in party.present]
    keys = {part: names.key(part) for part in _parts(typed)}
    theirs = [part for part, key in keys.items() if key in foes and key not in ours]
    rest = ",".join(part for part in keys if part not in theirs) if theirs else typed
    found = [*named(party, rest), *(foe for part in theirs for foe in foes[keys[part]])]
    return list(dict.fromkeys(found))


def _parts(typed: str) -> list[str]:
    return [re.sub(r"(?i)^\s*the ", "", part) for part in re.split(r"(?i)[,;&+]|\band\b", typed)]


def _by_name(those: Sequence[Foe]) -> dict[str, list[int]]:
    foes: dict[str, list[int]] = {}
    for foe in those:
        kind = foe.block.name
        for name in {foe.name, kind, plural(kind), foe.arrival.noun, *_THE_FOES}:
            foes.setdefault(names.key(name), []).append(foe.id)
    return foes


def _must_name_no_troops(typed: str, party: Party, battle: Battle) -> None:
    units = [unit.name for unit in battle.armies.units if not unit.is_character]
    troops = {*map(names.key, units), *_by_name(battle.last_faced.roster.foes)}
    troops -= {names.key(character.name) for character in party.characters}
    if not troops.isdisjoint(map(names.key, _parts(typed))):
        raise Refusal(AffectReason.TROOPS)
