from django.contrib.auth import login
from django.contrib.auth.forms import BaseUserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from moderation.models import User
from moderation.people import first_admin


class FirstAdminForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)


def setup(request: HttpRequest, token: str) -> HttpResponse:
    if first_admin.is_valid(token):
        form = FirstAdminForm(request.POST or None)
        if not form.is_valid():
            return render(request, "people/setup.html", {"form": form})
        name, password = form.cleaned_data["username"], form.cleaned_data["password1"]
        if admin := first_admin.add_first_admin(name=name, password=password):
            login(request, admin)
            return redirect("home")
    return render(request, "people/setup_used.html", status=404)
