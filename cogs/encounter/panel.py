"""An encounter's part of the GM's panel: the briefing, the foes, and the controls."""

from collections.abc import Iterable, Iterator

from bot.rules.encounter import actions as do
from bot.rules.encounter.actions import Order
from bot.rules.encounter.difficulty import rate
from bot.rules.encounter.scene import Encounter
from bot.rules.encounter.troops import Troop
from bot.rules.scene import Action, Actor
from bot.ui import rolling
from bot.ui.address import Address, Route
from bot.ui.card import Block, Button, Card, Menu, Tone
from bot.ui.scenery import casting, small
from bot.ui.stage import Stage
from bot.ui.text import Markdown, join, lines, md, plain
from cogs.encounter import forms, opening, wording

_ORDERS: dict[Order, str] = {
    "reveal": "come into sight now",
    "lurk": "stay hidden, letting turns pass",
    "strike": "strike when the turn comes",
    "split": "roll and act one by one",
    "far": "far",
    "near": "nearby",
    "before": "go before the round",
    "after": "go after the round",
    "usual": "go by the roll",
}
_ENDINGS = {
    "talked": "Settled with words",
    "won": "The party wins",
    "unawares": "They pass unawares",
}
_WORKINGS_SHOWN = 8


def blocks(stage: Stage[Encounter], gm: Actor) -> list[Block]:
    """List what is needed often. The rules empty whatever does not apply now."""
    scene, party = stage.scene, stage.party
    if scene.over:
        return [_earned(scene)]
    if scene.paused:
        return [md("This is on hold. The next card's **GM** button runs that scene.")]
    choices: list[tuple[str, Action]] = [
        *(
            (f"Decide: {wording.approach(scene, o)}", do.Decide(choice=o))
            for o in scene.options(party)
        ),
        (_ENDINGS["unawares"], do.Conclude(result="unawares")),
        ("End turn", do.EndTurn()),
        ("Intercept", do.Intercept(yes=True)),
        ("Let them by", do.Intercept(yes=False)),
    ]
    hidden = [troop for troop in scene.troops if troop.hidden]
    tests = [(troop.label, do.Direct(troop=troop.id, order="morale")) for troop in scene.known]
    return [
        lines(_difficulty(stage), _foes(stage), _late(stage)),
        *_goal(stage, gm),
        [*_buttons(stage, gm, choices), *rolling.controls(stage, gm)],
        *(stage.menus("Drop…", gm, _drops(stage))[:2] if scene.stage == "turns" else ()),
        stage.menu("Check morale…", gm, tests if scene.stage == "turns" else ()),
        stage.menu("Hidden foes…", gm, _orders(scene, hidden)),
        [
            Button("Add foes", stage.address(forms.ADD)),
            Button("Set the scene", stage.ask("set")),
            Button("Other controls", stage.ask("others")),
        ],
    ]


def others(stage: Stage[Encounter], gm: Actor) -> Card:
    scene, party = stage.scene, stage.party
    gm.must_be_gm()
    names = opening.in_sight(stage) | {troop.id: troop.label for troop in scene.troops}
    turns = [(names[who], do.GiveTurn(who=who)) for who in scene.order(party)]
    stuns = [
        (f"{c.name}: {'stunned' if on else 'no longer'}", do.Stun(character=c.id, stunned=on))
        for c in scene.cast(party)
        for on in (True, False)
    ]
    changes = [*_orders(scene, scene.known)]
    if scene.stage != "turns":
        changes += [(f"{t.label}: remove", do.Drop(troop=t.id)) for t in scene.troops]
    asks = [Button("Surprise", stage.ask("surprise"))] * (
        scene.stage in ("approach", "talk", "turns")
    )
    asks += [Button("Another skill for initiative", stage.ask("skill"))] * (not scene.by_sides)
    endings = [(f"End: {_ENDINGS[ending.result]}", ending) for ending in scene.endings(party)]
    menus: list[Menu] = [
        *stage.menus("Give the turn to…", gm, turns)[:2],
        stage.menu("Stunned…", gm, stuns),
        *stage.menus("Change the foes…", gm, changes)[:3],
        *(rolling.edges(stage, gm)[:2] if scene.owed(party) else ()),
        *casting(stage, gm),
    ]
    return Card(
        [
            md("### Other controls"),
            *menus,
            [*asks, *_buttons(stage, gm, [("Roll initiative again", do.RollAgain()), *endings])],
            [Button("Back", Address.to(Route.GM, scene=stage.scene_id))],
        ],
        Tone.QUIET,
    )


def _buttons(stage: Stage[Encounter], gm: Actor, choices: list[tuple[str, Action]]) -> list[Button]:
    allowed = (choice for choice in choices if stage.scene.allows(stage.party, gm, choice[1]))
    return [Button(label, stage.play(action), "primary") for label, action in allowed]


