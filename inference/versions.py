"""Which version serves which language."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from annotations.database.prepared import prepared
from annotations.language import LANGUAGES
from inference.models import Deployment, ModelVersion
from inference.spec import STARTER, checksum
from inference.storage import describe

Serving = dict[str, ModelVersion]  # by language


@prepared
def _newest() -> QuerySet[Deployment]:
    newest = Deployment.objects.values("language").annotate(newest=Max("id")).values("newest")
    return Deployment.objects.filter(pk__in=newest).select_related("version")


def deployments() -> dict[str, Deployment]:
    found = {each.language: each for each in _newest()}
    return {language: found[language] for language in LANGUAGES if language in found}


def serving() -> Serving:
    return {language: each.version for language, each in deployments().items()}


def served_by(versions: Serving, language_field: str, version_field: str) -> Q:
    """A filter for the rows whose version is the one that serves their language."""
    pairs = ({language_field: name, version_field: each} for name, each in versions.items())
    return Q(*(Q(**pair) for pair in pairs), _connector=Q.OR)


def deploy(version: ModelVersion, languages: Collection[str]) -> None:
    before = deployments()
    Deployment.objects.bulk_create(
        Deployment(version=version, language=language, fallback=before.get(language))
        for language in languages
    )


def withdraw(version: ModelVersion) -> Serving:
    """Each of its languages goes back to the version before. Returns those."""
    restored = {}
    for language, own in deployments().items():
        if own.version == version and (earlier := own.fallback):
            # An earlier release's starter is no longer in the package.
            restored[language] = _starter() if earlier.version.is_starter else earlier.version
            Deployment.objects.create(
                version=restored[language], language=language, fallback=earlier.fallback
            )
    return restored


@transaction.atomic
def install_starter() -> ModelVersion | None:
    """Put the shipped model live on a new site, or in place of an earlier release's.

    Returns it if it has just gone live.
    """
    starter, live = _starter(), serving()
    rows = [
        Deployment(version=starter, language=language)
        for language in LANGUAGES
        if language not in live or (live[language].is_starter and live[language] != starter)
    ]
    return starter if Deployment.objects.bulk_create(rows) else None


def _starter() -> ModelVersion:
    files = checksum(STARTER)
    details = describe(STARTER, "starter", files)
    return ModelVersion.objects.get_or_create(checksum=files, is_starter=True, defaults=details)[0]
