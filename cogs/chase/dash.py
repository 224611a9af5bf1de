"""How a dash chase is shown."""

from typing import ClassVar

from bot.rules.chase.course import Cover
from bot.rules.chase.dash import COMPLICATION, STRAIN, STRAIN_DC, Dash
from bot.rules.chase.field import Field, Racer
from bot.rules.rolls.round import Call
from bot.ui.rolling import at_dc
from bot.ui.scenery import Summons
from bot.ui.stage import Stage
from bot.ui.text import Markdown, md
from cogs.chase.sprint import SprintView


class DashView(SprintView[Dash]):
    name: ClassVar[str] = "Dash chase"

    def rule(self, stage: Stage[Dash], field: Field) -> Markdown:
        if stage.scene.stage == "hide":
            return md(
                "-# Out of sight for a moment: beat their passive Perception, and you are gone."
            )
        if stage.scene.beat > 1:
            return md("-# **Move**, or **Dash** for twice as far. Dashes past the free ones tire.")
        return md(
            "-# **Move** your speed, or twice that with a **Dash**. After your free ones, each Dash"
            " is a Constitution check{dc}, or a level of exhaustion. **Run on** Dashes for"
            " everyone until something happens.",
            dc=at_dc(stage.scene, stage.scene.round.dcs.get(STRAIN, STRAIN_DC)),
        )

    def escapes(self, scene: Dash, field: Field) -> list[str]:
        hiding = ["by Stealth at the end of a round"] * (scene.cover is not Cover.NONE)
        return [*hiding, *super().escapes(scene, field)]

    def reserve(self, scene: Dash, racer: Racer) -> str:
        free = scene.free_dashes(racer)
        return f"{free} free" if free else "💨 none free"

    def cause(self, scene: Dash, call: Call) -> str:
        snag = scene.complication(scene.orders.complications.get(call.roller))
        if call.purpose != COMPLICATION or snag is None:
            return super().cause(scene, call)
        price = f"{snag.feet} ft" if snag.feet else f"{len(snag.damage)}d{snag.damage[0]} damage"
        return f"{snag.text} ({price})"

    def summons(self, stage: Stage[Dash]) -> Summons:
        """Mention each player once a round, as a roll comes straight from their own choice."""
        asked = super().summons(stage)
        if stage.scene.over or stage.scene.stage != "run":
            return asked
        own = [key for key in asked if key.startswith(("choose", "roll"))]
        users = list(dict.fromkeys(user for key in own for user in asked.pop(key)[0]))
        return asked | {stage.scene.phase: (users, "Dash or move?")}
