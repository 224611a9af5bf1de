"""One state machine plays every kind of scene, using only what its cards and forms offer."""

import asyncio
import os
import random
import re
import tempfile
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from itertools import count, product
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from bot.bestiary import bestiary
from bot.rules.aside.actions import Answered
from bot.rules.aside.party_roll import Rule
from bot.rules.battle import muster
from bot.rules.catalogue import SCENES
from bot.rules.chase import estimate
from bot.rules.chase.course import Course, Cover
from bot.rules.chase.events import Chose
from bot.rules.chase.footrace import Ground
from bot.rules.combat import weapons
from bot.rules.combat.contest import Stunt
from bot.rules.combat.fighter import Fighter
from bot.rules.combat.strike import Strike
from bot.rules.foes import Nature
from bot.rules.refusal import Refusal
from bot.rules.rolls.round import EVERYONE, Rolled
from bot.rules.scene import NOBODY_IN_PERSON, Stopped
from bot.rules.wound import Wound
from bot.store.database import open_database
from bot.table import Table, Undoable, archive
from bot.table.dice import SeededDice
from bot.table.seat import Caller
from bot.table.undo import UndoReason
from bot.ui import render
from bot.ui.address import Route
from bot.ui.card import Form, Menu, PickField, TextField, TickField
from bot.ui.painter import stage_of
from bot.ui.panel import panel, recount
from bot.ui.rehearsal import rehearse
from bot.ui.stage import PLACING
from bot.ui.text import md
from cogs.battle.view import BattleView
from cogs.chase import race
from cogs.chase.dash import DashView
from cogs.chase.evasion import EvasionView
from cogs.chase.footrace import FootraceView
from cogs.chase.overland import OverlandView
from cogs.chase.pursuit import PursuitView
from cogs.chase.wording import ROLLS
from cogs.check.view import CheckView
from cogs.combat.attack import AttackView
from cogs.combat.contest import ContestView
from cogs.combat.wound import WoundView
from cogs.encounter.view import EncounterView
from cogs.escape.view import EscapeView
from cogs.exhaustion.breath import BreathView
from cogs.exhaustion.exertion import ExertionView
from cogs.exhaustion.rest import RestView
from cogs.morale.drink import DrinkView
from cogs.morale.fear import FearView
from cogs.morale.nerve import MoraleView
from tests.payloads import limits

courses = st.builds(
    Course,
    gap=st.sampled_from([5, 30]),
    fleeing=st.booleans(),
    escape_at=st.sampled_from([None, 0]),
    shelter=st.sampled_from([None, 3, 150]),
    cover=st.sampled_from([None, *Cover]),
)
footraces = st.fixed_dictionaries(
    {
        "course": courses,
        "stage": st.sampled_from(["run", "run", "attacks"]),
        "chosen_ground": st.sampled_from(Ground),
        "mount": st.just(bestiary("2014").read("pony")[0].creature),
    }
)
exertions = st.fixed_dictionaries(
    {
        "effort": st.sampled_from(["strenuous", "extenuating"]),
        "duration": st.sampled_from([{"amount": 400}, {"amount": 13, "in_rolls": True}]),
    }
)
party_rolls = st.fixed_dictionaries(
    {
        "rule": st.sampled_from(Rule),
        "ways": st.just([{"stat": "stealth", "dc": 12}, {"stat": "dex_save", "dc": 14}]),
        "seen": st.sampled_from(["open", "blind"]),
        "rounds": st.sampled_from([1, 3]),
        "against": st.sampled_from([None, 2]),
        "roller": st.just(1),
    }
)
encounters = st.fixed_dictionaries(
    {
        "ambushers": st.sampled_from([(), "all", bestiary("2014").read("an assassin, 2 spies")]),
        "footing": st.sampled_from(["unsure", "unnoticed"]),
        "late": st.sampled_from([{}, {2: 2}]),
    }
)


