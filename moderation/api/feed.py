"""The feed, for sources that cannot receive calls."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.api.errors import ErrorSerializer
from moderation.api.events import EventSerializer, event_context
from moderation.api.sources import SourceView
from moderation.webhooks.feed import read_feed


class FeedQuerySerializer(serializers.Serializer[Any]):
    cursor = serializers.IntegerField(
        min_value=0, default=0, help_text="From the last answer. 0 is the beginning."
    )
    limit = serializers.IntegerField(min_value=1, max_value=500, default=100)


class FeedSerializer(serializers.Serializer[Any]):
    events = EventSerializer(many=True)
    cursor = serializers.IntegerField(help_text="Store it once you have applied the events.")
    has_more = serializers.BooleanField(help_text="If true, ask again at once.")


class FeedView(SourceView):
    @extend_schema(
        summary="Read the decisions that came after a cursor",
        parameters=[FeedQuerySerializer],
        responses={200: FeedSerializer, 400: ErrorSerializer, 409: ErrorSerializer},
    )
    def get(self, request: Request) -> Response:
        """Every event but post.scored, oldest first. A cursor past the end answers 409."""
        query = FeedQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        page = read_feed(self.source, **query.validated_data)
        return Response(FeedSerializer(page, context=event_context()).data)
