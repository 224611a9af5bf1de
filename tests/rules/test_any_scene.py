"""One state machine plays every kind of scene, using only what its cards and forms offer."""

import asyncio
import random
import tempfile
from contextlib import AsyncExitStack, suppress
from itertools import count, product
from pathlib import Path
from urllib.parse import parse_qsl

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from bot.rules.catalogue import SCENES
from bot.rules.foes import Nature
from bot.rules.refusal import Refusal
from bot.store.database import open_database
from bot.table import Table
from bot.table.dice import FairDice
from bot.table.seat import Caller
from bot.table.undo import UndoReason
from bot.ui import render
from bot.ui.address import Route
from bot.ui.card import Card, Form, Menu, PickField, TextField
from bot.ui.painter import stage_of
from bot.ui.stage import PLACING
from cogs.escape.view import EscapeView
from tests.payloads import limits

# For each kind: its view, and other values for the fields that only the GM may know.
KINDS = {"escape": (EscapeView(), [{"nature": nature} for nature in (None, Nature.GUARD)])}
GM = 1

sheets = st.fixed_dictionaries(
    {
        "level": st.integers(1, 3),
        "hp": st.sampled_from(["0/9", "1/9", "3/9", "9/9"]),
        "temp_hp": st.sampled_from([0, 0, 2]),
        "inspiration": st.booleans(),
        "player": st.sampled_from([None, GM, 2, 3, 4, 5]),
    }
)
choices = st.fixed_dictionaries(
    {
        "edition": st.sampled_from(["2014", "2024"]),
        "escape_style": st.sampled_from(["retreat", "retreat", "retreat", "flee"]),
        "temp_hp": st.sampled_from(["first", "last"]),
    }
)
picks = st.integers(0, 10**6)


def test_every_kind_of_scene_is_played_here():
    assert KINDS.keys() == SCENES.keys()


class AnyScene(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.runner = asyncio.Runner()
        self.run = self.runner.run
        self.resources = AsyncExitStack()
        folder = self.resources.enter_context(tempfile.TemporaryDirectory())
        database = self.run(self.resources.enter_async_context(open_database(Path(folder, "db"))))
        self.table = Table(database, FairDice())
        self.interactions = count(1)

    def caller(self, user=GM):
        return Caller(guild=1, channel=1, user=user, interaction=next(self.interactions))

    def look(self, user=GM):
        return self.run(self.table.scenes.look(self.caller(user)))

    def state(self):
        sitting, _ = self.look()
        return sitting.record.scene, sitting.party

    @initialize(
        kind=st.sampled_from(list(KINDS)),
        party=st.lists(sheets, min_size=1, max_size=6),
        choices=choices,
    )
    def start(self, kind, party, choices):
        self.view, self.secrets = KINDS[kind]
        self.run(self.table.campaigns.start(self.caller(), "Test", "2014"))
        for setting, choice in choices.items():
            self.run(self.table.campaigns.configure(self.caller(), setting, choice))
        for sheet in party:
            self.join(sheet)
        self.run(self.table.scenes.start(self.caller(), SCENES[kind], "4 goblins", None, None))

    def offered(self, user):
        """List every action that the user could reach by pressing."""
        sitting, actor = self.look(user)
        stage = stage_of(sitting)
        blocks = list(self.view.picture(stage).card.blocks)
        if actor.gm:
            blocks += self.check(Card(self.view.panel(stage, actor) or [])).blocks
        return list(self.reach(blocks, stage, actor))

    def reach(self, blocks, stage, actor):
        for block in blocks:
            if isinstance(block, Menu):
                yield from (dict(parse_qsl(option.value)) for option in block.options)
            for button in block if isinstance(block, list) else ():
                if button.address.route == Route.PLAY:
                    yield button.address.values
                elif button.address.route == Route.ASK:
                    with suppress(Refusal):
                        answer = self.check(self.view.ask(stage, actor, button.address.values))
                        is_form = isinstance(answer, Form)
                        yield from (
                            submissions(answer)
                            if is_form
                            else self.reach(answer.blocks, stage, actor)
                        )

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
        assert self.state()[0] == played.scene  # it survived the store
        return True

    @rule(user=st.integers(1, 6), pick=picks)
    def play(self, user, pick):
        """Take a step, if the user has one; undo it, and take it again."""
        before, offered = self.state(), self.offered(user)
        for values in random.Random(pick).sample(offered, len(offered)):
            if self.press(user, values):
                self.run(self.table.scenes.undo(self.caller()))
                assert self.state() == before
                assert self.press(user, values)
                return

    @rule(sheet=sheets)
    def join(self, sheet):
        with suppress(Refusal):
            name = f"C{next(self.interactions)}"
            self.run(self.table.parties.add(self.caller(), sheet | {"name": name}))

    @rule(pick=picks, change=sheets | st.fixed_dictionaries({"away": st.booleans()}) | st.none())
    def edit_or_remove(self, pick, change):
        if characters := self.state()[1].characters:
            chosen, parties = characters[pick % len(characters)].id, self.table.parties
            if change:
                self.run(parties.edit(self.caller(), chosen, change))
            else:
                self.run(parties.remove(self.caller(), chosen))

    @rule()
    def undo(self):
        try:
            self.run(self.table.scenes.undo(self.caller()))
        except Refusal as refusal:
            assert isinstance(refusal.reason, UndoReason)  # noqa: PT017

    @invariant()
    def fits_and_keeps_its_secrets(self):
        stage = stage_of(self.look()[0])
        picture = self.view.picture(stage)
        for card in (picture.card, *picture.calls.values(), *picture.overflow):
            self.check(card)
        for secret in self.secrets:
            other = type(stage)(**vars(stage) | {"scene": stage.scene.but(**secret)})
            assert self.view.picture(other) == picture

    def teardown(self):
        """Finish the scene by its own buttons."""
        try:
            for pick in range(200):
                if not hasattr(self, "view") or self.state()[0].over:
                    return
                self.play(GM, pick)
                self.fits_and_keeps_its_secrets()
            raise AssertionError("the scene could not be finished")
        finally:
            self.run(self.resources.aclose())
            self.runner.close()


def submissions(form):
    texts = {f.key: "Some words" for f in form.fields if isinstance(f, TextField)}
    menus = [f for f in form.fields if isinstance(f, PickField)]
    options = [[(f.key, o.value) for o in f.options] + [None] * (not f.required) for f in menus]
    for chosen in product(*options):
        yield {**form.address.values, **texts, **dict(filter(None, chosen))}


TestAnyScene = AnyScene.TestCase
TestAnyScene.settings = settings(max_examples=40, stateful_step_count=12)
