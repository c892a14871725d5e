"""Tell when two texts are the same, or copies of each other."""

import hashlib
import unicodedata

import regex

from annotations.patterns import HANDLE, LINK
from annotations.privacy.details import PLACEHOLDERS, find_details, replace_details

_IGNORED = regex.compile(rf"{LINK}|{HANDLE}|{'|'.join(PLACEHOLDERS)}|[\s\p{{Cf}}]+")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def copy_digest(text: str) -> str:
    """The same for texts that differ only in case, spacing, and what an export would redact."""
    redacted = replace_details(text, find_details(text))
    bare = unicodedata.normalize("NFKC", _IGNORED.sub("", redacted))
    # A capital I may be either Turkish letter, so copies cannot tell the two apart.
    return digest(bare.replace("İ", "i").replace("ı", "i").casefold())
