"""Labelled rows in, training, dev and test examples out. Copies of a text stay together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from annotations.digests import copy_digest
from annotations.label import Label
from annotations.language import language_of
from annotations.rows import Row
from inference.compare.errors import CompareError
from inference.compare.tasks import SPANS, Classes, Example, Post, Spans, Task

DEFAULT_FOLDS = 5
DEV_ONE_IN = 10
DEFAULT_SCHEMES = ("verdict", "hate", "offensive")

Copies = list[Row]


class Fold(NamedTuple):
    train: list[Example]
    dev: list[Example]
    test: list[Example]


def join_rows(files: Iterable[Iterable[Row]]) -> list[Row]:
    """A row adds its known fields to an earlier file's row with the same id and text.

    Within a file, as in an export, a row without a verdict only fills in one that has it.
    """
    rows: list[Row] = []
    places: dict[tuple[str | int, str], int] = {}
    for file in files:
        first_of_file = len(rows)
        for row in file:
            place = places.get((row.id, row.text))
            if place is not None and place < first_of_file:
                rows[place] = _joined(rows[place], row, rows[place].label.overlaid(row.label))
            elif place is not None and _is_judged(row) != _is_judged(rows[place]):
                details, judged = sorted((row, rows[place]), key=_is_judged)
                rows[place] = _joined(rows[place], row, details.label.overlaid(judged.label))
            else:
                places[row.id, row.text] = len(rows)
                rows.append(replace(row, language=language_of(row.text, row.language)))
    return rows


def choose_task(rows: Sequence[Row], scheme: str | None) -> Task:
    """By default, the scheme that can use the most rows."""
    if scheme == SPANS:
        spans = [span for row in rows for span in row.label.spans or ()]
        if not spans:
            raise CompareError("No row has spans.")
        return Spans(tuple(sorted({span.category for span in spans if span.category})))
    names = [scheme] if scheme else DEFAULT_SCHEMES
    known = {task: [task.answer(row.label) for row in rows] for task in map(Classes, names)}
    usable = [task for task, answers in known.items() if len({*answers} - {None}) > 1]
    if not usable:
        raise CompareError(f"The rows have fewer than two classes of {' or '.join(names)}.")
    return min(usable, key=lambda task: known[task].count(None))


def make_folds(rows: Sequence[Row], task: Task, folds: int | None) -> list[Fold]:
    """The rows' own split, unless `folds` is given or they have no test rows."""
    by_text: defaultdict[str, Copies] = defaultdict(list)
    for row in rows:
        if task.answer(row.label) is not None:
            by_text[copy_digest(row.text)].append(row)
    # In order of class and then of digest, so that dealing them out is stratified and random.
    order = sorted(by_text, key=lambda digest: (task.stratum(by_text[digest][0].label), digest))
    texts = [by_text[digest] for digest in order]
    synthetic = [copies for copies in texts if all(row.synthetic for row in copies)]
    real = [own for copies in texts if (own := [row for row in copies if not row.synthetic])]

    splits = defaultdict(list)
    for copies in real:
        stated = {row.split for row in copies}
        split = next((name for name in ("test", "dev") if name in stated), "train")
        splits[split].append([r for r in copies if split in ("train", r.split)])
    if splits["test"] and not folds:
        if not (splits["train"] or splits["dev"]):
            raise CompareError("Every real row is a test row. Add training rows, or give --folds.")
        return [_fold(splits["train"], splits["dev"], splits["test"], synthetic)]
    folds = folds or DEFAULT_FOLDS
    return [_fold(_without(real, n, folds), [], real[n::folds], synthetic) for n in range(folds)]


def _joined(first: Row, second: Row, label: Label) -> Row:
    split, synthetic = first.split or second.split, first.synthetic or second.synthetic
    return replace(first, label=label, split=split, synthetic=synthetic)


def _is_judged(row: Row) -> bool:
    return (row.label.hate, row.label.offensive) != (None, None)


def _fold(
    train: list[Copies], dev: list[Copies], test: list[Copies], synthetic: list[Copies]
) -> Fold:
    if not dev:
        last = DEV_ONE_IN - 1
        train, dev = _without(train, last, DEV_ONE_IN), train[last::DEV_ONE_IN]
    if not ((train or synthetic) and dev and test):
        raise CompareError("There are too few labelled rows to train, choose and test on.")
    return Fold(*map(_examples, (train + synthetic, dev, test)))


def _without(texts: list[Copies], first: int, every: int) -> list[Copies]:
    return [copies for place, copies in enumerate(texts) if place % every != first]


def _examples(texts: list[Copies]) -> list[Example]:
    return [Example(Post(r.text, str(r.language)), r.label) for copies in texts for r in copies]
