"""The starter model's recipe: train a large teacher, then distil it into a small student."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from annotations.taxonomy import DEFAULT_TAXONOMY
from inference.runtimes.batched import BatchedRuntime, best_device
from inference.scorer import Scorer
from inference.spec import SPEC_FILE, Spec, load_reader
from inference.training.calibration import calibrate
from inference.training.corpora import Corpora, corpus_lessons, read_corpora
from inference.training.lessons import Lesson
from inference.training.loop import Model, Schedule, train
from inference.training.pretrained import from_pretrained
from inference.weights import load_network, save_model


@dataclass(frozen=True)
class Stage:
    encoder: str
    schedule: Schedule
    layers: int | None = None


TEACHER = Stage("FacebookAI/xlm-roberta-large", Schedule(2000, 8192, 2.5e-5, 5e-4, 2e-4))
STUDENT = Stage(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", Schedule(4000, 16384, 2e-4)
)


def build_starter(
    folders: Sequence[Path],
    out: Path,
    work: Path,
    teacher: Stage | None = TEACHER,
    student: Stage = STUDENT,
) -> None:
    """`work` keeps the teacher and the checkpoints, so an interrupted build goes on from there."""
    lessons = corpus_lessons(read_corpora(folders, "train"))
    dev = read_corpora(folders, "dev")
    work.mkdir(parents=True, exist_ok=True)
    taught_by = None
    if teacher:
        folder = work / "teacher"
        if not (folder / SPEC_FILE).exists():
            run_stage(teacher, lessons, dev, folder, work / "teacher.checkpoint")
        taught_by = load_model(folder)
    run_stage(student, lessons, dev, out, work / "student.checkpoint", taught_by)


def run_stage(
    stage: Stage,
    lessons: Sequence[Lesson],
    dev: Corpora,
    out: Path,
    checkpoint: Path,
    teacher: Model | None = None,
) -> None:
    model = from_pretrained(stage.encoder, DEFAULT_TAXONOMY, lessons, stage.layers)
    train(model, lessons, stage.schedule, checkpoint, teacher)
    save_model(out, model.network, model.spec, model.reader)
    checkpoint.unlink(missing_ok=True)
    # Calibrate the weights as they were stored, which is how they will be served.
    runtime = BatchedRuntime(load_network(out), model.reader, best_device())
    calibration = calibrate(Scorer(model.spec, model.reader, runtime), dev)
    replace(model.spec, calibration=calibration).save(out)


def load_model(folder: Path) -> Model:
    return Model(load_network(folder), Spec.load(folder), load_reader(folder))
