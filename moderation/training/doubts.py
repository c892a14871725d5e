"""Find the stored labels that the live model confidently contradicts."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotations.label import Label
from annotations.language import OTHER
from annotations.models import StoredLabel
from inference.decoding import Prediction
from inference.models import Deployment
from inference.scorer import score_by_language
from inference.versions import scorers_for, served_by, serving
from moderation.models import Decision, Doubt, Event, LabelSweep, User
from moderation.supervision.judges import took_part
from moderation.triage.controls import hold_controls

CONFIDENT = 0.9
AT_ONCE = 48
# A label with a lower id may still be in an open transaction.
SETTLING = timedelta(seconds=30)


def open_doubts(user: User) -> QuerySet[Doubt]:
    """The surest first. An audited label has had its second look, and nobody checks their own."""
    own = Doubt.objects.filter(
        served_by(serving(), "label__example__language", "version"),
        is_dismissed=False,
        label__state=StoredLabel.State.SETTLED,
        label__audited_at=None,
        label__example__language__in=user.reads,
    )
    made = Decision.objects.filter(took_part(user), training_label=OuterRef("label"))
    return own.exclude(Exists(made)).order_by("-confidence", "id")


def unread_labels() -> QuerySet[StoredLabel]:
    sweep = LabelSweep.objects.filter(deployment=Deployment.objects.latest("id")).first()
    return StoredLabel.objects.filter(pk__gt=sweep.last_label if sweep else 0).order_by("id")


def doubt_some() -> bool:
    """Read the next few labels. False if there were none."""
    deployment, versions = Deployment.objects.latest("id"), serving()
    unread = unread_labels().filter(created_at__lt=timezone.now() - SETTLING)
    if not (labels := list(unread.select_related("example")[:AT_ONCE])):
        return False
    readable = [each for each in labels if each.example.language != OTHER]
    predictions = {
        each: Prediction.from_json(each.predicted)
        for each in readable
        if each.predicted and each.model_version == versions[each.example.language].name
    }
    rest = [each for each in readable if each not in predictions]
    texts, languages = [e.example.text for e in rest], [e.example.language for e in rest]
    predictions |= zip(
        rest, score_by_language(scorers_for(versions), texts, languages), strict=True
    )
    doubts = [
        Doubt(
            label=each,
            version=versions[each.example.language],
            prediction=own.to_json(),
            confidence=against,
        )
        for each, own in predictions.items()
        if (against := contradiction(Label.from_json(each.value), own)) >= CONFIDENT
    ]
    with transaction.atomic():
        # Erasure takes this lock too, so the labels that remain now will outlast the insert.
        hold_controls()
        remaining = set(StoredLabel.objects.filter(pk__in=[each.label_id for each in doubts]))
        Doubt.objects.bulk_create(
            [each for each in doubts if each.label in remaining],
            update_conflicts=True,
            unique_fields=["label"],
            update_fields=["version", "prediction", "confidence"],
        )
        LabelSweep.objects.update_or_create(
            deployment=deployment, defaults={"last_label": labels[-1].pk}
        )
    return True


def contradiction(label: Label, prediction: Prediction) -> float:
    """The model's chance that the label's verdict is wrong."""
    flags = ((label.hate, prediction.hate), (label.offensive, prediction.offensive))
    return max((abs(true - score) for true, score in flags if true is not None), default=0)


@transaction.atomic
def settle_doubt(doubt: Doubt, *, is_right: bool, by: User) -> None:
    """An imported label that is wrong is withdrawn. One made here is corrected by an audit."""
    if is_right:
        Doubt.objects.filter(pk=doubt.pk).update(is_dismissed=True)
    else:
        imported = StoredLabel.objects.filter(doubt=doubt, method=StoredLabel.Method.IMPORTED)
        if not imported.update(state=StoredLabel.State.SUPERSEDED):
            return
    kind = Event.Kind.LABEL_CONFIRMED if is_right else Event.Kind.LABEL_WITHDRAWN
    Event.objects.create(kind=kind, user=by, details={"label": doubt.label_id})
