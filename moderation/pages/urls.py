from django.contrib.auth.views import LoginView
from django.urls import path

from moderation.pages import (
    account,
    home,
    keys,
    people,
    privacy,
    review,
    setup,
    sources,
    taxonomy,
    wellbeing,
)
from moderation.pages.datasets import urls as datasets
from moderation.pages.imports import urls as imports
from moderation.pages.language_model import urls as language_model
from moderation.pages.supervision import urls as supervision
from moderation.pages.training import urls as training
from moderation.pages.triage import urls as triage
from moderation.pages.webhooks import urls as webhooks

urlpatterns = [
    *datasets.urlpatterns,
    *training.urlpatterns,
    *triage.urlpatterns,
    *imports.urlpatterns,
    *language_model.urlpatterns,
    *supervision.urlpatterns,
    *webhooks.urlpatterns,
    path("", home.home, name="home"),
    path("figures/", home.figures, name="figures"),
    path("samples/", home.samples, name="samples"),
    path("review/", review.desk, name="review"),
    path("review/next/", review.next_post, name="next-post"),
    path("review/<int:id>/undo/", review.reopened_post, name="undo"),
    path("review/leave/", review.leave, name="leave"),
    path("review/skipped/", review.skipped, name="skipped"),
    path("wellbeing/", wellbeing.wellbeing, name="wellbeing"),
    path("people/", people.people, name="people"),
    path("people/<int:id>/", people.person, name="person"),
    path("sources/", sources.sources, name="sources"),
    path("sources/<int:id>/queueing/", sources.queueing, name="queueing"),
    path("keys/<int:id>/rotation/", keys.rotation, name="rotation"),
    path("keys/<int:id>/revocation/", keys.revocation, name="revocation"),
    path("taxonomy/", taxonomy.taxonomy, name="taxonomy"),
    path("taxonomy/<slug:kind>/", taxonomy.term, name="new-term"),
    path("taxonomy/<slug:kind>/<slug:key>/", taxonomy.term, name="term"),
    path("privacy/", privacy.privacy, name="privacy"),
    path("privacy/erasure/", privacy.erasure, name="erasure"),
    path("posts/<int:id>/hold/", privacy.holding, name="hold"),
    path("account/", account.account, name="account"),
    path("setup/<str:token>/", setup.setup, name="setup"),
    path("login/", LoginView.as_view(template_name="people/login.html"), name="login"),
    path("logout/", account.sign_out, name="logout"),
    path("password/", account.ForgottenPassword.as_view(), name="forgotten"),
    path("password/<uidb64>/<token>/", account.SetPassword.as_view(), name="set-password"),
]
