"""Which languages a run is for, and which version it continues from."""

from collections import Counter
from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db.models import Count
from django.utils.translation import gettext_lazy as _

from annotations.language import LANGUAGES
from annotations.models import Dataset
from inference.models import ModelVersion
from inference.versions import serving
from moderation.training.labels import entries

FEWEST_LESSONS = 30
NO_LABELS = _("There are no training labels in these languages yet.")


def choose_scope(dataset: Dataset, asked: Collection[str]) -> tuple[list[str], ModelVersion]:
    """Unless asked, a language with hardly any labels keeps its version, as it could only lose.

    Raises ValidationError.
    """
    own = entries(dataset, "train", asked or LANGUAGES).order_by().values_list("language")
    if not (counts := Counter(dict(own.annotate(Count("id"))))):
        raise ValidationError(NO_LABELS)
    versions = serving()
    encoders = {language: _encoder_of(version) for language, version in versions.items()}
    [(main, _count)] = counts.most_common(1)
    wanted = asked or [main, *(name for name, n in counts.items() if n >= FEWEST_LESSONS)]
    scope = [name for name in LANGUAGES if name in wanted and encoders[name] == encoders[main]]
    if len(scope) < len(set(asked)):
        raise ValidationError(_("These languages have different encoders. Train them apart."))
    return scope, max(
        (versions[name] for name in scope), key=lambda each: (not each.is_starter, each.pk)
    )


def _encoder_of(version: ModelVersion) -> int | None:
    """The run that brought in its encoder, or None for the starter's."""
    while run := version.runs.exclude(base=version).order_by("id").first():
        if run.encoder:
            return run.pk
        version = run.base
    return None
