"""Balance a corpus of abusive posts only, whose style would otherwise read as hate by itself."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

from annotations.label import HARMLESS
from inference.identities import find_mentions
from inference.training.lessons import Lesson, MarkedWord

SHORTEST_PASSAGE = 8
SUSPECT_SHARE = 0.15


def balance(lessons: Sequence[Lesson]) -> list[Lesson]:
    """Abuse that names no identity counts as not hate, and the text around it as harmless."""
    words = [word for lesson in lessons for word in lesson.words]
    seen = Counter(word.text.lower() for word in words)
    marked = Counter(word.text.lower() for word in words if word.inside)
    # Labellers miss some insults, so a word that they often mark elsewhere spoils a passage.
    suspects = {text for text, count in marked.items() if count > SUSPECT_SHARE * seen[text]}
    harmless = [
        Lesson(passage, HARMLESS, lesson.language)
        for lesson in lessons
        for passage in _unmarked_passages(lesson)
        if len(passage) >= SHORTEST_PASSAGE
        and suspects.isdisjoint(word.text.lower() for word in passage)
    ]
    return [*map(_without_hate, lessons), *harmless]


def _without_hate(lesson: Lesson) -> Lesson:
    if find_mentions(lesson.texts, lesson.language):
        return lesson
    return replace(lesson, label=replace(lesson.label, hate=False, targets=(), groups=()))


def _unmarked_passages(lesson: Lesson) -> Iterator[tuple[MarkedWord, ...]]:
    sentences: list[list[MarkedWord]] = [[]]
    for word in lesson.words:
        if sentences[-1] and sentences[-1][-1].text in ".!?؟" and word.text.isalpha():
            sentences.append([])
        sentences[-1].append(word)
    for is_marked, run in groupby(sentences, lambda words: any(word.inside for word in words)):
        passage = tuple(chain(*run))
        if not is_marked and len(passage) < len(lesson.words):
            yield passage
