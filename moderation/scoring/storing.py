"""Give revisions their predictions, and triage them."""

from collections.abc import Collection, Sequence

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotations.database.prepared import Update, prepared, prepared_update
from annotations.database.rows import insert, new
from inference import decoding
from inference.models import ModelVersion
from inference.versions import serving
from moderation.models import Prediction, Revision, Task
from moderation.review.locks import hold_tasks
from moderation.triage.sorting import triage
from moderation.webhooks.outbox import announce_scores

Scored = tuple[Revision, decoding.Prediction, ModelVersion]


def attach(scored: Sequence[Scored]) -> None:
    """Under the lock on the controls. After a rollback, a revision gets its old one back."""
    now = timezone.now()
    rows = (
        new(Prediction, revision=revision, version=version, value=made.to_json(), created_at=now)
        for revision, made, version in scored
    )
    ids = _tasks_of([revision.pk for revision, *_ in scored])
    # First, or it would deadlock: a decision holds these, and its insert waits for the revision.
    hold_tasks(ids)
    insert(rows, or_find_by=["revision", "version"])
    for version in {version.pk for *_, version in scored}:
        _point_at(version, [revision.pk for revision, _, each in scored if each.pk == version])
    if first := [revision.pk for revision, *_ in scored if not revision.prediction_id]:
        announce_scores(first)
    if len(first) < len(scored):
        Task.objects.filter(pk__in=ids).update(subjects="")
    triage(ids)
    # A promotion takes the same lock, so none slips in unseen.
    live = serving()
    if behind := [revision for revision, _, each in scored if each != live[revision.language]]:
        Task.of_posts.filter(revision__in=behind).update(outdated=True)


@prepared_update
def _point_at(version: int, revisions: Collection[int]) -> Update:
    made = Subquery(
        Prediction.objects.filter(version=version, revision=OuterRef("pk")).values("id")
    )
    values = {"state": Revision.State.SCORED, "lease_token": None, "prediction": made}
    return Revision.objects.filter(pk__in=revisions), values


@prepared
def _tasks_of(revisions: Collection[int]) -> QuerySet[Task, int]:
    return Task.of_posts.filter(revision__in=revisions).values_list("id", flat=True)
