"""Keep a short run from disturbing what its labels say little about.

Adam takes a full step on any row that it meets, however faint the gradient, and n-grams of
different languages share rows. Left free, that noise makes a model forget.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch

from inference.training.lessons import Lesson
from inference.weights import Model

FEWEST_LESSONS = 3
LEAST_KEPT_SHARE, LONG_RUN_STEPS = 0.3, 1000


def focus_on(model: Model, lessons: Sequence[Lesson], device: torch.device) -> None:
    network = model.network.to(device)
    tables = network.encoder.get_input_embeddings().weight, network.grams.weight
    tokens, grams = counts = [np.zeros(len(table), int) for table in tables]
    for lesson in lessons:
        inputs = model.reader.pack([model.reader.read(lesson.texts)])
        # An index that repeats is counted once.
        tokens[inputs.tokens] += 1
        grams[inputs.grams] += 1
    for table, own in zip(tables, counts, strict=True):
        is_met = torch.from_numpy(own >= FEWEST_LESSONS).to(device)
        table.register_hook(partial(torch.mul, is_met[:, None]))


@torch.no_grad()
def pull_back(model: Model, start: Model, steps: int) -> None:
    """A short run learns in the embeddings and heads, and forgets in the layers between them."""
    network = model.network
    tokens = network.encoder.get_input_embeddings()
    learners = (tokens, network.grams, network.word_head, network.post_head)
    kept_whole = {id(each) for part in learners for each in part.parameters()}
    kept_share = min(1, max(LEAST_KEPT_SHARE, steps / LONG_RUN_STEPS))
    before = dict(start.network.named_parameters())
    for name, weights in network.named_parameters():
        if id(weights) not in kept_whole:
            weights.lerp_(before[name], 1 - kept_share)
