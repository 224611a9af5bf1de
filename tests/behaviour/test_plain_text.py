"""Users' text stays text, judged by simcord's own Markdown parser and not by our escaping."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from simcord.preview._markdown import markdown_tokens

from bot.ui.text import md

HOSTILE = [
    "@everyone @here",
    "<@123> <@&123> <#123>",
    "**a** _b_ ~~c~~ ||d|| `e`",
    "# [x](https://a.example)",
    "-# www.a.example/b <t:1:R>",
    "> 1. {name} \\",
    "'; DROP TABLE scenes; --",
]
_CONTEXT = {"everyone": True, **{kind: {"123": "x"} for kind in ("users", "roles", "channels")}}


def shown(markdown):
    """Give what a reader sees, and the kinds of token that are not plain text."""
    text, kinds = [], set()

    def visit(node):
        kinds.add(node["type"])
        text.append(node.get("content", "") if node["type"] == "text" else "")
        for child in node.get("children", ()):
            visit(child)

    for block in markdown_tokens(markdown, "text_display", context=_CONTEXT):
        visit(block)
    return "".join(text).replace("\u200b", ""), kinds - {"text", "paragraph", "inline"}


def test_the_parser_does_notice_markup():
    assert {"mention", "strong_open", "link_open"} <= shown(" ".join(HOSTILE[:4]))[1]


@given(
    st.lists(st.sampled_from([*"\\*_~`|[]()<>#-+:@./1 a\n", "everyone", "https", "123"])).map(
        "".join
    )
)
@example("1. a")
@example("https://a.example")
def test_any_text_reads_back_as_typed(text):
    assert shown(md("{text}", text=text)) == (" ".join(text.split()), set())


@pytest.mark.parametrize("hostile", HOSTILE)
async def test_names_stakes_and_narration_come_out_as_typed(game, hostile):
    await game.campaign({"Bo": "6"}, name=hostile)
    ann = game.arrive("ann")
    await ann.type("party add", name=hostile, level=1, hp="5", bond=hostile)
    await game.flee(stakes=hostile)
    await ann.retreat("Assisted", other="Bo", words=f"I cry {hostile}")
    await game.bo.press("Agree")
    await game.bo.retreat("Brave", other=hostile)

    text, _ = shown(game.card.text)
    assert f"The price: {hostile}" in text
    assert f"“I cry {hostile}" in text
    assert f"{hostile}: gains Inspiration" in text
    ours = {game.gm.id, game.bo.id, ann.id}
    for request in game.env.http_requests:
        body = request.json if isinstance(request.json, dict) else {}
        data = body.get("data", body)
        assert set(map(int, data.get("allowed_mentions", {}).get("users", ()))) <= ours
    for message in game.seen_by(ann.id):
        assert not shown(message.text)[1] & {"mention", "link_open", "spoiler_open", "timestamp"}
        assert "@everyone" not in json.dumps(message.text)
