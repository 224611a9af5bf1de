"""The foes' morale in a fight: when a check is due, and making one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from bot.rules.creatures import morale
from bot.rules.creatures.character import Party
from bot.rules.creatures.morale import Trigger
from bot.rules.creatures.roster import Group, Status
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.encounter.events import Tested, announce
from bot.rules.scenes.step import Meanwhile, Step
from bot.rules.value import Value

if TYPE_CHECKING:
    from bot.rules.scenes.encounter.scene import Encounter


class Nerve(Value):
    earlier: tuple[int, ...] = ()  # the foes who were down before this fight began
    answered: tuple[Trigger, ...] = ()


class CheckMorale(Meanwhile):
    """Make the check that is due, for every group in sight."""

    gm_only = True

    do: Literal["morale"] = "morale"

    def guard(self, scene: "Encounter", party: Party, actor: Actor) -> None:
        scene.require(bool(due(scene)))

    def apply(self, step: Step["Encounter"]) -> None:
        check(step, morale.mortal(step.scene.known))


def due(scene: "Encounter") -> list[Trigger]:
    """List the reasons for a check that the GM has yet to make. Hidden foes count for nothing."""
    foes = [foe for foe in scene.roster.met if foe.id not in scene.nerve.earlier]
    return morale.due(foes, scene.nerve.answered) if scene.fighting else []


def check(step: Step["Encounter"], groups: Sequence[Group]) -> None:
    nerve = step.scene.nerve
    step.set(nerve=nerve.but(answered=(*nerve.answered, *due(step.scene))))
    for group in groups:
        afraid, made = morale.of_a_group(group, step.scene.settings, step.dice)
        if not made.holds:
            step.set_roster(step.scene.roster.marking(afraid.members, Status.FLED))
        announce(step, Tested(name=afraid.label, morale=made))


def settle(step: Step["Encounter"]) -> None:
    if not step.scene.fighting:
        down = tuple(foe.id for foe in step.scene.roster.that_are(Status.DOWN))
        step.set(nerve=Nerve(earlier=down))
