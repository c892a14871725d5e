"""The training labels that decisions make."""

from collections.abc import Sequence

from annotations.digests import copy_digest
from annotations.export import settled_labels
from annotations.label import Label
from annotations.models import StoredLabel
from annotations.store import store_labels
from moderation.intake.folding import copy_key
from moderation.models import Prediction, Revision, Source, User


def make_labels(
    revisions: Sequence[Revision],
    label: Label,
    method: str,
    user: User,
    prediction: Prediction | None = None,
) -> dict[int, StoredLabel]:
    """By revision. A sample post makes none, and nor does a decision without a verdict."""
    real = [
        each for each in revisions if label.verdict and each.post.source.kind != Source.Kind.SAMPLES
    ]
    made = {
        revision.pk: StoredLabel(
            value=label.to_json(),
            method=method,
            labeller=user.username,
            origin=revision.post.source.name,
            reference=revision.post.external_id,
            predicted=prediction.value if prediction else None,
            model_version=prediction.version.name if prediction else "",
        )
        for revision in real
    }
    store_labels([(each.text, each.language, made[each.pk]) for each in real])
    return made


def label_of_copies(revision: Revision, label: Label, method: str) -> StoredLabel | None:
    """A pile-on's copies come in waves, and the same answer to each wave is still one label."""
    alike = settled_labels().filter(example__copy_digest=copy_digest(revision.text), method=method)
    latest = (
        alike.filter(origin=revision.post.source.name)
        .select_related("example")
        .order_by("id")
        .last()
    )
    if not latest or Label.from_json(latest.value) != label:
        return None
    texts = revision.text, latest.example.text
    return latest if len({copy_key(0, text, revision.language) for text in texts}) == 1 else None
