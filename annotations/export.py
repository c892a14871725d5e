"""Settled labels as JSON Lines, in flat memory."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from annotations.models import StoredLabel

# JSON allows these raw, but some readers take them for the end of a line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def settled_labels() -> QuerySet[StoredLabel]:
    return StoredLabel.objects.filter(state=StoredLabel.State.SETTLED)


def jsonl_lines() -> Iterator[bytes]:
    for label in settled_labels().select_related("example").order_by("id").iterator(500):
        row = {
            "id": label.reference,
            "text": label.example.text,
            "language": label.example.language,
            "split": label.example.split,
            **label.value,
            "origin": label.origin,
            "method": label.method,
            "labeller": label.labeller,
            "by_model": label.by_model,
            "labelled_at": label.created_at.isoformat(),
            "model_version": label.model_version or None,
            "prediction": label.predicted,
        }
        yield json.dumps(row, ensure_ascii=False).translate(_LINE_BREAKS).encode() + b"\n"
