"""Changes to the foes' hit points: the GM's own, and those of an attack beside their scene."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from pydantic import Field

from bot.rules.creatures.character import Party
from bot.rules.creatures.roster import Foe, Health, Status
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.step import Action, Event, Meanwhile, Step
from bot.rules.typed import foe_hp

if TYPE_CHECKING:
    from bot.rules.scenes.chase.scene import Chase
    from bot.rules.scenes.encounter.scene import Encounter
    from bot.rules.scenes.escape.scene import Escape

Fray: TypeAlias = "Encounter | Escape | Chase"

_IN_REACH = Status.STANDING, Status.FLED, Status.DOWN
_MOST_NAMED = 3


class Harmed(Event):
    """Foes' hit points have changed. It holds no figure, and no names unless the change shows."""

    event: Literal["harmed"] = "harmed"
    names: tuple[str, ...] = ()  # the first few
    count: int = 0
    health: Health = "hurt"


class SetHP(Meanwhile):
    gm_only = True

    do: Literal["hp"] = "hp"
    changes: str = ""

    def guard(self, scene: Fray, party: Party, actor: Actor) -> None:
        scene.require(bool(scene.roster.that_are(*_IN_REACH)))

    def apply(self, step: Step[Any]) -> None:
        roster = step.scene.roster
        changed = foe_hp.read(self.changes, roster.that_are(*_IN_REACH))
        step.set_roster(roster.but(keeps_hp=True))
        step.scene.on_harm(step, changed)


class Suffer(Action):
    """Take in an attack or a contest that had a card of its own. No button can spell this."""

    card: int  # that scene's ID
    target: int = 0
    damage: int = 0  # in all so far, which an undo there can lessen
    spent: dict[int, tuple[str, ...]] = Field(default={})  # each foe's one-roll effects

    def guard(self, scene: Fray, party: Party, actor: Actor) -> None:
        scene.require(bool(self._changed(scene) or (scene.minds_hits and self._news(scene))))

    def apply(self, step: Step[Any]) -> None:
        if step.scene.minds_hits and (damage := self._news(step.scene)):
            step.scene.on_hit(step, self.target, damage)
        if changed := self._changed(step.scene):
            step.scene.on_harm(step, changed)
        step.set(dealt=step.scene.dealt | {self.card: self.damage})

    def _news(self, scene: Fray) -> int:
        return self.damage - scene.dealt.get(self.card, 0)

    def _changed(self, scene: Fray) -> list[Foe]:
        damage, changed = self._news(scene), []
        for was in scene.roster.that_are(*_IN_REACH):
            spent = self.spent.get(was.id, ())
            foe = was.but(effects=tuple(e for e in was.effects if e.key not in spent))
            if was.id == self.target and damage:
                if damage < 0 and was.status is Status.DOWN and was.lost >= (was.max_hp or 0) > 0:
                    foe = foe.but(status=Status.STANDING)
                foe = scene.roster.struck(foe, damage)
            if foe != was:
                changed.append(foe)
        return changed


def put(step: Step[Fray], foes: Sequence[Foe]) -> list[Harmed]:
    """Change some foes, and give the news of whatever the players could see."""
    before = step.scene.roster
    foes = [foe.but(status=Status.DOWN) if foe.health == "down" else foe for foe in foes]
    step.set_roster(before.having(*foes))
    were, news = {foe.id: foe.health for foe in before.foes}, []
    if not (visibly := [foe for foe in foes if foe.health != were[foe.id]]):
        step.tell(Harmed())
    for health in dict.fromkeys(foe.health for foe in visibly):
        those = [foe.name for foe in visibly if foe.health == health]
        news.append(Harmed(names=those[:_MOST_NAMED], count=len(those), health=health))
    return news
