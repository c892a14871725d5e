"""OpenAI's `/v1/moderations`, over our own scoring."""

from typing import Any
from uuid import uuid4

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.api.dropins.openai_messages import ModerationRequest, ModerationResponse
from moderation.api.dropins.reading import AlwaysJSON
from moderation.api.sources import SourceView
from moderation.instant.judging import Aspect, Judgement, judge
from moderation.instant.keeping import keep

# Clients need every name, even of those that we do not judge.
CATEGORIES = {
    "harassment": Aspect("offensive"),
    "harassment/threatening": Aspect("offensive", "threat"),
    "hate": Aspect("hate"),
    "hate/threatening": Aspect("hate", "threat"),
    "illicit": None,
    "illicit/violent": None,
    "self-harm": None,
    "self-harm/instructions": None,
    "self-harm/intent": None,
    "sexual": None,
    "sexual/minors": None,
    "violence": None,
    "violence/graphic": None,
}


class ModerationsView(SourceView):
    content_negotiation_class = AlwaysJSON

    @extend_schema(
        operation_id="moderations_create",
        tags=["drop-ins"],
        summary="Score texts as OpenAI's moderations do",
        request=ModerationRequest,
        responses=ModerationResponse,
    )
    def post(self, request: Request) -> Response:
        form = ModerationRequest(data=request.data)
        form.is_valid(raise_exception=True)
        texts = form.validated_data["input"]
        post_ids = keep(self.source, texts, do_not_store=form.validated_data["doNotStore"])
        judgements = judge(texts)
        return Response(
            {
                "id": f"modr-{uuid4().hex}",
                "model": ",".join(dict.fromkeys(each.model_version for each in judgements)),
                "results": list(map(_result, judgements, post_ids, strict=True)),
            }
        )


def _result(judgement: Judgement, post_id: str | None) -> dict[str, Any]:
    found = {name: aspect and judgement.finding(aspect) for name, aspect in CATEGORIES.items()}
    flags = {name: bool(each and each.is_flagged) for name, each in found.items()}
    return {
        # Most clients read nothing else, and would take false for safe.
        "flagged": any(flags.values()) or judgement.is_foreign,
        "categories": flags,
        "category_scores": {name: each.score if each else 0.0 for name, each in found.items()},
        "category_applied_input_types": {
            name: ["text"] if each else [] for name, each in found.items()
        },
    } | ({"post_id": post_id} if post_id else {})
