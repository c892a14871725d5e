from django.conf import settings
from django.http import HttpRequest


def site_url(request: HttpRequest) -> str:
    """Where links begin. A request's own host may be the proxy's choice, or a stranger's."""
    return settings.SITE_URL or request.build_absolute_uri("/").removesuffix("/")
