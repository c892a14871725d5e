"""Where a format writes, and what it has to tell the reader."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from annotations.formats.record import ERASED, PREDICTED, SETTLED, VOTE, Record

# Formats without a state column keep these apart from the settled labels, by file.
PARTS = {SETTLED: "", VOTE: "votes", PREDICTED: "predictions"}


class Omission(StrEnum):
    ERASED = "erased"
    TOO_LONG = "a cell would be longer than Excel's 32,767 characters"
    SPANS_UNKNOWN = "the spans are unknown"
    CATEGORY_UNKNOWN = "a span has no category among the format's five"
    NO_TOKENS = "the text has no tokens"


@dataclass
class Output:
    path: Path  # a file, or a folder that exists
    schemes: Sequence[str] = ()
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    left_out: Counter[Omission] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)  # for the card's YAML header

    def beside(self, ending: str) -> Path:
        return self.path.with_name(f"{self.path.name}.{ending}")

    def unerased(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            if record.state == ERASED:
                self.left_out[Omission.ERASED] += 1
            else:
                yield record
