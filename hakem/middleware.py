from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils import translation

from annotations.reading.limits import FILE_BYTES

Handler = Callable[[HttpRequest], HttpResponse]


def limit_body(get_response: Handler) -> Handler:
    """Refuse an oversized body before reading it, and a chunked one, which Django sees as empty."""

    def middleware(request: HttpRequest) -> HttpResponse:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if request.path == reverse("imports") and getattr(request.user, "is_admin", False):
            limit = FILE_BYTES
        if "Transfer-Encoding" in request.headers:
            return JsonResponse({"detail": "Send the body with a Content-Length."}, status=411)
        if int(request.headers.get("Content-Length") or 0) > limit:
            return JsonResponse({"detail": f"The body is over {limit // 2**20} MiB."}, status=413)
        return get_response(request)

    return middleware


def own_language(get_response: Handler) -> Handler:
    """A person's choice of language wins over their browser's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if language := getattr(request.user, "language", ""):
            translation.activate(language)
        return get_response(request)

    return middleware
