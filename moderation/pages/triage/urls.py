from django.urls import path

from moderation.models import WatchedThread, WatchTerm
from moderation.pages.triage import automation, bulk, posts, queues, routes, thresholds, watch

urlpatterns = [
    path("queues/", queues.queues, name="queues"),
    path("queues/new/", queues.queue, name="new-queue"),
    path("queues/<int:id>/", queues.queue, name="queue"),
    path("queues/rules/new/", routes.route, name="new-route"),
    path("queues/rules/<int:id>/", routes.route, name="route"),
    path("watch/", watch.watch, name="watch"),
    path("watch/threads/", watch.thread, name="watch-thread"),
    path("watch/threads/<int:id>/end/", watch.ending, {"kind": WatchedThread}, name="end-thread"),
    path("watch/terms/<int:id>/end/", watch.ending, {"kind": WatchTerm}, name="end-term"),
    path("automation/", automation.automation, name="automation"),
    path("automation/pause/", automation.pause, name="pause"),
    path("automation/<int:id>/end/", automation.ending, name="end-ruling"),
    path("automation/sample/", thresholds.survey, name="survey"),
    path("automation/thresholds/", thresholds.thresholds, name="thresholds"),
    path("posts/", posts.posts, name="posts"),
    path("posts/<int:id>/", posts.post, name="post"),
    path("posts/bulk/", bulk.bulk, name="bulk"),
    path("posts/reversals/", bulk.rulings, name="rulings"),
    path("posts/reversals/<int:id>/", bulk.reversal, {"field": "pk"}, name="reverse-ruling"),
    path(
        "posts/reversals/models/<int:id>/",
        bulk.reversal,
        {"field": "version"},
        name="reverse-version",
    ),
]
