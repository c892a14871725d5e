"""Train a torch learner by epochs, and stop early if the dev examples stop improving."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import chain, count, islice
from math import ceil

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from transformers import get_linear_schedule_with_warmup

from inference.compare.tasks import Answer, quality
from inference.compare.trial import Trial
from inference.runtimes.batched import best_device, by_length, half_precision

WARM_UP_SHARE = 0.1
BATCHES_SORTED_TOGETHER = 8
ANSWERING_TOKENS = 8192


class Learner(nn.Module):
    """A batch is a list of places in `trial.posts`, whose tokens it holds."""

    def __init__(self, tokens: Sequence[Sequence[int]]) -> None:
        super().__init__()
        self.tokens = [torch.tensor(own) for own in tokens]
        self.rates: dict[nn.Module, float] = {}

    def loss(self, batch: list[int]) -> Tensor:
        raise NotImplementedError

    def answers(self, batch: list[int]) -> Sequence[Answer]:
        raise NotImplementedError

    def padded(self, rows: Sequence[Tensor], batch: list[int], padding: int = 0) -> Tensor:
        return self.here(pad_sequence([rows[place] for place in batch], True, padding))

    def lengths(self, batch: list[int]) -> Tensor:
        return torch.tensor([len(self.tokens[place]) for place in batch])

    def here(self, tensor: Tensor) -> Tensor:
        return tensor.to(next(self.parameters()).device, non_blocking=True)


def recur(layer: nn.RNNBase, states: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """Each token's features (B, T, F), and each post's maximum of them (B, F)."""
    packed = pack_padded_sequence(states.float(), lengths, batch_first=True, enforce_sorted=False)
    with torch.autocast(states.device.type, enabled=False):
        # Its outputs lie between -1 and 1, so this padding never is the maximum.
        tokens, _ = pad_packed_sequence(layer(packed)[0], batch_first=True, padding_value=-1)
    return tokens, tokens.amax(1)


def fit_and_answer(learner: Learner, trial: Trial) -> list[Answer]:
    """With `patience`, the best epoch answers. Without, the last does."""
    options, device = trial.options, best_device(trial.site.device)
    learner.to(device)
    groups = [{"params": part.parameters(), "lr": rate} for part, rate in learner.rates.items()]
    optimiser = torch.optim.AdamW(groups, fused=True)
    # Sampling changes which posts come up, and not for how long the learner trains.
    steps = ceil(len(trial.train) / options["batch"])
    total = steps * options["epochs"]
    schedule = get_linear_schedule_with_warmup(optimiser, WARM_UP_SHARE * total, total)
    batches = _batches(learner, trial)
    best, best_epoch, kept = 0.0, 0, None
    for epoch in range(options["epochs"]):
        learner.train()
        for batch in islice(batches, steps):
            with half_precision(device):
                loss = learner.loss(batch)
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(learner.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        if options["patience"]:
            found = quality(trial.task, trial.dev, _answers(learner, trial, len(trial.dev)))
            # A tie goes to the later epoch, since rare classes can take several to appear at all.
            if found >= best:
                best, best_epoch, kept = found, epoch, deepcopy(learner.state_dict())
            elif epoch - best_epoch >= options["patience"]:
                break
    if kept:
        learner.load_state_dict(kept)
    return _answers(learner, trial, len(trial.asked))


def _batches(learner: Learner, trial: Trial) -> Iterator[list[int]]:
    """Endless. Posts of like length go together, so that little of a batch is padding."""
    random, drawn, size = np.random.default_rng(trial.seed), trial.drawn(), trial.options["batch"]
    places = chain.from_iterable(random.permutation(drawn).tolist() for _ in count())
    while True:
        chunk = islice(places, size * BATCHES_SORTED_TOGETHER)
        ordered = sorted(chunk, key=lambda place: len(learner.tokens[place]))
        yield from random.permutation(np.reshape(ordered, (-1, size))).tolist()


@torch.no_grad()
def _answers(learner: Learner, trial: Trial, posts: int) -> list[Answer]:
    """For the first `posts` of those that are asked."""
    learner.eval()
    first = len(trial.train)
    found: dict[int, Answer] = {}
    lengths = [len(own) for own in learner.tokens[first : first + posts]]
    with half_precision(best_device(trial.site.device)):
        for batch in by_length(lengths, ANSWERING_TOKENS):
            found |= zip(batch, learner.answers([first + n for n in batch]), strict=True)
    return [found[n] for n in range(posts)]
