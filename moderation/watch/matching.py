"""Find watch terms in a post, by whole words."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import regex

from annotations.patterns import HANDLE, LINK
from inference.words import UNACCENTED, find_words, looks_turkish, spellings
from moderation.models import WatchTerm
from moderation.watch.stems import SHORTEST_STEM, stems

# Short words that differ only in their Turkish letters, as sık and sik do, are different words.
SHORTEST_UNACCENTED = 5

IS_ADDRESS = regex.compile(rf"{LINK}|{HANDLE}").match
_ARABIC_ALIKE = str.maketrans("أإآٱىیةک", "ااااييهك")
_JOINS = regex.compile(r"(?<=\p{Ll})(?=\p{Lu}\p{Ll})|(?<=\p{L}{2})!+(?=\p{L}{3})")
_ARTICLE = regex.compile(rf"(?<!\w)ال(?=\w{{{SHORTEST_STEM}}})")

# A word's spelling, whether that is without Turkish letters, and whether it is the whole word.
Form = tuple[str, bool, bool]


class Match(NamedTuple):
    start: int
    end: int
    term: WatchTerm


def term_words(phrase: str) -> list[str]:
    turkish = looks_turkish(phrase)
    plain = [spellings(phrase[start:end], turkish=turkish)[0] for start, end in find_words(phrase)]
    return _parts(" ".join(plain))


class Watchlist:
    def __init__(self, terms: Iterable[WatchTerm]) -> None:
        self.by_first_word: defaultdict[Form, list[tuple[list[set[Form]], WatchTerm]]]
        self.by_first_word = defaultdict(list)
        for term in terms:
            words = term_words(term.phrase if term.exact else _ARTICLE.sub("", term.phrase))
            wanted = [
                {(word, False, term.exact), (word.translate(UNACCENTED), True, term.exact)}
                for word in words
            ]
            for form in wanted[0]:
                self.by_first_word[form].append((wanted, term))

    def find(self, text: str, language: str) -> list[Match]:
        if not self.by_first_word:
            return []
        has_accents, has_dotted_capital = looks_turkish(text), "İ" in text
        turkish = has_accents or language != "en"
        words = [
            (start, end, forms)
            for start, end in find_words(text)
            for forms in _forms(text[start:end], turkish, has_accents, has_dotted_capital)
        ]
        found = set()
        for index, (start, _, forms) in enumerate(words):
            for wanted, term in (
                each for form in forms for each in self.by_first_word.get(form, ())
            ):
                run = words[index : index + len(wanted)]
                fits = len(run) == len(wanted) and all(
                    a & b for a, (_, _, b) in zip(wanted, run, strict=True)
                )
                if fits and (term.language in ("", language) or language in ("mixed", "other")):
                    found.add(Match(start, run[-1][1], term))
        return sorted(found, key=lambda match: match[:2])


@lru_cache(50_000)
def _forms(
    word: str, turkish: bool, has_accents: bool, has_dotted_capital: bool
) -> list[set[Form]]:
    """What each part of a word may stand for. A hashtag can have several parts."""
    if IS_ADDRESS(word):
        return [set()]
    word = unicodedata.normalize("NFC", word)
    # Someone with Turkish keys means ı by I. Otherwise it may be either.
    dotless = word.replace("I", "ı") if has_accents else word
    may_be_unaccented = turkish and "ı" not in word and not (has_dotted_capital and "I" in word)
    shortest = SHORTEST_UNACCENTED if has_accents else 0
    parts: defaultdict[int, set[Form]] = defaultdict(set)
    for variant in {dotless, _JOINS.sub("_", dotless)}:
        for reading in spellings(variant, turkish=False):
            for index, part in enumerate(_parts(reading)):
                for stem, whole in [
                    (part, True),
                    *((s, False) for s in stems(part, turkish=turkish)),
                ]:
                    parts[index].add((stem, False, whole))
                    if may_be_unaccented and len(stem) >= shortest:
                        parts[index].add((stem.translate(UNACCENTED), True, whole))
    return list(parts.values())


def _parts(spelling: str) -> list[str]:
    return [part for part in spelling.translate(_ARABIC_ALIKE).split() if part not in ("#", "-")]
