"""The frame that an encounter is shown in, at whichever stage."""

from collections.abc import Callable, Mapping, Sequence

from bot.rules.encounter.scene import Encounter
from bot.rules.scene import Actor, Event
from bot.ui import roll_forms, rolling
from bot.ui.card import Block, Card, Divider, Form, Tone
from bot.ui.scenery import (
    calls,
    heading,
    left_out,
    propose_to_flee,
    small,
    still_owing,
)
from bot.ui.stage import Picture, Recap, SceneView, Stage
from bot.ui.text import Markdown, lines, md, plain
from cogs.encounter import forms, meeting, moving, opening, panel, result, tracker, wording

_ASKS: dict[str | None, Callable[[Stage[Encounter], Actor], Form | Card]] = {
    "set": forms.set_the_scene,
    "tell": forms.tell,
    "hold": forms.ready,
    "skill": forms.another_skill,
    "surprise": forms.surprise,
    "move": moving.card,
    "down": tracker.while_down,
    "others": panel.others,
}
_ROLL = {"sneak": "roll Stealth.", "surprise": "roll for the ambush."}
_TITLES = {"approach": "An encounter", "talk": "A parley", "sneak": "Sneaking"}
_LONG_ORDER = 8  # past which the rolls that made it are left off the first turn


class EncounterView(SceneView[Encounter]):
    def picture(self, stage: Stage[Encounter]) -> Picture:
        scene = stage.scene
        if scene.over:
            return Picture(result.card(stage))
        # During turns, a newcomer's roll is asked for once, and not again at each turn.
        asked = rolling.summons(
            stage, asking=f"{scene.beat}", ask=_ROLL.get(scene.stage, "roll initiative.")
        )
        if scene.stage == "turns":
            asked |= tracker.summons(stage)
            top, middle, buttons = _fighting(stage)
        elif scene.fighting:
            ambush = "Ambushed" if scene.ambush is not None else "From hiding"
            title = "Initiative" if scene.stage == "initiative" else ambush
            title += f", round {scene.tracker.round}" * (scene.tracker.round > 1)
            top = lines(heading(title, scene.situation), _ground(scene))
            middle = [*opening.body(stage), wording.lately(scene)]
            buttons = [rolling.buttons(stage), opening.plans(stage)]
        else:
            asked |= meeting.summons(stage)
            top = lines(
                heading(_TITLES[scene.stage], scene.situation), meeting.scene_setting(stage)
            )
            middle = [wording.lately(scene), *meeting.body(stage)]
            buttons = [[*meeting.buttons(stage), *rolling.buttons(stage)]]
        rollers = [call.character for call in scene.owed(stage.party) if call.character]
        blocks: list[Block] = [
            top,
            *meeting.warning(stage),
            Divider(),
            *middle,
            lines(left_out(stage), rolling.assumed(rollers), still_owing(asked)),
            *buttons,
            *rolling.questions(stage),
            [propose_to_flee(stage), *stage.footer],
        ]
        return Picture(Card(blocks, Tone.ACTING if scene.fighting else Tone.ASKING), calls(asked))

    def panel(self, stage: Stage[Encounter], gm: Actor) -> Sequence[Block]:
        return panel.blocks(stage, gm)

    def ask(self, stage: Stage[Encounter], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        if "troop" in values:
            return panel.group(stage, actor, values["troop"])
        if (what := values.get("for") or values.get("do")) in _ASKS:
            return _ASKS[what](stage, actor)
        return roll_forms.ask(stage, actor, values, wording.ROLLS)

    def recap(self, stage: Stage[Encounter]) -> Recap | None:
        return result.recap(stage.scene)

    def recount(self, event: Event) -> Markdown | None:
        return wording.recount(event)


def _ground(scene: Encounter) -> Markdown:
    blocked = (
        md("The exits are blocked, though a vote to flee still gets you out.")
        if scene.exits_blocked
        else None
    )
    return lines(small(plain(scene.about)), small(blocked))


def _fighting(stage: Stage[Encounter]) -> tuple[Markdown, list[Block], list[Block]]:
    scene = stage.scene
    # The order names the foes, and each turn says what is at stake.
    top = lines(md("## Round {round}", round=scene.tracker.round), _ground(scene))
    order, now = tracker.order(stage), lines(wording.lately(scene), tracker.turn(stage))
    short = len(opening.in_sight(stage)) <= _LONG_ORDER
    working = (
        opening.working(stage) if short and scene.rolled_before == scene.tracker.turn else None
    )
    middle: list[Block] = [lines(order, opening.costs(stage)), working, Divider(), now]
    return top, middle, [*tracker.buttons(stage), rolling.buttons(stage)]
