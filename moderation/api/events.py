"""Events, as webhooks and the feed both give them."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotations.models import Term
from moderation.api.labels import DecisionSerializer, PredictionSerializer
from moderation.models import Action, Delivery, Outbox
from moderation.webhooks.reasons import GROUNDS, reason_for

TEST = "endpoint.test"


class ReasonSerializer(serializers.Serializer[Any]):
    code = serializers.ChoiceField(list(GROUNDS))
    language = serializers.CharField(help_text="Of the text: the post's, or failing that en.")
    text = serializers.CharField(help_text="Plain text, for the post's author.")
    translations = serializers.DictField(
        child=serializers.CharField(),
        help_text=f"The text in each of {', '.join(dict(settings.LANGUAGES))}.",
    )


class EventDataSerializer(serializers.Serializer[Any]):
    source = serializers.CharField(source="source.name")  # type: ignore[assignment]
    post_id = serializers.CharField(source="post.external_id", help_text="The source's own id.")
    sequence = serializers.IntegerField(
        help_text="Rises with each of the post's events. Apply one only if it is the highest yet."
    )
    cause = serializers.ChoiceField(Outbox.Cause.values)
    edited_at = serializers.DateTimeField(
        source="revision.edited_at", allow_null=True, help_text="As sent with this wording."
    )
    action = serializers.ChoiceField(
        Action.values, source="decision.action", allow_null=True, help_text="Null if undecided."
    )
    reason = serializers.SerializerMethodField()
    decision = DecisionSerializer(allow_null=True, help_text="The one that stands.")
    supersedes = serializers.IntegerField(
        source="supersedes_id", allow_null=True, help_text="The decision that no longer stands."
    )
    prediction = PredictionSerializer(allow_null=True, help_text="In post.scored only.")

    @extend_schema_field(ReasonSerializer(allow_null=True))
    def get_reason(self, event: Outbox) -> dict[str, Any] | None:
        if not event.decision:
            return None
        return reason_for(event.decision, event.revision.language, self.context["terms"])


class EventSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="uid", help_text="The same as a delivery's webhook-id.")
    type = serializers.ChoiceField(Outbox.Type.values)
    timestamp = serializers.DateTimeField(source="created_at")

    def get_fields(self) -> dict[str, Any]:
        # `data` cannot be declared, since every serializer has a property of that name.
        return super().get_fields() | {"data": EventDataSerializer(source="*")}


def event_context() -> dict[str, Any]:
    """The terms are read once, and only if a reason names any."""
    return {"terms": Term.objects.all()}


def bodies_of(deliveries: Sequence[Delivery]) -> list[dict[str, Any]]:
    events = EventSerializer(context=event_context())
    return [
        events.to_representation(each.event) if each.event else _test_body(each)
        for each in deliveries
    ]


def _test_body(delivery: Delivery) -> dict[str, Any]:
    data = {"source": delivery.endpoint.source.name}
    return {"id": delivery.uid, "type": TEST, "timestamp": delivery.created_at, "data": data}
