"""Keep a short run from disturbing the embeddings that its labels say little about.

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
