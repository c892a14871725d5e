"""Labels, predictions and decisions as the API shows them."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from annotations.label import MAX_INTENSITY, VERDICTS, Label
from moderation.models import Action, Decision, Prediction
from moderation.review.answers import Answer

MAX_SPANS = 25_000
MAX_TERMS = 200


def _terms() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(max_length=50),
        max_length=MAX_TERMS,
        allow_null=True,
        default=None,
    )


class SpanSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(help_text="In Unicode code points.")
    end = serializers.IntegerField(help_text="Exclusive.")
    category = serializers.CharField(max_length=50, allow_null=True)


class PredictedSpanSerializer(SpanSerializer):
    score = serializers.FloatField(required=False)


class LabelSerializer(serializers.Serializer[Any]):
    """A field that is null or left out is unknown, which is not the same as empty."""

    verdict = serializers.ChoiceField(VERDICTS)
    spans = serializers.ListField(
        child=SpanSerializer(), max_length=MAX_SPANS, allow_null=True, default=None
    )
    categories = _terms()
    targets = _terms()
    groups = _terms()
    intensity = serializers.IntegerField(
        min_value=0, max_value=MAX_INTENSITY, allow_null=True, default=None
    )


class AnswerSerializer(LabelSerializer):
    verdict = serializers.ChoiceField(
        VERDICTS, allow_null=True, default=None, help_text="Required, unless other_reason is set."
    )
    action = serializers.ChoiceField(
        Action.values,
        allow_null=True,
        default=None,
        help_text="By default, the queue's for the verdict.",
    )
    other_reason = serializers.BooleanField(
        default=False, help_text="Remove or hide for a reason outside the label, such as spam."
    )
    grace = serializers.BooleanField(
        default=False, help_text="Keep the decision from the source for a few seconds, for undo."
    )


def answer_from(fields: Mapping[str, Any]) -> Answer:
    """Takes what an AnswerSerializer has validated."""
    value = dict(fields)
    # Spans say which categories there are; a list copied from the prediction may be stale.
    if value["spans"] and all(span["category"] for span in value["spans"]):
        value["categories"] = None
    return Answer(Label.from_json(value), value["action"] or "", value["other_reason"])


class DecideSerializer(AnswerSerializer):
    copies = serializers.BooleanField(
        default=False, help_text="Decide the copies that the lease holds, too."
    )
    edited = serializers.BooleanField(
        default=False, help_text="Count it as a correction, as when a field was only cleared."
    )


class ScoresSerializer(serializers.Serializer[Any]):
    hate = serializers.FloatField()
    offensive = serializers.FloatField()


class PredictedLabelSerializer(LabelSerializer):
    spans = serializers.ListField(child=PredictedSpanSerializer(), allow_null=True)
    scores = ScoresSerializer()
    model_version = serializers.CharField()
    language_supported = serializers.BooleanField(
        help_text="If false, the model does not know the post's language: do not rely on it."
    )


class PredictionSerializer(PredictedLabelSerializer):
    def to_representation(self, instance: Prediction) -> dict[str, Any]:
        details = {
            "model_version": instance.version.name,
            "language_supported": instance.revision.language_supported,
        }
        return super().to_representation(instance.value | details)


class NumberField(serializers.FloatField):
    """Leaves a whole number whole."""

    def to_representation(self, value: float) -> Any:
        return value


class DecisionSerializer(LabelSerializer):
    id = serializers.IntegerField()
    intensity = NumberField(allow_null=True, help_text="The mean, if several people voted.")  # type: ignore[assignment]
    verdict = serializers.ChoiceField(VERDICTS, allow_null=True)
    action = serializers.ChoiceField(Action.values)
    other_reason = serializers.BooleanField()
    method = serializers.CharField(
        allow_null=True,
        help_text="accepted, corrected, blind, bulk, majority, adjudicated, audited or appealed."
        " Null if no person gave a label.",
    )
    automatic = serializers.BooleanField(help_text="A threshold decided, and no person.")
    created_at = serializers.DateTimeField()

    def to_representation(self, instance: Decision) -> dict[str, Any]:
        names = ("id", "action", "other_reason", "created_at")
        details = {name: getattr(instance, name) for name in names}
        details |= {"method": instance.method or None, "automatic": instance.user_id is None}
        return super().to_representation(instance.value | details)
