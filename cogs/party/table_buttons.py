"""The buttons of a channel's table."""

from bot.parsing.bestiary import FoeReason
from bot.rules.refusal import Refusal
from bot.rules.scenes.actor import SceneReason
from bot.rules.typed import names
from bot.rules.typed.names import NameReason
from bot.table.seat import Seat, reading_a_button
from bot.table.tables import TableReason
from bot.ui.address import Route
from bot.ui.card import Button, Card, Form, Tone, say
from bot.ui.discord.feature import Feature, button, form, remedy
from bot.ui.discord.press import Press
from bot.ui.text import md, sentence
from cogs.party import cards, forms, seating

_UNKNOWN = NameReason.UNKNOWN, NameReason.NEAR_MISS, FoeReason.UNKNOWN, FoeReason.NEAR_MISS


class TableButtons(Feature):
    @button(Route.SIT)
    async def _sit(self, press: Press) -> Card | Form | None:
        if (character := press.maybe("character")) is None:
            seat = await self._at_a_table(press)
            theirs = seating.unseated(seat)
            if seated := seat.at_table.where(lambda c: c.player == press.user):
                already = md("You are at this table already, as {name}.", name=seated[0].name)
                return seating.offer(press, seat, already)
            if not theirs and seat.actor.gm:
                return seating.controls(press, seat)
            if not theirs:
                return forms.join(cards.address(press, seat, Route.JOIN))
            if theirs[1:]:
                return seating.offer(press, seat, md("Whom are you bringing?"))
            character = theirs[0].id
        anyway = "anyway" in press.values
        done = await self.table.tables.change(press.caller, sit=[character], anyway=anyway)
        # On a scene's card the new name is answer enough, and another would push that away.
        await seating.report(self, press, done, post=bool(done.sat) and not done.mid_scene)
        return None

    @button(Route.LEAVE)
    async def _leave(self, press: Press) -> Card | None:
        if (character := press.maybe("character")) is None:
            seat = await self._at_a_table(press)
            theirs = seat.at_table.where(seat.actor.may_act_for)
            if not theirs:
                return say(md("You have nobody at this table."))
            if theirs[1:] or theirs[0].player != press.user:
                leave = cards.address(press, seat, Route.LEAVE)
                return Card(cards.menus("Who leaves?", leave, theirs))
            character = theirs[0].id
        done = await self.table.tables.change(press.caller, leave=[character])
        await seating.report(self, press, done)
        return None

    @button(Route.TABLE)
    @button(seating.CHOOSE)
    async def _open_controls(self, press: Press) -> Card | Form:
        seat = await self.table.campaigns.seat(press.caller, everyone=True)
        seat.actor.must_be_gm()
        return (
            seating.form(press, seat) if "page" in press.values else seating.controls(press, seat)
        )

    @form(seating.CHOOSE)
    async def _choose(self, press: Press) -> Card | None:
        with reading_a_button():
            picked = {key: [*map(int, ids.split(","))] for key, ids in press.fields.items()}
        if not picked:
            return await self._unchanged(press)
        leave = picked.pop(seating.LEAVING, [])
        sit = [character for each in picked.values() for character in each]
        done = await self.table.tables.change(press.caller, sit, leave)
        await seating.report(self, press, done, post=True)
        return None

    @button(seating.OPEN)
    async def _open(self, press: Press) -> None:
        await seating.report(self, press, await self.table.tables.open(press.caller), post=True)

    @button(seating.CLEAR)
    async def _clear(self, press: Press) -> None:
        await seating.report(self, press, await self.table.tables.clear(press.caller), post=True)

    @remedy
    async def _offer_a_table(self, press: Press, refusal: Refusal) -> Card | None:
        if refusal.reason is not SceneReason.TOO_MANY:
            return None
        seat = await self.table.campaigns.seat(press.caller, everyone=True)
        if not seat.actor.gm:
            return None
        return Card([sentence(refusal), *seating.controls(press, seat).blocks[1:]])

    @remedy
    async def _say_who_is_elsewhere(self, press: Press, refusal: Refusal) -> Card | None:
        """Tell a name that is unknown here from one that is unknown in the campaign."""
        if refusal.reason not in _UNKNOWN:
            return None
        if not isinstance(refusal.facts.get("what"), names.Someone):
            return None
        here = (await self.table.campaigns.seat(press.caller)).party
        seat = await self.table.campaigns.seat(press.caller, everyone=True)
        others = {c.name: c for c in seat.party.characters if not here.find(c.id)}
        if not (found := names.resembling(str(refusal.facts["typed"]), list(others))):
            return None
        only, sit = others[found[0]], None
        if seat.table and not found[1:] and seat.actor.may_act_for(only):
            sit = Button(
                f"Seat {only.name}", cards.address(press, seat, Route.SIT, only), "primary"
            )
        return say(sentence(Refusal(TableReason.ELSEWHERE, name=names.options(found))), sit)

    async def _at_a_table(self, press: Press) -> Seat:
        seat = await self.table.campaigns.seat(press.caller, everyone=True)
        if seat.table is None:
            raise Refusal(TableReason.NO_TABLE)
        return seat

    async def _unchanged(self, press: Press) -> Card:
        seat = await self.table.campaigns.seat(press.caller, everyone=True)
        nothing = md("Nobody was picked, so nothing has changed.")
        return Card([nothing, *seating.controls(press, seat).blocks], Tone.QUIET)
