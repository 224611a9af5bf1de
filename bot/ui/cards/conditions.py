"""Say what ails a character, and what that does to them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, get_args

from bot.rules.abilities import Ability, Save, Skill
from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.consequence import FEET_A_UNIT, Consequence
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.stamina import DEADLY
from bot.rules.dice.d20 import signed
from bot.rules.effects.book import Edge, Modifier, Rest, Until
from bot.rules.effects.effect import Effect, distinct, max_hp, speed
from bot.rules.scenes.affecting import Affected
from bot.rules.scenes.scene import Scene
from bot.rules.settings import Settings
from bot.rules.typed.names import listed
from bot.ui.address import Route
from bot.ui.card import Button
from bot.ui.cards import wounds
from bot.ui.cards.narration import a_few
from bot.ui.cards.pieces import small
from bot.ui.cards.view import Context
from bot.ui.text import Markdown, counted, join, lines, md, titled

RESTS: dict[Rest, str] = {"breather": "Breather", "short": "Short rest", "long": "Long rest"}

_ROLLS = {
    "d20": "d20 rolls",
    "checks": "checks",
    "skills": "skill checks",
    "attacks": "attacks",
    "saves": "saves",
    "initiative": "initiative",
    "fear": "saves against fear",
    "magic": "saves against magic",
    "pack": "attacks on someone whom an ally has engaged",
    "plants": "saves against plants",
    "footing": "saves against falling",
    "tracking": "checks to follow a quarry",
}
_ROLLS |= {stat: stat.label for stat in (*Ability, *Skill)}
_ROLLS |= {save: f"{save.label}s" for save in Save}
_UNTIL: dict[Until, str] = {
    "round": "for a round of a race, or else for this scene",
    "minutes": "for this scene, unless the party escapes",
    "scene": "for this scene and those that follow from it",
    "breather": "until any rest",
    "short": "until a short rest",
    "long": "until a long rest",
    "ever": "until it is removed",
}
_GOING = {
    "climb": "climbing",
    "swim": "swimming",
    "undergrowth": "in undergrowth",
    "webs": "in webs",
    "air": "in the air",
}


def rest_buttons(ctx: Context[Any]) -> list[Button]:
    to = ctx.onward(Route.REST)
    return [Button(label, to.plus(kind=rest)) for rest, label in RESTS.items()]


def listed_for(character: Character, settings: Settings) -> Markdown:
    effects = distinct(character.all_effects())
    told = [small(described(character, effect, settings)) for effect in effects]
    if character.wound:
        told.append(md("-# **Old wound:** {state}", state=wounds.state(character.wound)))
    return lines(*told)


def in_brief(creature: Creature) -> str:
    """Name the effects that will pass: "Bless, poisoned"."""
    return ", ".join(str(effect.term) for effect in distinct(creature.effects))


def lasting(effect: Effect, party: Party) -> str:
    """Say how long an effect lasts."""
    if effect.caster is None:
        return _UNTIL[effect.lasts]
    caster = party.find(effect.caster)
    return f"while {caster.name if caster else 'its caster'} concentrates"


def recount(event: Affected) -> Markdown:
    line = "**{what}** ended for {names}." if event.removed else "**{what}** is on {names}."
    told = md(line, what=titled(event.effect.term), names=a_few(event.names))
    ended = md("That ended {others}.", others=listed(map(str, event.displaced)))
    return join(" ", [told, ended if event.displaced else None])


def explained(event: Affected, scene: Scene, party: Party) -> Markdown | None:
    """Say what an effect that has just been given does, and for how long."""
    bearer = scene.roster.find(event.names_ids[0]) or party.find(event.names_ids[0])
    if event.removed or bearer is None:
        return None
    does = "; ".join(_does(bearer, event.effect, scene.settings, alone=len(event.names) == 1))
    does = does or _idle(bearer, event.effect)
    return md("-# {does}, {lasting}.", does=titled(does), lasting=lasting(event.effect, party))


def of_drink(drinkers: Iterable[Character], settings: Settings) -> Markdown:
    """List only what drink has done. Each effect is told once, with whoever has it."""
    who_has: dict[Markdown, list[str]] = {}
    for drinker in drinkers:
        sober = drinker.but(intoxication=0, effects=()).all_effects()
        for effect in drinker.but(effects=()).all_effects():
            if effect not in sober and (told := described(drinker, effect, settings)):
                who_has.setdefault(told, []).append(drinker.name)
    each = sorted(who_has.items())
    return lines(*(md("-# {who} · {told}", who=a_few(who), told=told) for told, who in each))


def tiredness(character: Character, settings: Settings) -> Markdown | None:
    effect = Effect(key="exhaustion", level=character.stamina.exhaustion)
    return small(described(character, effect, settings)) if effect.level else None


def described(creature: Creature, effect: Effect, settings: Settings) -> Markdown | None:
    """Name an effect, and say from its entry in the book what it does, if anything."""
    name = str(effect.term)
    if effect.terror:
        name = f"{effect.rule.name} of {listed(str(each.source) for each in creature.terrors)}"
    does = "; ".join(_does(creature, effect, settings))
    if effect.key == "exhaustion" and effect.level == DEADLY:
        does = "death, if the GM so rules"
    if not does and effect.rule.kind == "feature":
        does = _idle(creature, effect)
    return md("**{name}:** {does}", name=titled(name), does=does) if does else None


def _idle(creature: Creature, effect: Effect) -> str:
    """Say why an effect changes nothing."""
    if isinstance(creature, Character) and any(map(creature.hampered, effect.rule.modifiers)):
        return "nothing with this armour or shield"
    return "counted in the figures already" if effect.rule.kind == "feature" else "no change"


def _does(
    creature: Creature, effect: Effect, settings: Settings, *, alone: bool = True
) -> list[str]:
    """List what an effect does. Only for one creature `alone` can that be its new speed."""
    # What only the initiative of each round counts is shown on that roll.
    modifiers = [
        m for m in creature.modifiers_of(effect, settings) if m.on != ("round_initiative",)
    ]
    figures = _to_figures(creature, modifiers) if alone else _to_speed(modifiers)
    return list(dict.fromkeys([*_to_rolls(effect, modifiers), *figures, *_else(modifiers)]))


def in_general(effect: Effect, settings: Settings) -> str:
    """Say what an effect would do to anyone."""
    modifiers = effect.modifiers(settings.edition, 0)
    return "; ".join([*_to_speed(modifiers), *_to_rolls(effect, modifiers), *_else(modifiers)][:2])


def _to_speed(modifiers: Sequence[Modifier]) -> Iterator[str]:
    for each in modifiers:
        if each.speed:
            yield f"speed {signed(each.speed)} ft"
        if each.speed_at_least:
            yield f"speed {each.speed_at_least} ft"
        if each.speed_percent != 100:
            yield {0: "speed 0", 200: "double speed"}.get(each.speed_percent, "half speed")


def _to_rolls(effect: Effect, modifiers: Sequence[Modifier]) -> Iterator[str]:
    when = " while in sight" if effect.rule.needs_source_in_sight else ""
    for edge in get_args(Edge):
        if those := [modifier for modifier in modifiers if modifier.edge == edge]:
            yield f"{edge} on {_rolls(effect, *those)}{when}"
    for each in modifiers:
        to = "against fear" if each.on == ("fear",) else f"on {_rolls(effect, each)}"
        if each.die:
            yield f"{signed(each.die)[0]}d{abs(each.die)} {to}"
        if each.flat:
            yield f"{signed(each.flat)} {to}"
        if each.fumbles:
            faces = f"1–{each.fumbles + 1}"
            yield f"a d20 of {faces} means an obstacle in a footrace, or complete surprise"
        if each.at_least:
            yield f"the d20 counts as at least {each.at_least} {to}"


def _to_figures(creature: Creature, modifiers: Sequence[Modifier]) -> Iterator[str]:
    if (feet := speed(creature.full_speed(), modifiers)) != creature.full_speed():
        yield f"speed {feet} ft"
    if isinstance(creature, Character) and max_hp(creature.max_hp, modifiers) != creature.max_hp:
        yield f"at most {max_hp(creature.max_hp, modifiers)} HP"


def _else(modifiers: Sequence[Modifier]) -> Iterator[str]:
    for each in modifiers:
        reach = {None: "", True: " from within 5 ft", False: " from further off"}[each.within_reach]
        phrases = {
            "a natural 1 is rerolled": each.rerolls_ones,
            f"attackers have {each.against}{reach}": each.against,
            f"{signed(each.ac)} AC": each.ac,
            "an extra Dash": each.extra_dash,
            f"at home {listed(_GOING[going] for going in each.at_home)}": each.at_home,
            "immune to fear": each.fearless,
            "will not go on until rallied, calmed or rested": each.will_not_go_on,
            "a short rest lifts a level of exhaustion": each.short_rest_lifts,
            "a long rest gives Inspiration": each.long_rest_inspires,
            "one such roll ends it": each.once,
        }
        yield from (phrase for phrase, holds in phrases.items() if holds)


def _rolls(effect: Effect, *modifiers: Modifier) -> str:
    on = {selector for modifier in modifiers for selector in modifier.on}
    first = modifiers[0]
    which = [{None: "", True: "trained", False: "untrained"}[first.trained]]
    which.append(listed(ability.label for ability in first.using))
    which.append(effect.chosen.label if first.chosen and effect.chosen else "")
    rolls = listed(words for selector, words in _ROLLS.items() if selector in on)
    return " ".join(filter(None, [*which, rolls]))


def price(consequence: Consequence, unit: str = "ft") -> str:
    """Say what failing costs: "20 ft, 2d6 damage, prone"."""
    levels = consequence.exhaustion
    ground = counted(consequence.feet // FEET_A_UNIT, unit)
    costs = {
        f"{consequence.feet} ft" if unit == "ft" else ground: consequence.feet,
        "half the damage": consequence.half,
        f"{consequence.damage} damage": consequence.damage,
        "exhaustion" if levels == 1 else f"{levels} levels of exhaustion": levels,
    }
    effects = (_spelt_out(each) if each.typed else each.rule.name for each in consequence.effects)
    return ", ".join([*(cost for cost, due in costs.items() if due), *effects])


def _spelt_out(effect: Effect) -> str:
    """Say what a typed effect does, as "a hindrance" alone tells nobody what they risk."""
    does = [*_to_speed(effect.typed), *_to_rolls(effect, effect.typed), *_else(effect.typed)]
    return f"{effect.term} ({listed(does)})"
