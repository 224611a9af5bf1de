"""One state machine plays every kind of scene, using only what its cards and forms offer."""

import asyncio
import os
import random
import re
import tempfile
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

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
from bot.rules.refusal import Refusal
from bot.rules.scenes.actor import NOBODY_IN_PERSON
from bot.rules.scenes.aside.scene import Answered
from bot.rules.scenes.catalogue import SCENES
from bot.rules.scenes.chase.events import Chose
from bot.rules.scenes.rolls.round import EVERYONE, Rolled
from bot.rules.scenes.step import Stopped
from bot.store.database import open_database
from bot.table import Table, Undoable
from bot.table.dice import SeededDice
from bot.table.seat import Caller
from bot.table.undo import UndoReason
from bot.ui.card import Form
from bot.ui.cards.panel import panel, recount
from bot.ui.cards.view import action_in
from bot.ui.discord import render
from bot.ui.posting.poster import context_of
from bot.ui.text import md
from tests.payloads import limits
from tests.rules.kinds import KINDS, wounds
from tests.rules.pressing import reach
from tests.simulator import NO_WAITING_FOR_THE_DISK
from tests.store.keeping import exported, restored

GM, HEIR = 1, 9
STACKING = ["encounter", "battle", "encounter", "battle", "escape", "evasion"]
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
        "stamina": st.sampled_from(["house", "standard"]),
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
        self.run = self.runner.get_loop().run_until_complete  # `run` makes a repr of each result
        self.resources = AsyncExitStack()
        folder = self.resources.enter_context(tempfile.TemporaryDirectory())
        database = self.run(self.resources.enter_async_context(open_database(Path(folder, "db"))))
        self.database, self.looks = database, {}
        self.run(database.across_guilds(NO_WAITING_FOR_THE_DISK))
        self.table = Table(database, SeededDice(0))
        self.interactions, self.channels = count(1), count(2)

    def caller(self, user=GM, channel=1):
        return Caller(guild=1, channel=channel, user=user, interaction=next(self.interactions))

    def look(self, user=GM):
        """Read the scene, unless nothing has been written since this user last did."""
        caller, key = self.caller(user), (user, self.database._connection.total_changes)
        if key not in self.looks:
            self.looks[key] = self.run(self.table.scenes.look(caller))
        return self.looks[key]

    def state(self):
        loaded, _ = self.look()
        return loaded.record.scene, loaded.party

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
        loaded, actor = self.look(user)
        ctx = context_of(loaded)
        blocks = list(self.draw(ctx).card.blocks)
        if actor.gm and with_panel:
            blocks += self.check(panel(self.view, ctx, actor, LAST_STEP, md("News"))).blocks
        return list(reach(self.view, blocks, ctx, actor, self.check))

    def draw(self, ctx):
        if ctx != self.drawn[0]:
            self.drawn = ctx, self.view.draw(ctx)
        return self.drawn[1]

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
        action = action_in(values)
        before = self.state()
        try:
            played = self.run(
                self.table.scenes.play(self.caller(user), record.id, record.prompt, action)
            )
        except Refusal:
            assert self.state() == before
            return False
        stored = self.run(self.table.scenes.loaded(1, record.id)).record.scene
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
    @rule(bearer=st.sampled_from([1, -1, -2, -5]), wound=wounds)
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
        ctx = context_of(self.look()[0])
        picture = self.draw(ctx)
        for card in (picture.card.plus(md("A note")), *picture.overflow):
            self.check(card)
        # Whatever is still running waits for someone who can be reminded of it.
        assert picture.mentions or ctx.scene.over or ctx.scene.kind in ("breath", "wound")
        for secret in KINDS[ctx.scene.kind][2](ctx.scene):
            if secret != ctx.scene:
                assert self.view.draw(replace(ctx, scene=secret)) == picture
                assert told(self.view, replace(ctx, scene=secret)) == told(self.view, ctx)

    @invariant()
    def nothing_waits_for_a_scene_that_is_over(self):
        own = "SELECT status FROM scenes WHERE channel_id = 1 AND beside = 0"
        statuses = {status for (status,) in self.run(self.database.across_guilds(own))}
        assert "running" in statuses or "paused" not in statuses

    def can_be_moved(self):
        """Restore an export, and then an export of that, which has had its IDs changed."""
        here = self.caller()
        for _ in range(2):
            files = self.run(exported(self.table, here))
            here = self.caller(channel=next(self.channels))
            self.run(restored(self.table, here, files, f"Copy {here.channel}"))
            loaded, _ = self.run(self.table.scenes.look(here))
            assert (loaded.record.scene, loaded.party) == self.state()

    def can_be_erased(self):
        names = [c.name for c in self.state()[1].characters if c.player]
        for user in range(2, 7):
            self.run(self.table.privacy.erase(self.caller(user), everywhere=False))
        self.fits_and_keeps_its_secrets()
        # The GM goes last, and someone else takes over to look.
        self.run(self.table.campaigns.set_gm(self.caller(), HEIR, gm=True))
        self.run(self.table.privacy.erase(self.caller(), everywhere=False))
        left = self.run(exported(self.table, self.caller(HEIR)))[0].decode()
        assert not [trace for trace in (*names, "Some words") if trace in left]
        assert not re.search(
            r'"(user|player|\w*author)":[1-6]\b|"[1-6]":\{"choice":"(flee|stand)', left
        )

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


