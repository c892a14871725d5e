"""Run a model over the rows of a file."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from annotations.label import Label
from annotations.language import language_of
from annotations.reading.options import Options
from annotations.rows import Row, RowError, read_rows
from inference.evaluation.measures import Pair, Section, measure
from inference.scorer import AT_ONCE, Scorer, score_by_language

ROWS_AT_ONCE = 8 * AT_ONCE


def predict_rows(scorers: Mapping[str, Scorer], rows: Iterable[Row]) -> Iterator[Pair]:
    """In order and in flat memory. Each row comes back with its language, detected if absent."""
    remaining = iter(tqdm(rows, unit=" posts", disable=None, leave=False))
    while chunk := list(islice(remaining, ROWS_AT_ONCE)):
        languages = [language_of(row.text, row.language) for row in chunk]
        predictions = score_by_language(scorers, [row.text for row in chunk], languages)
        for row, language, prediction in zip(chunk, languages, predictions, strict=True):
            yield Pair(replace(row, language=language), prediction)


def evaluate_file(
    scorers: Mapping[str, Scorer], path: Path, split: str | None, options: Options | None = None
) -> Section:
    rows = [row for row in read_rows(path, options) if row.label != Label()]
    if not rows:
        raise RowError(
            f"{path} has no labels. A row needs a verdict, or hate and offensive, or spans."
        )
    if not (rows := [row for row in rows if split == "train" or not row.synthetic]):
        raise RowError(f"{path} has only synthetic rows, which never test a model.")
    split = split or ("test" if any(row.split == "test" for row in rows) else "all")
    pairs = list(predict_rows(scorers, [row for row in rows if split in ("all", row.split)]))
    if not pairs:
        raise RowError(f"{path} has no labelled rows whose split is {split}.")
    names = sorted({str(row.language) for row, _ in pairs})
    languages = {name: measure([p for p in pairs if p.row.language == name]) for name in names}
    overall = measure(pairs) if len(names) > 1 else languages[names[0]]
    return {"file": str(path), "split": split, "overall": overall, "languages": languages}
