"""The frame that a battle is shown in, from the muster to the count of the losses."""

from collections.abc import Mapping, Sequence

from bot.rules.battle.actions import Begin
from bot.rules.battle.scene import Battle
from bot.rules.scene import Actor, Event
from bot.table.seat import reading_a_button
from bot.ui.card import Block, Button, Card, Divider, Form, Tone
from bot.ui.conditions import rest_buttons
from bot.ui.render import ROOM, text_length
from bot.ui.roster import sheet_changes, toll
from bot.ui.scenery import (
    Summons,
    calls,
    heading,
    left_out,
    propose_to_flee,
    pursue,
    small,
    still_owing,
)
from bot.ui.stage import Picture, Recap, SceneView, Stage
from bot.ui.story import Teller
from bot.ui.text import Markdown, counted, join, lines, md, plain
from cogs.battle import field, orders, panel, wording

_NEWS_IN_A_CROWD = 2
_MUSTER = md(
    "Lead a unit, or stay as you are to fight alone. Any player can give orders to a unit that"
    " has no commander.\n-# A stand is ten soldiers, and a round is a minute. A unit that loses"
    " more than half of its stands may break. The GM says who can reach whom."
)
# With nobody left, and with only the broken.
_BEATEN = {
    "party": ("Nobody is left standing with the party.", "The party's army has broken."),
    "foes": ("No foe is left standing.", "The foes have broken."),
}


class BattleView(SceneView[Battle]):
    def picture(self, stage: Stage[Battle]) -> Picture:
        scene = stage.scene
        if scene.over:
            return Picture(_result(stage))
        title, now, buttons, asked = _asking(stage)
        top: list[Block] = [lines(_heading(scene, title), field.score(scene)), field.order(stage)]
        more = [Button("More", stage.ask(orders.MORE))] * (scene.stage != "lull")
        rest: list[Block] = [
            lines(now, left_out(stage), still_owing(asked)),
            *buttons,
            [*more, *_pursue(stage), propose_to_flee(stage)],
            stage.footer,
        ]
        lately = wording.news(scene.lately, wording.in_full)
        if text_length([*top, lately, *rest]) > ROOM:
            lately = wording.news(scene.lately[-_NEWS_IN_A_CROWD:], wording.recount)
        tone = Tone.ACTING if scene.stage == "fight" else Tone.ASKING
        return Picture(Card([*top, Divider(), lately, *rest], tone), calls(asked))

    def panel(self, stage: Stage[Battle], gm: Actor) -> Sequence[Block]:
        return panel.blocks(stage, gm)

    def ask(self, stage: Stage[Battle], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        asked = values.get("for") or values.get("do")
        if asked == orders.MORE:
            return orders.more(stage, actor)
        with reading_a_button():
            unit = stage.scene.unit(int(values["unit"]))
            among = int(values.get("target", 0))
        if asked == orders.CAST:
            return orders.spell_form(stage, actor, unit, among)
        return (orders.refit_form if asked == orders.REFIT else panel.one)(stage, actor, unit)

    def recap(self, stage: Stage[Battle]) -> Recap | None:
        scene = stage.scene
        if not scene.turn or (scene.stopped and not scene.bloodshed):
            return None
        if not scene.over:
            return Recap(_heading(scene, "A battle is under way"), [field.losses(scene)])
        return Recap(_title(scene), [*_story(scene), toll(scene.changes, scene.settings)])

    def recount(self, event: Event) -> Markdown | None:
        return wording.recount(event)


def _asking(stage: Stage[Battle]) -> tuple[str, Markdown, list[Block], Summons]:
    scene, gm = stage.scene, stage.any_gm
    if scene.stage == "fight":
        title = f"Battle: round {scene.round}"
        return title, orders.turn(stage), orders.buttons(stage), orders.summons(stage)
    begin = stage.buttons(gm, [(f"{panel.begin(scene)} · GM", Begin())], "primary")
    if scene.stage == "muster":
        ask = (
            "roll initiative once everyone is placed."
            if begin
            else "muster the foes with /battle unit."
        )
        return (
            "The armies muster",
            _MUSTER,
            [orders.enlisting(stage), begin],
            {"muster": (list(stage.gms), ask)},
        )
    told = [
        plain(_BEATEN[side][bool(scene.army(stage.party, side))])
        for side in scene.beaten(stage.party)
    ]
    now = md("**{told}**", told=join(" ", [*told, md("GM, is it over?")]))
    buttons = [*stage.buttons(gm, panel.verdicts(), "success"), *begin]
    asked = {f"lull {scene.round}": (list(stage.gms), "is the battle over?")}
    return f"Battle: after round {scene.rounds_fought}", now, [buttons], asked


def _heading(scene: Battle, title: str, label: str = "At stake") -> Markdown:
    return heading(title, scene.situation.but(foes=()), label)  # the order names the foes


def _title(scene: Battle) -> Markdown:
    title = (
        f"{wording.WINNERS[scene.winner]} the battle"
        if scene.winner
        else "The battle is called off"
    )
    lost = scene if scene.winner == "foes" else scene.but(situation=scene.situation.but(stakes=""))
    return _heading(lost, title, "The price")


def _story(scene: Battle) -> list[Markdown | None]:
    told = Teller(wording.LINES, scene, []).line("ending", scene.winner) if scene.winner else None
    took = (
        md("It lasted {time}.", time=counted(scene.rounds_fought, "minute")) if scene.turn else None
    )
    return [
        lines(told or md("The GM ended it."), small(took), field.score(scene)),
        field.losses(scene),
    ]


def _pursue(stage: Stage[Battle]) -> list[Button]:
    return [pursue(stage, "success")] * bool(stage.scene.quarry)


def _result(stage: Stage[Battle]) -> Card:
    scene = stage.scene
    blocks: list[Block] = [_title(scene), Divider(), *_story(scene)]
    if scene.changes:
        blocks += [Divider(), sheet_changes(scene.changes, scene.settings)]
    rests = rest_buttons(stage) if scene.winner and not scene.on_hold else []
    blocks.append([*_pursue(stage), *rests, *stage.footer])
    return Card(blocks, Tone.DONE if scene.winner else Tone.QUIET)
