"""Find the features that a Foundry actor has, and the armour that they wear."""

from collections.abc import Iterator

from bot.rules.abilities import Ability
from bot.sheets import features
from bot.sheets.foundry.effects import ARMOUR, FLAGGED, Effects
from bot.sheets.foundry.formula import as_text
from bot.sheets.foundry.model import Item, Mode, Score, Training

_ADVANTAGE, _DISADVANTAGE = 1, -1


def add(effects: Effects) -> None:
    actor, draft = effects.actor, effects.draft
    named = {item.feature for item in effects.earned} - set(FLAGGED.values())
    flagged = {key for flag, key in FLAGGED.items() if effects.flag(flag)}
    draft.features = {*named, *flagged, *_edges(effects), *_against_fear(effects)}
    draft.worn = {kind for kind in (*ARMOUR, "shield") if actor.wearing(kind)}
    if suit := actor.wearing(*ARMOUR):
        draft.armour = features.armour(suit.system.kind, suit.system.base_item or suit.name)
    worn = filter(None, [suit, actor.wearing("shield")])
    if any(item.system.noisy and not _muffled(effects, item) for item in worn):
        draft.features.add("noisy_armour")


def _muffled(effects: Effects, suit: Item) -> bool:
    feats = (item for item in effects.actor.items if item.identifier == "medium-armor-master")
    return suit.system.kind == "medium" and any(not feat.of_2024 for feat in feats)


def _edges(effects: Effects) -> Iterator[str]:
    system = effects.actor.system
    dexterity = system.abilities.get(Ability.DEX, Score())
    to_checks = _modes(effects, "abilities.dex.check", dexterity.mode)
    stealth = _modes(effects, "skills.ste", system.skills.get("ste", Training()).mode)
    if _ADVANTAGE in stealth | to_checks or _by_module(effects, "advantage"):
        yield "stealth_advantage"
    if _DISADVANTAGE in stealth or _by_module(effects, "disadvantage"):
        yield "noisy_armour"
    initiative = _modes(effects, "attributes.init", system.attributes.init.mode)
    if _DISADVANTAGE in initiative:
        yield "initiative_disadvantage"
    athlete = effects.flag("remarkableAthlete") and effects.flag_is_of_2024("remarkableAthlete")
    if (_ADVANTAGE in initiative | to_checks or effects.flag("initiativeAdv")) and not athlete:
        yield "initiative_advantage"


def _modes(effects: Effects, roll: str, stored: int) -> set[float]:
    """Give the edges on a roll. Both can be there, since the rules cancel them out."""
    modes: set[float] = {stored}
    for change in effects.applied(f"{roll}.roll.mode"):
        mode = effects.evaluate(change.value) or 0
        if change.how == Mode.OVERRIDE:
            modes = {mode}
        elif change.how in (Mode.UPGRADE, Mode.DOWNGRADE):
            modes = {(max if change.how == Mode.UPGRADE else min)(was, mode) for was in modes}
        else:
            modes.add(mode)
    return modes


def _by_module(effects: Effects, edge: str) -> bool:
    # Before version 4.1 only a module could do this. Any other value is a condition for it.
    changes = effects.applied(f"flags.midi-qol.{edge}.skill.ste")
    return any(as_text(change.value).lower() in ("1", "true") for change in changes)


def _against_fear(effects: Effects) -> Iterator[str]:
    stored = effects.actor.system.immunities
    immune = "frightened" in stored.value
    if not any(item.identifier == "mindless-rage" for item in effects.givers("traits.ci.value")):
        for change in effects.applied("traits.ci.value"):
            if "frightened" in (value := as_text(change.value).lower()):
                immune = not value.startswith("-")
    notes = [note.strip().lower() for note in stored.custom.split(";")]
    if immune or "frightened" in notes:
        yield "fearless"
    if any(note.startswith("adv") and features.against_fear(note) for note in notes):
        yield "brave"
