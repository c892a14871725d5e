"""An import's changes of state."""

from dataclasses import asdict
from uuid import uuid4

import regex
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import get_language

from annotations.reading.errors import printable
from annotations.reading.options import Options
from moderation.models import Event, Import, User

UNFINISHED = (Import.State.DRAFT, Import.State.RUNNING)

_ENDINGS = regex.compile(r"(?i)(?<=.)(?:\.(?:csv|tsv|txt|xlsx|json|jsonl|ndjson))?(?:\.gz)?$")


def default_name(file_name: str) -> str:
    """For the source or the origin. Files number their rows alike, so they share neither."""
    return _ENDINGS.sub("", printable(file_name))[:100]


def accept_upload(file: UploadedFile[bytes], kind: str, *, by: User) -> Import:
    job = Import(kind=kind, name=printable(file.name or ""), user=by)
    job.upload.save(uuid4().hex, file)
    return job


def start_import(job: Import, options: Options) -> None:
    """`job` has its source, or its origin. Starting twice changes nothing."""
    Import.objects.filter(pk=job.pk, state=Import.State.DRAFT).update(
        state=Import.State.RUNNING,
        options=asdict(options),
        language=get_language() or "en",
        source=job.source,
        origin=job.origin,
        by_model=job.by_model,
        updated_at=timezone.now(),
    )
    job.refresh_from_db()


def end_import(job: Import, state: str, failure: str = "", *, by: User | None = None) -> None:
    """What is already stored stays. The upload goes, and so does an import that never started."""
    with transaction.atomic():
        ending = Import.objects.select_for_update().filter(pk=job.pk, state__in=UNFINISHED).first()
        if not ending:
            return
        upload = ending.upload.name
        if ending.state == Import.State.DRAFT:
            ending.delete()
        else:
            # The options go too, since they quote the file's label values.
            Import.objects.filter(pk=job.pk).update(
                state=state, failure=failure, upload="", options={}, updated_at=timezone.now()
            )
            details = {"import": job.pk, "kind": job.kind, "state": state, "source": job.source_id}
            Event.objects.create(
                kind=Event.Kind.IMPORTED, user=by or job.user, details=details | ending.counts
            )
    if upload:
        default_storage.delete(upload)
