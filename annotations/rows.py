"""Texts and their labels from a file, for scoring, evaluation and training."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from annotations.label import Label
from annotations.reading.errors import BadRowError, ReadError
from annotations.reading.flags import with_hint
from annotations.reading.options import Options
from annotations.reading.reader import Reader
from annotations.reading.table import Record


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
    synthetic: bool = False  # a model wrote the text, so it may train and never test


@contextmanager
def open_file(path: Path) -> Iterator[IO[bytes]]:
    """Turns a ReadError into a RowError that names the file and the flag."""
    try:
        with path.open("rb") as file:
            if file.seekable():
                yield file
                return
            with TemporaryFile() as copy:  # a pipe
                shutil.copyfileobj(file, copy)
                yield copy
    except ReadError as error:
        raise RowError(f"{path}: {with_hint(error)}") from error


def read_rows(path: Path, options: Options | None = None, *, labels: bool = True) -> Iterator[Row]:
    """Stops at the first bad row with a RowError. With `labels`, only settled rows are read."""
    with open_file(path) as file:
        reader = Reader(file, options or Options())
        if reader.sample or not reader.table.columns:
            reader.require_text()
        for place, record in enumerate(reader.records, start=1):
            try:
                state = reader.state(record)
                if state == "settled" or (not labels and state != "erased"):
                    yield _row(reader, record, place, labels)
            except BadRowError as error:
                raise RowError(f"{path}, row {record.number}: {with_hint(error)}") from error


def _row(reader: Reader, record: Record, place: int, labels: bool) -> Row:
    names = ("id", "language", *(("split", "mentions", "synthetic") if labels else ()))
    details: dict[str, Any] = {"id": place} | reader.fields(record, names)
    if type(number := record.cells.get(reader.columns.get("id", "id"))) is int:
        details["id"] = number
    if details.get("synthetic") and "split" in details:
        details["split"] = "train"
    label = reader.label(record) if labels else Label()
    return Row(text=reader.text(record), label=label, **details)
