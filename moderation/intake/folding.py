"""Forms of a post's text for comparing it with others. The model never sees these."""

import unicodedata

import regex

from annotations.digests import digest
from annotations.patterns import HANDLE, LINK

# Not within a word, where @ stands for a letter.
_ADDRESSES = regex.compile(rf"(?<![\p{{L}}\p{{N}}])(?:{LINK}|{HANDLE})")
_MARKS = regex.compile(r"[\p{M}\p{Cf}\N{ARABIC TATWEEL}]")
_ALIKE = str.maketrans("ıىة’", "iيه'")


def fold(text: str) -> str:
    """For search, where finding too much does less harm than missing a post."""
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(bare.casefold().translate(_ALIKE).split())


def copy_key(source: int, text: str, language: str) -> str:
    """Copies share a decision, so `sık` is not `sik`, and `therapist` is not `the rapist`."""
    bare = unicodedata.normalize("NFC", _ADDRESSES.sub(" ", text)).replace("İ", "i")
    words = (bare.replace("I", "ı") if language == "tr" else bare).lower().split()
    # Posts that are nothing but links or handles are alike only if those are.
    return digest(f"{source} {' '.join(words) or text}")
