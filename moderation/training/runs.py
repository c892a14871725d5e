"""Ask for a training run, stop it, or throw its candidate away."""

from collections.abc import Collection
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.models import Dataset
from annotations.store import settled_labels
from inference.storage import delete_files
from moderation.datasets.filters import Filters
from moderation.datasets.freezing import freeze
from moderation.models import Event, Run, User
from moderation.training.scope import NO_LABELS, choose_scope
from moderation.triage.controls import hold_controls

DATASET_NAME = "training"
LEAST_EFFORT, MOST_EFFORT = 0.01, 20


@transaction.atomic
def request_run(
    *,
    by: User | None,
    dataset: Dataset | None = None,
    languages: Collection[str] = (),
    encoder: str = "",
    effort: float = 1,
) -> Run:
    """Without a dataset, the current labels are frozen. Raises ValidationError."""
    if not LEAST_EFFORT <= effort <= MOST_EFFORT:
        raise ValidationError(_("The effort must be from 0.01 to 20."))
    Run._meta.get_field("encoder").run_validators(encoder)
    _require_idle()
    if not (dataset or settled_labels().exists()):
        raise ValidationError(NO_LABELS)
    dataset = dataset or freeze(DATASET_NAME, Filters(), by=by)
    scope, base = choose_scope(dataset, languages)
    run = Run(dataset=dataset, base=base, languages=scope, encoder=encoder.strip())
    run.effort, run.user = effort, by
    run.save()
    details = {"run": run.pk, "dataset": dataset.pk, "encoder": run.encoder or None}
    Event.objects.create(kind=Event.Kind.TRAINING_STARTED, user=by, details=details)
    return run


@transaction.atomic
def compare_again(run: Run) -> None:
    """Raises ValidationError."""
    _require_idle()
    compared = Run.objects.filter(pk=run.pk, version__isnull=False)
    now = timezone.now()
    compared.update(state=Run.State.WAITING, is_active=True, attempts=0, leased_until=now, error="")


@transaction.atomic
def cancel_run(run: Run, *, by: User | None) -> None:
    if Run.objects.filter(pk=run.pk, is_active=True).update(**ended(Run.State.CANCELLED)):
        Event.objects.create(kind=Event.Kind.TRAINING_CANCELLED, user=by, details={"run": run.pk})


def ended(state: Run.State, error: str = "") -> dict[str, object]:
    return {"state": state, "is_active": False, "token": None, "seconds_left": None, "error": error}


def can_discard(run: Run) -> bool:
    """What has been live stays, since predictions name it and a rollback may need it."""
    return not run.is_active and run.version is not None and not run.version.deployment_set.exists()


@transaction.atomic
def discard_candidate(run: Run, *, by: User) -> None:
    hold_controls()
    run.refresh_from_db()
    if not (can_discard(run) and (version := run.version)):
        return
    run.differences.all().delete()
    Run.objects.filter(pk=run.pk).update(state=Run.State.DISCARDED, version=None, comparison=None)
    Event.objects.create(kind=Event.Kind.MODEL_DISCARDED, user=by, details={"run": run.pk})
    # The same labels trained twice can give the very same files.
    if not version.runs.exists():
        transaction.on_commit(partial(delete_files, version.checksum))
        version.delete()


def _require_idle() -> None:
    hold_controls()
    if Run.objects.filter(is_active=True).exists():
        raise ValidationError(_("A training run is already under way."))
