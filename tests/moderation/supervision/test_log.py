import pytest
from django.db import IntegrityError, connection, transaction

from moderation.models import Event, Post
from moderation.people.accounts import add_user
from tests.helpers import HATE, INSULT, PASSWORD

pytestmark = pytest.mark.django_db

WIPES = {
    "sqlite": "REPLACE INTO moderation_event SELECT * FROM moderation_event",
    "postgresql": "TRUNCATE moderation_event",
}


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE moderation_event SET kind = ''",
        "DELETE FROM moderation_event",
        WIPES[connection.vendor],
    ],
)
def test_the_database_refuses_to_change_an_event(statement):
    assert Event.objects.get().kind == "model.deployed"
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute(statement)


def test_sign_ins_and_settings_are_logged_without_what_was_typed(client):
    add_user(name="ada", role="admin", password=PASSWORD)
    client.post("/login/", {"username": PASSWORD, "password": "ada"})
    client.post("/login/", {"username": "ada", "password": "wrong"})
    client.post("/login/", {"username": "ada", "password": PASSWORD})
    client.post("/checks/", {"audit_percent": 7, "blind_percent": 0, "gold_percent": 1})
    new = dict.fromkeys(("new_password1", "new_password2"), f"{PASSWORD}!")
    client.post("/account/", {"form": "password", "old_password": PASSWORD, **new})
    assert "audit_percent=7" in client.get("/log/?kind=controls.set").text
    client.post("/logout/")
    events = Event.objects.filter(user__username="ada").order_by("id")
    kinds = [event.kind.split(".")[1] for event in events]
    assert kinds == ["sign_in_failed", "signed_in", "set", "password_set", "signed_out"]
    assert PASSWORD not in str(list(Event.objects.values()))


def test_a_post_has_a_timeline(forum, first, boss, supervisor, review):
    boss.audit(first.decide(review, INSULT).json(), "overturned", reason="It names a group", **HATE)
    forum.post("/api/v1/appeals/", {"id": "1"})
    page = supervisor.get(f"/posts/{Post.objects.get().pk}/")
    steps = [step.what for step in page.context["steps"]]
    assert steps == ["Received", "Scored", "Decided", "Decided", "Overturned", "Appealed"]
    assert "It names a group" in page.text
    assert page.text.count("No longer stands") == 1
