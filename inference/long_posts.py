"""A long post is read in windows, and then each window's most suspect passage by itself.

Harmless text around abuse lowers a window's score, so padding would otherwise hide it.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inference.decoding import Floats
from inference.reader import WINDOW_TOKENS, Word, count_tokens
from inference.spec import HATE, INSIDE, OFFENSIVE, Spec

PASSAGE_WORDS = 80
# The worst of many passages is often borderline by chance, so its odds are divided by this.
DISCOUNT = 1.5
SENTENCE_ENDS = ".!?؟…"
VERDICTS = [HATE, OFFENSIVE]


class Part(NamedTuple):
    """What the network made of a run of a post's words."""

    cut: slice
    post: Floats
    words: Floats


def suspect_passages(
    text: str, offsets: Sequence[tuple[int, int]], words: Sequence[Word], windows: Sequence[Part]
) -> list[slice]:
    """Around each window's likeliest word: its line, else its sentence, else its neighbours."""
    if len(windows) == 1:
        return []
    gaps = list(enumerate(pairwise(offsets), 1))
    lines = {n for n, ((_, end), (start, _)) in gaps if "\n" in text[end:start]}
    sentences = {n for n, ((start, _), _) in gaps if text[start] in SENTENCE_ENDS}
    levels = [sorted({0, *edges, len(words)}) for edges in (lines, lines | sentences)]
    found = set()
    for window in windows:
        peak = window.cut.start + int(window.words[:, INSIDE].argmax())
        for edges in levels:
            after = bisect_right(edges, peak)
            start, stop = edges[after - 1], edges[after]
            if stop - start <= PASSAGE_WORDS and count_tokens(words[start:stop]) <= WINDOW_TOKENS:
                break
        else:
            reach = PASSAGE_WORDS // 6
            start = max(start, peak - reach, window.cut.start)
            stop = min(stop, peak + reach, window.cut.stop)
        found.add((start, stop))
    return [slice(*each) for each in sorted(found)]


def join(windows: Sequence[Part], passages: Sequence[Part], spec: Spec) -> tuple[Floats, Floats]:
    """The logits of the whole post, and of each word."""
    if len(windows) == 1:
        return windows[0].post, windows[0].words
    words = np.zeros((windows[-1].cut.stop, spec.word_outputs), np.float32)
    seen = np.zeros((len(words), 1), np.float32)
    for part in (*windows, *passages):
        words[part.cut] += part.words
        seen[part.cut] += 1
    words /= seen

    posts = np.stack([part.post for part in (*windows, *passages)])
    # Only calibrated logits are log odds.
    slopes = np.array([spec.calibration.hate.slope, spec.calibration.offensive.slope])
    odds = posts[:, VERDICTS] * slopes
    joined = posts[odds.sum(1).argmax()].copy()
    # The mean of the windows' odds, since their maximum would grow with length alone.
    overall = np.logaddexp.reduce(odds[: len(windows)]) - np.log(len(windows))
    worst = odds[len(windows) :].max(0) - np.log(DISCOUNT)
    joined[VERDICTS] = np.maximum(overall, worst) / slopes
    return joined, words
