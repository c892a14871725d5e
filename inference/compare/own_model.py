"""One of Hakem's own models, as it is or after `hakem train` would have taught it the examples."""

from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

from inference.compare.tasks import Answer
from inference.compare.trial import Trial
from inference.loading import load_scorer


def answer(trial: Trial) -> list[Answer]:
    folder = Path(trial.options["folder"]).expanduser()
    with TemporaryDirectory() as scratch:
        cache = trial.site.cache
        if trial.options["retrain"]:
            folder, cache = _retrained(trial, folder, Path(scratch)), Path(scratch)
        scorer = load_scorer(folder, cache, trial.site.device)
        return trial.answers_from(p.label for p in scorer.score([p.text for p in trial.asked]))


def _retrained(trial: Trial, base: Path, out: Path) -> Path:
    from inference.training.lessons import make_lesson
    from inference.training.retraining import Course, retrain

    lessons = [make_lesson(post.text, label, post.language) for post, label in trial.train]
    languages = sorted({post.language for post in trial.posts})
    course = Course(base, lessons, (), trial.site.taxonomy, languages)
    deque(retrain(course, out, trial.site.device), maxlen=0)
    return out
