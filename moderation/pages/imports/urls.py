from django.urls import path

from moderation.pages.imports import views

urlpatterns = [
    path("imports/", views.imports, name="imports"),
    path("imports/<int:id>/", views.one_import, name="import"),
    path("imports/<int:id>/cancellation/", views.cancellation, name="import-cancellation"),
    path("imports/<int:id>/bad-rows.csv", views.bad_rows, name="bad-rows"),
]
