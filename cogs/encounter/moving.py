"""The private card on which someone picks a move."""

from discord.utils import as_chunks

from bot.rules.creatures.character import Party
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.encounter import fallen, moves
from bot.rules.scenes.encounter.scene import Encounter
from bot.ui.address import Route
from bot.ui.card import Button, Card, Menu
from bot.ui.cards.pieces import percent
from bot.ui.cards.view import Context
from bot.ui.discord.render import MAX_OPTIONS
from bot.ui.text import Markdown, lines, md
from cogs.encounter.wording import few, in_sight

_RANGES = md(
    "-# Nearby is one move, about 30 ft, and far is two. Thrown weapons reach nearby, javelins"
    " reach far at −2, and bows reach both. If a move is in doubt, an ability check settles it."
)
_LABELS = {
    "break": "Break away · draws attacks",
    "behind": "Behind {target}",
    "near": "Close in",
    "far": "Fall back",
    "open": "Step out",
}
_MOST_BUTTONS, _MOST_MENUS = 10, 6


def card(ctx: Context[Encounter], actor: Actor) -> Card:
    scene, party = ctx.scene, ctx.party
    scene.require(bool(movers := moves.movers(scene, party)))
    mine = [w for w in movers if actor.gm or actor.user in fallen.players_of(scene, party, w)]
    fallen.must_run(scene, party, actor, (mine or movers)[0])
    moves.must_not_be_barred(scene, party)
    named = len(mine) > 1 or scene.is_foe(mine[0])
    open_ = [move for who in mine for move in moves.of(scene, party, who)]
    choices = [(_label(scene, party, move, named=named), move) for move in open_]
    # The likeliest moves are one press, when there are few enough.
    direct = [choice for choice in choices if choice[1].to != "behind"]
    direct = direct if len(direct) <= _MOST_BUTTONS else []
    rest = ctx.options(choice for choice in choices if choice not in direct)
    pages = list(as_chunks(rest, MAX_OPTIONS))[:_MOST_MENUS]
    placeholder = "Get behind…" if direct else "Move…"
    menus = (Menu(placeholder, ctx.address(Route.PLAY), page) for page in pages)
    bands = lines(*(_bands(scene, party, who) for who in mine[:3]), _RANGES)
    return Card([bands, [Button(label, ctx.play(move)) for label, move in direct], *menus])


def _bands(scene: Encounter, party: Party, who: int) -> Markdown:
    """Say where each opponent is. A group that is partly engaged is named one by one."""
    names = in_sight(scene, party)
    engaged = {enemy for each in scene.members(who) for enemy in scene.positions.enemies_of(each)}
    by_band: dict[str, list[str]] = {}
    for other in (other for other in names if scene.is_foe(other) != scene.is_foe(who)):
        band = "far" if scene.positions.far_apart(who, other) else "nearby"
        if engaged.isdisjoint(members := scene.members(other)):
            by_band.setdefault(band, []).append(names[other])
            continue
        for each in members:
            name = scene.creature(party, each).name
            by_band.setdefault("engaged" if each in engaged else band, []).append(name)
    told = " · ".join(f"{band}: {few(those)}" for band, those in sorted(by_band.items()))
    return md("**{name}** · {told}", name=names[who], told=told or "no foe in sight")


def _label(scene: Encounter, party: Party, move: moves.Move, *, named: bool) -> str:
    target = scene.name_of(party, move.target, move.target_member) if move.target else ""
    if move.to == "engage":
        label = f"Engage {target}"
        busy = scene.positions.enemies_of(scene.id_of(move.target, move.target_member))
        if busy and not scene.is_foe(move.who):
            label += f", on {scene.creature(party, busy[0]).name}"
        if scene.positions.far_apart(move.who, move.target):
            label += " · two moves"
    elif move.to == "disengage":
        check = scene.positions.disengaging(scene.id_of(move.who, move.member))
        label = f"Disengage · {percent(float(check.chance()))}"
    else:
        label = _LABELS[move.to].format(target=target)
    return f"{scene.name_of(party, move.who, move.member)}: {label}" if named else label
