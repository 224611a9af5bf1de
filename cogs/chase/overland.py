"""How an overland chase is shown."""

from collections.abc import Mapping, Sequence

from bot.rules.creatures.stamina import highest_safe_die
from bot.rules.dice.d20 import signed
from bot.rules.scenes.actor import Actor
from bot.rules.scenes.chase import march
from bot.rules.scenes.chase.answers import Poll
from bot.rules.scenes.chase.field import Field
from bot.rules.scenes.chase.march import CORNER, COVER, FORCE, NIGHT, PRESS_ON, REST, ROUND, WAIT
from bot.rules.scenes.chase.overland import (
    AGREE,
    DECLINE,
    HIDE,
    LEG,
    RUN_ON,
    CutLoose,
    Overland,
    WaitForRoll,
    slowest,
)
from bot.rules.scenes.chase.track import Runner
from bot.rules.typed.names import listed
from bot.ui.card import Block, Button, Card, Form, Row, Tone, say
from bot.ui.cards import rolling
from bot.ui.cards.narration import a_few
from bot.ui.cards.pieces import percent, small
from bot.ui.cards.view import Choices, Context
from bot.ui.text import Markdown, counted, dotted, lines, md, plain
from cogs.chase import asking
from cogs.chase.estimates import about, by_plan, estimated
from cogs.chase.picture import Token
from cogs.chase.race import EXPLAIN, RaceView
from cogs.chase.wording import CHOICES

_EXPLAIN, _CUT = "explain", "cut"

_RULES = {
    PRESS_ON: "The party covers d20 {worst}",
    FORCE: "You add a d8, at twice the effort",
    COVER: "You cover half, and if {check} passes, they lose the {leg}",
    CORNER: "You cover double if {check} passes, and otherwise nothing",
    REST: "You cover nothing, and take a short rest",
    NIGHT: "You roll twice, and get no sleep",
    ROUND: "You march, and pay for the way round the obstacle",
    WAIT: "You end the chase with an ambush",
}
_WARNINGS = {
    ("hour", PRESS_ON): "💨 A high die now exhausts {text}.",
    ("day", PRESS_ON): "💨 A high die costs {text} a level of exhaustion, until they sleep.",
    ("day", NIGHT): "💨 A high roll of the night's die exhausts {text}.",
}
_ODDS = "-# The odds assume that you simply march afterwards{unknown}."
_TWO_ROLLS = {
    "house": "-# Two rolls, for the day and the night. Only the second can exhaust.",
    "standard": "-# Two rolls, for the day and the night.",
}
_CUTTING = "The party rolls with its worst Constitution. Propose to go on without the slowest?"
_PLAIN = (PRESS_ON, RUN_ON, ROUND)
_FAR = 10**9  # shelter is counted in legs, so the picture can only point to it
_WORTH_TELLING = 0.02


class OverlandView(RaceView[Overland]):
    def name(self, scene: Overland) -> str:
        return "Overland"

    def beat(self, scene: Overland) -> str:
        return scene.leg

    def tokens(self, field: Field) -> list[Token]:
        foes, first = (
            min(field.foes, key=lambda r: abs(r.at - field.nearest_foes), default=None),
            field.nearest_character,
        )
        name = foes.group.label if foes and len(field.foes) == 1 else "The foes"
        return [
            Token(name, field.nearest_foes, foes.came if foes else 0, "foes"),
            Token("The party", first.at, first.came, "party"),
        ]

    def to_shelter(self, scene: Overland, field: Field) -> tuple[int, str] | None:
        legs = scene.course.shelter
        return None if legs is None else (_FAR, counted(legs - field.travelled, scene.leg))

    def runners(self, ctx: Context[Overland], field: Field) -> Sequence[Block]:
        scene, party = ctx.scene, ctx.party
        voting = bool(scene.open_polls(party))  # and then each choice is marked instead
        warning = None if voting else _warning(scene, field)
        blocks: list[Block] = [lines(warning, _weariness(scene, field), _state(scene, field))]
        # Whether someone stays behind comes first, as it changes the leg's odds.
        for poll in scene.open_polls(party)[:1]:
            odds = _odds(ctx, poll, with_secrets=False) if scene.settings.odds_are_public else {}
            text = lines(_question(ctx, field, poll, odds), asking.ballots(scene, poll))
            votes = dict(zip(poll.options, asking.vote_buttons(ctx, poll), strict=True))
            usual = [votes.pop(choice, None) for choice in _PLAIN]
            blocks += [text, usual, list(votes.values())]
        if choosing := scene.choosing(party):
            blocks.append(md("**{name}** stays behind. How?", name=choosing[0].name))
        calls = scene.calls(party)
        hid = [r for r in scene.round.rolls if r.purpose == HIDE and r not in scene.made(party)]
        rolls = lines(
            *(md("-# {name} hid: {roll}", name=r.name, roll=rolling.working(r)) for r in hid),
            md(_TWO_ROLLS[scene.settings.stamina]) if len(calls) > 1 else None,
            *(rolling.line(scene, call) for call in calls),
        )
        return [*blocks, rolls]

    def hidden_odds(self, ctx: Context[Overland]) -> Markdown | None:
        polls = ctx.scene.open_polls(ctx.party)
        if not polls:
            return super().hidden_odds(ctx)
        odds = _odds(ctx, polls[0], with_secrets=True)
        each = (md("**{choice}:** {n}", choice=CHOICES[choice], n=n) for choice, n in odds.items())
        return lines(*each, _key(ctx.scene, odds, tiring=False))

    def buttons(self, ctx: Context[Overland]) -> Row:
        cut = Button("Cut loose", ctx.ask(_CUT)) if _cuts(ctx, ctx.any_gm) else None
        return [*super().buttons(ctx), cut]

    def working_label(self, ctx: Context[Overland]) -> str | None:
        return EXPLAIN if _voting(ctx) else super().working_label(ctx)

    def working(self, ctx: Context[Overland]) -> Markdown:
        rules = _explained(ctx.scene, Field(ctx.scene, ctx.party)) if _voting(ctx) else None
        return lines(rules, super().working(ctx))

    def ask(self, ctx: Context[Overland], actor: Actor, values: Mapping[str, str]) -> Form | Card:
        if values.get("for") == _CUT:
            ctx.scene.must_take_part(ctx.party, actor)
            ctx.scene.require(bool(cuts := _cuts(ctx, actor)))
            return say(md(_CUTTING), *cuts)
        if values.get("for") != _EXPLAIN:  # which older cards still ask for
            return super().ask(ctx, actor, values)
        return Card([_explained(ctx.scene, Field(ctx.scene, ctx.party))], Tone.QUIET)

    def changes(self, ctx: Context[Overland]) -> Choices:
        yield "Let the players make the party's roll", WaitForRoll(waits=True)
        yield "Roll for the party as soon as it marches", WaitForRoll(waits=False)
        yield from super().changes(ctx)
        for runner in slowest(Field(ctx.scene, ctx.party).foes):
            yield f"{runner.name}: left behind", CutLoose(character=runner.id)


