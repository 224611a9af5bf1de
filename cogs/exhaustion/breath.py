"""How held breath is shown."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from bot.rules import breath
from bot.rules.aside.actions import Wait
from bot.rules.aside.duration import ROUND
from bot.rules.aside.held_breath import PLUNGE, HeldBreath
from bot.rules.character import Character
from bot.ui import rolling
from bot.ui.aside import AsideView
from bot.ui.card import Block, Button
from bot.ui.scenery import Summons
from bot.ui.stage import Stage
from bot.ui.text import Markdown, counted, lines, md
from cogs.exhaustion.clock import spoken

_WAITS = {"+1 round": ROUND, "+30 s": 30, "+1 min": 60}
_OUT_OF_BREATH = {
    "2014": "Out of breath, you last your Constitution modifier in rounds, then drop to 0 HP.",
    "2024": "Out of breath, each turn is a level of exhaustion. They all go when you breathe.",
}


class BreathView(AsideView[HeldBreath]):
    labels: ClassVar[rolling.Labels] = {PLUNGE: "Hitting the water"}
    answers: ClassVar[Mapping[bool, str]] = {False: "Breathe"}

    def heading(self, stage: Stage[HeldBreath]) -> Markdown:
        scene = stage.scene
        effort = " · strenuous effort, which halves it" * scene.strenuous
        return md("## Holding breath\n-# {facts}", facts=f"{spoken(scene.seconds)} so far{effort}")

    def body(self, stage: Stage[HeldBreath]) -> Sequence[Block]:
        scene = stage.scene
        if scene.fall is not None:
            dc = rolling.at_dc(scene, scene.round.dcs.get(PLUNGE, breath.plunge_dc(scene.fall)))
            rule = md("-# A Constitution save{dc}, or the fall leaves no breath to hold.", dc=dc)
            return [lines(rule, *(rolling.line(scene, call) for call in scene.calls(stage.party)))]
        rule = md("-# {rule} The GM moves the clock.", rule=_OUT_OF_BREATH[scene.settings.edition])
        saves = None if scene.seconds else rolling.in_small(scene.last_rolls)
        each = (_line(scene, character) for character in scene.cast(stage.party))
        return [lines(rule, *each, saves)]

    def buttons(self, stage: Stage[HeldBreath]) -> list[Button]:
        waits = {label: Wait(until=stage.scene.seconds + by) for label, by in _WAITS.items()}
        clock = [
            Button(label, stage.play(wait), "primary")
            for label, wait in waits.items()
            if stage.scene.allows(stage.party, stage.any_gm, wait)
        ]
        return [*clock, *super().buttons(stage)]

    def summons(self, stage: Stage[HeldBreath]) -> Summons:
        return rolling.summons(stage)  # when to breathe is for the story to say

    def result(self, stage: Stage[HeldBreath]) -> Sequence[Block]:
        return [md("Everyone has air again.")]


def _line(scene: HeldBreath, character: Character) -> Markdown:
    if character.id in scene.answers:
        mark, state = "✅", "breathing" if character.hp else "has air, but is still at 0 HP"
    elif (left := scene.runs_out(character) - scene.seconds) > 0:
        mark, state = "🫧", f"{spoken(left)} left"
    elif scene.settings.edition == "2024":
        mark, state = "⚠️", f"out of breath, at exhaustion {character.stamina.exhaustion}"
    elif rounds := scene.rounds_to_live(character):
        mark, state = "⚠️", f"out of breath, {counted(rounds, 'round')} from 0 HP"
    else:
        mark, state = "💀", "at 0 HP, and dying"
    return md("{mark} **{name}** · {state}", mark=mark, name=character.name, state=state)
