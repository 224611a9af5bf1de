"""Read a row's features and its initiative."""

import re

from bot.rules.abilities import MISSING_SCORE, Ability, modifier
from bot.rules.creatures.creature import MAX_BONUS
from bot.rules.effects.book import BOOK
from bot.rules.typed import effects, names
from bot.sheets import features
from bot.sheets.prose import MOST_READ, quoted
from bot.sheets.sheet import Sheet
from bot.sheets.spreadsheet import cells, marks
from bot.sheets.spreadsheet.headers import Column
from bot.sheets.spreadsheet.row import Cell, Row

_MOST_PARTS = 100  # of one list
_MOST_SKIPPED = 4
_LIKE_A_ROLL = 10  # more than this above Dexterity
_SCORE_BASE, _LEAST_SCORE = 10, 5
_BETWEEN = re.compile(r"(?i)[,;/|&•\r\n]|\band\b|\.\s")
_THE_FEAT = re.compile(r"(?i)[(\[]feat\b|\bfeat ?:")
_EDGE = re.compile(r"(?i)[ ,(]*(?:with )?\b(?:adv(?:antage)?|(dis)(?:adv(?:antage)?)?)\b[.)]*")
_DIE = re.compile(r"(?i)^1?d20 ?(?=[+−-])")
_KNOWN = effects.known("feature")


def added(sheet: Sheet, row: Row) -> Sheet:
    """Add them to a sheet that has its scores."""
    found = _features(row)
    for cell in row.filled(Column.AC):  # such as "17 (splint)"
        found -= features.stopped_by(features.worn_in(cell.text))
    edges = (_EDGE.search(cell.text[:MOST_READ]) for cell in row.filled(Column.INITIATIVE))
    for edge in filter(None, edges):
        if edge[1]:
            found.add("initiative_disadvantage")
        elif "feral_instinct" not in found:
            found.add("initiative_advantage")
    if row.has(Column.FEATURES) or found:
        partial = not row.has(Column.FEATURES)
        sheet = sheet.but(features=features.in_order(found), may_have_more=partial)
    bonus = row.one(Column.INITIATIVE, _initiative)
    dexterity = modifier(sheet.abilities.get(Ability.DEX, MISSING_SCORE))
    if bonus is not None and bonus > dexterity + _LIKE_A_ROLL:
        row.warnings.append(
            f"I read Initiative {bonus} as a bonus. If it is a roll, head its column"
            " Initiative Roll."
        )
    return sheet.but(initiative=bonus)


def names_a_feature(text: str) -> bool:
    """Say whether anything in a list is a feature, or nearly one."""
    parts = _parts(text)
    return any(map(features.spelt, parts)) or any(map(_guess, parts[:_MOST_SKIPPED]))


def _parts(text: str) -> list[str]:
    return [part for raw in _BETWEEN.split(text, _MOST_PARTS) if (part := raw.strip())]


def _initiative(cell: Cell) -> int:
    bare = _DIE.sub("", _EDGE.sub("", cell.text[:MOST_READ]))
    bonus = cells.number(cell._replace(text=bare or cell.text), -MAX_BONUS, MAX_BONUS)
    is_score = "score" in cell.header.lower() and bare.isdigit() and bonus >= _LEAST_SCORE
    return bonus - _SCORE_BASE if is_score else bonus


def _features(row: Row) -> set[str]:
    """Read the lists. A real one holds much that changes no roll here, so that is only skipped."""
    found: set[str] = set()
    skipped: list[str] = []
    for column in (Column.FEATURES, Column.FEATS):
        for cell in row.filled(column):
            if len(parts := _parts(cell.text)) > _MOST_PARTS:
                row.warnings.append(f"I read only the first {_MOST_PARTS} in {cell.place}.")
            for part in parts[:_MOST_PARTS]:
                is_feat = column is Column.FEATS or _THE_FEAT.search(part)
                if key := features.of_feat(part) if is_feat else features.spelt(part):
                    found.add(key)
                elif not marks.unticked(part):
                    skipped.append(part)
    if "keen_senses" in found:
        row.warnings.append(
            "I read Keen Senses as advantage on Perception. An elf's is only a proficiency."
        )
    if skipped:
        told = [_with_a_guess(part) for part in skipped[:_MOST_SKIPPED]]
        told += [f"{len(rest)} more"] if (rest := skipped[_MOST_SKIPPED:]) else []
        row.warnings.append(f"I skipped what changes none of my rolls: {names.listed(told)}.")
    return found


def _with_a_guess(part: str) -> str:
    if features.spelt(part):
        return f"the feat {quoted(part)}"
    guess = _guess(part)
    return quoted(part) + (f" (did you mean {guess}?)" if guess else "")


def _guess(part: str) -> str | None:
    start = part[:40]
    near = names.resembling(start, _KNOWN) or names.near_misses(start, _KNOWN)
    return BOOK[_KNOWN[near[0]]].name if near else None
