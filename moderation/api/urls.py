from django.urls import path

from moderation.api import posts, reviews

urlpatterns = [
    path("posts/", posts.PostsView.as_view()),
    path("posts/<path:id>/", posts.PostView.as_view()),
    path("reviews/", reviews.ReviewsView.as_view()),
    path("reviews/<int:id>/renewal/", reviews.RenewalView.as_view(), name="renewal"),
    path("reviews/<int:id>/decision/", reviews.DecisionView.as_view(), name="decision"),
]
