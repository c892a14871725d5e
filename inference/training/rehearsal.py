"""Texts on which a student must go on agreeing with its teacher.

The bundled posts are too polite to hold a model's view of real abuse in place. So many get the
words of the teacher's own vocabulary that it finds most abusive, and the litter of real posts.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from random import Random

import numpy as np
import regex

from annotations.label import Label
from annotations.language import direction
from inference.bundled import bundled_rows
from inference.scorer import Scorer
from inference.spec import INSIDE
from inference.training.lessons import Lesson, MarkedWord, make_lesson

ROUGH_SHARE = 0.6
LITTER = ["@user", "@user", "URL", "RT", "!", "?", "…", ":", "😂", "😡"]
WORDS_READ_TOGETHER = 24
ABUSIVE_WORDS = 300
_IS_WORD = regex.compile(r"[a-zçğıöşü\u0621-\u064a]{3,}").fullmatch


def rehearsal_lessons(
    languages: Collection[str], teacher: Scorer, keep_labels: bool
) -> list[Lesson]:
    random = Random(0)
    pools = _abusive_words(teacher, random)
    lessons = []
    for row in bundled_rows("train", languages):
        lesson = make_lesson(row.text, row.label if keep_labels else Label(), row.language)
        if random.random() < ROUGH_SHARE and (pool := pools.get(direction(row.text))):
            words = lesson.texts
            added = random.choices(pool, k=random.randint(1, 3))
            for word in added + random.choices(LITTER, k=random.randint(0, 3)):
                words.insert(random.randint(0, len(words)), word)
            lesson = replace(lesson, words=tuple(map(MarkedWord, words)), label=Label())
        lessons.append(lesson)
    return lessons


def _abusive_words(teacher: Scorer, random: Random) -> dict[str, list[str]]:
    """By direction of writing: the whole words of its vocabulary that it is likeliest to mark."""
    tokenizer, pools = teacher.reader.tokenizer, defaultdict(list)
    pieces = tokenizer.decode_batch([[token] for token in range(tokenizer.get_vocab_size())])
    known = sorted({word for piece in pieces if _IS_WORD(word := piece.strip().lower())})
    for word, read in zip(
        known, tokenizer.encode_batch(known, add_special_tokens=False), strict=True
    ):
        if len(read.ids) == 1:
            pools[direction(word)].append(word)
    found = {}
    for way, words in pools.items():
        random.shuffle(words)
        starts = range(0, len(words), WORDS_READ_TOGETHER)
        posts = [teacher.reader.read(words[n : n + WORDS_READ_TOGETHER]) for n in starts]
        logits = np.concatenate([own[:, INSIDE] for _, own in teacher.runtime(posts)])
        found[way] = [words[index] for index in logits.argsort()[-ABUSIVE_WORDS:]]
    return found
