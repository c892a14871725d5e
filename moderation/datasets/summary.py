"""A dataset's class balance, and what changed since the one before it."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet

from annotations.label import TERM_FIELDS, Label
from annotations.models import Dataset, DatasetEntry, StoredLabel
from annotations.schemes import partial_verdict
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
        balance["verdict"][partial_verdict(Label.from_json(value)) or UNKNOWN][split] += 1
        balance["language"][language][split] += 1
        for kind in TERM_FIELDS:
            for key in value.get(kind) or ():
                balance[kind][key][split] += 1
    return balance


def _changes(old: Dataset, new: Dataset) -> dict[str, int]:
    in_old = settled_entries(old).filter(label=OuterRef("label"))
    kept = settled_entries(new).filter(Exists(in_old))
    shared, relabelled = kept.count(), _with_another_label(new, old)
    return {
        "added": settled_entries(new).count() - shared - relabelled,
        "relabelled": relabelled,
        "removed": settled_entries(old).count() - shared - _with_another_label(old, new),
        "moved": kept.filter(~Exists(in_old.filter(split=OuterRef("split")))).count(),
    }


def _with_another_label(one: Dataset, other: Dataset) -> int:
    """How many of one's labels the other lacks, while it has a different label for that post."""
    own, theirs = _only_in(one, other), _only_in(other, one)
    here = own.filter(MADE_HERE, Exists(theirs.filter(MADE_HERE, **SAME_POST)))
    # An imported id means something only together with its text.
    same_row = theirs.filter(~MADE_HERE, example=OuterRef("example"), origin=OuterRef("origin"))
    return here.count() + own.filter(~MADE_HERE, Exists(same_row)).count()


def _only_in(one: Dataset, other: Dataset) -> QuerySet[StoredLabel]:
    in_one, in_other = (settled_entries(d).filter(label=OuterRef("pk")) for d in (one, other))
    return StoredLabel.objects.filter(Exists(in_one), ~Exists(in_other))
