"""The training labels that decisions make."""

from collections.abc import Sequence
from typing import Any

from annotations.digests import copy_digest
from annotations.export import settled_labels
from annotations.label import Label
from annotations.models import StoredLabel
from annotations.store import store_labels
from moderation.intake.folding import copy_key
from moderation.models import Decision, Source


def make_labels(decisions: Sequence[Decision], **details: Any) -> None:
    """For unsaved decisions. A sample post makes none, and nor does one without a verdict."""
    rows = []
    for decision in decisions:
        revision, post, prediction = decision.revision, decision.revision.post, decision.prediction
        if not decision.value["verdict"] or post.source.kind == Source.Kind.SAMPLES:
            continue
        decision.training_label = StoredLabel(
            value=decision.value,
            method=decision.method,
            labeller=decision.user.username
            if decision.user and not decision.is_by_majority
            else "",
            origin=post.source.name,
            reference=post.external_id,
            author=post.author,
            queue=decision.queue.name,
            collection=post.source.name if post.source.kind == Source.Kind.COLLECTION else "",
            drawn=post.blind,
            predicted=prediction.value if prediction else None,
            model_version=prediction.version.name if prediction else "",
            **details,
        )
        rows.append((revision.text, revision.language, decision.training_label))
    store_labels(rows)


def label_of_copies(decision: Decision) -> StoredLabel | None:
    """A pile-on's copies come in waves, and the same answer to each wave is still one label."""
    revision = decision.revision
    alike = settled_labels().filter(
        example__copy_digest=copy_digest(revision.text),
        method=decision.method,
        origin=revision.post.source.name,
    )
    latest = alike.select_related("example").order_by("id").last()
    if not latest or Label.from_json(latest.value) != decision.label:
        return None
    texts = revision.text, latest.example.text
    return latest if len({copy_key(0, text, revision.language) for text in texts}) == 1 else None
