"""Stored labels as records: those of a frozen dataset, or the current ones."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from annotations.formats.record import ERASED, Record
from annotations.label import Label
from annotations.models import DatasetEntry, StoredLabel
from moderation.exports.batches import batches

_NAMES = ("origin", "method", "labeller", "author", "queue", "collection", "model_version")
_FIELDS = (
    *(*_NAMES, "reference", "example__text", "example__synthetic"),
    *("value", "by_model", "predicted", "created_at"),
)


def frozen_records(entry_ids: Sequence[int]) -> Iterator[Record]:
    copied = ("state", "language", "split", "unanimous", "audited")
    for batch in batches(DatasetEntry, entry_ids):
        entries = list(batch.values("label", *copied))
        labels = _read(StoredLabel.objects.filter(pk__in=[each["label"] for each in entries]))
        for entry in entries:
            if label := labels.get(entry.pop("label")):
                yield _record(label, **entry)
            else:
                yield Record(state=ERASED, language=entry["language"], split=entry["split"])


def current_records(label_ids: Sequence[int], state: str) -> Iterator[Record]:
    changing = ("example__language", "example__split", "unanimous", "audited_at")
    for batch in batches(StoredLabel, label_ids):
        for label in _read(batch, *changing).values():
            yield _record(
                label,
                state=state,
                language=label["example__language"],
                split=label["example__split"],
                unanimous=label["unanimous"],
                audited=label["audited_at"] is not None,
            )


def _read(labels: QuerySet[Any], *more: str) -> dict[int, dict[str, Any]]:
    return {label["id"]: label for label in labels.values("id", *_FIELDS, *more)}


def _record(label: dict[str, Any], **standing: Any) -> Record:
    standing |= {name: label[name] or None for name in _NAMES}
    return Record(
        id=label["reference"] or None,
        text=label["example__text"],
        label=Label.from_json(label["value"]),
        by_model=label["by_model"],
        synthetic=label["example__synthetic"],
        labelled_at=label["created_at"].isoformat(),
        prediction=label["predicted"] and in_fixed_order(label["predicted"]),
        **standing,
    )


def in_fixed_order(prediction: dict[str, Any]) -> dict[str, Any]:
    """PostgreSQL reorders a JSON object's keys, and a move to it must not change a checksum."""
    scores = prediction.get("scores")
    ordered = scores and {name: scores.get(name) for name in ("hate", "offensive")}
    return Label.from_json(prediction).to_json() | {"scores": ordered}