def _voting(ctx: Context[Overland]) -> bool:
    polls = [] if ctx.scene.over else ctx.scene.open_polls(ctx.party)
    return any(poll.number == LEG for poll in polls)


def _cuts(ctx: Context[Overland], actor: Actor) -> list[Button]:
    slow = slowest(Field(ctx.scene, ctx.party).party)
    return ctx.buttons(actor, ((f"Leave {r.name}", CutLoose(character=r.id)) for r in slow))


def _question(
    ctx: Context[Overland], field: Field, poll: Poll, odds: Mapping[str, str]
) -> Markdown:
    scene = ctx.scene
    if poll.number != LEG:
        leaver = ctx.party.get(poll.number)
        line = "**{name}**, will you stay behind?" if leaver.player else "Leave **{name}** behind?"
        asked = md(line + " The rest would use the next-worst Constitution.", name=leaver.name)
        aims = {AGREE: "that the rest get away", DECLINE: "that all get away"}
        aims = aims if scene.fleeing else dict.fromkeys(aims, "to make the catch")
        each = (md("-# **{c}:** {n} {aim}", c=CHOICES[c], n=odds[c], aim=aims[c]) for c in odds)
        return lines(asked, *each)
    tiring = [plan for plan in scene.party_plans if _at_risk(scene, field, plan)]
    alike: dict[str, list[str]] = {}
    for plan in scene.party_plans:
        facts = dotted(odds.get(plan), "💨" if plan in tiring else None)
        if facts:  # or else its button says as much
            alike.setdefault(facts, []).append(CHOICES[plan])
    told = (md("**{plans}** · {facts}", plans=", ".join(p), facts=f) for f, p in alike.items())
    last = md("-# **Run on** repeats **{last}**.", last=CHOICES[scene.last_plan])
    key = _key(scene, odds, tiring=bool(tiring))
    return lines(*told, key, None if scene.last_plan == PRESS_ON else last)


def _key(scene: Overland, odds: Mapping[str, str], *, tiring: bool) -> Markdown | None:
    wins, loses = ("get away", "be caught") if scene.fleeing else ("catch them", "lose them")
    now = "today" if scene.leg == "day" else "this hour"
    marks = dotted(
        f"Odds to {wins}" if odds else None,
        f"⚠️ to {loses} {now}" if any("⚠️" in each for each in odds.values()) else None,
        "💨 may exhaust" if tiring else None,
    )
    return small(plain(marks))


