"""All that a method is given. It never sees the labels of the posts that it must answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotations.label import Label
from annotations.taxonomy import DEFAULT_TAXONOMY, Taxonomy
from inference.compare.tasks import Answer, Example, Post, Spans, Task
from inference.language_model.client import Endpoint

Options = Mapping[str, Any]


@dataclass(frozen=True)
class Site:
    cache: Path
    device: str = "auto"
    taxonomy: Taxonomy = DEFAULT_TAXONOMY
    endpoint: Endpoint | None = None
    meanings: Mapping[str, str] | None = None  # of the terms, for the language model


@dataclass(frozen=True)
class Trial:
    method: str
    options: Options
    task: Task
    train: Sequence[Example]
    dev: Sequence[Example]
    test: Sequence[Post]
    seed: int
    site: Site

    @property
    def asked(self) -> list[Post]:
        """A method returns one answer for each of these."""
        return [*(each.post for each in self.dev), *self.test]

    @property
    def posts(self) -> list[Post]:
        return [*(each.post for each in self.train), *self.asked]

    def answers_from(self, labels: Iterable[Label]) -> list[Answer]:
        """A label that cannot say is marked wrong."""
        nothing = () if isinstance(self.task, Spans) else ""
        return [self.task.answer(label) or nothing for label in labels]

    def classes(self) -> tuple[list[str], NDArray[np.int64]]:
        """Their names, and the number of each training example's."""
        answers = np.array([self.task.answer(each.label) for each in self.train])
        names, numbers = np.unique(answers, return_inverse=True)
        return names.tolist(), numbers

    def drawn(self) -> NDArray[np.int64]:
        """Places in `train`, after any random over- or under-sampling."""
        places = np.arange(len(self.train))
        if (sampling := self.options["sampling"]) not in ("over", "under"):
            return places
        from imblearn.over_sampling import RandomOverSampler
        from imblearn.under_sampling import RandomUnderSampler

        sampler = RandomOverSampler if sampling == "over" else RandomUnderSampler
        drawn, _ = sampler(random_state=self.seed).fit_resample(places[:, None], self.classes()[1])
        return np.ravel(drawn)
