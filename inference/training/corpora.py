"""Read folders of corpora, and weigh them for the starter model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from annotations.rows import Row, RowError, read_rows
from inference.training.balance import balance
from inference.training.lessons import Lesson, make_lesson

Corpora = Mapping[str, Sequence[Row]]

# Adds details to rows of the other corpora, by id.
DETAILS = "model_labelled_spans"
DETAILED_REPEATS = 2.5
REPEATS = {
    "davidson": 0.6,
    "model_written_harmless": 2.0,
    "model_written_contrasts": 4.0,
    "model_written_mentions": 7.0,
}
# These know only some of the targets, so a list from them may be incomplete.
PARTIAL_TARGETS = {"mayda_v1", "mayda_v2", "osact5", "mlma_ar"}
# Every post is abusive, few are hate, and none says which.
ONE_SIDED = {"toxic_spans"}


def read_corpora(folders: Sequence[Path], split: str) -> dict[str, list[Row]]:
    paths = sorted(path for folder in folders for path in folder.glob("*.jsonl*"))
    corpora = {
        path.name.split(".")[0]: [row for row in read_rows(path) if row.split == split]
        for path in paths
    }
    if not any(corpora.values()):
        raise RowError(f"No .jsonl or .jsonl.gz file has rows whose split is {split}.")
    return {name: rows for name, rows in corpora.items() if rows}


def corpus_lessons(corpora: Corpora) -> list[Lesson]:
    details = {row.id: row.label for row in corpora.get(DETAILS, ())}
    lessons = []
    for name, rows in corpora.items():
        own = []
        for row in rows if name != DETAILS else ():
            label, repeats = row.label, REPEATS.get(name, 1.0)
            if row.id in details:
                label, repeats = label.overlaid(details[row.id]), DETAILED_REPEATS
            elif name in PARTIAL_TARGETS:
                label = replace(label, targets=None)
            own.append(make_lesson(row.text, label, row.language, repeats))
        lessons += balance(own) if name in ONE_SIDED else own
    return [lesson for lesson in lessons if lesson.words]
