"""The training labels that decisions make."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from annotations.database.prepared import prepared
from annotations.digests import copy_digest
from annotations.label import Label
from annotations.models import StoredLabel
from annotations.splits import real_among
from annotations.store import settled_labels, store_labels
from moderation.intake.folding import copy_key
from moderation.models import Decision, Source


def make_labels(decisions: Sequence[Decision], **details: Any) -> None:
    """For unsaved decisions. A sample post makes none, and nor does one without a verdict."""
    rows, synthetic = [], set()
    for decision in decisions:
        revision, post = decision.revision, decision.revision.post
        if not decision.value["verdict"] or post.source.kind == Source.Kind.SAMPLES:
            continue
        if post.source.kind == Source.Kind.SYNTHETIC:
            # A model's text needs a person to have read it.
            if decision.method == StoredLabel.Method.BULK or real_among([revision.text]):
                continue
            synthetic.add(revision.text)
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
            **_draft_of(decision),
            **details,
        )
        rows.append((revision.text, revision.language, decision.training_label))
    store_labels(rows, synthetic=synthetic)


def _draft_of(decision: Decision) -> dict[str, Any]:
    """A copy's answer began from what its lead was shown, and must not pass for a blind one."""
    shown = decision.lead or decision
    if shown.suggestion:
        value, name = shown.suggestion.value or {}, f"language model {shown.suggestion.model}"
    elif shown.prediction:
        value, name = shown.prediction.value, shown.prediction.version.name
    else:
        return {}
    # Offsets hold only for the very same text.
    if shown.revision.digest != decision.revision.digest:
        value = value | {"spans": None}
    return {"predicted": value, "model_version": name, "suggested": bool(shown.suggestion)}


def label_of_copies(decision: Decision) -> StoredLabel | None:
    """A pile-on's copies come in waves, and the same answer to each wave is still one label."""
    revision = decision.revision
    alike = _latest_alike(copy_digest(revision.text), decision.method, revision.post.source.name)
    latest = next(iter(alike), None)
    if not latest or Label.from_json(latest.value) != decision.label:
        return None
    texts = revision.text, latest.example.text
    return latest if len({copy_key(0, text, revision.language) for text in texts}) == 1 else None


@prepared
def _latest_alike(copies: str, method: str, origin: str) -> QuerySet[StoredLabel]:
    alike = settled_labels().filter(example__copy_digest=copies, method=method, origin=origin)
    return alike.select_related("example").order_by("-id")[:1]
