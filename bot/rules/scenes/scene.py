"""What every kind of scene is: a state, and a pure step from one state to the next."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

from pydantic import Field

from bot.rules.creatures.character import MAX_CAST, MAX_PARTY, Character, Party
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.roster import Roster
from bot.rules.creatures.sheet_changes import SheetChange, tally
from bot.rules.dice.source import Dice
from bot.rules.refusal import Refusal
from bot.rules.scenes import lasting
from bot.rules.scenes.actor import Actor, SceneReason
from bot.rules.scenes.situation import Situation
from bot.rules.scenes.step import Action, Event, Step, Stopped
from bot.rules.settings import Settings
from bot.rules.value import Value, one_of, remembered

MAX_WORDS = 300


def must_fit(cast: Sequence[Character]) -> None:
    if len(cast) > MAX_CAST:
        raise Refusal(SceneReason.TOO_MANY, count=len(cast))


class Scene(Value):
    kind: ClassVar[str]
    beside: ClassVar[bool] = False  # it can run during the channel's own scene
    once_a_card: ClassVar[bool] = False  # a second press of the button that starts it is refused
    can_wait: ClassVar[bool] = False  # it goes on hold for a scene of another kind
    takes_up_fights: ClassVar[bool] = False  # that a scene which paused it ends in
    minds_hits: ClassVar[bool] = False  # its `on_hit` is told of damage that is dealt beside it
    afresh: ClassVar[bool] = False  # it takes no foes, place or stakes from the last scene
    actions: ClassVar[tuple[type[Action], ...]]
    events: ClassVar[tuple[type[Event], ...]]

    settings: Settings  # as they were, so that the rules cannot change under a scene
    situation: Situation
    seed: int  # picks the narration, so that drawing it again never rewrites it
    stopped: bool = False  # by the GM, short of an outcome
    # Its party, when that is not the whole campaign. Once it is over, who was there at the end.
    seated: tuple[int, ...] | None = Field(default=None, max_length=MAX_PARTY)
    left_out: tuple[int, ...] = ()
    follows: int | None = None  # the scene from whose card it was started
    unrelated: bool = False  # to the last scene, whose foes it does not face
    interrupting: bool = False  # another is paused until it ends
    on_hold: bool = False  # play has moved on to a scene that paused it, for now or for good
    secret: bool = False  # it has no card, and players never learn of it
    changes: tuple[SheetChange, ...] = ()  # what it has done to the party, for the real sheets

    @classmethod
    def read_action(cls, spelt: Mapping[str, object]) -> Action:
        action: Action = one_of(cls.actions, "do").validate_python(spelt)
        return action

    @classmethod
    def read_event(cls, stored: object) -> Event:
        event: Event = one_of(cls.events, "event").validate_python(stored)
        return event

    @property
    def roster(self) -> Roster:
        return self.situation.roster

    @property
    @abstractmethod
    def phase(self) -> str:
        """Name what is being asked. When this changes, buttons drawn earlier go stale."""

    @property
    @abstractmethod
    def outcome(self) -> Value | None:
        """Say how the scene came out, once it has."""

    @property
    def over(self) -> bool:
        return self.stopped or self.outcome is not None

    @property
    def campaign_loss(self) -> str | None:
        return None

    @property
    def set_in_secret(self) -> bool:
        """Say whether it was started with a figure that players must not learn."""
        return False

    @property
    def concerns(self) -> tuple[int, ...] | None:
        """List the creatures that it is about, unless it is about the party."""
        return None

    @property
    def next_seed(self) -> int:
        return self.seed + 1

    def following(self, last: "Scene") -> Self:
        """Take what this needs from the campaign's last scene of the same kind."""
        # Counting up, rather than rolling, lets narration avoid the lines it used last.
        return self.but(seed=last.next_seed)

    @property
    def sequel(self) -> "Scene | None":
        """Give the scene that this one has turned into, which starts as it ends."""
        return None

    @property
    def leads_on(self) -> bool:
        """Say whether its result offers another scene, through which effects would last."""
        return self.sequel is not None

    def handed_to(self, kind: type["Scene"]) -> Situation:
        """Give what a scene that follows from this one starts with."""
        return self.situation

    @property
    def last_faced(self) -> Situation:
        """Give what a later command means if it names no foes."""
        return self.situation

    @classmethod
    def carried_over(cls, before: "Scene") -> dict[str, object]:
        """Give what else this kind of scene takes from the one that it follows."""
        sat_out_a_check = before.beside and not cls.beside  # which is not leaving
        return {} if sat_out_a_check else {"left_out": before.left_out}

    @property
    def paused(self) -> bool:
        return self.on_hold and not self.over

    def paused_for(self, kind: type["Scene"]) -> Self | None:
        """Make way for another scene, if this one can wait."""
        waits = self.can_wait and kind is not type(self) and not self.over
        return self.but(on_hold=True) if waits else None

    @property
    def departed(self) -> tuple[int, ...]:
        """List whom this scene's outcome has taken away from any that it paused."""
        return ()

    def passed_on(self, own_id: int) -> tuple[int, Action] | None:
        """Name the scene that this one runs beside, and the step that takes in what it has done."""
        return None

    def unprompted(self, party: Party) -> Action | None:
        """Give any action that follows from starting the scene, with nobody to ask."""
        return None

    def in_absence(self, party: Party, seats: Sequence[int]) -> Action | None:
        """Give whatever can be done for players who have not answered, short of choosing."""
        return None

    @remembered
    def cast(self, party: Party) -> tuple[Character, ...]:
        return tuple(c for c in party.only(self.seated).present if c.id not in self.left_out)

    def member(self, party: Party, character_id: int) -> Character:
        character = party.get(character_id)
        if character.away or character.dead or character.id in self.left_out:
            raise Refusal(SceneReason.SITTING_OUT, name=character.name)
        return character

    def creature(self, party: Party, who: int) -> Creature:
        return self.roster.find(who) or party.get(who)

    def playable(self, party: Party, actor: Actor) -> tuple[Character, ...]:
        """List who in the scene the actor may act for, their own characters first."""
        if mine := [c for c in self.cast(party) if actor.may_act_for(c)]:
            return tuple(sorted(mine, key=lambda character: not actor.runs(character)))
        if absent := party.where(actor.runs):
            raise Refusal(SceneReason.SITTING_OUT, name=absent[0].name)
        raise Refusal(SceneReason.NO_CHARACTER)

    def must_take_part(self, party: Party, actor: Actor) -> None:
        if not actor.gm:
            self.playable(party, actor)

    def require(self, asked: bool) -> None:
        if not asked:
            raise Refusal(SceneReason.NOT_NOW)

    # What a kind of scene overrides. Each is given the step, whose scene is the latest.

    @classmethod
    def on_begin(cls, step: Step[Self]) -> None:
        """Open the scene, or refuse to."""

    @classmethod
    def on_action(cls, step: Step[Self], action: Action) -> None:
        action.apply(step)

    @classmethod
    def on_settle(cls, step: Step[Self]) -> None:
        """Close whatever has nobody left to wait for. This rolls no dice."""

    @classmethod
    def play_on(cls, step: Step[Self]) -> None:
        """Go on after an action, for as long as there is nobody to ask."""

    @classmethod
    def on_resume(cls, step: Step[Self], interruption: "Scene") -> None:
        """Go on, without whoever has departed. If that is everyone, it stays on hold for good."""
        step.set(left_out=tuple(dict.fromkeys([*step.scene.left_out, *interruption.departed])))
        step.set(on_hold=bool(interruption.departed) and not step.scene.cast(step.party))

    @classmethod
    def on_stop(cls, step: Step[Self]) -> None:
        step.set(stopped=True)
        step.tell(Stopped())

    # What the table and the library call.

    def guard(self, party: Party, actor: Actor, action: Action) -> None:
        """Refuse what the actor may not do now. This guards steps and draws buttons alike."""
        if self.over and not action.after_the_end:
            raise Refusal(SceneReason.OVER)
        if self.paused:
            raise Refusal(SceneReason.PAUSED)
        self.require(type(action) in self.actions)
        if action.gm_only:
            actor.must_be_gm()
        action.guard(self, party, actor)

    def allows(self, party: Party, actor: Actor, action: Action) -> bool:
        try:
            self.guard(party, actor, action)
        except Refusal:
            return False
        return True

    def begin(self, party: Party, actor: Actor) -> Step[Self]:
        must_fit(self.cast(party))
        step = Step(self, party, actor=actor)
        if not self.beside:
            lasting.on_begin(step)
        self.on_begin(step)
        return self._tallied(party, step)

    def step(self, party: Party, actor: Actor, action: Action, dice: Dice) -> Step[Self]:
        self.guard(party, actor, action)
        step = Step(self, party, actor=actor, dice=dice)
        self.on_action(step, action)
        lasting.after_a_step(step.scene, step)
        step.settle()
        self.play_on(step)
        return self._tallied(party, step)

    def unprompted_steps(self, party: Party, actor: Actor, dice: Dice) -> Step[Self]:
        """Play whatever follows from starting the scene, with nobody to ask."""
        step = Step(self, party)
        while action := step.scene.unprompted(step.party):
            taken = step.scene.step(step.party, actor, action, dice)
            step = Step(taken.scene, taken.party, step.events + taken.events)
        return step

    def follow(self, party: Party) -> Step[Self]:
        """Catch up with the party, which may have changed outside the scene."""
        if self.over or self.paused:
            return Step(self, party)
        (step := Step(self, party)).settle()
        return self._tallied(party, step)

    def resumed(self, party: Party, interruption: "Scene") -> Step[Self]:
        self.on_resume(step := Step(self, party), interruption)
        step.settle()
        return self._tallied(party, step)

    def stop(self, party: Party, actor: Actor) -> Step[Self]:
        actor.must_be_gm()
        if self.over:
            raise Refusal(SceneReason.OVER)
        self.on_stop(step := Step(self, party, actor=actor))
        return self._tallied(party, step)

    def _tallied(self, before: Party, step: Step[Self]) -> Step[Self]:
        """Count a step's whole effect, so that no scene has to keep track of its own."""
        lasting.after_a_step(self, step)
        step.set(changes=tally(self.changes, before, step.party))
        return step
