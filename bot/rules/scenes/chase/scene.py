"""What every chase has: beats, answers, the fallen to carry, and a fate for everyone.

A beat is a try, a round or a leg. Within it each group votes and rolls at its own pace, and it
closes when nobody owes anything, so no group's button goes stale because another has moved.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal, Protocol, Self, TypeVar

from pydantic import Field

from bot.rules.abilities import Skill
from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.consequence import FEET_A_UNIT
from bot.rules.creatures.foes import Foes, StatBlock
from bot.rules.creatures.morale import Trigger
from bot.rules.creatures.roster import Foe, Status
from bot.rules.creatures.stamina import Stamina
from bot.rules.refusal import Reason, Refusal
from bot.rules.scenes.actor import SceneReason
from bot.rules.scenes.chase import story
from bot.rules.scenes.chase.answers import Answers, CastVote, Choose, Decide, Poll
from bot.rules.scenes.chase.events import Chose, Happened, Stretch, Verdict
from bot.rules.scenes.chase.fates import CallIt, Carry, CheckMorale, DropFoe, suffer
from bot.rules.scenes.chase.obstacles import PutObstacle
from bot.rules.scenes.chase.outcome import Ending, Fate, Ruling
from bot.rules.scenes.chase.overruling import Overrule
from bot.rules.scenes.chase.script import Script
from bot.rules.scenes.chase.story import Highlights
from bot.rules.scenes.chase.stunting import DoSomething
from bot.rules.scenes.chase.stunts import MAX_STUNTS, Overruled, Stunt, in_beat
from bot.rules.scenes.chase.track import Runner
from bot.rules.scenes.harm import Harmed, SetHP, Suffer
from bot.rules.scenes.rolls.round import Rolled, Round
from bot.rules.scenes.rolls.scene import Rolling
from bot.rules.scenes.scene import Scene
from bot.rules.scenes.situation import Situation, Terrain
from bot.rules.scenes.step import Step
from bot.rules.typed.obstacles import Obstacle
from bot.rules.value import Value

C = TypeVar("C", bound="Chase")

UNNAMED = Foes(block=StatBlock(name="Foe", cr="0"), count=None, noun="foes")

Stage = Literal["attacks", "break", "run", "hide", "choose", "undecided"]

_MOST_QUOTED = 5
_MOST_BEATS = 10_000


class ChaseReason(Reason):
    NOBODY_CAN_RUN = (
        "Nobody in the party can run, so there is no chase: the GM says what happens."
        " If my hit points are out of date, `/party edit` corrects them."
    )
    GMS_OPTIONS = "Only the GM sets helpers, gaps, shelter and cover. Leave those options out."


class Quote(Value):
    """A player's own words about a roll."""

    beat: int
    name: str
    name_id: int = 0
    words: str
    words_author: int = 0


class Family(Protocol):
    """The steps that several kinds of chase take alike. The modules `race` and `groups` are two."""

    def lay_out(self, step: Step[Any]) -> None: ...
    def place_everyone(self, step: Step[Any]) -> None: ...
    def close_round(self, step: Step[Any]) -> None: ...
    def call_it(self, step: Step[Any], result: Ruling) -> None: ...

    def free_to_act(self, scene: Any, party: Party) -> Iterable[Runner]:  # noqa: ANN401
        """List the runners, of both sides, for whom it is not too late to try a stunt."""

    def around(self, scene: Any, party: Party, who: int) -> list[Runner]:  # noqa: ANN401
        """List the runners, of both sides, whom someone's stunt could touch."""

    def nearest_foes(self, scene: Any, party: Party) -> list[int]: ...  # noqa: ANN401

    def verdicts(self, scene: Any) -> Sequence[Verdict]: ...  # noqa: ANN401

    def last_round(self, scene: Any) -> Sequence[Happened]:  # noqa: ANN401
        """List what happened in the last round, if it was played by itself."""

    def announce(self, step: Step[Any], news: Happened) -> None:
        """Tell of something between rounds, on the card too if that reports them."""

    def rule_late(self, step: Step[Any], stunt: Stunt) -> None:
        """Apply the GM's word on a stunt whose beat has been played."""


