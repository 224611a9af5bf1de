"""The frame that every short scene is shown in. Each kind fills in its own middle."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, TypeVar

from bot.rules.aside.actions import Answer, Answered, Concluded, Forced, Graded, Waited
from bot.rules.aside.scene import Aside
from bot.rules.character import Character
from bot.rules.names import listed
from bot.rules.rolls.actions import RollMine
from bot.rules.scene import Action, Actor, Event
from bot.ui import roll_forms, rolling
from bot.ui.card import Block, Button, Card, Divider, Form, Tone
from bot.ui.roster import sheet_changes, toll
from bot.ui.scenery import Summons, calls, casting, one_at_a_time, still_owing
from bot.ui.stage import Picture, Recap, SceneView, Stage
from bot.ui.text import Markdown, lines, md, plain

A = TypeVar("A", bound=Aside)


class AsideView(SceneView[A]):
    labels: ClassVar[rolling.Labels] = {}
    # What yes and no are called, if the scene asks. A yes rolls whatever it leads to.
    answers: ClassVar[Mapping[bool, str]] = {}
    concluded: ClassVar[str] = "That settled it."
    for_the_party: ClassVar[bool] = True  # so someone can be left out of it

    @abstractmethod
    def heading(self, stage: Stage[A]) -> Markdown:
        """Name the scene."""

    @abstractmethod
    def body(self, stage: Stage[A]) -> Sequence[Block]:
        """Give the rule in a line, and show what everyone is being asked."""

    @abstractmethod
    def result(self, stage: Stage[A]) -> Sequence[Block]:
        """Say how it came out."""

    def told(self, stage: Stage[A]) -> Sequence[Block]:
        """Say how it came out for the recap, without the rules or the party as it is now."""
        return self.result(stage)

    def confided(self, stage: Stage[A]) -> Sequence[Block]:
        """Add to the GM's copy of the recap."""
        return []

    def next_steps(self, stage: Stage[A]) -> list[Button]:
        return []

    def footer(self, stage: Stage[A]) -> list[Button]:
        return stage.footer

    def secrets(self, stage: Stage[A], gm: Actor) -> Sequence[Block]:
        """Add to the GM's panel."""
        return []

    def summons(self, stage: Stage[A]) -> Summons:
        asked = rolling.summons(stage, len(stage.scene.left_out))
        if self.answers and not stage.scene.over:
            users = stage.users(c.player for c in stage.scene.undecided(stage.party))
            question = listed((label.lower() for label in self.answers.values()), "or") + "?"
            asked = {key: call for key, call in asked.items() if not key.startswith("roll")}
            asked[stage.scene.phase] = users, question
        return asked

    def buttons(self, stage: Stage[A]) -> list[Button]:
        buttons = rolling.buttons(stage)
        if not (self.answers and stage.scene.undecided(stage.party)):
            return buttons
        answers = [
            Button(label, stage.play(Answer(yes=yes)), "primary" if yes else "secondary")
            for yes, label in self.answers.items()
        ]
        return answers + [b for b in buttons if b.address != stage.play(RollMine())]

    def picture(self, stage: Stage[A]) -> Picture:
        scene, asked = stage.scene, self.summons(stage)
        blocks: list[Block] = [self.heading(stage), Divider()]
        if scene.over:
            blocks += self.result(stage) if scene.done else [md("It was called off.")]
            if scene.changes:
                blocks += [Divider(), sheet_changes(scene.changes, scene.settings)]
            blocks += [*rolling.questions(stage), [*self.next_steps(stage), *self.footer(stage)]]
        else:
            rollers = [call.character for call in scene.calls(stage.party) if call.character]
            undecided = scene.undecided(stage.party)
            blocks += [
                *self.body(stage),
                lines(
                    rolling.assumed(rollers or undecided),
                    still_owing(asked),
                ),
                self.buttons(stage),
                *one_at_a_time(stage, self._each(undecided)),
                # In an exchange of blows, that button is the foe's roll.
                *rolling.questions(stage, go_on=self.for_the_party),
                self.footer(stage),
            ]
        tone = Tone.ACTING if not scene.over else Tone.QUIET if scene.stopped else Tone.DONE
        return Picture(Card(blocks, tone), calls(asked))

    def panel(self, stage: Stage[A], gm: Actor) -> Sequence[Block]:
        scene = stage.scene
        if scene.over:
            return self.secrets(stage, gm)
        for_the_rest = [
            Button(f"{label} · everyone left", stage.play(Answer(yes=yes, rest=True)), "primary")
            for yes, label in self.answers.items()
            if scene.allows(stage.party, gm, Answer(yes=yes, rest=True))
        ]
        controls = rolling.controls(stage, gm)
        if for_the_rest and len(self.answers) > 1 and scene.owed(stage.party):
            controls = controls[1:]  # a yes for everyone left rolls for them too
        each = self._each(scene.undecided(stage.party))
        rolls = bool(scene.calls(stage.party))
        return [
            *self.secrets(stage, gm),
            [*for_the_rest, *controls],
            *stage.menus(
                "Answer for…", gm, [(f"{c.name}: {label}", answer) for c, label, answer in each]
            ),
            *(rolling.edges(stage, gm)[:2] if rolls else ()),
            *(casting(stage, gm) if self.for_the_party else ()),
        ]

    def recap(self, stage: Stage[A]) -> Recap | None:
        scene = stage.scene
        if not (scene.done or scene.changes):
            return None
        story = [*(self.told(stage) if scene.done else ()), toll(scene.changes, scene.settings)]
        return Recap(self.heading(stage), _texts(story), _texts(self.confided(stage)))

    def ask(self, stage: Stage[A], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        return roll_forms.ask(stage, actor, values, self.labels)

    def recount(self, event: Event) -> Markdown | None:
        match event:
            case Answered():
                choice = self.answers[event.yes]
                return md("{names}: **{choice}**.", names=listed(event.names), choice=choice)
            case Forced():
                return md("{name} was made to save.", name=event.name)
            case Graded():
                return md("{name}'s help is worth {worth}.", name=event.name, worth=event.worth)
            case Waited():
                return md("{seconds} seconds passed.", seconds=event.seconds)
            case Concluded():
                return plain(self.concluded)
        return rolling.recount(event)

    def _each(self, characters: Iterable[Character]) -> list[tuple[Character, str, Action]]:
        return [
            (character, label, Answer(yes=yes, character=character.id))
            for character in characters
            for yes, label in self.answers.items()
        ]


def _texts(blocks: Sequence[Block]) -> list[Markdown]:
    return [block for block in blocks if isinstance(block, Markdown)]
