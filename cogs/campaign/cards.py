"""The campaign's overview."""

from bot.table.campaigns import Overview
from bot.ui.card import Card, Tone
from bot.ui.text import Markdown, channel_links, lines, md, mentions

_LOSSES_SHOWN = 8


def overview_card(overview: Overview) -> Card:
    campaign = overview.campaign
    heading = md(
        "### {name}\nGM {gms} · {edition} rules\nPlays in {channels}, threads included.",
        name=campaign.name,
        gms=mentions(campaign.gms),
        edition=campaign.settings.edition,
        channels=channel_links(overview.channels) or md("no channel"),
    )
    return Card([heading, _losses(overview.losses)], Tone.QUIET)


def _losses(losses: list[str]) -> Markdown | None:
    if not losses:
        return None
    shown = list(enumerate(losses, 1))[-_LOSSES_SHOWN:]
    earlier = len(losses) - len(shown)
    return lines(
        md("**Campaign losses**"),
        md("-# The latest, after {earlier} more.", earlier=earlier) if earlier else None,
        *(md("{n}. {loss}", n=n, loss=loss) for n, loss in shown),
    )
