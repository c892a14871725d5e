"""Keep labels from a file, once each however often the file is imported."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from django.db import transaction

from annotations.database.rows import insert, new
from annotations.label import Label
from annotations.models import StoredLabel
from annotations.splits import real_among
from annotations.store import store_examples

Outcome = Literal["created", "edited", "unchanged"]

SETTLED, SUPERSEDED = StoredLabel.State.SETTLED, StoredLabel.State.SUPERSEDED
IMPORTED = StoredLabel.Method.IMPORTED


@dataclass(frozen=True)
class ImportedLabel:
    text: str
    language: str
    label: Label
    origin: str
    by_model: bool
    id: str = ""
    split: str = ""
    labeller: str = ""
    synthetic: bool = False


@transaction.atomic
def store_imported(rows: Sequence[ImportedLabel], *, since: datetime) -> list[Outcome]:
    """A row replaces what an import before `since` said of the same origin, id and text.

    A synthetic row that copies a real text is left out, and has no outcome.
    """
    written = [row.text for row in rows if row.synthetic]
    real = real_among(written, besides=(row.text for row in rows if not row.synthetic))
    rows = [row for row in rows if not (row.synthetic and row.text in real)]
    examples = store_examples(
        {row.text: row.language for row in rows},
        stated=[(row.text, row.split) for row in rows if row.split],
        synthetic=[row.text for row in rows if row.synthetic],
    )
    stored = defaultdict(list)
    known = StoredLabel.objects.filter(example__in=examples.values()).defer("predicted")
    for each in known.exclude(state=StoredLabel.State.VOTE):
        stored[each.example_id, each.reference, each.by_model].append(each)
    keys = [(examples[row.text], row.id, row.by_model) for row in rows]
    given, values = [row.label.to_json() for row in rows], defaultdict(list)
    for key, value in zip(keys, given, strict=True):
        values[key].append(value)

    outcomes: list[Outcome] = []
    fresh, changed = [], []
    for key, row, value in zip(keys, rows, given, strict=True):
        # Whatever its origin, so that a renamed file brings no duplicates.
        same = next((each for each in stored[key] if each.value == value), None)
        if same and (same.state == SETTLED or not _is_from(same, row.origin)):
            outcomes.append("unchanged")
            continue
        replaced = [
            each
            for each in stored[key]
            if _is_from(each, row.origin)
            and each.state == SETTLED
            and each.created_at < since
            and each.value not in values[key]
        ]
        for each in replaced:
            each.state = SUPERSEDED
        changed += replaced
        if same:
            same.state = SETTLED
            changed.append(same)
        else:
            fresh.append(_label(row, value, examples[row.text]))
            stored[key].append(fresh[-1])
        outcomes.append("edited" if replaced or same else "created")
    for state in (SETTLED, SUPERSEDED):
        ids = [each.pk for each in changed if each.state == state]
        StoredLabel.objects.filter(pk__in=ids).update(state=state)
    insert(fresh)
    return outcomes


def _is_from(label: StoredLabel, origin: str) -> bool:
    """A file never replaces or revives what this site's own people decided."""
    return label.method == IMPORTED and label.origin == origin


def _label(row: ImportedLabel, value: dict[str, Any], example: int) -> StoredLabel:
    return new(
        StoredLabel,
        example_id=example,
        value=value,
        state=SETTLED,
        method=IMPORTED,
        by_model=row.by_model,
        labeller=row.labeller,
        origin=row.origin,
        reference=row.id,
    )
