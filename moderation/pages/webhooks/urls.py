from django.urls import path

from moderation.pages.webhooks import views

urlpatterns = [
    path("webhooks/", views.webhooks, name="webhooks"),
    path("webhooks/<int:id>/", views.webhook, name="webhook"),
    path("webhooks/<int:id>/test/", views.test, name="test-webhook"),
    path("webhooks/<int:id>/switch/", views.switch, name="switch-webhook"),
    path("webhooks/<int:id>/replay/", views.replay, name="replay"),
    path("webhooks/<int:id>/replay/<int:delivery>/", views.replay, name="replay"),
    path("webhooks/<int:id>/rotation/", views.rotation, name="rotate-webhook"),
    path("webhooks/<int:id>/removal/", views.removal, name="remove-webhook"),
]
