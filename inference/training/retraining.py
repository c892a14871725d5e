"""Teach a site's labels to its live model, or to a new encoder, without losing the rest.

The live model stays on as a teacher. It fills in what a label leaves unknown, and the student
must go on reading the rehearsal texts as the teacher does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import NamedTuple

import torch

from annotations.rows import Row
from annotations.taxonomy import Taxonomy
from inference.bundled import WRITTEN_IN, bundled_rows
from inference.evaluation.comparison import quality
from inference.evaluation.scorable import scorable
from inference.reader import count_tokens
from inference.runtimes.batched import BatchedRuntime, best_device
from inference.scorer import Scorer
from inference.training.calibration import calibrate
from inference.training.errors import TrainingError
from inference.training.focus import focus_on, pull_back
from inference.training.lessons import Lesson
from inference.training.loop import Schedule, train
from inference.training.pieces import in_pieces
from inference.training.pretrained import from_pretrained
from inference.training.rehearsal import rehearsal_lessons
from inference.training.terms import favour_new_terms, hastening, with_terms
from inference.weights import Model, load_model, save_model

PASSES = 3
REHEARSAL_SHARE = 0.45
FEWEST_STEPS, MOST_STEPS = 60, 4000
# A new encoder has everything to learn, so it also reads the bundled posts this many times.
NEW_ENCODER_PASSES = 2
CONTINUED = Schedule(0, 768, 3e-5, 1e-4, 2e-4, token_rate=5e-4)
NEW_ENCODER = Schedule(0, 768, 4e-5, 5e-4, 3e-4)
GPU_BATCH_TOKENS = 4096
MEASUREMENTS = 6


@dataclass(frozen=True)
class Course:
    base: Path  # the live model's folder
    lessons: Sequence[Lesson]
    dev: Sequence[Row]
    taxonomy: Taxonomy
    languages: Sequence[str]  # that the new model is to serve
    encoder: str = ""
    effort: float = 1.0


class Progress(NamedTuple):
    step: int
    steps: int
    loss: float
    quality: float | None  # on the dev labels, now and then
    is_saved: bool


def retrain(course: Course, out: Path, device_name: str = "auto") -> Iterator[Progress]:
    """Goes on from the checkpoint under `out`, and ends by writing the model there."""
    device = best_device(device_name)
    teacher = load_model(course.base)
    known = teacher.spec
    own, taxonomy = favour_new_terms(course.lessons, known.taxonomy, course.taxonomy)
    teacher = with_terms(teacher, taxonomy)
    own = [
        replace(piece, overrules_teacher=True)
        for lesson in own
        for piece in in_pieces(lesson, teacher.reader)
    ]
    if not own:
        raise TrainingError("No training label has any words to learn from.")
    # A continued model keeps up every language, since a later run may need it for them.
    is_narrow = course.encoder and set(course.languages) <= set(WRITTEN_IN)
    languages = course.languages if is_narrow else WRITTEN_IN
    rehearsal = rehearsal_lessons(languages, _scorer(teacher, device), bool(course.encoder))
    if course.encoder:
        model = from_pretrained(course.encoder, taxonomy, own + rehearsal, teacher)
    else:
        model = with_terms(load_model(course.base), taxonomy)
        focus_on(model, own, device)
    lessons, schedule = _plan(course, model, own, rehearsal, device)

    out.mkdir(parents=True, exist_ok=True)
    dev = scorable(course.dev, _scorer(teacher, device))
    steps = train(model, lessons, schedule, out / "checkpoint", teacher, device)
    with hastening(model, known):
        for step in steps:
            measured = None
            if dev and _is_measured(step.done, schedule.steps):
                measured = quality(dev, _scorer(model, device).score([row.text for row in dev]))
            yield Progress(step.done, schedule.steps, step.loss, measured, step.is_saved)
    # A continued model keeps its thresholds, since one site's few labels would move every language.
    if course.encoder:
        corpora = {"site": dev, "bundled": bundled_rows("dev", languages)}
        calibration = calibrate(_scorer(model, device), {k: v for k, v in corpora.items() if v})
        model = replace(model, spec=replace(model.spec, calibration=calibration))
    else:
        pull_back(model, teacher, schedule.steps)
    save_model(out, model)


def _plan(
    course: Course, model: Model, own: list[Lesson], rehearsal: list[Lesson], device: torch.device
) -> tuple[list[Lesson], Schedule]:
    """How often each lesson comes up, and for how long."""
    own_tokens, written_tokens = (
        sum(each.repeats * count_tokens(model.reader.read(each.texts)) for each in lessons)
        for lessons in (own, rehearsal)
    )
    repeats = own_tokens * REHEARSAL_SHARE / (1 - REHEARSAL_SHARE) / written_tokens
    schedule = CONTINUED
    if course.encoder:
        schedule, repeats = NEW_ENCODER, max(repeats, NEW_ENCODER_PASSES / PASSES)
    tokens = PASSES * (own_tokens + repeats * written_tokens)
    steps, width = max(FEWEST_STEPS, ceil(tokens / schedule.batch_tokens)), schedule.batch_tokens
    if steps > MOST_STEPS and device.type == "cuda":
        width = min(GPU_BATCH_TOKENS, ceil(tokens / MOST_STEPS))
    schedule = replace(
        schedule, steps=ceil(min(steps, MOST_STEPS) * course.effort), batch_tokens=width
    )
    return own + [replace(lesson, repeats=repeats) for lesson in rehearsal], schedule


def _scorer(model: Model, device: torch.device) -> Scorer:
    return Scorer(model.spec, model.reader, BatchedRuntime(model.network, model.reader, device))


def _is_measured(step: int, steps: int) -> bool:
    return step in (1, steps) or not step % ceil(steps / MEASUREMENTS)
