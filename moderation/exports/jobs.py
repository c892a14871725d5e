"""Ask for exports, and take them away."""

from collections.abc import Collection
from dataclasses import asdict
from datetime import datetime

from django.db import transaction
from django.db.models import Q

from annotations.models import Dataset, DatasetEntry
from moderation.exports.files import delete_unclaimed
from moderation.exports.options import Options
from moderation.models import Event, Export, User
from moderation.waking import wake


@transaction.atomic
def request_export(dataset: Dataset | None, options: Options, *, by: User) -> Export:
    transaction.on_commit(lambda: wake("build_exports"))
    export = Export.objects.create(dataset=dataset, options=asdict(options), user=by)
    log_export(dataset, options, by=by, export=export.pk)
    return export


def log_export(
    dataset: Dataset | None, options: Options, *, by: User | None, **details: object
) -> None:
    details |= asdict(options) | {"dataset": dataset and dataset.pk}
    Event.objects.create(kind=Event.Kind.EXPORTED, user=by, details=details)


def log_download(export: Export, *, by: User) -> None:
    Event.objects.create(kind=Event.Kind.EXPORT_DOWNLOADED, user=by, details={"export": export.pk})


@transaction.atomic
def delete_export(export: Export, *, by: User) -> None:
    Event.objects.create(kind=Event.Kind.EXPORT_DELETED, user=by, details={"export": export.pk})
    export.delete()
    transaction.on_commit(delete_unclaimed)


def discard_exports(labels: Collection[int], *, since: datetime) -> None:
    """Those that may hold these labels, or a prediction for a post that came after `since`.

    A running one stops. Those still waiting have read nothing yet, so they go ahead.
    """
    holding = Q(dataset__in=DatasetEntry.objects.filter(label__in=labels).values("dataset"))
    holding |= Q(options__predictions=True, leased_until__gte=since)
    holding |= Q(dataset=None) if labels else Q()
    started = Export.objects.filter(holding, state__in=(Export.State.RUNNING, Export.State.READY))
    if started.update(state=Export.State.DISCARDED, token=None):
        transaction.on_commit(delete_unclaimed)
