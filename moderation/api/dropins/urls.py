from django.urls import path

from moderation.api.dropins import discovery, openai, perspective

urlpatterns = [
    path("$discovery/rest", discovery.document),
    path(discovery.ANALYZE, perspective.AnalyzeView.as_view()),
    path("v1/moderations", openai.ModerationsView.as_view()),
]
