"""A source's appeal against a decision."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.api.errors import ErrorSerializer
from moderation.api.incoming import post_id_field
from moderation.api.labels import DecisionSerializer
from moderation.api.sources import SourceView
from moderation.supervision.appeals import MAX_APPEAL, appeal


class AppealSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(
        max_length=MAX_APPEAL, allow_blank=True, default="", help_text="The reviewer sees it."
    )
    state = serializers.ChoiceField(["open", "decided", "lapsed"], read_only=True)
    decision = DecisionSerializer(source="result", read_only=True, allow_null=True)
    created_at = serializers.DateTimeField(read_only=True)


class NewAppealSerializer(AppealSerializer):
    id = post_id_field(write_only=True)


class AppealsView(SourceView):
    @extend_schema(
        summary="Appeal a post's decision",
        request=NewAppealSerializer,
        responses=dict.fromkeys((200, 201), AppealSerializer)
        | dict.fromkeys((400, 404, 409), ErrorSerializer),
    )
    def post(self, request: Request) -> Response:
        """A wording is appealed once, so a second call answers 200 with the same appeal."""
        form = NewAppealSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        post = self.own_post(form.validated_data["id"])
        made, is_new = appeal(post, reason=form.validated_data["reason"])
        return Response(AppealSerializer(made).data, 201 if is_new else 200)
