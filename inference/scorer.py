"""Text in, prediction out, on whichever runtime."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from inference.decoding import Floats, Prediction, Reading, decode
from inference.reader import Reader, Word, windows
from inference.spec import HATE, OFFENSIVE, Spec
from inference.words import find_words

Logits = tuple[Floats, Floats]  # for the post, and for each word
Runtime = Callable[[Sequence[Sequence[Word]]], list[Logits]]

# However much harmless text surrounds abuse, it divides the odds by no more than this.
MOST_DILUTION = 2


@dataclass(frozen=True)
class Scorer:
    spec: Spec
    reader: Reader
    runtime: Runtime

    def score(self, texts: Sequence[str]) -> list[Prediction]:
        distinct = list(dict.fromkeys(texts))
        found = {reading.text: decode(reading, self.spec) for reading in self.read(distinct)}
        return [found[text] for text in texts]

    def read(self, texts: Sequence[str]) -> list[Reading]:
        offsets = [find_words(text) for text in texts]
        posts = [
            self.reader.read([text[start:end] for start, end in places] or ["."])
            for text, places in zip(texts, offsets, strict=True)
        ]
        cuts = [windows(post) for post in posts]
        parts = [post[cut] for post, own in zip(posts, cuts, strict=True) for cut in own]
        logits = iter(self.runtime(parts))
        return [
            Reading(text, places, *_join(own, list(islice(logits, len(own))), self.spec))
            for text, places, own in zip(texts, offsets, cuts, strict=True)
        ]


def _join(cuts: Sequence[slice], logits: Sequence[Logits], spec: Spec) -> Logits:
    if len(cuts) == 1:
        return logits[0]
    words = np.zeros((cuts[-1].stop, logits[0][1].shape[1]), np.float32)
    seen = np.zeros((len(words), 1), np.float32)
    for cut, (_, own) in zip(cuts, logits, strict=True):
        words[cut] += own
        seen[cut] += 1

    posts = np.stack([post for post, _ in logits])
    # Only calibrated logits are log odds.
    slopes = np.array([spec.calibration.hate.slope, spec.calibration.offensive.slope])
    verdicts = posts[:, [HATE, OFFENSIVE]] * slopes
    joined = posts[verdicts.sum(1).argmax()].copy()
    # The mean of the windows' odds, since their maximum would grow with length alone.
    mean_odds = np.logaddexp.reduce(verdicts) - np.log(len(cuts))
    floor = verdicts.max(0) - np.log(MOST_DILUTION)
    joined[[HATE, OFFENSIVE]] = np.maximum(mean_odds, floor) / slopes
    words /= seen
    return joined, words
