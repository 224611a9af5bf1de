"""The /party commands."""

import discord
from discord import app_commands

from bot.parsing.affecting import Asked
from bot.parsing.entry import Entry
from bot.rules.effects.book import BOOK
from bot.rules.refusal import Refusal
from bot.rules.typed import names
from bot.rules.typed.effects import DURATIONS
from bot.sheets.sheet import Sheet
from bot.table.parties import RosterReason, choose, own
from bot.ui.card import Button, Card, File, Form, Tone, say
from bot.ui.cards.characters import party_card
from bot.ui.discord import uploads
from bot.ui.discord.feature import Choices, Feature, choices, command, finishing, heavy
from bot.ui.discord.press import Press
from bot.ui.text import file_stem, md
from cogs.party import cards, effects, forms, hit_points, preview, seating

_DESCRIPTIONS = {
    "name": "The character's name",
    "level": "1 to 20",
    "hp": "Hit points: 12, or 7/12 if hurt",
    "abilities": "Str Dex Con Int Wis Cha, like 16 10 14 10 12 14",
    "skills": "Trained skills, like Athletics +5, Perception +3",
    "saves": "Saves that differ from the ability's modifier, like Str +5, Con +4",
    "speed": "In feet",
    "features": "Like Lucky, Brave, Cunning Action, noisy armour",
    "initiative": "The whole bonus, if it is not Dexterity's",
    "retainer": "A retainer checks morale, and does not save against fear",
    "morale": "A retainer's own Morale score, from 0 to 12",
    "inspiration": "Whether they hold Inspiration",
    "trait": "A personality trait, shown as a prompt for narration",
    "ideal": "An ideal, shown as a prompt for narration",
    "bond": "A bond, shown as a prompt for narration",
    "flaw": "A flaw, shown as a prompt for narration",
}
_WHICH = "Which character (default: your only one)"
# An edit of these alone is what Correct HP does, so undo can pass it too.
_CORRECTED = {"hp", "temp_hp", "exhaustion", "inspiration"}


