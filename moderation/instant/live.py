"""The live model, inside the web process."""

import os
import sys
from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

from django.conf import settings

from inference.decoding import Prediction
from inference.loading import load_scorer
from inference.models import ModelVersion
from inference.scorer import Scorer
from inference.versions import live_version

# Someone is waiting, so one text is spread over a few cores. The scores stay the same.
THREADS = min(4, len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1)

_loading = Lock()


def score_on_cpu(
    texts: Sequence[str], languages: Sequence[str]
) -> list[tuple[ModelVersion, Prediction]]:
    """Even beside a GPU, since that would bring torch into every web process."""
    version = live_version()
    with _loading:
        scorer = _scorer(version)
    return [(version, prediction) for prediction in scorer.score(texts)]


@lru_cache(maxsize=1)
def _scorer(version: ModelVersion) -> Scorer:
    return load_scorer(version.folder, settings.MODEL_CACHE, "cpu", THREADS)
