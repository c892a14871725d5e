"""Find the JSON in what a model wrote."""

import json
from contextlib import suppress
from itertools import islice
from typing import Any

import regex

from inference.language_model.client import Fault, LanguageModelError

# Each try may read the whole reply.
MOST_TRIES = 100
_THOUGHTS = regex.compile(r"(?s)\A\s*<think>.*?(?:</think>|\Z)")
_OPENING = regex.compile(r'\{\s*"')
# Not strict, since models put raw line breaks in strings.
_decode = json.JSONDecoder(strict=False).raw_decode


def object_with(key: str, reply: str) -> dict[str, Any]:
    """The last object with that key, among any fences and prose. Raises LanguageModelError."""
    answer, end = _THOUGHTS.sub("", reply), 0
    found: dict[str, Any] | None = None
    for opening in islice(_OPENING.finditer(answer), MOST_TRIES):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = _decode(answer, opening.start())
                found = value if key in value else found
    if found is None:
        raise LanguageModelError(Fault.UNUSABLE)
    return found


def items_of(value: Any) -> list[Any]:
    """Models often leave the brackets off a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]
