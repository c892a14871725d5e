"""Every operation is documented with the errors that any operation of its kind can give."""

from http import HTTPStatus
from typing import Any

from drf_spectacular.openapi import AutoSchema

from moderation.api.dropins.errors import dialect_at
from moderation.api.errors import ErrorSerializer

RETRY_AFTER = {"schema": {"type": "integer"}, "required": True, "description": "In seconds."}


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **options: Any) -> dict[str, Any] | None:
        if not (operation := super().get_operation(*args, **options)):
            return None
        statuses = [401, 403, 429, 503]
        statuses += [400, 413, 415] if "requestBody" in operation else []
        statuses += [404] if "{" in self.path else []
        dialect = dialect_at(self.path)
        body = self.resolve_serializer(
            (dialect.shape if dialect else ErrorSerializer)(), "response"
        )
        common: dict[str, dict[str, Any]] = {
            str(status): {
                "description": HTTPStatus(status).phrase,
                "content": {"application/json": {"schema": body.ref}},
            }
            for status in statuses
        }
        common["429"]["headers"] = common["503"]["headers"] = {"Retry-After": RETRY_AFTER}
        return operation | {"responses": dict(sorted((common | operation["responses"]).items()))}
