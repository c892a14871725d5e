"""How much one request may ask to have scored. Checked before anything slow."""

from collections.abc import Iterable, Sized

from rest_framework.serializers import ValidationError

from moderation.instant.judging import MAX_CHARACTERS, MAX_TEXTS


def check_count(texts: Sized) -> None:
    if not 1 <= len(texts) <= MAX_TEXTS:
        raise ValidationError(f"Send from 1 to {MAX_TEXTS} texts in one request.")


def check_length(texts: Iterable[str]) -> None:
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise ValidationError(f"Send at most {MAX_CHARACTERS:,} characters in one request.")
