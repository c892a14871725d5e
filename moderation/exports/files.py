"""Where exports lie, finished and unfinished. Each is named by its lease's token."""

import shutil
from contextlib import suppress
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils.text import slugify

from moderation.models import Export

FOLDER = "exports"


def stored_name(token: UUID | None) -> str:
    return f"{FOLDER}/{token}.zip"


def workshop() -> Path:
    """In the data folder, so that what a crash leaves is private and can be found."""
    return Path(settings.DATA_DIR) / "unfinished-exports"


def download_stem(export: Export) -> str:
    if not (dataset := export.dataset):
        return f"hakem-labels-{export.created_at:%Y-%m-%d}"
    # Short enough for a file name's 255 bytes in any script.
    return f"{slugify(dataset.name, allow_unicode=True)[:50] or 'dataset'}-v{dataset.version}"


def delete_unclaimed() -> None:
    # Listed before the tokens are read, so that an export which starts meanwhile keeps its files.
    stored: list[str] = []
    with suppress(FileNotFoundError):
        stored = default_storage.listdir(FOLDER)[1]
    unfinished = list(workshop().glob("*"))
    claims = dict(Export.objects.exclude(token=None).values_list("token", "state"))
    states = {str(token): state for token, state in claims.items()}
    for name in stored:
        if name.removesuffix(".zip") not in states:
            default_storage.delete(f"{FOLDER}/{name}")
    for folder in unfinished:
        if states.get(folder.name) != Export.State.RUNNING:
            shutil.rmtree(folder, ignore_errors=True)
