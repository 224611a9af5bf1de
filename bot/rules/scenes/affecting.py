"""Put an effect on some creatures, or take it off, in any scene."""

from collections.abc import Collection, Sequence
from typing import Literal

from pydantic import Field

from bot.rules.creatures.character import Party
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.roster import Status
from bot.rules.effects.effect import MAX_EFFECTS, Effect
from bot.rules.effects.terms import Term
from bot.rules.refusal import Reason, Refusal
from bot.rules.scenes import lasting
from bot.rules.scenes.actor import Actor, SceneReason
from bot.rules.scenes.renaming import naming
from bot.rules.scenes.scene import Scene
from bot.rules.scenes.step import Event, Meanwhile, Step


class AffectReason(Reason):
    TOO_MANY = f"{{name}} has {MAX_EFFECTS} effects, which is the most. End one first."
    NOT_THERE = "Nobody whom that is for has {effect}. `/party show` lists everyone's effects."
    CASTER_DOWN = "{name} is at 0 HP, and cannot concentrate. Give `caster` if it is someone else."
    NOT_HERE = "That foe is not in this scene. The card shows who is."
    TROOPS = (
        "In a battle only characters can have an effect, as troops fight by the stand and not one"
        " by one. **Correct figures**, under a unit on your panel, changes how it fights."
    )
    IMMUNE = "Whoever that is for cannot be {effect}, so nothing has changed."
    NOT_THEIRS = "Only {name}'s player, the caster or the GM can end that."


class Affected(Event):
    event: Literal["affected"] = "affected"
    names: tuple[str, ...]
    names_ids: tuple[int, ...]
    effect: Effect
    removed: bool = False
    displaced: tuple[Term, ...] = ()  # what its caster had been concentrating on

    def is_secret(self, scene: Scene) -> bool:
        return any(foe.id in self.names_ids for foe in scene.roster.that_are(Status.HIDDEN))


class Affect(Meanwhile):
    """No button can spell this."""

    do: Literal["affect"] = "affect"
    who: tuple[int, ...] = Field(min_length=1)
    effect: Effect
    remove: bool = False

    def guard(self, scene: Scene, party: Party, actor: Actor) -> None:
        if not (actor.gm or party.where(actor.runs)):
            raise Refusal(SceneReason.NO_CHARACTER)
        for who in self.who:
            if foe := scene.roster.find(who):
                if not (self.remove and foe.status is Status.STANDING):  # which its caster may do
                    actor.must_be_gm()
                if foe.status not in (Status.STANDING, Status.HIDDEN):
                    raise Refusal(AffectReason.NOT_HERE)
        if self.remove:
            self._guard_removal(scene, party, actor)
        elif (caster := party.find(self.effect.caster or 0)) and not caster.conscious(
            scene.settings
        ):
            raise Refusal(AffectReason.CASTER_DOWN, name=caster.name, stale=caster.id)

    def apply(self, step: Step[Scene]) -> None:
        if self.remove:
            self._remove(step)
        else:
            step.tell(give(step, self.who, self.effect))

    def _is_meant(self, effect: Effect) -> bool:
        return _is_like(self.effect, effect)

    def _bearers(self, scene: Scene, party: Party) -> list[Creature]:
        everyone = (scene.creature(party, who) for who in self.who)
        return [each for each in everyone if any(map(self._is_meant, each.effects))]

    def _guard_removal(self, scene: Scene, party: Party, actor: Actor) -> None:
        if not (bearers := self._bearers(scene, party)):
            raise Refusal(AffectReason.NOT_THERE, effect=str(self.effect.term))
        mine = {character.id for character in party.where(actor.runs)}
        for bearer in bearers:
            casters = {effect.caster for effect in bearer.effects if self._is_meant(effect)}
            if not (actor.gm or mine & {bearer.id, *casters}):
                raise Refusal(AffectReason.NOT_THEIRS, name=bearer.name)

    def _remove(self, step: Step[Scene]) -> None:
        bearers = self._bearers(step.scene, step.party)
        effect = next(filter(self._is_meant, bearers[0].effects))
        step.update(*(each.keeping(lambda other: not self._is_meant(other)) for each in bearers))
        step.tell(Affected(**naming(bearers), effect=effect, removed=True))


def ends_for(everyone: Sequence[Creature], effect: Effect, enders: Collection[int]) -> list[int]:
    """List who loses an effect that some characters end: they do, and whoever they cast it on."""

    def is_their_casting(other: Effect) -> bool:
        return other.caster in enders and _is_like(effect, other)

    return [c.id for c in everyone if c.id in enders or any(map(is_their_casting, c.effects))]


def ended_by(party: Party, bearer: int, effect: Effect) -> Affect:
    """End one of a character's effects. If they cast it, that ends it for everyone."""
    who = ends_for(party.characters, effect, [bearer]) if effect.caster == bearer else [bearer]
    return Affect(who=tuple(who), effect=effect, remove=True)


def ended_between(before: Sequence[Creature], after: Sequence[Creature]) -> list[Affected]:
    """List each effect that some creatures have lost, with all who lost it."""
    lost: dict[Term, tuple[Effect, dict[int, Creature]]] = {}
    for was, now in zip(before, after, strict=True):
        for effect in was.effects:
            if effect not in now.effects:
                lost.setdefault(effect.term, (effect, {}))[1][was.id] = was
    return [
        Affected(**naming(list(who.values())), effect=e, removed=True) for e, who in lost.values()
    ]


def _is_like(meant: Effect, effect: Effect) -> bool:
    if meant.key != "typed":
        return effect.key == meant.key
    return effect.identity == meant.identity or effect.typed == meant.typed != ()


def give(step: Step[Scene], who: Sequence[int], effect: Effect) -> Affected:
    """Put an effect on creatures. Its caster stops concentrating on anything else."""

    def is_displaced(other: Effect) -> bool:
        return (
            bool(effect.caster)
            and other.caster == effect.caster
            and other.identity != effect.identity
        )

    everyone = (*step.party.characters, *step.scene.roster.foes)
    displaced = [other.term for each in everyone for other in each.effects if is_displaced(other)]
    lasting.stop_concentrating(step, is_displaced)
    bearers = [step.scene.creature(step.party, each).given(effect) for each in who]
    if not (bearers := [bearer for bearer in bearers if bearer.has(effect.key)]):
        raise Refusal(AffectReason.IMMUNE, effect=str(effect.term))
    if any(modifier.ends_fear for modifier in effect.modifiers(step.scene.settings.edition, 0)):
        bearers = [bearer.rid_of("frightened") for bearer in bearers]
    for bearer in bearers:
        if sum(1 for each in bearer.effects if not each.terror) > MAX_EFFECTS:
            raise Refusal(AffectReason.TOO_MANY, name=bearer.name)
    step.update(*bearers)
    return Affected(**naming(bearers), effect=effect, displaced=tuple(dict.fromkeys(displaced)))
