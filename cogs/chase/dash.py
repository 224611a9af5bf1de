"""How a dash chase is shown."""

from collections.abc import Sequence
from functools import partial

from bot.rules.scenes.chase.answers import Choose
from bot.rules.scenes.chase.course import Cover
from bot.rules.scenes.chase.dash import DASH, STRAIN, STRAIN_DC, Dash
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.track import Runner
from bot.ui.card import Block, Button, Row
from bot.ui.cards.rolling import at_dc
from bot.ui.cards.view import Context, Mentions
from bot.ui.text import Markdown, counted, lines, md
from cogs.chase import runners
from cogs.chase.race import RaceView

_FEW = 2
_RULE = (
    "-# A **Dash** doubles your speed. After your free ones, each is a Constitution"
    " check{dc}, or a level of exhaustion."
)
_UNSEEN = "-# Out of sight for a moment: beat their passive Perception, and you are gone."


class DashView(RaceView[Dash]):
    def name(self, scene: Dash) -> str:
        return "Dash chase"

    def buttons(self, ctx: Context[Dash]) -> Row:
        """An obstacle means a roll after every Dash, so offer the two in one press."""
        scene = ctx.scene
        both = Button("Dash and roll", ctx.play(Choose(choice=DASH, roll=True)), "primary")
        offered = scene.obstacle and scene.stage == "run" and scene.choosing(ctx.party)
        return [both if offered else None, *super().buttons(ctx)]

    def runners(self, ctx: Context[Dash], field: Field) -> Sequence[Block]:
        scene = ctx.scene
        rule = md(_UNSEEN) if scene.stage == "hide" else None
        return [lines(rule, runners.listed(ctx, field, partial(_free, scene)))]

    def working(self, ctx: Context[Dash]) -> Markdown:
        scene, left = ctx.scene, None
        if not scene.over:
            each = (f"{r.name} {scene.free_dashes(r)}" for r in Field(scene, ctx.party).party)
            left = md("-# Free Dashes left: {each}", each=", ".join(each))
        rule = md(_RULE, dc=at_dc(scene, scene.round.dcs.get(STRAIN, STRAIN_DC)))
        return lines(rule, left, runners.explained(ctx), super().working(ctx))

    def escapes(self, scene: Dash, field: Field) -> list[str]:
        others = super().escapes(scene, field)
        return (
            others if scene.cover is Cover.NONE else ["by Stealth at the end of a round", *others]
        )

    def to_mention(self, ctx: Context[Dash]) -> Mentions:
        """Mention each player once a round, as a roll comes straight from their own choice."""
        asked = super().to_mention(ctx)
        if ctx.scene.over or ctx.scene.stage != "run":
            return asked
        own = [key for key in asked if key.startswith(("choose", "roll"))]
        users = list(dict.fromkeys(user for key in own for user in asked.pop(key)[0]))
        return asked | {ctx.scene.phase: (users, "Dash or move?")}


def _free(scene: Dash, runner: Runner) -> str:
    """Count a runner's free Dashes once they run low."""
    free = scene.free_dashes(runner)
    if free > _FEW:
        return ""
    return counted(free, "free Dash", "free Dashes") if free else "💨 no free Dash"
