"""How a footrace is shown, with the GM's forms for hits and hazards."""

from collections.abc import Mapping
from typing import ClassVar

from bot.rules.abilities import Ability, Save, Skill, Stat
from bot.rules.chase.actions import AllowHiding, Distract, EndAttacks, Hit
from bot.rules.chase.field import Field, Racer
from bot.rules.chase.footrace import LEAST_DC, STRIDE, Footrace, Ground
from bot.rules.rolls.round import Call
from bot.rules.scene import Action, Actor
from bot.ui.card import Button, Card, Form, Option, PickField, TextField
from bot.ui.stage import Stage
from bot.ui.text import Markdown, lines, md
from cogs.chase.sprint import SprintView

HIT, DISTRACT = "hit", "distract"

_STRIDES = {
    Ground.CROWDED: "your speed + d20 + Dexterity, and a die for Athletics",
    Ground.OPEN: "your speed + d20 + Strength, and a die for Athletics",
    Ground.CLIMBING: "your speed + d20 + Strength, climbing at disadvantage without Athletics",
    Ground.SWIMMING: "your speed + d20 + Strength, swimming at disadvantage without Athletics",
    Ground.MOUNTED: "the {mount}'s {speed} + d20 + Dexterity, the roll capped at its Dexterity",
    Ground.PONDEROUS: "the {mount}'s {speed} + d20 + Dexterity, the roll capped at its Strength",
}
_HAZARDS: tuple[Stat, ...] = (
    *sorted(Ability, key=lambda ability: ability is not Ability.WIS),
    *Save,
    *(Skill(s) for s in ("acrobatics", "animal_handling", "athletics", "perception", "survival")),
)


class FootraceView(SprintView[Footrace]):
    name: ClassVar[str] = "Footrace"

    def title(self, scene: Footrace) -> str:
        return "Breaking away" if scene.stage in ("attacks", "break") else super().title(scene)

    def rule(self, stage: Stage[Footrace], field: Field) -> Markdown:
        scene = stage.scene
        if scene.stage == "attacks":
            return md(
                "Running from melee takes a Dash, and draws opportunity attacks **with advantage**."
                " Roll them as you usually do. GM, did any hit?"
            )
        if scene.stage == "break":
            return md("-# Whoever was hit must save to get away. One footrace roll is the gap.")
        mount = scene.mount
        stride = _STRIDES[scene.ground].format(
            mount=mount and mount.name.lower(), speed=mount and mount.pace()
        )
        hazard = scene.orders.distraction
        return lines(
            md(
                "-# Cover {stride}, in feet. Wind is the rounds left before you risk exhaustion.\n"
                "-# **More** lets you act{hide}. **Run on** rolls for all until something happens.",
                stride=stride,
                hide=Markdown(" or hide" * scene.hiding),
            ),
            md("🍖 The pursuers must roll {stat} this round.", stat=hazard[0].label)
            if hazard
            else None,
        )

    def reserve(self, scene: Footrace, racer: Racer) -> str:
        if not scene.at_risk(racer):
            return f"wind {scene.wind(racer)}"
        return f"💨 a d20 over {min(19, racer.constitution)} exhausts"

    def cause(self, scene: Footrace, call: Call) -> str:
        return "" if call.purpose == STRIDE else super().cause(scene, call)

    def buttons(self, stage: Stage[Footrace]) -> list[Button]:
        if stage.scene.stage != "attacks":
            return super().buttons(stage)
        done = "No more hits" if stage.scene.orders.hits else "All missed"
        return [
            Button(done, stage.play(EndAttacks()), "primary"),
            Button("Hit", stage.ask(HIT), "danger"),
        ]

    def controls(self, stage: Stage[Footrace], gm: Actor) -> list[Button]:
        scene = stage.scene
        if scene.over or scene.stage != "run":
            return super().controls(stage, gm)
        distraction = Button("Distraction or hazard", stage.ask(DISTRACT))
        missile = Button("Missile hit", stage.ask(HIT))
        return [missile, *[distraction] * scene.allows(stage.party, gm, Distract())]

    def changes(self, stage: Stage[Footrace]) -> list[tuple[str, Action]]:
        hiding = [
            ("Allow hiding, in place of running", AllowHiding(allowed=True)),
            ("Allow no more hiding", AllowHiding(allowed=False)),
        ]
        return [*hiding, *super().changes(stage)]

    def ask(self, stage: Stage[Footrace], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        asked = values.get("for") or values.get("do")
        if asked == HIT:
            return _hit(stage, actor)
        return (
            _distraction(stage, actor) if asked == DISTRACT else super().ask(stage, actor, values)
        )


def _hit(stage: Stage[Footrace], actor: Actor) -> Form:
    targets = stage.scene.targets(stage.party)
    action = Hit(character=targets[0].id if targets else 0)
    stage.scene.guard(stage.party, actor, action)
    options = [Option(r.sheet.name, str(r.id), chosen=len(targets) == 1) for r in targets]
    note = "It comes off a character's hit points. For several hits, type each: 5 7."
    return Form(
        "Opportunity attack" if stage.scene.stage == "attacks" else "Missile hit",
        stage.submit(action),
        [
            PickField("character", "Who was hit?", options),
            TextField("damage", "Damage", 30, "", note, required=True),
        ],
    )


def _distraction(stage: Stage[Footrace], actor: Actor) -> Form:
    stage.scene.guard(stage.party, actor, Distract())
    options = [Option(stat.label, stat, chosen=stat is Ability.WIS) for stat in _HAZARDS]
    note = "Foes who fail give up. A character who fails covers nothing this round."
    return Form(
        "Distraction or hazard",
        stage.submit(Distract()),
        [
            PickField("stat", "The pursuers roll", options, note),
            TextField("dc", "DC", 8, str(LEAST_DC)),
        ],
    )
