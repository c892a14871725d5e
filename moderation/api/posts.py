"""A source sends, reads and erases its posts."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.database.prepared import prepared
from annotations.language import LANGUAGES
from moderation.api.appeals import AppealSerializer
from moderation.api.batches import one_or_many
from moderation.api.errors import ErrorSerializer
from moderation.api.incoming import IncomingSerializer
from moderation.api.labels import DecisionSerializer, PredictionSerializer
from moderation.api.shared import read, show
from moderation.api.sources import SourceView
from moderation.intake.receive import MAX_POSTS, receive
from moderation.models import Post, Source
from moderation.privacy.erasure import erase


class ReceiptSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    outcome = serializers.ChoiceField(["created", "edited", "unchanged", "withdrawn", "erased"])


class PostSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="external_id")
    text = serializers.CharField(source="revision.text")
    language = serializers.ChoiceField(list(LANGUAGES), source="revision.language")
    state = serializers.ChoiceField(
        ["scoring", "queued", "decided", "unreviewed", "withdrawn", "erased"]
    )
    prediction = PredictionSerializer(source="revision.prediction", allow_null=True)
    decision = DecisionSerializer(source="announced_decision", allow_null=True)
    appeal = AppealSerializer(source="revision.appeal", allow_null=True)


class ErasedSerializer(serializers.Serializer[Any]):
    erased = serializers.IntegerField(help_text="How many posts this call erased.")
    held = serializers.IntegerField(help_text="Under a legal hold. They go when it is lifted.")


RECEIPTS = one_or_many("Receipts", ReceiptSerializer)


class PostsView(SourceView):
    @extend_schema(
        summary="Send one post, or a list of up to 1,000",
        request=one_or_many("Posts", IncomingSerializer),
        responses={
            200: RECEIPTS,
            201: RECEIPTS,
            400: ErrorSerializer,
        },
    )
    def post(self, request: Request) -> Response:
        """Safe to retry. The same id with new text is an edit. One bad row refuses them all."""
        body: Any = request.data
        many = isinstance(body, list)
        if many and len(body) > MAX_POSTS:
            raise serializers.ValidationError(f"Send at most {MAX_POSTS:,} posts in one request.")
        rows = read(IncomingSerializer, body if many else [body], many=True)
        outcomes = receive(self.source, rows)
        receipts = [
            {"id": row.id, "outcome": each} for row, each in zip(rows, outcomes, strict=True)
        ]
        return Response(receipts if many else receipts[0], 201 if "created" in outcomes else 200)


class PostView(SourceView):
    @extend_schema(
        summary="Read a post's prediction and decision",
        responses={200: PostSerializer, 404: ErrorSerializer},
    )
    def get(self, request: Request, id: str) -> Response:
        if not (posts := _posts_with(self.source, id)):
            raise Http404("You have no post with this id.")
        return Response(show(PostSerializer, posts[0]))

    @extend_schema(summary="Erase a post", responses={200: ErasedSerializer, 404: ErrorSerializer})
    def delete(self, request: Request, id: str) -> Response:
        """For good: sending it again does not bring it back."""
        post = self.own_post(id)
        return Response(
            ErasedSerializer(erase(Post.objects.filter(pk=post.pk), cause="source")).data
        )


class AuthorView(SourceView):
    @extend_schema(summary="Erase all of an author's posts", responses={200: ErasedSerializer})
    def delete(self, request: Request, author: str) -> Response:
        posts = Post.objects.filter(source=self.source, author=author)
        return Response(ErasedSerializer(erase(posts, cause="source")).data)


@prepared
def _posts_with(source: Source, id: str) -> QuerySet[Post]:
    posts = Post.objects.filter(source=source, external_id=id)
    predictions = ("revision__prediction__version", "revision__prediction__revision")
    return posts.select_related("decision", "revision__appeal", *predictions)
