"""Rolling for initiative: once, each round or by sides, and for whoever turns up later."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from bot.rules.abilities import Ability, Skill, Stat
from bot.rules.creatures import checks, together
from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.roster import Group, Status
from bot.rules.dice.d20 import Check, Roll, amounts
from bot.rules.effects.book import Purpose
from bot.rules.effects.effect import Effect
from bot.rules.effects.terms import when
from bot.rules.refusal import Reason, Refusal
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.encounter import moves, turns
from bot.rules.scenes.encounter.events import Happened
from bot.rules.scenes.encounter.positions import combatant
from bot.rules.scenes.encounter.tracker import Place, Timing
from bot.rules.scenes.rolls.actions import ForCharacters, roll_all
from bot.rules.scenes.rolls.round import Call
from bot.rules.scenes.step import Action, Meanwhile, Step
from bot.rules.value import Value

if TYPE_CHECKING:
    from bot.rules.scenes.encounter.scene import Encounter

INITIATIVE = "initiative"
MAX_SPELL_LEVEL = 9


class OrderReason(Reason):
    ROLLING = "The card is waiting for some rolls. **Roll for everyone left** is under **GM**."
    BY_SIDES = "This campaign rolls initiative by sides, so no character rolls their own."


class Plan(Value):
    """What a combatant means to do this round, where initiative is rolled for each."""

    spell: int = Field(default=0, ge=0, le=MAX_SPELL_LEVEL)
    timing: Timing = "usual"


class Initiative(Value):
    foes_ahead: bool = False  # they have advantage on their next roll
    skills: dict[int, Skill] = Field(default={})  # that the GM lets each character roll
    plans: dict[int, Plan] = Field(default={})  # a character's lasts a round, and a group's stays
    rolls: dict[int, tuple[Roll, ...]] = Field(default={})  # each group's latest, for the GM

    def plan_of(self, who: int) -> Plan:
        return self.plans.get(who) or Plan()


class RollAgain(Action):
    gm_only = True

    do: Literal["reroll"] = "reroll"

    def guard(self, scene: "Encounter", party: Party, actor: Actor) -> None:
        must_not_be_rolling(scene, party)
        scene.require(scene.fighting)

    def apply(self, step: Step["Encounter"]) -> None:
        step.tell(Happened(what="rerolled"))
        turns.next_round(step, reroll=True)


class AllowSkill(Meanwhile):
    gm_only = True

    do: Literal["skill"] = "skill"
    character: int
    skill: Skill

    def guard(self, scene: "Encounter", party: Party, actor: Actor) -> None:
        scene.member(party, self.character)
        if scene.settings.initiative == "sides":
            raise Refusal(OrderReason.BY_SIDES)

    def apply(self, step: Step["Encounter"]) -> None:
        skills = step.scene.initiative.skills | {self.character: self.skill}
        step.set(initiative=step.scene.initiative.but(skills=skills))
        step.tell(step.scene.deed(step.party, "allowed", self.character))


class Declare(ForCharacters):
    """Say what this round holds, and roll initiative for it."""

    do: Literal["declare"] = "declare"
    spell: int = Field(default=0, ge=0, le=MAX_SPELL_LEVEL)
    timing: Timing = "usual"

    def guard(self, scene: "Encounter", party: Party, actor: Actor) -> None:
        scene.require(scene.settings.initiative == "round" and scene.stage == "initiative")
        self._declaring(scene, party, actor)

    def apply(self, step: Step["Encounter"]) -> None:
        whos = self._declaring(step.scene, step.party, step.actor)
        plan(step, whos, Plan(spell=self.spell, timing=self.timing))
        roll_all(step, lambda call: call.roller in whos)

    def _declaring(self, scene: "Encounter", party: Party, actor: Actor) -> list[int]:
        owing = [call.character for call in scene.owed(party) if call.character]
        return [character.id for character in self.meant(scene, party, actor, owing)]


def plan(step: Step["Encounter"], whos: Sequence[int], intent: Plan) -> None:
    plans = step.scene.initiative.plans | dict.fromkeys(whos, intent)
    step.set(initiative=step.scene.initiative.but(plans=plans))


def must_not_be_rolling(scene: "Encounter", party: Party) -> None:
    if scene.stage in ("sneak", "surprise", "initiative"):
        raise Refusal(OrderReason.ROLLING)
    moves.must_not_be_barred(scene, party)


def calls(scene: "Encounter", party: Party) -> list[Call]:
    everyone = scene.cast(party)
    cast = [c for c in everyone if not c.will_not_go_on(scene.settings)] or everyone
    if scene.stage == "initiative" and scene.settings.initiative == "sides":
        able = [c for c in scene.able(party) if c in cast]
        return [Call(None, INITIATIVE, partial(_for_the_party, scene, able or cast))]
    unplaced = [c for c in cast if scene.fighting and not scene.tracker.place_of(c.id)]
    return [Call(c, INITIATIVE, partial(_for_one, scene, c)) for c in unplaced]


def _usual_stat(scene: "Encounter") -> Stat:
    return Skill.PERCEPTION if scene.settings.initiative_roll == "perception" else Ability.DEX


def _surprised(scene: "Encounter", who: int) -> list[Effect]:
    shock = scene.shock_of(who)
    return [Effect(key="surprised")] if shock and shock.cost == "initiative" else []


def _for_one(scene: "Encounter", character: Character) -> dict[str, Check]:
    purposes: list[Purpose] = ["initiative"]
    bonuses, who, facing = [], character.id, scene.situation.foes
    if scene.settings.initiative == "round":
        purposes.append("round_initiative")
        bonuses = amounts(speed=character.kit.speed, spell=-scene.initiative.plan_of(who).spell)
    ways: dict[str, Check] = {}
    for stat in filter(None, [_usual_stat(scene), scene.initiative.skills.get(who)]):
        also = _surprised(scene, who)
        check = checks.check(
            character, stat, None, scene.settings, *purposes, facing=facing, also=also
        )
        ways[stat] = check.plus(bonuses=bonuses)
    return ways


def _for_the_party(scene: "Encounter", members: Sequence[Character]) -> dict[str, Check]:
    stat = _usual_stat(scene)
    each = [
        checks.whole(_for_one(scene, member)[stat]) for member in together.as_tired_as_most(members)
    ]
    return {stat: checks.merged_check(each)}


def _for_foes(scene: "Encounter", group: Group) -> Check:
    stat = _usual_stat(scene)
    also = _surprised(scene, group.id)
    check = checks.check(group.as_one, stat, None, scene.settings, "initiative", also=also)
    return check.plus(advantage=when(the_chase=scene.initiative.foes_ahead))


def close_round(step: Step["Encounter"]) -> None:
    party, made = step.party, step.scene.made(step.party)
    if step.scene.settings.initiative == "sides":
        _place_sides(step, made[0].roll)
    else:
        for rolled in made:
            place(step, rolled.roller, rolled.roll)
    place_foes(step)
    scene = step.scene
    if not scene.tracker.turn and scene.settings.positions == "bands":
        near = [c for c in scene.able(party) if c.id not in scene.positions.far]
        step.set(positions=scene.positions.but(behind=moves.in_marching_order(near)))
    if scene.unaware(party):  # so that the GM has the chance to let them pass
        step.update(*(foe.but(lurking=True) for foe in scene.roster.that_are(Status.HIDDEN)))
    here = [c.id for c in scene.cast(party) if not scene.is_late(c.id)]
    ambush = scene.ambush.meeting([*here, *(group.id for group in scene.known)])
    plans = {who: plan for who, plan in scene.initiative.plans.items() if scene.is_foe(who)}
    step.scene = step.scene.entering(
        "turns",
        initiative=scene.initiative.but(plans=plans, foes_ahead=False),
        # The d6s stay on show for the first turn, unless initiative has had a card of its own.
        ambush=ambush.but(throws=()) if made else ambush,
        last_rolls=made or scene.last_rolls,
        rolled_before=scene.tracker.turn + 1,
    )


def place(
    step: Step["Encounter"], who: int, roll: Roll, timing: Timing | None = None, bonus: int = 0
) -> None:
    modifier = checks.whole(roll.check).modifier + bonus
    scene, spot = step.scene, Place(total=roll.total + bonus, modifier=modifier)
    if scene.settings.initiative == "round":
        timing = timing or scene.initiative.plan_of(who).timing
        spot = spot.but(total=max(1, spot.total), timing=timing)
    step.set(tracker=scene.tracker.but(places=scene.tracker.places | {who: spot}))


def place_hider(step: Step["Encounter"], who: Creature, roll: Roll, timing: Timing | None) -> None:
    """Make a roll to hide serve as initiative, with any bonus that only initiative gets."""
    settings = step.scene.settings
    if settings.surprise == "standard":  # which has a roll of its own
        return
    if who.will_not_go_on(settings):
        return
    quick = checks.whole(checks.check(who, Ability.DEX, None, settings, "initiative"))
    usual = checks.whole(checks.check(who, Ability.DEX, None, settings))
    place(step, combatant(who), roll, timing, quick.modifier - usual.modifier)


def place_newcomers(step: Step["Encounter"]) -> None:
    """Give characters who join in mid-fight their places, as soon as their rolls stand."""
    for rolled in step.scene.made(step.party):
        if not step.scene.holds(step.party, rolled):
            place(step, rolled.roller, rolled.roll)
            rest = [other for other in step.scene.round.rolls if other != rolled]
            step.set(round=step.scene.round.but(rolls=rest))


def place_foes(step: Step["Encounter"]) -> None:
    scene = step.scene
    for group in scene.groups:
        settled = scene.settings.surprise == "standard" or scene.tracker.place_of(group.id)
        if group.hidden and not (settled and group.id in scene.ambush.sneaking):
            roll_stealth(step, group)
        if not step.scene.tracker.place_of(group.id):
            place(step, group.id, roll_for(step, group, _for_foes(scene, group)))


def roll_stealth(step: Step["Encounter"], group: Group) -> None:
    """Roll a group's Stealth, which may also be its initiative."""
    scene = step.scene
    roll = roll_for(step, group, checks.check(group.as_one, Skill.STEALTH, None, scene.settings))
    place_hider(step, group.lead, roll, None if scene.tracker.turn else "before")
    step.set(ambush=scene.ambush.but(sneaking=scene.ambush.sneaking | {group.id: roll.total}))


def _place_sides(step: Step["Encounter"], ours: Roll) -> None:
    scene = step.scene
    groups = scene.known or scene.groups
    each = [check for group in groups for check in [_for_foes(scene, group)] * len(group.members)]
    theirs = roll_for(step, groups[0], checks.merged_check(each))
    step.set(tracker=scene.tracker.by_sides(ours.total, theirs.total))


def roll_for(step: Step["Encounter"], group: Group, check: Check) -> Roll:
    """Make a group's roll, and keep it for the GM to see beside the others that open the fight."""
    initiative, roll = step.scene.initiative, check.roll(step.dice)
    if check.spends:
        step.update(*(foe.after(check) for foe in step.scene.roster.group(group.id).members))
    earlier = () if step.scene.tracker.turn else initiative.rolls.get(group.id, ())
    step.set(initiative=initiative.but(rolls=initiative.rolls | {group.id: (*earlier, roll)}))
    return roll
