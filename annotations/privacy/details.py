"""Find what could lead back to a person. Each pattern takes linear time."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from annotations.privacy.phones import find_phones

# The first two are what the model reads for any link or handle.
LINK, HANDLE, EMAIL, PHONE = PLACEHOLDERS = "URL", "@user", "EMAIL", "PHONE"

_AT = "[@＠]"
_REST_OF_LINK = r"""\S*[^\s.,;:!?)\]>"'»”’…،؛؟]"""
_LATIN = r"[\p{Latin}0-9_]"
_NAME = rf"{_LATIN}++(?:[.-](?!\p{{Lu}}){_LATIN}++)*+|\w++"
# Of a host's name. Without a bound, backing out of "a.a.a.…" takes quadratic time.
_PARTS = "{1,12}"
# Each has a mark that all of its matches hold, which is far quicker to look for.
_PATTERNS = (
    (LINK, r"://|(?i:w)\.", rf"(?i:(?:https?|ftp)://|(?<!{_LATIN})www\.){_REST_OF_LINK}"),
    # People leave out the space after a full stop, so a bare name needs a path or a plain ending.
    (
        LINK,
        r"\.\p{L}",
        rf"(?<![\p{{Latin}}0-9_-]|{_LATIN}\.|-\.)(?:[\p{{Latin}}0-9_-]++\.){_PARTS}"
        rf"(?:(?:[a-z]{{2,3}}|(?i:com|net|org|info|link|page|site|social))/{_REST_OF_LINK}"
        r"|(?:com|net|org|gov|edu|info|COM)(?:\.[a-z]{2})?\b)",
    ),
    (
        EMAIL,
        rf"{_AT}[\w-]++\.",
        rf"(?<![\w.+%-])[.+%-]*+\K\w[\w.+%-]*+(?<!\.){_AT}(?:[\w-]++\.){_PARTS}\p{{L}}{{2,}}",
    ),
    # Inside a word the sign is a disguised letter, as in "s@lak", and is evidence.
    (
        HANDLE,
        _AT,
        rf"(?:(?<!{_LATIN})|(?<=\b(?i:rt|cc|via))){_AT}(?:{_NAME})(?:{_AT}(?:{_NAME}))*+",
    ),
)
_COMPILED = [(name, regex.compile(mark), regex.compile(whole)) for name, mark, whole in _PATTERNS]


class Detail(NamedTuple):
    start: int
    end: int
    placeholder: str


def find_details(text: str) -> list[Detail]:
    """In order. Those that overlap become one, so that no part of either is left."""
    every = [Detail(start, end, PHONE) for start, end in find_phones(text)]
    for placeholder, mark, pattern in _COMPILED:
        if mark.search(text):
            every += [Detail(*match.span(), placeholder) for match in pattern.finditer(text)]
    details: list[Detail] = []
    for found in sorted(every, key=lambda each: (each.start, -each.end)):
        if details and found.start < details[-1].end:
            details[-1] = details[-1]._replace(end=max(found.end, details[-1].end))
        else:
            details.append(found)
    return details


def replace_details(text: str, details: Iterable[Detail]) -> str:
    pieces, position = [], 0
    for detail in details:
        pieces += [text[position : detail.start], detail.placeholder]
        position = detail.end
    return "".join([*pieces, text[position:]])
