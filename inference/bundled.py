"""The model-written posts that ship with Hakem, since a site lacks the starter's corpora."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from annotations.rows import Row, read_rows

FOLDER = Path(__file__).parent / "written"
WRITTEN_IN = ("tr", "ar", "en")


def bundled_rows(split: str, languages: Collection[str]) -> list[Row]:
    return [row for row in _all_rows() if row.split == split and row.language in languages]


@cache
def _all_rows() -> list[Row]:
    return [row for path in sorted(FOLDER.glob("*.jsonl")) for row in read_rows(path)]
