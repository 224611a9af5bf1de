"""The /roll command."""

from discord import app_commands

from bot.rules import notation
from bot.rules.d20 import signed
from bot.rules.notation import Thrown
from bot.ui.card import Card
from bot.ui.feature import Feature, command
from bot.ui.press import Press
from bot.ui.text import Markdown, join, lines, md, plain


class RollCog(Feature):
    @app_commands.command()
    @app_commands.describe(
        dice="Like d20+5 sneaking, 2d20kh1 or 8d6", private="Show the result only to you"
    )
    @command
    async def roll(self, press: Press, dice: str, private: bool = False) -> Card | None:
        """Roll any dice. /check one also applies a character's modifiers and conditions"""
        asked = notation.read(dice)
        thrown = asked.throw(self.table.dice)
        total = signed(sum(term.total for term in thrown)).removeprefix("+")
        result = join(" · ", [md("🎲 **{total}**", total=total), plain(asked.comment)])
        working = join(" ", (_term(term, first=term is thrown[0]) for term in thrown))
        card = Card([lines(result, md("-# {working}", working=working))])
        if private:
            return card
        await press.public(card)
        return None


def _term(thrown: Thrown, *, first: bool) -> Markdown:
    term = thrown.term
    sign = "− " if term.sign < 0 else "" if first else "+ "
    if term.sides is None:
        return Markdown(f"{sign}{term.count}")
    keep = f"k{'h' if term.highest else 'l'}{term.keep}" if term.keep else ""
    faces = ", ".join(str(face) if kept else f"~~{face}~~" for face, kept in thrown.faces)
    return Markdown(f"{sign}{term.count}d{term.sides}{keep} ({faces})")
