"""The frame that an encounter is shown in, at whichever stage."""

from collections.abc import Callable, Mapping, Sequence

from bot.rules.creatures.roster import Status
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.encounter import surprise
from bot.rules.scenes.encounter.scene import Encounter
from bot.rules.scenes.step import Event
from bot.rules.typed.names import listed
from bot.ui.card import Block, Card, Divider, Form, Tone
from bot.ui.cards import foes, roll_forms, rolling
from bot.ui.cards.pieces import heading, left_out, propose_to_flee, small, still_owing
from bot.ui.cards.view import Context, Display, Recap, SceneView
from bot.ui.text import Markdown, lines, md, plain
from cogs.encounter import forms, meeting, moving, opening, panel, result, tracker, wording

_ASKS: dict[str | None, Callable[[Context[Encounter], Actor], Form | Card]] = {
    "set": forms.set_the_scene,
    foes.HP: foes.hp_form,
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
_BLOCKED = md("-# The exits are blocked, though a vote to flee still gets you out.")


class EncounterView(SceneView[Encounter]):
    def draw(self, ctx: Context[Encounter]) -> Display:
        scene = ctx.scene
        if scene.over:
            return Display(result.card(ctx))
        # During turns, a newcomer's roll is asked for once, and not again at each turn.
        asked = rolling.to_mention(
            ctx, asking=f"{scene.beat}", ask=_ROLL.get(scene.stage, "roll initiative.")
        )
        names = wording.in_sight(scene, ctx.party)
        if scene.stage == "turns":
            asked |= tracker.to_mention(ctx)
            # The order names the foes, and each turn says what is at stake.
            top = lines(md("## Round {round}", round=scene.tracker.round), _ground(scene))
            middle = tracker.body(ctx, names)
            buttons = [*tracker.buttons(ctx, names), rolling.buttons(ctx)]
        elif scene.fighting:
            top = lines(heading(_opening_title(scene), scene.situation), _ground(scene))
            middle = [*opening.body(ctx, names), wording.lately(scene)]
            buttons = [rolling.buttons(ctx), opening.plans(ctx)]
        else:
            asked |= meeting.to_mention(ctx)
            top = lines(heading(_TITLES[scene.stage], scene.situation), meeting.scene_setting(ctx))
            middle = [wording.lately(scene), *meeting.body(ctx)]
            buttons = [[*meeting.buttons(ctx), *rolling.buttons(ctx)]]
        rollers = [call.character for call in scene.owed(ctx.party) if call.character]
        blocks: list[Block] = [
            top,
            *meeting.warning(ctx),
            Divider(),
            *middle,
            lines(left_out(ctx), rolling.assumed(rollers), still_owing(asked)),
            *buttons,
            *rolling.questions(ctx),
            [propose_to_flee(ctx), *ctx.footer],
        ]
        return Display(Card(blocks, Tone.ACTING if scene.fighting else Tone.ASKING), asked)

    def panel(self, ctx: Context[Encounter], gm: Actor) -> Sequence[Block]:
        return panel.blocks(ctx, gm)

    def ask(self, ctx: Context[Encounter], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        if "troop" in values:
            return panel.one_group(ctx, actor, values["troop"])
        if (what := values.get("for") or values.get("do")) in _ASKS:
            return _ASKS[what](ctx, actor)
        return roll_forms.ask(ctx, actor, values, wording.ROLLS)

    def recap(self, ctx: Context[Encounter]) -> Recap | None:
        return result.recap(ctx.scene)

    def recount(self, event: Event) -> Markdown | None:
        return wording.recount(event)


def _opening_title(scene: Encounter) -> str:
    title = "Initiative"
    if scene.stage == "surprise":
        title = "From hiding" if surprise.stealth_to_beat(scene) is None else "Ambushed"
    return f"{title}, round {scene.tracker.round}" if scene.tracker.round > 1 else title


def _ground(scene: Encounter) -> Markdown:
    left = {foe.id for foe in scene.roster.that_are(Status.GONE) if foe.id in scene.waiting}
    foes = listed(foes.counted for foes in scene.roster.only(left).counted()) if left else ""
    waiting = md("-# Left behind, until this fight is over: {foes}.", foes=foes) if foes else None
    return lines(small(plain(scene.about)), _BLOCKED if scene.exits_blocked else None, waiting)
