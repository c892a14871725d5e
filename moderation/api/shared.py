"""One instance of a serializer for all requests, since each new one copies all of its fields.

It is one for each language, since DRF keeps the first wording of some of its messages.
"""

from functools import cache, lru_cache
from typing import Any

from django.utils.translation import get_language
from rest_framework.fields import empty
from rest_framework.serializers import Serializer


class SparseSerializer(Serializer[Any]):
    """For long lists of rows that leave most fields out, since DRF pays for each absent one."""

    def run_validation(self, data: Any = empty) -> Any:
        if not isinstance(data, dict):
            return super().run_validation(data)
        given = frozenset(data.keys() & self._declared_fields.keys())
        return Serializer.run_validation(_narrowed(type(self), given, get_language()), data)


def read(kind: type[Serializer[Any]], body: object, *, many: bool = False) -> Any:
    """The validated data. Raises ValidationError."""
    return _instance(kind, many, get_language()).run_validation(body)


def show(kind: type[Serializer[Any]], instance: object, *, many: bool = False) -> Any:
    return _instance(kind, many, get_language()).to_representation(instance)


@cache
def _instance(kind: type[Serializer[Any]], many: bool, language: str) -> Serializer[Any]:
    return kind(many=many)


@lru_cache(100)
def _narrowed(kind: type[Serializer[Any]], given: frozenset[str], language: str) -> Serializer[Any]:
    serializer = kind()
    for name, field in list(serializer.fields.items()):
        if name not in given and not field.required and field.default is empty:
            del serializer.fields[name]
    return serializer
