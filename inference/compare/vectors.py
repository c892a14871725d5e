"""Word vectors in the text format of word2vec, fastText and GloVe."""

from collections.abc import Callable, Set
from itertools import islice
from pathlib import Path

import numpy as np

from inference.compare.errors import CompareError
from inference.decoding import Floats

# Such files list the commonest words first.
MOST_WORDS = 500_000


def read_vectors(path: Path, wanted: Set[str], plain: Callable[[str], str]) -> dict[str, Floats]:
    """Of several words with one `plain` form, the first gives its vector."""
    vectors: dict[str, Floats] = {}
    width = 0
    with path.expanduser().open(encoding="utf-8-sig") as file:
        for number, line in enumerate(islice(file, MOST_WORDS), 1):
            word, _, rest = line.rstrip().replace("\t", " ").partition(" ")
            is_header = number == 1 and word.isdecimal() and rest.isdecimal()
            if is_header or (word := plain(word)) not in wanted or word in vectors:
                continue
            try:
                vectors[word] = vector = np.array(rest.split(), np.float32)
                width = width or len(vector)
                if not 0 < len(vector) == width or not np.isfinite(vector).all():
                    raise ValueError
            except ValueError:
                raise CompareError(
                    f"{path}, line {number}: write a word, then as many numbers as on other lines."
                ) from None
    if not vectors:
        raise CompareError(f"{path} has a vector for none of the posts' words.")
    return vectors
