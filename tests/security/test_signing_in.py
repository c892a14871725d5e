from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db.models import F
from django.test import Client, RequestFactory
from django.utils import timezone

from moderation.models import Event
from moderation.people.accounts import add_user, password_path
from moderation.people.attempts import client_address
from moderation.people.first_admin import setup_path
from tests.helpers import PASSWORD, session_of

HOME, AWAY = "192.0.2.1", "198.51.100.7"
LIMIT = 10


@pytest.fixture(autouse=True)
def user(db):
    return add_user(name="first", role="moderator", password=PASSWORD, email="first@example.org")


def sign_in(address, name="first", password=PASSWORD):
    form = {"username": name, "password": password}
    return Client(REMOTE_ADDR=address).post("/login/", form).status_code


def guess(address, times=LIMIT, name="first"):
    return [sign_in(address, name, "a wrong guess") for _ in range(times)]


def test_a_guesser_is_locked_out_for_a_while_and_the_owner_is_not():
    assert guess(AWAY) == [200] * (LIMIT - 1) + [429]
    assert (sign_in(AWAY), sign_in(HOME), sign_in(AWAY)) == (429, 302, 429)
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=15))
    assert sign_in(AWAY) == 302


def test_a_colleagues_mistakes_lock_out_nobody_else_in_the_office():
    guess(HOME, name="second")
    assert sign_in(HOME) == 302


def test_an_unknown_name_is_answered_like_a_known_one():
    assert guess(AWAY, name="nobody") == guess(AWAY)


def test_one_address_cannot_try_name_after_name():
    guess(AWAY, 1, "second")
    AccessAttempt.objects.update(failures_since_start=98)
    assert guess(AWAY, 1, "third") + guess(AWAY, 1, "fourth") == [200, 429]
    assert (sign_in(AWAY), sign_in(HOME)) == (429, 302)


def test_signing_in_forgives_earlier_mistakes():
    guess(HOME, LIMIT - 1)
    sign_in(HOME)
    assert guess(HOME, 2) == [200, 200]


def test_tries_during_a_lockout_do_not_fill_the_log():
    guess(AWAY, LIMIT + 5)
    assert Event.objects.filter(kind=Event.Kind.SIGN_IN_FAILED).count() == LIMIT


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, AWAY, "127.0.0.1"),
        (1, f"{HOME}, {AWAY}", AWAY),
        (2, f"{HOME}, {AWAY}, 10.0.0.1", AWAY),
        (2, AWAY, AWAY),
        (1, "", "127.0.0.1"),
        (1, "unknown", "127.0.0.1"),
        (1, "[", "127.0.0.1"),
        (1, f"{AWAY}:5555", AWAY),
        (1, "[2001:db8::1]:5555", "2001:db8::"),
        (1, "2001:db8:0:1:a:b:c:d", "2001:db8:0:1::"),
        (1, f"::ffff:{AWAY}", AWAY),
    ],
)
def test_only_what_the_sites_own_proxies_say_is_believed(settings, proxies, forwarded, address):
    settings.PROXIES = proxies
    request = RequestFactory().get("/", headers={"X-Forwarded-For": forwarded})
    assert client_address(request) == address


def test_behind_the_tls_proxy_each_visitor_has_their_own_count(configure):
    configure(HAKEM_URL="https://testserver")

    def through(forwarded, password):
        client = Client(headers={"X-Forwarded-Proto": "https", "X-Forwarded-For": forwarded})
        return client.post("/login/", {"username": "first", "password": password}).status_code

    assert [through(f"10.0.0.{n}, {AWAY}", "wrong") for n in range(LIMIT)][-1] == 429
    assert through(HOME, PASSWORD) == 302


@pytest.mark.parametrize("dead", ["/setup/guess/", "/password/MQ/guess/"])
def test_links_cannot_be_guessed_at(user, dead):
    away = Client(REMOTE_ADDR=AWAY)
    assert [away.get(dead).status_code == 429 for _ in range(LIMIT)].count(True) == 1
    links = [setup_path(), password_path(user, by=None)]
    assert [away.get(link).status_code for link in links] == [429, 429]
    assert [Client().get(link).status_code for link in links] == [200, 302]


def test_nobody_can_be_flooded_with_reset_mail(settings, mailoutbox):
    settings.SENDS_EMAIL = True

    def ask(address):
        return Client(REMOTE_ADDR=address).post("/password/", {"email": "first@example.org"})

    assert [ask(AWAY).status_code for _ in range(LIMIT + 1)][-3:] == [302, 429, 429]
    assert (ask(HOME).status_code, len(mailoutbox)) == (302, 3)


def test_an_open_session_is_no_way_to_guess_the_password_and_no_guess_is_kept():
    session = session_of("first")
    form = {"form": "password", "new_password1": "new secret!!", "new_password2": "new secret!!"}
    for old in ["old secret"] * LIMIT + [PASSWORD]:
        answer = session.post("/account/", form | {"old_password": old})
    assert (answer.status_code, answer["Retry-After"]) == (429, "900")
    sign_in(AWAY, name="typed secret", password="wrong secret")
    assert "secret" not in repr(list(AccessAttempt.objects.values()))


@pytest.mark.parametrize(
    ("password", "fault"),
    [
        ("kısa parola", "too short"),
        ("123456789012", "numeric"),
        ("qwerty123456", "too common"),
        ("night.shift.1", "too similar"),
    ],
)
def test_a_weak_password_is_refused_wherever_one_is_set(password, fault):
    with pytest.raises(ValidationError, match=fault):
        add_user(name="night.shift", role="moderator", password=password)
    user = add_user(name="night.shift", role="moderator", password=PASSWORD)
    twice = {f"{new}password{n}": password for n in (1, 2) for new in ("", "new_")}
    form = twice | {"username": "night.shift.2", "form": "password", "old_password": PASSWORD}
    session = session_of("night.shift")
    user.refresh_from_db()
    paths = [setup_path(), session.get(password_path(user, by=None)).url, "/account/"]
    assert [fault in session.post(path, form).text for path in paths] == [True] * 3


def test_a_session_ends_sixteen_hours_after_signing_in_whatever_is_done(monkeypatch):
    start, session = timezone.now(), session_of("first")

    def after(hours):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(hours=hours))
        return session

    new = {"new_password1": PASSWORD * 2, "new_password2": PASSWORD * 2}
    after(15.9).post("/account/", {"form": "password", "old_password": PASSWORD, **new})
    assert after(15.9).get("/review/").status_code == 200
    assert after(16.1).post("/api/v1/reviews/").status_code == 401
    assert after(16.1).get("/review/").url == "/login/?next=/review/"
    session_of("first")
    assert Session.objects.count() == 1
