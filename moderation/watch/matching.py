"""Find watch terms in a post, by whole words."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from inference.words import UNACCENTED, find_words, looks_turkish, spellings
from moderation.models import WatchTerm
from moderation.watch.stems import SHORTEST_STEM, stems

_ARABIC_ALIKE = str.maketrans("أإآٱىة", "اااايه")


class Match(NamedTuple):
    start: int
    end: int
    term: WatchTerm


def term_words(phrase: str) -> list[str]:
    turkish = looks_turkish(phrase)
    plain = [
        spellings(phrase[start:end], turkish=turkish)[0].translate(_ARABIC_ALIKE)
        for start, end in find_words(phrase)
    ]
    words = [part for word in plain for part in word.split() if part not in "#-"]
    has_article = [word[:2] == "ال" and len(word) >= 2 + SHORTEST_STEM for word in words]
    return [word[2 * cut :] for word, cut in zip(words, has_article, strict=True)]


class Watchlist:
    def __init__(self, terms: Iterable[WatchTerm]) -> None:
        # By the first word, and whether it is as typed without Turkish letters.
        self.terms: defaultdict[tuple[str, bool], list[tuple[list[str], WatchTerm]]]
        self.terms = defaultdict(list)
        for term in terms:
            words = term_words(term.phrase)
            unaccented = [word.translate(UNACCENTED) for word in words]
            for is_unaccented, form in ((False, words), (True, words), (True, unaccented)):
                self.terms[form[0], is_unaccented].append((form, term))

    def find(self, text: str, language: str) -> list[Match]:
        if not self.terms:
            return []
        has_turkish_letters = looks_turkish(text)
        turkish = has_turkish_letters or language != "en"
        words = [
            (start, end, forms)
            for start, end in find_words(text)
            for forms in _forms(text[start:end], turkish, has_turkish_letters)
        ]
        is_unaccented = turkish and not has_turkish_letters
        found = set()
        for index, (start, _, forms) in enumerate(words):
            for form in forms:
                for wanted, term in self.terms.get((form, is_unaccented), ()):
                    run = words[index : index + len(wanted)]
                    fits = (word in own for word, (_, _, own) in zip(wanted, run, strict=True))
                    if len(run) == len(wanted) and all(fits):
                        found.add(Match(start, run[-1][1], term))
        return sorted(found, key=lambda match: match[:2])


@lru_cache(50_000)
def _forms(word: str, turkish: bool, has_turkish_letters: bool) -> list[set[str]]:
    """What each part of a word may stand for. A hashtag can have several parts."""
    word = unicodedata.normalize("NFC", word)
    # Someone with Turkish keys means ı by I. Otherwise it may be either.
    readings = spellings(word.replace("I", "ı") if has_turkish_letters else word, turkish=False)
    parts: defaultdict[int, set[str]] = defaultdict(set)
    for reading in readings:
        pieces = [part for part in reading.translate(_ARABIC_ALIKE).split() if part not in "#-"]
        for index, part in enumerate(pieces):
            parts[index] |= stems(part, turkish=turkish)
    return list(parts.values())
