"""What a supervisor's client calls."""

from typing import Any, cast

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.api.access import IsSupervisor
from moderation.api.errors import ErrorSerializer
from moderation.api.labels import AnswerSerializer, DecisionSerializer, answer_from
from moderation.models import Audit, Decision, Review, Task, User
from moderation.review.leases import reviews_of
from moderation.review.passing import MAX_NOTE
from moderation.supervision.audits import Correction, audit


class FindingSerializer(AnswerSerializer):
    """The label's fields count only when the decision is overturned."""

    outcome = serializers.ChoiceField(Audit.Outcome.values)
    reason = serializers.CharField(
        max_length=MAX_NOTE,
        allow_blank=True,
        default="",
        help_text="Required to overturn. The moderator sees it.",
    )

    def to_correction(self) -> Correction | None:
        if self.validated_data["outcome"] == Audit.Outcome.UPHELD:
            return None
        if not self.validated_data["reason"]:
            raise serializers.ValidationError({"reason": ["is required to overturn a decision."]})
        return Correction(answer_from(self.validated_data), self.validated_data["reason"])


class AuditSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    outcome = serializers.ChoiceField(Audit.Outcome.values)
    reason = serializers.CharField()
    decision = DecisionSerializer(source="result", allow_null=True, help_text="The new one.")


class AuditView(APIView):
    permission_classes = (IsSupervisor,)

    @extend_schema(
        summary="Uphold or overturn a decision",
        request=FindingSerializer,
        responses=dict.fromkeys((200, 201), AuditSerializer)
        | dict.fromkeys((400, 403, 409), ErrorSerializer),
    )
    def post(self, request: Request, id: int) -> Response:
        """Safe to retry. Nobody audits their own decision."""
        return _answer(request, get_object_or_404(Decision, pk=id))


class DeskAuditView(APIView):
    """The same for a lease on the audit desk, which can then undo it."""

    permission_classes = (IsSupervisor,)

    @extend_schema(exclude=True)
    def post(self, request: Request, id: int) -> Response:
        own = reviews_of(cast(User, request.user)).filter(task__kind=Task.Kind.AUDIT)
        review = get_object_or_404(own, pk=id)
        return _answer(request, cast(Decision, review.task.subject), review)


def _answer(request: Request, decision: Decision, review: Review | None = None) -> Response:
    form = FindingSerializer(data=request.data)
    form.is_valid(raise_exception=True)
    by, grace = cast(User, request.user), form.validated_data["grace"]
    made, is_new = audit(decision, form.to_correction(), by=by, review=review, grace=grace)
    return Response(AuditSerializer(made).data, 201 if is_new else 200)
