"""The items of a JSON list, or of JSON Lines, one at a time."""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any

import regex

from annotations.reading import limits
from annotations.reading.errors import BadRowError, ReadError, gettext_noop
from annotations.reading.names import NAMES, plain
from annotations.reading.streams import Text, check_length
from annotations.reading.table import Line, without_empty

CHUNK = 2**16
TOO_DEEP = gettext_noop("The JSON is nested over %(most)s levels deep.")
NOT_JSON = gettext_noop("Item %(number)s is not valid JSON, or the file is cut short there.")

_LIST = regex.compile(r'\s*\[(?=\s*[\[\]{"])')
# Within three lines, so that a broken first line is only a bad row.
_OBJECT = regex.compile(r'\s*+(?:[^\r\n]*+[\r\n]\s*+){0,2}?\{\s*(?:"[^"]|\})')
_INDENTED = regex.compile(r"\s*\{[ \t]*[\r\n]")
_WRAPPED_LIST = regex.compile(r'"(?:data|posts|rows|items|results|tweets|comments)"\s*:\s*\[')
_SPACE = regex.compile(r"\s*")
_DECODER = json.JSONDecoder()


def is_json(opening: str) -> bool:
    return bool(_LIST.match(opening) or _OBJECT.match(opening))


def json_items(text: Text) -> Iterator[tuple[int, Any]]:
    """Each with its number. A line that cannot be read comes as a BadRowError."""
    if start := _LIST.match(text.opening):
        return _listed(text, start.end(), is_wrapped=False)
    if (start := _WRAPPED_LIST.search(text.opening)) and _is_wrapper(text.opening[: start.end()]):
        return _listed(text, start.end(), is_wrapped=True)
    return _indented(text) if _INDENTED.match(text.opening) else _lines(text)


def parse(source: str) -> Any:
    """Raises ValueError."""
    try:
        value = json.loads(source)
    except RecursionError:
        raise BadRowError("", TOO_DEEP, most=limits.NESTING) from None
    if source.count("[") + source.count("{") > limits.NESTING and _is_too_deep(value):
        raise BadRowError("", TOO_DEEP, most=limits.NESTING)
    return value


def _lines(text: Text) -> Iterator[tuple[int, Any]]:
    for line in without_empty(Line(n, [each]) for n, each in enumerate(text.lines(), start=1)):
        try:
            yield line.number, parse(line.cells[0].rstrip().removesuffix(","))
        except BadRowError as error:
            yield line.number, error
        except ValueError:
            yield line.number, BadRowError("", gettext_noop("The line is not valid JSON."))


class Cursor:
    """The standard decoder over a window: ijson refuses NaN, and alters lone surrogates."""

    def __init__(self, text: Text) -> None:
        self.text, self.window, self.at = text, "", 0

    def next_character(self) -> str:
        while True:
            space = _SPACE.match(self.window, self.at)
            self.at = space.end() if space else self.at
            if self.at < len(self.window) or not self._extend():
                return self.window[self.at : self.at + 1]

    def take(self, character: str) -> bool:
        found = self.next_character() == character
        self.at += found
        return found

    def value(self, number: int) -> Any:
        self.next_character()
        while True:
            try:
                value, self.at = _DECODER.raw_decode(self.window, self.at)
            except RecursionError:
                raise ReadError(TOO_DEEP, most=limits.NESTING) from None
            except ValueError as error:
                is_cut = isinstance(error, json.JSONDecodeError) and (
                    error.msg.startswith("Unterminated") or error.pos > len(self.window) - 20
                )
                if not (is_cut and self._extend()):
                    raise ReadError(NOT_JSON, number=number) from error
            else:
                too_deep = _is_too_deep(value)
                return BadRowError("", TOO_DEEP, most=limits.NESTING) if too_deep else value

    def rest(self) -> str:
        return self.window[self.at :] + self.text.read(limits.ROW_CHARACTERS)

    def _extend(self) -> bool:
        self.window, self.at = self.window[self.at :], 0
        check_length(len(self.window))
        more = self.text.read(max(CHUNK, len(self.window)))
        self.window += more
        return bool(more)


def _listed(text: Text, start: int, *, is_wrapped: bool) -> Iterator[tuple[int, Any]]:
    text.read(start)
    cursor = Cursor(text)
    for number in count(1):
        if cursor.take("]"):
            break
        yield number, cursor.value(number)
        if not cursor.take(",") and cursor.next_character() != "]":
            raise ReadError(NOT_JSON, number=number + 1)
    try:
        parse(('{"items": []' if is_wrapped else "[]") + cursor.rest())
    except ValueError as error:
        raise ReadError(NOT_JSON, number=number) from error


def _indented(text: Text) -> Iterator[tuple[int, Any]]:
    cursor = Cursor(text)
    for number in count(1):
        if not cursor.next_character():
            return
        yield number, cursor.value(number)


def _is_wrapper(start: str) -> bool:
    """Whether the list opens directly inside an object that is not itself a post."""
    try:
        return not any(plain(key) in NAMES["text"] for key in parse(start + "]}"))
    except ValueError:
        return False


def _is_too_deep(value: Any, depth: int = 1) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth > limits.NESTING or any(_is_too_deep(each, depth + 1) for each in inner)
