"""The frame that every chase is shown in. Each kind fills in its own middle."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, TypeVar

from bot.rules.chase.scene import Chase
from bot.rules.names import listed
from bot.rules.refusal import Refusal
from bot.rules.scene import Action, Actor, Event
from bot.table.seat import SeatReason
from bot.ui import rolling
from bot.ui.card import Block, Button, Card, Divider, Form, Tone
from bot.ui.render import ROOM, text_length
from bot.ui.scenery import call, left_out, small, waiting_for
from bot.ui.stage import Picture, SceneView, Stage
from bot.ui.text import Markdown, lines, md, plain
from cogs.chase import asking, panel, result, wording

C = TypeVar("C", bound=Chase)


class ChaseView(SceneView[C]):
    laborious: ClassVar[bool] = True

    @abstractmethod
    def title(self, scene: C) -> str:
        """Name the chase, and how far it has got."""

    @abstractmethod
    def lately(self, scene: C) -> Markdown | None:
        """Say how the last beat came out."""

    @abstractmethod
    def body(self, stage: Stage[C]) -> Sequence[Block]:
        """Show how things stand, and what is being asked."""

    @abstractmethod
    def summons(self, stage: Stage[C]) -> asking.Summons:
        """Say who is being waited for."""

    @abstractmethod
    def hidden_odds(self, stage: Stage[C]) -> Markdown | None:
        """Give the GM the odds that the card would otherwise show."""

    def last_rolls(self, stage: Stage[C]) -> Markdown:
        return lines(
            *(
                md("-# {name}: {roll}", name=r.name, roll=rolling.working(r))
                for r in stage.scene.last_rolls
            )
        )

    def buttons(self, stage: Stage[C]) -> list[Button]:
        return [*asking.choice_buttons(stage), *rolling.buttons(stage)]

    def questions(self, stage: Stage[C]) -> Sequence[Block]:
        """Ask what is for one person to answer. Some of it can outlast the chase."""
        return []

    def controls(self, stage: Stage[C], gm: Actor) -> list[Button]:
        return []

    def changes(self, stage: Stage[C]) -> list[tuple[str, Action]]:
        """List what the GM could change about this kind of chase."""
        return []

    def picture(self, stage: Stage[C]) -> Picture:
        scene = stage.scene
        asked = {key: summons for key, summons in self.summons(stage).items() if summons[0]}
        if scene.over:
            top, rest = result.blocks(stage, self.questions(stage))
        else:
            top = [result.title_of(scene, self.title(scene))]
            waiting = waiting_for(user for users, _ in asked.values() for user in users)
            rest = [
                Divider(),
                *self.body(stage),
                lines(left_out(stage), self._assumed(stage), waiting),
                self.buttons(stage),
                *asking.one_at_a_time(stage),
                *rolling.second_chances(stage, scene.held(stage.party)),
                *self.questions(stage),
                stage.footer,
            ]
        # A very big party's card has no room for the last beat's working.
        past = lines(self.lately(scene), self.last_rolls(stage))
        if text_length([*top, past, *rest]) > ROOM:
            past = lines(self.lately(scene))
        tone = Tone.ACTING if not scene.over else Tone.QUIET if scene.stopped else Tone.DONE
        calls = {key: call(users, plain(text)) for key, (users, text) in asked.items()}
        return Picture(Card([*top, past, *rest], tone), calls)

    def panel(self, stage: Stage[C], gm: Actor) -> Sequence[Block]:
        scene = stage.scene
        odds = None if scene.over or scene.settings.odds_are_public else self.hidden_odds(stage)
        return panel.blocks(stage, gm, odds, self.controls(stage, gm), self.changes(stage))

    def ask(self, stage: Stage[C], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        match values.get("for") or values.get("do"):
            case rolling.MORE:
                return rolling.more(stage, actor, values, wording.ROLLS)
            case rolling.DC:
                return rolling.dc_form(stage, actor, wording.ROLLS)
            case panel.CARRY:
                return panel.carrying(stage, actor)
        raise Refusal(SeatReason.GARBLED)

    def recount(self, event: Event) -> Markdown | None:
        return wording.recount(event)

    def _assumed(self, stage: Stage[C]) -> Markdown | None:
        scene = stage.scene
        blank = [c.name for c in scene.runners(scene.still_in(stage.party)) if not c.abilities]
        blank = blank if len(blank) <= 3 else [f"{len(blank)} characters"]
        blank += ["the foes"] * any(not foes.creature.abilities for foes in scene.foes)
        line = "No ability scores for {names}, so each counts as 10."
        return small(md(line, names=listed(blank))) if blank else None
