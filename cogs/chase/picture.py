"""Draw a chase by distance: the ground, who is where, how far each came, and what lies ahead."""

import io
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING, Literal

from bot.rules.scenes.situation import Terrain

if TYPE_CHECKING:
    from PIL import Image, ImageDraw, ImageFont

# Sized so that the lettering can still be read when a phone shrinks it to 330 points.
_WIDTH, _EDGE, _SKY, _LANE, _FOOT, _NOSE = 900, 16, 112, 58, 50, 18
_LETTERS, _LONGEST, _CROWD, _ABREAST = 34, 13, 8, 22
_INK, _SHADE, _GOAL, _WARNING = "#ffffff", "#14161a", "#5be08e", "#ffc233"
_COLOURS = {"party": "#3f5bf0", "out": "#6b7280", "foes": "#d6332f"}
_NOT_IN_THE_FONT = re.compile(
    "[^ -~\u00a0-\u024f\u0370-\u052f\u1e00-\u1eff\u2010-\u2015\u2018-\u201e]"
)


@dataclass(frozen=True)
class Scenery:
    sky: str
    skyline: str
    ground: str
    shape: Literal["houses", "trees", "arches", "peaks", "swells", "teeth"]


_SCENERY = {
    None: Scenery("#39445c", "#2b3346", "#3a3f47", "swells"),
    Terrain.CITY: Scenery("#5a4a78", "#2a2540", "#45424d", "houses"),
    Terrain.ROOFTOPS: Scenery("#1f2b52", "#121a33", "#5a3a34", "houses"),
    Terrain.FOREST: Scenery("#3f6660", "#17352b", "#3b4a2c", "trees"),
    Terrain.DUNGEON: Scenery("#3a3632", "#15130f", "#48423a", "arches"),
    Terrain.CAVERNS: Scenery("#1b1c28", "#3c3a52", "#33313f", "teeth"),
    Terrain.HILLS: Scenery("#5f7896", "#3b4f55", "#55583a", "peaks"),
    Terrain.OPEN: Scenery("#5c82a8", "#4d6a45", "#6a6536", "swells"),
    Terrain.WATER: Scenery("#587f9e", "#2a5a7a", "#1d4666", "swells"),
}


@dataclass(frozen=True)
class Token:
    label: str
    at: int
    came: int
    side: Literal["party", "out", "foes"]


@dataclass(frozen=True)
class Track:
    tokens: tuple[Token, ...]
    terrain: Terrain | None
    gap: tuple[int, int, str]  # from, to, and what to call it
    escape: int | None
    shelter: int | None
    obstacle: bool


