from django.urls import path

from moderation.pages import review
from moderation.pages.supervision import checks, dashboard, decisions, feedback, gold, log

urlpatterns = [
    path("audit/", review.desk, {"audits": True}, name="audit"),
    path("audit/next/", review.next_post, {"audits": True}, name="next-audit"),
    path("decisions/", decisions.decisions, name="decisions"),
    path("decisions/<int:id>/audit/", decisions.pick, name="pick-decision"),
    path("gold/", gold.gold, name="gold"),
    path("gold/<int:id>/", gold.marking, name="mark-gold"),
    path("feedback/", feedback.feedback, name="feedback"),
    path("checks/", checks.checks, name="checks"),
    path("log/", log.log, name="log"),
    path("dashboard/", dashboard.dashboard, name="dashboard"),
    path("dashboard/<slug:topic>/", dashboard.dashboard, name="topic"),
    path("dashboard/<slug:topic>/<slug:key>.csv", dashboard.download, name="figures-csv"),
]
