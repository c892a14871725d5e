"""Find the stored labels that the live model confidently contradicts."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotations.label import Label
from annotations.language import OTHER
from annotations.models import StoredLabel
from annotations.splits import TEST
from annotations.store import settled_labels
from inference.decoding import Prediction
from inference.loaded import scorers_for
from inference.versions import deployments, served_by, serving
from moderation.find.periods import SETTLING, last_settled
from moderation.models import Decision, Doubt, Event, LabelSweep, User
from moderation.supervision.judges import took_part
from moderation.triage.controls import hold_controls

CONFIDENT = 0.9
AT_ONCE = 48


def doubtable() -> QuerySet[StoredLabel]:
    """Mending only the test labels that the live model disputes would tilt the gate its way."""
    own = settled_labels().filter(audited_at=None)
    return own.exclude(example__split=TEST).order_by("id")


def open_doubts(user: User) -> QuerySet[Doubt]:
    """The surest first. Nobody checks their own label."""
    own = Doubt.objects.filter(
        served_by(serving(), "label__example__language", "version"),
        Exists(doubtable().filter(pk=OuterRef("label"), example__language__in=user.reads)),
        is_dismissed=False,
    )
    made = Decision.objects.filter(took_part(user), training_label=OuterRef("label"))
    return own.exclude(Exists(made)).order_by("-confidence", "id")


def is_reading() -> bool:
    return _next_sweep() is not None


def doubt_some() -> bool:
    """Read the next few labels. False if there were none."""
    if not (due := _next_sweep()):
        return False
    sweep, newest = due
    language, version = sweep.deployment.language, sweep.deployment.version
    unread = doubtable().filter(pk__gt=sweep.last_label, pk__lte=newest, example__language=language)
    labels = list(unread.select_related("example")[:AT_ONCE])
    versions = serving()
    if versions[language] != version:
        return True
    predictions = {
        each: Prediction.from_json(each.predicted)
        for each in labels
        if each.predicted and each.model_version == version.name
    }
    rest = [each for each in labels if each not in predictions]
    scorer = scorers_for(versions)[language]
    # First, so that a text which crashes the model does so once, and not at every tick.
    read = {"last_label": labels[-1].pk if len(labels) == AT_ONCE else newest}
    LabelSweep.objects.update_or_create(deployment=sweep.deployment, defaults=read)
    scored = scorer.score([each.example.text for each in rest])
    doubts = [
        Doubt(label=each, version=version, prediction=own.to_json(), confidence=against)
        for each, own in (*predictions.items(), *zip(rest, scored, strict=True))
        if (against := contradiction(Label.from_json(each.value), own)) >= CONFIDENT
    ]
    _store(doubts)
    return True


def _next_sweep() -> tuple[LabelSweep, int] | None:
    """A language whose version has labels to read, and the id to read up to."""
    newest = last_settled(StoredLabel.objects.all(), SETTLING)
    live = [each for language, each in deployments().items() if language != OTHER]
    read = dict(
        LabelSweep.objects.filter(deployment__in=live).values_list("deployment", "last_label")
    )
    sweeps = (LabelSweep(deployment=each, last_label=read.get(each.pk, 0)) for each in live)
    return next(((sweep, newest) for sweep in sweeps if sweep.last_label < newest), None)


@transaction.atomic
def _store(doubts: list[Doubt]) -> None:
    # Erasure takes this lock too, so the labels that remain now will outlast the insert.
    hold_controls()
    remaining = set(StoredLabel.objects.filter(pk__in=[each.label_id for each in doubts]))
    Doubt.objects.bulk_create(
        [each for each in doubts if each.label in remaining],
        update_conflicts=True,
        unique_fields=["label"],
        update_fields=["version", "prediction", "confidence"],
    )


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
