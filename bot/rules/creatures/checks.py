"""Build every check, save and attack, from a creature, its effects and the situation."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from bot.rules.abilities import Ability, Save, Skill, Stat
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.foes import Foes, in_sight
from bot.rules.dice.d20 import Bonus, Check
from bot.rules.effects.book import BOOK, Edge, Modifier, Purpose, Selector
from bot.rules.effects.effect import Effect, distinct, with_one_half
from bot.rules.effects.terms import Term
from bot.rules.settings import Settings
from bot.rules.value import remembered

_NAMES = {stat: Term(key=stat) for stat in (*Ability, *Save, *Skill)}
_ATTACK = Term(key="attack")
_PASSIVE_EDGE = {"advantage": 5, "disadvantage": -5, None: 0}


def check(
    creature: Creature,
    stat: Stat,
    dc: int | None,
    settings: Settings,
    *purposes: Purpose,
    facing: Sequence[Foes] | None = None,
    also: Sequence[Effect] = (),
    counts_as: Skill | None = None,
) -> Check:
    """Build a roll. Without `facing`, whatever they fear is in sight. A scene adds `also`."""
    statistics, attack = creature.statistics, "attacks" in purposes
    odd = creature.takes_odd_scores and statistics.score(stat.ability) % 2
    roll = _selectors(stat, counts_as, purposes)
    trained = (counts_as or stat) in statistics.skills
    touches, by_features = _effects_on(creature, roll, settings, facing, also, trained=trained)
    # Whoever calls for an attack adds the rest to the bare ability.
    base = statistics.bare_modifier(stat.ability) if attack else statistics.modifier(stat)
    if "initiative" in purposes and statistics.initiative is not None:
        # The sheet's figure is whole, so the features that are named come out of it.
        base += statistics.initiative - statistics.modifier(Ability.DEX) - by_features
    return Check(
        name=_ATTACK if attack else _NAMES[stat],
        modifier=base,
        dc=dc,
        stacking=settings.advantage == "stack",
        odd_score=settings.odd_scores if odd else "off",
        secret_dc=settings.dcs == "gm" and not attack,
        attack=attack,
        **touches,
    )


def _effects_on(
    creature: Creature,
    roll: frozenset[Selector],
    settings: Settings,
    facing: Sequence[Foes] | None,
    also: Sequence[Effect],
    *,
    trained: bool,
) -> tuple[dict[str, Any], int]:
    """Give the fields of a check that effects fill in, and how much of its bonus is features'."""

    def make() -> tuple[dict[str, Any], int]:
        felt = (effect for effect in (*creature.all_effects(), *also) if _is_felt(effect, facing))
        touching = [
            (effect, modifier)
            for effect in distinct(felt)
            for modifier in creature.modifiers_of(effect, settings)
            if _touches(effect, modifier, roll, trained=trained)
            and not (modifier.while_able and creature.incapacitated(settings))
        ]
        fields: dict[str, Any] = {"advantage": [], "disadvantage": [], "bonuses": [], "spends": []}
        for effect, modifier in (touching := with_one_half(touching)):
            _add(fields, effect, modifier)
        fields["fumbles_to"] = 1 + sum(modifier.fumbles for _, modifier in touching)
        return fields, sum(m.flat for effect, m in touching if effect.rule.kind == "feature")

    if also or (heeded := _heeded(creature)) is None:
        return make()
    # The odds ask for hundreds of checks of one creature, and its effects treat most alike.
    return creature.recall((roll & heeded, trained, settings.edition, settings.temp_hp), make)


@remembered
def _heeded(creature: Creature) -> set[object] | None:
    """Give the selectors that a creature's effects tell apart, unless sight matters to them too."""
    heeded: set[object] = set()
    for effect in creature.all_effects():
        if effect.rule.needs_source_in_sight:
            return None
        for modifier in (*effect.rule.modifiers, *effect.typed):
            heeded.update(modifier.on, modifier.using, [effect.chosen])
    return heeded


@cache
def _selectors(
    stat: Stat, counts_as: Skill | None, purposes: tuple[Purpose, ...]
) -> frozenset[Selector]:
    selectors: list[Selector] = ["d20", stat, stat.ability, counts_as or stat, *purposes]
    if "attacks" not in purposes:
        selectors.append("saves" if isinstance(stat, Save) else "checks")
    if counts_as or isinstance(stat, Skill):
        selectors.append("skills")
    return frozenset(selectors)


def _touches(
    effect: Effect, modifier: Modifier, roll: frozenset[Selector], *, trained: bool
) -> bool:
    return (
        not roll.isdisjoint(modifier.on)
        and not (modifier.using and roll.isdisjoint(modifier.using))
        and not (modifier.chosen and effect.chosen not in roll)
        and modifier.trained in (None, trained)
    )


