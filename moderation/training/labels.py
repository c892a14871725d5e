"""Which of a dataset's labels teach, and which judge."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from django.db.models import Q, QuerySet

from annotations.digests import copy_digest
from annotations.label import TERM_FIELDS, Label
from annotations.models import Dataset, DatasetEntry, StoredLabel, Term
from annotations.rows import Row
from inference.bundled import WRITTEN_IN, bundled_rows
from inference.evaluation.gate import FEWEST_LABELS
from inference.models import ModelVersion
from inference.training.lessons import Lesson, make_lesson
from moderation.models import Run

Method = StoredLabel.Method

# How often a label comes up in one pass. An accept may only repeat what the model had said.
WEIGHTS: dict[str, float] = {
    Method.BULK: 0.25,
    Method.ACCEPTED: 0.5,
    Method.IMPORTED: 1,
    Method.BLIND: 1,
    Method.CORRECTED: 1.5,
    Method.MAJORITY: 1.5,
    Method.ADJUDICATED: 2,
    Method.APPEALED: 2,
    Method.AUDITED: 2,
}
BY_MODEL = 0.5
MOST_LESSONS, MOST_DEV, MOST_TESTED = 200_000, 300, 2000

_UNSWAYED = Q(label__predicted__isnull=True)
# A language is tested on the first of these that has enough labels.
TIERS = {
    "blind": _UNSWAYED & ~Q(label__method=Method.IMPORTED),
    "unswayed": _UNSWAYED,
    "all": Q(),
}


def entries(dataset: Dataset, split: str, languages: Collection[str]) -> QuerySet[DatasetEntry]:
    """The newest first."""
    own = dataset.entries.filter(
        state=StoredLabel.State.SETTLED, split=split, language__in=languages, label__isnull=False
    )
    return own.select_related("label__example").order_by("-label")


def lessons_of(run: Run) -> list[Lesson]:
    """Copies of a text are taught once, by the label that counts most."""
    terms = list(Term.objects.all())
    best: dict[tuple[str, bool], tuple[float, str, StoredLabel]] = {}
    for entry, label in _labelled(entries(run.dataset, "train", run.languages)[:MOST_LESSONS]):
        weight = WEIGHTS[Method.AUDITED if entry.audited else label.method]
        weight *= BY_MODEL if label.by_model else 1
        # A label that gives only spans adds to the verdict that another gives.
        key = label.example.copy_digest, label.value["offensive"] is None
        if weight > best.get(key, (0,))[0]:
            best[key] = weight, entry.language, label
    return [
        replace(
            make_lesson(label.example.text, Label.from_json(label.value), language, weight),
            unasked=frozenset((t.kind, t.key) for t in terms if t.created_at > label.created_at),
        )
        for weight, language, label in best.values()
    ]


def dev_rows(run: Run) -> list[Row]:
    return _rows(
        _by_people(entries(run.dataset, "dev", run.languages)), MOST_DEV, set(), [run.base]
    )


def testing_rows(
    run: Run, versions: Collection[ModelVersion]
) -> Iterator[tuple[str, str, list[Row]]]:
    """Each language, its tier, and texts that none of these versions has learnt from."""
    rehearsed = (row for split in ("train", "dev") for row in bundled_rows(split, WRITTEN_IN))
    seen = {copy_digest(row.text) for row in rehearsed}
    # A text can move to the test split after a version has trained on it.
    learnt = DatasetEntry.objects.filter(
        dataset__in=_datasets_behind(versions), label__example__split="test"
    ).exclude(split="test")
    seen |= set(learnt.values_list("label__example__copy_digest", flat=True))
    for language in run.languages:
        own = _by_people(entries(run.dataset, "test", [language]))
        tiers = (
            (name, _rows(own.filter(only), MOST_TESTED, seen, versions))
            for name, only in TIERS.items()
        )
        enough = (each for each in tiers if len(each[1]) >= FEWEST_LABELS or each[0] == "all")
        yield language, *next(enough)


def _datasets_behind(versions: Iterable[ModelVersion]) -> set[int]:
    datasets, met = set(), set()
    ahead = {version.pk for version in versions}
    while ahead:
        met |= ahead
        runs = list(Run.objects.filter(version__in=ahead).values_list("dataset", "base"))
        datasets |= {dataset for dataset, _ in runs}
        ahead = {base for _, base in runs} - met
    return datasets


def _by_people(own: QuerySet[DatasetEntry]) -> QuerySet[DatasetEntry]:
    """Nobody reads each post of a bulk decision, and a language model's draft must not judge."""
    unaided = own.filter(label__by_model=False, label__suggested=False)
    return unaided.exclude(label__method=Method.BULK)


def _rows(
    own: QuerySet[DatasetEntry], most: int, seen: set[str], versions: Collection[ModelVersion]
) -> list[Row]:
    """One for each text and its copies. A row's id is its label's."""
    rows: dict[str, Row] = {}
    for entry, label in _labelled(own):
        if (key := label.example.copy_digest) not in seen:
            row = Row(label.pk, label.example.text, _unswayed(label, versions), entry.language)
            rows.setdefault(key, row)
        if len(rows) == most:
            break
    return list(rows.values())


def _unswayed(label: StoredLabel, versions: Collection[ModelVersion]) -> Label:
    """Details that began as a model's draft would score that model against itself.

    So of such a label only the verdict judges, and any terms that some version could not draft.
    """
    value = Label.from_json(label.value)
    if label.predicted is None:
        return value
    beyond = {
        kind: keys
        for kind in TERM_FIELDS
        if (keys := getattr(value, kind))
        and any(not set(keys) <= set(version.taxonomy[kind]) for version in versions)
    }
    return Label(value.hate, value.offensive, **beyond)


def _labelled(own: QuerySet[DatasetEntry]) -> Iterator[tuple[DatasetEntry, StoredLabel]]:
    return ((entry, entry.label) for entry in own.iterator() if entry.label)
