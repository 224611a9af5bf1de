"""What /campaign check tells the GM: what worked in this channel, and what to grant."""

from importlib.metadata import version

import discord

from bot.rules.typed.names import listed
from bot.ui.address import Address
from bot.ui.card import Button, Card, Tone
from bot.ui.discord import access
from bot.ui.discord.press import Press
from bot.ui.text import Markdown, channel_links, lines, md
from cogs.campaign.trials import Results, Trial

AGAIN = "checkup"

_GRANT = (
    "Give me {permissions} in {channel}. Open **Edit Channel** there, then **Permissions**, add my"
    " role, and allow {them}."
)
_INVITE = md("I am not a member of this server. Add me with the invite link that my host has.")
_TIMED_OUT = md("I have been timed out. Have a moderator remove the timeout.")
_UNLOCK = md("This thread is locked. Have a moderator unlock it.")
_ADD = md("This thread is private. Mention me in it, which adds me to it.")
_WAIT = md("Discord did not answer, or asked me to slow down. Check again in a minute.")
_NO_CAUSE = md(
    "No permission explains that. See whether AutoMod or another bot stops my messages, and"
    " otherwise send this card to the bot's host."
)
_LEFT = md("Please delete the test messages that I have left here.")


def report(press: Press, results: Results) -> Card:
    permissions = press.interaction.app_permissions
    able = {trial.value: error is None for trial, error in results.items()}
    # A picture can also arrive in a new message, which always needs the permission.
    if Trial.PICTURE in results and not permissions.attach_files:
        able[Trial.PICTURE.value] = False
    if _has_threads(press):
        # Making a thread to try would take permissions that no game needs.
        in_threads = permissions.view_channel and permissions.send_messages_in_threads
        able["play in threads here"] = in_threads
    found = lines(
        *(md("✅ I can {do}." if ok else "❌ I cannot {do}.", do=do) for do, ok in able.items())
    )
    if all(able.values()):
        private = md("-# To play in a private thread, first mention me in it.")
        heading = md("### This channel is ready")
        return Card([heading, found, private if _has_threads(press) else None], Tone.DONE)
    steps = lines(md("**What to do**"), *(md("- {it}", it=it) for it in _remedies(press, results)))
    again = Button("Check again", Address.to(AGAIN), "primary")
    heading = md("### This channel is not ready")
    return Card([heading, found, steps, _for_the_host(press, results), [again]], Tone.ASKING)


def _has_threads(press: Press) -> bool:
    return isinstance(press.interaction.channel, discord.TextChannel)


def _remedies(press: Press, results: Results) -> list[Markdown]:
    errors = [error for error in results.values() if error]
    causes = _causes(press, results)
    if any(map(_is_passing, errors)):
        causes.append(_WAIT)
    return [*(causes or [_NO_CAUSE]), *([_LEFT] if results.get(Trial.TIDY) else [])]


def _causes(press: Press, results: Results) -> list[Markdown]:
    channel, permissions = press.interaction.channel, press.interaction.app_permissions
    shut_out = isinstance(results[Trial.POST], discord.Forbidden)
    client = press.interaction.client
    guild = client.get_guild(press.guild)
    # Discord can install the commands without the bot. Until it is ready, it knows no server.
    if shut_out and guild is None and client.is_ready():
        return [_INVITE]
    if guild and guild.me and guild.me.is_timed_out():
        return [_TIMED_OUT]
    causes = []
    if missing := [f"**{name}**" for name in _missing(press, shut_out=shut_out)]:
        # A thread has no permissions of its own.
        where = channel_links([press.caller.parent or press.caller.channel])
        named, them = Markdown(listed(missing)), "them" if missing[1:] else "it"
        causes.append(md(_GRANT, permissions=named, channel=where, them=them))
    if isinstance(channel, discord.Thread) and channel.locked and not permissions.manage_threads:
        causes.append(_UNLOCK)
    if shut_out and access.is_outside(channel, permissions):
        causes.append(_ADD)
    return causes


def _missing(press: Press, *, shut_out: bool) -> list[str]:
    channel, permissions = press.interaction.channel, press.interaction.app_permissions
    missing = access.missing_in(channel, permissions)
    if _has_threads(press) and not permissions.send_messages_in_threads:
        missing.append("Send Messages in Threads")
    if not permissions.attach_files:
        missing.append("Attach Files")
    in_voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    if shut_out and in_voice and not permissions.connect:
        missing.append("Connect")
    return missing


def _is_passing(error: Exception) -> bool:
    if isinstance(error, discord.HTTPException):
        return error.status == 429 or error.status >= 500
    return True


def _for_the_host(press: Press, results: Results) -> Markdown:
    """Give what a bug report needs, none of which identifies a server or a person."""
    channel = press.interaction.channel
    facts = [
        f"Rearguard {version('rearguard')}",
        f"{channel.type.name if channel else 'unknown'} channel".replace("_", " "),
        f"permissions {press.interaction.app_permissions.value}",
        *(f"{trial.name.lower()} {_code(error)}" for trial, error in results.items() if error),
    ]
    return md("-# For a bug report: {facts}.", facts=", ".join(facts))


def _code(error: Exception) -> str:
    if isinstance(error, discord.HTTPException):
        return f"{error.status} ({error.code})"
    return type(error).__name__
