"""Ask for exports, and take them away."""

from dataclasses import asdict

from django.db import transaction

from annotations.models import Dataset
from moderation.exports.files import delete_unclaimed
from moderation.exports.options import Options
from moderation.models import Event, Export, User


@transaction.atomic
def request_export(dataset: Dataset | None, options: Options, *, by: User) -> Export:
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


def discard_exports(*, only_predictions: bool = False) -> None:
    """Stop the running exports and delete every stored one. Call it once an erasure has committed.

    Those still waiting have read nothing yet, so they go ahead.
    """
    started = Export.objects.filter(state__in=(Export.State.RUNNING, Export.State.READY))
    if only_predictions:
        started = started.filter(options__predictions=True)
    started.update(state=Export.State.DISCARDED, token=None)
    delete_unclaimed()
