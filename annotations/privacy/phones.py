"""Phone numbers, told from dates, years and amounts by their shape.

No country's numbering plan is used: an update to one would change a frozen dataset's checksum.
"""

from collections.abc import Iterator

import regex

FEWEST_DIGITS = 8

_DIGIT = regex.compile(r"\d")
_has_enough_digits = regex.compile(rf"(?:\D*+\d){{{FEWEST_DIGITS}}}").match
_DAY, _YEAR = r"[0-3]?\d", r"(?:1[3-9]|20)\d\d"  # Hijri years too
_DATE = rf"{_DAY}[./-]{_DAY}[./-](?:{_YEAR}|\d\d)|{_YEAR}[./-]{_DAY}[./-]{_DAY}"
_TIME = r"\d\d?:\d\d(?::\d\d)?"
# Direction marks are common around numbers in Arabic posts.
_GAP = r"[\p{Zs}\p{Pd}\p{Cf}./()]{0,3}+"
_RUN = regex.compile(
    rf"(?:{_DATE}|{_TIME})(?![./-]?\d)(*SKIP)(*FAIL)"
    rf"|(?:\((?=\+?\d{{1,4}}\)))?(?:\+ ?)?\d(?:{_GAP}\d)*+"
)
_GROUP = regex.compile(r"\d+")
_is_year = regex.compile(_YEAR).fullmatch
_is_amount = regex.compile(
    r"[1-9]\d{0,2}(?:\.\d{3})+|\d{1,3}\.\d+|[1-9](?:\d*000|\d{0,2}(?: \d{3})* 000)"
).fullmatch


def find_phones(text: str) -> Iterator[tuple[int, int]]:
    if _has_enough_digits(text):
        # Each digit of any script becomes one ASCII digit, so the offsets hold.
        text = _DIGIT.sub(lambda digit: str(int(digit[0])), text)
        yield from (run.span() for run in _RUN.finditer(text) if _is_phone(run[0]))


def _is_phone(run: str) -> bool:
    groups = _GROUP.findall(run)
    digits = "".join(groups)
    if len(digits) < FEWEST_DIGITS or len(set(digits)) == 1:
        return False
    if "+" in run or (digits[0] == "0" and not run.startswith("0.")):
        return True
    if len(digits) in (10, 12) and digits.removeprefix("90")[0] == "5" and digits[-3:] != "000":
        return True  # a Turkish mobile without its zero, however it is grouped
    is_counting = all(len(group) <= 2 for group in groups)
    amounts = regex.split(r" ?\p{Pd} ?", run)
    return not (is_counting or all(map(_is_year, groups)) or all(map(_is_amount, amounts)))
