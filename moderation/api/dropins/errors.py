"""Our errors, as Perspective's and OpenAI's clients expect them."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import APIException

Body = Mapping[str, Any]

GOOGLE_DETAIL = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
GOOGLE_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    405: "UNIMPLEMENTED",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
# By the first fault's field and code.
GOOGLE_ERROR_TYPES = {
    ("comment", "required"): "COMMENT_EMPTY",
    ("comment.text", "required"): "COMMENT_EMPTY",
    ("comment.text", "blank"): "COMMENT_EMPTY",
    ("comment.text", "max_length"): "COMMENT_TOO_LONG",
    ("requestedAttributes", "required"): "NO_REQUESTED_ATTRIBUTES",
    ("requestedAttributes", "empty"): "NO_REQUESTED_ATTRIBUTES",
}
OPENAI_KINDS = {
    401: ("invalid_request_error", "invalid_api_key"),
    429: ("requests", "rate_limit_exceeded"),
    500: ("server_error", None),
    503: ("server_error", None),
}


class UnsupportedLanguage(APIException):
    status_code = 400

    def __init__(self, attribute: str, languages: list[str]) -> None:
        particulars = {"attribute": attribute, "detectedLanguages": languages}
        body: dict[str, Any] = {
            "detail": f"Attribute {attribute} does not support request languages: {languages[0]}."
            " Hakem reads Turkish, Arabic and English.",
            "particulars": {
                "errorType": "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
                "languageNotSupportedByAttributeError": particulars,
            },
        }
        super().__init__(body)


class PerspectiveErrorSerializer(serializers.Serializer[Any]):
    error = inline_serializer(
        "PerspectiveStatus",
        {
            "code": serializers.IntegerField(),
            "message": serializers.CharField(),
            "status": serializers.CharField(),
            "details": serializers.ListField(child=serializers.DictField()),
        },
    )


class OpenAIErrorSerializer(serializers.Serializer[Any]):
    error = inline_serializer(
        "OpenAIFault",
        {
            "message": serializers.CharField(),
            "type": serializers.CharField(),
            "param": serializers.CharField(allow_null=True),
            "code": serializers.CharField(allow_null=True),
        },
    )


def _as_google(status: int, body: Body) -> Body:
    error_type = GOOGLE_ERROR_TYPES.get(_first_fault(body), "INVALID_REQUEST")
    detail = {"@type": GOOGLE_DETAIL, "errorType": error_type, **body.get("particulars", {})}
    return {
        "error": {
            "code": status,
            "message": body["detail"],
            "status": GOOGLE_STATUSES.get(status, "INVALID_ARGUMENT"),
            "details": [] if status in GOOGLE_STATUSES else [detail],
        }
    }


def _as_openai(status: int, body: Body) -> Body:
    kind, code = OPENAI_KINDS.get(status, ("invalid_request_error", None))
    field, _ = _first_fault(body)
    return {"error": {"message": body["detail"], "type": kind, "param": field, "code": code}}


def _first_fault(body: Body) -> tuple[Any, Any]:
    faults = body.get("errors")
    return (faults[0]["field"], faults[0]["message"].code) if faults else (None, None)


class Dialect(NamedTuple):
    shape: type[serializers.Serializer[Any]]
    reword: Callable[[int, Body], Body]


DIALECTS = {
    "/v1alpha1/": Dialect(PerspectiveErrorSerializer, _as_google),
    "/v1/": Dialect(OpenAIErrorSerializer, _as_openai),
}


def dialect_at(path: str) -> Dialect | None:
    return next((dialect for start, dialect in DIALECTS.items() if path.startswith(start)), None)
