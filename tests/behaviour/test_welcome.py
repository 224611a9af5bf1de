"""The practice table's ready starts."""

from bot.practice import welcome
from bot.rules.catalogue import SCENES
from bot.ui import render


async def test_there_is_a_ready_start_for_every_kind_of_scene(runners):
    bot = runners.env.bot
    welcome.listen(bot)
    await bot.get_partial_messageable(runners.channel.id).send(view=render.view(welcome.CARD))
    for name in reversed(welcome.STARTS):  # the short ones first, as a race would take the wound
        await runners.gm.choose("Or start" if name in welcome._SCENES else "Or a short", name)
        assert runners.gm.last.public or "screen" in runners.gm.last.private, (
            runners.gm.last.private
        )
    started = await bot.table.campaigns._database.across_guilds("SELECT kind FROM scenes")
    assert len(started) == len(welcome.STARTS)
    assert {kind for (kind,) in started} == SCENES.keys()
