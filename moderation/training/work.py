"""Train a run's candidate, then compare it. Each part is skipped if it is already done."""

import logging
import time
from collections.abc import Iterator
from itertools import chain
from statistics import fmean
from typing import Any

from django.conf import settings
from django.db import transaction

from annotations.models import StoredLabel
from annotations.taxonomy import Taxonomy
from inference.storage import folder_of, store_version
from inference.training.errors import TrainingError
from inference.training.retraining import Course, Progress, retrain
from moderation.models import Difference, Run
from moderation.training.comparing import compare_with_live
from moderation.training.labels import dev_rows, lessons_of
from moderation.training.leases import held, workshop
from moderation.training.runs import ended
from moderation.triage.controls import hold_controls

log = logging.getLogger(__name__)

CURVE_POINTS = 40
REPORT_SECONDS = 1


class LeaseLostError(Exception):
    pass


def carry_out(run: Run) -> None:
    try:
        if not run.version:
            _train(run)
        _report(run, state=Run.State.COMPARING, seconds_left=None)
        results, differences = compare_with_live(run)
        _finish(run, results, differences)
    except LeaseLostError:
        pass
    except (TrainingError, OSError) as error:
        held(run).update(**ended(Run.State.FAILED, str(error)))
    except Exception as error:
        log.exception("Training run %s failed.", run.pk)
        reason = f"{type(error).__name__}. The server's log says more."
        held(run).update(**ended(Run.State.FAILED, reason))


def _train(run: Run) -> None:
    course = Course(
        base=folder_of(run.base),
        lessons=lessons_of(run),
        dev=dev_rows(run),
        taxonomy=Taxonomy(**run.dataset.terms),
        languages=run.languages,
        encoder=run.encoder,
        effort=run.effort,
    )
    _report(run, details={"lessons": len(course.lessons), "dev": len(course.dev)})
    _follow(run, retrain(course, workshop(run), settings.MODEL_DEVICE))
    version = store_version(workshop(run), f"run{run.pk}")
    # If it has just been cancelled, its page must still offer to discard the files.
    Run.objects.filter(pk=run.pk, state=Run.State.CANCELLED).update(version=version)
    _report(run, version=version, attempts=0)


def _follow(run: Run, progress: Iterator[Progress]) -> None:
    first = next(progress, None)
    if first is None:
        return
    # What came after the checkpoint is being done again.
    curve = [point for point in run.curve if point[0] < first.step]
    started = reported = time.monotonic()
    losses = []
    for each in chain([first], progress):
        losses.append(each.loss)
        if each.quality is not None or len(losses) >= each.steps / CURVE_POINTS:
            curve.append([each.step, round(fmean(losses), 4), each.quality])
            losses = []
        now = time.monotonic()
        if each.is_saved:
            _report(run, attempts=0)
        if now - reported > REPORT_SECONDS or each.step in (first.step, each.steps):
            pace = (now - started) / max(1, each.step - first.step)
            left = None if each is first else round(pace * (each.steps - each.step))
            place = {"step": each.step, "steps": each.steps, "seconds_left": left}
            _report(run, state=Run.State.TRAINING, curve=curve, **place)
            reported = now


@transaction.atomic
def _finish(run: Run, results: dict[str, Any], differences: list[Difference]) -> None:
    # Under the lock that erasure takes, so that no label goes between the check and the insert.
    hold_controls()
    _report(run, **results, **ended(Run.State.FINISHED))
    ids = [each.label_id for each in differences if each.label_id]
    kept = {None, *StoredLabel.objects.filter(pk__in=ids).values_list("id", flat=True)}
    run.differences.all().delete()
    Difference.objects.bulk_create(each for each in differences if each.label_id in kept)


def _report(run: Run, **fields: Any) -> None:
    if not held(run).update(**fields):
        raise LeaseLostError
    for name, value in fields.items():
        setattr(run, name, value)
