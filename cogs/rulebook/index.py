"""Find the sections of the rules that explain a term."""

import re
from functools import cache

from bot.rules import data
from bot.rules.typed import names
from cogs.rulebook.pages import sections

_SPELLINGS = {"armor": "armour", "defense": "defence", "favor": "favour"}


def search(typed: str) -> list[str]:
    """List the section that explains this, then any named like it, then those that say it most."""
    terms, wanted = _terms(), _stems(typed)
    uncounted = re.sub(r"\b[0-9]+\b", "", typed)  # a card says "exhaustion 2"
    exact = index().get(typed.lower()) or terms.get(_key(typed)) or terms.get(_key(uncounted))

    def mentions(title: str) -> int:
        return min((_spaced(title).count(f" {word}") for word in wanted), default=0)

    found = [
        *([exact] if exact else []),
        *names.resembling(typed, sections()),
        *(index()[term] for term in names.resembling(typed, index())),
        *sorted(filter(mentions, sections()), key=mentions, reverse=True),
    ]
    if not found:
        found = names.near_misses(typed, sections())
        found += [index()[term] for term in names.near_misses(typed, index())]
    return list(dict.fromkeys(found))


@cache  # every keystroke in /rules searches them all
def _spaced(title: str) -> str:
    return " " + " ".join(names.words(f"{title} {sections()[title]}"))


@cache
def index() -> dict[str, str]:
    written = data.read(__package__, "index.toml")
    return {term.strip(): title for title, terms in written.items() for term in terms.split(",")}


@cache
def _terms() -> dict[str, str]:
    """Map headings, then the index, then whatever a section puts in bold or first in a row."""
    terms = [(title, title) for title in sections()] + list(index().items())
    for title, text in sections().items():
        terms += [(term, title) for term in re.findall(r"\*\*([^*`]+)\*\*", text)]
    return {key: title for term, title in reversed(terms) if (key := _key(term))}


def _key(term: str) -> str:
    return "".join(_stems(term))


def _stems(term: str) -> list[str]:
    words = names.words(re.sub(r"(?i)^\s*(?:the|an?) ", "", term))
    return [_SPELLINGS.get(word, word).removesuffix("s") or word for word in words]
