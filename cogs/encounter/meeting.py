"""The card before any fight: the scene, the warning, and what the party does about it."""

from bot.rules.creatures.character import Character
from bot.rules.scenes.encounter import approach, moves, stakes
from bot.rules.scenes.encounter.ending import Conclude
from bot.rules.scenes.encounter.scene import Encounter
from bot.rules.scenes.vote import GM_SEAT, CastVote, seats
from bot.ui.address import Address, Route
from bot.ui.card import Block, Button
from bot.ui.cards import rolling
from bot.ui.cards.narration import Teller
from bot.ui.cards.pieces import small
from bot.ui.cards.view import Context, Mentions
from bot.ui.text import Markdown, clip, join, lines, md, plain
from cogs.encounter.wording import APPROACHES, LINES

_MEANS = {
    "talk": "find out what they want",
    "sneak": "one Stealth roll, by the worst of you",
    "fight": "roll initiative",
    "ambush": "attack from hiding, with a chance of surprise",
    "leave": "walk away before it comes to blows",
    "slip": "go on unseen",
    "run": "try to lose them, in an evasion",
}
_SIGNS_SHOWN = 120


def scene_setting(ctx: Context[Encounter]) -> Markdown:
    scene = ctx.scene
    if scene.about and scene.footing == "unsure":
        return plain(scene.about)
    teller = Teller(LINES, scene, [c.name for c in scene.cast(ctx.party)])
    told = teller.line("meeting", scene.footing) if scene.stage == "approach" else None
    return lines(plain(scene.about), told, rolling.in_small(scene.last_rolls))


def warning(ctx: Context[Encounter]) -> list[Block]:
    scene = ctx.scene
    if not stakes.warns(scene, ctx.party):
        return []
    told = md("⚠️ **Out of character: this fight could kill you.** You can always flee.")
    if scene.tracker.round > 1 and not scene.lately:  # news may be what has just brought it
        return [md("-# ⚠️ This fight could kill you. You can always flee.")]
    if scene.tracker.round > 1 or (scene.fighting and scene.situation.signs):
        return [told]
    wishes = Button("If I fall", Address.to(Route.WISHES, campaign=ctx.campaign_id))
    asked = lines(told, md("How do your characters know?"), signs(scene))
    return [asked, [Button("How I know", ctx.ask("tell")), wishes]]


def signs(scene: Encounter) -> Markdown:
    quote, signs = "-# {name}: “{words}”", scene.situation.signs.values()
    return lines(*(md(quote, name=s.name, words=clip(s.words, _SIGNS_SHOWN)) for s in signs))


def marching_order(characters: tuple[Character, ...]) -> Markdown:
    ranks = moves.ranks(characters)
    return join(" → ", (plain(" + ".join(c.name for c in rank)) for rank in ranks))


def body(ctx: Context[Encounter]) -> list[Block]:
    scene, party = ctx.scene, ctx.party
    if scene.stage == "sneak":
        tired = any(character.stamina.exhaustion for character in scene.able(party))
        how = ", with the party's worst exhaustion" if tired else ""
        rule = md("-# Whoever has the worst Stealth rolls for everyone" + how + ".")
        return [lines(rule, *(rolling.line(scene, call) for call in scene.calls(party)))]
    if scene.stage == "talk":
        return [md("**The party talks.** Play it out, and the GM says if that settles it.")]
    cast, order = scene.cast(party), marching_order(scene.cast(party))
    options, line = scene.options(party), "-# **{label}** · {means}"
    means = (md(line, label=APPROACHES[key], means=_MEANS[key]) for key in options.values())
    tied = md("It is a tie. Change a vote, or the GM decides.") if scene.vote.tied(cast) else None
    return [
        lines(md("**What do you do?** The most votes win."), *means),
        lines(
            *(_ballot(scene, c, options) for c in cast if (c.player or GM_SEAT) in seats(cast)),
            tied,
            small(md("Marching order: {order}", order=order)) if order else None,
        ),
    ]


def buttons(ctx: Context[Encounter]) -> list[Button]:
    scene = ctx.scene
    if scene.stage == "talk":
        return [
            Button("Settled", ctx.play(Conclude(result="talked")), "success"),
            Button("Fight", ctx.play(approach.Attack()), "danger"),
            Button("Choose again", ctx.play(approach.ThinkAgain())),
        ]
    if scene.ready(ctx.party):
        return []
    return [
        Button(
            APPROACHES[key], ctx.play(CastVote(choice=o)), "danger" if o == "fight" else "primary"
        )
        for o, key in scene.options(ctx.party).items()
    ]


def to_mention(ctx: Context[Encounter]) -> Mentions:
    scene, cast = ctx.scene, ctx.scene.cast(ctx.party)
    if scene.stage == "talk":
        return {f"talk {scene.beat}": (list(ctx.gms), "the party wants to talk.")}
    if scene.stage == "sneak" or scene.ready(ctx.party):
        return {}
    if waiting := scene.vote.waiting(cast):
        return {f"vote {scene.beat}": (ctx.users(waiting), "what do you do?")}
    return {
        f"tie {scene.beat}": (list(ctx.gms), "the party is split. You decide, from your panel.")
    }


def _ballot(scene: Encounter, character: Character, options: dict[str, str]) -> Markdown:
    if (ballot := scene.vote.of(character)) and (key := options.get(ballot.choice)):
        return md("✅ **{name}** · {choice}", name=character.name, choice=APPROACHES[key])
    return md("⏳ **{name}**", name=character.name)
