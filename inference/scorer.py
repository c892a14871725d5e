"""Text in, prediction out, on whichever runtime."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from inference.decoding import Floats, Prediction, Reading, decode
from inference.long_posts import Part, join, suspect_passages
from inference.reader import Reader, Word, windows
from inference.spec import Spec
from inference.words import find_words

Logits = tuple[Floats, Floats]  # for the post, and for each word
Runtime = Callable[[Sequence[Sequence[Word]]], list[Logits]]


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
        wholes = self._run(posts, [windows(post) for post in posts])
        suspects = map(suspect_passages, texts, offsets, posts, wholes, strict=True)
        passages = self._run(posts, list(suspects))
        return [
            Reading(text, places, *join(own, alone, self.spec))
            for text, places, own, alone in zip(texts, offsets, wholes, passages, strict=True)
        ]

    def _run(
        self, posts: Sequence[Sequence[Word]], cuts: Sequence[Sequence[slice]]
    ) -> list[list[Part]]:
        pieces = [post[cut] for post, own in zip(posts, cuts, strict=True) for cut in own]
        logits = iter(self.runtime(pieces) if pieces else ())
        return [[Part(cut, *next(logits)) for cut in own] for own in cuts]


def score_by_language(
    scorers: Mapping[str, Scorer], texts: Sequence[str], languages: Sequence[str]
) -> list[Prediction]:
    """Languages that share a scorer share its batch."""
    found: dict[int, Prediction] = {}
    for scorer in {id(each): each for each in scorers.values()}.values():
        if own := [n for n, language in enumerate(languages) if scorers[language] is scorer]:
            found |= zip(own, scorer.score([texts[n] for n in own]), strict=True)
    return [found[n] for n in range(len(texts))]
