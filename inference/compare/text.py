"""Turn a post into the space-separated words that the TF-IDF and LSTM baselines read."""

from functools import cache, lru_cache
from typing import Any

import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from inference.words import UNACCENTED, find_words, looks_turkish, spellings

NUMBER = "0"

_HAS_ARABIC = regex.compile(r"\p{Arabic}").search
_IS_PUNCTUATION = regex.compile(r"\p{P}+").fullmatch
_FINAL_HA = regex.compile("(?<!لل)ه$")


def prepare(
    text: str, language: str, *, normalise: bool, hashtags: bool, stop_words: bool, stem: bool
) -> str:
    """Words in Arabic letters are read as Arabic; the rest as Turkish or else as English.

    Stop words and stems go by a word's normal form, so a stem is normalised in any case.
    """
    turkish = language == "tr" or (language not in ("ar", "en") and looks_turkish(text))
    if hashtags:
        from inference.compare.hashtags import split_hashtags

        text = split_hashtags(text, language)
    words = (
        _prepare_word(text[start:end], turkish, normalise, stop_words, stem)
        for start, end in find_words(text)
    )
    return " ".join(filter(None, words))


@lru_cache(maxsize=200_000)
def _prepare_word(word: str, turkish: bool, normalise: bool, stop_words: bool, stem: bool) -> str:
    language = "ar" if _HAS_ARABIC(word) else "tr" if turkish else "en"
    # Several where the word is a hashtag with underscores, or a ligature.
    forms = _normal_forms(word, language)
    if stop_words and forms:
        forms = [form for form in forms if form not in _stop_words(language)]
        if not forms:
            return ""
    if stem and any(map(str.isalpha, word)) and forms not in (["url"], ["@user"]):
        return " ".join(_stem(form, language) for form in forms)
    return " ".join(forms) if normalise else word


def _normal_forms(word: str, language: str) -> list[str]:
    spelling = spellings(word, turkish=language == "tr")[0]
    if language == "ar":
        spelling = spelling.translate(UNACCENTED)
    forms = (form for form in spelling.split() if not _IS_PUNCTUATION(form))
    return [NUMBER if form.isdecimal() else form for form in forms]


def _stem(form: str, language: str) -> str:
    if language == "ar":
        # Snowball strips a final ة, which normalising wrote as ه. The name of God has none.
        stemmed = _stemmer("ar").stemWord(_FINAL_HA.sub("ة", form)).translate(UNACCENTED)
    else:
        stemmed = _stemmer(language).stemWord(form)
    # The Turkish stemmer leaves nothing of a word that looks like endings alone.
    return stemmed or form


@cache
def _stemmer(language: str) -> Any:
    from Stemmer import Stemmer

    return Stemmer(language)


@cache
def _stop_words(language: str) -> frozenset[str]:
    from stopwordsiso import stopwords

    listed = stopwords(language)
    if language == "en":
        # That list would drop `man` and `men`, but has the contractions that scikit-learn's lacks.
        listed = {word for word in listed if "'" in word} | ENGLISH_STOP_WORDS
    return frozenset(" ".join(_normal_forms(word, language)) for word in listed)
