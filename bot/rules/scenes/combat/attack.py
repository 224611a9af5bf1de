"""An attack: the roll, its damage, and what a knifefighter makes of a hit."""

from typing import Literal, Self

from pydantic import Field

from bot.rules.abilities import Ability
from bot.rules.creatures import checks
from bot.rules.creatures.character import Party
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.roster import Foe
from bot.rules.dice.d20 import Bonus, Check, Roll, amounts
from bot.rules.dice.damage import Damage
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.aside.scene import Answered, Aside, Concluded
from bot.rules.scenes.combat import exchange
from bot.rules.scenes.combat.armour import Sum
from bot.rules.scenes.combat.exchange import Named, creature_of, must_act_for
from bot.rules.scenes.combat.strike import Strike
from bot.rules.scenes.harm import Suffer
from bot.rules.scenes.rolls.actions import ForCharacters
from bot.rules.scenes.rolls.round import Call, Rolled
from bot.rules.scenes.step import About, Action, Step
from bot.rules.settings import Settings
from bot.rules.typed import formulas
from bot.rules.value import Value

ATTACK = "attack"
BLADE_LEFT_IN = 10
PULLING_DC = 10


def secret_ac(target: Creature | Named, settings: Settings) -> bool:
    return isinstance(target, Foe) and settings.acs == "gm"


def secret_odds(target: Creature | Named, settings: Settings) -> bool:
    """Say whether the chance to hit is for the GM alone, as it would give away a secret AC."""
    return settings.odds == "gm" or secret_ac(target, settings)


class Blow(Value):
    rolled: Rolled
    left_in: bool = False
    damage: Damage | None = None

    @property
    def extras(self) -> list[Bonus]:
        """List what is added to its damage, whoever rolls that."""
        blade = BLADE_LEFT_IN if self.left_in else 0
        return amounts(odd_score=1 if self.rolled.roll.odd_damage else 0, blade_left_in=blade)


def _dealt(step: Step["Attack"], strike: Strike, blow: Blow) -> Blow:
    """Roll a hit's damage if its dice are known, and take it off the target."""
    scene, roll = step.scene, blow.rolled.roll
    damage = strike.dealt(creature_of(scene.attacker, step.party), roll, step.dice, blow.extras)
    if damage and scene.hurts:
        step.update(creature_of(scene.target, step.party).damaged(damage.total, scene.settings))
    elif damage and (foe := scene.victim):
        step.set(target=scene.roster.struck(foe, damage.total))
    return blow.but(damage=damage)


class LeaveIn(ForCharacters):
    """Say whether a knifefighter leaves the blade in. The GM answers for a foe."""

    do: Literal["answer"] = "answer"
    yes: bool

    def guard(self, scene: "Attack", party: Party, actor: Actor) -> None:
        scene.require(scene.asking(party))
        must_act_for(creature_of(scene.attacker, party), actor)

    def apply(self, step: Step["Attack"]) -> None:
        attacker = step.scene.attacker
        step.set(answers={attacker.id: self.yes})
        step.tell(Answered(names=(attacker.name,), names_ids=(attacker.id,), yes=self.yes))


class Pulled(About):
    event: Literal["pulled"] = "pulled"
    roll: Roll


class PullBlade(Action):
    after_the_end = True

    do: Literal["pull"] = "pull"
    tries: int  # so far, so that a double press pulls once

    def guard(self, scene: "Attack", party: Party, actor: Actor) -> None:
        scene.require(scene.done and scene.blades_in > 0 and self.tries == len(scene.pulls))
        must_act_for(attacker := creature_of(scene.attacker, party), actor)
        if not isinstance(attacker, Foe):
            exchange.must_be_up(scene, party, attacker.id)

    def apply(self, step: Step["Attack"]) -> None:
        scene, foes = step.scene, exchange.facing(step.scene)
        attacker = creature_of(scene.attacker, step.party)
        check = checks.check(attacker, Ability.STR, PULLING_DC, scene.settings, facing=foes)
        roll = check.roll(step.dice)
        step.set(pulls=(*scene.pulls, roll))
        exchange.spend(step, attacker.id, check)
        step.tell(Pulled.of(attacker, roll=roll))


class Deal(Action):
    """Give the damage of a hit whose dice were not known."""

    gm_only = True
    after_the_end = True

    do: Literal["deal"] = "deal"
    damage: str = ""

    def guard(self, scene: "Attack", party: Party, actor: Actor) -> None:
        scene.require(scene.done and scene.hurts and bool(scene.undealt))

    def apply(self, step: Step["Attack"]) -> None:
        strike = step.scene.strike.but(damage=formulas.read(self.damage))
        blow = step.scene.undealt[0]
        dealt = _dealt(step, strike, blow)
        step.set(blows=[dealt if each is blow else each for each in step.scene.blows])
        if dealt.damage and dealt.damage.faces:  # a bare number is this blow's alone
            step.set(strike=strike)
        step.tell(Concluded())


