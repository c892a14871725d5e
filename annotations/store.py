"""Keep training labels."""

from typing import Any

from annotations.digests import copy_digest, digest
from annotations.label import Label
from annotations.models import Example, StoredLabel


def store_label(text: str, language: str, label: Label, **provenance: Any) -> StoredLabel:
    """The label starts as a vote."""
    copies = copy_digest(text)
    example, _ = Example.objects.get_or_create(
        digest=digest(text),
        defaults={
            "text": text,
            "copy_digest": copies,
            "language": language,
            "split": _split(copies),
        },
    )
    return StoredLabel.objects.create(example=example, value=label.to_json(), **provenance)


def _split(copies: str) -> str:
    return {0: Example.Split.TEST, 1: Example.Split.DEV}.get(
        int(copies, 16) % 10, Example.Split.TRAIN
    )
