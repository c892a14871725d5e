"""Which of our languages a post is in, and which way it reads."""

import unicodedata
from functools import cache

import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from annotations.patterns import HANDLE, LINK

LANGUAGES = {"tr": "Turkish", "ar": "Arabic", "en": "English", "mixed": "Mixed", "other": "Other"}
OTHER = "other"

# How much likelier, in log odds, another language must be before we believe it over ours.
OTHER_MARGIN = {"Latin": 12.0, "Arabic": 15.0}
MINORITY_SHARE = 0.2
SAMPLE_CHARACTERS = 2000

_NOT_LANGUAGE = regex.compile(rf"{LINK}|{HANDLE}|\b(?:RT|URL)\b|<\w+>|&#?\w+;")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}']*")
_IS_ARABIC = regex.compile(r"\p{Arabic}").match
_IS_LATIN = regex.compile(r"\p{Latin}").match
# Arabic in Latin letters writes some sounds as digits.
_ARABIZI = regex.compile(r"(?i)\b(?:[a-z]+[2357][a-z]+|[37][a-z]{3,})\b")


def detect_language(text: str) -> str:
    text = _NOT_LANGUAGE.sub(" ", text)[:SAMPLE_CHARACTERS]
    words = _WORD.findall(text)
    arabic = [word for word in words if _IS_ARABIC(word)]
    latin = [word for word in words if _IS_LATIN(word)]
    if sum(map(len, arabic + latin)) <= sum(map(len, words)) / 2:
        return OTHER
    if min(len(arabic), len(latin)) >= MINORITY_SHARE * len(words):
        return "mixed"
    if len(arabic) > len(latin):
        return _likeliest(arabic, ("ar",), OTHER_MARGIN["Arabic"])
    language = _likeliest(latin, ("en", "tr"), OTHER_MARGIN["Latin"])
    return "ar" if language == OTHER and _ARABIZI.search(text) else language


def language_of(text: str, tag: str | None) -> str:
    """Our language for a tag such as `tr-TR`, or the detected one if the tag does not say."""
    primary = next(iter(_WORD.findall(unicodedata.normalize("NFKC", tag or ""))), "und").lower()
    if primary == "und":
        return detect_language(text)
    primary = {"tur": "tr", "ara": "ar", "eng": "en"}.get(primary, primary)
    return primary if primary in LANGUAGES else OTHER


def direction(text: str) -> str:
    """Unlike dir="auto", this lets no opening handle or link turn an Arabic post around."""
    arabic = [bool(_IS_ARABIC(word)) for word in _WORD.findall(_NOT_LANGUAGE.sub(" ", text))]
    return "rtl" if arabic and (arabic[0] or sum(arabic) * 2 >= len(arabic)) else "ltr"


def _likeliest(words: list[str], ours: tuple[str, ...], margin: float) -> str:
    scores = dict(_identifier().rank(" ".join(words).replace("İ", "i").lower()))
    best = max(ours, key=scores.__getitem__)
    return best if max(scores.values()) - scores[best] <= margin else OTHER


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)
