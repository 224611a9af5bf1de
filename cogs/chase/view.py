"""The frame that every chase is shown in. Each kind fills in its own middle."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TypeVar

from bot.rules.chase.scene import Chase
from bot.rules.scene import Action, Actor, Event
from bot.ui import roll_forms, rolling
from bot.ui.card import Block, Button, Card, Divider, Form, Tone
from bot.ui.render import ROOM, text_length
from bot.ui.scenery import Summons, calls, left_out, one_at_a_time, still_owing
from bot.ui.stage import Picture, Recap, SceneView, Stage
from bot.ui.text import Markdown, lines
from cogs.chase import asking, panel, result, wording

C = TypeVar("C", bound=Chase)


class ChaseView(SceneView[C]):
    def laborious(self, stage: Stage[C]) -> bool:
        return True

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
    def summons(self, stage: Stage[C]) -> Summons:
        """Say who is being waited for."""

    @abstractmethod
    def hidden_odds(self, stage: Stage[C]) -> Markdown | None:
        """Give the GM the odds that the card would otherwise show."""

    def last_rolls(self, stage: Stage[C]) -> Markdown:
        return rolling.in_small(stage.scene.last_rolls)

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
        asked = self.summons(stage)
        if scene.over:
            top, rest = result.blocks(stage, [*rolling.questions(stage), *self.questions(stage)])
        else:
            top = [result.title_of(scene, self.title(scene))]
            assumed = rolling.assumed(scene.runners(scene.still_in(stage.party)), scene.foes)
            rest = [
                Divider(),
                *self.body(stage),
                lines(left_out(stage), assumed, still_owing(asked)),
                self.buttons(stage),
                *one_at_a_time(stage, asking.each_choice(stage)),
                *rolling.questions(stage),
                *self.questions(stage),
                stage.footer,
            ]
        # A very big party's card has no room for the last beat's working.
        past = lines(self.lately(scene), self.last_rolls(stage))
        if text_length([*top, past, *rest]) > ROOM:
            past = lines(self.lately(scene))
        tone = Tone.ACTING if not scene.over else Tone.QUIET if scene.stopped else Tone.DONE
        return Picture(Card([*top, past, *rest], tone), calls(asked))

    def panel(self, stage: Stage[C], gm: Actor) -> Sequence[Block]:
        scene = stage.scene
        odds = None if scene.over or scene.settings.odds_are_public else self.hidden_odds(stage)
        return panel.blocks(stage, gm, odds, self.controls(stage, gm), self.changes(stage))

    def ask(self, stage: Stage[C], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        if panel.CARRY in (values.get("for"), values.get("do")):
            return panel.carrying(stage, actor)
        return roll_forms.ask(stage, actor, values, wording.ROLLS)

    def recap(self, stage: Stage[C]) -> Recap | None:
        return result.recap(stage.scene)

    def recount(self, event: Event) -> Markdown | None:
        return wording.recount(event)
