"""Text in, prediction out, on whichever runtime."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched, chain, pairwise

from inference.decoding import Floats, Prediction, Reading, decode
from inference.long_posts import Part, join, suspect_passages
from inference.reader import Reader, Word, windows
from inference.spec import Spec
from inference.words import find_words

Logits = tuple[Floats, Floats]  # for the post, and for each word
# Calling one starts the work, and reading what it returns waits for it.
Runtime = Callable[[Sequence[Sequence[Word]]], Iterator[Logits]]

AT_ONCE = 1024


def in_order(
    batches: Iterable[Iterable[int]], done: Iterable[Iterable[Logits]]
) -> Iterator[Logits]:
    """Takes batches of indices, and the logits for each."""
    found = dict(zip(chain(*batches), chain(*done), strict=True))
    yield from map(found.__getitem__, range(len(found)))


def without_padding(posts: Iterable[Sequence[Word]], whole: Floats, words: Floats) -> list[Logits]:
    return [(whole[row], words[row, : len(post)]) for row, post in enumerate(posts)]


@dataclass(frozen=True)
class Scorer:
    spec: Spec
    reader: Reader
    runtime: Runtime

    def score(self, texts: Sequence[str]) -> list[Prediction]:
        distinct = dict.fromkeys(texts)
        found = {reading.text: decode(reading, self.spec) for reading in self.read(distinct)}
        return [found[text] for text in texts]

    def read(self, texts: Iterable[str]) -> Iterator[Reading]:
        """One group ahead, so that the network runs while Python cuts words and decodes."""
        started = map(self._start, batched(texts, AT_ONCE, strict=False))
        for readings, _ in pairwise(chain(started, [iter(())])):
            yield from readings

    def _start(self, texts: Sequence[str]) -> Iterator[Reading]:
        offsets = [find_words(text) for text in texts]
        posts = [
            self.reader.read([text[start:end] for start, end in places] or ["."])
            for text, places in zip(texts, offsets, strict=True)
        ]
        running = self._run(posts, [windows(post) for post in posts])

        def finish() -> Iterator[Reading]:
            wholes = list(running)
            suspects = map(suspect_passages, texts, offsets, posts, wholes, strict=True)
            passages = self._run(posts, list(suspects))
            for text, places, own, alone in zip(texts, offsets, wholes, passages, strict=True):
                yield Reading(text, places, *join(own, alone, self.spec))

        return finish()

    def _run(
        self, posts: Sequence[Sequence[Word]], cuts: Sequence[Sequence[slice]]
    ) -> Iterator[list[Part]]:
        pieces = [post[cut] for post, own in zip(posts, cuts, strict=True) for cut in own]
        logits = self.runtime(pieces)
        return ([Part(cut, *next(logits)) for cut in own] for own in cuts)


def score_by_language(
    scorers: Mapping[str, Scorer], texts: Sequence[str], languages: Sequence[str]
) -> list[Prediction]:
    """Languages that share a scorer share its batch."""
    found: dict[int, Prediction] = {}
    for scorer in {id(each): each for each in scorers.values()}.values():
        if own := [n for n, language in enumerate(languages) if scorers[language] is scorer]:
            found |= zip(own, scorer.score([texts[n] for n in own]), strict=True)
    return [found[n] for n in range(len(texts))]
