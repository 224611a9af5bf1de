"""The /battle commands."""

from discord import app_commands

from bot.parsing import army_list
from bot.rules.creatures.character import MAX_NAME
from bot.rules.refusal import Reason, Refusal
from bot.rules.scenes.battle import muster
from bot.rules.scenes.battle.muster import Levy, Muster, Refit, Remuster
from bot.rules.scenes.battle.scene import Battle
from bot.rules.scenes.battle.units import Kind, Side
from bot.rules.scenes.situation import Terrain
from bot.rules.scenes.step import Action
from bot.rules.typed import names
from bot.ui.discord.feature import WHO, Feature, choices, command
from bot.ui.discord.press import Press
from cogs.battle.view import BattleView


class _Reason(Reason):
    NO_BATTLE = "No battle is under way here, or it is on hold. `/battle start` begins one."
    WHICH_SIDE = "Say whose unit that is, with `side`."
    WHICH = "Give `creatures` for a new unit, or the `name` of one to correct."


class BattleCog(Feature):
    battle = app_commands.Group(name="battle", description="Lead armies, without a grid")
    views = (BattleView(),)

    @battle.command()
    @app_commands.describe(
        foes="Their units, like 60 goblins, 20 wolves and an ogre. Every ten make a stand",
        allies="The party's units, like 40 guards, 20 scouts",
        stakes="What the foes win if the day is lost",
        terrain="Where this is",
        objectives="To play for victory points, like Hold the bridge 3, Take the banner 5",
        who=WHO,
    )
    @app_commands.choices(terrain=choices(Terrain))
    @app_commands.autocomplete(
        foes=Feature.suggest_foes, allies=Feature.suggest_foes, who=Feature.suggest_characters
    )
    @command
    async def start(
        self,
        press: Press,
        foes: str = "",
        allies: str = "",
        stakes: str = "",
        terrain: str | None = None,
        objectives: str = "",
        who: str | None = None,
    ) -> None:
        """Muster two armies for a battle (GM only)"""
        (await self.table.campaigns.seat(press.caller)).actor.must_be_gm()
        known = await self.table.creatures.bestiary(press.caller)
        await self.open_scene(
            press,
            Battle,
            None,
            terrain,
            who,
            stakes=stakes,
            briefing=True,
            levies=[
                *muster.army("party", army_list.creatures(allies, known, self.table.dice)),
                *muster.army("foes", army_list.creatures(foes, known, self.table.dice)),
            ],
            objectives=army_list.objectives(objectives),
        )

    @battle.command()
    @app_commands.describe(
        creatures="Like 30 guards, or 20 guards and 10 knights, the front rank first",
        side="Whose unit it is",
        kind="Skirmishers are quick and can hide, and a regiment takes formations (the default)",
        name="What to call it, or the name of the unit to correct",
        bonus="Its attack bonus (default: my guess)",
        damage="What one creature deals in a round, like 1d6+1 (default: my guess)",
        ac="Its AC (default: the stat block's)",
        hp="The hit points of one stand (default: one creature's)",
    )
    @app_commands.autocomplete(creatures=Feature.suggest_foes)
    @command
    async def unit(
        self,
        press: Press,
        creatures: str = "",
        side: Side | None = None,
        kind: Kind | None = None,
        name: str = "",
        bonus: str = "",
        damage: str = "",
        ac: str = "",
        hp: str = "",
    ) -> None:
        """Add a unit to the battle, or correct one (GM only)"""
        (await self.table.campaigns.seat(press.caller)).actor.must_be_gm()
        record = await self.table.scenes.in_play(press.caller)
        if not (record and isinstance(record.scene, Battle) and not record.scene.over):
            raise Refusal(_Reason.NO_BATTLE)
        figures = Refit(bonus=bonus, damage=damage, ac=ac, hp=hp)
        name = names.tidy(name, "unit's name", MAX_NAME)
        known = await self.table.creatures.bestiary(press.caller)
        groups = tuple(army_list.creatures(creatures, known, self.table.dice))
        units = {unit.name: unit.id for unit in record.scene.armies.units}
        action: Action
        if groups and names.key(name) not in map(names.key, units):
            if side is None:
                raise Refusal(_Reason.WHICH_SIDE)
            action = Muster(
                levy=Levy(side=side, creatures=groups, kind=kind, name=name), figures=figures
            )
        elif not name:
            raise Refusal(_Reason.WHICH)
        else:
            action = figures = figures.but(unit=names.pick(name, units, "unit"))
            if groups or side or kind:
                action = Remuster(figures=figures, side=side, kind=kind, creatures=groups)
        await self.play_as_gm(press, record.id, record.prompt, action)
