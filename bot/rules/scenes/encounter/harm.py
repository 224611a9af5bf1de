"""The GM's own changes to the foes' hit points."""

from typing import TYPE_CHECKING, Literal

from bot.rules.creatures.character import Party
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.harm import IN_REACH
from bot.rules.scenes.step import Meanwhile, Step
from bot.rules.typed import foe_hp

if TYPE_CHECKING:
    from bot.rules.scenes.encounter.scene import Encounter


class SetHP(Meanwhile):
    gm_only = True

    do: Literal["hp"] = "hp"
    changes: str = ""

    def guard(self, scene: "Encounter", party: Party, actor: Actor) -> None:
        scene.require(bool(scene.roster.that_are(*IN_REACH)))

    def apply(self, step: Step["Encounter"]) -> None:
        roster = step.scene.roster
        changed = foe_hp.read(self.changes, roster.that_are(*IN_REACH))
        step.set_roster(roster.but(keeps_hp=True))
        step.scene.on_harm(step, changed)
