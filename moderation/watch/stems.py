"""The words that a word may be an inflected form of."""

import re
from collections.abc import Iterator

SHORTEST_TURKISH_STEM, SHORTEST_STEM = 2, 3

_I, _A, _D = "[ıiuü]", "[ae]", "[dt]"
_VOWEL = "[aeıioöuü]"
# After a vowel, a suffix takes a joining consonant or loses its own vowel.
_Y, _S, _N, _OWN_I = (
    f"(?:(?<={_VOWEL}){after_vowel}|(?<!{_VOWEL}){after_consonant})"
    for after_vowel, after_consonant in (("y", ""), ("s", ""), ("n", ""), ("", _I))
)
_PLURAL = f"l{_A}r"
_TURKISH_SLOTS = (
    f"l{_I}[kğg]|[cç]{_I}[kğ]?|l{_I}",
    _PLURAL,
    f"{_OWN_I}[mn](?:{_I}z)?|{_S}{_I}n?",
    f"{_Y}(?:{_I}|{_A}|l{_A})|{_D}{_A}(?:n|ki)?|{_N}{_I}n|[cç]{_A}",
    f"{_Y}(?:{_I}[mz]|{_D}{_I}(?:[mnk]|n{_I}z)?|m{_I}[şs]|s{_A})|{_D}{_I}r",
    f"s{_I}n(?:{_I}z)?|{_PLURAL}",
)
_TURKISH_SUFFIXES = re.compile("".join(f"(?:{slot})?" for slot in _TURKISH_SLOTS))
_HARDENED = dict(zip("bcdğg", "pçtkk", strict=True))
_ENGLISH_ENDING = re.compile(r"(?:s|z|(?<=[sxzho])es|ies)$")

_ARABIC_PREFIXES = re.compile("[وف]?(?:[بكل]|[بك]?ال|لل|يا|عال|[بك]?هال)?")
_ARABIC_SUFFIXES = re.compile("(?:ي?(?:ون|ين|ات|ان|ه|ا)|ي)?(?:ه|ها|هم|هن|ك|كم|كن|نا)?")


def stems(word: str, *, turkish: bool) -> set[str]:
    """`word` is in lower case, and is one of its own stems."""
    if "\u0600" <= word[0] <= "\u06ff":
        return {word, *_arabic(word)}
    found = {word, word.partition("'")[0], *_turkish(word, turkish)}
    if (ending := _ENGLISH_ENDING.search(word)) and ending.start() >= SHORTEST_STEM:
        found |= {word[:-1], word[: ending.start()] + "y" * (ending[0] == "ies")}
    return found


def _turkish(word: str, is_likely: bool) -> Iterator[str]:
    for cut in range(SHORTEST_TURKISH_STEM, len(word)):
        # In English, `rate` is no form of `rat`. A plural is Turkish in any post.
        is_plural = word.startswith(("lar", "ler"), cut)
        if (is_likely or is_plural) and _TURKISH_SUFFIXES.fullmatch(word, cut):
            yield word[:cut]
            if word[cut - 1] in _HARDENED and word[cut] in _VOWEL:
                yield word[: cut - 1] + _HARDENED[word[cut - 1]]


def _arabic(word: str) -> Iterator[str]:
    for start in range(6):
        if _ARABIC_PREFIXES.fullmatch(word, 0, start):
            for end in range(start + SHORTEST_STEM, len(word) + 1):
                if _ARABIC_SUFFIXES.fullmatch(word, end):
                    yield word[start:end]
                    # A closing ة is written ت before a pronoun, and gives way to ات in the plural.
                    if word[end - 1] == "ت" and end < len(word):
                        yield word[start : end - 1] + "ه"
                    elif word.startswith("ات", end):
                        yield word[start:end] + "ه"
