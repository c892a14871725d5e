"""Posts and labels from a file of any format, a row at a time."""

import io
import math
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import IO, Any

from annotations.formats.record import ERASED, PREDICTED, SETTLED, VOTE
from annotations.label import Label
from annotations.reading.cells import as_count, as_id, as_language, as_split, as_text, as_truth
from annotations.reading.columns import find_columns
from annotations.reading.dates import AMBIGUOUS, as_date, date_order
from annotations.reading.errors import BadRowError, ReadError, gettext_noop, printable
from annotations.reading.formats import open_table
from annotations.reading.garbling import check_cell, check_not_saved_garbled
from annotations.reading.label_studio import UNLABELLED
from annotations.reading.labels import as_label, label_values, values_of
from annotations.reading.meanings import Meanings, Terms
from annotations.reading.names import FIELDS, FLAG_FIELDS, VALUE_FIELDS, plain
from annotations.reading.options import Options
from annotations.reading.table import Record, is_blank, peek

DATE_FIELDS = ("created_at", "edited_at")
VALUES_NAMED = 12

_CONVERTERS: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(("id", "author", "thread_id"), as_id),
    "language": as_language,
    "split": as_split,
    **dict.fromkeys(("by_model", "synthetic"), as_truth),
    "reports": as_count,
}
_FIELD_BY_OWN_NAME = {plain(field): field for field in FIELDS}


class Reader:
    """Opening and iterating `records` raise ReadError; reading a record raises BadRowError."""

    def __init__(self, file: IO[bytes], options: Options, terms: Terms | None = None) -> None:
        self.file, self.options = file, options
        self.size = file.seek(0, io.SEEK_END)
        self.table, self.encoding = open_table(file, options)
        self.sample, self.records = peek(self.table.records)
        self.columns = find_columns(self.table, self.sample, options.columns)
        self._json_columns = lru_cache(16)(self._with_late_columns)
        self.dates = options.dates or date_order(self._sampled(DATE_FIELDS))
        self.meanings = Meanings(options.meanings, self._sampled_verdicts(), terms)

    def require_text(self) -> None:
        if not self.sample:
            raise ReadError(gettext_noop("The file has no rows."))
        if all(record.fault for record in self.sample) and (fault := self.sample[0].fault):
            raise ReadError(fault.message, fault.option, (), **fault.values)
        if "text" not in self.columns:
            message = gettext_noop("Choose the column that holds the text: %(choices)s.")
            if self.table.format != "json" and self.table.has_header and not self.columns:
                message = gettext_noop(
                    "Choose the column that holds the text: %(choices)s."
                    " If that is a row of data, also set the header row to 0."
                )
            raise ReadError(message, "columns", self.table.columns)

    def require_dates(self) -> None:
        for cell in self._sampled(DATE_FIELDS):
            try:
                as_date("", cell, self.dates)
            except BadRowError as error:
                if error.option == "dates":
                    raise ReadError(AMBIGUOUS, "dates") from error

    def require_labels(self) -> None:
        # A JSON file's labels may start below the sample.
        may_follow = self.table.format == "json" and self.file.tell() < self.size
        if not (self.columns.keys() & VALUE_FIELDS or self.options.verdict or may_follow):
            message = gettext_noop("Choose the column that holds the verdict: %(choices)s.")
            raise ReadError(message, "columns", self.table.columns)
        values = [pair for pair in self.label_values() if pair[0] in FLAG_FIELDS]
        for field in FLAG_FIELDS:
            own = sorted(value[:30] for each, value in values if each == field)
            if own and not any(self.meanings.of(*pair) for pair in values if pair[0] == field):
                message = gettext_noop("Say what the values of %(name)s mean: %(choices)s.")
                raise ReadError(message, "meanings", own[:VALUES_NAMED], name=self.columns[field])

    def text(self, record: Record) -> str:
        cell = self._cells(record, ["text"]).get("text")
        # A sheet keeps no empty cells.
        return "" if cell is None and self.table.format == "xlsx" else as_text("text", cell)

    def fields(self, record: Record, names: Iterable[str]) -> dict[str, Any]:
        """Those that the row gives."""
        cells = self._given(record, names)
        return {field: self._convert(field, cell) for field, cell in cells.items()}

    def label(self, record: Record) -> Label:
        cells = self._given(record, VALUE_FIELDS)
        return as_label(cells, self.text(record), self.meanings, self.options.verdict)

    def state(self, record: Record) -> str:
        """Another file's `state` column may hold anything, such as a place."""
        state = plain(str(self._given(record, ["state"]).get("state")))
        return state if state in (VOTE, PREDICTED, ERASED, UNLABELLED) else SETTLED

    def label_values(self) -> Counter[tuple[str, str]]:
        """The sample's, each with its field."""
        values: Counter[tuple[str, str]] = Counter()
        for record in self.sample:
            with suppress(BadRowError):
                found = label_values(self._given(record, VALUE_FIELDS), self.text(record))
                values.update((field, printable(value)) for field, value in found)
        return values

    def share_read(self, record: Record) -> float:
        if self.table.last_row:
            return min(record.number / self.table.last_row, 1)
        return self.file.tell() / self.size

    def _convert(self, field: str, cell: Any) -> Any:
        if field in DATE_FIELDS:
            return as_date(field, cell, self.dates)
        return _CONVERTERS[field](field, cell) if field in _CONVERTERS else as_text(field, cell)

    def _given(self, record: Record, names: Iterable[str]) -> dict[str, Any]:
        return {
            field: cell
            for field, cell in self._cells(record, names).items()
            if not is_blank(cell) and not (isinstance(cell, float) and math.isnan(cell))
        }

    def _cells(self, record: Record, names: Iterable[str]) -> dict[str, Any]:
        if record.fault:
            raise record.fault
        is_json = self.table.format == "json"
        columns = self._json_columns(tuple(record.cells)) if is_json else self.columns
        cells = {f: record.cells[columns[f]] for f in names if columns.get(f) in record.cells}
        for field, cell in cells.items():
            if isinstance(cell, BadRowError):
                raise cell
            if isinstance(cell, str):
                check_cell(field, cell, self.encoding)
                if not is_json:
                    check_not_saved_garbled(field, cell)
        return cells

    def _with_late_columns(self, keys: Iterable[str]) -> dict[str, str]:
        """Each JSON object has its own keys, which the sample may lack or spell otherwise."""
        return self.columns | {
            field: name
            for name in keys
            if (field := _FIELD_BY_OWN_NAME.get(plain(name)))
            and field not in self.options.columns
            and name not in self.columns.values()
        }

    def _sampled(self, fields: Iterable[str]) -> list[Any]:
        names = [self.columns[field] for field in fields if field in self.columns]
        cells = (record.cells.get(name) for name in names for record in self.sample)
        return [cell for cell in cells if not is_blank(cell)]

    def _sampled_verdicts(self) -> list[str]:
        cells = self._sampled(["verdict"])
        return [value for cell in cells for value in values_of("verdict", {"verdict": cell})]