def fighters(*typed):
    foes = [Fighter.of(bestiary("2014").read(foe)[0]) for foe in typed]
    return st.sampled_from([Fighter(name="Hero", character=1), *foes])


exchanges = {
    "attacker": fighters("ogre"),
    "target": fighters("goblin", "troll").filter(lambda f: f.foes),
    "waits": st.just(True),
}
strikes = st.builds(
    Strike,
    weapon=st.just(weapons.find("dagger", "2014")),
    bonus=st.just(12),
    knifefighter=st.booleans(),
    edges=st.sampled_from([None, "advantage"]),
)
wounds = st.builds(
    Wound,
    actions=st.sampled_from([1, 3]),
    dc=st.just(25),
    save_after_hit=st.booleans(),
    save_after_bleed=st.booleans(),
    open=st.booleans(),
)
battles = st.fixed_dictionaries(
    {
        "levies": st.just(
            [
                *muster.army("party", muster.creatures("20 guards, 10 scouts", bestiary("2014"))),
                *muster.army("foes", muster.creatures("30 goblins, an ogre", bestiary("2014"))),
            ]
        ),
        "objectives": st.sampled_from([(), muster.objectives("Some words 5")]),
    }
)


def secret_ac(scene):
    return [scene.but(defence=scene.defence.plus(3, "luck"))] if scene.secret_ac else []


def foes_figures(scene):
    def tougher(unit):
        troops = [t.but(ac=t.ac + 3, arms=t.arms.but(damage="9d9")) for t in unit.troops]
        return unit.but(troops=troops) if unit.side == "foes" else unit

    return [scene.but(units=list(map(tougher, scene.units)))] if scene.settings.acs == "gm" else []


def natures(scene):
    return [scene.but(nature=nature) for nature in (None, Nature.GUARD)]


def secret_dcs(scene):
    # Another DC may rightly change a verdict, so it is tried only before the dice fall.
    if scene.settings.dcs != "gm" or scene.round.rolls:
        return []
    purposes = [*ROLLS.keys() - {"search"}, "fear", "portion", "stamina", "plunge", "check"]
    return [scene.but(round=scene.round.but(dcs=dict.fromkeys(purposes, 17)))]


def chase_secrets(scene):
    late = [f.but(rounds_late=f.rounds_late and 7 - f.rounds_late) for f in scene.fates]
    return [scene.but(fates=late), *secret_dcs(scene)]


def blind_results(scene):
    if not scene.blind:
        return secret_dcs(scene)

    def other(rolls):
        return [r.but(roll=r.roll.but(faces=[21 - face for face in r.roll.faces])) for r in rolls]

    return [
        scene.but(
            round=scene.round.but(rolls=other(scene.round.rolls)),
            last_rolls=other(scene.last_rolls),
            tallies=[tally.but(ours=9, theirs=9) for tally in scene.tallies],
            verdict=not scene.verdict,
            ways=[way.but(dc=30 - way.dc) for way in scene.ways],
        )
    ]


def hidden_foes(scene):
    hidden = [troop.id for troop in scene.troops if troop.hidden]
    lich = bestiary("2014").read("a lich")[0]
    troops = [t.but(foes=lich, rolls=()) if t.hidden else t for t in scene.troops]
    places = {
        who: place.but(total=place.total + 1, modifier=9) if who in hidden else place
        for who, place in scene.tracker.places.items()
    }
    late = {who: rounds + 3 * scene.on_the_way(who) for who, rounds in scene.late.items()}
    other = scene.but(troops=troops, tracker=scene.tracker.but(places=places), late=late)
    sneaking = {who: total + 5 * (who in hidden) for who, total in scene.sneaking.items()}
    return [other.but(idea=scene.idea + 1, sneaking=sneaking)]


