"""Build the exports that were asked for. Whoever holds an export's token may finish it."""

import logging
import shutil
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotations.formats.catalogue import FORMATS
from moderation.datasets.filters import Filters
from moderation.exports.files import delete_unclaimed, download_stem, stored_name, workshop
from moderation.exports.options import Options
from moderation.exports.writing import files_under, write_export
from moderation.models import Export

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=60)
MOST_ATTEMPTS = 3
CHUNK_BYTES = 8 * 2**20


class LeaseLostError(Exception):
    pass


def build_waiting() -> None:
    while export := lease_export():
        build(export)


def lease_export() -> Export | None:
    """The oldest that waits, or whose worker died."""
    dead = Q(state=Export.State.RUNNING, leased_until__lt=timezone.now())
    due = Export.objects.filter(Q(state=Export.State.WAITING) | dead).order_by("id")
    # Asked every few seconds, so it takes the write lock only when there is work.
    if not due.exists():
        return None
    with transaction.atomic():
        due.filter(attempts__gte=MOST_ATTEMPTS).update(state=Export.State.FAILED, token=None)
        if export := due.select_for_update(skip_locked=True).first():
            export.state, export.token, export.rows_done = Export.State.RUNNING, uuid4(), 0
            export.attempts += 1
            export.leased_until = timezone.now() + LEASE
            export.save()
    delete_unclaimed()
    return export


def build(export: Export) -> None:
    held = Export.objects.filter(pk=export.pk, token=export.token)

    def report(**fields: Any) -> None:
        if not held.update(leased_until=timezone.now() + LEASE, **fields):
            raise LeaseLostError

    folder = workshop() / str(export.token)
    try:
        _build_in(folder, export, report)
    except Exception:
        # One that was stopped may also fail on its files, which have gone.
        if held.update(state=Export.State.FAILED, token=None):
            log.exception("Export %s failed.", export.pk)
        default_storage.delete(stored_name(export.token))
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _build_in(folder: Path, export: Export, report: Callable[..., None]) -> None:
    options, contents = Options(**export.options), folder / "contents"
    contents.mkdir(parents=True)
    card = write_export(
        export.dataset or Filters(),
        options,
        contents / f"{download_stem(export)}{FORMATS[options.format].suffix}",
        lambda done, rows: report(rows_done=done, rows=rows),
    )
    archive = folder / "export.zip"
    _pack(contents, archive, report)
    with archive.open("rb") as file:
        default_storage.save(stored_name(export.token), File(file))
    report(
        state=Export.State.READY,
        size=default_storage.size(stored_name(export.token)),
        checksum=card.tally.checksum,
        left_out=card.output.left_out.total(),
    )


def _pack(folder: Path, archive: Path, keep_lease: Callable[[], None]) -> None:
    with ZipFile(archive, "w") as packed:
        for path in files_under(folder):
            # With the default date, the same files make the same archive.
            entry = ZipInfo(path.relative_to(folder).as_posix())
            entry.compress_type, entry.file_size = ZIP_DEFLATED, path.stat().st_size
            with path.open("rb") as source, packed.open(entry, "w") as target:
                while chunk := source.read(CHUNK_BYTES):
                    target.write(chunk)
                    keep_lease()
