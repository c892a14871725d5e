"""What a moderator's client calls."""

from typing import Any, cast

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.api.errors import ErrorSerializer
from moderation.api.labels import DecideSerializer, DecisionSerializer, PredictionSerializer
from moderation.models import Review, User
from moderation.review.context import opinions_on_show, shown_kind
from moderation.review.copies import count_copies
from moderation.review.decisions import decide
from moderation.review.leases import lease_next, release, renew, reviews_of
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
        return DecisionSerializer(opinions_on_show(review.task), many=True).data

    def get_copies(self, review: Review) -> int:
        return count_copies(review)


class LeaseSerializer(serializers.Serializer[Any]):
    copies = serializers.BooleanField(
        default=False, help_text="Hold the post's waiting copies with it, to decide them together."
    )


class EscalateSerializer(serializers.Serializer[Any]):
    note = serializers.CharField(max_length=MAX_NOTE)


def own_review(request: Request, id: int) -> Review:
    return get_object_or_404(reviews_of(cast(User, request.user)), pk=id)


class ReviewsView(APIView):
    @extend_schema(
        summary="Lease the riskiest waiting post",
        request=LeaseSerializer,
        responses={201: ReviewSerializer, 204: None, 409: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        form = LeaseSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        desk = Desk(cast(User, request.user), with_copies=form.validated_data["copies"])
        review = lease_next(desk)
        return Response(ReviewSerializer(review).data, 201) if review else Response(status=204)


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
        form = EscalateSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        escalate(review, note=form.validated_data["note"])
        return Response(status=204)


class UndoView(APIView):
    @extend_schema(
        summary="Take back a decision, skip or escalation, and lease the post again",
        request=None,
        responses={201: ReviewSerializer, 409: ErrorSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        return Response(ReviewSerializer(undo(own_review(request, id))).data, 201)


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
        form = DecideSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        options = {name: form.validated_data[name] for name in ("grace", "copies", "edited")}
        decision, is_new = decide(review, form.to_answer(), **options)
        return Response(DecisionSerializer(decision).data, 201 if is_new else 200)
