from django.urls import path

from moderation.pages.language_model import settings, synthetic

urlpatterns = [
    path("language-model/", settings.language_model, name="language-model"),
    path("language-model/test/", settings.test, name="test-language-model"),
    path("language-model/removal/", settings.removal, name="remove-language-model"),
    path("synthetic/", synthetic.synthetic, name="synthetic"),
    path("synthetic/<int:id>/cancellation/", synthetic.cancellation, name="cancel-synthetic"),
]
