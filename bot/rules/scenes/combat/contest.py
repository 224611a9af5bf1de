"""The five contests: climbing on, disarming, overrunning, shoving aside and tumbling."""

from enum import StrEnum
from functools import partial
from typing import Literal, Self

from pydantic import Field

from bot.rules.abilities import Ability, Skill, Stat
from bot.rules.creatures import checks
from bot.rules.creatures.character import Party
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.foes import SIZES
from bot.rules.creatures.roster import Foe
from bot.rules.dice.d20 import Check
from bot.rules.effects.terms import when
from bot.rules.refusal import BadInput, Reason
from bot.rules.scenes.aside.scene import Aside
from bot.rules.scenes.combat import exchange
from bot.rules.scenes.combat.exchange import Named, creature_of
from bot.rules.scenes.combat.strike import Strike
from bot.rules.scenes.harm import Suffer
from bot.rules.scenes.rolls.round import Call, Rolled
from bot.rules.scenes.step import Action, Step

TRY, RESIST = "try", "resist"

Bulk = Literal["larger", "the same", "smaller"]


class ContestReason(Reason):
    NOT_LARGER = "Only a larger creature can be climbed on. If {name} is, give `size`."


class Stunt(StrEnum):
    CLIMB_ON = "climb on"
    DISARM = "disarm"
    OVERRUN = "overrun"
    SHOVE_ASIDE = "shove aside"
    TUMBLE = "tumble"


# What the actor and the defender may roll. Disarming takes an attack roll.
_STATS: dict[Stunt, tuple[tuple[Stat, ...], tuple[Stat, ...]]] = {
    Stunt.CLIMB_ON: ((Ability.STR, Ability.DEX), (Ability.DEX,)),
    Stunt.DISARM: ((), (Skill.ATHLETICS, Skill.ACROBATICS)),
    Stunt.OVERRUN: ((Ability.STR,), (Ability.STR,)),
    Stunt.SHOVE_ASIDE: ((Ability.STR,), (Ability.STR,)),
    Stunt.TUMBLE: ((Ability.DEX,), (Ability.DEX,)),
}


def _size(who: Foe | Named) -> int:
    """Rank a size. The bot does not keep a character's, so that is medium."""
    size = who.block.size if isinstance(who, Foe) else None
    return SIZES.index(size if size and size in SIZES else "medium")


class Contest(Aside):
    kind = "contest"

    attacker: Foe | Named
    target: Foe | Named
    during: int | None = None  # the fight, escape or chase that it is part of
    waits: bool = False  # for a press, even from whoever started it
    at_once: tuple[int, ...] = ()  # the characters of whoever started it
    stunt: Stunt
    strike: Strike = Strike()  # for disarming
    two_handed: bool = False  # the weapon that is to be knocked away
    size: Bulk | None = None  # the defender's, beside the actor's
    spent: dict[int, tuple[str, ...]] = Field(default={})  # each foe's one-roll effects

    def passed_on(self, own_id: int) -> tuple[int, Action] | None:
        return (self.during, Suffer(card=own_id, spent=self.spent)) if self.during else None

    @property
    def defender_is(self) -> Bulk:
        ours, theirs = _size(self.attacker), _size(self.target)
        if self.size or ours == theirs:
            return self.size or "the same"
        return "larger" if theirs > ours else "smaller"

    @property
    def margin(self) -> int:
        """Give how far the actor came out ahead. A tie changes nothing."""
        tried, resisted = self.last_rolls
        return tried.roll.total - resisted.roll.total

    def both(self, party: Party) -> list[Call]:
        """Give the two rolls, whether they are a character's or a foe's."""
        actor, defender = creature_of(self.attacker, party), creature_of(self.target, party)
        return [
            Call(actor, TRY, partial(self._trying, actor)),
            Call(defender, RESIST, partial(self._resisting, defender)),
        ]

    def _trying(self, actor: Creature) -> dict[str, Check]:
        ways = self._ways(actor, _STATS[self.stunt][0])
        if self.stunt is Stunt.DISARM:
            attack = self.strike.check(actor, None, self.settings, exchange.facing(self))
            ways = {"attack": attack.but(attack=False)}  # a natural 20 or 1 is only its number
        size = self.defender_is if self.stunt is Stunt.OVERRUN else None
        advantage = when(larger=size == "smaller")
        disadvantage = when(
            smaller=size == "larger",
            a_two_handed_grip=self.stunt is Stunt.DISARM and self.two_handed,
            shoving_aside=self.stunt is Stunt.SHOVE_ASIDE,
        )
        return {way: check.plus(advantage, disadvantage) for way, check in ways.items()}

    def _resisting(self, defender: Creature) -> dict[str, Check]:
        ways = self._ways(defender, _STATS[self.stunt][1])
        size = self.defender_is if self.stunt is Stunt.DISARM else None
        edges = when(larger=size == "larger"), when(smaller=size == "smaller")
        return {way: check.plus(*edges) for way, check in ways.items()}

    def _ways(self, creature: Creature, stats: tuple[Stat, ...]) -> dict[str, Check]:
        foes = exchange.facing(self)
        return {s: checks.check(creature, s, None, self.settings, facing=foes) for s in stats}

    def calls(self, party: Party) -> list[Call]:
        return [] if self.over else [call for call in self.both(party) if call.character]

    def rollers(self, party: Party) -> dict[int, str]:
        return {call.roller: call.name for call in self.calls(party)}

    def unprompted(self, party: Party) -> Action | None:
        return exchange.unprompted(self, party)

    def holds(self, party: Party, rolled: Rolled) -> bool:
        """Wait for whoever is losing, which is not known until both have rolled."""
        other = next((r for r in self.round.rolls if r.purpose != rolled.purpose), None)
        if other is None or rolled.kept:
            return False
        needed = other.roll.total + 1 if rolled.purpose == TRY else other.roll.total
        short = needed - rolled.roll.total
        chances = rolled.chances(party.get(rolled.roller), self.settings)
        return (short > 0 and "reroll" in chances) or (short == 1 and "add" in chances)

    @property
    def concerns(self) -> tuple[int, ...] | None:
        return self.attacker.id, self.target.id

    @classmethod
    def on_begin(cls, step: Step[Self]) -> None:
        scene = step.scene
        if scene.stunt is Stunt.CLIMB_ON and scene.defender_is != "larger":
            raise BadInput(ContestReason.NOT_LARGER, name=scene.target.name)
        exchange.begin(step)

    @classmethod
    def on_settle(cls, step: Step[Self]) -> None:
        step.set(stopped=exchange.is_off(step.scene, step.party))

    @classmethod
    def close_round(cls, step: Step[Self]) -> None:
        exchange.roll_for_foes(step, step.scene.both(step.party))
        if not step.scene.held(step.party):  # a foe's roll may yet be answered by a second chance
            cls.conclude(step, sorted(step.scene.round.rolls, key=lambda r: r.purpose != TRY))
