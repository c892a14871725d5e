"""Freeze the labels as they stand."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, connection, transaction
from django.db.models import BooleanField, ExpressionWrapper, Max, QuerySet, Value
from django.utils.translation import gettext as _

from annotations.models import Dataset, DatasetEntry, Example, StoredLabel
from moderation.datasets.filters import ONLY, Filters
from moderation.datasets.selection import current_labels, terms_in_use, votes_behind
from moderation.datasets.statistics import refresh_statistics
from moderation.models import Event, User


@transaction.atomic
def freeze(name: str, filters: Filters, *, by: User | None) -> Dataset:
    """The first or the next version of that name. Raises ValidationError."""
    dataset = Dataset(name=name.strip(), filters=filters.to_json(), terms=terms_in_use())
    dataset.created_by = by.username if by else ""
    dataset.clean_fields(exclude={"version", "filters", "summary"})
    versions = Dataset.objects.filter(name=dataset.name)
    dataset.version = versions.aggregate(last=Max("version", default=0))["last"] + 1
    try:
        dataset.save()
    except IntegrityError as error:
        raise ValidationError(_("Someone has just frozen this dataset.")) from error
    refresh_statistics(Example, StoredLabel)
    if not (count := _enter(dataset, current_labels(filters))):
        raise ValidationError(_("No label matches these filters."))
    refresh_statistics(DatasetEntry)
    # Even if no export asks for the votes, the card's agreement is worked out from them.
    _enter(dataset, votes_behind(dataset.labels.all()))
    details = {"dataset": dataset.pk, "labels": count}
    Event.objects.create(kind=Event.Kind.DATASET_FROZEN, user=by, details=details)
    return dataset


def _enter(dataset: Dataset, labels: QuerySet[StoredLabel]) -> int:
    """One statement, so that it sees one moment, and moderators wait only briefly for SQLite."""
    rows = labels.annotate(
        dataset_id=Value(dataset.pk), audited=ExpressionWrapper(ONLY["audited"], BooleanField())
    )
    sources = {
        **{name: name for name in ("dataset_id", "state", "unanimous", "audited")},
        "label_id": "id",
        "split": "example__split",
        "language": "example__language",
    }
    select, parameters = rows.order_by("id").values_list(*sources.values()).query.sql_with_params()
    table, names = DatasetEntry._meta.db_table, ", ".join(sources)
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {table} ({names}) {select}", parameters)
        return int(cursor.rowcount)
