import re

import pytest
from django.test import Client

from annotations.models import Term
from moderation.models import Key, Queue, User
from tests.conftest import Caller
from tests.helpers import INSULT, PASSWORD, signed_in

pytestmark = pytest.mark.django_db


def secret(response):
    return re.search(r'id="secret" dir="ltr" value="(.*?)"', response.text)[1]


def choose_password(link):
    client = Client()
    if (opened := client.get(link)).status_code == 302:
        client.post(opened.url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    return client


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def change(admin, name, **form):
    return admin.post(f"/people/{User.objects.get(username=name).pk}/", form)


def test_an_invitation_works_once(admin):
    link = secret(admin.post("/people/", {"username": "invited", "role": "supervisor"}))
    assert [is_signed_in(choose_password(link)) for _ in range(2)] == [True, False]
    assert User.objects.get(username="invited").check_password(PASSWORD)
    assert "already has" in admin.post("/people/", {"username": "invited", "role": "admin"}).text


def test_deactivating_ends_sessions_links_keys_and_leases_for_good(admin, first, second, review):
    session = choose_password(secret(change(admin, "first", do="link")))
    link = secret(change(admin, "first", do="link"))
    change(admin, "first", do="deactivate")
    assert second.lease_all() == ["1"]
    new_link = secret(change(admin, "first", do="reactivate"))
    assert not is_signed_in(session)
    assert not is_signed_in(choose_password(link))
    assert first.lease().status_code == 401
    assert is_signed_in(choose_password(new_link))


@pytest.mark.parametrize(
    "form", [{"do": "deactivate"}, {"do": "role", "role": "moderator", "reads": "en"}]
)
def test_the_last_admin_stays(admin, form):
    assert "needs an active admin" in admin.get(change(admin, "admin", **form).url).text


@pytest.mark.parametrize("sends", [True, False])
def test_a_forgotten_password_is_reset_by_email_where_there_is_any(
    admin, client, settings, mailoutbox, sends
):
    settings.SENDS_EMAIL = sends
    form = {"username": "invited", "role": "moderator", "email": "invited@example.org"}
    choose_password(secret(admin.post("/people/", form)))
    client.post("/password/", {"email": "invited@example.org"})
    links = [re.search(r"http\S+", mail.body)[0] for mail in mailoutbox]
    assert [is_signed_in(choose_password(link)) for link in links] == [True] * sends


def test_a_sources_key_is_shown_once_and_can_be_revoked(admin):
    key = secret(admin.post("/sources/", {"name": "forum"}))
    assert key not in admin.get("/sources/").text
    assert Caller(key).send({"id": "1", "text": "a"}).status_code == 201
    admin.post(f"/keys/{Key.objects.get().pk}/revocation/")
    assert Caller(key).send({"id": "1", "text": "a"}).status_code == 401


def test_a_new_term_can_be_used_at_once_and_a_retired_one_cannot(admin, first, review):
    admin.post("/taxonomy/groups/", {"key": "yazidis", "names_tr": "Ezidiler"})
    admin.post("/taxonomy/groups/roma/", {"names_en": "Roma", "retired": "on"})
    assert first.decide(review, {"verdict": "hate", "groups": ["roma"]}).status_code == 400
    assert first.decide(review, {"verdict": "hate", "groups": ["yazidis"]}).status_code == 201
    assert "is taken" in admin.post("/taxonomy/groups/", {"key": "roma", "names_en": "R"}).text


def test_a_prediction_stays_valid_after_its_category_is_retired(admin, first, review):
    admin.post("/taxonomy/categories/insult/", {"names_en": "Insult", "retired": "on"})
    assert first.decide(review, INSULT).status_code == 201


def test_there_are_no_more_categories_than_digits(admin):
    for number in range(6):
        admin.post("/taxonomy/categories/", {"key": f"new{number}", "names_en": "New"})
    assert Term.objects.filter(kind="categories").count() == 9


def test_the_policy_proposes_the_action(admin, first, review):
    policy = {"none": "allow", "offensive": "allow", "hate": "hide"}
    policy |= {"opinion_percent": 0, "opinions": 2, "order": "risk"}
    admin.post(f"/queues/{Queue.objects.get().pk}/", policy | {"name": "All", "target_minutes": 5})
    assert first.decide(review, INSULT).json()["action"] == "allow"


def test_a_persons_language_wins_over_their_browsers():
    client = signed_in("admin", headers={"Accept-Language": "tr"})
    assert "Dışlama" in client.get("/taxonomy/").text
    client.post(
        "/account/", {"form": "preferences", "language": "ar", "theme": "dark", "reads": "ar"}
    )
    page = client.get("/taxonomy/").text
    assert '<html lang="ar" dir="rtl" data-theme="dark">' in page
    assert "إقصاء" in page
