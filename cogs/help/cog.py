"""The /help command."""

from discord import app_commands

from bot.rules.refusal import Refusal
from bot.ui.address import Address, Route
from bot.ui.card import Button, Card, Divider, Tone
from bot.ui.feature import Feature, command
from bot.ui.press import Press
from bot.ui.text import md

_GUIDE = (
    md(
        "## Rearguard\n"
        "When a fight goes badly, anyone types `/escape propose`. If every player presses **Flee**,"
        " the fight ends at once. Each character picks a retreat, and I tell the story."
    ),
    md(
        "**Encounters**\n"
        "- `/encounter start` tells the GM how hard the foes are, and warns the party if need be.\n"
        "- The party votes to talk, sneak, fight or leave. A fight gets surprise, initiative and"
        " turns, with **Propose to flee** always on the card.\n"
        "- `/encounter order` saves the marching order, and `area` places a spell without a map."
    ),
    md(
        "**Chases**\n"
        "- Out of sight: `/chase evasion` when the party is hunted, `pursuit` when it hunts.\n"
        "- In sight: `/chase footrace`, `dash`, or `breakaway` from a melee.\n"
        "- Over hours or days: `/chase overland`.\n"
        "- **Roll** uses your best skill. **More** has the others, Inspiration and your own dice.\n"
        "- `/chase odds` gives the party's chances against any foes."
    ),
    md(
        "**During any scene**\n"
        "- `/morale` runs fear saves, morale checks and drink.\n"
        "- `/exhaustion` runs effort, rests and held breath, and `status` shows how everyone is.\n"
        "- `/check` asks the party for a roll, and `/roll` rolls any dice.\n"
        "- `/foe` shows or adds a stat block, and `/rules` looks up any rule."
    ),
    md(
        "**Players**\n"
        "- **Join** adds your character, with one short form. Or `/party import` your sheet.\n"
        "- **Correct HP** puts my numbers right when your real sheet differs.\n"
        "- `/party show`, `edit` and `away` look after your character.\n"
        "- `/scene show` brings back a card that has scrolled away, and `remind` nudges.\n"
        "- `/campaign recap` gives the story so far, and `/privacy` says what I keep."
    ),
    md(
        "**GMs**\n"
        "- `/campaign start` begins a campaign. `settings`, `link`, `gm` and `show` manage it.\n"
        "- To play by post, set the **Pace** in `/campaign settings`.\n"
        "- `/campaign export`, `restore` and `delete` keep, move or end it.\n"
        "- `/party add`, `import` and `remove` work for anyone's character.\n"
        "- **GM** opens your private panel, to answer or roll for anyone.\n"
        "- `/scene undo` takes back a step, and `/scene end` stops a scene.\n"
        "- Type foes loosely: `4 goblins and a wolf`, `3 CR ½`, `Grukk CR 3`."
    ),
)


class HelpCog(Feature):
    @app_commands.command()
    @command
    async def help(self, press: Press) -> Card:
        """What Rearguard does, and how to start"""
        try:
            campaign = (await self.table.campaigns.seat(press.caller)).campaign
            first_step = Button("Join", Address.to(Route.JOIN, campaign=campaign.id))
        except Refusal:
            first_step = Button("Start a campaign", Address.to(Route.START), "primary")
        return Card([*_GUIDE, Divider(), [first_step]], Tone.QUIET)