class Chase(Rolling):
    family: ClassVar[Family]
    out_of_sight: ClassVar[bool] = False
    by_legs: ClassVar[bool] = False  # of hours or days, in place of rounds
    tiring = True
    actions = (
        *Rolling.actions,
        *(CastVote, Decide, Choose, Carry, CallIt, DropFoe, CheckMorale),
        *(DoSomething, Overrule, PutObstacle, SetHP, Suffer),
    )
    events = (*Rolling.events, Chose, Verdict, Stretch, Happened, Stunt, Overruled, Harmed)

    beat: int = Field(default=1, ge=1, le=_MOST_BEATS)
    stage: Stage = "run"  # of this beat, which out of sight has no other
    answers: Answers = Answers()
    carriers: dict[int, int] = Field(default={})  # by whom they carry
    last_rolls: tuple[Rolled, ...] = ()
    quotes: tuple[Quote, ...] = ()
    fates: tuple[Fate, ...] = ()
    foes_out: tuple[int, ...] = ()  # who have fallen or left during this chase
    gone_before: tuple[int, ...] = ()  # in the chase that this one grew out of
    morale_checked: tuple[Trigger, ...] = ()
    dealt: dict[int, int] = Field(default={})  # to a foe, by the ID of each attack's own scene
    fights_apart: bool = False  # the scene that it paused cannot take up a fight
    ending: Ending | None = None
    script: Script = Script()
    obstacle: Obstacle | None = None  # that everyone meets in this beat
    going_round: tuple[int, ...] = ()
    running_on: tuple[int, ...] = ()  # the characters whom the bot rolls for, until it stops
    stunts: tuple[Stunt, ...] = Field(default=(), max_length=MAX_STUNTS)
    foe_spell_dc: int | None = None
    highlights: Highlights = Highlights()
    # How many lines of each pool the campaign's earlier chases of this kind have been told in.
    lines_told: dict[str, int] = Field(default={})

    @property
    @abstractmethod
    def fleeing(self) -> bool:
        """Say whether the party is the quarry."""

    @classmethod
    def on_choice(cls, step: Step[Self], choosers: Sequence[int], choice: str) -> None:
        """Add what follows at once from a choice made alone."""

    def polls(self, party: Party) -> list[Poll]:
        """List this beat's votes, open or closed."""
        return []

    def choices(self, party: Party) -> dict[int, tuple[str, ...]]:
        """Give what each character may choose alone just now."""
        return {}

    def together(self, one: int, other: int) -> bool:
        """Say whether one character is near enough to carry another."""
        return True

    def skills_of(self, character: int) -> tuple[Skill, ...]:
        """Out of sight, name the skills that someone's group may roll in this beat."""
        return ()

    @property
    def stunts_now(self) -> list[Stunt]:
        return in_beat(self.stunts, self.beat)

    @property
    def phase(self) -> str:
        return f"{self.stage} {self.beat}"

    def following(self, last: Scene) -> Self:
        assert isinstance(last, Chase)
        told = Counter(last.lines_told) + Counter(part.pool for part in story.parts(last))
        return super().following(last).but(lines_told=dict(told))

    def turned_into(self, kind: type[C], **fields: object) -> C:
        """Go on as another kind of chase, with whoever has no fate yet."""
        same = (
            "settings",
            "situation",
            "seed",
            "interrupting",
            "fights_apart",
            "foes_out",
            "morale_checked",
            "highlights",
        )
        return kind.model_validate(
            {field: getattr(self, field) for field in same}
            | {
                "left_out": (*self.left_out, *(fate.character for fate in self.fates)),
                "gone_before": (
                    *self.gone_before,
                    *(f.character for f in self.fates if f.end.away),
                ),
                "script": self.script.but(opening="", route=(), table=()),
                "stunts": [stunt.but(beat=0) for stunt in self.stunts],
            }
            | fields
        )

    @property
    def set_in_secret(self) -> bool:
        return self.script != Script()

    @property
    def outcome(self) -> Ending | None:
        return self.ending

    @property
    def rulings(self) -> tuple[Ruling, ...]:
        if self.stage == "undecided" and not self.by_legs:
            return ("escaped", "caught", "overland")
        return ("escaped", "caught")

    @property
    def unit(self) -> str:
        return "ft"

    def ground_of(self, feet: int) -> int:
        return feet // FEET_A_UNIT if self.by_legs else feet

    @property
    def ways(self) -> tuple[str, ...]:
        """Name the speeds of a stat block that suit a race here, besides walking and flying."""
        return ("swim",) if self.situation.terrain is Terrain.WATER else ()

    @property
    def foes(self) -> tuple[Foes, ...]:
        return self.situation.foes or (UNNAMED,)

    @property
    def with_every_foe(self) -> Situation:
        """Give the situation with all whom the chase has been with, to tell of it."""
        ids = {*self.foes_out, *(foe.id for foe in self.roster.standing)}
        return self.situation.but(roster=self.roster.only(ids))

    @property
    def last_faced(self) -> Situation:
        """With no foe left here, a later command means those who have gone, and rested since."""
        if self.roster.standing:
            return self.situation
        back = (
            foe.but(status=Status.STANDING, stamina=Stamina(tireless=foe.stamina.tireless))
            for foe in self.roster.that_are(Status.GONE)
            if foe.id in self.foes_out
        )
        return self.situation.but(roster=self.roster.having(*back))

    @property
    def departed(self) -> tuple[int, ...]:
        gone = [fate.character for fate in self.fates if fate.end.away]
        return (*self.gone_before, *(gone if self.ending else ()))

    @property
    def ends_in_a_fight(self) -> bool:
        return bool(self.ending) and any(fate.end.starts_a_fight for fate in self.fates)

    @property
    def leads_on(self) -> bool:
        return self.ends_in_a_fight or super().leads_on

    @property
    def needs_an_encounter(self) -> bool:
        """Say whether it ends in a fight that no paused scene takes up."""
        none_left = self.foes_out and not self.roster.standing
        taken_up = self.interrupting and not self.fights_apart
        return self.ends_in_a_fight and not (none_left or taken_up)

    @classmethod
    def carried_over(cls, before: Scene) -> dict[str, object]:
        apart = {"fights_apart": True} if before.can_wait and not before.takes_up_fights else {}
        return super().carried_over(before) | apart

    def still_in(self, party: Party) -> tuple[Character, ...]:
        done = {fate.character for fate in self.fates}
        return tuple(c for c in self.cast(party) if c.id not in done)

    def runners(self, characters: Iterable[Character]) -> tuple[Character, ...]:
        able = (c for c in characters if c.pace(self.settings) > 0)
        return tuple(c for c in able if self.fleeing or not c.will_not_go_on(self.settings))

    def bearers(self, party: Party) -> tuple[Character, ...]:
        """List who could carry one of the fallen."""
        return self.runners(self.still_in(party))

    def rollers(self, party: Party) -> dict[int, str]:
        if self.stage in ("choose", "undecided"):
            return {}
        return {c.id: c.name for c in self.runners(self.still_in(party))}

    def open_polls(self, party: Party) -> list[Poll]:
        return [poll for poll in self.polls(party) if poll.number not in self.answers.decided]

    def choosing(self, party: Party) -> list[Character]:
        """List those whose choice the beat waits for."""
        return [party.get(c) for c in self.choices(party) if c not in self.answers.picks]

    def asking(self, party: Party) -> bool:
        for_the_gm = self.stage in ("attacks", "undecided")
        return bool(for_the_gm or self.open_polls(party) or self.choosing(party))

    @classmethod
    def on_begin(cls, step: Step[Self]) -> None:
        if not step.party.present:
            raise Refusal(SceneReason.NO_PARTY)
        step.scene.must_take_part(step.party, step.actor)
        if not step.scene.runners(step.scene.cast(step.party)):
            raise Refusal(ChaseReason.NOBODY_CAN_RUN)
        step.set(obstacle=step.scene.script.at(1))
        cls.family.lay_out(step)
        step.settle()

    @classmethod
    def on_harm(cls, step: Step[Self], changed: Sequence[Foe]) -> None:
        suffer(step, changed)

    @classmethod
    def on_settle(cls, step: Step[Self]) -> None:
        cls.family.place_everyone(step)
        step.set(answers=step.scene.answers.closing(step.scene.open_polls(step.party)))

    @classmethod
    def close_round(cls, step: Step[Self]) -> None:
        cls.family.close_round(step)

    def next_beat(self, rolls: Sequence[Rolled], then: Round) -> Self:
        """Put the round's answers and rolls away, and keep what players said for the story."""
        said = (
            Quote(
                beat=self.beat,
                name=r.name,
                name_id=r.roller,
                words=r.words,
                words_author=r.words_author,
            )
            for r in self.round.rolls
            if r.words
        )
        quotes = (*self.quotes, *said)[-_MOST_QUOTED:]
        # Only the latest stunts' dice can still be asked for.
        stunts = [s if s.beat >= self.beat else s.but(roll=None, saves=()) for s in self.stunts]
        kept = self.but(last_rolls=rolls, quotes=quotes, stunts=stunts)
        return kept.but(beat=self.beat + 1, round=then, answers=Answers(), going_round=())
