"""The frame that every chase is shown in. Each kind fills in its own middle."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TypeVar

from bot.rules.creatures.roster import Foe, Group
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.chase.fates import CallIt, CheckMorale, DropFoe, morale_due
from bot.rules.scenes.chase.obstacles import PutObstacle
from bot.rules.scenes.chase.scene import Chase
from bot.rules.scenes.chase.stunts import Stunt
from bot.rules.scenes.step import Event
from bot.ui.address import Address, Route
from bot.ui.card import Block, Button, Card, Form, Row, Tone
from bot.ui.cards import foes, roll_forms, rolling
from bot.ui.cards.pieces import casting, left_out, one_at_a_time, still_owing
from bot.ui.cards.view import Choices, Context, Display, Mentions, Recap, SceneView
from bot.ui.discord.render import MAX_OPTIONS
from bot.ui.text import Markdown, lines, md
from cogs.chase import asking, obstacles, result, stunts, wording

C = TypeVar("C", bound=Chase)

_CARRY, _OBSTACLE, _ROLLS = "carry", "obstacle", "rolls"
_MOST_MENUS = 3
_MOST_IN_A_ROW = 5


class ChaseView(SceneView[C]):
    def laborious(self, ctx: Context[C]) -> bool:
        return True

    @abstractmethod
    def title(self, scene: C) -> str:
        """Name the chase, and how far it has got."""

    @abstractmethod
    def lately(self, scene: C) -> Markdown | None:
        """Say how the last beat came out."""

    @abstractmethod
    def body(self, ctx: Context[C]) -> Sequence[Block]:
        """Show how things stand, and what is being asked."""

    @abstractmethod
    def hidden_odds(self, ctx: Context[C]) -> Markdown | None:
        """Give the GM the odds that the card would otherwise show."""

    @abstractmethod
    def to_mention(self, ctx: Context[C]) -> Mentions:
        """Say who is being waited for."""

    def last_rolls(self, ctx: Context[C]) -> Markdown:
        """Give the working of the last beat."""
        return rolling.in_small(ctx.scene.last_rolls)

    def buttons(self, ctx: Context[C]) -> Row:
        rolls = rolling.buttons(ctx)
        return [*asking.choice_buttons(ctx), *rolls[:1], stunts.button(ctx), *rolls[1:]]

    def footer(self, ctx: Context[C]) -> Row:
        """The working of past rolls is one private press away, even once the chase is over."""
        label = self.working_label(ctx)
        address = Address.to(Route.ASK, scene=ctx.scene_id, **{"for": _ROLLS})
        return [Button(label, address) if label else None, *ctx.footer]

    def working_label(self, ctx: Context[C]) -> str | None:
        scene = ctx.scene
        return "Rolls" if scene.last_rolls or scene.round.rolls or scene.stunts else None

    def questions(self, ctx: Context[C]) -> Sequence[Block]:
        """Ask what is for one person to answer. Some of it can outlast the chase."""
        return []

    def controls(self, ctx: Context[C], gm: Actor) -> Row:
        return []

    def changes(self, ctx: Context[C]) -> Choices:
        """List what the GM could change about this kind of chase."""
        return []

    def draw(self, ctx: Context[C]) -> Display:
        scene = ctx.scene
        asked = self.to_mention(ctx)
        if scene.over:
            blocks = result.blocks(
                ctx,
                [*rolling.questions(ctx), *self.questions(ctx)],
                self.lately(scene),
                self.footer(ctx),
            )
            tone = Tone.QUIET if scene.stopped else Tone.DONE
            return Display(Card(blocks, tone), asked, finale=not (scene.stopped or scene.sequel))
        opening = (
            md("*{words}*", words=scene.script.opening)
            if scene.script.opening and scene.beat == 1
            else None
        )
        assumed = (
            rolling.assumed(scene.runners(scene.still_in(ctx.party)), scene.foes)
            if scene.beat == 1
            else None
        )
        # Each runner's own line says who is being waited for. By post, mentions help to find it.
        marked = scene.settings.pace == "live" and scene.stage not in ("attacks", "undecided")
        blocks = [
            lines(result.title_of(scene, self.title(scene)), opening),
            *self.body(ctx),
            lines(left_out(ctx), assumed, None if marked else still_owing(asked)),
            *_in_rows(self.buttons(ctx)),
            *one_at_a_time(ctx, asking.each_choice(ctx)),
            *rolling.questions(ctx),
            *self.questions(ctx),
            *stunts.on_the_card(ctx),
            self.footer(ctx),
        ]
        return Display(Card(blocks, Tone.ACTING), asked)

    def panel(self, ctx: Context[C], gm: Actor) -> Sequence[Block]:
        scene = ctx.scene
        if scene.over:
            return [result.arrivals(scene)]
        unshown = not scene.settings.odds_are_public or scene.script.hides_obstacles
        odds = self.hidden_odds(ctx) if unshown else None
        ahead = [
            md("-# Next: {what}", what=each.obstacle)
            for each in scene.script.route[scene.beat :][:1]
        ]
        put = (
            Button("Obstacle", ctx.ask(_OBSTACLE))
            if scene.allows(ctx.party, gm, PutObstacle())
            else None
        )
        dcs = scene.dcs(ctx.party) if scene.settings.dcs == "gm" else {}
        named = " · ".join(f"{wording.ROLLS[purpose]} {dc}" for purpose, dc in dcs.items())
        carry = Button("Who carries whom", ctx.ask(_CARRY)) if scene.carriers else None
        drops = [
            (_with_hp(foe), DropFoe(foe=foe.id)) for foe in some_of_each(scene.roster.groups())
        ]
        rulings = [(f"Call it: {wording.RULINGS[r]}", CallIt(result=r)) for r in scene.rulings]
        # The rules empty whichever of these do not apply now.
        shaken = foes.shaken(morale_due(scene))
        return [
            lines(md("**DCs:** {named}", named=named) if named else None, odds, *ahead, shaken),
            asking.for_everyone(ctx),
            [
                ctx.button(gm, "Check morale", CheckMorale(), "primary"),
                *rolling.controls(ctx, gm),
                put,
                stunts.for_the_foes(ctx),
                *self.controls(ctx, gm),
                carry,
                foes.hp_button(ctx, gm),
            ],
            stunts.on_the_panel(ctx, gm),
            *ctx.menus("Answer for…", gm, asking.each_answer(ctx))[:_MOST_MENUS],
            *rolling.edges(ctx, gm)[:2],
            ctx.menu("Change the chase…", gm, [*self.changes(ctx), *rulings]),
            ctx.menu("Drop a foe…", gm, drops),
            *casting(ctx, gm),
        ]

    def ask(self, ctx: Context[C], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        asked = values.get("for") or values.get("do")
        if asked == _CARRY:
            return asking.carry_form(ctx, actor)
        if asked == stunts.STUNT:
            return stunts.ask(ctx, actor, values)
        if asked == _OBSTACLE:
            return obstacles.form(ctx, actor)
        if asked == foes.HP:
            return foes.hp_form(ctx, actor)
        if asked == _ROLLS:
            return Card([self.working(ctx) or md("Nothing has been rolled yet.")], Tone.QUIET)
        return roll_forms.ask(ctx, actor, values, self.labels_now(ctx))

    def labels_now(self, ctx: Context[C]) -> rolling.Labels:
        return wording.ROLLS

    def working(self, ctx: Context[C]) -> Markdown:
        scene = ctx.scene
        sections = {
            "Stunts": stunts.rolls(scene),
            "So far": rolling.in_small(scene.round.rolls),
            "Before that" if scene.round.rolls else "The last rolls": self.last_rolls(ctx),
        }
        told = (
            lines(md("**{title}**", title=title), rolls)
            for title, rolls in sections.items()
            if rolls
        )
        return lines(*told)

    def recap(self, ctx: Context[C]) -> Recap | None:
        return result.recap(ctx.scene)

    def recount(self, event: Event) -> Markdown | None:
        return stunts.told(event) if isinstance(event, Stunt) else wording.recount(event)


def _in_rows(row: Row) -> list[Row]:
    """Halve a row that is too long. Five and one would take three lines of a phone."""
    buttons = list(filter(None, row))
    half = len(buttons) // 2
    return [buttons[:half], buttons[half:]] if len(buttons) > _MOST_IN_A_ROW else [buttons]


def _with_hp(foe: Foe) -> str:
    return f"{foe.name} · {foes.hit_points(foe)}" if foe.lost else foe.name


def some_of_each(groups: Sequence[Group]) -> list[Foe]:
    """List as many foes as a menu holds, with every group among them."""
    ranked = sorted((n, foe.id) for group in groups for n, foe in enumerate(group.members))
    shown = {foe for _, foe in ranked[:MAX_OPTIONS]}
    return [foe for group in groups for foe in group.members if foe.id in shown]