# For each kind: its view, how it can start, and states that differ only in what the GM alone knows.
KINDS = {
    "encounter": (EncounterView(), encounters, hidden_foes),
    "escape": (EscapeView(), st.just({}), natures),
    "pursuit": (PursuitView(), st.fixed_dictionaries({"helpers": st.booleans()}), chase_secrets),
    "evasion": (EvasionView(), st.just({}), chase_secrets),
    "footrace": (FootraceView(), footraces, chase_secrets),
    "dash": (DashView(), st.fixed_dictionaries({"course": courses}), chase_secrets),
    "overland": (
        OverlandView(),
        st.fixed_dictionaries({"course": courses, "leg": st.sampled_from(["hour", "day"])}),
        chase_secrets,
    ),
    "fear": (FearView(), st.just({"forced": (1, 2, 3)}), secret_dcs),
    "morale": (MoraleView(), st.fixed_dictionaries({"each": st.booleans()}), secret_dcs),
    "drink": (DrinkView(), st.just({}), secret_dcs),
    "exertion": (ExertionView(), exertions, secret_dcs),
    "rest": (
        RestView(),
        st.fixed_dictionaries({"rest": st.sampled_from(["short", "long"])}),
        secret_dcs,
    ),
    "breath": (
        BreathView(),
        st.fixed_dictionaries({"fall": st.sampled_from([None, 10])}),
        secret_dcs,
    ),
    "check": (CheckView(), party_rolls, blind_results),
    "attack": (AttackView(), st.fixed_dictionaries(exchanges | {"strike": strikes}), secret_ac),
    "contest": (
        ContestView(),
        st.fixed_dictionaries(
            exchanges | {"stunt": st.sampled_from(Stunt), "size": st.just("larger")}
        ),
        secret_dcs,
    ),
    "wound": (
        WoundView(),
        st.fixed_dictionaries({"bearer": fighters("goblin", "ogre"), "given": wounds}),
        secret_dcs,
    ),
    "battle": (BattleView(), battles, foes_figures),
}
GM, HEIR = 1, 9
LAST_STEP = Undoable(1, (Stopped(),), None)

sheets = st.fixed_dictionaries(
    {
        "level": st.integers(1, 3),
        "hp": st.sampled_from(["0/9", "1/9", "3/9", "9/9", "9/9"]),
        "temp_hp": st.sampled_from([0, 0, 2]),
        "abilities": st.sampled_from(["", "15 13 3 9 11 17", "9 17 15 11 13 7"]),
        "intoxication": st.sampled_from([0, 0, 2]),
        "exhaustion": st.sampled_from([0, 0, 0, 1, 5]),
        "inspiration": st.booleans(),
        "player": st.sampled_from([None, GM, 2, 3, 4, 5]),
    }
)
choices = st.fixed_dictionaries(
    {
        "edition": st.sampled_from(["2014", "2024"]),
        "escape_style": st.sampled_from(["retreat", "retreat", "retreat", "flee"]),
        "temp_hp": st.sampled_from(["first", "last"]),
        "odd_scores": st.sampled_from(["off", "coin", "budget"]),
        "dcs": st.sampled_from(["everyone", "gm"]),
        "group_size": st.sampled_from(["off", "on"]),
        "surprise": st.sampled_from(["perception", "d6"]),
        "initiative": st.sampled_from(["once", "round", "sides"]),
        "ready": st.sampled_from(["standard", "delay", "trigger"]),
        "spare_movement": st.sampled_from(["off", "reaction", "players"]),
        "spare_order": st.sampled_from(["waited", "d20"]),
        "acs": st.sampled_from(["gm", "gm", "everyone"]),
        "casualties": st.sampled_from(["off", "on"]),
        "positions": st.sampled_from(["off", "bands", "bands"]),
    }
)
picks = st.integers(0, 10**6)


def test_every_kind_of_scene_is_played_here():
    assert KINDS.keys() == SCENES.keys()


