"""What reading a post would expose someone to, worked out when it is triaged."""

from annotations.label import Label
from inference.bundled import WRITTEN_IN
from inference.identities import Identity, find_mentions
from inference.words import split_words
from moderation.models import Revision

SEVERE_INTENSITY = 7
SUBJECT_FIELDS = ("targets", "groups")


def is_severe(label: Label, revision: Revision) -> bool | None:
    if (label.intensity or 0) >= SEVERE_INTENSITY or "threat" in (label.categories or ()):
        return True
    return False if revision.language_supported and revision.prediction else None


def subject(field: str, key: str) -> str:
    return f"{field}:{key}"


def named_subjects(holder: Label | Identity) -> set[str]:
    return {subject(field, key) for field in SUBJECT_FIELDS for key in getattr(holder, field) or ()}


def subjects(label: Label, revision: Revision) -> str:
    """Whom a post attacks, and whom it or its context only names, since the model misses some."""
    text = f"{revision.text}\n{revision.thread_title}\n{revision.parent_text}"
    found = named_subjects(label) | mentioned_subjects(text, revision.language)
    return f" {' '.join(sorted(found))} "


def mentioned_subjects(text: str, language: str) -> set[str]:
    words = split_words(text)
    languages = WRITTEN_IN if language == "mixed" else (language,)
    named = [found.identity for each in languages for found in find_mentions(words, each)]
    return set().union(*map(named_subjects, named))
