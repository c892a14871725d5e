"""What a moderator's client calls."""

from typing import Any, cast

from django.http import Http404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.api.errors import ErrorSerializer
from moderation.api.labels import (
    DecideSerializer,
    DecisionSerializer,
    PredictionSerializer,
    answer_from,
)
from moderation.api.shared import read, show
from moderation.models import Review, User
from moderation.review.context import opinions_on_show, shown_kind
from moderation.review.copies import copy_ids
from moderation.review.decisions import decide
from moderation.review.leases import find_review, lease_next, release, renew
from moderation.review.order import Desk
from moderation.review.passing import MAX_NOTE, escalate, skip
from moderation.review.undo import undo


class ShownPostSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="post.external_id")
    text = serializers.CharField()
    language = serializers.CharField()


class ReviewSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    kind = serializers.SerializerMethodField(help_text="review, adjudication or appeal.")
    post = ShownPostSerializer(source="task.revision")
    prediction = PredictionSerializer(allow_null=True)
    opinions = serializers.SerializerMethodField(
        help_text="The votes to choose between, or the decision that is appealed."
    )
    appeal_reason = serializers.CharField(source="task.appeal.reason", allow_null=True)
    expires_at = serializers.DateTimeField()
    copies = serializers.SerializerMethodField(help_text="How many copies the lease also holds.")

    def get_kind(self, review: Review) -> str:
        return shown_kind(review.task)

    @extend_schema_field(DecisionSerializer(many=True))
    def get_opinions(self, review: Review) -> Any:
        return show(DecisionSerializer, opinions_on_show(review.task), many=True)

    def get_copies(self, review: Review) -> int:
        return len(copy_ids(review))


class LeaseSerializer(serializers.Serializer[Any]):
    copies = serializers.BooleanField(
        default=False, help_text="Hold the post's waiting copies with it, to decide them together."
    )


class EscalateSerializer(serializers.Serializer[Any]):
    note = serializers.CharField(max_length=MAX_NOTE)


def own_review(request: Request, id: int) -> Review:
    if review := find_review(cast(User, request.user), id):
        return review
    raise Http404("You have no review with this id.")


class ReviewsView(APIView):
    @extend_schema(
        summary="Lease the riskiest waiting post",
        request=LeaseSerializer,
        responses={201: ReviewSerializer, 204: None, 409: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        copies = read(LeaseSerializer, request.data)["copies"]
        review = lease_next(Desk(cast(User, request.user), with_copies=copies))
        return Response(show(ReviewSerializer, review), 201) if review else Response(status=204)


class RenewalView(APIView):
    @extend_schema(
        summary="Keep a lease", request=None, responses={204: None, 409: ErrorSerializer}
    )
    def post(self, request: Request, id: int) -> Response:
        renew(own_review(request, id))
        return Response(status=204)


class ReleaseView(APIView):
    @extend_schema(summary="Hand a leased post back unread", request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        release(Review.objects.filter(pk=own_review(request, id).pk))
        return Response(status=204)


class SkipView(APIView):
    @extend_schema(
        summary="Leave a leased post to someone else",
        request=None,
        responses={204: None, 409: ErrorSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        skip(own_review(request, id))
        return Response(status=204)


class EscalationView(APIView):
    @extend_schema(
        summary="Send a leased post to the supervisors",
        request=EscalateSerializer,
        responses={204: None, 400: ErrorSerializer, 409: ErrorSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        review = own_review(request, id)
        escalate(review, note=read(EscalateSerializer, request.data)["note"])
        return Response(status=204)


class UndoView(APIView):
    @extend_schema(
        summary="Take back a decision, skip or escalation, and lease the post again",
        request=None,
        responses={201: ReviewSerializer, 409: ErrorSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        return Response(show(ReviewSerializer, undo(own_review(request, id))), 201)


class DecisionView(APIView):
    @extend_schema(
        summary="Decide a leased post",
        request=DecideSerializer,
        responses={
            200: DecisionSerializer,
            201: DecisionSerializer,
            400: ErrorSerializer,
            409: ErrorSerializer,
        },
    )
    def post(self, request: Request, id: int) -> Response:
        """Safe to retry: the same label again answers 200 with the same decision."""
        review = own_review(request, id)
        fields = read(DecideSerializer, request.data)
        options = {name: fields[name] for name in ("grace", "copies", "edited")}
        decision, is_new = decide(review, answer_from(fields), **options)
        return Response(show(DecisionSerializer, decision), 201 if is_new else 200)
