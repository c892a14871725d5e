"""Work on uploads in slices, so that the other chores keep their turn."""

import logging
import time

from django.db import OperationalError
from django.db.models import F, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from annotations.reading.errors import ReadError
from annotations.reading.options import Options
from moderation.imports.jobs import end_import
from moderation.imports.rows import Rows
from moderation.imports.run import Run
from moderation.models import Import
from moderation.outages import outage_behind

log = logging.getLogger(__name__)

# The other chores are due every two seconds.
SLICE_SECONDS = 1.5
MAX_ATTEMPTS = 5

# Kept open between slices, since a CSV file or a sheet can only be read from its start.
_runs: dict[int, Run] = {}


def import_some() -> None:
    deadline = time.monotonic() + SLICE_SECONDS
    # The one that has waited longest goes first, so a small file need not wait for a large one.
    for job in _running().order_by("updated_at"):
        with translation.override(job.language):
            while _step(job) and time.monotonic() < deadline:
                pass
        if time.monotonic() >= deadline:
            break
    for ended in _runs.keys() - set(_running().values_list("id", flat=True)):
        _runs.pop(ended).rows.reader.file.close()


def _running() -> QuerySet[Import]:
    return Import.objects.filter(state=Import.State.RUNNING).exclude(upload="")


def _step(job: Import) -> bool:
    try:
        if job.pk not in _runs:
            _runs[job.pk] = _open(job)
        if _runs[job.pk].step():
            return True
        end_import(job, Import.State.DONE)
    except ReadError as error:
        end_import(job, Import.State.FAILED, error.cause(_))
    except Exception as error:
        if isinstance(error, OperationalError) or outage_behind(error):
            # The batch in hand is lost, so the file is opened again.
            if run := _runs.pop(job.pk, None):
                run.rows.reader.file.close()
            Import.objects.filter(pk=job.pk).update(attempts=0)  # the file is not to blame
            raise
        log.exception("Import %s failed.", job.pk)
        end_import(job, Import.State.FAILED, _("Something went wrong. The server's log says what."))
    return False


def _open(job: Import) -> Run:
    # Counted first, in case it is this file that kills the worker.
    tries = Import.objects.filter(pk=job.pk, attempts__lt=MAX_ATTEMPTS)
    if not tries.update(attempts=F("attempts") + 1):
        raise RuntimeError(f"The worker stopped {MAX_ATTEMPTS} times at the same row.")
    return Run(Rows(job, job.upload.storage.open(job.upload.name), Options(**job.options)))
