"""Read many rows in short queries. SQLite cannot write progress under a cursor that is open."""

from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Model, QuerySet

BATCH = 500


def ids_of(rows: QuerySet[Any]) -> Sequence[int]:
    """Eight bytes a row, for a list from one moment, however long the export then takes."""
    return array("q", rows.order_by("id").values_list("id", flat=True).iterator(10_000))


def batches(model: type[Model], ids: Sequence[int]) -> Iterator[QuerySet[Any]]:
    for start in range(0, len(ids), BATCH):
        yield model._default_manager.filter(pk__in=list(ids[start : start + BATCH])).order_by("id")
