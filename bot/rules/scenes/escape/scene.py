"""The escape from proposal to outcome."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field

from bot.rules.creatures.character import Character, Party
from bot.rules.creatures.foes import Foes, Nature
from bot.rules.creatures.roster import Foe
from bot.rules.refusal import Refusal
from bot.rules.scenes import cast, harm, lasting, vote
from bot.rules.scenes.actor import Actor, SceneReason
from bot.rules.scenes.affecting import Affect, Affected, ended_between
from bot.rules.scenes.escape import getaway, progress, retreats
from bot.rules.scenes.escape.progress import NOBODY, GetawayReason, Progress
from bot.rules.scenes.escape.retreats import Retreat
from bot.rules.scenes.scene import Scene
from bot.rules.scenes.situation import MAX_STAKES, Situation
from bot.rules.scenes.step import Action, Corrected, Event, Step, Stopped
from bot.rules.scenes.vote import CastVote, Vote, Voted
from bot.rules.typed import names


class VoteClosed(Event):
    event: Literal["vote_closed"] = "vote_closed"
    choice: Literal["flee", "stand"]


class LossNamed(Event):
    event: Literal["loss_named"] = "loss_named"
    words: str
    words_author: int = 0


class NatureSet(Event):
    event: Literal["nature_set"] = "nature_set"
    nature: Nature


class FleeForTheRest(Action):
    gm_only = True

    do: Literal["rest"] = "rest"

    def guard(self, scene: "Escape", party: Party, actor: Actor) -> None:
        scene.during("vote")

    def apply(self, step: Step["Escape"]) -> None:
        vote.record(step, step.scene.vote.waiting(step.scene.cast(step.party)), "flee")


class NameLoss(Action):
    gm_only = True

    do: Literal["loss"] = "loss"
    words: str = ""  # or else the foes' stakes

    def guard(self, scene: "Escape", party: Party, actor: Actor) -> None:
        scene.during("loss")
        self._loss(scene)

    def apply(self, step: Step["Escape"]) -> None:
        loss = step.scene.situation.staked(self._loss(step.scene), step.actor.user)
        step.set(stage="escaped", loss=loss.stakes, loss_author=loss.stakes_author)
        _end_effects(step)
        step.tell(LossNamed(words=loss.stakes, words_author=loss.stakes_author))

    def _loss(self, scene: Scene) -> str:
        words = self.words.strip() or scene.situation.stakes
        return names.tidy(words, "campaign loss", MAX_STAKES, required=True)


class SetNature(Action):
    gm_only = True
    after_the_end = True

    do: Literal["nature"] = "nature"
    nature: Nature

    def guard(self, scene: "Escape", party: Party, actor: Actor) -> None:
        scene.during("loss", "escaped")

    def apply(self, step: Step["Escape"]) -> None:
        step.set(nature=self.nature)
        step.tell(NatureSet(nature=self.nature))


class Escape(Scene):
    kind = "escape"
    actions = (
        CastVote,
        FleeForTheRest,
        NameLoss,
        SetNature,
        Affect,
        harm.SetHP,
        harm.Suffer,
        *Action.defined_in(getaway, cast),
    )
    events = (
        *(Voted, VoteClosed, LossNamed, NatureSet, Affected, Corrected, Stopped),
        *Event.defined_in(getaway, progress, cast, harm),
    )

    stage: Literal["vote", "retreats", "loss", "escaped", "stood", "deserted"] = "vote"
    vote: Vote = Vote()
    standing: tuple[str, ...] = ()  # whose players voted to stand, if any did
    standing_ids: tuple[int, ...] = ()
    progress: Progress = Progress()
    loss: str | None = None
    loss_author: int = 0
    nature: Nature | None = None  # secret: the GM's word, in place of our guess
    ended: tuple[Affected, ...] = ()  # by the getaway, on the foes in sight
    dealt: dict[int, int] = Field(default={})  # to a foe, by the ID of each attack's own scene

    @property
    def phase(self) -> str:
        return self.stage

    @property
    def outcome(self) -> Situation | None:
        return self.situation if self.stage in ("escaped", "stood", "deserted") else None

    def handed_to(self, kind: type[Scene]) -> Situation:
        """The party paid what was at stake by getting away, so it cannot be lost again."""
        return self.situation.but(stakes="") if self.stage == "escaped" else self.situation

    @property
    def leads_on(self) -> bool:
        return self.stage != "deserted"

    @property
    def campaign_loss(self) -> str | None:
        return self.loss

    @property
    def next_seed(self) -> int:
        untold = self.over and self.stage != "escaped"
        return self.seed if untold else self.seed + 1

    @property
    def natures(self) -> dict[Nature, list[Foes]]:
        """Sort the foes by what they would do next."""
        found: dict[Nature, list[Foes]] = {}
        for foes in self.situation.foes:
            found.setdefault(self.nature or foes.block.nature, []).append(foes)
        return found or {self.nature or Nature.THINKER: []}

    @property
    def departed(self) -> tuple[int, ...]:
        return tuple(out.character for out in self.progress.out if self.stage == "escaped")

    def options(self, party: Party) -> dict[str, str]:
        """Give each choice that can be voted for, with the key that it is told by."""
        return {"flee": "flee", "stand": "stand"} if self.stage == "vote" else {}

    def still_in(self, party: Party) -> list[Character]:
        return [c for c in self.cast(party) if not self.progress.way_out(c.id)]

    def open_to(self, party: Party) -> dict[int, list[Retreat]]:
        """List the retreats that each of those who are still in could take."""
        helpers = self.cast(party)
        return {
            taker.id: [r for r in Retreat if not retreats.against(r, taker, helpers, self.settings)]
            for taker in self.still_in(party)
        }

    def stuck(self, party: Party) -> list[Character]:
        return [party.get(who) for who, open_ in self.open_to(party).items() if not open_]

    def uninspired(self, party: Party, holder: int) -> list[Character]:
        """List who could be passed this holder's spare Inspiration."""
        return [c for c in self.cast(party) if not c.inspiration and c.id != holder]

    def not_yet_out(self, party: Party, character_id: int) -> Character:
        character = self.member(party, character_id)
        if self.progress.way_out(character_id):
            raise Refusal(GetawayReason.ALREADY_OUT, name=character.name)
        return character

    def during(self, *stages: str) -> None:
        """Refuse unless the escape is at one of these stages."""
        self.require(self.stage in stages)

    def guard(self, party: Party, actor: Actor, action: Action) -> None:
        super().guard(party, actor, action)
        if isinstance(action, cast.LeaveOut | cast.BringBack):
            self.during("vote", "retreats")
        if isinstance(action, cast.LeaveOut):
            self.not_yet_out(party, action.character)

    @classmethod
    def on_begin(cls, step: Step[Self]) -> None:
        if not step.party.present:
            raise Refusal(SceneReason.NO_PARTY)
        step.scene.playable(step.party, step.actor)
        # To propose is to vote for it.
        if (seat := vote.own_seat(step.scene.cast(step.party), step.actor)) is not None:
            vote.record(step, [seat], "flee")
        step.settle()

    @classmethod
    def on_harm(cls, step: Step[Self], changed: Sequence[Foe]) -> None:
        step.tell(*harm.put(step, changed))

    @classmethod
    def on_settle(cls, step: Step[Self]) -> None:
        scene, everyone = step.scene, step.scene.cast(step.party)
        if not everyone and not scene.progress.out:
            step.set(stage="deserted")
        elif scene.stage == "vote" and not scene.vote.waiting(everyone):
            _close_vote(step, everyone)
        elif scene.stage == "retreats":
            step.set(progress=scene.progress.among({character.id for character in everyone}))
            for spare in step.scene.progress.spares:
                if not scene.uninspired(step.party, spare.holder):
                    getaway.pass_on(step, spare, NOBODY)
            if not scene.still_in(step.party) and not step.scene.progress.spares:
                step.set(stage="escaped")
                _end_effects(step)


def _end_effects(step: Step[Escape]) -> None:
    before = step.scene.roster.standing
    lasting.after_an_escape(step)
    step.set(ended=ended_between(before, step.scene.roster.standing))


def _close_vote(step: Step[Escape], everyone: Sequence[Character]) -> None:
    against = [seat for seat, ballot in step.scene.vote.ballots.items() if ballot.choice == "stand"]
    standing = vote.spoken_for(everyone, *against)
    step.tell(VoteClosed(choice="stand" if standing else "flee"))
    if standing:
        step.set(standing=[c.name for c in standing], standing_ids=[c.id for c in standing])
        step.set(stage="stood")
    elif step.scene.settings.escape_style == "retreat":
        step.set(stage="retreats")
    else:
        step.set(stage="loss")
        for character in everyone:
            getaway.let_out(step, character, by_gm=False)
