"""What the cards of an attack and a contest share. Both are small, as a fight has many."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, TypeVar

from bot.rules.combat.exchange import Exchange
from bot.rules.rolls.actions import GoOn
from bot.rules.scene import Actor
from bot.ui import rolling
from bot.ui.address import Address, Route
from bot.ui.aside import AsideView
from bot.ui.card import Block, Button
from bot.ui.scenery import Summons
from bot.ui.stage import Recap, Stage
from bot.ui.text import Markdown, md

E = TypeVar("E", bound=Exchange)


class ExchangeView(AsideView[E]):
    for_the_party: ClassVar[bool] = False

    def buttons(self, stage: Stage[E]) -> list[Button]:
        # When only a foe has to roll, to go on is to roll.
        go_on = stage.play(GoOn())
        return [
            replace(b, label="Roll") if b.address == go_on else b for b in super().buttons(stage)
        ]

    def footer(self, stage: Stage[E]) -> list[Button]:
        return stage.footer[-1:]

    def secrets(self, stage: Stage[E], gm: Actor) -> Sequence[Block]:
        done = (
            md("This changed no sheet, so there is nothing to undo.") if stage.scene.over else None
        )
        return [done, self.the_fight(stage)]

    def the_fight(self, stage: Stage[E]) -> list[Button]:
        during = stage.scene.during
        return [Button("The fight's panel", Address.to(Route.GM, scene=during))] * bool(during)

    def summons(self, stage: Stage[E]) -> Summons:
        scene = stage.scene
        if scene.undecided(stage.party):
            return super().summons(stage)
        if scene.ready(stage.party):
            return {scene.phase: (list(stage.gms), "roll for the foe.")}
        return rolling.summons(stage)

    def recap(self, stage: Stage[E]) -> Recap | None:
        return None  # a story has no use for every blow


def told(scene: Exchange, line: str) -> Markdown:
    name, other = scene.attacker.definite, scene.target.definite
    name = f"The {name[4:]}" if name.startswith("the ") else name
    return md(line, other=other, winner=scene.target.name, name=name)
