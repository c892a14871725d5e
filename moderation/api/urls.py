from django.urls import path, re_path

from moderation.api import appeals, audits, feed, notices, posts, reviews, score

urlpatterns = [
    path("posts/", posts.PostsView.as_view()),
    re_path(r"^posts/(?P<id>[^\x00]+)/$", posts.PostView.as_view()),
    re_path(r"^authors/(?P<author>[^\x00]+)/$", posts.AuthorView.as_view()),
    path("score/", score.ScoreView.as_view()),
    path("appeals/", appeals.AppealsView.as_view()),
    path("reports/", notices.ReportsView.as_view()),
    path("withdrawals/", notices.WithdrawalsView.as_view()),
    path("events/", feed.FeedView.as_view()),
    path("decisions/<int:id>/audit/", audits.AuditView.as_view()),
    path("reviews/<int:id>/audit/", audits.DeskAuditView.as_view(), name="audit-review"),
    path("reviews/", reviews.ReviewsView.as_view()),
    path("reviews/<int:id>/renewal/", reviews.RenewalView.as_view(), name="renewal"),
    path("reviews/<int:id>/release/", reviews.ReleaseView.as_view(), name="release"),
    path("reviews/<int:id>/skip/", reviews.SkipView.as_view(), name="skip"),
    path("reviews/<int:id>/escalation/", reviews.EscalationView.as_view(), name="escalation"),
    path("reviews/<int:id>/undo/", reviews.UndoView.as_view()),
    path("reviews/<int:id>/decision/", reviews.DecisionView.as_view(), name="decision"),
]