@lru_cache(maxsize=64)  # each roll of a round redraws the card
def draw(track: Track) -> bytes:
    from PIL import Image, ImageDraw  # megabytes that only a race needs

    track = replace(track, tokens=_abreast(track.tokens))
    widths = [_font().getlength(token.label) + 22 + _NOSE for token in track.tokens]
    x = _scale(track, widths)
    spans = [(x(t.at) - width, x(t.at)) for t, width in zip(track.tokens, widths, strict=True)]
    lanes = _lanes(spans)
    bottom = _SKY + _LANE * (max(lanes) + 1) + 16
    scenery = _SCENERY[track.terrain]
    image = Image.new("RGB", (_WIDTH, bottom + _FOOT), scenery.ground)
    image.paste(_backdrop(scenery))
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, bottom, _WIDTH, bottom + _FOOT), _SHADE)
    _goals(pen, track, x, bottom)
    if track.obstacle:
        _barrier(pen, max(right for _, right in spans) + 34, bottom)
    middles = [_SKY + 8 + _LANE * (lane + 0.5) for lane in lanes]
    for token, (left, _), y in zip(track.tokens, spans, middles, strict=True):
        _trail(pen, left, y, x(token.at) - x(token.at - token.came))
    for token, span, y in zip(track.tokens, spans, middles, strict=True):
        _token(pen, span, y, token.label, token.side)
    _gap(pen, x(track.gap[0]), x(track.gap[1]), bottom, track.gap[2])
    image.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def _abreast(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """Label the tokens. A party that is all level shares a few, to keep the picture low."""
    level = len({(t.at, t.came, t.side) for t in tokens if t.side != "foes"}) == 1
    shown: list[Token] = []
    for n, token in enumerate(tokens, 1):
        label = _label(token, n, crowded=len(tokens) > _CROWD)
        beside = level and shown and "foes" not in (token.side, shown[-1].side)
        if beside and len(both := f"{shown[-1].label}, {label}") <= _ABREAST:
            label = both
            shown.pop()
        shown.append(replace(token, label=label))
    return tuple(shown)


def _label(token: Token, number: int, *, crowded: bool) -> str:
    """Shorten a name. One that the font has no letters for goes by a number."""
    name = " ".join(_NOT_IN_THE_FONT.sub("", token.label).split()) or str(number)
    longest = _LONGEST // 2 if crowded and token.side != "foes" else _LONGEST
    if len(name) > longest and token.side != "foes":
        name = name.split()[0]
    return name if len(name) <= longest else name[: longest - 1].rstrip() + "…"


def _scale(track: Track, widths: list[float]) -> Callable[[int], float]:
    """Fit the track so that every token's nose is at its place, with room for what lies ahead."""
    places = [token.at for token in track.tokens]
    start, end = min(places), max(places)
    # A goal that is far ahead would squash the runners together, so it is only pointed to.
    horizon = end + max(end - start, 40)
    goals = [at for at in (track.escape, track.shelter) if at is not None and at <= horizon]
    span = max([end, start + 1, *goals]) - start
    # A token that is further on has some of the track behind it for its tail.
    tails = (w - _WIDTH / 3 * (at - start) / span for at, w in zip(places, widths, strict=True))
    left, right = _EDGE + 30 + max(tails), _WIDTH - (110 if track.obstacle else 70)
    return lambda at: left + (at - start) * (right - left) / span


def _lanes(spans: list[tuple[float, float]]) -> list[int]:
    """Put each token in the first lane where it touches no other."""
    lanes: list[int] = []
    for left, right in spans:
        near = zip(lanes, spans, strict=False)
        taken = {lane for lane, (a, b) in near if a < right + 12 and left < b + 12}
        lanes.append(min(set(range(len(spans))) - taken))
    return lanes


def _token(
    pen: "ImageDraw.ImageDraw", span: tuple[float, float], y: float, label: str, side: str
) -> None:
    """Give foes a forked tail and the party a round one, so that colour is not all that differs."""
    (left, right), half, colour = span, _LANE // 2 - 5, _COLOURS[side]
    nose = [(right - _NOSE, y - half), (right, y), (right - _NOSE, y + half)]
    if side == "foes":
        pen.polygon([(left - 8, y - half), *nose, (left - 8, y + half), (left + 6, y)], colour)
    else:
        pen.ellipse((left, y - half, left + 2 * half, y + half), colour)
        pen.polygon([(left + half, y - half), *nose, (left + half, y + half)], colour)
    pen.text((left + 15, y), label, _INK, _font(), "lm")


def _trail(pen: "ImageDraw.ImageDraw", tail: float, y: float, length: float) -> None:
    for rise, share in ((-12, 0.6), (0, 1.0), (12, 0.6)):
        if length > 0:
            pen.line(
                (tail - 14 - min(length, 260) * share / 3, y + rise, tail - 12, y + rise),
                "#b9bfc9",
                3,
            )


def _goals(
    pen: "ImageDraw.ImageDraw", track: Track, x: Callable[[int], float], bottom: int
) -> None:
    goals = {"escape": track.escape, "shelter": track.shelter}
    for row, (label, at) in enumerate(goal for goal in goals.items() if goal[1] is not None):
        place, y = x(at or 0), 28 + 48 * row
        if place <= _WIDTH - 30:
            for dash in range(y + 24, bottom - 8, 24):
                pen.line((place, dash, place, dash + 14), _GOAL, 5)
        _sign(pen, place, y, label if place <= _WIDTH - 30 else f"{label} \u203a\u203a", _GOAL)


def _barrier(pen: "ImageDraw.ImageDraw", x: float, bottom: int) -> None:
    pen.rectangle((x - 13, _SKY - 6, x + 13, bottom - 6), _WARNING)
    for y in range(_SKY - 6, bottom - 36, 36):
        pen.polygon([(x - 13, y + 14), (x + 13, y), (x + 13, y + 16), (x - 13, y + 30)], _SHADE)


def _gap(pen: "ImageDraw.ImageDraw", behind: float, ahead: float, top: int, label: str) -> None:
    pen.line((behind, top + 24, ahead, top + 24), _INK, 4)
    for edge in (behind, ahead):
        pen.line((edge, top - 6, edge, top + 36), _INK, 4)
    # The label goes on the line if it fits, and otherwise beside it.
    half = _font().getlength(text := f"gap {label}") / 2 + 16
    beside = ahead + half if ahead + 2 * half < _WIDTH else behind - half
    _sign(pen, (behind + ahead) / 2 if ahead - behind > 2 * half else beside, top + 24, text, _INK)


def _sign(pen: "ImageDraw.ImageDraw", x: float, y: float, text: str, colour: str) -> None:
    half = _font().getlength(text) / 2 + 10
    x = min(max(x, half + 6), _WIDTH - half - 6)
    pen.rounded_rectangle((x - half, y - 19, x + half, y + 21), 8, _SHADE)
    pen.text((x, y), text, colour, _font(), "mm")


@cache
def _font() -> "ImageFont.FreeTypeFont":
    from PIL import ImageFont

    data = files(__package__).joinpath("font", "DejaVuSansCondensed-Bold.ttf").read_bytes()
    return ImageFont.truetype(io.BytesIO(data), _LETTERS, layout_engine=ImageFont.Layout.BASIC)


def _backdrop(scenery: Scenery) -> "Image.Image":
    from PIL import Image, ImageDraw

    image = Image.new("RGB", (_WIDTH, _SKY), scenery.sky)
    pen, chance, x, colour = ImageDraw.Draw(image), random.Random(0), -20, scenery.skyline
    while x < _WIDTH:
        wide, top = chance.randint(50, 100), chance.randint(20, 70)
        match scenery.shape:
            case "houses":
                pen.polygon(
                    [
                        (x, _SKY),
                        (x, top + 20),
                        (x + wide // 2, top - 6),
                        (x + wide, top + 20),
                        (x + wide, _SKY),
                    ],
                    colour,
                )
                pen.rectangle((x + wide - 22, top - 6, x + wide - 12, top + 20), colour)
                pen.rectangle(
                    (x + 16, top + 28, x + 26, top + 42), "#e8b85a" if wide % 3 else colour
                )
            case "trees":
                for tier in (0, 22, 44):
                    pen.polygon(
                        [
                            (x + wide // 2, top - 16 + tier),
                            (x - tier // 5, top + 44 + tier),
                            (x + wide + tier // 5, top + 44 + tier),
                        ],
                        colour,
                    )
                wide -= 16
            case "arches":
                pen.rounded_rectangle((x + 22, 28, x + 88, _SKY + 40), 33, colour)
                wide = 110
            case "peaks":
                pen.polygon([(x - wide, _SKY), (x + wide // 2, top), (x + 2 * wide, _SKY)], colour)
                wide *= 2
            case "swells":
                pen.ellipse((x - wide, 50 + top // 2, x + 3 * wide, 2 * _SKY), colour)
                wide *= 2
            case "teeth":
                pen.polygon([(x, 0), (x + wide // 4, top + 10), (x + wide // 2, 0)], colour)
                pen.polygon(
                    [(x + wide // 2, _SKY), (x + 3 * wide // 4, top + 30), (x + wide, _SKY)], colour
                )
        x += wide
    return image
