"""The link that creates a site's first admin, and stops working once there is one."""

from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from moderation.models import Queue, Role, User
from moderation.people.accounts import add_user


def setup_path() -> str | None:
    return None if _has_admin() else reverse("setup", args=[_token()])


def is_valid(token: str) -> bool:
    return constant_time_compare(token, _token()) and not _has_admin()


@transaction.atomic
def add_first_admin(*, name: str, password: str) -> User | None:
    # Any row that always exists will do as a lock against a second use of the link.
    Queue.objects.select_for_update().get(is_default=True)
    return None if _has_admin() else add_user(name=name, role=Role.ADMIN, password=password)


def _has_admin() -> bool:
    return User.objects.filter(role=Role.ADMIN).exists()


def _token() -> str:
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]
