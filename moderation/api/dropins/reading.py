"""Read a request as leniently as the original service did.

Many clients publish a comment when its check fails, so a needless error lets abuse through.
"""

import re
from collections.abc import Iterable
from typing import Any

from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.request import Request

from moderation.api.incoming import UNSTORABLE


class AlwaysJSON(DefaultContentNegotiation):
    """Many a script sends JSON without saying so."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))


class LenientText(serializers.CharField):
    """A NUL or half an emoji becomes U+FFFD, which keeps every offset."""

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, allow_blank=True, **options)
        # These look for the same characters, one at a time.
        self.validators = []

    def to_internal_value(self, data: Any) -> str:
        return UNSTORABLE.sub("\ufffd", super().to_internal_value(data))


class Message(serializers.Serializer[Any]):
    """As in protobuf's JSON, a name may be in snake_case, and null is the same as absent."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            names = {_snake_case(name): name for name in map(str, self.fields)}
            data = {names.get(key, key): value for key, value in data.items() if value is not None}
        return super().to_internal_value(data)


def _snake_case(name: str) -> str:
    return re.sub("([A-Z])", r"_\1", name).lower()
