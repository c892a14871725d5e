"""Perspective's `comments:analyze`, over our own scoring."""

from itertools import accumulate
from typing import Any

from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import ValidationError

from moderation.api.dropins.access import GoogleKeyAuthentication
from moderation.api.dropins.errors import UnsupportedLanguage
from moderation.api.dropins.perspective_messages import (
    AnalyzeCommentRequest,
    AnalyzeCommentResponse,
)
from moderation.api.dropins.reading import AlwaysJSON
from moderation.api.sources import SourceView
from moderation.instant.judging import Aspect, Finding, Judgement, judge
from moderation.instant.keeping import keep

ATTRIBUTES = {
    "TOXICITY": Aspect("offensive"),
    "IDENTITY_ATTACK": Aspect("hate"),
    "INSULT": Aspect("offensive", "insult"),
    "THREAT": Aspect("offensive", "threat"),
}
LANGUAGE_CODES = {"mixed": "mul", "other": "und"}
EXAMPLE = {"comment": {"text": "Kes sesini aptal"}, "requestedAttributes": {"TOXICITY": {}}}


class AnalyzeView(SourceView):
    authentication_classes = (GoogleKeyAuthentication,)
    content_negotiation_class = AlwaysJSON

    @extend_schema(
        operation_id="comments_analyze",
        tags=["drop-ins"],
        summary="Score a comment as Perspective does",
        request=AnalyzeCommentRequest,
        responses=AnalyzeCommentResponse,
        examples=[OpenApiExample("Toxicity", EXAMPLE, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        form = AnalyzeCommentRequest(data=request.data)
        form.is_valid(raise_exception=True)
        asked = form.validated_data
        _check_attributes(asked)
        text, token = asked["comment"]["text"], asked["clientToken"]
        # Before a language can be refused, since such a comment most needs a person.
        [post_id] = keep(self.source, [text], do_not_store=asked["doNotStore"], token=token)
        if post_id:
            self.headers["Hakem-Post-Id"] = post_id
        [judgement] = judge([text])
        return Response(_answer(asked, judgement) | ({"clientToken": token} if token else {}))


def _check_attributes(asked: dict[str, Any]) -> None:
    unjudged = [name for name in asked["requestedAttributes"] if name not in ATTRIBUTES]
    if unjudged and not asked["dropUnsupportedAttributes"]:
        raise ValidationError(
            f"Hakem does not judge {', '.join(name[:50] for name in unjudged)}."
            f" Ask only for {', '.join(ATTRIBUTES)}, or set dropUnsupportedAttributes."
        )


def _answer(asked: dict[str, Any], judgement: Judgement) -> dict[str, Any]:
    languages = [LANGUAGE_CODES.get(judgement.language, judgement.language)]
    scores = {}
    for name, parameters in asked["requestedAttributes"].items():
        finding = judgement.finding(ATTRIBUTES[name]) if name in ATTRIBUTES else None
        if finding is None and not asked["dropUnsupportedAttributes"]:
            raise UnsupportedLanguage(name, languages)
        if finding and finding.score >= (least := parameters["scoreThreshold"]):
            spans = _spans(asked["comment"]["text"], finding, asked["spanAnnotations"])
            scores[name] = {
                "summaryScore": _score(finding.score),
                "spanScores": [span for span in spans if span["score"]["value"] >= least],
            }
    return {"attributeScores": scores, "languages": languages, "detectedLanguages": languages}


def _spans(text: str, finding: Finding, are_wanted: bool) -> list[dict[str, Any]]:
    """Unless they are wanted, the whole comment is one span, which some clients read instead."""
    own = [(span.start, span.end, span.score or finding.score) for span in finding.spans]
    units = list(accumulate((1 + (ord(letter) > 0xFFFF) for letter in text), initial=0))
    return [
        {"begin": units[start], "end": units[end], "score": _score(score)}
        for start, end, score in (own if are_wanted else [(0, len(text), finding.score)])
    ]


def _score(value: float) -> dict[str, Any]:
    return {"value": value, "type": "PROBABILITY"}
