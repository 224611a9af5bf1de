"""Read the date from which a recap starts."""

import calendar
import re
from datetime import UTC, date, datetime, timedelta

from bot.rules.refusal import BadInput, Reason
from bot.rules.typed import numbers

LAST_SESSION = ("lastsession", "lasttime", "lastgame", "session", "thissession", "tonight")
BETWEEN_SESSIONS = 12 * 3600

_DAYS_IN = {"d": 1, "w": 7, "m": 31, "y": 366}
_AGO = re.compile(
    r"(?:(?:last|past|a|one) ?)?([0-9]{1,3})? ?(d(?:ays?)?|w(?:eeks?|ks?)?|months?|years?)(?: ago)?"
)


class _Reason(Reason):
    UNREAD = "I can't read “{typed}” as a date. Type it like 2026-03-14, 14 March or 2 weeks ago."
    AMBIGUOUS = "“{typed}” could be {one} or {other}. Type the month's name."
    FUTURE = "{day} has not come yet."


def read(typed: str, now: int) -> int:
    """Give the start of the day that is meant, in UTC."""
    today = datetime.fromtimestamp(now, UTC).date()
    line = re.sub(
        r"^since |^the |(?<=[0-9])(st|nd|rd|th)\b| of\b|,", "", numbers.plain(typed, "date", 40)
    )
    try:
        day = _relative(line, today) or _named(line, today) or _in_figures(line, today, typed)
    except (ValueError, OverflowError):
        raise BadInput(_Reason.UNREAD, typed=typed.strip()) from None
    if day > today + timedelta(1):  # it is tomorrow already, east of Greenwich
        raise BadInput(_Reason.FUTURE, day=spelt(day))
    return calendar.timegm(min(day, today).timetuple())


def spelt(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def _relative(line: str, today: date) -> date | None:
    if line in ("today", "yesterday"):
        return today - timedelta(1) if line == "yesterday" else today
    if ago := _AGO.fullmatch(line):
        return today - timedelta(int(ago[1] or 1) * _DAYS_IN[ago[2][0]])
    word = line.removeprefix("last ")
    for n, weekday in enumerate(calendar.day_name):
        if len(word) >= 3 and weekday.lower().startswith(word):
            return today - timedelta((today.weekday() - n - 1) % 7 + 1)
    return None


def _named(line: str, today: date) -> date | None:
    if not (words := re.findall("[a-z]+", line)):
        return None
    [word] = words
    [month] = (n for n, name in enumerate(calendar.month_name) if name.lower().startswith(word))
    numbers = [int(n) for n in re.findall("[0-9]+", line)]
    years, days = [n for n in numbers if n > 31], [n for n in numbers if n <= 31]
    if len(days) == 2 and not years:  # 14 Mar 26
        years = [days.pop()]
    [day], [year] = days or [1], years or [0]
    return _latest(year, month, day, today)


def _in_figures(line: str, today: date, typed: str) -> date:
    numbers = [int(part) for part in re.split(r"[-/. ]+", line.strip(". "))]
    if numbers[0] > 31:
        year, month, day = numbers
        return date(year, month, day)
    first, second, year = [*numbers, 0] if len(numbers) == 2 else numbers
    orders = {(month, day) for month, day in ((first, second), (second, first)) if month <= 12}
    days = sorted(_latest(year, month, day, today) for month, day in orders)
    if len(days) == 2:
        raise BadInput(_Reason.AMBIGUOUS, typed=typed, one=spelt(days[0]), other=spelt(days[1]))
    [only] = days
    return only


def _latest(year: int, month: int, day: int, today: date) -> date:
    """Without a year, take the last time that the date came round."""
    if year:
        return date(year + 2000 if year < 100 else year, month, day)
    tomorrow = today + timedelta(1)
    has_come = (month, day) <= (tomorrow.month, tomorrow.day)
    return date(tomorrow.year if has_come else tomorrow.year - 1, month, day)
