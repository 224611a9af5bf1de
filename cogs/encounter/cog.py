"""The /encounter commands."""

from contextlib import suppress
from typing import Literal

from discord import app_commands

from bot.rules.abilities import Skill
from bot.rules.creatures.foes import MAX_FOES, Foes
from bot.rules.refusal import Reason, Refusal
from bot.rules.scenes.encounter import area
from bot.rules.scenes.encounter.approach import Attack
from bot.rules.scenes.encounter.foes import AddFoes
from bot.rules.scenes.encounter.initiative import AllowSkill, RollAgain
from bot.rules.scenes.encounter.scene import Encounter
from bot.rules.scenes.encounter.stakes import SetScene, SetStake
from bot.rules.scenes.encounter.surprise import Surprise
from bot.rules.scenes.situation import Terrain
from bot.rules.scenes.step import Action
from bot.rules.typed import names, numbers
from bot.table import SceneRecord
from bot.table.finding import PlayReason
from bot.table.parties import choose
from bot.table.seat import reading_a_button
from bot.ui.address import Route
from bot.ui.card import Card, Form, Tone, say
from bot.ui.cards.view import Context
from bot.ui.discord.feature import WHO, Feature, button, choices, command, form
from bot.ui.discord.press import Press
from bot.ui.posting.poster import context_of
from bot.ui.text import counted, lines, md
from cogs.encounter import forms, meeting, panel
from cogs.encounter.view import EncounterView

_ALL = ("all", "allofthem", "them", "both", "everyone", "yes", "true")
_NONE = ("", "no", "none", "false")
_MAX_DAMAGE = 999
_HOW_TO_ORDER = md(
    "-# Set it front first, with + for side by side: `/encounter order Aldric + Esk, Brenna`."
)


class _Reason(Reason):
    NO_ENCOUNTER = "No encounter is under way here, or it is on hold. `/scene show` finds what is."
    WHICH = "Say which foes are hidden, like `hidden: 2 goblins` or `hidden: all`."
    BOTH = "To let someone roll another skill, give both `character` and `skill`."


