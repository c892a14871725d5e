from collections.abc import Callable
from urllib.parse import unquote

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation

from annotations.reading.limits import FILE_BYTES
from hakem.bodies import IS_CUT
from moderation.api.dropins.access import QUERY_KEY
from moderation.api.errors import refusal

Handler = Callable[[HttpRequest], HttpResponse]


def lift_key(get_response: Handler) -> Handler:
    """Take `?key=` out of the address before any log, redirect or error report can quote it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        kept = []
        for pair in request.META.get("QUERY_STRING", "").split("&"):
            name, _, value = pair.partition("=")
            if unquote(name) == "key":
                request.META[QUERY_KEY] = unquote(value)
            else:
                kept.append(pair)
        if QUERY_KEY in request.META:
            query = request.META["QUERY_STRING"] = "&".join(kept)
            for copy in request.META.keys() & {"RAW_URI", "REQUEST_URI"}:
                request.META[copy] = f"{request.META[copy].partition('?')[0]}?{query}".rstrip("?")
        return get_response(request)

    return middleware


def limit_body(get_response: Handler) -> Handler:
    """Refuse an oversized body before reading it, and one that is still in chunks."""

    def middleware(request: HttpRequest) -> HttpResponse:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        is_upload = request.path == reverse("imports") and not request.META.get(IS_CUT)
        if is_upload and getattr(request.user, "is_admin", False):
            limit = FILE_BYTES
        if "Transfer-Encoding" in request.headers:
            return refusal(request, 411, "Send the body with a Content-Length.")
        if int(request.headers.get("Content-Length") or 0) > limit:
            return refusal(request, 413, f"The body is over {limit // 2**20} MiB.")
        return get_response(request)

    return middleware


def own_language(get_response: Handler) -> Handler:
    """A person's choice of language wins over their browser's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if language := getattr(request.user, "language", ""):
            translation.activate(language)
        return get_response(request)

    return middleware
