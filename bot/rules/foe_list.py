"""Take a typed list of foes apart, before any name is looked up."""

import re
import unicodedata
from dataclasses import dataclass

from bot.rules.foes import CHALLENGE_RATINGS, MAX_FOES
from bot.rules.refusal import BadInput, Reason

SEPARATOR = re.compile(r"(?i)[;&+]|,(?! ?\w+ form\b)|\b(?:and|plus)\b")

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_COUNTS = {
    "a hundred": 100,
    "one hundred": 100,
    "two hundred": 200,
    "a pair of": 2,
    "half a dozen": 6,
    "a dozen": 12,
    "another": 1,
    "an": 1,
    "a": 1,
}
_COUNTS |= {word: count for count, word in enumerate(_NUMBERS.split(), 1)}
_COUNTS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_SOME = re.compile(
    r"(?i)(?:all(?: of)?(?: the)?|more|some|several|many|a few|lots of"
    r"|an? (?:pack|band|group|horde|gang|mob|bunch) of) (.+)"
)
_RATING = r"cr(?![a-z])[ :=]*(-?[0-9./]*(?: ?/ ?[0-9]+)?)"
_CR = re.compile(rf"(?i)[(\[]? ?(?<![a-wyz]){_RATING} ?[)\]]?")
_COUNT_BEFORE = re.compile(
    rf"(?i)(?:(-?[0-9]+)(?![0-9-]) ?(?:[×*]|x(?!orn))?|({'|'.join(_COUNTS)})(?: x)?(?: |$)) ?(.*)"
)
_COUNT_AFTER = re.compile(r"(?i)(.*?)(?:(?:^| |\()x|\(?[×*]|[( ]) ?(-?[0-9]+)\)?")
_DECIMALS = {".125": "1/8", ".25": "1/4", ".5": "1/2"}


class ListReason(Reason):
    CR = "“{typed}” is not a CR. Use 0, 1/8, 1/4, 1/2 or a whole number from 1 to 30."
    COUNT = f"A scene takes from 1 to {MAX_FOES} foes, not {{count}}."
    DICE = "Roll the dice in “{typed}” first, and give me the number."


@dataclass(frozen=True)
class Listed:
    """One kind of foe as it was typed."""

    name: str
    count: int | None
    cr: str | None
    several: bool = False  # "some", "a pack of"


def read_list(text: str) -> list[Listed]:
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", _plain(text))  # 1,000 is one number
    parts: list[str] = []
    for clause in re.split(r"(?i)[;&+]|\b(?:and|plus)\b", text):
        pieces = [piece for raw in SEPARATOR.split(clause) if (piece := raw.strip(" ."))]
        for n, piece in enumerate(pieces):
            if n and _CR.fullmatch(piece) and not _CR.search(parts[-1]):
                parts[-1] += f" {piece}"  # "Grukk, CR 3" is one foe
            elif piece[0].isdigit():
                parts += re.split(r"(?i)(?<=[a-z]{3}) (?=[0-9]+ [a-z])", piece)  # "4 rats 2 bats"
            else:
                parts.append(piece)
    return [read_one(part) for part in parts]


def names_a_rating(text: str) -> bool:
    return _CR.search(_plain(text)) is not None


def read_one(part: str) -> Listed:
    part, cr = _plain(part).strip(), None
    if re.match(r"(?i)[0-9]*d[0-9]", part):
        raise BadInput(ListReason.DICE, typed=part)
    if rated := _CR.search(part):
        typed = rated[1].replace(" ", "")
        cr = _DECIMALS.get(typed.removeprefix("0"), typed)
        if cr not in CHALLENGE_RATINGS:
            raise BadInput(ListReason.CR, typed=typed)
        part = f"{part[: rated.start()].strip()} {part[rated.end() :].strip()}".strip()
    if found := _SOME.fullmatch(part):
        return Listed(found[1], None, cr, several=True)
    if found := _COUNT_BEFORE.fullmatch(re.sub(r"(?i)^the ", "", part)):
        count, name = int(found[1]) if found[1] else _COUNTS[found[2].lower()], found[3]
    elif found := _COUNT_AFTER.fullmatch(part):
        count, name = int(found[2]), found[1]
    else:
        return Listed(part, None, cr)
    if not 1 <= count <= MAX_FOES:
        raise BadInput(ListReason.COUNT, count=count)
    return Listed(re.sub(r"(?i)^more ", "", name.strip()), count, cr)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\u2044", "/").replace("−", "-")
