"""What a load balancer, an orchestrator and Prometheus ask."""

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from hakem.metrics import SiteCollector
from hakem.middleware import Handler
from moderation.api.access import CHALLENGE, bearer_token
from moderation.models import Controls


def health(request: HttpRequest) -> HttpResponse:
    """It asks nothing of the database, since restarting the web server would not mend that."""
    return JsonResponse({"status": "ok"})


def readiness(request: HttpRequest) -> HttpResponse:
    """Intake and review need the database, and go on without the broker and the workers."""
    try:
        Controls.objects.exists()
    except Error:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    return JsonResponse({"status": "ok"})


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_KEY:
        return JsonResponse({"status": "off until HAKEM_METRICS_KEY is set"}, status=404)
    if not constant_time_compare(bearer_token(request) or "", settings.METRICS_KEY):
        challenge = {"WWW-Authenticate": CHALLENGE}
        return JsonResponse({"status": "this needs the metrics key"}, status=401, headers=challenge)
    return HttpResponse(generate_latest(SiteCollector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


PROBES = {"healthz": health, "readyz": readiness, "metrics": metrics}


def answer_probes(get_response: Handler) -> Handler:
    """Before the host is checked, since they call each machine by its own address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        probe = PROBES.get(request.path_info.removeprefix("/"))
        return never_cache(probe)(request) if probe else get_response(request)

    return middleware
