"""The versions that this process holds in memory."""

from threading import Lock

from django.conf import settings

from inference.loading import load_scorer
from inference.models import ModelVersion
from inference.scorer import Scorer
from inference.storage import DamagedModelError, folder_of
from inference.versions import Serving

_loaded: dict[tuple[str, str], Scorer] = {}  # by checksum and device
_loading = Lock()


def scorers_for(
    versions: Serving, device: str | None = None, threads: int = 1
) -> dict[str, Scorer]:
    """By language. Each is loaded once, and let go when it is no longer asked for."""
    device = device or settings.MODEL_DEVICE
    wanted = {(each.checksum, device): each for each in versions.values()}
    with _loading:
        for key in _loaded.keys() - wanted.keys():
            del _loaded[key]
        for key in wanted.keys() - _loaded.keys():
            _loaded[key] = load_version(wanted[key], device, threads)
        return {language: _loaded[each.checksum, device] for language, each in versions.items()}


def unload() -> None:
    with _loading:
        _loaded.clear()


def load_version(version: ModelVersion, device: str, threads: int = 1) -> Scorer:
    folder = folder_of(version)
    # A copy has just been checked against its checksum, and the package's starter has not.
    files = "" if version.is_starter else version.checksum
    try:
        return load_scorer(folder, settings.MODEL_CACHE, device, threads, files)
    except OSError:
        raise
    except Exception as error:
        # Each library that reads a part of the model has its own error for a damaged file.
        raise DamagedModelError(f"The model {version} cannot be loaded: {error}") from error
