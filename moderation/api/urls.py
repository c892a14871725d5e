from django.urls import path, re_path

from moderation.api import posts, reviews

urlpatterns = [
    path("posts/", posts.PostsView.as_view()),
    re_path(r"^posts/(?P<id>[^\x00]+)/$", posts.PostView.as_view()),
    path("reviews/", reviews.ReviewsView.as_view()),
    path("reviews/<int:id>/renewal/", reviews.RenewalView.as_view(), name="renewal"),
    path("reviews/<int:id>/decision/", reviews.DecisionView.as_view(), name="decision"),
]
