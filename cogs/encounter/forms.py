"""An encounter's forms."""

from collections.abc import Mapping

from bot.parsing.bestiary import MAX_TYPED
from bot.rules.abilities import Skill
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.encounter.initiative import AllowSkill
from bot.rules.scenes.encounter.scene import Encounter
from bot.rules.scenes.encounter.stakes import SetScene, Tell
from bot.rules.scenes.encounter.surprise import Surprise
from bot.rules.scenes.encounter.turns import HoldTurn
from bot.rules.scenes.scene import MAX_WORDS
from bot.rules.scenes.situation import MAX_STAKES
from bot.ui.card import Form, Input, Option, PickField, TextField, TickField
from bot.ui.cards.view import Context

ADD = "add_foes"

_AMBUSHES = {"neither": "Whoever is hidden", "foes": "The foes", "party": "The party"}
_ATTENTION = {"alert": "Alert", "distracted": "Distracted, −4", "asleep": "Asleep, −8"}
_HUNTING = {"hunting": "Hunting predators or skittish prey, + Hit Dice"}
_ARRIVALS = {"seen": "In plain sight", "hidden": "Hidden"}
_SURPRISING = {"surprising": "Hidden, with a roll for surprise now"}


def set_the_scene(ctx: Context[Encounter], gm: Actor) -> Form:
    scene = ctx.scene
    scene.guard(ctx.party, gm, SetScene())
    about = TextField(
        "about",
        "Where does each foe stand?",
        MAX_WORDS,
        scene.about,
        "Add one detail of the place. The players see this.",
        "Two on the bridge, two in the reeds. The planks are slick with rain.",
        long=True,
    )
    note = "The price of fleeing. The players see this."
    stakes = TextField("stakes", "What is at stake?", MAX_STAKES, scene.situation.stakes, note)
    return Form("Set the scene", ctx.submit(SetScene()), [about, stakes])


def tell(ctx: Context[Encounter], actor: Actor) -> Form:
    mine = ctx.scene.playable(ctx.party, actor)
    ctx.scene.guard(ctx.party, actor, action := Tell(character=mine[0].id))
    words = TextField(
        "words",
        "What tells you that this is too much?",
        MAX_STAKES,
        note="Invent it. It becomes true.",
        example="I have seen that badge before, on a burnt gate.",
        required=True,
        long=True,
    )
    who = _pick("character", "Who", {str(c.id): c.name for c in mine}) if len(mine) > 1 else None
    return Form("How you know", ctx.submit(action), [who, words])


def ready(ctx: Context[Encounter], actor: Actor) -> Form:
    ctx.scene.guard(ctx.party, actor, HoldTurn())
    words = TextField(
        "words",
        "What are you waiting for?",
        MAX_STAKES,
        note="When it happens, press Step in. If it has not by the round's end, the turn is lost.",
        example="Anyone comes through the door",
        required=True,
    )
    return Form("Ready your turn", ctx.submit(HoldTurn()), [words])


def another_skill(ctx: Context[Encounter], gm: Actor) -> Form:
    cast = ctx.scene.cast(ctx.party)
    action = AllowSkill(character=cast[0].id, skill=Skill.PERCEPTION)
    ctx.scene.guard(ctx.party, gm, action)
    who = _pick("character", "Who has set it up", {str(c.id): c.name for c in cast})
    skill = _pick("skill", "What they may roll", {skill: skill.label for skill in Skill})
    return Form("Another skill for initiative", ctx.submit(action), [who, skill])


def surprise(ctx: Context[Encounter], gm: Actor) -> Form:
    gm.must_be_gm()
    fields: list[Input] = [_pick("ambush", "Who springs it", _AMBUSHES)]
    if ctx.scene.settings.surprise == "d6":
        fields += [
            _pick("party", "The party is", _ATTENTION),
            _pick("foes", "The foes are", _ATTENTION | _HUNTING),
            TickField("home_ground", "Barbarians are on home ground", False),
            TickField(
                "apart", "Elves and gnomes are apart", False, "Among their own, or 90 ft ahead"
            ),
        ]
    return Form("Roll for surprise", ctx.submit(Surprise()), fields)


def add_foes(ctx: Context[Encounter]) -> Form:
    typed = TextField("foes", "Foes", MAX_TYPED, example="2 goblins and a wolf", required=True)
    arrivals = _ARRIVALS | (_SURPRISING if ctx.scene.stage == "turns" else {})
    return Form("Add foes", ctx.address(ADD), [typed, _pick("how", "They come", arrivals)])


def _pick(key: str, label: str, choices: Mapping[str, str]) -> PickField:
    options = [
        Option(text, value, chosen=n == 0) for n, (value, text) in enumerate(choices.items())
    ]
    return PickField(key, label, options)
