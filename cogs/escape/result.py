"""An escape that is over: its card, and how the campaign's story tells it."""

from bot.rules.scenes.escape.retreats import Retreat
from bot.rules.scenes.escape.scene import Escape
from bot.rules.typed.names import listed
from bot.ui.address import Address, Route
from bot.ui.card import Block, Button, Card, Divider, Tone
from bot.ui.cards import conditions
from bot.ui.cards.characters import sheet_changes, toll
from bot.ui.cards.pieces import give_chase, heading
from bot.ui.cards.view import Context, Display, Recap
from bot.ui.discord.render import MAX_TEXT, ROOM, text_length
from bot.ui.text import Markdown, join, length, lines, md
from cogs.escape import narration
from cogs.escape.cards import how_out
from cogs.escape.panel import what_next

_EFFECTS_END = md(
    "**Effects end**\nThe getaway takes minutes, so everything measured in rounds or minutes is"
    " over, and so is all concentration, helpful or not."
)
_MOST_ENDED = 6
_PASSED_ON = "-# {holder} had Inspiration to spare, and passed it to {to}."


def card(ctx: Context[Escape]) -> Display:
    scene = ctx.scene
    changes = sheet_changes(scene.changes, scene.settings) if scene.changes else None
    if scene.stage == "escaped":
        return _escaped(ctx, changes)
    if scene.stage == "stood":
        title = "The party stands"
        text = md("{names} would not run, so the fight goes on.", names=listed(scene.standing))
    else:
        title = "The escape is called off"
        text = md("The GM ended it." if scene.stopped else "Nobody is left in it.")
    buttons = [Button("Propose again", Address.to(Route.PROPOSE)), *ctx.footer]
    return Display(Card([heading(title, scene.situation), text, changes, buttons], Tone.QUIET))


def recap(scene: Escape) -> Recap | None:
    if scene.stage == "stood":
        text = md("{names} would not run.", names=listed(scene.standing))
        return Recap(heading("The party stands", scene.situation), [text])
    out, cost = scene.progress.out, toll(scene.changes, scene.settings)
    taken = [o for o in out if o.retreat]
    each = lines(*(md("- **{name}**: {how}", name=o.name, how=how_out(o)) for o in taken))
    # The brave cover another, and everyone else is covered by a helper.
    covered = [
        (o.name, o.other) if o.retreat is Retreat.BRAVE else (o.other, o.name)
        for o in out
        if o.other
    ]
    if scene.stage == "escaped":
        loss = md("**Campaign loss:** {loss}", loss=scene.loss) if scene.loss else None
        # Our own guess is no part of the story, but the GM's word is.
        nature = what_next(scene) if scene.nature else None
        story = lines(*narration.in_lines(scene))
        return Recap(_away(scene), [story, loss, each, cost], [nature], covered)
    if scene.over and not out:
        return None
    title = "An escape is called off" if scene.over else "An escape is under way"
    return Recap(heading(title, scene.situation), [each, cost], covered=covered)


def _away(scene: Escape) -> Markdown:
    # A campaign loss takes the place of the stakes.
    situation = scene.situation.but(stakes="") if scene.loss else scene.situation
    return heading("The party gets away", situation, "The price")


def _escaped(ctx: Context[Escape], changes: Markdown | None) -> Display:
    scene, top = ctx.scene, _away(ctx.scene)
    answered = [out.name for out in scene.progress.out if out.by_gm]
    answered += [out.other for out in scene.progress.out if out.help_by_gm and out.other]
    by_gm = listed(dict.fromkeys(answered))
    rest: list[Block] = [
        Divider(),
        md("**Campaign loss**\n{loss}", loss=scene.loss) if scene.loss else None,
        lines(join(" ", [_EFFECTS_END, _fear(ctx)]), *_on_the_foes(scene)),
        Divider(),
        changes,
        lines(
            *(md(_PASSED_ON, holder=each.holder, to=each.to) for each in scene.progress.passed_on),
            md("-# The GM answered for {names}.", names=by_gm) if by_gm else None,
            md("-# The **GM** button privately says what the foes do next."),
        ),
        [give_chase(ctx), *ctx.footer],
    ]
    story = narration.in_lines(scene)
    if length(lines(*story)) + text_length([top, *rest]) <= ROOM:
        return Display(Card([top, Divider(), lines(*story), *rest], Tone.DONE))
    # A big party's story gets messages of its own, so that nobody's words are cut.
    card = Card([top, md("The story follows below."), *rest], Tone.DONE)
    return Display(card, overflow=[Card([page], Tone.DONE) for page in _pages(story)])


def _on_the_foes(scene: Escape) -> list[Markdown]:
    told = [conditions.recount(each) for each in scene.ended[:_MOST_ENDED]]
    more = len(scene.ended) - len(told)
    return [*told, md("So did {n} more on the foes.", n=more)] if more else told


def _fear(ctx: Context[Escape]) -> Markdown | None:
    afraid = [c.name for c in ctx.scene.cast(ctx.party) if c.terrors]
    line = "Fear lasts: {names} {are} still **frightened**, until a rest or the GM's word."
    are = "is" if len(afraid) == 1 else "are"
    return md(line, names=listed(afraid), are=are) if afraid else None


def _pages(story: list[Markdown]) -> list[Markdown]:
    pages: list[list[Markdown]] = [[]]
    for sentence in story:
        if length(lines(*pages[-1], sentence)) > MAX_TEXT:
            pages.append([])
        pages[-1].append(sentence)
    return [lines(*page) for page in pages]
