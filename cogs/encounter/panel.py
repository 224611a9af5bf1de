"""An encounter's part of the GM's panel: the briefing, the foes, and the controls."""

from collections.abc import Iterator, Sequence

from bot.rules.abilities import Skill
from bot.rules.creatures.roster import Foe, Group
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.combat import armour
from bot.rules.scenes.encounter import goals, nerve, stakes
from bot.rules.scenes.encounter.approach import Decide
from bot.rules.scenes.encounter.ending import Conclude
from bot.rules.scenes.encounter.fallen import Stun
from bot.rules.scenes.encounter.foes import Direct, Drop, orders_for
from bot.rules.scenes.encounter.initiative import AllowSkill, RollAgain
from bot.rules.scenes.encounter.moves import Intercept
from bot.rules.scenes.encounter.scene import Encounter
from bot.rules.scenes.encounter.surprise import Surprise
from bot.rules.scenes.encounter.turns import EndTurn, GiveTurn
from bot.rules.scenes.step import Action
from bot.table.seat import reading_a_button
from bot.ui.address import Route
from bot.ui.card import Block, Button, Card, Menu, Option, Tone
from bot.ui.cards import foes, rolling
from bot.ui.cards.pieces import casting, small
from bot.ui.cards.view import Context
from bot.ui.text import Markdown, join, lines, md, plain
from cogs.encounter import forms, opening, wording

_UNAWARES = "They pass unawares", Conclude(result="unawares")
_TALKED = "Settled with words", Conclude(result="talked")
_WON = "The party wins", Conclude(result="won")
_PROMPT = md("-# With **Set the scene**, say where each foe stands, and one detail of the place.")
_WORKINGS_SHOWN = 8


def blocks(ctx: Context[Encounter], gm: Actor) -> list[Block]:
    """List what is needed often. The rules empty whatever does not apply now."""
    scene, party = ctx.scene, ctx.party
    if scene.over:
        earned = md("These foes are worth **{xp} XP** in all.", xp=f"{scene.earned:,}")
        return [earned if scene.earned else None]
    options = scene.options(party).items()
    spared = [foe for foe in scene.roster.standing if foe.spared]
    choices = [
        *((f"Decide: {wording.APPROACHES[key]}", Decide(choice=option)) for option, key in options),
        _UNAWARES,
        ("Check morale", nerve.CheckMorale()),
        next(((f"Drop {f.name}", Drop(troop=f.group, member=f.number)) for f in spared), None),
        ("End turn", EndTurn()),
        ("Intercept", Intercept(yes=True)),
        ("Let them by", Intercept(yes=False)),
        _WON if scene.stage == "turns" and not scene.known else None,
    ]
    frightens = scene.tracker.round == 1 and stakes.frightens(scene, party)
    fear = Button("Fear saves", ctx.onward(Route.FEAR), "danger") if frightens else None
    tests = ((group.label, Direct(troop=group.id, order="morale")) for group in scene.known)
    groups = [
        Option(f"{group.label} (hidden)" if group.hidden else group.label, f"troop={group.id}")
        for group in scene.groups
    ]
    return [
        lines(_difficulty(ctx), _foes(scene), _late(ctx)),
        lines(_hurt(scene.roster.standing), foes.shaken(nerve.due(scene))),
        *(() if scene.tracker.turn else goal(ctx, gm)),
        [*ctx.buttons(gm, choices, "primary"), *rolling.controls(ctx, gm), fear],
        *(ctx.menus("Drop…", gm, _drops(ctx))[:2] if scene.tracker.turn else ()),
        ctx.menu("Check morale of a group…", gm, tests if scene.tracker.turn else ()),
        Menu("Change a group…", ctx.ask("troop"), groups),
        [
            foes.hp_button(ctx, gm),
            Button("Add foes", ctx.address(forms.ADD)),
            Button("Set the scene", ctx.ask("set")),
            Button("Other controls", ctx.ask("others")),
        ],
    ]


def one_group(ctx: Context[Encounter], gm: Actor, group_id: str) -> Card:
    gm.must_be_gm()
    with reading_a_button():
        group = ctx.scene.roster.group(int(group_id))
    orders = [
        (wording.ORDERS[o], Direct(troop=group.id, order=o)) for o in orders_for(ctx.scene, group)
    ]
    buttons = ctx.buttons(gm, [*orders, ("Remove them", Drop(troop=group.id))], "primary")
    each = [(foe.name, Drop(troop=group.id, member=foe.number)) for foe in group.members]
    menus = ctx.menus("Drop one…", gm, each if len(each) > 1 else ())
    told = lines(
        _group(ctx.scene, group, brief=False),
        _hurt(group.members),
        small(plain(foes.attacks(group.block))),
    )
    return Card([told, buttons, *menus, [ctx.back]], Tone.QUIET)


def others(ctx: Context[Encounter], gm: Actor) -> Card:
    scene, party = ctx.scene, ctx.party
    gm.must_be_gm()
    names = {group.id: f"{group.label} (this reveals them)" for group in scene.groups}
    names |= wording.in_sight(scene, party)
    turns = [(names[who], GiveTurn(who=who)) for who in scene.order(party)]
    stuns = [
        (f"{c.name}: {'stunned' if on else 'no longer'}", Stun(character=c.id, stunned=on))
        for c in scene.cast(party)
        for on in (True, False)
    ]
    surprise = any(scene.allows(party, gm, Surprise(ambush=side)) for side in ("foes", "party"))
    skill = scene.allows(
        party, gm, AllowSkill(character=scene.cast(party)[0].id, skill=Skill.STEALTH)
    )
    endings = [(f"End: {label}", ending) for label, ending in (_UNAWARES, _TALKED, _WON)]
    blocks: list[Block] = [
        md("### Other controls"),
        *ctx.menus("Give the turn to…", gm, turns),
        ctx.menu("Stunned…", gm, stuns),
        *(rolling.edges(ctx, gm)[:2] if scene.owed(party) else ()),
        *casting(ctx, gm),
        [
            Button("Surprise", ctx.ask("surprise")) if surprise else None,
            Button("Another skill for initiative", ctx.ask("skill")) if skill else None,
            *ctx.buttons(gm, [("Roll initiative again", RollAgain()), *endings]),
        ],
        [ctx.back],
    ]
    return Card(blocks, Tone.QUIET)