class Attack(Aside):
    kind = "attack"
    actions = (*Aside.actions, LeaveIn, PullBlade, Deal)
    events = (*Aside.events, Answered, Pulled)

    attacker: Foe | Named
    target: Foe | Named
    during: int | None = None  # the fight, escape or chase that it is part of
    waits: bool = False  # for a press, even from whoever started it
    at_once: tuple[int, ...] = ()  # the characters of whoever started it
    strike: Strike = Strike()
    defence: Sum = Sum(base=0)  # worked out as it begins
    hurts: bool = False  # the damage comes off a character's hit points
    landed: Rolled | None = None  # a hit that waits on whether to leave the blade in
    blows: tuple[Blow, ...] = ()
    pulls: tuple[Roll, ...] = ()
    spent: dict[int, tuple[str, ...]] = Field(default={})  # each foe's one-roll effects

    @property
    def victim(self) -> Foe | None:
        """Give the target, if it is a foe whose hit points the fight keeps."""
        target = self.target
        return (
            target
            if isinstance(target, Foe) and self.during and self.roster.find(target.id)
            else None
        )

    def passed_on(self, own_id: int) -> tuple[int, Action] | None:
        if not self.during:
            return None
        counted = self.blows if self.victim or self.hurts else ()
        damage = sum(blow.damage.total for blow in counted if blow.damage)
        return self.during, Suffer(
            card=own_id, target=self.target.id, damage=damage, spent=self.spent
        )

    @property
    def blades_in(self) -> int:
        return sum(blow.left_in for blow in self.blows) - sum(pull.passed for pull in self.pulls)

    @property
    def undealt(self) -> list[Blow]:
        """List the hits whose damage nobody has given."""
        return [blow for blow in self.blows if blow.rolled.roll.passed and not blow.damage]

    def check(self, party: Party) -> Check:
        attacker, foes = creature_of(self.attacker, party), exchange.facing(self)
        check = self.strike.check(attacker, self.defence.total, self.settings, foes)
        target, near = creature_of(self.target, party), self.strike.within_reach
        check = checks.against(check, target, self.settings, within_reach=near)
        check = check.but(advantage=(), disadvantage=()) if self.blows else check
        return check.but(secret_dc=secret_ac(self.target, self.settings))

    def call(self, party: Party) -> Call:
        return Call(creature_of(self.attacker, party), ATTACK, lambda: {ATTACK: self.check(party)})

    def calls(self, party: Party) -> list[Call]:
        by_a_foe = isinstance(self.attacker, Foe)
        return [] if self.over or self.landed or by_a_foe else [self.call(party)]

    def asking(self, party: Party) -> bool:
        return self.landed is not None and not self.answers

    def rollers(self, party: Party) -> dict[int, str]:
        return {call.roller: call.name for call in self.calls(party)}

    def dcs(self, party: Party) -> dict[str, int]:
        return {}

    def unprompted(self, party: Party) -> Action | None:
        return exchange.unprompted(self, party)

    @property
    def concerns(self) -> tuple[int, ...] | None:
        return self.attacker.id, self.target.id

    @classmethod
    def on_begin(cls, step: Step[Self]) -> None:
        scene = step.scene
        exchange.begin(step)
        scene.strike.must_be_possible()
        target = creature_of(scene.target, step.party)
        # One player cannot take hit points off another's character.
        hurts = step.actor.gm and not isinstance(target, Foe)
        step.set(defence=scene.strike.defence(target, scene.settings), hurts=hurts)

    @classmethod
    def on_settle(cls, step: Step[Self]) -> None:
        if not exchange.is_off(step.scene, step.party):
            return
        step.set(landed=None, stopped=not step.scene.blows)
        if step.scene.blows:  # the blow that has been struck stands
            cls.conclude(step)

    @classmethod
    def close_round(cls, step: Step[Self]) -> None:
        scene = step.scene
        if not scene.landed:
            exchange.roll_for_foes(step, [scene.call(step.party)])
        rolled = scene.landed or step.scene.round.rolls[0]
        if rolled.roll.passed and scene.strike.knifefighter and not scene.landed:
            cls.next_round(step)
            step.set(landed=rolled)
            return
        blow = Blow(rolled=rolled, left_in=any(scene.answers.values()))
        if rolled.roll.passed:
            blow = _dealt(step, scene.strike, blow)
        step.set(blows=(*scene.blows, blow), landed=None, answers={})
        if scene.landed and rolled.roll.check.edge == "advantage" and not scene.blows:
            cls.next_round(step)  # a knifefighter's one more attack
        else:
            cls.conclude(step)
