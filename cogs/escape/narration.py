"""Tell an escape as a story, from the lines in narration.toml and the players' own words."""

import random
import tomllib
from collections import Counter
from importlib.resources import files
from typing import Any

from bot.rules import names
from bot.rules.escape.events import GotOut
from bot.rules.escape.retreats import Retreat
from bot.rules.escape.scene import Escape
from bot.ui.text import Markdown, md, plain

LINES: dict[str, Any] = tomllib.loads(
    files(__package__).joinpath("narration.toml").read_text("utf-8")
)

_HORDE = 8


def tell(scene: Escape) -> list[Markdown]:
    """Give the story's sentences. The same state always gives the same ones."""
    teller = _Teller(scene)
    out = scene.progress.out
    if all(got_out.down for got_out in out):
        return [teller.line("all_down", part) for part in ("opening", "spared", "closing")]
    story = [teller.frame("opening", 0), teller.pressure()]
    story += teller.as_one() if scene.settings.escape_style == "flee" else map(teller.retreat, out)
    return [*story, teller.frame("closing", 1)]


class _Teller:
    def __init__(self, scene: Escape) -> None:
        self._scene = scene
        self._place = LINES["terrain"][scene.situation.terrain or "anywhere"]
        self._told: Counter[str] = Counter()
        self._foes_named = False

    def frame(self, part: str, turn: int) -> Markdown:
        """Open or close. Of the two, one names the terrain and one could be anywhere."""
        # Counting through the lines keeps an escape from opening or closing like the last nine.
        seed = self._scene.seed
        if self._scene.situation.terrain is None:
            return self._fill(_nth(self._place[part], seed))
        place = self._place if seed % 2 == turn else LINES["terrain"]["anywhere"]
        return self._fill(_nth(place[part], seed // 2))

    def pressure(self) -> Markdown:
        count = sum(foes.at_least for foes in self._scene.situation.foes)
        size = (
            "unknown" if not count else "one" if count == 1 else "few" if count < _HORDE else "many"
        )
        return self._fill(_nth(LINES["foes"][size], self._scene.seed))

    def as_one(self) -> list[Markdown]:
        out = self._scene.progress.out
        told = [self.line("flee", "alone" if len(out) == 1 else "together")]
        fallen = names.listed(got_out.name for got_out in out if got_out.down)
        return [*told, self.line("flee", "carrying", other=fallen)] if fallen else told

    def retreat(self, out: GotOut) -> Markdown:
        if out.retreat is None:
            return self.line("free", "down" if out.down else "told", out.name)
        kind: str = "protecting" if out.retreat is Retreat.BRAVE and out.other else out.retreat
        if not out.words:
            pool = "bloodied" if out.bloodied and "bloodied" in LINES[kind] else "told"
            return self.line(kind, pool, out.name, out.other)
        words = _as_sentence(out.words)
        first_name = [word for word in names.words(out.name) if word != "the"][:1]
        if first_name and names.words(words)[:1] == first_name:
            return plain(words)  # told in the third person, so it is story already
        return md(
            "{lead}: “{words}”", lead=self.line(kind, "lead", out.name, out.other), words=words
        )

    def line(self, kind: str, pool: str, name: str = "", other: str | None = None) -> Markdown:
        return self._fill(self._deal(kind, pool), name, other)

    def _deal(self, kind: str, pool: str) -> str:
        """Draw a line that this story has not used, while there are any."""
        key, deck = f"{kind}.{pool}", LINES[kind][pool]
        self._told[key] += 1
        shuffled = random.Random(f"{self._scene.seed} {key}").sample(deck, len(deck))
        return _nth(shuffled, self._told[key])

    def _fill(self, line: str, name: str = "", other: str | None = None) -> Markdown:
        scene = self._scene
        foes = scene.situation.foes
        if self._foes_named:
            them = foes[0].brief if len(foes) == 1 else "the enemy"
        else:
            them = names.listed(f.definite for f in foes) if 0 < len(foes) <= 2 else "the enemy"
            self._foes_named = "{foes}" in line.lower()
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


def _as_sentence(words: str) -> str:
    """Finish a player's sentence, and drop any quotation marks that ours would double."""
    if words[0] in '"“' and words[-1] in '"”' and not set(words[1:-1]) & set('"“”'):
        words = words[1:-1] or words
    return f"{words}." if words[-1].isalnum() else words
