"""HATECAT-TR's CSV, whose tokens and tags are Python list literals."""

import csv
from collections.abc import Callable, Iterable

from annotations.formats.cells import guarded
from annotations.formats.output import Omission, Output
from annotations.formats.parts import TextParts
from annotations.formats.record import Record
from annotations.formats.tokens import Token, tokenised

CATEGORY_TAGS = {"exclusion": 1, "generalization": 2, "threat": 3, "symbolization": 4, "insult": 5}


def write_detection(records: Iterable[Record], output: Output) -> None:
    output.notes.append("The tags are 0 outside a span, 1 at its beginning and 2 inside it.")
    _write(records, output, lambda token: 0 if not token.span else 1 if token.begins else 2)


def write_categories(records: Iterable[Record], output: Output) -> None:
    numbers = ", ".join(f"{tag} {name}" for name, tag in CATEGORY_TAGS.items())
    output.notes.append(f"The tags are 0 outside a span, {numbers}.")
    _write(records, output, _category_tag)


def _category_tag(token: Token) -> int | None:
    return CATEGORY_TAGS.get(token.span.category or "") if token.span else 0


def _write(records: Iterable[Record], output: Output, tag: Callable[[Token], int | None]) -> None:
    output.notes.append("An id that a spreadsheet would take for a formula gets an apostrophe.")
    with TextParts(output, ".csv", header="Tweet_id,tokens,tags\r\n") as parts:
        for record, tokens in tokenised(records, output):
            if None in (tags := [tag(token) for token in tokens]):
                output.left_out[Omission.CATEGORY_UNKNOWN] += 1
            else:
                row = [guarded(record.id or ""), [token.text for token in tokens], tags]
                csv.writer(parts.file_for(record)).writerow(row)
