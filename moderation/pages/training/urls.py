from django.urls import path

from moderation.pages.training import doubts, models, runs

urlpatterns = [
    path("models/", models.models, name="models"),
    path("models/<int:id>/rollback/", models.rollback, name="rollback"),
    path("models/runs/<int:id>/", runs.run, name="run"),
    path("models/runs/<int:id>/change/", runs.change, name="change-run"),
    path("models/runs/<int:id>/differences/", runs.differences, name="differences"),
    path("doubts/", doubts.doubts, name="doubts"),
    path("doubts/<int:id>/", doubts.answer, name="answer-doubt"),
]
