"""Uploads hold posts' text, so none outlives its import."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from moderation.imports.jobs import UNFINISHED, end_import
from moderation.models import Import, User
from moderation.models.imports import UPLOADS

ABANDONED_AFTER = timedelta(days=1)


def discard_uploads(*, by: User | None = None) -> int:
    """For erasure, since any upload may hold the post. Returns how many imports it cancelled."""
    jobs = list(Import.objects.filter(state__in=UNFINISHED).exclude(upload=""))
    for job in jobs:
        end_import(job, Import.State.CANCELLED, by=by)
    _delete_strays(timezone.now())
    return len(jobs)


def discard_abandoned() -> None:
    """Previews that nobody came back to, and imports whose command was killed."""
    before = timezone.now() - ABANDONED_AFTER
    idle = Import.objects.filter(state__in=UNFINISHED, updated_at__lt=before)
    for job in idle.filter(state=Import.State.DRAFT) | idle.filter(upload=""):
        end_import(job, Import.State.CANCELLED)
    _delete_strays(before)


def _delete_strays(before: datetime) -> None:
    """A crash may leave a file whose import has ended, or was never saved."""
    try:
        names = {f"{UPLOADS}/{name}" for name in default_storage.listdir(UPLOADS)[1]}
    except FileNotFoundError:
        return
    for name in names.difference(
        Import.objects.exclude(upload="").values_list("upload", flat=True)
    ):
        with suppress(FileNotFoundError):
            if default_storage.get_modified_time(name) <= before:
                default_storage.delete(name)
