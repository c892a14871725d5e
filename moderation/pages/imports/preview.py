"""What an upload would bring in, under the choices made so far."""

from dataclasses import dataclass, replace
from typing import IO, Any

from django.http import QueryDict
from django.utils.translation import gettext

from annotations.imported import ImportedLabel
from annotations.reading.errors import BadRowError, ReadError, printable
from annotations.reading.meanings import FLAGS
from annotations.reading.names import FIELDS
from annotations.reading.options import Options
from annotations.reading.table import Record
from moderation.imports.rows import Item, Rows
from moderation.models import Import
from moderation.pages.imports.forms import ReadingForm
from moderation.pages.imports.wording import MEANING_NAMES

ROWS_SHOWN = 8
FAULTS_SHOWN = 5
CELLS_SHOWN = 8
COLUMN, MEANING, NO_COLUMN = "column:", "meaning:", "-"
_MEANING_BY_FLAGS = {flags: name for name, flags in FLAGS.items()}


@dataclass(frozen=True)
class Shown:
    number: int
    item: Item | None = None
    cause: str = ""
    found: str = ""

    @property
    def verdict(self) -> Any:
        if not isinstance(self.item, ImportedLabel):
            return ""
        return MEANING_NAMES[_MEANING_BY_FLAGS[self.item.label.hate, self.item.label.offensive]]

    @property
    def marked(self) -> list[str]:
        if not isinstance(self.item, ImportedLabel):
            return []
        return [self.item.text[span.start : span.end] for span in self.item.label.spans or ()]


class Preview:
    def __init__(self, job: Import, file: IO[bytes], posted: QueryDict) -> None:
        self.form = ReadingForm(posted)
        self.options = _options(self.form, posted)
        self.rows: Rows | None = None
        self.error: ReadError | None = None
        self.sample: list[Shown] = []
        try:
            self.rows = self._open(job, file)
            self.rows.require_plain()
        except ReadError as error:
            self.error = error
        else:
            self.sample = [_show(self.rows, record) for record in self.rows.reader.sample]

    @property
    def is_ready(self) -> bool:
        return self.form.is_valid() and not self.error

    @property
    def cause(self) -> str:
        return self.error.cause(gettext) if self.error else ""

    @property
    def faults(self) -> list[Shown]:
        return [row for row in self.sample if row.cause]

    @property
    def first_rows(self) -> list[Shown]:
        """And the first bad ones, wherever they are."""
        later = [row for row in self.sample[ROWS_SHOWN:] if row.cause]
        return self.sample[:ROWS_SHOWN] + later[:FAULTS_SHOWN]

    @property
    def grid(self) -> list[list[str]]:
        """The names of the first columns, then their first cells, to choose among."""
        if not self.rows:
            return []
        names = self.rows.reader.table.columns[:CELLS_SHOWN]
        records = [each for each in self.rows.reader.sample if not each.fault][:ROWS_SHOWN]
        cells = [[record.cells.get(name) for name in names] for record in records]
        return [names, *([printable(str("" if c is None else c)) for c in row] for row in cells)]

    def _open(self, job: Import, file: IO[bytes]) -> Rows:
        try:
            return Rows(job, file, self.options)
        except ReadError as error:
            if error.option != "columns":
                raise
        # The columns were chosen under another sheet, separator or header.
        self.options = replace(self.options, columns={})
        return Rows(job, file, self.options)


def _options(form: ReadingForm, posted: QueryDict) -> Options:
    form.is_valid()
    plain = dict(form.cleaned_data)
    plain["quoted"] = {"yes": True, "no": False}.get(plain.get("quoted", ""))
    columns = {field: name for field in FIELDS if (name := posted.get(COLUMN + field))}
    return Options(
        **plain,
        columns={field: "" if name == NO_COLUMN else name for field, name in columns.items()},
        meanings={
            key.removeprefix(MEANING): meaning
            for key in posted
            if key.startswith(MEANING) and (meaning := posted.get(key))
        },
    )


def _show(rows: Rows, record: Record) -> Shown:
    try:
        return Shown(record.number, rows.read(record))
    except BadRowError as error:
        return Shown(record.number, cause=error.cause(gettext), found=error.found)
