"""What an attack and a contest share: two creatures, of whom the bot rolls for any foe."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.foes import Foes
from bot.rules.creatures.roster import Foe
from bot.rules.dice.d20 import Check
from bot.rules.refusal import Reason, Refusal
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.aside.scene import Aside
from bot.rules.scenes.rolls.actions import GoOn, RollOne
from bot.rules.scenes.rolls.round import Call
from bot.rules.scenes.step import Action, Step
from bot.rules.value import Value

if TYPE_CHECKING:
    from bot.rules.scenes.combat.attack import Attack
    from bot.rules.scenes.combat.contest import Contest


class ExchangeReason(Reason):
    SAME = "{name} cannot be on both sides of that."
    DOWN = "{name} is unconscious, and can do nothing."
    FOES_ARE_THE_GMS = "Only the GM acts for {name}."


class Named(Value):
    """A character of the party. Their name is kept here, for a card that outlasts them."""

    character: int
    name: str

    @property
    def id(self) -> int:
        return self.character


def stored(who: Creature) -> Foe | Named:
    """Keep a foe whole, as it may be on no roster."""
    return who if isinstance(who, Foe) else Named(character=who.id, name=who.name)


def creature_of(who: Foe | Named, party: Party) -> Creature:
    return who if isinstance(who, Foe) else party.get(who.id)


def must_act_for(creature: Creature, actor: Actor) -> None:
    if isinstance(creature, Character):
        actor.must_act_for(creature)
    elif not actor.gm:
        raise Refusal(ExchangeReason.FOES_ARE_THE_GMS, name=creature.name)


def must_be_up(scene: Aside, party: Party, character_id: int) -> None:
    if not (character := scene.member(party, character_id)).conscious(scene.settings):
        raise Refusal(ExchangeReason.DOWN, name=character.name, stale=character.id)


def spend(step: Step["Attack | Contest"], roller: int, check: Check) -> None:
    """End what was good for one roll. The fight learns of a foe's from `spent`."""
    scene = step.scene
    if character := step.party.find(roller):
        step.update(character.after(check))
    elif check.spends:
        step.set(spent=scene.spent | {roller: (*scene.spent.get(roller, ()), *check.spends)})
        if isinstance(scene.attacker, Foe) and scene.attacker.id == roller:
            step.set(attacker=scene.attacker.after(check))


def roll_for_foes(step: Step["Attack | Contest"], calls: Sequence[Call]) -> None:
    """Make whichever of these rolls are left, once the characters have made theirs."""
    for call in calls:
        if not step.scene.round.of(call.roller, call.purpose):
            step.tell(rolled := call.rolled(step.dice))
            step.set(round=step.scene.round.having(rolled))
            spend(step, call.roller, rolled.roll.check)


def facing(scene: "Attack | Contest") -> list[Foes] | None:
    """List the foes who are in sight. That is known only beside a scene that has them."""
    if not scene.during:
        return None
    both = (who.arrival for who in (scene.attacker, scene.target) if isinstance(who, Foe))
    met = scene.situation.foes
    return [*met, *(f for f in both if not any(f.block.is_kin_to(each.block) for each in met))]


def begin(step: Step["Attack | Contest"]) -> None:
    scene, party, actor = step.scene, step.party, step.actor
    if scene.attacker.id and scene.attacker.id == scene.target.id:
        raise Refusal(ExchangeReason.SAME, name=scene.attacker.name)
    characters = [scene.member(party, character) for character in _characters(scene)]
    must_act_for(creature_of(scene.attacker, party), actor)
    for call in scene.calls(party):
        must_be_up(scene, party, call.roller)
    step.set(at_once=[c.id for c in characters if actor.runs(c)])


def unprompted(scene: "Attack | Contest", party: Party) -> Action | None:
    if scene.over or scene.waits:
        return None
    for call in scene.owed(party):
        if call.roller in scene.at_once:
            return RollOne(roller=call.roller, purpose=call.purpose)
    return GoOn() if scene.ready(party) else None


def is_off(scene: "Attack | Contest", party: Party) -> bool:
    """Say whether either has left, or has been knocked out with a roll still to make."""
    if set(_characters(scene)) - {character.id for character in scene.cast(party)}:
        return True
    return any(call.character not in scene.able(party) for call in scene.owed(party))


def _characters(scene: "Attack | Contest") -> list[int]:
    return [who.id for who in (scene.attacker, scene.target) if isinstance(who, Named)]
