"""Cut a text into words, and undo the usual disguises within each.

The network reads and tags whole words, so a word's offsets are the only map back to the text.
"""

import unicodedata
from itertools import product

import regex

from annotations.offsets import GRAPHEME
from annotations.patterns import HANDLE, LINK

_LETTER = r"[\p{L}\p{N}\p{M}\p{Cf}]"
_WORD = regex.compile(
    rf"""
    {LINK} | {HANDLE}
    | \p{{L}}(?P<gap>[ .\-_*])\p{{L}}(?:(?P=gap)\p{{L}}){{1,40}}(?![\p{{L}}\p{{N}}\p{{M}}'’])
    | \#[\p{{L}}\p{{N}}](?:{_LETTER}|_){{0,100}}
    | [\p{{L}}\p{{N}}]{_LETTER}{{0,100}} (?:[*@$!'’]{{1,4}}{_LETTER}{{1,40}}){{0,4}} [*$]{{0,4}}
    | (?![\s\p{{M}}\p{{Cf}}\p{{Cc}}\p{{Cs}}])(?P<sign>{GRAPHEME.pattern})(?P=sign)*
    """,
    regex.VERBOSE,
)
_IS_LINK = regex.compile(LINK).match
_IS_HANDLE = regex.compile(HANDLE).fullmatch
_IS_SPACED = regex.compile(r"\p{L}(?:[ .\-_*]\p{L}){2,}").fullmatch
_IS_SIGN = regex.compile(r"(?!\#[\p{L}\p{N}])[^\p{L}\p{N}]").match
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}\N{ARABIC TATWEEL}\p{Emoji_Modifier}]")
_MARKS = regex.compile(r"\p{M}")
_STRETCH = regex.compile(r"(\D)\1{2,}")
_REPEAT = regex.compile(r"(.)\1+")
_LATIN = regex.compile(r"\p{Latin}")
_TURKISH_LETTER = regex.compile(r"[çğıöşüÇĞİÖŞÜ\u0306\u0307\u0308\u0327]")

# Digits, signs and Cyrillic letters that stand in for Latin ones.
_LOOKALIKES = str.maketrans("013457@$!аеорсухі", "oieastasiaeopcyxi")
UNACCENTED = str.maketrans("çğıöşüâîûأإآىة", "cgiosuaiuااايه")


def find_words(text: str) -> list[tuple[int, int]]:
    """Offsets of the words, signs and emoji. Letters spelt out as `s a l a k` are one word."""
    return [match.span() for match in _WORD.finditer(text)]


def split_words(text: str) -> list[str]:
    return [text[start:end] for start, end in find_words(text)]


def looks_turkish(text: str) -> bool:
    return _TURKISH_LETTER.search(text) is not None


def spellings(word: str, *, turkish: bool) -> list[str]:
    """The plain spellings that a word may stand for, the most literal first."""
    if _IS_LINK(word):
        return ["url"]
    if _IS_HANDLE(word):
        return ["@user"]
    if _IS_SPACED(word):
        word = word[::2]
    is_sign = _IS_SIGN(word)
    word = _MARKS.sub("", unicodedata.normalize("NFKC", _INVISIBLE.sub("", word)))
    if is_sign:
        return [_REPEAT.sub(r"\1", word)]
    word = word.replace("_", " ").replace("’", "'").replace("İ", "i").replace("#", "# ")
    # Only Turkish lowers I to ı, and there it tells `SIK` (often) from a swear word.
    cased = [word.lower(), word.replace("I", "ı").lower()]
    if turkish and word != "I":
        cased.reverse()
    unmasked = [_unmask(form) for form in cased]
    forms = product(dict.fromkeys(cased + unmasked), (r"\1", r"\1\1"))
    return list(dict.fromkeys(_STRETCH.sub(kept, form) for form, kept in forms))


def skeleton(spelling: str) -> str:
    """What is left of a word without accents, lookalikes and doubled letters."""
    return _REPEAT.sub(r"\1", _unmask(spelling).translate(UNACCENTED))


def _unmask(word: str) -> str:
    return word.translate(_LOOKALIKES) if _LATIN.search(word) else word
