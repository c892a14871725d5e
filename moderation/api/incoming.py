"""The rules for a post that comes in, through the API or from a file."""

import re
from datetime import datetime, timedelta
from typing import Any

from django.core.validators import RegexValidator, URLValidator
from django.utils import timezone
from rest_framework import serializers
from rest_framework.fields import empty

from moderation.api.shared import SparseSerializer
from moderation.intake.receive import MAX_TEXT, Incoming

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


def post_id_field(**options: Any) -> TextField:
    return TextField(max_length=200, help_text="The source's own id for the post.", **options)


class IncomingSerializer(SparseSerializer):
    id = post_id_field(
        validators=[
            RegexValidator(r"[\x00-\x1f]", "May not hold control characters.", inverse_match=True)
        ]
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
