"""Which of our languages a post is in, and which way it reads."""

import unicodedata
from functools import cache, lru_cache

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
    scripts = [_script(word[0]) for word in words]
    arabic = [word for word, script in zip(words, scripts, strict=True) if script == "Arabic"]
    latin = [word for word, script in zip(words, scripts, strict=True) if script == "Latin"]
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
    return _tagged(tag or "") or detect_language(text)


def direction(text: str) -> str:
    """Unlike dir="auto", this lets no opening handle or link turn an Arabic post around."""
    arabic = [bool(_IS_ARABIC(word)) for word in _WORD.findall(_NOT_LANGUAGE.sub(" ", text))]
    return "rtl" if arabic and (arabic[0] or sum(arabic) * 2 >= len(arabic)) else "ltr"


@lru_cache(1000)
def _script(letter: str) -> str | None:
    return "Arabic" if _IS_ARABIC(letter) else "Latin" if _IS_LATIN(letter) else None


@lru_cache(1000)
def _tagged(tag: str) -> str | None:
    primary = next(iter(_WORD.findall(unicodedata.normalize("NFKC", tag))), "und").lower()
    primary = {"tur": "tr", "ara": "ar", "eng": "en"}.get(primary, primary)
    return None if primary == "und" else primary if primary in LANGUAGES else OTHER


def _likeliest(words: list[str], ours: tuple[str, ...], margin: float) -> str:
    text = " ".join(words).replace("İ", "i").lower()
    # Most posts are plainly in one of ours, and need no ranking of every language.
    if (likeliest := _identifier().classify(text)[0]) in ours:
        return str(likeliest)
    scores = dict(_identifier().rank(text))
    best = max(ours, key=scores.__getitem__)
    return best if max(scores.values()) - scores[best] <= margin else OTHER


@cache
def _identifier() -> LanguageIdentifier:
    stored = LanguageIdentifier.from_model_file(MODEL_FILE)
    # numpy would widen these half-precision weights for each post, which takes most of its time.
    weights = stored.nb_ptc.astype("float32")
    automaton = stored.tk_nextmove, stored.tk_output
    return LanguageIdentifier(
        weights, stored.nb_pc, stored.nb_classes, *automaton, tk_row=stored.tk_row
    )