class EncounterCog(Feature):
    encounter = app_commands.Group(name="encounter", description="Meet foes, and run the fight")
    views = (EncounterView(),)

    @encounter.command()
    @app_commands.describe(
        foes="Like 4 goblins and a wolf, or 3 CR 2",
        hidden="Which foes are hidden, like 2 goblins, an assassin, or all. Players never see this",
        stakes="What the foes win if the party runs (default: I suggest something)",
        terrain="Where this is",
        unnoticed="The party is hidden already, and needs no roll to sneak",
        who=WHO,
    )
    @app_commands.choices(terrain=choices(Terrain))
    @app_commands.autocomplete(
        foes=Feature.suggest_foes, hidden=Feature.suggest_foes, who=Feature.suggest_characters
    )
    @command
    async def start(
        self,
        press: Press,
        foes: str,
        hidden: str | None = None,
        stakes: str | None = None,
        terrain: str | None = None,
        unnoticed: bool = False,
        who: str | None = None,
    ) -> None:
        """Put foes in the party's way, and see privately how hard they are (GM only)"""
        (await self.table.campaigns.seat(press.caller)).actor.must_be_gm()
        await self.open_scene(
            press,
            Encounter,
            foes,
            terrain,
            who,
            stakes=stakes,
            briefing=True,
            ambushers=await self._hidden(press, hidden or ""),
            footing="unnoticed" if unnoticed else "unsure",
        )

    @encounter.command()
    @app_commands.describe(
        stakes="What the foes win if the party runs (default: show my suggestion)",
        character="Make it this character's own stake, which opens each of their turns",
    )
    @app_commands.autocomplete(character=Feature.suggest_characters)
    @command
    async def stakes(
        self, press: Press, stakes: str | None = None, character: str | None = None
    ) -> Card | None:
        """Say what is at stake, or get a goal for the foes (GM only)"""
        record, _ = await self._running(press)
        if not (character or stakes):
            ctx = await self._gm_context(press, record.id)
            return Card(panel.goal(ctx, ctx.any_gm), Tone.QUIET)
        action: Action = SetScene(stakes=stakes)
        if character:
            whose = choose(await self.table.campaigns.seat(press.caller), character)
            action = SetStake(character=whose.id, words=stakes or "")
        await self.play_as_gm(press, record.id, record.prompt, action)
        return None

    @encounter.command()
    @app_commands.describe(
        ambush="Who springs it (default: whoever is hidden)",
        party="With d6 surprise: how watchful the party is",
        foes="With d6 surprise: how watchful the foes are. Skittish prey count as hunting",
        home_ground="With d6 surprise: barbarians are on their home ground",
        apart="With d6 surprise: elves and gnomes are among their own, or 90 ft ahead",
    )
    @command
    async def surprise(
        self,
        press: Press,
        ambush: Literal["foes", "party"] | None = None,
        party: Literal["alert", "distracted", "asleep"] = "alert",
        foes: Literal["alert", "distracted", "asleep", "hunting"] = "alert",
        home_ground: bool = False,
        apart: bool = False,
    ) -> None:
        """Start the fight with a roll for surprise, or roll it for newcomers (GM only)"""
        how = Surprise(
            ambush=ambush or "neither", party=party, foes=foes, home_ground=home_ground, apart=apart
        )
        record, _ = await self._running(press)
        await self.play_as_gm(press, record.id, record.prompt, how)

    @encounter.command()
    @app_commands.describe(
        character="Instead, let this character roll another skill for it",
        skill="The skill that they have set up",
    )
    @app_commands.choices(skill=choices(skill.label for skill in Skill))
    @app_commands.autocomplete(character=Feature.suggest_characters)
    @command
    async def initiative(
        self, press: Press, character: str | None = None, skill: str | None = None
    ) -> None:
        """Start the fight, or have everyone roll initiative again (GM only)"""
        record, fight = await self._running(press)
        seat = await self.table.campaigns.seat(press.caller)
        seat.actor.must_be_gm()
        action: Action = RollAgain() if fight.fighting else Attack()
        if character and skill:
            chosen = names.pick(skill, {each.label: each for each in Skill}, "skill")
            action = AllowSkill(character=choose(seat, character).id, skill=chosen)
        elif character or skill:
            raise Refusal(_Reason.BOTH)
        await self.play_as_gm(press, record.id, record.prompt, action)

    @encounter.command()
    @app_commands.describe(order="From the front, like Aldric + Esk, Brenna, Corin. Or none")
    @app_commands.autocomplete(order=Feature.suggest_characters)
    @command
    async def order(self, press: Press, order: str | None = None) -> Card | None:
        """Show or save the party's marching order"""
        if order is None:
            seat, outdated = await self.table.campaigns.seat(press.caller), list[int]()
        else:
            seat, outdated = await self.table.parties.march(press.caller, order)
        saved = meeting.marching_order(seat.party.where(lambda character: not character.dead))
        told = md("**Marching order:** {order}", order=saved or "none is saved")
        if order is None:
            return say(lines(told, _HOW_TO_ORDER))
        try:
            await press.public(say(told))
        finally:
            await self.poster.report(press, outdated)
        return None

    @encounter.command()
    @app_commands.describe(
        reckless="Catch 1d3 more, at a risk to allies in the melee",
        damage="The spell's damage, to work out what allies take",
        nearby="How many foes are nearby (default: as the encounter has it)",
        feat="A feat that makes the base 1d3+1, the reckless die 1d4, or both",
    )
    @command
    async def area(
        self,
        press: Press,
        reckless: bool = False,
        damage: int | None = None,
        nearby: int | None = None,
        feat: Literal["1d3+1", "1d4", "both"] | None = None,
    ) -> None:
        """See how many foes an area spell catches, without a map"""
        if nearby is not None:
            nearby = numbers.number(nearby, "number nearby", 0, MAX_FOES)
        else:
            with suppress(Refusal):  # it needs no encounter, nor even a campaign
                _, fight = await self._running(press)
                nearby = fight.nearby_foes
        taken = "a quarter of the damage"
        if damage is not None:
            taken = f"{area.splash(numbers.number(damage, 'damage', 0, _MAX_DAMAGE))} damage"
        wider, wilder = feat in ("1d3+1", "both"), feat in ("1d4", "both")
        blast = area.blast(
            self.table.dice, reckless=reckless, wider=wider, wilder=wilder, nearby=nearby
        )
        risk = md("Allies engaged with a target that it misses, or that saves, take {n}.", n=taken)
        caught = md("💥 The spell catches **{foes}**.", foes=counted(blast.caught, "nearby foe"))
        working = md("-# {working}", working=blast.working)
        await press.public(say(lines(caught, risk if reckless else None, working)))

    @button(Route.FIGHT)
    async def _fight(self, press: Press) -> None:
        await self.open_scene(press, Encounter, after=press.number("after"), briefing=True)

    @button(forms.ADD)
    async def _ask_for_foes(self, press: Press) -> Form:
        return forms.add_foes(await self._gm_context(press, press.number("scene")))

    @form(forms.ADD)
    async def _add_foes(self, press: Press) -> None:
        ctx = await self._gm_context(press, press.number("scene"))
        bestiary = await self.table.creatures.bestiary(press.caller)
        foes = bestiary.read(press.text("foes"), self.table.dice)
        with reading_a_button():
            action = AddFoes.model_validate({"foes": foes, "how": press.text("how")})
        await self.play_as_gm(press, ctx.scene_id, ctx.prompt, action)

    async def _hidden(self, press: Press, typed: str) -> tuple[Foes, ...] | str:
        if names.key(typed.strip()) in _NONE:
            return ()
        if names.key(typed) in _ALL:
            return "all"
        if typed.strip().isdigit():
            raise Refusal(_Reason.WHICH)
        return (await self.table.creatures.bestiary(press.caller)).read(typed)

    async def _gm_context(self, press: Press, scene_id: int) -> Context[Encounter]:
        loaded, _, _ = await self.table.scenes.behind_the_screen(press.caller, scene_id)
        if not isinstance(loaded.record.scene, Encounter):
            raise Refusal(PlayReason.LOST)
        return context_of(loaded, panel=True)

    async def _running(self, press: Press) -> tuple[SceneRecord, Encounter]:
        record = await self.table.scenes.in_play(press.caller)
        if not (record and isinstance(record.scene, Encounter) and not record.scene.over):
            raise Refusal(_Reason.NO_ENCOUNTER)
        return record, record.scene