def _explained(scene: Overland, field: Field) -> Markdown:
    """Give the rule of each choice, which would make the card too long to read at a glance."""
    running = [runner for runner in field.party if runner.running]
    worst, whose = signed(march.constitution(running)), a_few([r.name for r in slowest(running)])
    worst += f", the Constitution of {whose}" if whose else ", for Constitution"
    told = []
    for plan in scene.party_plans:
        rule = _RULES[plan].format(check=_gambit(scene, field, plan), leg=scene.leg, worst=worst)
        # Whom a plain march would tire is said once, below.
        more = [r for r in _at_risk(scene, field, plan) if not scene.at_risk(r, PRESS_ON)]
        whom = "everyone" if more == running else a_few([runner.name for runner in more])
        rule += f". It may exhaust {whom}." if more else "."
        told.append(md("**{choice}:** {rule}", choice=CHOICES[plan], rule=rule))
    line = "**Run on:** I repeat **{last}** until something happens."
    told.append(md(line, last=CHOICES[scene.last_plan]))
    unknown = ", and meet no more obstacles" if scene.script.route else ""
    assumed = md(_ODDS, unknown=unknown) if scene.settings.odds_are_public else None
    units = md("-# A mile is 8 furlongs.") if scene.leg == "hour" else None
    return lines(*told, _warning(scene, field), assumed, units)


def _gambit(scene: Overland, field: Field, plan: str) -> str:
    if (call := march.gambit(field, field.party, plan)) is None:
        return "Survival"
    chance = f" ({percent(call.chance)})" if scene.settings.odds_are_public else ""
    return f"{call.name}'s Survival{chance}"


def _odds(ctx: Context[Overland], poll: Poll, *, with_secrets: bool) -> dict[str, str]:
    """Say what each choice wins in the end, and what it risks at once."""
    scene, party, odds = ctx.scene, ctx.party, {}
    if poll.number != LEG:
        ways = {AGREE: scene.but(left_out=(*scene.left_out, poll.number)), DECLINE: scene}
        return {
            c: about(estimated(s, party, with_secrets=with_secrets).wins) for c, s in ways.items()
        }
    for plan, chance in by_plan(scene, party, with_secrets=with_secrets).items():
        odds[plan] = about(chance.wins)
        if chance.lost_at_once >= _WORTH_TELLING:
            odds[plan] += f" · ⚠️ {about(chance.lost_at_once)}"
    return odds


def _at_risk(scene: Overland, field: Field, plan: str) -> list[Runner]:
    if plan in (REST, WAIT):
        return []
    return [runner for runner in field.party if runner.running and scene.at_risk(runner, plan)]


def _warning(scene: Overland, field: Field) -> Markdown | None:
    """Say whom the chosen plan could exhaust, or until there is one a plain march."""
    plan = scene.plan or PRESS_ON
    if not (at_risk := _at_risk(scene, field, plan)):
        return None
    if scene.settings.stamina == "house":
        safe = {r.name: highest_safe_die(r.constitution) - march.harder_by(plan) for r in at_risk}
        over = listed(f"{name} (over {max(0, die)})" for name, die in safe.items())
        leg = "hour" if plan == FORCE else scene.leg  # no night's sleep lifts that level
        return md(_WARNINGS[leg, NIGHT if plan == NIGHT else PRESS_ON], text=over)
    dcs = max((march.saves(runner, scene.leg, plan) for runner in at_risk), key=max)
    saves = counted(len(dcs), "Constitution save") + rolling.at_dc(scene, dcs[0])
    saves += " and rising" if len(dcs) > 1 and scene.settings.dcs != "gm" else ""
    names = listed(runner.name for runner in at_risk)
    return md("💨 {names} must save against exhaustion ({saves}).", names=names, saves=saves)


def _weariness(scene: Overland, field: Field) -> Markdown | None:
    """Say whose exhaustion the whole party rolls at, and what would ease it."""
    running = [runner for runner in field.party if runner.running]
    if not (level := max((runner.stamina.exhaustion for runner in running), default=0)):
        return None
    worst = [runner for runner in running if runner.stamina.exhaustion == level]
    roll = march.side_roll(field, running)
    flat = sum(bonus.flat for bonus in roll.bonuses if bonus.source.key == "exhaustion")
    rest = march.rest_after(scene.leg, REST if scene.leg == "hour" else PRESS_ON) or "short"
    if all(runner.stamina.fed().rested(rest).exhaustion < level for runner in worst):
        cure = "**Rest** would ease it." if scene.leg == "hour" else "A night's sleep eases it."
    else:
        cure = "An hour's rest will not ease it." if scene.leg == "hour" else ""
    return md(
        "💨 **The party rolls {how}**: {who} {has} exhaustion {level}. " + cure,
        how=f"at {signed(flat)}" if flat else "with disadvantage",
        who="everyone" if len(worst) == len(running) > 1 else a_few([r.name for r in worst]),
        has="have" if 1 < len(worst) < len(running) else "has",
        level=level,
    )


def _state(scene: Overland, field: Field) -> Markdown:
    worst = max((r.stamina.exhaustion for r in field.party if r.running), default=0)
    others = (r for r in field.party if not r.running or r.stamina.exhaustion < worst)
    tired = (runner for runner in (*others, *field.foes) if runner.stamina.exhaustion)
    told = {
        "Exhaustion": ", ".join(f"{r.name} {r.stamina.exhaustion}" for r in tired),
        "Carried" if scene.fleeing else "Unable to run": listed(
            runner.name for runner in field.party if not runner.running
        ),
    }
    return lines(
        *(md("-# {what}: {text}", what=what, text=text) for what, text in told.items() if text)
    )