class AnyScene(RuleBasedStateMachine):
    def __init__(self, kind):
        super().__init__()
        self.kind = kind
        self.drawn = None, None
        self.runner = asyncio.Runner()
        self.run = self.runner.run
        self.resources = AsyncExitStack()
        folder = self.resources.enter_context(tempfile.TemporaryDirectory())
        database = self.run(self.resources.enter_async_context(open_database(Path(folder, "db"))))
        self.table = Table(database, SeededDice(0))
        self.interactions = count(1)

    def caller(self, user=GM, channel=1):
        return Caller(guild=1, channel=channel, user=user, interaction=next(self.interactions))

    def look(self, user=GM):
        return self.run(self.table.scenes.look(self.caller(user)))

    def state(self):
        sitting, _ = self.look()
        return sitting.record.scene, sitting.party

    @initialize(party=st.lists(sheets, max_size=6), choices=choices, data=st.data())
    def start(self, party, choices, data):
        options = data.draw(KINDS[self.kind][1])
        self.run(self.table.campaigns.start(self.caller(), "Test", "2014"))
        for setting, choice in choices.items():
            self.run(self.table.campaigns.configure(self.caller(), setting, choice))
        for sheet in [{"level": 1, "hp": "9", "player": 2}, *party]:
            self.join(sheet)
        kind, foes = SCENES[self.kind], "4 goblins and a wolf"
        self.run(self.table.scenes.start(self.caller(), kind, foes, None, None, **options))
        self.started = True

    @property
    def view(self):
        return KINDS[self.state()[0].kind][0]

    def offered(self, user, with_panel):
        """List every action that the user could reach by pressing."""
        sitting, actor = self.look(user)
        stage = stage_of(sitting)
        blocks = list(self.picture(stage).card.blocks)
        if actor.gm and with_panel:
            blocks += self.check(panel(self.view, stage, actor, LAST_STEP, md("News"))).blocks
        return list(self.reach(blocks, stage, actor))

    def picture(self, stage):
        if stage != self.drawn[0]:
            self.drawn = stage, self.view.picture(stage)
        return self.drawn[1]

    def reach(self, blocks, stage, actor):
        for address in addresses(blocks):
            if address.route == Route.PLAY:
                yield address.values
            elif address.route == Route.ASK:
                with suppress(Refusal):
                    answer = self.check(self.view.ask(stage, actor, address.values))
                    if isinstance(answer, Form):
                        yield from submissions(answer)
                    else:
                        yield from self.reach(answer.blocks, stage, actor)

    def check(self, shown):
        async def rendered():  # discord.py's views need a running loop
            if isinstance(shown, Form):
                limits.check_form(render.modal(shown, {}).to_dict())
            elif components := render.view(shown).to_components():
                limits.check_components(components)

        self.run(rendered())
        return shown

    def press(self, user, values):
        record = self.look()[0].record
        action = {key: value for key, value in values.items() if key not in PLACING}
        before = self.state()
        try:
            played = self.run(
                self.table.scenes.play(self.caller(user), record.id, record.prompt, action)
            )
        except Refusal:
            assert self.state() == before
            return False
        stored = self.run(self.table.scenes.sitting(1, record.id)).record.scene
        assert stored.model_validate_json(stored.model_dump_json()) == played.scene
        assert recount(KINDS[stored.kind][0], played.events) or values["do"] == "go_on"
        return played

    @rule(user=st.integers(1, 6), pick=picks)
    def someone_plays(self, user, pick):
        self.play(user, pick)

    def play(self, user, pick, with_panel=True):
        """Take a step, if the user has one; undo it, and take it again."""
        before, offered = self.state(), self.offered(user, with_panel)
        for values in random.Random(pick).sample(offered, len(offered)):
            if played := self.press(user, values):
                if not played.scene.sequel:
                    self.run(self.table.scenes.undo(self.caller()))
                    assert self.state() == before
                    assert self.press(user, values)
                return True
        return False

    @rule(picks=st.lists(picks, min_size=5, max_size=5))
    def everyone_plays(self, picks):
        for user, pick in enumerate(picks, 1):
            self.play(user, pick, with_panel=False)

    @rule(sheet=sheets)
    def join(self, sheet):
        with suppress(Refusal):
            name = f"Hero{next(self.interactions)}x"
            self.run(self.table.parties.add(self.caller(), sheet | {"name": name}))

    @rule(pick=picks, change=sheets | st.fixed_dictionaries({"away": st.booleans()}) | st.none())
    def edit_or_remove(self, pick, change):
        if characters := self.state()[1].characters:
            chosen, parties = characters[pick % len(characters)].id, self.table.parties
            if change:
                self.run(parties.edit(self.caller(), chosen, change))
            else:
                self.run(parties.remove(self.caller(), chosen))

    @rule(absent=st.sets(st.integers(0, 5), min_size=1))
    def a_deadline_passes(self, absent):
        """The bot makes rolls for the absent, and nothing else."""
        scene, party = self.state()
        if action := scene.in_absence(party, sorted(absent)):
            step = scene.step(party, NOBODY_IN_PERSON, action, SeededDice(0))
            assert not any(isinstance(e, Answered | Chose) for e in step.events)
            for rolled in (e for e in step.events if isinstance(e, Rolled) and e.absent):
                assert rolled.roller == EVERYONE or (party.get(rolled.roller).player or 0) in absent
            assert [c.inspiration for c in step.party.characters] == [
                c.inspiration for c in party.characters
            ]

    @precondition(lambda self: self.kind == "encounter")
    @rule(turns=st.integers(0, 8))
    def blows_are_struck(self, turns):
        for do in ("attack", "roll_rest", "roll_rest", *["end"] * turns):
            self.press(GM, {"do": do})

    @precondition(lambda self: self.kind == "encounter")
    @rule(how=st.sampled_from(["seen", "hidden", "surprising"]))
    def foes_arrive(self, how):
        self.press(GM, {"do": "add", "foes": bestiary("2014").read("2 goblins"), "how": how})

    @precondition(lambda self: self.kind in ("encounter", "footrace"))
    @rule(bearer=fighters("goblin", "wolf"), wound=wounds)
    def an_old_wound_tells(self, bearer, wound):
        self.press(GM, {"do": "afflict", "bearer": bearer, "wound": wound})

    @precondition(lambda self: self.kind == "battle")
    @rule(picks=st.lists(picks, min_size=8, max_size=8))
    def armies_clash(self, picks):
        self.press(GM, {"do": "begin"})
        for pick in picks:
            attacks = [values for values in self.offered(GM, False) if values["do"] == "attack"]
            self.press(GM, attacks[pick % len(attacks)] if attacks else {"do": "end"})

    @precondition(lambda self: self.kind in ("encounter", "battle"))
    @rule(user=st.integers(1, 3), kind=st.sampled_from(["escape", "escape", "evasion"]))
    def someone_breaks_off(self, user, kind):
        with suppress(Refusal):
            self.run(self.table.scenes.start(self.caller(user), SCENES[kind], None, None, None))

    @rule()
    def undo(self):
        try:
            self.run(self.table.scenes.undo(self.caller()))
        except Refusal as refusal:
            assert isinstance(refusal.reason, UndoReason)  # noqa: PT017

    @invariant()
    def fits_and_keeps_its_secrets(self):
        stage = stage_of(self.look()[0])
        picture = self.picture(stage)
        for card in (picture.card.plus(md("A note")), *picture.overflow):
            self.check(card)
        # Whatever is still running waits for someone who can be reminded of it.
        assert picture.calls or stage.scene.over or self.kind in ("breath", "wound")
        for secret in KINDS[stage.scene.kind][2](stage.scene):
            if secret != stage.scene:
                assert self.view.picture(replace(stage, scene=secret)) == picture
                assert told(self.view, replace(stage, scene=secret)) == told(self.view, stage)

    def can_be_moved(self):
        _, data, _ = self.run(self.table.chronicles.export(self.caller()))
        read = archive.read(data)
        rehearse(read, {kind: view for kind, (view, _, _) in KINDS.items()})
        there = self.caller(channel=next(self.interactions))
        self.run(self.table.chronicles.restore(there, read, f"Copy {there.channel}"))
        sitting, _ = self.run(self.table.scenes.look(there))
        assert (sitting.record.scene, sitting.party) == self.state()

    def can_be_erased(self):
        names = [c.name for c in self.state()[1].characters if c.player]
        for user in range(2, 7):
            self.run(self.table.privacy.erase(self.caller(user), everywhere=False))
        self.fits_and_keeps_its_secrets()
        # The GM goes last, and someone else takes over to look.
        self.run(self.table.campaigns.set_gm(self.caller(), HEIR, gm=True))
        self.run(self.table.privacy.erase(self.caller(), everywhere=False))
        left = self.run(self.table.chronicles.export(self.caller(HEIR)))[1].decode()
        assert not [trace for trace in (*names, "Some words") if trace in left]
        assert not re.search(r'"(user|player)":[1-6]\b|"[1-6]":\{"choice":"(flee|stand)', left)

    def finish(self):
        """Finish the scene by its own buttons: from the card alone, whenever anyone there can."""
        for pick in range(400):
            if self.state()[0].over:
                return
            # Dice alone can loop for ever, which is why the GM can end any loop.
            users = random.Random(pick).sample(range(1, 6), 5) if pick < 15 else []
            on_card = any(self.play(user, pick, with_panel=False) for user in users)
            assert on_card or self.play(GM, pick), "nobody has anything to press"
            self.fits_and_keeps_its_secrets()
        raise AssertionError("the scene could not be finished")

    def teardown(self):
        try:
            if hasattr(self, "started"):
                self.can_be_moved()
                self.finish()
                self.can_be_moved()
                self.can_be_erased()
        finally:
            self.run(self.resources.aclose())
            self.runner.close()