def _difficulty(stage: Stage[Encounter]) -> Markdown:
    scene = stage.scene
    rated = scene.difficulty(stage.party)
    xp = f"{rated.xp:,} XP"
    if rated.multiplier != 1:
        xp += f" × {float(rated.multiplier):g} = {rated.adjusted:,} adjusted"
    scale = ", ".join(f"{name} {least:,}" for name, least in rated.thresholds.items())
    why = f"The CR of the {rated.outclassed_by} is above every character's level. "
    warned = "The players have been warned." if scene.warns(stage.party) else ""
    warned = warned or "The players will be warned once they see why." * rated.warns
    return lines(
        md("**{rating}** · {xp}", rating=rated.rating.capitalize(), xp=xp),
        None if scene.tracker.turn else md("-# For this party: {scale}", scale=scale),
        small(plain(why * bool(rated.outclassed_by) + warned)),
    )


def _goal(stage: Stage[Encounter], gm: Actor) -> list[Block]:
    scene, party = stage.scene, stage.party
    prompt = md(
        "-# With **Set the scene**, say where each foe stands, and one detail of the place."
    )
    prompt = Markdown("" if scene.about or scene.tracker.turn else prompt)
    if scene.situation.stakes and scene.tracker.turn:
        return []
    threat = None
    if threatened := scene.threatened(party):
        character, part, text = threatened
        line = "It could threaten **{name}**'s {part}: “{text}”"
        threat = md(line, name=character.name, part=part, text=text)
    take = do.Suggestion(idea=scene.idea, take=True)
    return [
        lines(md("**A goal:** {goal}.", goal=scene.goal(party)), threat, prompt),
        [
            *_buttons(stage, gm, [("Make it the stakes", take)]),
            Button("Another goal", stage.play(take.but(take=False))),
        ],
    ]


def _foes(stage: Stage[Encounter]) -> Markdown:
    scene = stage.scene
    brief = len(scene.troops) > _WORKINGS_SHOWN
    throws = [
        t for t in scene.throws if t.who in [troop.id for troop in scene.troops] and not brief
    ]
    return lines(
        *(_troop(scene, troop, brief=brief) for troop in scene.troops if troop.hidden or not brief),
        *(opening.throw(stage, made) for made in throws),
    )


def _troop(scene: Encounter, troop: Troop, *, brief: bool) -> Markdown:
    creature, hold = troop.creature, scene.tracker.hold_of(troop.id)
    place = scene.tracker.place_of(troop.id)
    facts = [
        f"CR {creature.cr}",
        f"AC {creature.ac}" if creature.ac else "",
        f"{creature.hp} HP" if creature.hp else "",
        f"hidden, {'waiting' if troop.lurking else 'to strike'}" if troop.hidden else "",
        f"initiative {place.total}" if troop.hidden and place else "",
        f"waits for: {hold.words}" if hold and hold.words else "",
    ]
    line = md("- **{name}** · {facts}", name=troop.label, facts=", ".join(filter(None, facts)))
    rolls = small(join(" · ", (plain(roll.working) for roll in troop.rolls if not brief)))
    return lines(line, rolls)


def _late(stage: Stage[Encounter]) -> Markdown:
    scene = stage.scene
    coming = (c for c in scene.cast(stage.party) if scene.on_the_way(c.id))
    line = "-# {name} arrives in round {round}. Only you know that."
    return lines(*(md(line, name=c.name, round=scene.late[c.id] + 1) for c in coming))


def _drops(stage: Stage[Encounter]) -> Iterator[tuple[str, Action]]:
    scene = stage.scene
    for troop in scene.troops:
        for member in scene.distinct(troop):
            on = [
                scene.name_of(stage.party, *e) for e in scene.floor.enemies_of((troop.id, member))
            ]
            label = troop.one(member) + (f", on {wording.few(on)}" if on else "")
            yield label, do.Drop(troop=troop.id, member=member)
    for troop in scene.troops:
        if len(troop.members) > 1:
            yield f"All of: {troop.label}", do.Drop(troop=troop.id)


def _orders(scene: Encounter, troops: Iterable[Troop]) -> Iterator[tuple[str, Action]]:
    for troop in troops:
        for order in scene.orders_for(troop):
            if order in _ORDERS:
                yield f"{troop.label}: {_ORDERS[order]}", do.Direct(troop=troop.id, order=order)


def _earned(scene: Encounter) -> Markdown | None:
    if scene.result not in ("won", "routed") or not scene.situation.foes:
        return None
    xp = rate(scene.situation.foes, [1], scene.settings.edition).xp
    return md("These foes are worth **{xp} XP** in all.", xp=f"{xp:,}")
