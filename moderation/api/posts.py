"""What a source calls."""

import re
from datetime import datetime, timedelta
from typing import Any, cast

from django.core.validators import RegexValidator, URLValidator
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.database.prepared import prepared
from annotations.language import LANGUAGES
from moderation.api.access import IsSource, KeyAuthentication
from moderation.api.batches import one_or_many
from moderation.api.errors import ErrorSerializer
from moderation.api.labels import DecisionSerializer, PredictionSerializer
from moderation.api.shared import SparseSerializer, read, show
from moderation.intake.receive import MAX_POSTS, MAX_TEXT, Incoming, receive
from moderation.models import Key, Post, Source
from moderation.privacy.erasure import erase
from moderation.supervision.appeals import MAX_APPEAL, appeal

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}
UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


class TextField(serializers.CharField):
    """Kept exactly as it came. A whole number will do, but a float may have lost digits."""

    def __init__(self, **options: Any) -> None:
        is_optional = "required" in options
        options |= {"allow_blank": True} if is_optional else {"min_length": 1}
        super().__init__(trim_whitespace=False, **options)
        self.own_validators = options.get("validators", ())

    def run_validation(self, data: Any = empty) -> Any:
        """Nearly every text is sound, and one look shows that sooner than DRF's many checks."""
        fits = isinstance(data, str) and 0 < len(data) <= (self.max_length or 0)
        if not fits or data.isspace() or UNSTORABLE.search(data):
            return super().run_validation(data)
        for check in self.own_validators:
            check(data)
        return data

    def to_internal_value(self, data: Any) -> str:
        if isinstance(data, float):
            self.fail("invalid")
        text = super().to_internal_value(data)
        if self.max_length and len(text) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        if self.required and text.isspace():
            self.fail("blank")
        return text


class IncomingSerializer(SparseSerializer):
    id = TextField(
        max_length=200,
        validators=[
            RegexValidator(r"[\x00-\x1f]", "May not hold control characters.", inverse_match=True)
        ],
        help_text="The source's own id for the post.",
    )
    text = TextField(max_length=MAX_TEXT)
    language = serializers.RegexField(
        r"^(?:[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]+)*|mixed|other)$",
        max_length=35,
        allow_blank=True,
        error_messages={
            "invalid": "Must be a language tag such as tr or ar-EG, or mixed, or other."
        },
        help_text="Detected when absent.",
        **OPTIONAL,
    )
    author = TextField(max_length=200, **OPTIONAL)
    thread_id = TextField(max_length=200, **OPTIONAL)
    thread_title = TextField(max_length=1000, **OPTIONAL)
    parent_text = TextField(max_length=MAX_TEXT, **OPTIONAL)
    url = TextField(max_length=2000, validators=[URLValidator(["http", "https"])], **OPTIONAL)
    created_at = serializers.DateTimeField(**OPTIONAL)
    edited_at = serializers.DateTimeField(**OPTIONAL)
    reports = serializers.IntegerField(min_value=0, max_value=2**31 - 1, **OPTIONAL)

    def validate_edited_at(self, value: datetime | None) -> datetime | None:
        # Every later edit would look older than this one, and go unmoderated.
        if value and value > timezone.now() + timedelta(days=1):
            raise serializers.ValidationError("Is in the future.")
        return value

    def validate(self, attrs: dict[str, Any]) -> Incoming:
        return Incoming(**{name: value for name, value in attrs.items() if value is not None})


class ReceiptSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    outcome = serializers.ChoiceField(["created", "edited", "unchanged", "withdrawn", "erased"])


class AppealSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(
        max_length=MAX_APPEAL, allow_blank=True, default="", help_text="The reviewer sees it."
    )
    state = serializers.ChoiceField(["open", "decided", "lapsed"], read_only=True)
    decision = DecisionSerializer(source="result", read_only=True, allow_null=True)
    created_at = serializers.DateTimeField(read_only=True)


class NewAppealSerializer(AppealSerializer):
    id = TextField(max_length=200, write_only=True, help_text="The source's own id for the post.")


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


class SourceView(APIView):
    authentication_classes = (KeyAuthentication,)
    permission_classes = (IsSource,)

    @property
    def source(self) -> Source:
        return cast(Source, cast(Key, self.request.auth).source)

    def own_post(self, id: str) -> Post:
        return get_object_or_404(Post, source=self.source, external_id=id)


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


@prepared
def _posts_with(source: Source, id: str) -> QuerySet[Post]:
    posts = Post.objects.filter(source=source, external_id=id)
    predictions = ("revision__prediction__version", "revision__prediction__revision")
    return posts.select_related("decision", "revision__appeal", *predictions)
