"""The list of an import's bad rows, as a CSV file that Excel opens rightly."""

import csv
import io
from collections.abc import Iterator, Sequence

from annotations.formats.cells import guarded
from moderation.models import Import


def bad_row_lines(job: Import) -> Iterator[bytes]:
    yield _line(["row", "id", "cause"]).encode("utf-8-sig")
    rows = job.bad_rows.order_by("id").values_list("number", "reference", "cause")
    for number, *texts in rows.iterator(2000):
        yield _line([number, *map(guarded, texts)]).encode()


def _line(cells: Sequence[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
