"""How an escape is shown."""

from collections.abc import Mapping, Sequence

from bot.rules.scenes.actor import Actor
from bot.rules.scenes.escape.getaway import Help
from bot.rules.scenes.escape.progress import GotOut, SparePassed
from bot.rules.scenes.escape.retreats import Retreat
from bot.rules.scenes.escape.scene import Escape, LossNamed, NatureSet
from bot.rules.scenes.step import Event
from bot.rules.scenes.vote import Voted
from bot.rules.typed.names import listed
from bot.table.seat import reading_a_button
from bot.ui.card import Block, Card, Form
from bot.ui.cards import foes
from bot.ui.cards.view import Context, Display, Recap, SceneView
from bot.ui.text import Markdown, md
from cogs.escape import cards, forms, panel, questions, result


class EscapeView(SceneView[Escape]):
    def draw(self, ctx: Context[Escape]) -> Display:
        if ctx.scene.over:
            return result.card(ctx)
        drawn = {"vote": cards.vote, "retreats": cards.retreats, "loss": cards.loss}
        return drawn[ctx.scene.stage](ctx)

    def panel(self, ctx: Context[Escape], gm: Actor) -> Sequence[Block]:
        return panel.blocks(ctx, gm)

    def ask(self, ctx: Context[Escape], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        match values.get("for") or values.get("retreat") or values.get("do"):
            case "loss":
                return forms.loss(ctx, actor)
            case foes.HP:
                return foes.hp_form(ctx, actor)
            case "questions":
                return questions.mine(ctx, actor)
            case other:
                with reading_a_button():
                    retreat = Retreat(other or "")
                anyway = "anyway" in values or "do" in values  # or a refused form, asked again
                return forms.retreat(ctx, actor, retreat, anyway=anyway)

    def recap(self, ctx: Context[Escape]) -> Recap | None:
        return result.recap(ctx.scene)

    def recount(self, event: Event) -> Markdown | None:
        match event:
            case Voted():
                return md("{who} voted to {choice}.", who=listed(event.names), choice=event.choice)
            case Help(event="help_asked"):
                return md("{name} asked {helper} for help.", name=event.name, helper=event.helper)
            case Help():
                return md("{helper} declined to help {name}.", name=event.name, helper=event.helper)
            case GotOut(retreat=None, by_gm=False):
                return None  # the vote says it all
            case GotOut():
                return md("{name} got away: {how}.", name=event.name, how=cards.how_out(event))
            case SparePassed(to=None):
                return md("{holder}'s spare Inspiration was lost.", holder=event.holder)
            case SparePassed():
                return md("{holder} passed Inspiration to {to}.", holder=event.holder, to=event.to)
            case LossNamed():
                return md("The campaign loss was named.")
            case NatureSet():
                return md("The foes' nature was set to {nature}.", nature=event.nature)
        return None
