"""Dates as files spell them. One without a time zone is in UTC."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import regex

from annotations.reading.errors import BadRowError, gettext_noop

LONGEST = 60
AMBIGUOUS = gettext_noop("Choose whether the day or the month comes first in dates.")
NOT_A_DATE = gettext_noop("It is not a date such as 2024-01-31 18:30.")

_NUMERIC = regex.compile(r"(\d{1,4})([./-])(\d\d?)\2(\d{1,4})(?:[T, ]+(.+))?")
_UNIX = regex.compile(r"(\d{10})(?:\d{3}|\.\d+)?")
# Days as Excel counts them, from 1982 to 2064, where a cell has lost its date format.
_SERIAL = regex.compile(r"[345]\d{4}(?:[.,]\d+)?")
_EXCEL_EPOCH = datetime(1899, 12, 30)
_CLOCK = regex.compile(r"(?i)(\d\d?)([:.]\d\d.*?)\s*([ap]m)?(?:\s*UTC)?")
_WORDED = (
    "%a %b %d %H:%M:%S %z %Y",  # Twitter's
    *(
        f"{day}{clock}"
        for day in ("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")
        for clock in ("", " %H:%M", " %H:%M:%S")
    ),
)


def date_order(cells: Iterable[Any]) -> str:
    """`dmy` or `mdy`, if some of the dates can be read only that way and none only the other."""
    found = (_NUMERIC.fullmatch(str(cell).strip()) for cell in cells)
    orders = {_own_order(match) for match in found if match and len(match[1]) < 4} - {""}
    return orders.pop() if len(orders) == 1 else ""


def as_date(field: str, cell: Any, order: str) -> datetime:
    try:
        moment = cell if isinstance(cell, datetime) else _parse(field, str(cell).strip(), order)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except BadRowError:
        raise
    except ValueError, OverflowError:
        raise BadRowError(field, NOT_A_DATE, found=cell) from None


def _parse(field: str, text: str, order: str) -> datetime:
    if len(text) > LONGEST:
        raise ValueError(text)
    if unix := _UNIX.fullmatch(text):
        return datetime.fromtimestamp(int(unix[1]), UTC)
    if _SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if not (match := _NUMERIC.fullmatch(text)):
        for form in _WORDED:
            with suppress(ValueError):
                return datetime.strptime(text, form)
        return datetime.fromisoformat(text)
    first, _, second, third, clock = match.groups()
    if len(first) < 3 and len(third) == 2 and match[2] != "-":
        third = f"20{third}"
    if len(first) == 4:
        year, month, day = first, second, third
    elif (order := order or _own_order(match)) or int(first) == int(second):
        year, month, day = (third, first, second) if order == "mdy" else (third, second, first)
    else:
        raise BadRowError(field, AMBIGUOUS, "dates", text)
    return datetime.fromisoformat(f"{year}-{int(month):02}-{int(day):02}T{_time(clock)}")


def _own_order(match: regex.Match[str]) -> str:
    # Nobody who writes dots puts the month first.
    if match[2] == "." or int(match[1]) > 12:
        return "dmy"
    return "mdy" if int(match[3]) > 12 else ""


def _time(clock: str | None) -> str:
    if not (match := _CLOCK.fullmatch(clock or "0:00")):
        raise ValueError(clock)
    hour = int(match[1])
    if match[3]:
        hour = hour % 12 + (12 if match[3].lower() == "pm" else 0)
    rest = match[2].replace(" ", "")
    return f"{hour:02}{rest if rest[0] == ':' else rest.replace('.', ':')}"
