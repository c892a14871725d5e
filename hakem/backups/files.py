"""The stored files: trained models, uploads and exports."""

import hashlib
import posixpath
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import IO, Any, cast
from zipfile import ZipFile

from django.core.files import File
from django.core.files.storage import default_storage

from hakem.backups.archive import file_entry
from inference.models import ModelVersion
from inference.spec import FILES
from inference.storage import stored_path
from moderation.exports.files import stored_name
from moderation.management.peers import MARK
from moderation.models import Export, Import


def needed_files() -> set[str]:
    """Those that rows refer to."""
    trained = ModelVersion.objects.filter(is_starter=False).values_list("checksum", flat=True)
    ready = Export.objects.filter(state=Export.State.READY).values_list("token", flat=True)
    uploads = Import.objects.exclude(upload="").values_list("upload", flat=True)
    models = (stored_path(checksum, name) for checksum in trained for name in FILES)
    return {*models, *map(stored_name, ready), *uploads}


def pack_files(archive: ZipFile) -> list[str]:
    """Returns their names. One that is deleted meanwhile is left out."""
    packed = []
    for name in _walk(""):
        if name == MARK:  # it names this storage, and no other may share it
            continue
        try:
            source = default_storage.open(name)
        except FileNotFoundError:
            continue
        with source, archive.open(file_entry(name), "w", force_zip64=True) as target:
            shutil.copyfileobj(source, target)
        packed.append(name)
    return packed


def unpack_files(archive: ZipFile, names: Iterable[str], undo: ExitStack) -> None:
    """A site that moves to another database may have them already."""
    for name in names:
        if not default_storage.exists(name):
            undo.callback(default_storage.delete, name)
        elif _digest(default_storage.open(name)) == _digest(archive.open(file_entry(name))):
            continue
        # The storage would otherwise choose another name.
        default_storage.delete(name)
        with archive.open(file_entry(name)) as source:
            default_storage.save(name, File(source, name))


def _walk(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (posixpath.join(folder, name) for name in sorted(files))
        for name in sorted(folders):
            yield from _walk(posixpath.join(folder, name))


def _digest(file: IO[bytes]) -> bytes:
    with file:
        return hashlib.file_digest(cast(Any, file), "sha256").digest()
