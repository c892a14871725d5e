"""A label within the request, for a comment that is not yet published."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.label import VERDICTS
from annotations.language import LANGUAGES
from moderation.api.batches import check_count, check_length, one_or_many
from moderation.api.incoming import IncomingSerializer
from moderation.api.labels import PredictedLabelSerializer, ScoresSerializer
from moderation.api.sources import SourceView
from moderation.instant.judging import judge
from moderation.intake.receive import receive

POST_FIELDS = IncomingSerializer().fields


class QuestionSerializer(serializers.Serializer[Any]):
    text = POST_FIELDS["text"]
    language = POST_FIELDS["language"]
    store = serializers.BooleanField(
        default=False,
        help_text="Also take it as a post. It then needs an `id`, and may have any post's fields.",
    )


class JudgementSerializer(PredictedLabelSerializer):
    verdict = serializers.ChoiceField(
        VERDICTS, allow_null=True, help_text="Null in place of `none` in an unsupported language."
    )
    scores = ScoresSerializer(allow_null=True)
    language = serializers.ChoiceField(list(LANGUAGES))
    outcome = serializers.CharField(
        allow_null=True, help_text="As for sending a post, or null if it was not to be stored."
    )


class ScoreView(SourceView):
    @extend_schema(
        summary="Score one text, or a list of up to 100",
        request=one_or_many("Questions", QuestionSerializer),
        responses=one_or_many("Judgements", JudgementSerializer),
    )
    def post(self, request: Request) -> Response:
        """Nothing is stored unless `store` says so. One bad row refuses them all."""
        body: Any = request.data
        many = isinstance(body, list)
        rows = body if many else [body]
        check_count(rows)
        form = QuestionSerializer(data=rows, many=True)
        form.is_valid(raise_exception=True)
        texts = [each["text"] for each in form.validated_data]
        check_length(texts)
        asked = {n: rows[n] for n, each in enumerate(form.validated_data) if each["store"]}
        outcomes = self.store(asked) if asked else {}
        judgements = judge(texts, [each.get("language") for each in form.validated_data])
        values = [
            each.to_json() | {"outcome": outcomes.get(n)} for n, each in enumerate(judgements)
        ]
        answers = JudgementSerializer(values, many=True).data
        return Response(answers if many else answers[0])

    def store(self, rows: dict[int, Any]) -> dict[int, str]:
        forms = {n: IncomingSerializer(data=row) for n, row in rows.items()}
        if faults := {n: form.errors for n, form in forms.items() if not form.is_valid()}:
            raise serializers.ValidationError(faults)
        outcomes = receive(self.source, [form.validated_data for form in forms.values()])
        return dict(zip(rows, outcomes, strict=True))
