"""A person's own account: signing in and out, their password and their preferences."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash, views
from django.contrib.auth.forms import PasswordChangeForm, PasswordResetForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from moderation.links import site_url
from moderation.models import Alert, Role, User
from moderation.pages.access import SignedInRequest, locked_out, requires
from moderation.pages.fields import chips, languages_read
from moderation.people.accounts import claim_reset_mail, save_password
from moderation.people.attempts import DEAD_LINK, RESET_MAIL, count_attempt, may_try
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
    if sent == "password" and not may_try(request, request.user.username):
        return locked_out(request)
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
        if password.has_error("old_password", "password_incorrect"):
            count_attempt(request, request.user.username)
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


class ResetForm(PasswordResetForm):
    def get_users(self, email: str) -> Iterator[Any]:
        return filter(claim_reset_mail, super().get_users(email))


class ForgottenPassword(views.PasswordResetView):
    form_class = ResetForm
    template_name = "people/forgotten.html"
    email_template_name = "people/reset_email.txt"
    subject_template_name = "people/reset_subject.txt"
    success_url = reverse_lazy("login")

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, sends_email=settings.SENDS_EMAIL)

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.SENDS_EMAIL:
            return self.form_invalid(form)
        if may_try(self.request, RESET_MAIL):
            count_attempt(self.request, RESET_MAIL)
        # Asked again, since the attempt that reaches the limit is answered as a lockout too.
        if not may_try(self.request, RESET_MAIL):
            return locked_out(self.request)
        self.extra_email_context = {"site_url": site_url(self.request)}
        messages.success(self.request, _("If that address is known here, a link is on its way."))
        return super().form_valid(form)


class SetPassword(views.PasswordResetConfirmView):
    """Serves invitations and resets alike."""

    template_name = "people/set_password.html"
    post_reset_login = True
    post_reset_login_backend = settings.PASSWORD_BACKEND
    success_url = reverse_lazy("home")

    def dispatch(self, request: HttpRequest, *args: Any, **parts: Any) -> HttpResponseBase:
        if not may_try(request, DEAD_LINK):
            return locked_out(request)
        response = super().dispatch(request, *args, **parts)
        # A good link is first redirected, to take its token out of the address bar.
        if not self.validlink and response.status_code == 200:
            count_attempt(request, DEAD_LINK)
        return response

    def form_valid(self, form: Any) -> HttpResponse:
        save_password(form.save(commit=False))
        return super().form_valid(form)

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None
