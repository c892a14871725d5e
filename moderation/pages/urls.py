from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from moderation.pages import home, review, setup

urlpatterns = [
    path("", home.home, name="home"),
    path("samples/", home.samples, name="samples"),
    path("labels.jsonl", home.labels, name="labels"),
    path("review/", review.desk, name="review"),
    path("review/next/", review.next_post, name="next-post"),
    path("setup/<str:token>/", setup.setup, name="setup"),
    path("login/", LoginView.as_view(template_name="people/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
]
