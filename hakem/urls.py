from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from hakem.probes import PROBES

urlpatterns = [
    *(path(route, probe) for route, probe in PROBES.items()),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path(
        "api/docs/", SpectacularSwaggerSplitView.as_view(template_name="api.html"), name="api-docs"
    ),
    path("api/v1/", include("moderation.api.urls")),
    path("", include("moderation.api.dropins.urls")),
    path("", include("moderation.pages.urls")),
]
handler404 = "moderation.api.errors.not_found"
handler500 = "moderation.api.errors.server_error"
