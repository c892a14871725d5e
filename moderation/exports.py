from collections.abc import Iterator

from annotations.export import jsonl_lines
from moderation.models import Event, User


def export_labels(*, by: User | None) -> Iterator[bytes]:
    Event.objects.create(kind=Event.Kind.EXPORTED, user=by, details={"format": "jsonl"})
    return jsonl_lines()
