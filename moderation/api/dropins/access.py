"""Google's clients put their key in the address, or in a header of their own."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.request import Request

from moderation.api.access import KeyAuthentication

# Where the first middleware puts `?key=`. Django's error reports hide a name with KEY in it.
QUERY_KEY = "hakem.QUERY_KEY"


class GoogleKeyAuthentication(KeyAuthentication):
    def secret(self, request: Request) -> str | None:
        own = request.META.get(QUERY_KEY) or request.headers.get("X-Goog-Api-Key")
        return own or super().secret(request)


class GoogleKeySchema(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = GoogleKeyAuthentication
    name = "keyInQuery"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "query", "name": "key"}
