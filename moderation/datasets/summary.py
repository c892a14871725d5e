"""A dataset's class balance, and what changed since the one before it."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet

from annotations.label import TERM_FIELDS, Label
from annotations.models import Dataset, DatasetEntry, StoredLabel
from moderation.datasets.selection import MADE_HERE, SAME_POST

UNKNOWN = "unknown"


def summary_of(dataset: Dataset) -> dict[str, Any]:
    """Counted once, and apart from the freezing, which holds a write lock."""
    if dataset.summary is None:
        previous = previous_version(dataset)
        dataset.summary = {
            "labels": settled_entries(dataset).count(),
            "votes": dataset.entries.filter(state=StoredLabel.State.VOTE).count(),
            "balance": _balance(dataset),
            "changes": previous and _changes(previous, dataset),
        }
        dataset.save(update_fields=["summary"])
    summary: dict[str, Any] = dataset.summary
    return summary


def previous_version(dataset: Dataset) -> Dataset | None:
    """A first version follows the last dataset of any name, as "March" follows "February"."""
    earlier = Dataset.objects.filter(pk__lt=dataset.pk).order_by("id")
    return earlier.filter(name=dataset.name).last() or earlier.last()


def settled_entries(dataset: Dataset) -> QuerySet[DatasetEntry]:
    return dataset.entries.filter(state=StoredLabel.State.SETTLED)


def erased_counts() -> dict[int, int]:
    """By dataset."""
    erased = DatasetEntry.objects.filter(label=None, state=StoredLabel.State.SETTLED)
    return dict(erased.values_list("dataset").annotate(Count("id")))


def _balance(dataset: Dataset) -> dict[str, dict[str, Counter[str]]]:
    """By what is counted, then its value, then the split."""
    balance: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    entries = settled_entries(dataset).exclude(label=None)
    rows = entries.values_list("split", "language", "label__value")
    for split, language, value in rows.iterator(2000):
        balance["verdict"][Label.from_json(value).verdict or UNKNOWN][split] += 1
        balance["language"][language][split] += 1
        for kind in TERM_FIELDS:
            for key in value.get(kind) or ():
                balance[kind][key][split] += 1
    return balance


def _changes(old: Dataset, new: Dataset) -> dict[str, int]:
    def entry_in(dataset: Dataset) -> QuerySet[DatasetEntry]:
        return settled_entries(dataset).filter(label=OuterRef("pk"))

    before = StoredLabel.objects.filter(Exists(entry_in(old)))
    after = StoredLabel.objects.filter(Exists(entry_in(new)))
    kept = after & before
    replaced = Exists(before.filter(MADE_HERE, **SAME_POST))
    relabelled = after.filter(MADE_HERE, ~Exists(entry_in(old)), replaced).count()
    shared = kept.count() + relabelled
    in_old = settled_entries(old).filter(label=OuterRef("label")).exclude(split=OuterRef("split"))
    return {
        "added": settled_entries(new).count() - shared,
        "relabelled": relabelled,
        "removed": settled_entries(old).count() - shared,
        "moved": settled_entries(new).filter(Exists(in_old)).count(),
    }
