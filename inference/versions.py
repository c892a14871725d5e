"""Which model is live."""

from dataclasses import asdict
from functools import lru_cache

from django.conf import settings
from django.db import transaction

from inference.loading import load_scorer
from inference.models import Deployment, ModelVersion
from inference.scorer import Scorer
from inference.spec import STARTER, Spec, checksum


def live_version() -> ModelVersion:
    return Deployment.objects.filter(language="").select_related("version").latest("id").version


@lru_cache(maxsize=1)
def scorer_for(version: ModelVersion) -> Scorer:
    return load_scorer(version.folder, settings.MODEL_CACHE, settings.MODEL_DEVICE)


def install_starter() -> ModelVersion | None:
    """Put the shipped model live on a new site, or in place of an earlier release's.

    Returns it if it has just gone live.
    """
    files = checksum(STARTER)
    details = {"name": f"starter-{files[:8]}", "taxonomy": asdict(Spec.load(STARTER).taxonomy)}
    with transaction.atomic():
        starter, _ = ModelVersion.objects.get_or_create(
            checksum=files, is_starter=True, defaults=details
        )
        live = live_version() if Deployment.objects.exists() else None
        if live is None or (live.is_starter and live != starter):
            return Deployment.objects.create(version=starter).version
    return None
