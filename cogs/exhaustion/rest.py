"""How a rest is shown."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from bot.rules.aside.actions import Heal, Healed
from bot.rules.aside.resting import Resting
from bot.rules.names import listed
from bot.rules.scene import Event
from bot.ui import conditions
from bot.ui.aside import AsideView
from bot.ui.card import Block, Button
from bot.ui.stage import Stage
from bot.ui.text import Markdown, lines, md
from cogs.exhaustion.status import owed

_DOES = {
    "breather": "Ten minutes restores wind, and lifts one level that it cost.",
    "short": "Wind and endurance are restored.",
    "long": "Wind and endurance are restored, a level of exhaustion lifts, and a new day starts.",
}
_OWING = "-# Hard effort costs extra water and food. Going without counts as a day of hunger."
_SUPPER = {
    None: "⏳ **{name}** owes {owed}",
    True: "🍞 **{name}** has had {owed}",
    False: "🚫 **{name}** goes without {owed}",
}
_HEALED = "-# Hit points are full again. Anything else that a rest restores is for your own sheet."
_NOT_HEALED = "-# A rest changes no hit points here by itself. **Correct HP** sets them."


class RestView(AsideView[Resting]):
    answers: ClassVar[Mapping[bool, str]] = {True: "Eat and drink", False: "Go without"}
    concluded: ClassVar[str] = "The rest was taken."

    def heading(self, stage: Stage[Resting]) -> Markdown:
        scene = stage.scene
        away, cast = scene.missing(stage.party), scene.sleepers(stage.party)
        out = stage.party.where(lambda c: c.id in scene.left_out or c.id in away)
        # Once it is over, naming who did not rest stays true whoever joins later.
        some = (
            f"All but {listed(c.name for c in out)}" if scene.over else listed(c.name for c in cast)
        )
        who = some if out else "The whole party"
        return md("## {rest}\n-# {who}", rest=conditions.RESTS[scene.rest], who=who)

    def body(self, stage: Stage[Resting]) -> Sequence[Block]:
        scene = stage.scene
        if not (owing := scene.asked(stage.party)):
            return [md(_DOES[scene.rest])]
        each = (md(_SUPPER[scene.answers.get(c.id)], name=c.name, owed=owed(c)) for c in owing)
        return [lines(md(_OWING), *each)]

    def result(self, stage: Stage[Resting]) -> Sequence[Block]:
        scene = stage.scene
        note = md(_HEALED if scene.healed else _NOT_HEALED)
        return [lines(md(_DOES[scene.rest]), None if scene.rest == "breather" else note)]

    def told(self, stage: Stage[Resting]) -> Sequence[Block]:
        return []

    def next_steps(self, stage: Stage[Resting]) -> list[Button]:
        heal = stage.buttons(stage.any_gm, [("Everyone to full HP", Heal())], "primary")
        return [*heal, stage.correction()] if stage.scene.done else []

    def recount(self, event: Event) -> Markdown | None:
        if isinstance(event, Healed):
            return md("Everyone who rested went to full HP.")
        return super().recount(event)
