"""The document from which Google's client libraries build themselves."""

from typing import Any

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe
from rest_framework import serializers

from moderation.api.dropins.perspective_messages import (
    AnalyzeCommentRequest,
    AnalyzeCommentResponse,
)
from moderation.links import site_url

ANALYZE = "v1alpha1/comments:analyze"
TYPES = {
    serializers.BooleanField: "boolean",
    serializers.FloatField: "number",
    serializers.IntegerField: "integer",
}
# Google's clients refuse an argument that is not listed.
PARAMETERS = ("key", "alt", "fields", "prettyPrint", "quotaUser")


@require_safe
def document(request: HttpRequest) -> JsonResponse:
    root = f"{site_url(request)}/"
    messages = {"request": AnalyzeCommentRequest, "response": AnalyzeCommentResponse}
    analyze = {
        "id": "commentanalyzer.comments.analyze",
        "description": "Scores a comment with Hakem's live model.",
        "path": ANALYZE,
        "httpMethod": "POST",
        "parameters": {},
        "parameterOrder": [],
        **{role: {"$ref": message.__name__} for role, message in messages.items()},
    }
    return JsonResponse(
        {
            "kind": "discovery#restDescription",
            "discoveryVersion": "v1",
            "id": "commentanalyzer:v1alpha1",
            "name": "commentanalyzer",
            "version": "v1alpha1",
            "title": "Hakem",
            "protocol": "rest",
            "rootUrl": root,
            "baseUrl": root,
            "servicePath": "",
            "parameters": {name: {"type": "string", "location": "query"} for name in PARAMETERS},
            "resources": {"comments": {"methods": {"analyze": analyze}}},
            "schemas": {
                message.__name__: {"id": message.__name__, **_describe(message())}
                for message in messages.values()
            },
        }
    )


def _describe(field: Any) -> dict[str, Any]:
    if isinstance(field, serializers.Serializer):
        properties = {name: _describe(inner) for name, inner in field.fields.items()}
        return {"type": "object", "properties": properties}
    if isinstance(field, serializers.DictField):
        return {"type": "object", "additionalProperties": _describe(field.child)}
    if isinstance(field, serializers.ListField | serializers.ListSerializer):
        return {"type": "array", "items": _describe(field.child)}
    return {"type": TYPES.get(type(field), "string")}
