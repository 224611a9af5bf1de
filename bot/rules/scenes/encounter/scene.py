"""The encounter, from first sight to the last turn: its parts, and who is in it."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field

from bot.rules.creatures import checks
from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.foes import Foes
from bot.rules.creatures.roster import Foe, Group, Roster, Status
from bot.rules.refusal import Refusal
from bot.rules.scenes import wounds
from bot.rules.scenes.actor import SceneReason
from bot.rules.scenes.chase.evasion import Evasion
from bot.rules.scenes.chase.pursuit import Pursuit
from bot.rules.scenes.chase.scene import Chase
from bot.rules.scenes.encounter import (
    after_chase,
    approach,
    difficulty,
    ending,
    events,
    fallen,
    foes,
    initiative,
    moves,
    nerve,
    stakes,
    surprise,
    turns,
)
from bot.rules.scenes.encounter.ambush import Ambush, Shock, detect
from bot.rules.scenes.encounter.events import Deed, Happened, News, announce
from bot.rules.scenes.encounter.fallen import Fallen
from bot.rules.scenes.encounter.initiative import Initiative
from bot.rules.scenes.encounter.nerve import Nerve
from bot.rules.scenes.encounter.positions import Positions
from bot.rules.scenes.encounter.tracker import Tracker
from bot.rules.scenes.escape.scene import Escape
from bot.rules.scenes.harm import Harmed, SetHP, Suffer, put
from bot.rules.scenes.rolls.round import Call, Rolled, Round
from bot.rules.scenes.rolls.scene import Rolling
from bot.rules.scenes.scene import MAX_WORDS, Scene
from bot.rules.scenes.situation import Situation
from bot.rules.scenes.step import Action, Event, Resumed, Step
from bot.rules.scenes.vote import CastVote, Vote, Voted
from bot.rules.scenes.wounds import Bled

Stage = Literal["approach", "talk", "sneak", "surprise", "initiative", "turns"]

_ACTIONS = Action.defined_in(
    approach, ending, fallen, foes, initiative, moves, nerve, stakes, surprise, turns
)


class Encounter(Rolling):
    """A combatant, which is what `who` names, is a character or a group of foes."""

    kind = "encounter"
    once_a_card = True
    can_wait = True
    takes_up_fights = True
    actions = (*Rolling.actions, *wounds.ACTIONS, *_ACTIONS, CastVote, SetHP, Suffer)
    events = (*Rolling.events, *wounds.EVENTS, *Event.defined_in(events), Harmed, Resumed, Voted)

    ambushers: tuple[Foes, ...] | Literal["all"] = ()  # given at the start, and put on the roster
    footing: approach.Footing = "unsure"
    chased: bool = False
    exits_blocked: bool = False
    late: dict[int, int] = Field(default={})  # secret: the last round that each character misses
    about: str = Field(default="", max_length=MAX_WORDS)  # where the foes stand, and the place
    about_author: int = 0

    stage: Stage = "approach"
    beat: int = 1  # goes up whenever a stage is entered
    result: ending.Result | None = None
    idea: int = 0  # secret: how many goals the GM has turned down
    vote: Vote = Vote()
    ambush: Ambush = Ambush()
    initiative: Initiative = Initiative()
    tracker: Tracker = Tracker()
    positions: Positions = Positions()
    passing: moves.Move | None = None  # it waits on whoever might intercept it
    fallen: Fallen = Fallen()
    nerve: Nerve = Nerve()
    dealt: dict[int, int] = Field(default={})  # to a foe, by the ID of each attack's own scene
    waiting: tuple[int, ...] = ()  # the foes whom the party left, to run others down
    lately: tuple[News, ...] = ()
    last_rolls: tuple[Rolled, ...] = ()
    rolled_before: int = 0  # the turn that those came before

    @property
    def fighting(self) -> bool:
        return self.stage in ("surprise", "initiative", "turns")

    def entering(self, stage: Stage, **changes: object) -> Self:
        fresh = Round(edges=self.round.edges)
        return self.but(stage=stage, beat=self.beat + 1, round=fresh, **changes)

    # Who is in it.

    @property
    def groups(self) -> list[Group]:
        """List the groups in the fight, hidden or not."""
        return self.roster.groups(Status.STANDING, Status.HIDDEN)

    @property
    def known(self) -> list[Group]:
        return self.roster.groups()

    @property
    def lurking(self) -> set[int]:
        return {foe.group for foe in self.roster.foes if foe.lurking}

    @property
    def nearby_foes(self) -> int:
        return len([foe for foe in self.roster.standing if foe.group not in self.positions.far])

    def is_foe(self, who: int) -> bool:
        return who in self.tracker.foes

    def is_late(self, who: int) -> bool:
        return self.late.get(who, 0) >= self.tracker.round

    def is_out(self, character: Character) -> bool:
        return character.dead or not character.conscious(self.settings)

    def able(self, party: Party) -> list[Character]:
        """List the characters who are here and conscious."""
        return [c for c in self.cast(party) if not (self.is_late(c.id) or self.is_out(c))]

    def combatants(self, party: Party) -> list[int]:
        return [each.id for side in (self.cast(party), self.groups) for each in side]

    def order(self, party: Party) -> list[int]:
        return self.tracker.ordered(self.combatants(party))

    def members(self, who: int) -> list[int]:
        """List the creatures in sight that make up a combatant."""
        return [foe.id for foe in self.roster.standing if foe.group == who] or [who]

    def id_of(self, who: int, member: int) -> int:
        """Find the creature that a button names: a character, or a group's member by number."""
        return next((f.id for f in self.roster.foes if (f.group, f.number) == (who, member)), who)

    def name_of(self, party: Party, who: int, member: int = 0) -> str:
        if self.is_foe(who) and not member:
            return self.roster.group(who).label
        return self.creature(party, self.id_of(who, member)).name

    def deed(self, party: Party, what: Deed, who: int) -> Happened:
        return Happened(what=what, name=self.name_of(party, who), name_id=who)

    # What each can see and do.

    def unseen_by(self, party: Party, who: int) -> list[int]:
        """List the opponents whose passive Perception someone's Stealth meets."""
        if (stealth := self.ambush.sneaking.get(who)) is None:
            return []
        if not self.is_foe(who):
            return [group.id for group in self.groups if group.watch(self.settings) <= stealth]
        seeing = [c.id for c in self.able(party) if checks.watch(c, self.settings) > stealth]
        return [c.id for c in self.cast(party) if c.id not in seeing]

    def unaware(self, party: Party) -> bool:
        """Say whether neither side has detected anyone of the other."""
        ours, theirs = {c.id for c in self.able(party)}, {group.id for group in self.groups}
        unseen = (
            others.issubset(self.unseen_by(party, who))
            for side, others in ((ours, theirs), (theirs, ours))
            for who in side
        )
        return bool(ours and theirs) and all(unseen)

    def shock_of(self, who: int) -> Shock | None:
        shock = self.ambush.shocks.get(who)
        return shock if shock and shock.round == self.tracker.round else None

    def loses_the_round(self, who: int) -> bool:
        return (shock := self.shock_of(who)) is not None and shock.cost == "round"

    def can_act(self, party: Party, who: int) -> bool:
        return self._is_able(party, who) and not self.loses_the_round(who)

    def _is_able(self, party: Party, who: int) -> bool:
        able = any(
            each.id == who for each in (self.known if self.is_foe(who) else self.able(party))
        )
        return able and who not in self.fallen.stunned

    def can_react(self, party: Party, who: int, to: int) -> bool:
        """Say whether someone could answer what an opponent does, which the surprised cannot."""
        if not (shock := self.shock_of(who)):
            return self.can_act(party, who)
        if shock.cost == "some":
            return self.can_act(party, who) and to not in shock.by
        standard = self.settings.surprise == "standard"
        if not self._is_able(party, who) or shock.completely:
            return False
        if shock.cost == "round":
            return standard and not self.tracker.is_due(who)
        return (standard and shock.cost == "initiative") or who in self.tracker.acted

    def targets(self, party: Party) -> list[int]:
        """List whom whoever is up could attack, which is nobody if they cannot act."""
        up = self.tracker.up
        if not (self.stage == "turns" and up and self.can_act(party, up)):
            return []
        if self.is_foe(up):
            return [c.id for c in self.cast(party) if not self.is_late(c.id)]
        return [group.id for group in self.known]

    # How it is played.

    @property
    def phase(self) -> str:
        return f"{self.beat} {self.tracker.turn} {self.on_hold} {self.result}"

    def unprompted(self, party: Party) -> Action | None:
        """Skip the approach after a chase, and when there is nobody in sight to approach."""
        at_once = not (self.fighting or self.over) and (self.chased or not self.known)
        return approach.Attack() if at_once else None

    def options(self, party: Party) -> dict[str, str]:
        """Give each choice that can be voted for, with the key that it is told by."""
        return approach.options(self, party)

    def asking(self, party: Party) -> bool:
        if self.stage == "approach":
            return approach.chosen(self, party) is None
        return self.stage in ("talk", "turns")

    def calls(self, party: Party) -> list[Call]:
        rule = {"sneak": approach.calls, "surprise": surprise.calls}.get(self.stage)
        return (rule or initiative.calls)(self, party)

    @classmethod
    def close_round(cls, step: Step[Self]) -> None:
        rules = {"surprise": surprise.close_round, "initiative": initiative.close_round}
        rules.get(step.scene.stage, approach.close_round)(step)

    @classmethod
    def on_begin(cls, step: Step[Self]) -> None:
        scene, roster = step.scene, step.scene.roster
        if not scene.chased:
            step.actor.must_be_gm()
        if not scene.cast(step.party):
            raise Refusal(SceneReason.NO_PARTY)
        scene.must_take_part(step.party, step.actor)
        if scene.ambushers:
            roster = foes.with_ambushers(roster, scene.ambushers)
        if not roster.foes:
            raise Refusal(foes.FoesReason.NONE)
        step.set_roster(roster.but(tracked=True))
        step.set(ambushers=())
        foes.regroup(step, Roster())
        if scene.footing == "unnoticed":
            approach.go_unnoticed(step)
        step.tell(Happened(what="set"))
        step.settle()

    @classmethod
    def on_action(cls, step: Step[Self], action: Action) -> None:
        before = step.scene.roster
        action.apply(step)
        if isinstance(action, wounds.Tend) and isinstance(bled := step.events[-1], Bled):
            step.events = step.events[:-1]
            announce(step, bled)
        if step.scene.roster is not before:
            foes.regroup(step, before)
        if step.scene.stage == "turns":
            initiative.place_foes(step)

    @classmethod
    def on_harm(cls, step: Step[Self], changed: Sequence[Foe]) -> None:
        for news in put(step, changed):
            announce(step, news)

    @classmethod
    def on_settle(cls, step: Step[Self]) -> None:
        if step.scene.stage == "turns":
            initiative.place_newcomers(step)
        foes.drop_the_collapsed(step)
        if not step.scene.cast(step.party):
            step.set(result="deserted")
        elif not step.scene.groups:
            ending.end(step, "routed" if step.scene.roster.that_are(Status.FLED) else "won")
        surprise.settle(step)
        if step.scene.over:
            return
        detect(step)
        nerve.settle(step)
        fallen.settle(step)
        moves.settle(step)
        scene = step.scene
        if scene.stage == "turns" and scene.tracker.up not in scene.order(step.party):
            turns.next_turn(step)
            if step.scene != scene:
                step.settle()

    # What it takes from other scenes, and hands on to them.

    @classmethod
    def carried_over(cls, before: Scene) -> dict[str, object]:
        if isinstance(before, Chase) and before.over:
            return after_chase.new_fight(before)
        return super().carried_over(before)

    @classmethod
    def on_resume(cls, step: Step[Self], interruption: Scene) -> None:
        super().on_resume(step, interruption)
        if isinstance(interruption, Chase | Escape) and interruption.roster.keeps_hp:
            step.set_roster(step.scene.roster.but(keeps_hp=True))
        if step.scene.on_hold:
            step.set(result="gone")
        elif isinstance(interruption, Chase):
            after_chase.resume(step, interruption)
        elif isinstance(interruption, Escape):
            after_chase.after_an_escape(step, interruption.roster)

    @property
    def outcome(self) -> Situation | None:
        return self.situation if self.result else None

    @property
    def leads_on(self) -> bool:
        return self.result in ("ran", "routed")

    @property
    def earned(self) -> int:
        """Give the XP of every foe that the party met, once it has won or routed them."""
        met = self.roster.met if self.result in ("won", "routed") else ()
        return sum(difficulty.XP[foe.block.cr] for foe in met)

    @property
    def last_faced(self) -> Situation:
        """Give the foes as they stand, or after a victory every one that the party met."""
        roster = self.roster
        if self.result in ("won", "routed"):
            healed = roster.having(*(foe.but(wound=None) for foe in roster.that_are(Status.DOWN)))
            return self.situation.but(roster=healed.only({foe.id for foe in roster.met}))
        kept = tuple(foe for foe in roster.foes if foe.status is not Status.WITHDRAWN)
        return self.situation.but(roster=roster.but(foes=kept))

    def handed_to(self, kind: type[Scene]) -> Situation:
        fled = {foe.id for foe in self.roster.that_are(Status.FLED)}
        if fled and (self.result == "routed" or kind is Pursuit):
            return self.situation.but(roster=self.roster.only(fled))
        return self.last_faced

    @property
    def sequel(self) -> Evasion | None:
        if self.result != "ran":
            return None
        return Evasion(
            settings=self.settings,
            situation=self.last_faced,
            seed=self.seed,
            left_out=self.left_out,
        )
