"""Texts and their labels in JSON Lines files, plain or gzipped."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotations.label import Label


class RowError(ValueError):
    pass


@dataclass(frozen=True)
class Row:
    id: str | int
    text: str
    label: Label
    language: str | None = None
    split: str | None = None
    mentions: str | None = None


def read_rows(path: Path) -> Iterator[Row]:
    """Raises RowError, naming the file and the line."""
    opener = gzip.open if path.suffix == ".gz" else open
    number = 0
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):
                if line.strip():
                    yield _row(json.loads(line), number)
    except UnicodeDecodeError as error:
        raise RowError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except json.JSONDecodeError as error:
        message = f"expected one JSON object a line ({error.msg})."
        raise RowError(f"{path}, line {number}: {message}") from error
    except (ValueError, RecursionError) as error:
        raise RowError(f"{path}, line {number}: {error}") from error
    except (OSError, EOFError, zlib.error) as error:
        raise RowError(f"{path} cannot be read: {error}") from error


def _row(value: Any, number: int) -> Row:
    if not isinstance(value, dict):
        raise ValueError("expected one JSON object a line.")
    value = {key.strip().lower(): item for key, item in value.items()}
    text = value.get("text")
    if not isinstance(text, str):
        raise ValueError("text: is missing, or is not a string.")
    details = {name: value.get(name) for name in ("language", "split", "mentions")}
    for name, detail in details.items():
        if not isinstance(detail, str | None):
            raise ValueError(f"{name}: must be a string.")
    label = Label.from_json(value)
    if any(not 0 <= span.start < span.end <= len(text) for span in label.spans or ()):
        raise ValueError(f"spans: one is not within the text's {len(text)} code points.")
    return Row(id=value.get("id", number), text=text, label=label, **details)
