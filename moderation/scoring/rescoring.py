"""Score the waiting posts again when their language gets a new version, the riskiest first."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet

from inference.loaded import scorers_for
from inference.scorer import score_by_language
from inference.versions import Serving, serving
from moderation.models import Revision, Task
from moderation.scoring.storing import attach
from moderation.triage.controls import hold_controls

# Few, so that a new post never waits long behind them.
AT_ONCE = 48
UNDECIDED = (Task.State.WAITING, Task.State.LEASED)


def mark_outdated(languages: Collection[str]) -> None:
    for state in UNDECIDED:
        Task.of_posts.filter(state=state, language__in=languages).update(outdated=True)


def outdated() -> QuerySet[Task]:
    return Task.objects.filter(outdated=True).order_by("-risk", "id")


def rescore_some() -> bool:
    """False if there were none."""
    if not outdated().exists():
        return False
    versions = serving()
    scorers = scorers_for(versions)
    revisions = [
        each
        for each in _claim(versions)
        if each.prediction and each.prediction.version_id != versions[each.language].pk
    ]
    texts, languages = (
        [getattr(each, name) for each in revisions] for name in ("text", "language")
    )
    predictions = score_by_language(scorers, texts, languages)
    with transaction.atomic():
        hold_controls()
        wanted = set(_undecided([each.pk for each in revisions]).values_list("id", flat=True))
        attach(
            [
                (revision, prediction, versions[revision.language])
                for revision, prediction in zip(revisions, predictions, strict=True)
                if revision.pk in wanted
            ]
        )
    return True


@transaction.atomic
def _claim(versions: Serving) -> list[Revision]:
    """Each gets one try. If that fails it keeps its prediction, which no threshold acts on."""
    hold_controls()
    if serving() != versions:
        return []
    tasks = dict(outdated().values_list("id", "revision")[:AT_ONCE])
    Task.objects.filter(pk__in=tasks).update(outdated=False)
    return list(_undecided(tasks.values()).select_related("prediction").defer("folded"))


def _undecided(revisions: Collection[int]) -> QuerySet[Revision]:
    return Revision.objects.filter(
        pk__in=revisions,
        state=Revision.State.SCORED,
        tasks__subject=None,
        tasks__state__in=UNDECIDED,
    )
