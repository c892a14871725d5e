"""A person's own account: signing in and out, their password and their preferences."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash, views
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from moderation.links import site_url
from moderation.models import Alert, Role, User
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import chips, languages_read
from moderation.people.accounts import save_password
from moderation.people.keys import live_keys
from moderation.review.leases import held_by, release


class PreferencesForm(forms.ModelForm):  # type: ignore[type-arg]
    language = forms.ChoiceField(
        label=gettext_lazy("Language"),
        choices=[("", gettext_lazy("As in this browser")), *settings.LANGUAGES],
        required=False,
    )
    reads = languages_read()
    alerts = chips(gettext_lazy("E-mail me when"), Alert.Kind.choices)

    class Meta:
        model = User
        fields = ("language", "theme", "reads", "email", "alerts")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not (self.instance.is_supervisor and settings.SENDS_EMAIL):
            del self.fields["alerts"]

    def clean(self) -> None:
        if self.cleaned_data.get("alerts") and self.cleaned_data.get("email") == "":
            self.add_error("email", _("Alerts need an address."))


@requires(Role.MODERATOR)
def account(request: SignedInRequest) -> HttpResponse:
    sent = request.POST.get("form")
    preferences = PreferencesForm(
        request.POST if sent == "preferences" else None, instance=request.user
    )
    password = PasswordChangeForm(request.user, request.POST if sent == "password" else None)
    del password.fields["old_password"].widget.attrs["autofocus"]
    if preferences.is_valid():
        # Only these, so that a role or deactivation set meanwhile is not written back.
        preferences.save(commit=False).save(update_fields=PreferencesForm.Meta.fields)
        release(held_by(request.user).exclude(task__language__in=request.user.reads))
        translation.activate(request.user.language or request.LANGUAGE_CODE)
    elif password.is_valid():
        save_password(password.save(commit=False))
        update_session_auth_hash(request, request.user)
    else:
        keys = live_keys().filter(user=request.user)
        context = {"preferences": preferences, "password": password, "keys": keys}
        return render(request, "people/account.html", context)
    messages.success(request, _("Saved."))
    return redirect("account")


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        release(held_by(request.user))
    logout(request)
    return redirect("login")


class ForgottenPassword(views.PasswordResetView):
    template_name = "people/forgotten.html"
    email_template_name = "people/reset_email.txt"
    subject_template_name = "people/reset_subject.txt"
    success_url = reverse_lazy("login")

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, sends_email=settings.SENDS_EMAIL)

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.SENDS_EMAIL:
            return self.form_invalid(form)
        self.extra_email_context = {"site_url": site_url(self.request)}
        messages.success(self.request, _("If that address is known here, a link is on its way."))
        return super().form_valid(form)


class SetPassword(views.PasswordResetConfirmView):
    """Serves invitations and resets alike."""

    template_name = "people/set_password.html"
    post_reset_login = True
    success_url = reverse_lazy("home")

    def form_valid(self, form: Any) -> HttpResponse:
        save_password(form.save(commit=False))
        return super().form_valid(form)

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None
