"""Uploads hold posts' text, so none outlives its import."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from annotations.reading.errors import ReadError
from annotations.reading.options import Options
from annotations.reading.reader import Reader
from moderation.imports.jobs import UNFINISHED, end_import
from moderation.models import Import, User
from moderation.models.imports import UPLOADS

ABANDONED_AFTER = timedelta(days=1)
MOST_BYTES_SEARCHED, MOST_ROWS_SEARCHED = 5 * 2**20, 20_000


def discard_previews(texts: Collection[str], *, by: User | None = None) -> None:
    """Those that may hold an erased text. A running import skips it, and then deletes its file."""
    for job in Import.objects.filter(state=Import.State.DRAFT).exclude(upload=""):
        if _may_hold(job, texts):
            end_import(job, Import.State.CANCELLED, by=by)


def _may_hold(job: Import, texts: Collection[str]) -> bool:
    """So may a file that is too long to search within a request, or that cannot be read."""
    try:
        if job.upload.size > MOST_BYTES_SEARCHED:
            return True
        with job.upload.open("rb") as file:
            return any(
                number > MOST_ROWS_SEARCHED
                or record.fault
                or any(isinstance(cell, str) and cell in texts for cell in record.cells.values())
                for number, record in enumerate(Reader(file, Options()).records, 1)
            )
    except ReadError, FileNotFoundError:
        return True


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
