"""A version's files lie in Django's storage, and each machine keeps a copy to run."""

import shutil
from dataclasses import asdict
from functools import partial
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from inference.cache import cached
from inference.models import ModelVersion
from inference.runtimes.graphs import delete_graph
from inference.spec import FILES, STARTER, Spec, checksum


class DamagedModelError(OSError):
    pass


def store_version(folder: Path, title: str) -> ModelVersion:
    """The files go first, so that no version is ever without them."""
    files = checksum(folder)
    if known := ModelVersion.objects.filter(checksum=files).first():
        return known
    for name in FILES:
        # What a crash left would otherwise make the storage choose another name.
        default_storage.delete(stored_path(files, name))
        with (folder / name).open("rb") as file:
            default_storage.save(stored_path(files, name), File(file))
    return ModelVersion.objects.create(checksum=files, **describe(folder, title, files))


def describe(folder: Path, title: str, files: str) -> dict[str, object]:
    return {"name": f"{title}-{files[:8]}", "taxonomy": asdict(Spec.load(folder).taxonomy)}


def folder_of(version: ModelVersion) -> Path:
    """Raises DamagedModelError."""
    if version.is_starter:
        return STARTER
    return cached(_copies() / version.checksum, "model", FILES, partial(_fetch, version))


def delete_files(files: str) -> None:
    """By their checksum: from the storage, and from this machine."""
    for name in FILES:
        default_storage.delete(stored_path(files, name))
    shutil.rmtree(_copies() / files, ignore_errors=True)
    delete_graph(files, Path(settings.MODEL_CACHE))


def _fetch(version: ModelVersion, folder: Path) -> None:
    for name in FILES:
        if not default_storage.exists(stored := stored_path(version.checksum, name)):
            raise DamagedModelError(f"The model {version} lacks {stored} in the file storage.")
        with default_storage.open(stored) as source, (folder / name).open("wb") as copy:
            shutil.copyfileobj(source, copy)
    if checksum(folder) != version.checksum:
        raise DamagedModelError(f"The stored files of the model {version} are damaged.")


def stored_path(files: str, name: str) -> str:
    return f"models/{files}/{name}"


def _copies() -> Path:
    return Path(settings.MODEL_CACHE) / "models"
