"""Keep a scene out of the recap of anyone who could not have watched it."""

import discord

from bot.table import SceneRecord
from bot.ui.press import Press


def could_watch(press: Press, record: SceneRecord, *, alone: bool) -> bool:
    """Judge for the presser alone, or else for everyone who can read where they pressed."""
    caller, member = press.caller, press.member
    if record.channel == caller.channel:
        return True
    if record.audience is None or member is None:
        return False
    there = member.guild.get_channel_or_thread(record.audience)
    if there is None:  # deleted, so nothing says any more who could see it
        return False
    if alone:
        return there.permissions_for(member).view_channel
    if not there.permissions_for(member.guild.me).view_channel:
        return False  # Discord hides who else can see a channel that the bot cannot
    here = member.guild.get_channel(caller.parent or caller.channel)
    return _readers(there) in (set(), _readers(here))


def _readers(channel: discord.abc.GuildChannel | discord.Thread | None) -> set[tuple[int, bool]]:
    """List who is let in or shut out, which for an open channel is nobody."""
    channel = channel.parent if isinstance(channel, discord.Thread) else channel
    rules = {
        (who.id, rule.view_channel)
        for who, rule in (channel.overwrites if channel else {}).items()
        if rule.view_channel is not None
    }
    everyone_may = channel is not None and channel.guild.default_role.permissions.view_channel
    return set() if everyone_may and all(may for _, may in rules) else rules
