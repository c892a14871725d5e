"""Requests that hold one thing or a list, and how much of that is scored at once."""

from collections.abc import Iterable, Sized
from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer
from rest_framework.serializers import Serializer, ValidationError

from moderation.instant.judging import MAX_CHARACTERS, MAX_TEXTS


def one_or_many(name: str, kind: type[Serializer[Any]]) -> PolymorphicProxySerializer:
    return PolymorphicProxySerializer(name, [kind(), kind(many=True)], None, many=False)


def check_count(texts: Sized) -> None:
    if not 1 <= len(texts) <= MAX_TEXTS:
        raise ValidationError(f"Send from 1 to {MAX_TEXTS} texts in one request.")


def check_length(texts: Iterable[str]) -> None:
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise ValidationError(f"Send at most {MAX_CHARACTERS:,} characters in one request.")