def _add(fields: dict[str, Any], effect: Effect, modifier: Modifier) -> None:
    term = effect.term
    if modifier.edge and term not in fields[modifier.edge]:
        fields[modifier.edge].append(term)
    if modifier.flat or modifier.die:
        source = Term(key=modifier.called) if modifier.called else term.but(level=0)
        fields["bonuses"].append(Bonus(source=source, flat=modifier.flat, die=modifier.die or None))
    if modifier.rerolls_ones:
        fields["rerolls_ones"] = term
    if modifier.at_least:
        fields["floor"] = Bonus(source=term, flat=modifier.at_least)
    if modifier.once:
        fields["spends"].append(effect.key)


def against(attack: Check, target: Creature, settings: Settings, *, within_reach: bool) -> Check:
    """Add what the target's own effects do to an attack on it. Its AC is the caller's to add."""
    down = [] if target.conscious(settings) else [Effect(key="unconscious")]
    edges: dict[Edge, list[Term]] = {"advantage": [], "disadvantage": []}
    for effect in distinct([*target.all_effects(), *down]):
        for modifier in target.modifiers_of(effect, settings):
            if modifier.against and modifier.within_reach in (None, within_reach):
                edges[modifier.against].append(Term(key="target", about=effect.term))
    return attack.plus(edges["advantage"], edges["disadvantage"])


def watch(creature: Creature, settings: Settings) -> int:
    """Give a passive Perception. Features, spells and favours count, and conditions do not."""
    unhindered = creature.keeping(lambda each: each.rule.kind in ("spell", "typed"))
    conditions = [effect.term.key for effect in creature.states()]
    looking = check(unhindered, Skill.PERCEPTION, None, settings)
    looking = looking.but(disadvantage=[t for t in looking.disadvantage if t.key not in conditions])
    flat = sum(bonus.flat for bonus in looking.bonuses if bonus.source.key not in conditions)
    return creature.passive_perception + flat + _PASSIVE_EDGE[looking.edge]


def rules_in(settings: Settings) -> tuple[str, ...]:
    """Pick out the settings that `check` reads."""
    return settings.edition, settings.advantage, settings.odd_scores, settings.dcs, settings.temp_hp


def _is_felt(effect: Effect, facing: Sequence[Foes] | None) -> bool:
    if facing is None or not effect.rule.needs_source_in_sight:
        return True
    return in_sight(effect.terror, facing) if effect.terror else bool(facing)


def whole(made: Check) -> Check:
    """Count what features add, such as Alert, in the modifier, as a sheet's own figure does."""
    own = [b for b in made.bonuses if b.source.key in BOOK and BOOK[b.source.key].kind == "feature"]
    others = tuple(bonus for bonus in made.bonuses if bonus not in own)
    return made.but(modifier=made.modifier + sum(bonus.flat for bonus in own), bonuses=others)


def for_a_side(each: Sequence[Check], modifier: int) -> Check:
    """Make a roll that belongs to nobody, so that only what everyone has touches it."""
    shared = _common([[b.source for b in check.bonuses] for check in each])
    theirs = (
        [b for b in check.bonuses if b.source in shared and b.source.key not in check.spends]
        for check in each
    )
    lightest = min(theirs, key=lambda bonuses: sum(abs(bonus.flat) for bonus in bonuses))
    return each[0].but(
        modifier=modifier,
        advantage=_common([check.advantage for check in each]),
        disadvantage=_common([check.disadvantage for check in each]),
        bonuses=lightest,
        odd_score="off",
        fumbles_to=1,
        rerolls_ones=None,
        floor=None,
        spends=(),
    )


def as_tired_as(made: Check, other: Check) -> Check:
    """Put what exhaustion does to another check in the place of what it does to this one."""
    return made.but(
        disadvantage=[t for t in made.disadvantage if t.key != "exhaustion"]
        + [t for t in other.disadvantage if t.key == "exhaustion"],
        bonuses=[b for b in made.bonuses if b.source.key != "exhaustion"]
        + [b for b in other.bonuses if b.source.key == "exhaustion"],
    )


def _common(reasons: Sequence[Sequence[Term]]) -> list[Term]:
    bare = [
        [term.but(level=0, about=None) if term.key in BOOK else term for term in terms]
        for terms in reasons
    ]
    return [term for term in bare[0] if all(term in terms for terms in bare)]


def merged(modifiers: Sequence[int]) -> int:
    """Add the highest positive to the lowest negative, unless one sign has a clear majority."""
    ups = sorted((m for m in modifiers if m > 0), reverse=True)
    downs = sorted(m for m in modifiers if m < 0)
    for these, others in ((ups, downs), (downs, ups)):
        if len(these) >= max(2, 3 * len(others)):
            return these[1]
    return sum(ups[:1] + downs[:1])


def merged_check(each: Sequence[Check]) -> Check:
    return for_a_side(each, merged([check.modifier for check in each]))
