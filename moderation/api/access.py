"""Who is calling: a source or a person, and how often."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from moderation.models import Key, User
from moderation.people.keys import find_key
from moderation.people.rates import take_turn

# Without a realm, Google's Python client fails on the header and hides the 401.
CHALLENGE = 'Bearer realm="Hakem"'


def bearer_token(request: HttpRequest) -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else None


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User | AnonymousUser, Key] | None:
        if (secret := self.secret(request)) is None:
            return None
        if key := find_key(secret.strip()):
            return key.user or AnonymousUser(), key
        raise AuthenticationFailed("This key is not known, or no longer works.")

    def secret(self, request: Request) -> str | None:
        return bearer_token(request)

    def authenticate_header(self, request: Request) -> str:
        return CHALLENGE


class KeySchema(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class KeyThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        self.seconds = take_turn(request.auth) if isinstance(request.auth, Key) else 0
        return not self.seconds

    def wait(self) -> float:
        return self.seconds


class IsSource(BasePermission):
    message = "This needs a source's key."

    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.auth, Key) and request.auth.source is not None


class IsPerson(BasePermission):
    message = "This needs a person's key."

    def has_permission(self, request: Request, view: Any) -> bool:
        return request.user.is_authenticated


class IsSupervisor(BasePermission):
    message = "This needs a supervisor's key."

    def has_permission(self, request: Request, view: Any) -> bool:
        return request.user.is_authenticated and request.user.is_supervisor
