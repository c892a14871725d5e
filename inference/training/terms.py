"""Give a model outputs for terms that it has never met."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import torch
from torch import nn
from torch.nn.utils import parametrize

from annotations.taxonomy import Taxonomy
from inference.spec import Spec
from inference.training.lessons import Lesson
from inference.weights import Model

# A new term starts as unlikely, so that the model behaves as before until it is taught.
NEW_BIAS = -5.0
NEW_REPEATS, NEW_HASTE = 2, 100


def favour_new_terms(
    lessons: Sequence[Lesson], known: Taxonomy, in_use: Taxonomy
) -> tuple[list[Lesson], Taxonomy]:
    """The lessons, and the known terms followed by the new ones that some lesson teaches.

    No term is dropped, since a retired one may come back.
    """
    terms = {kind: dict.fromkeys(keys) for kind, keys in vars(known).items()}
    favoured = []
    for lesson in lessons:
        new = [
            (kind, key)
            for kind in terms
            for key in getattr(lesson.label, kind) or ()
            if key in getattr(in_use, kind) and key not in getattr(known, kind)
        ]
        for kind, key in new:
            terms[kind][key] = None
        favoured.append(replace(lesson, repeats=lesson.repeats * NEW_REPEATS) if new else lesson)
    return favoured, Taxonomy(**{kind: tuple(keys) for kind, keys in terms.items()})


def with_terms(model: Model, taxonomy: Taxonomy) -> Model:
    """Changes its network in place. Its own terms must come first in `taxonomy`."""
    old, new = model.spec, replace(model.spec, taxonomy=taxonomy)
    network = model.network
    network.post_head = _widened(network.post_head, new.post_outputs, _places(old, new))
    network.word_head = _widened(network.word_head, new.word_outputs, [*range(old.word_outputs)])
    return replace(model, spec=new)


@contextmanager
def hastening(model: Model, known: Spec) -> Iterator[None]:
    """The new outputs learn faster than the rest of the heads, which need only a nudge."""
    network = model.network
    heads = {
        network.post_head: _places(known, model.spec),
        network.word_head: [*range(known.word_outputs)],
    }
    widened = {head: old for head, old in heads.items() if len(old) < head.out_features}
    for head, old in widened.items():
        factors = torch.full_like(head.weight[:, :1], NEW_HASTE)
        factors[old] = 1
        parametrize.register_parametrization(head, "weight", _Scaled(factors))
    yield
    for head in widened:
        parametrize.remove_parametrizations(head, "weight")


class _Scaled(nn.Module):
    """Adam ignores a gradient's size, so a row learns faster only if it is stored smaller."""

    def __init__(self, factors: torch.Tensor) -> None:
        super().__init__()
        self.factors = nn.Buffer(factors)

    def forward(self, stored: torch.Tensor) -> torch.Tensor:
        return stored * self.factors

    def right_inverse(self, weight: torch.Tensor) -> torch.Tensor:
        return weight / self.factors


def _places(old: Spec, new: Spec) -> list[int]:
    """Where each of a post's old outputs is among the new."""
    groups = range(new.groups.start, new.groups.start + len(old.taxonomy.groups))
    return [*range(old.targets.stop), *groups]


@torch.no_grad()
def _widened(head: nn.Linear, outputs: int, places: list[int]) -> nn.Linear:
    wider = nn.Linear(head.in_features, outputs)
    wider.weight.zero_()[places] = head.weight
    wider.bias.fill_(NEW_BIAS)[places] = head.bias
    return wider
