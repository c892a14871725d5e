"""An endless stream of varied lessons, packed with the answers that are known."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np
from torch.utils.data import IterableDataset, get_worker_info

from annotations.label import HARMLESS, MAX_INTENSITY
from inference.decoding import Floats
from inference.reader import Inputs, Reader, count_tokens
from inference.runtimes.batched import by_length
from inference.spec import CATEGORIES, HATE, INSIDE, INTENSITY, OFFENSIVE, Spec
from inference.training.lessons import Lesson
from inference.training.variants import misspell, run_together, scramble, vary

LONGEST_LESSON_TOKENS = 300
BATCHES_SORTED_TOGETHER = 16
# The answer for a term that did not exist yet. Not even a teacher can fill that in.
UNASKED = -1


class Batch(NamedTuple):
    inputs: Inputs
    clean_inputs: Inputs | None  # the same words without misspellings, for a teacher
    post: Floats  # (posts, post outputs), NaN where unknown
    words: Floats  # (posts, words, word outputs), NaN where unknown
    deferring: Floats  # (posts,): 1 where a teacher has a say in what is known, else 0


@dataclass
class Batches(IterableDataset[Batch]):
    lessons: Sequence[Lesson]
    spec: Spec
    reader: Reader
    batch_tokens: int
    seed: int
    teacher_reader: Reader | None = None

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        share, shares = (worker.id, worker.num_workers) if worker else (0, 1)
        random = Random(f"{self.seed}/{share}")
        stream = self._varied(self.lessons[share::shares], random)
        while True:
            lessons = list(islice(stream, BATCHES_SORTED_TOGETHER * self.batch_tokens // 32))
            clean = [lesson.texts for lesson in lessons]
            posts = [self.reader.read(misspell(words, random)) for words in clean]
            lengths = [count_tokens(post) for post in posts]
            batches = list(by_length(lengths, self.batch_tokens))
            random.shuffle(batches)
            for batch in batches:
                if kept := [index for index in batch if lengths[index] <= LONGEST_LESSON_TOKENS]:
                    teacher = self.teacher_reader
                    yield Batch(
                        self.reader.pack([posts[index] for index in kept]),
                        teacher.pack([teacher.read(clean[i]) for i in kept]) if teacher else None,
                        np.stack([self._post_answers(lessons[index]) for index in kept]),
                        self._word_answers([lessons[index] for index in kept]),
                        np.array([not lessons[i].overrules_teacher for i in kept], np.float32),
                    )

    def _varied(self, own: Sequence[Lesson], random: Random) -> Iterator[Lesson]:
        harmless, by_language = defaultdict(list), defaultdict(list)
        for lesson in self.lessons:
            by_language[lesson.language].append(lesson)
            if lesson.label.offensive is False:
                harmless[lesson.language].append(lesson)
        while True:
            drawn = [each for each in own for _ in range(int(each.repeats + random.random()))]
            random.shuffle(drawn)
            for lesson in drawn:
                varied = vary(lesson, harmless, random)
                if self.teacher_reader and not lesson.overrules_teacher and random.random() < 0.5:
                    varied = scramble(varied, random.choice(by_language[lesson.language]), random)
                yield run_together(varied, random) if random.random() < 0.08 else varied

    def _post_answers(self, lesson: Lesson) -> Floats:
        label = lesson.label
        if label.offensive is False and not label.spans:
            label = HARMLESS
        spec = self.spec
        answers = np.full(spec.post_outputs, np.nan, np.float32)
        answers[[HATE, OFFENSIVE]] = np.array([label.hate, label.offensive], float)
        if label.intensity is not None:
            answers[INTENSITY] = label.intensity / MAX_INTENSITY
        if label.targets is not None:
            answers[spec.targets] = self._term_answers(lesson, "targets", label.targets)
        if label.groups is not None:
            answers[spec.groups] = self._term_answers(lesson, "groups", label.groups)
        return answers

    def _term_answers(self, lesson: Lesson, kind: str, given: Sequence[str]) -> list[int]:
        return [
            1 if key in given else UNASKED if (kind, key) in lesson.unasked else 0
            for key in getattr(self.spec.taxonomy, kind)
        ]

    def _word_answers(self, lessons: Sequence[Lesson]) -> Floats:
        width = max(len(lesson.words) for lesson in lessons)
        answers = np.full((len(lessons), width, self.spec.word_outputs), np.nan, np.float32)
        categories = self.spec.taxonomy.categories
        for row, lesson in enumerate(lessons):
            inside = np.array([word.inside for word in lesson.words], float)
            answers[row, : len(inside), INSIDE] = inside
            for index, word in enumerate(lesson.words):
                if word.category and word.category in categories:
                    known = self._term_answers(lesson, "categories", [word.category])
                    answers[row, index, CATEGORIES] = known
        return answers
