"""Every error has a `detail`. Bad input also lists each fault by row and field.

The drop-in endpoints say the same in the shape that their own clients expect.
"""

import sys
from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.log import log_response
from django.utils.translation import get_language, get_language_bidi, override
from django.views import defaults
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotations.label import LabelError
from moderation.api.dropins.errors import dialect_at
from moderation.outages import RETRY_SECONDS, outage_behind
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
    response = _respond(error, context)
    if response and (dialect := dialect_at(context["request"].path_info)):
        response.data = dialect.reword(response.status_code, response.data)
    return response


def refusal(request: HttpRequest, status: int, message: str) -> JsonResponse:
    """An error from outside any view."""
    body, dialect = {"detail": message}, dialect_at(request.path_info)
    return JsonResponse(dialect.reword(status, body) if dialect else body, status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_api(request):
        return refusal(request, 404, "Nothing is served at this address.")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls it while the error is being handled, whether a view or a middleware raised."""
    outage = outage_behind(sys.exception())
    status = 503 if outage else 500
    response: HttpResponse
    if _is_api(request):
        message = str(outage.cause.label) if outage else "Hakem failed. Its log says why."
        response = refusal(request, status, message)
    else:
        language = {"LANGUAGE_CODE": get_language(), "LANGUAGE_BIDI": get_language_bidi()}
        page = render_to_string("500.html", {"outage": outage, **language})
        response = HttpResponse(page, status=status)
    if outage:
        response["Retry-After"] = RETRY_SECONDS
        # In place of the stack that Django would log for every request of an outage.
        with override("en"):
            log_response("%s: %s", request.path, str(outage), response=response)
    return response


def _is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/") or bool(dialect_at(request.path_info))


def _respond(error: Exception, context: dict[str, Any]) -> Response | None:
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
