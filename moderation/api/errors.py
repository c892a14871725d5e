"""Every error has a `detail`. Bad input also lists each fault by row and field."""

from collections.abc import Iterator
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotations.label import LabelError
from moderation.review.errors import ConflictError, OwnDecisionError


class FaultSerializer(serializers.Serializer[Any]):
    index = serializers.IntegerField(allow_null=True, help_text="The row, counted from 0.")
    field = serializers.CharField(allow_null=True)
    message = serializers.CharField()


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        # `errors` cannot be declared, since every serializer has a property of that name.
        return super().get_fields() | {"errors": FaultSerializer(many=True, required=False)}


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ConflictError):
        return Response(
            {"detail": str(error)}, status=403 if isinstance(error, OwnDecisionError) else 409
        )
    if isinstance(error, LabelError):
        error = ValidationError({error.field: [error.message]})
    if not isinstance(error, ValidationError):
        return exception_handler(error, context)
    faults = list(_faults(error.detail, None, None))
    index, field, message = faults[0].values()
    place = [f"Row {index}"] * (index is not None) + [field] * (field is not None)
    return Response({"detail": ": ".join([*place, message]), "errors": faults}, status=400)


def _faults(detail: Any, index: int | None, field: str | None) -> Iterator[dict[str, Any]]:
    if isinstance(detail, str):
        yield {"index": index, "field": field, "message": detail}
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        if isinstance(inner, str) or key == "non_field_errors":
            yield from _faults(inner, index, field)
        elif field is not None:
            yield from _faults(inner, index, f"{field}.{key}")
        elif isinstance(key, int):
            yield from _faults(inner, key, None)
        else:
            yield from _faults(inner, index, key)