def _difficulty(ctx: Context[Encounter]) -> Markdown:
    rated, notes = stakes.difficulty(ctx.scene, ctx.party), []
    xp = f"{rated.xp:,} XP"
    if rated.multiplier != 1:
        xp += f" × {float(rated.multiplier):g} = {rated.adjusted:,} adjusted"
    scale = ", ".join(f"{name} {least:,}" for name, least in rated.thresholds.items())
    if rated.outclassed_by:
        notes.append(f"The CR of the {rated.outclassed_by} is above every character's level.")
    if stakes.warns(ctx.scene, ctx.party):
        notes.append("The players have been warned.")
    elif rated.warns:
        notes.append("The players will be warned once they see why.")
    return lines(
        md("**{rating}** · {xp}", rating=rated.rating.capitalize(), xp=xp),
        None if ctx.scene.tracker.turn else md("-# For this party: {scale}", scale=scale),
        small(plain(" ".join(notes))),
    )


def goal(ctx: Context[Encounter], gm: Actor) -> list[Block]:
    scene, party, threat = ctx.scene, ctx.party, None
    if threatened := goals.threatened(scene.cast(party), scene.seed + scene.idea):
        character, part, text = threatened
        line = "It could threaten **{name}**'s {part}: “{text}”"
        threat = md(line, name=character.name, part=part, text=text)
    suggested = md("**A goal you could use:** {goal}.", goal=stakes.goal(scene, party))
    take = stakes.Suggestion(idea=scene.idea, take=True)
    another = Button("Another goal", ctx.play(take.but(take=False)))
    return [
        lines(suggested, threat, None if scene.about or scene.tracker.turn else _PROMPT),
        [ctx.button(gm, "Make it the stakes", take, "primary"), another],
    ]


def _foes(scene: Encounter) -> Markdown:
    groups = {group.id: group for group in scene.groups}
    brief = len(groups) > _WORKINGS_SHOWN
    throws = [made for made in scene.ambush.throws if made.who in groups and not brief]
    return lines(
        *(
            _group(scene, group, brief=brief)
            for group in groups.values()
            if group.hidden or not brief
        ),
        *(opening.throw(groups[made.who].label, made) for made in throws),
        md("**Only hidden foes are left.**") if scene.roster.met and not scene.known else None,
    )


def _group(scene: Encounter, group: Group, *, brief: bool) -> Markdown:
    block, hold = group.block, scene.tracker.hold_of(group.id)
    place, defence = scene.tracker.place_of(group.id), armour.of_a_monster(block, scene.settings)
    plan = "hidden, and staying so" if group.lead.lurking else "hidden, and striking on their turn"
    facts = [
        f"CR {block.cr}",
        f"AC {defence.total}" if defence else "",
        f"{block.hp} HP" if block.hp and not all(map(_is_changed, group.members)) else "",
        plan if group.hidden else "",
        f"initiative {place.total}" if group.hidden and place else "",
        f"waits for: {hold.words}" if hold and hold.words else "",
    ]
    line = md("- **{name}** · {facts}", name=group.label, facts=", ".join(filter(None, facts)))
    rolls = () if brief else scene.initiative.rolls.get(group.id, ())
    return lines(line, small(join(" · ", (plain(roll.working) for roll in rolls))))


def _is_changed(foe: Foe) -> bool:
    return bool(foe.lost or foe.own_hp)


def _hurt(these: Sequence[Foe]) -> Markdown | None:
    """Give the hit points that differ from the stat block's."""
    hurt = [foe for foe in these if _is_changed(foe)]
    if not hurt:
        return None
    waiting = md(
        "-# A foe at 0 stays up until you drop it. After you use **Foes' HP**, hits drop them."
    )
    return lines(
        md("**Hit points** · {each}", each=foes.each_hit_points(hurt)),
        waiting if any(foe.spared for foe in hurt) else None,
    )


def _late(ctx: Context[Encounter]) -> Markdown:
    coming = (c for c in ctx.scene.cast(ctx.party) if ctx.scene.is_late(c.id))
    line = "-# {name} arrives in round {round}. Only you know that."
    return lines(*(md(line, name=c.name, round=ctx.scene.late[c.id] + 1) for c in coming))


def _drops(ctx: Context[Encounter]) -> Iterator[tuple[str, Action]]:
    scene, positions = ctx.scene, ctx.scene.positions
    for group in scene.known:
        free = [foe for foe in group.members if not positions.enemies_of(foe.id)]
        for foe in positions.distinct(group):
            label = f"One of {group.label}" if len(free) > 1 else foe.name
            if on := [ctx.party.get(who).name for who in positions.enemies_of(foe.id)]:
                label = f"{foe.name}, on {wording.few(on)}"
            yield label, Drop(troop=group.id, member=foe.number)
    for group in scene.known:
        if len(group.members) > 1:
            yield f"All of {group.label}", Drop(troop=group.id)
