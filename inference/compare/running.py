"""Run every entry on every fold, and turn the answers into figures."""

import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from importlib import import_module
from itertools import islice, product
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from inference.compare.errors import CompareError, missing_library
from inference.compare.folds import Fold
from inference.compare.methods import METHODS, Entry
from inference.compare.tasks import Answer, Task, quality
from inference.compare.trial import Options, Site, Trial
from inference.evaluation.figures import Counts, Figure, Sample
from inference.training.errors import TrainingError


class Outcome(NamedTuple):
    options: Options
    dev: float = 0
    answers: Sequence[Answer] = ()
    seconds: float = 0
    error: str = ""


@dataclass
class Result:
    method: str
    error: str = ""
    figures: dict[str, Figure] = field(default_factory=dict)
    dev: float | None = None
    spread: float | None = None  # the standard deviation between seeds
    gain: Figure | None = None  # over the first method, on the same resamples
    chosen: dict[str, Any] = field(default_factory=dict)  # most often, by a search
    seconds: float = 0


def compare(
    entries: Sequence[Entry],
    task: Task,
    folds: Sequence[Fold],
    site: Site,
    seeds: int = 1,
    jobs: int = 1,
) -> list[Result]:
    """A method that fails gets an error, and the others go on."""
    trials = [
        Trial(entry.method, options, task, train, dev, [each.post for each in test], seed, site)
        for entry, seed, (train, dev, test) in product(entries, range(seeds), folds)
        for options in entry.candidates
    ]
    outcomes = iter(_run_all(trials, jobs))
    tested = [example for fold in folds for example in fold.test]
    strata = [task.stratum(example.label) for example in tested]
    headline = next(iter(task.columns.values()))
    results: list[Result] = []
    first: Counts | None = None
    for entry in entries:
        width = len(entry.candidates)
        searches = [list(islice(outcomes, width)) for _ in range(seeds * len(folds))]
        if error := next((each.error for own in searches for each in own if each.error), ""):
            results.append(Result(entry.title, error))
            continue
        best = [max(own, key=lambda outcome: outcome.dev) for own in searches]
        answers = (answer for outcome in best for answer in outcome.answers)
        counts = [task.count(tested, list(islice(answers, len(tested)))) for _ in range(seeds)]
        totals = _resampled(np.stack(counts, 1), strata)  # (resamples, seeds, classes, 3)
        scores = headline(totals)
        first = first if results else scores
        results.append(
            Result(
                entry.title,
                figures={name: _over_seeds(each(totals)) for name, each in task.columns.items()},
                dev=round(fmean(outcome.dev for outcome in best), 4),
                spread=round(float(scores[0].std(ddof=1)), 4) if seeds > 1 else None,
                gain=_over_seeds(scores - first) if results and first is not None else None,
                chosen=_chosen(entry, best),
                seconds=round(fmean(outcome.seconds for outcome in best), 1),
            )
        )
    return results


def _run_all(trials: Sequence[Trial], jobs: int) -> list[Outcome]:
    """If a process dies, the runs that had finished still count."""
    outcomes: list[Outcome] = []
    try:
        running = Parallel(jobs, return_as="generator", batch_size=1)(map(delayed(_run), trials))
        outcomes.extend(tqdm(running, total=len(trials), unit=" runs", disable=None, leave=False))
    except BrokenProcessPool:
        error = "A process was killed, perhaps for lack of memory. Try fewer --jobs."
        outcomes += [Outcome(trial.options, error=error) for trial in trials[len(outcomes) :]]
    return outcomes


def _run(trial: Trial) -> Outcome:
    try:
        method = import_module(f"inference.compare.{METHODS[trial.method].module}")
        started = time.monotonic()
        answers = method.answer(trial)
    except ModuleNotFoundError as error:
        return Outcome(trial.options, error=missing_library(error))
    # The libraries refuse an option that does not suit the data with a ValueError.
    except (CompareError, TrainingError, OSError, ValueError) as error:
        return Outcome(trial.options, error=_one_line(str(error)))
    # Such as a lack of memory, which must not cost the hours that the others took.
    except Exception as error:
        return Outcome(trial.options, error=_one_line(f"{type(error).__name__}: {error}"))
    dev = quality(trial.task, trial.dev, answers[: len(trial.dev)])
    return Outcome(trial.options, dev, answers[len(trial.dev) :], time.monotonic() - started)


def _one_line(message: str) -> str:
    return " ".join(message.split()) or "It failed, and gave no reason."


def _resampled(counts: Counts, strata: Sequence[str]) -> Counts:
    """Within each class, so that no resample lacks a rare one."""
    parts = [Sample.of(counts[np.equal(strata, name)]).totals for name in sorted(set(strata))]
    return np.stack(parts).sum(0)


def _over_seeds(values: Counts) -> Figure:
    return Sample(values).figure(lambda each: each.mean(1))


def _chosen(entry: Entry, best: Sequence[Outcome]) -> dict[str, Any]:
    searched = [key for key in entry.candidates[0] if len({c[key] for c in entry.candidates}) > 1]
    choices = Counter(tuple((key, each.options[key]) for key in searched) for each in best)
    return dict(choices.most_common(1)[0][0])
