"""The live models, inside the web process."""

import os
import sys
from collections.abc import Sequence

from inference.decoding import Prediction
from inference.loaded import scorers_for
from inference.models import ModelVersion
from inference.scorer import Scorer, score_by_language
from inference.versions import Serving, serving
from moderation.outages import ModelAwayError

# Someone is waiting, so one text is spread over a few cores. The scores stay the same.
THREADS = min(4, len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1)

Loaded = tuple[Serving, dict[str, Scorer]]

_kept: Loaded | None = None


def score_on_cpu(
    texts: Sequence[str], languages: Sequence[str]
) -> list[tuple[ModelVersion, Prediction]]:
    """Even beside a GPU, since that would bring torch into every web process."""
    versions, scorers = _kept or _load()
    predictions = score_by_language(scorers, texts, languages)
    return list(zip(map(versions.__getitem__, languages), predictions, strict=True))


def keep_live() -> None:
    """Until this returns, requests go on with the versions that it kept the last time."""
    global _kept
    _kept = _load()


def _load() -> Loaded:
    versions = serving()
    try:
        return versions, scorers_for(versions, "cpu", THREADS)
    except OSError as error:
        raise ModelAwayError(error) from error