def told(view, ctx):
    recap = view.recap(ctx)
    return recap and replace(recap, secrets=())


class AcrossScenes(AnyScene):
    """Starts scenes of any kind on top of each other, and ends them in any order."""

    def __init__(self):
        super().__init__("encounter")

    @rule(kinds=st.lists(st.sampled_from(STACKING), min_size=1, max_size=3), data=st.data())
    def more_begin(self, kinds, data):
        for kind in kinds:
            self.another_begins(kind, data)

    @rule(kind=st.sampled_from(list(KINDS)), data=st.data())
    def another_begins(self, kind, data):
        options = data.draw(KINDS[kind][1])
        with suppress(Refusal):
            start = self.table.scenes.start
            self.run(start(self.caller(), SCENES[kind], "2 orcs", None, None, **options))

    @rule(pick=picks)
    def any_is_ended(self, pick):
        unfinished = "SELECT id FROM scenes WHERE channel_id = 1 AND status != 'ended'"
        if found := self.run(self.database.across_guilds(unfinished)):
            self.run(self.table.scenes.stop(self.caller(), found[pick % len(found)][0]))

    @rule()
    def everyone_gets_out(self):
        self.press(GM, {"do": "rest"})
        self.press(GM, {"do": "loss", "words": "Some words"})
        for character in self.state()[1].characters:
            self.press(GM, {"do": "let_out", "character": character.id})

    @rule()
    def it_is_moved(self):
        self.can_be_moved()

    def play(self, user, pick, with_panel=True):
        """Take a step. Which scene an undo would mean is not in question here."""
        offered = self.offered(user, with_panel)
        return any(self.press(user, v) for v in random.Random(pick).sample(offered, len(offered)))

    def finish(self):
        while not self.state()[0].over:
            self.run(self.table.scenes.stop(self.caller()))
            self.nothing_waits_for_a_scene_that_is_over()


def test_across_scenes(quick_races):
    examples = 2 * int(os.environ.get("EXAMPLES", "2"))
    brief = settings(max_examples=examples, stateful_step_count=20, phases=[Phase.generate])
    run_state_machine_as_test(AcrossScenes, settings=brief)


@pytest.mark.parametrize("kind", KINDS)
def test_any_scene(kind, quick_races):
    examples = int(os.environ.get("EXAMPLES", "2"))
    # Shrinking a whole game takes minutes, and gains little.
    brief = settings(max_examples=examples, stateful_step_count=12, phases=[Phase.generate])
    run_state_machine_as_test(lambda: AnyScene(kind), settings=brief)
