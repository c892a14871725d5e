"""How the starter model is built from folders of corpora."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from annotations.taxonomy import DEFAULT_TAXONOMY
from inference.loading import load_scorer
from inference.runtimes.batched import best_device
from inference.spec import SPEC_FILE, STARTER_ENCODER
from inference.training.calibration import calibrate
from inference.training.corpora import corpus_lessons, read_corpora
from inference.training.lessons import Lesson
from inference.training.loop import Schedule, train
from inference.training.pretrained import from_pretrained
from inference.weights import load_model, save_model


@dataclass(frozen=True)
class Recipe:
    encoder: str
    rounds: tuple[Schedule, ...]
    teacher: Recipe | None = None

    def scaled(self, factor: float) -> Recipe:
        rounds = (replace(each, steps=max(1, round(each.steps * factor))) for each in self.rounds)
        return Recipe(self.encoder, tuple(rounds), self.teacher and self.teacher.scaled(factor))


SHIPPED = Recipe(
    STARTER_ENCODER,
    (
        Schedule(3600, 2048, 1e-4),
        Schedule(3200, 2048, 7e-5, 5e-4, 3e-4, seed=1),
        Schedule(1800, 2048, 6e-5, 3e-4, 2e-4, seed=2),
        Schedule(1800, 2048, 5e-5, 3e-4, 1e-4, seed=3),
    ),
)
DISTILLED = Recipe(
    STARTER_ENCODER,
    (Schedule(5000, 16384, 2e-4),),
    teacher=Recipe("FacebookAI/xlm-roberta-large", (Schedule(2400, 8192, 2.2e-5, 5e-4, 2e-4),)),
)


def build_starter(folders: Sequence[Path], out: Path, recipe: Recipe) -> None:
    """An interrupted build goes on from what it left under `out`."""
    lessons = corpus_lessons(read_corpora(folders, "train"))
    dev = read_corpora(folders, "dev")
    work = out / "unfinished"
    trained = _follow(recipe, lessons, work)
    # Calibrate the model as it will be served, quantised and all.
    scorer = load_scorer(trained, cache=work)
    calibration = calibrate(scorer, dev)
    shutil.copytree(trained, out, dirs_exist_ok=True)
    replace(scorer.spec, calibration=calibration).save(out)
    shutil.rmtree(work)


def _follow(recipe: Recipe, lessons: Sequence[Lesson], work: Path) -> Path:
    work.mkdir(parents=True, exist_ok=True)
    teacher = None
    if recipe.teacher:
        teacher = load_model(_follow(recipe.teacher, lessons, work / "teacher"))
    folders = [work / f"round-{number}" for number in range(len(recipe.rounds))]
    for schedule, before, folder in zip(recipe.rounds, [None, *folders], folders, strict=False):
        if not (folder / SPEC_FILE).exists():
            if before:
                model = load_model(before)
            else:
                model = from_pretrained(recipe.encoder, DEFAULT_TAXONOMY, lessons, teacher)
            checkpoint = folder.with_suffix(".checkpoint")
            with tqdm(desc="Training", total=schedule.steps, mininterval=5) as bar:
                for step in train(model, lessons, schedule, checkpoint, teacher, best_device()):
                    bar.set_postfix(loss=step.loss, refresh=False)
                    bar.update(step.done - bar.n)
            save_model(folder, model, small=True)
    return folders[-1]
