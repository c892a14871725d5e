"""Words in, the network's input arrays out."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from inference.words import looks_turkish, skeleton, spellings

GRAM_BUCKETS = 2**17
GRAMS_PER_WORD = 32
TOKENS_PER_WORD = 32
WINDOW_TOKENS = 160
OVERLAP_TOKENS = 32
CACHED_WORDS = 200_000

# In `token_words`, for tokens that belong to no word.
BOUNDARY, PADDING = -1, -2


class Word(NamedTuple):
    tokens: tuple[int, ...]
    grams: bytes  # GRAMS_PER_WORD int32 buckets, padded with 0


class Inputs(NamedTuple):
    tokens: NDArray[np.int32]  # (posts, tokens)
    token_words: NDArray[np.int32]  # (posts, tokens): the index of each token's word
    grams: NDArray[np.int32]  # (posts, words, GRAMS_PER_WORD)


class Reader:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self._first, self._last = tokenizer.encode("").ids
        self._blank = tokenizer.token_to_id("▁")
        self._word = lru_cache(CACHED_WORDS)(self._read_word)

    def __reduce__(self) -> tuple[type[Reader], tuple[Tokenizer]]:
        return Reader, (self.tokenizer,)

    def read(self, words: Sequence[str]) -> list[Word]:
        turkish = looks_turkish("".join(words))
        return [self._word(word, turkish and "I" in word) for word in words]

    def pack(self, posts: Sequence[Sequence[Word]]) -> Inputs:
        width = max(map(count_tokens, posts)) + 2
        tokens = np.zeros((len(posts), width), np.int32)
        token_words = np.full((len(posts), width), PADDING, np.int32)
        grams = np.zeros((len(posts), max(map(len, posts)), GRAMS_PER_WORD), np.int32)
        for row, words in enumerate(posts):
            ids = [self._first, *(token for word in words for token in word.tokens), self._last]
            owners = [index for index, word in enumerate(words) for _ in word.tokens]
            tokens[row, : len(ids)] = ids
            token_words[row, : len(ids)] = [BOUNDARY, *owners, BOUNDARY]
            buckets = np.frombuffer(b"".join([word.grams for word in words]), np.int32)
            grams[row, : len(words)] = buckets.reshape(-1, GRAMS_PER_WORD)
        return Inputs(tokens, token_words, grams)

    def _read_word(self, word: str, turkish: bool) -> Word:
        # The spelling that the vocabulary knows best is the one with the fewest tokens.
        readings = [(self._tokens(form), form) for form in spellings(word, turkish=turkish)]
        tokens, spelling = min(readings, key=lambda reading: len(reading[0]))
        return Word(tokens[:TOKENS_PER_WORD], _hash_grams(skeleton(spelling)))

    def _tokens(self, spelling: str) -> tuple[int, ...]:
        ids = self.tokenizer.encode(spelling, add_special_tokens=False).ids
        return tuple(token for token in ids if token != self._blank) or (self._last,)


def count_tokens(words: Sequence[Word]) -> int:
    return sum([len(word.tokens) for word in words])


def windows(words: Sequence[Word]) -> list[slice]:
    """Overlapping runs of words that cover the post and each fit the network."""
    if count_tokens(words) <= WINDOW_TOKENS:
        return [slice(0, len(words))]
    before = np.cumsum([0, *(len(word.tokens) for word in words)])
    found: list[slice] = []
    start = stop = 0
    while stop < len(words):
        stop = int(np.searchsorted(before, before[start] + WINDOW_TOKENS, "right")) - 1
        found.append(slice(start, stop))
        start = int(np.searchsorted(before, before[stop] - OVERLAP_TOKENS))
    return found


def _hash_grams(word: str) -> bytes:
    edged = f"<{word}>"
    buckets = [crc32(edged[cut].encode()) % (GRAM_BUCKETS - 1) + 1 for cut in _grams(len(edged))]
    return array("i", buckets).tobytes().ljust(4 * GRAMS_PER_WORD, b"\0")


@lru_cache(256)
def _grams(length: int) -> list[slice]:
    runs = [slice(i, i + n) for i in range(length) for n in (3, 4, 5) if i + n <= length]
    return [slice(length), *runs][:GRAMS_PER_WORD]
