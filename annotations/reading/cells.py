"""One cell as the value that its field needs. Each of these raises BadRowError."""

import ast
import math
from contextlib import suppress
from typing import Any

import regex

from annotations.label import MAX_INTENSITY
from annotations.language import LANGUAGES
from annotations.reading import limits
from annotations.reading.errors import BadRowError, gettext_noop
from annotations.reading.json_items import parse
from annotations.reading.meanings import TRUTH, value_key
from annotations.reading.names import plain
from annotations.reading.table import is_blank

EXACT_BELOW = 1e15
COUNT_DIGITS = 15
SPLITS = {"train": "train", "training": "train", "test": "test"} | dict.fromkeys(
    ("dev", "val", "valid", "validation"), "dev"
)
ROUNDED = gettext_noop(
    "A spreadsheet has rounded this number. Save the column as text, or leave the column out."
)

_LANGUAGE_NAMES = {plain(name): tag for tag, name in LANGUAGES.items()} | {
    plain(name): tag
    for tag, names in {
        "tr": "Türkçe التركية",
        "ar": "Arapça العربية عربي",
        "en": "İngilizce الإنجليزية",
    }.items()
    for name in names.split()
}
_SCIENTIFIC = regex.compile(r"\d(?:[.,]\d+)?[Ee]\+\d\d")
_WHOLE = regex.compile(r"\d+\.0")
_MISSING = {"nan", "na", "null", "none"}


def as_text(field: str, cell: Any) -> str:
    """Exactly as it came."""
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        raise BadRowError(field, gettext_noop("It is missing."))
    if type(cell) is int or (type(cell) is float and abs(cell) < EXACT_BELOW):
        return str(cell).removesuffix(".0")
    raise BadRowError(field, gettext_noop("It is not text."), found=cell)


def as_id(field: str, cell: Any) -> str:
    if (isinstance(cell, float) and abs(cell) >= EXACT_BELOW) or (
        isinstance(cell, str) and _SCIENTIFIC.fullmatch(cell.strip())
    ):
        raise BadRowError(field, ROUNDED, "columns", cell)
    text = as_text(field, cell).strip()
    return text[:-2] if _WHOLE.fullmatch(text) else text


def as_language(field: str, cell: Any) -> str:
    tag = as_text(field, cell).strip()
    return _LANGUAGE_NAMES.get(plain(tag), tag)


def as_split(field: str, cell: Any) -> str:
    if (split := SPLITS.get(plain(as_text(field, cell)))) is None:
        raise BadRowError(field, gettext_noop("It must be train, dev or test."), found=cell)
    return split


def as_truth(field: str, cell: Any) -> bool:
    if (truth := TRUTH.get(value_key(str(cell)))) is None:
        raise BadRowError(field, gettext_noop("It must be true or false."), found=cell)
    return truth


def as_count(field: str, cell: Any) -> int:
    """1.200 is a thousand times more in Turkish than in English, so it is refused."""
    digits = str(cell).strip().removesuffix(".0")
    if not digits.isdecimal() or len(digits) > COUNT_DIGITS:
        raise BadRowError(
            field, gettext_noop("It must be a whole number, in digits only."), found=cell
        )
    return int(digits)


def as_intensity(field: str, cell: Any) -> float | None:
    if isinstance(cell, str) and plain(cell) in _MISSING:
        return None
    with suppress(ValueError):
        if 0 <= (number := float(str(cell).replace(",", "."))) <= MAX_INTENSITY:
            return number
    message = gettext_noop("It must be a number from 0 to %(most)s.")
    raise BadRowError(field, message, found=cell, most=MAX_INTENSITY)


def as_list(field: str, cell: Any) -> list[Any]:
    """From a list, its JSON, its Python literal, or names with commas between them."""
    if not isinstance(cell, str):
        return cell if isinstance(cell, list) else [cell]
    if not cell.lstrip().startswith("["):
        return [name.strip() for name in regex.split(r"[,;|،]", cell) if not is_blank(name)]
    try:
        listed = parse(cell)
    except ValueError:
        listed = _python_literal(cell)
    if not isinstance(listed, list):
        raise BadRowError(field, gettext_noop("It must be a list."), found=cell)
    return listed


def _python_literal(cell: str) -> Any:
    """pandas saves lists this way."""
    try:
        return ast.literal_eval(cell.strip()) if len(cell) <= limits.CELL_CHARACTERS // 10 else None
    except ValueError, TypeError, SyntaxError, RecursionError, MemoryError:
        return None
