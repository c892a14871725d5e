from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import BaseUserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from moderation.models import User
from moderation.pages.access import locked_out
from moderation.people import first_admin
from moderation.people.attempts import DEAD_LINK, count_attempt, may_try


class FirstAdminForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)


def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not may_try(request, DEAD_LINK):
        return locked_out(request)
    if first_admin.is_valid(token):
        form = FirstAdminForm(request.POST or None)
        if not form.is_valid():
            return render(request, "people/setup.html", {"form": form})
        name, password = form.cleaned_data["username"], form.cleaned_data["password1"]
        if admin := first_admin.add_first_admin(name=name, password=password):
            login(request, admin, settings.PASSWORD_BACKEND)
            return redirect("home")
    count_attempt(request, DEAD_LINK)
    return render(request, "people/setup_used.html", status=404)