class PartyCog(Feature):
    party = app_commands.Group(name="party", description="The characters of this campaign")
    views = (effects.EffectView(),)

    @party.command()
    @app_commands.describe(
        player="Who plays them (default: you, or nobody if you are the GM)", **_DESCRIPTIONS
    )
    @command
    async def add(
        self,
        press: Press,
        name: str,
        level: int,
        hp: str,
        player: discord.User | None = None,
        abilities: str | None = None,
        skills: str | None = None,
        saves: str | None = None,
        speed: int | None = None,
        inspiration: bool | None = None,
        trait: str | None = None,
        ideal: str | None = None,
        bond: str | None = None,
        flaw: str | None = None,
        retainer: bool | None = None,
        morale: int | None = None,
        features: str | None = None,
        initiative: int | None = None,
    ) -> None:
        """Add a character"""
        typed = Entry(name=name, level=level, hp=hp, player=_id(player), inspiration=inspiration)
        typed |= Entry(abilities=abilities, skills=skills, saves=saves, speed=speed)
        typed |= Entry(trait=trait, ideal=ideal, bond=bond, flaw=flaw)
        typed |= Entry(morale=morale, retainer=retainer, features=features, initiative=initiative)
        change = await self.table.parties.add(press.caller, typed)
        sheet = cards.sheet(press, change.seat, change.character, md("Added to the party."))
        await self.poster.report(press, change.outdated, sheet)

    @party.command()
    @app_commands.describe(
        character=_WHICH,
        ac="Armour class",
        temp_hp="Temporary hit points",
        exhaustion="Their level of exhaustion, from 0 to 6",
        player="Hand them to this player (GM only)",
        no_player="Take them from their player, for the GM to run (GM only)",
        dead="The dead take no part in scenes",
        **_DESCRIPTIONS
        | {
            "hp": "Hit points: 7, or 7/12 with the maximum, or -3, +5 or full",
            "features": "Features to add, like Lucky, Brave. -Brave removes one, and none all",
        },
    )
    @command
    async def edit(
        self,
        press: Press,
        character: str | None = None,
        hp: str | None = None,
        inspiration: bool | None = None,
        temp_hp: int | None = None,
        exhaustion: int | None = None,
        name: str | None = None,
        level: int | None = None,
        abilities: str | None = None,
        skills: str | None = None,
        saves: str | None = None,
        speed: int | None = None,
        ac: int | None = None,
        trait: str | None = None,
        ideal: str | None = None,
        bond: str | None = None,
        flaw: str | None = None,
        retainer: bool | None = None,
        morale: int | None = None,
        player: discord.User | None = None,
        no_player: bool | None = None,
        dead: bool | None = None,
        features: str | None = None,
        initiative: int | None = None,
    ) -> Form | None:
        """Change a character. With nothing to change, opens a form"""
        typed = Entry(name=name, level=level, hp=hp, temp_hp=temp_hp, inspiration=inspiration)
        typed |= Entry(abilities=abilities, skills=skills, saves=saves, speed=speed)
        typed |= Entry(trait=trait, ideal=ideal, bond=bond, flaw=flaw)
        typed |= Entry(morale=morale, retainer=retainer, ac=ac)
        typed |= Entry(features=features, initiative=initiative)
        typed |= Entry(player=_id(player), no_player=no_player, dead=dead, exhaustion=exhaustion)
        given = {field for field, value in typed.items() if value is not None}
        if not given:
            seat = await self.table.parties.seat_for(press.caller, character)
            chosen = own(seat, character)
            return forms.stats(cards.address(press, seat, cards.STATS, chosen), chosen)
        if given <= _CORRECTED:
            change = await self.table.parties.correct(press.caller, character, typed)
        else:
            change = await self.table.parties.edit(press.caller, character, typed, adding=True)
        sheet = cards.sheet(press, change.seat, change.character, md("Saved."))
        await self.poster.report(press, change.outdated, sheet)
        return None

    @party.command()
    @app_commands.describe(
        changes="Like Vex 9, Pip 0, Dob -3, or a pasted tracker (default: opens a form)",
        flee="Then propose that the party flees",
    )
    @command
    async def hp(self, press: Press, changes: str = "", flee: bool = False) -> Card | Form | None:
        """Put everyone's hit points right at once"""
        if not changes.strip():
            return await hit_points.ask(self, press, flee=flee)
        return await hit_points.enter(self, press, changes, flee=flee)

    @party.command()
    @app_commands.describe(character="One character's sheet, shown only to you")
    @command
    async def show(self, press: Press, character: str | None = None) -> Card | None:
        """Show the party, with a button to join it"""
        seat = await self.table.campaigns.seat(press.caller, everyone=True)
        if character:
            return cards.sheet(press, seat, choose(seat, character))
        await press.public(party_card(seat))
        return None

    @party.command()
    @app_commands.describe(
        what="Like pass without trace, poisoned, +10 Stealth, advantage on Athletics or speed +10",
        who="Characters, everyone, or from a GM foes (default: your character, or the party)",
        until="When it ends (default: as the spell says, or with the scene)",
        remove="End it instead",
        caster="Who is concentrating on it (default: your character)",
    )
    @app_commands.choices(until=choices(DURATIONS))
    @app_commands.autocomplete(
        what=effects.suggest, who=Feature.suggest_characters, caster=Feature.suggest_characters
    )
    @command
    async def effect(
        self,
        press: Press,
        what: str,
        who: str = "",
        until: str = "",
        remove: bool = False,
        caster: str = "",
    ) -> None:
        """Give a spell, a condition or a favour, which every roll and all odds then count"""
        await effects.affect(self, press, Asked(what, who, until, caster, remove))

    @party.command(name="table")
    @app_commands.describe(who="Like Aldric, Esk. Everyone clears the table (GM only)")
    @command
    async def table_(self, press: Press, who: str | None = None) -> Card | None:
        """Show or say who is at this channel's table, and so is the party here"""
        return await seating.command(self, press, who)

    @party.command()
    @app_commands.describe(
        character="Who, like Aldric, Esk (default: your only one)", back="Bring them back instead"
    )
    @command
    async def away(self, press: Press, character: str | None = None, back: bool = False) -> None:
        """Keep characters out of scenes until they are back"""
        seat, marked, outdated = await self.table.parties.mark_away(press.caller, character, back)
        await self.poster.report(press, outdated, cards.marked(press, seat, marked))

    @party.command()
    @app_commands.describe(character=_WHICH)
    @command
    async def remove(self, press: Press, character: str | None = None) -> Card:
        """Remove a character for good"""
        seat = await self.table.parties.seat_for(press.caller, character)
        chosen = own(seat, character)
        ask = "Remove **{name}** for good? This cannot be undone. `/party away` keeps the sheet."
        to = cards.address(press, seat, cards.REMOVE, chosen)
        return say(md(ask, name=chosen.name), Button(f"Remove {chosen.name}", to, "danger"))

    @party.command(name="import")
    @app_commands.describe(
        file="JSON from D&D Beyond, Foundry VTT or Improved Initiative, or a party as CSV or TSV",
        character="The character to update, if the file calls them something else",
        player="Hand the character to this player (GM only)",
    )
    @command
    @heavy
    async def import_(
        self,
        press: Press,
        file: discord.Attachment,
        character: str | None = None,
        player: discord.User | None = None,
    ) -> Card:
        """Add or update characters from a file, after a preview"""
        await self.table.campaigns.seat(press.caller)  # before the work of reading the file
        async with self.table.jobs.admitting(press.user):
            data = await uploads.fetch(file)
            source, sheets = await self.table.jobs.call(lambda: _read(data))
        imports = self.table.imports
        return preview.card(
            await imports.preview(press.caller, source, sheets, character, _id(player))
        )

    @party.command()
    @command
    async def export(self, press: Press) -> Card:
        """Get the party as a spreadsheet, to edit and import again"""
        seat = await self.table.campaigns.seat(press.caller, everyone=True)
        from bot.sheets.spreadsheet import writing

        table = File(
            f"{file_stem(seat.campaign.name)}-party.csv", writing.write(seat.party_as_seen)
        )
        if seat.party.characters:
            about = md("The party, a character to a row. Edit it, and `/party import` it again.")
        else:
            about = md("Nobody has joined yet. Fill in a row for each, and `/party import` it.")
        return Card([about, table], Tone.QUIET)

    @import_.autocomplete("character")
    @edit.autocomplete("character")
    @show.autocomplete("character")
    @remove.autocomplete("character")
    async def _characters(self, interaction: discord.Interaction, typed: str) -> Choices:
        return choices(names.resembling(typed, await self._names(interaction)))

    @away.autocomplete("character")
    @table_.autocomplete("who")
    async def _several(self, interaction: discord.Interaction, typed: str) -> Choices:
        return finishing(typed, await self._names(interaction))

    @add.autocomplete("features")
    @edit.autocomplete("features")
    async def _features(self, interaction: discord.Interaction, typed: str) -> Choices:
        return finishing(typed, [rule.name for rule in BOOK.values() if rule.kind == "feature"])

    async def _names(self, interaction: discord.Interaction) -> list[str]:
        """List the whole campaign, with those at this table first."""
        seat = await self.seat_for_autocomplete(interaction, everyone=True)
        characters = (*seat.at_table.characters, *seat.party.characters) if seat else ()
        return list(dict.fromkeys(character.name for character in characters))


def _id(player: discord.User | None) -> int | None:
    if player and player.bot:
        raise Refusal(RosterReason.BOT)
    return player.id if player else None


def _read(data: bytes) -> tuple[str, list[Sheet]]:
    from bot.sheets import files  # megabytes of readers, which most runs never need

    return files.read(data)