def told(view, stage):
    recap = view.recap(stage)
    return recap and replace(recap, secrets=())


def addresses(blocks):
    for block in blocks:
        if isinstance(block, Menu):
            yield from (block.address.plus(**dict(parse_qsl(o.value))) for o in block.options)
        elif isinstance(block, list):
            yield from (button.address for button in block)


def submissions(form):
    typed = {"words": "Some words", "bonus": "d4", "own": "", "dc": "12", "damage": "2"}
    typed |= {"stakes": "Some words", "about": "Some words", "stands": "2", "ac": "", "hp": "9"}
    typed |= {"bonus": "+4"} if form.address.values.get("do") == "refit" else {}
    texts = {f.key: typed[f.key] for f in form.fields if isinstance(f, TextField)}
    ticks = {f.key: "True" for f in form.fields if isinstance(f, TickField)}
    menus = [f for f in form.fields if isinstance(f, PickField)]
    options = [[(f.key, o.value) for o in f.options[:6]] + [None] * (not f.required) for f in menus]
    for chosen in product(*options):
        yield {**form.address.values, **texts, **ticks, **dict(filter(None, chosen))}


@pytest.mark.parametrize("kind", KINDS)
def test_any_scene(kind, monkeypatch):
    # Here an estimate need not be close, and a picture need only differ as its track does.
    monkeypatch.setattr(race, "draw", lambda track: repr(track).encode())
    monkeypatch.setattr(estimate, "FEWEST_PLAYS", 1)
    monkeypatch.setattr(estimate, "MOST_PLAYS", 1)
    examples = int(os.environ.get("EXAMPLES", "6"))
    # Shrinking a whole game takes minutes, and gains little.
    brief = settings(max_examples=examples, stateful_step_count=12, phases=[Phase.generate])
    run_state_machine_as_test(lambda: AnyScene(kind), settings=brief)
