"""Perspective's request and response. The names are Google's."""

from typing import Any

from rest_framework import serializers

from moderation.api.dropins.reading import LenientText, Message

MAX_BYTES = 20 * 2**10
MAX_ATTRIBUTES = 100


class TextEntry(Message):
    text = LenientText(help_text=f"Up to {MAX_BYTES:,} bytes of UTF-8.")
    type = serializers.ChoiceField(["PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"], required=False)

    def validate_text(self, text: str) -> str:
        if not text.strip():
            raise serializers.ValidationError("Comment must be non-empty.", "blank")
        if len(text.encode()) > MAX_BYTES:
            message = f"Comment text was too many bytes. The limit is {MAX_BYTES}."
            raise serializers.ValidationError(message, "max_length")
        return text


class AttributeParameters(Message):
    scoreThreshold = serializers.FloatField(min_value=0, max_value=1, default=0.0)
    scoreType = serializers.ChoiceField(["PROBABILITY", "SCORE_TYPE_UNSPECIFIED"], required=False)


class AttributesField(serializers.DictField):
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            if len(data) > MAX_ATTRIBUTES:
                raise serializers.ValidationError(f"Ask for at most {MAX_ATTRIBUTES} attributes.")
            data = {name: {} if value is None else value for name, value in data.items()}
        return super().to_internal_value(data)


class AnalyzeCommentRequest(Message):
    """Other fields are ignored. So is `languages`, which Coral sets to English for Turkish too."""

    comment = TextEntry()
    requestedAttributes = AttributesField(child=AttributeParameters(), allow_empty=False)
    spanAnnotations = serializers.BooleanField(default=False)
    doNotStore = serializers.BooleanField(default=False)
    dropUnsupportedAttributes = serializers.BooleanField(default=False)
    clientToken = LenientText(default="")


class Score(serializers.Serializer[Any]):
    value = serializers.FloatField()
    type = serializers.CharField()


class SpanScore(serializers.Serializer[Any]):
    begin = serializers.IntegerField(help_text="In UTF-16 code units.")
    end = serializers.IntegerField(help_text="Exclusive.")
    score = Score()


class AttributeScores(serializers.Serializer[Any]):
    summaryScore = Score()
    spanScores = SpanScore(many=True)


class AnalyzeCommentResponse(serializers.Serializer[Any]):
    attributeScores = serializers.DictField(child=AttributeScores())
    languages = serializers.ListField(child=serializers.CharField())
    detectedLanguages = serializers.ListField(child=serializers.CharField())
    clientToken = serializers.CharField(required=False)
