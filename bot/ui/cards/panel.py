"""The GM's private panel: the scene's own controls, then those that every scene has."""

from collections.abc import Sequence
from typing import Any

from bot.rules.scenes.actor import Actor
from bot.rules.scenes.affecting import Affected
from bot.rules.scenes.cast import CastChanged
from bot.rules.scenes.harm import Harmed
from bot.rules.scenes.renaming import renamed
from bot.rules.scenes.step import Corrected, Event, Resumed, Stopped
from bot.rules.typed.names import listed
from bot.table import Started, Undoable
from bot.ui.address import Address, Route
from bot.ui.card import Button, Card, Divider, Tone
from bot.ui.cards import conditions, foes
from bot.ui.cards.view import Context, SceneView
from bot.ui.cards.wishes import at_deaths_door
from bot.ui.text import Markdown, join, lines, md

UNDO = "undo"
END = "end"

_MOST_RECOUNTED = 3
_RECOUNTED: dict[type[Event], str] = {
    Started: "The scene was started.",
    Stopped: "The scene was ended.",
    Resumed: "The scene that had put this on hold ended.",
    Corrected: "{name}'s numbers were corrected.",
}
_ON_HOLD = md("This is on hold. The next card's **GM** button runs that scene.")


def panel(
    view: SceneView[Any],
    ctx: Context[Any],
    gm: Actor,
    undoable: Undoable | None,
    news: Markdown | None,
) -> Card:
    buttons, last = [], None
    if undoable and not ctx.scene.paused:
        events = renamed(undoable.events, ctx.party)
        last = md("-# Last step: {what}", what=(what := recount(view, events)))
        if news == what:
            last = None
        undo = Address.to(UNDO, scene=ctx.scene_id, revision=undoable.revision)
        buttons.append(Button("Undo", undo))
    if not ctx.scene.over:
        buttons.append(ctx.correction())
        buttons.append(Button("Effect", ctx.address(Route.EFFECT)))
        buttons.append(Button("End scene", Address.to(END, scene=ctx.scene_id), "danger"))
    # One block, to leave the scene as many of a message's components as it can.
    top = lines(md("### Behind the screen"), news, at_deaths_door(ctx.party, ctx.scene.settings))
    own = [_ON_HOLD] if ctx.scene.paused else view.panel(ctx, gm)
    return Card([top, *own, Divider(), last, buttons], Tone.QUIET)


def recount(view: SceneView[Any], events: Sequence[Event]) -> Markdown:
    corrected, told = [event for event in events if isinstance(event, Corrected)], []
    if len(corrected) > 1:
        names = listed(event.name for event in corrected)
        told.append(md("The numbers of {names} were corrected.", names=names))
        events = [event for event in events if not isinstance(event, Corrected)]
    told += [sentence for event in events if (sentence := _sentence(view, event))]
    more = md("…") if len(told) > _MOST_RECOUNTED else None
    return join(" ", [*told[:_MOST_RECOUNTED], more])


def _sentence(view: SceneView[Any], event: Event) -> Markdown | None:
    if isinstance(event, CastChanged):
        what = "{name} was left out." if event.left_out else "{name} was brought back."
        return md(what, name=event.name)
    if isinstance(event, Affected):
        return conditions.recount(event)
    if isinstance(event, Harmed):
        return foes.harmed(event)
    shared = _RECOUNTED.get(type(event))
    return md(shared, **vars(event)) if shared else view.recount(event)
