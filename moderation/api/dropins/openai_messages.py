"""The request and response of OpenAI's moderations. The names are OpenAI's."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from moderation.api.batches import check_count, check_length
from moderation.api.dropins.reading import LenientText, Message

TEXT = {"type": "string"}
PART = {
    "type": "object",
    "properties": {"type": {"type": "string", "enum": ["text"]}, "text": TEXT},
    "required": ["type", "text"],
}


@extend_schema_field(
    {"oneOf": [TEXT, *({"type": "array", "items": item, "minItems": 1} for item in (TEXT, PART))]}
)
class InputField(serializers.Field[list[str], Any, Any, Any]):
    """Each string gets a result of its own, but typed parts share one."""

    def to_internal_value(self, data: Any) -> list[str]:
        texts = data if isinstance(data, list) else [data]
        check_count(texts)
        if not all(isinstance(text, str) for text in texts):
            texts = ["\n".join(map(_text_of, texts))]
        check_length(texts)
        return list(map(LenientText().to_internal_value, texts))


def _text_of(part: Any) -> str:
    match part:
        case {"type": "text", "text": str(text)}:
            return text
        case {"type": "image_url"}:
            raise serializers.ValidationError("Hakem does not judge images. Send only the text.")
    raise serializers.ValidationError("Must be a string, a list of strings or a list of parts.")


class ModerationRequest(Message):
    """Other fields are ignored. So is `model`: the live one answers."""

    input = InputField()
    doNotStore = serializers.BooleanField(default=False)


class Moderation(serializers.Serializer[Any]):
    flagged = serializers.BooleanField(help_text="Always true in an unsupported language.")
    categories = serializers.DictField(child=serializers.BooleanField())
    category_scores = serializers.DictField(child=serializers.FloatField())
    category_applied_input_types = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="Empty for a category that was not judged.",
    )
    post_id = serializers.CharField(required=False, help_text="If it was stored.")


class ModerationResponse(serializers.Serializer[Any]):
    id = serializers.CharField()
    model = serializers.CharField()
    results = Moderation(many=True)
