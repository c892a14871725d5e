"""What a source says of a post after sending it: that a user reported it, or that it is gone."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.api.errors import ErrorSerializer
from moderation.api.incoming import TextField, post_id_field
from moderation.api.sources import SourceView
from moderation.intake.reports import MAX_REASON, report
from moderation.intake.withdrawal import withdraw
from moderation.models import Post


class WithdrawalSerializer(serializers.Serializer[Any]):
    id = post_id_field()


class ReportSerializer(WithdrawalSerializer):
    reporter = TextField(max_length=200, help_text="Your id for them. Only a keyed hash is kept.")
    reason = serializers.CharField(
        max_length=MAX_REASON,
        allow_blank=True,
        allow_null=True,
        default="",
        help_text="The moderator sees it.",
    )


class ReportedSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="external_id")
    reports = serializers.IntegerField(help_text="How many the post now has.")


class WithdrawnSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="external_id")
    withdrawn_at = serializers.DateTimeField(allow_null=True, help_text="Null if it was erased.")


class ReportsView(SourceView):
    @extend_schema(
        summary="Add a user's report to a post",
        request=ReportSerializer,
        responses=dict.fromkeys((200, 201), ReportedSerializer)
        | dict.fromkeys((400, 404, 409), ErrorSerializer),
    )
    def post(self, request: Request) -> Response:
        """A reporter counts once for a post, so a second call answers 200 and changes nothing."""
        form = ReportSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        given = form.validated_data
        post = self.own_post(given["id"])
        is_new = report(post, reporter=given["reporter"], reason=given["reason"] or "")
        post.refresh_from_db(fields=["reports"])
        return Response(ReportedSerializer(post).data, 201 if is_new else 200)


class WithdrawalsView(SourceView):
    @extend_schema(
        summary="Withdraw a post that its author deleted",
        request=WithdrawalSerializer,
        responses={200: WithdrawnSerializer, 400: ErrorSerializer, 404: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """It leaves every queue, and keeps its text, decision and label. Safe to retry."""
        form = WithdrawalSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        post = self.own_post(form.validated_data["id"])
        withdraw(Post.objects.filter(pk=post.pk))
        post.refresh_from_db(fields=["withdrawn_at"])
        return Response(WithdrawnSerializer(post).data)
