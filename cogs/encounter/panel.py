"""An encounter's part of the GM's panel: the briefing, the foes, and the controls."""

from collections.abc import Iterator

from bot.rules.abilities import Skill
from bot.rules.combat import armour
from bot.rules.encounter import actions as do
from bot.rules.encounter.scene import Encounter
from bot.rules.encounter.troops import Troop
from bot.rules.scene import Action, Actor
from bot.table.seat import reading_a_button
from bot.ui import rolling
from bot.ui.address import Route
from bot.ui.card import Block, Button, Card, Menu, Option, Tone
from bot.ui.scenery import casting, small
from bot.ui.stage import Stage
from bot.ui.text import Markdown, join, lines, md, plain
from cogs.encounter import forms, opening, wording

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
    choices: list[tuple[str, Action]] = [
        *(
            (f"Decide: {wording.approach(o, ambush=scene.pouncing)}", do.Decide(choice=o))
            for o in scene.options(party)
        ),
        (_ENDINGS["unawares"], do.Conclude(result="unawares")),
        ("End turn", do.EndTurn()),
        ("Intercept", do.Intercept(yes=True)),
        ("Let them by", do.Intercept(yes=False)),
    ]
    if scene.stage == "turns" and not scene.known:
        choices.append((_ENDINGS["won"], do.Conclude(result="won")))
    tests = [(troop.label, do.Direct(troop=troop.id, order="morale")) for troop in scene.known]
    groups = [Option(_named(troop), f"troop={troop.id}") for troop in scene.troops]
    fear = Button("Fear saves", stage.onward(Route.FEAR), "danger")
    return [
        lines(_difficulty(stage), _foes(stage), _late(stage)),
        *(() if scene.tracker.turn else goal(stage, gm)),
        [
            *stage.buttons(gm, choices, "primary"),
            *rolling.controls(stage, gm),
            *[fear] * (scene.frightens(party) and scene.tracker.round == 1),
        ],
        *(stage.menus("Drop…", gm, _drops(stage))[:2] if scene.tracker.turn else ()),
        stage.menu("Check morale…", gm, tests if scene.tracker.turn else ()),
        Menu("Change a group…", stage.ask("troop"), groups),
        [
            Button("Add foes", stage.address(forms.ADD)),
            Button("Set the scene", stage.ask("set")),
            Button("Other controls", stage.ask("others")),
        ],
    ]


def group(stage: Stage[Encounter], gm: Actor, troop_id: str) -> Card:
    gm.must_be_gm()
    scene = stage.scene
    with reading_a_button():
        foes = scene.troop(int(troop_id))
    orders: list[tuple[str, Action]] = [
        (wording.ORDERS[order], do.Direct(troop=foes.id, order=order))
        for order in scene.orders_for(foes)
    ]
    orders.append(("Remove them", do.Drop(troop=foes.id)))
    each = [(foes.one(n), do.Drop(troop=foes.id, member=n)) for n in foes.members]
    blocks: list[Block] = [_troop(scene, foes, brief=False), stage.buttons(gm, orders, "primary")]
    blocks += stage.menus("Drop one…", gm, each if len(each) > 1 else ())
    return Card([*blocks, [stage.back]], Tone.QUIET)


def others(stage: Stage[Encounter], gm: Actor) -> Card:
    scene, party = stage.scene, stage.party
    gm.must_be_gm()
    names = opening.in_sight(stage)
    names |= {t.id: f"{t.label} (this reveals them)" for t in scene.troops if t.hidden}
    turns = [(names[who], do.GiveTurn(who=who)) for who in scene.order(party)]
    stuns = [
        (f"{c.name}: {'stunned' if on else 'no longer'}", do.Stun(character=c.id, stunned=on))
        for c in scene.cast(party)
        for on in (True, False)
    ]
    someone = scene.cast(party)[0].id
    asks: dict[tuple[str, str], list[Action]] = {
        ("Surprise", "surprise"): [do.Surprise(ambush="foes"), do.Surprise(ambush="party")],
        ("Another skill for initiative", "skill"): [
            do.AllowSkill(character=someone, skill=Skill.STEALTH)
        ],
    }
    endings = [(f"End: {_ENDINGS[ending.result]}", ending) for ending in scene.endings(party)]
    buttons = [
        Button(label, stage.ask(what))
        for (label, what), examples in asks.items()
        if any(scene.allows(party, gm, example) for example in examples)
    ]
    return Card(
        [
            md("### Other controls"),
            *stage.menus("Give the turn to…", gm, turns),
            stage.menu("Stunned…", gm, stuns),
            *(rolling.edges(stage, gm)[:2] if scene.owed(party) else ()),
            *casting(stage, gm),
            [*buttons, *stage.buttons(gm, [("Roll initiative again", do.RollAgain()), *endings])],
            [stage.back],
        ],
        Tone.QUIET,
    )


def _named(foes: Troop) -> str:
    return foes.label + " (hidden)" * foes.hidden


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


def goal(stage: Stage[Encounter], gm: Actor) -> list[Block]:
    scene, party = stage.scene, stage.party
    prompt = md(
        "-# With **Set the scene**, say where each foe stands, and one detail of the place."
    )
    prompt = Markdown("" if scene.about or scene.tracker.turn else prompt)
    threat = None
    if threatened := scene.threatened(party):
        character, part, text = threatened
        line = "It could threaten **{name}**'s {part}: “{text}”"
        threat = md(line, name=character.name, part=part, text=text)
    take = do.Suggestion(idea=scene.idea, take=True)
    return [
        lines(md("**A goal you could use:** {goal}.", goal=scene.goal(party)), threat, prompt),
        [
            *stage.buttons(gm, [("Make it the stakes", take)], "primary"),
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
        md("**Only hidden foes are left.**") if scene.beaten and not scene.known else None,
    )


def _troop(scene: Encounter, troop: Troop, *, brief: bool) -> Markdown:
    creature, hold = troop.creature, scene.tracker.hold_of(troop.id)
    place, defence = scene.tracker.place_of(troop.id), armour.of_a_monster(creature, scene.settings)
    facts = [
        f"CR {creature.cr}",
        f"AC {defence.total}" if defence else "",
        f"{creature.hp} HP" if creature.hp else "",
        f"hidden, and {'staying so' if troop.lurking else 'striking on their turn'}"
        if troop.hidden
        else "",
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
    for foes in scene.known:
        free = [n for n in foes.members if not scene.floor.enemies_of((foes.id, n))]
        for member in scene.distinct(foes):
            on = [scene.name_of(stage.party, *e) for e in scene.floor.enemies_of((foes.id, member))]
            label = f"{foes.one(member)}, on {wording.few(on)}" if on else foes.one(member)
            any_one = not on and len(free) > 1
            yield (
                f"One of {foes.label}" if any_one else label,
                do.Drop(troop=foes.id, member=member),
            )
    for foes in scene.known:
        if len(foes.members) > 1:
            yield f"All of {foes.label}", do.Drop(troop=foes.id)


def _earned(scene: Encounter) -> Markdown | None:
    line = "These foes are worth **{xp} XP** in all."
    return md(line, xp=f"{scene.earned:,}") if scene.earned else None
