"""Tell an escape as a story, from the lines in narration.toml and the players' own words."""

import random
import tomllib
from collections import Counter
from importlib.resources import files
from typing import Any

from bot.rules.escape.events import GotOut
from bot.rules.escape.retreats import Retreat
from bot.rules.escape.scene import Escape
from bot.rules.names import listed
from bot.ui.text import Markdown, md

LINES: dict[str, Any] = tomllib.loads(
    files(__package__).joinpath("narration.toml").read_text("utf-8")
)

_HORDE = 8


def tell(scene: Escape) -> list[Markdown]:
    """Give the story's sentences. The same state always gives the same ones."""
    teller = _Teller(scene)
    out = scene.progress.out
    if scene.settings.escape_style == "flee":
        middle = teller.as_one()
    else:
        middle = [teller.retreat(got_out) for got_out in out]
    # Counting through the lines keeps an escape from opening or closing like the last nine.
    return [teller.frame("opening", 0), teller.pressure(), *middle, teller.frame("closing", 1)]


class _Teller:
    def __init__(self, scene: Escape) -> None:
        self._scene = scene
        self._place = LINES["terrain"][scene.situation.terrain or "anywhere"]
        self._told: Counter[str] = Counter()

    def frame(self, part: str, turn: int) -> Markdown:
        """Open or close. Of the two, one names the terrain and one could be anywhere."""
        seed = self._scene.seed
        if self._scene.situation.terrain is None:
            return self._fill(_nth(self._place[part], seed))
        place = self._place if seed % 2 == turn else LINES["terrain"]["anywhere"]
        return self._fill(_nth(place[part], seed // 2))

    def pressure(self) -> Markdown:
        count = sum(foes.count for foes in self._scene.situation.foes)
        size = (
            "unknown" if not count else "one" if count == 1 else "few" if count < _HORDE else "many"
        )
        return self._fill(_nth(LINES["foes"][size], self._scene.seed))

    def as_one(self) -> list[Markdown]:
        out = self._scene.progress.out
        fallen = listed(got_out.name for got_out in out if got_out.down)
        if all(got_out.down for got_out in out):
            return [self._fill(self._deal("flee", "all_down"))]
        told = [self._fill(self._deal("flee", "alone" if len(out) == 1 else "together"))]
        return [*told, self._fill(self._deal("flee", "carrying"), other=fallen)] if fallen else told

    def retreat(self, out: GotOut) -> Markdown:
        if out.retreat is None:
            return self._fill(self._deal("free", "down" if out.down else "told"), out.name)
        kind: str = out.retreat
        if out.retreat is Retreat.BRAVE and out.other:
            kind = "protecting"
        if out.words:
            lead = self._fill(self._deal(kind, "lead"), out.name, out.other)
            return md("{lead}: “{words}”", lead=lead, words=_quoted(out.words))
        pool = "bloodied" if out.bloodied and "bloodied" in LINES[kind] else "told"
        return self._fill(self._deal(kind, pool), out.name, out.other)

    def _deal(self, kind: str, pool: str) -> str:
        """Draw a line that this story has not used, while there are any."""
        key, deck = f"{kind}.{pool}", LINES[kind][pool]
        self._told[key] += 1
        shuffled = random.Random(f"{self._scene.seed} {key}").sample(deck, len(deck))
        return _nth(shuffled, self._told[key])

    def _fill(self, line: str, name: str = "", other: str | None = None) -> Markdown:
        scene = self._scene
        foes = scene.situation.foes
        them = listed(f.definite for f in foes) if 0 < len(foes) <= 2 else "the enemy"
        out = scene.progress.out
        party = out[0].name if len(out) == 1 else "the party"
        turn = scene.seed + self._told.total()
        return md(
            line,
            name=md("**{name}**", name=name),
            other=other,
            foes=them,
            Foes=_opening(them),
            party=party,
            Party=_opening(party),
            cover=_nth(self._place["cover"], turn),
            way=_nth(self._place["way"], turn),
        )


def _nth(lines: list[str], n: int) -> str:
    return lines[n % len(lines)]


def _opening(phrase: str) -> str:
    """Capitalise a leading article, and leave a name as its owner wrote it."""
    return f"The {phrase[4:]}" if phrase.startswith("the ") else phrase


def _quoted(words: str) -> str:
    """Fit a player's words between our own quotation marks, as a finished sentence."""
    if words[0] in '"“' and words[-1] in '"”' and not set(words[1:-1]) & set('"“”'):
        words = words[1:-1] or words
    return f"{words}." if words[-1].isalnum() else words
