"""What the methods are asked, and how their answers are marked."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from annotations.label import Label, Span
from annotations.schemes import SCHEMES
from inference.evaluation.figures import Counts, f1, precision, recall
from inference.evaluation.measures import characters, entities

SPANS = "spans"

# A class, or spans. Those without a category answer where, and those with one answer what.
Answer = str | tuple[Span, ...]
Column = Callable[[Counts], Counts]


class Post(NamedTuple):
    text: str
    language: str


class Example(NamedTuple):
    post: Post
    label: Label


@dataclass(frozen=True)
class Classes:
    scheme: str

    def answer(self, label: Label) -> str | None:
        return SCHEMES[self.scheme](label)

    def stratum(self, label: Label) -> str:
        return str(self.answer(label))

    def count(self, examples: Sequence[Example], answers: Sequence[Answer]) -> Counts:
        """(posts, classes, 3), the last being right, predicted and true."""
        truths = np.array([self.answer(each.label) for each in examples])
        names = np.unique(truths)
        true, given = truths[:, None] == names, np.array(answers)[:, None] == names
        return np.stack([true & given, given, true], 2).astype(float)

    @property
    def columns(self) -> dict[str, Column]:
        return {
            "macro-F1": lambda counts: f1(counts).mean(-1),
            "precision": lambda counts: precision(counts).mean(-1),
            "recall": lambda counts: recall(counts).mean(-1),
            "accuracy": lambda counts: recall(counts.sum(-2)),
        }


@dataclass(frozen=True)
class Spans:
    categories: tuple[str, ...]
    scheme: str = SPANS

    def answer(self, label: Label) -> tuple[Span, ...] | None:
        if label.spans is None:
            return None
        places = tuple(replace(span, category=None) for span in label.spans)
        return places + tuple(span for span in label.spans if span.category)

    def stratum(self, label: Label) -> str:
        return str(bool(label.spans))

    def count(self, examples: Sequence[Example], answers: Sequence[Answer]) -> Counts:
        """(posts, 4, 3): by exact match and then by character, each for where and for what."""
        counts = np.zeros((len(examples), 2, 2, 3))
        for own, (post, label), answer in zip(counts, examples, answers, strict=True):
            assert not isinstance(answer, str)
            sides = Label(spans=self.answer(label)), Label(spans=answer)
            exact = [entities(post.text, side) for side in sides]
            units: list[Sequence[Set[tuple[Any, ...]]]] = [exact, list(map(characters, sides))]
            is_named = all(span.category for span in label.spans or ())
            for unit, items in enumerate(units):
                for named in range(1 + is_named):
                    true, given = ({i for i in side if bool(i[0]) == named} for side in items)
                    own[unit, named] = len(true & given), len(given), len(true)
        return counts.reshape(-1, 4, 3)

    @property
    def columns(self) -> dict[str, Column]:
        if not self.categories:
            return {"found": _part(0), "found, by character": _part(2)}
        names = ("found", "category", "found, by character", "category, by character")
        return {
            "mean F1": lambda counts: f1(counts[..., :2, :]).mean(-1),
            **{name: _part(index) for index, name in enumerate(names)},
        }


Task = Classes | Spans


def quality(task: Task, examples: Sequence[Example], answers: Sequence[Answer]) -> float:
    """The task's first column, by which a grid or an epoch is chosen."""
    return float(next(iter(task.columns.values()))(task.count(examples, answers).sum(0)))


def _part(index: int) -> Column:
    return lambda counts: f1(counts)[..., index]
