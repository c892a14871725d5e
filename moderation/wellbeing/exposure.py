"""What reading a post would expose someone to, worked out once, when it is scored."""

from annotations.label import Label
from inference.identities import find_mentions
from inference.words import find_words
from moderation.models import Revision

SEVERE_INTENSITY = 7
SUBJECT_FIELDS = ("targets", "groups")


def is_severe(label: Label, revision: Revision) -> bool | None:
    if (label.intensity or 0) >= SEVERE_INTENSITY or "threat" in (label.categories or ()):
        return True
    return False if revision.language_supported else None


def subject(field: str, key: str) -> str:
    return f"{field}:{key}"


def subjects(label: Label, revision: Revision) -> str:
    """Whom a post attacks, and whom it only names, since the model misses some attacks."""
    words = [revision.text[start:end] for start, end in find_words(revision.text)]
    languages = ("tr", "ar", "en") if revision.language == "mixed" else (revision.language,)
    named = [found.identity for each in languages for found in find_mentions(words, each)]
    found = {
        subject(field, key)
        for holder in (label, *named)
        for field in SUBJECT_FIELDS
        for key in getattr(holder, field) or ()
    }
    return f" {' '.join(sorted(found))} "
