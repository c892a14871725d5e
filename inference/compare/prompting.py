"""The language model that an admin has set, asked about each post."""

from collections import defaultdict
from itertools import chain, islice, zip_longest
from logging import getLogger
from random import Random

from tqdm import tqdm

from annotations.label import Label
from inference.compare.errors import CompareError
from inference.compare.tasks import Answer, Spans
from inference.compare.trial import Trial
from inference.language_model.client import LanguageModelError
from inference.language_model.suggestions import suggest

MOST_FAILURES_IN_A_ROW = 10


def answer(trial: Trial) -> list[Answer]:
    if not (endpoint := trial.site.endpoint):
        raise CompareError("No language model is set. An admin sets one in the site's settings.")
    taxonomy, meanings = trial.site.taxonomy, trial.site.meanings
    shots, labels, failures, in_a_row = _shots(trial), [], 0, 0
    for post in tqdm(trial.asked, unit=" posts", disable=None, leave=False):
        try:
            labels.append(suggest(endpoint, post.text, taxonomy, shots, meanings=meanings))
            in_a_row = 0
        except LanguageModelError as error:
            labels.append(Label())
            failures, in_a_row = failures + 1, in_a_row + 1
            if in_a_row == MOST_FAILURES_IN_A_ROW:
                raise CompareError(f"{in_a_row} replies in a row failed. {error}") from error
    if failures:
        getLogger(__name__).warning("%d replies failed, and count as no answer.", failures)
    return trial.answers_from(labels)


def _shots(trial: Trial) -> list[tuple[str, Label]]:
    """Training examples, taking the classes in turn."""
    kinds = defaultdict(list)
    for post, label in Random(trial.seed).sample(trial.train, len(trial.train)):
        is_spans = isinstance(trial.task, Spans)
        kind = (label.categories or ())[:1] if is_spans else trial.task.answer(label)
        kinds[kind].append((post.text, label))
    in_turn = filter(None, chain.from_iterable(zip_longest(*kinds.values())))
    return list(islice(in_turn, trial.options["shots"]))
