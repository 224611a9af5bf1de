"""The escape's part of the GM's panel."""

from bot.rules.creatures.foes import Nature
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.escape.getaway import LetOut
from bot.rules.scenes.escape.retreats import Retreat
from bot.rules.scenes.escape.scene import Escape, FleeForTheRest, SetNature
from bot.rules.scenes.vote import CastVote, seats, spoken_for
from bot.rules.typed.names import listed
from bot.ui.card import Block, Button
from bot.ui.cards.foes import hp_button
from bot.ui.cards.pieces import casting, give_chase
from bot.ui.cards.view import Context
from bot.ui.text import Markdown, lines, md
from cogs.escape import forms, questions

_NEXT = {
    Nature.HUNTER: "They give chase.",
    Nature.GUARD: "They hold their post and send word.",
    Nature.THINKER: (
        "They weigh it up. If unhurt, they may give chase."
        " If hurt, they heal and build up defences."
    ),
    Nature.AUTOMATON: "They follow orders, which usually end once the party is out of sight.",
}
_NATURES = {
    Nature.HUNTER: "Hunters: predators, the starving, killers",
    Nature.GUARD: "Guards: they have a post to keep",
    Nature.THINKER: "Thinkers: they weigh it up",
    Nature.AUTOMATON: "Automatons: golems, commanded undead",
}


def blocks(ctx: Context[Escape], gm: Actor) -> list[Block]:
    """List every control. The rules empty those that do not apply now."""
    scene, cast = ctx.scene, ctx.scene.cast(ctx.party)
    voters = [(listed(c.name for c in spoken_for(cast, seat)), seat) for seat in seats(cast)]
    choosing = scene.stage == "retreats" and not scene.over
    natures = ctx.menu(
        "Change their nature…", gm, [(label, SetNature(nature=n)) for n, label in _NATURES.items()]
    )
    return [
        *(_for_a_player(ctx) if choosing else ()),
        [
            ctx.button(gm, "Vote Flee for everyone left", FleeForTheRest(), "primary"),
            hp_button(ctx, gm),
        ],
        ctx.menu("Vote Flee for…", gm, [(n, CastVote(choice="flee", seat=s)) for n, s in voters]),
        ctx.menu("Vote Stand for…", gm, [(n, CastVote(choice="stand", seat=s)) for n, s in voters]),
        ctx.menu("Let out for free…", gm, [(c.name, LetOut(character=c.id)) for c in cast]),
        *casting(ctx, gm),
        what_next(scene) if natures.options else None,
        natures,
        [give_chase(ctx)] if scene.stage == "escaped" else None,
    ]


def _for_a_player(ctx: Context[Escape]) -> list[Block]:
    takeable = {retreat for open_ in ctx.scene.open_to(ctx.party).values() for retreat in open_}
    answer = Button("Answer a request", ctx.ask("questions"), "success")
    return [
        md("Choose a retreat for a player:") if takeable else None,
        [forms.button(ctx, retreat, open_=True) for retreat in Retreat if retreat in takeable],
        [answer if questions.open_questions(ctx) else None],
    ]


def what_next(scene: Escape) -> Markdown:
    told = [md("**What the foes do next**")]
    for nature, kinds in scene.natures.items():
        who = listed(foes.counted for foes in kinds) or "The foes"
        told.append(md("- **{who}** ({nature}): {do}", who=who, nature=nature, do=_NEXT[nature]))
    guessed = md("-# In brackets is their nature, guessed from what they are.")
    return lines(*told, None if scene.nature else guessed)
