"""New lessons out of old ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random

from annotations.label import Label
from inference.identities import find_mentions
from inference.training.lessons import Lesson, MarkedWord
from inference.training.swaps import swap_identity
from inference.words import UNACCENTED

CLAUSE_CATEGORIES = {"exclusion", "generalization", "threat"}
_DIGITS = {"a": "4", "e": "3", "i": "1", "o": "0", "s": "5"}

Harmless = Mapping[str | None, Sequence[Lesson]]  # by language


def vary(lesson: Lesson, harmless: Harmless, random: Random) -> Lesson:
    """A lesson whose label is still known."""
    if lesson.label.hate and random.random() < 0.15:
        lesson = _cut_out_clause(lesson, random)
    if random.random() < 0.4:
        lesson = swap_identity(lesson, random)
    if harmless and random.random() < 0.09:
        lesson = _bury(lesson, harmless, random)
    if len(lesson.words) > 1 and random.random() < 0.3 and lesson.words[-1].text == ".":
        lesson = replace(lesson, words=lesson.words[:-1])
    elif random.random() < 0.1 and lesson.words[-1].text.isalpha():
        lesson = replace(lesson, words=(*lesson.words, MarkedWord(".", False)))
    return lesson


def scramble(lesson: Lesson, other: Lesson, random: Random) -> Lesson:
    """A text that only a teacher can label: a part of the lesson, or a splice with another."""
    words, draw = lesson.words, random.random()
    cut = random.randrange(len(words))
    if draw < 0.3:
        words = words[cut : cut + random.randint(2, 14)]
    elif draw < 0.5:
        words = tuple(word for word in words if not word.inside and random.random() > 0.15)
    elif draw < 0.75:
        words = words[: cut + 1] + other.words[random.randrange(len(other.words)) :]
    else:
        words = tuple(random.choice(other.words) if random.random() < 0.2 else w for w in words)
    unmarked = tuple(MarkedWord(word.text) for word in words or lesson.words)
    return Lesson(unmarked, Label(), lesson.language)


def misspell(words: Sequence[str], random: Random) -> list[str]:
    """The same number of words, as a careless or evasive writer might type them."""
    if random.random() < 0.15:
        words = [word.translate(UNACCENTED) for word in words]
    rate = random.choice((0, 0, 0.08, 0.25))
    return [_slip(word, random) if random.random() < rate else word for word in words]


def run_together(lesson: Lesson, random: Random) -> Lesson:
    """Drop one space, as hashtags and hasty typing do."""
    if len(lesson.words) < 3:
        return lesson
    index = random.randrange(len(lesson.words) - 1)
    left, right = lesson.words[index : index + 2]
    if not (left.text + right.text).isalpha():
        return lesson
    joined = (left if left.inside else right)._replace(text=left.text + right.text)
    return replace(lesson, words=(*lesson.words[:index], joined, *lesson.words[index + 2 :]))


def _slip(word: str, random: Random) -> str:
    if len(word) < 4 or not word.isalpha():
        return word
    index = random.randrange(1, len(word) - 1)
    head, letter, tail = word[:index], word[index], word[index + 1 :]
    return random.choice(
        (
            head + tail,
            head + tail[0] + letter + tail[1:],
            head + letter * random.randint(2, 4) + tail,
            head + _DIGITS.get(letter, "*") + tail,
            "".join(_DIGITS.get(each, each) for each in word),
        )
    )


def _cut_out_clause(lesson: Lesson, random: Random) -> Lesson:
    """A hateful clause is still hateful without the slurs and the shouting around it."""
    runs = groupby(lesson.words, key=lambda word: word.category)
    clauses = [
        replace(lesson, words=tuple(words), label=Label(hate=True, offensive=True))
        for category, words in runs
        if category in CLAUSE_CATEGORIES
    ]
    whole = [c for c in clauses if len(c.words) > 2 and find_mentions(c.texts, c.language)]
    return random.choice(whole) if whole else lesson


def _bury(lesson: Lesson, harmless: Harmless, random: Random) -> Lesson:
    """Harmless text around a post changes nothing, whatever its length or language."""
    own = lesson.language in harmless and random.random() < 0.85
    pool = harmless[lesson.language if own else random.choice(list(harmless))]
    parts = [other.words for other in random.choices(pool, k=random.randint(1, 9))]
    while parts and sum(map(len, parts)) + len(lesson.words) > 110:
        parts.pop()
    parts.insert(random.randint(0, len(parts)), lesson.words)
    return replace(lesson, words=tuple(word for part in parts for word in part))
