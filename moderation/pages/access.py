from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from moderation.models import Role, User

View = Callable[..., HttpResponseBase]


class SignedInRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


def requires(role: Role) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                # A redirect would put the login page inside a fragment.
                if cast(SignedInRequest, request).htmx:
                    return HttpResponseClientRefresh()
                return redirect_to_login(request.get_full_path())
            if not request.user.has_role(role):
                raise PermissionDenied
            return view(request, **arguments)

        return never_cache(guarded)

    return decorate


def locked_out(request: HttpRequest, *unused: object) -> HttpResponse:
    response = render(request, "people/locked_out.html", status=429)
    response["Retry-After"] = settings.AXES_COOLOFF_TIME.seconds
    return response
