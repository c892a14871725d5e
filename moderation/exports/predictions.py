"""What the model said of the posts that nobody has reviewed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Case, F, OuterRef, QuerySet, Subquery, When

from annotations.digests import copy_digest
from annotations.formats.record import PREDICTED, Record
from annotations.label import Label
from annotations.language import OTHER
from annotations.models import Example
from annotations.splits import hashed
from moderation.datasets.filters import Filters
from moderation.exports.batches import batches
from moderation.exports.labels import in_fixed_order
from moderation.models import Revision, Source, Task


def unreviewed(filters: Filters) -> QuerySet[Revision]:
    """Current wordings that are undecided, or that a rule decided."""
    posts = Revision.objects.filter(post__revision=F("pk"), post__decision__user=None)
    scored = posts.exclude(prediction=None).exclude(language=OTHER)
    # A blind check's prediction is hidden until it is decided.
    scored = scored.filter(post__erased_at=None).exclude(post__blind=True, post__decision=None)
    made_up = (Source.Kind.SAMPLES, Source.Kind.SYNTHETIC)
    real = _placed(scored.exclude(post__source__kind__in=made_up))
    fields = ("received_at", "language", "queue", "collection", "prediction__value")
    return real.filter(filters.matching(*fields))


def predicted_records(revision_ids: Sequence[int]) -> Iterator[Record]:
    for batch in batches(Revision, revision_ids):
        rows = _placed(batch.filter(post__erased_at=None)).values(
            "text",
            "language",
            "queue",
            "collection",
            reference=F("post__external_id"),
            origin=F("post__source__name"),
            author=F("post__author"),
            value=F("prediction__value"),
            version=F("prediction__version__name"),
            made_at=F("prediction__created_at"),
        )
        copies = [copy_digest(row["text"]) for row in rows]
        # A copy of a test text must not come back as training data.
        examples = Example.objects.filter(copy_digest__in=copies)
        stored = {
            key: rest for key, *rest in examples.values_list("copy_digest", "split", "synthetic")
        }
        for row, key in zip(rows, copies, strict=True):
            yield _record(row, *stored.get(key, (hashed(key).split, False)))


def _placed(revisions: QuerySet[Revision]) -> QuerySet[Any]:
    own_task = Task.of_posts.filter(revision=OuterRef("pk"))
    collected = When(post__source__kind=Source.Kind.COLLECTION, then="post__source__name")
    return revisions.annotate(
        queue=Subquery(own_task.values("queue__name")[:1]), collection=Case(collected)
    )


def _record(row: dict[str, Any], split: str, synthetic: bool) -> Record:
    label = Label.from_json(row["value"])
    unscored = label.spans and tuple(replace(span, score=None) for span in label.spans)
    return Record(
        state=PREDICTED,
        id=row["reference"],
        split=split,
        label=replace(label, spans=unscored),
        by_model=True,
        synthetic=synthetic,
        labelled_at=row["made_at"].isoformat(),
        author=row["author"] or None,
        model_version=row["version"],
        prediction=in_fixed_order(row["value"]),
        **{name: row[name] for name in ("text", "language", "origin", "queue", "collection")},
    )
