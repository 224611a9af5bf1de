"""The campaign's overview and its settings panel."""

from dataclasses import dataclass
from urllib.parse import urlencode

from bot.table import Campaign
from bot.table.campaigns import Overview
from bot.ui.address import Address
from bot.ui.card import Block, Card, Menu, Option, Tone
from bot.ui.text import Markdown, channel_links, lines, md, mentions

SETTING = "setting"

_LOSSES_SHOWN = 8


@dataclass(frozen=True)
class _Setting:
    label: str
    choices: dict[str, str]


_SETTINGS = {
    "edition": _Setting(
        "Edition",
        {"2014": "The 2014 rules and bestiary", "2024": "The 2024 rules and bestiary"},
    ),
    "escape_style": _Setting(
        "Escape style",
        {
            "retreat": "Each character picks a retreat and pays for it",
            "flee": "Everyone gets away free, and the campaign suffers a loss",
        },
    ),
    "temp_hp": _Setting(
        "Temporary HP",
        {
            "first": "Lost before real hit points, as standard",
            "last": "Lost after real ones, and they keep a character conscious",
        },
    ),
}


def settings_panel(campaign: Campaign, *, editable: bool) -> Card:
    blocks: list[Block] = [md("### Settings of {name}", name=campaign.name)]
    for key, setting in _SETTINGS.items():
        now = getattr(campaign.settings, key)
        blocks.append(
            md(
                "**{label}: {now}**\n-# {means}",
                label=setting.label,
                now=now,
                means=setting.choices[now],
            )
        )
        if editable:
            options = [
                Option(choice, urlencode({"setting": key, "choice": choice}), means, choice == now)
                for choice, means in setting.choices.items()
            ]
            blocks.append(Menu(setting.label, Address.to(SETTING, campaign=campaign.id), options))
    note = (
        "A scene keeps the settings it started with." if editable else "Only a GM can change these."
    )
    return Card([*blocks, md("-# {note}", note=note)], Tone.QUIET)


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
