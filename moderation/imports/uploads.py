"""Uploads hold posts' text, so none outlives its import."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice

from django.core.files.storage import default_storage
from django.utils import timezone

from annotations.reading.errors import ReadError
from annotations.reading.options import Options
from annotations.reading.reader import Reader
from moderation.imports.jobs import UNFINISHED, end_import
from moderation.models import Import, User
from moderation.models.imports import UPLOADS

ABANDONED_AFTER = timedelta(days=1)
BEING_SAVED = timedelta(minutes=5)
MOST_BYTES_SEARCHED, MOST_ROWS_SEARCHED = 5 * 2**20, 20_000


def discard_uploads(texts: Collection[str], *, by: User | None = None) -> None:
    """Those that hold an erased text.

    If a file cannot be searched, its preview goes too. A running import deletes it when it ends.
    """
    for job in Import.objects.filter(state__in=UNFINISHED).exclude(upload=""):
        found = _holds(job, texts)
        if found or (found is None and job.state == Import.State.DRAFT):
            end_import(job, Import.State.CANCELLED, by=by)
    _delete_strays(timezone.now() - BEING_SAVED)


def _holds(job: Import, texts: Collection[str]) -> bool | None:
    """None if it is too long to search within a request, or cannot be read."""
    try:
        if job.upload.size > MOST_BYTES_SEARCHED:
            return None
        with job.upload.open("rb") as file:
            records = Reader(file, Options(**job.options)).records
            is_whole = True
            for record in islice(records, MOST_ROWS_SEARCHED):
                if any(isinstance(cell, str) and cell in texts for cell in record.cells.values()):
                    return True
                is_whole &= not record.fault
            return False if is_whole and next(records, None) is None else None
    except (ReadError, FileNotFoundError):
        return None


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
