import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone
from django.views.debug import ExceptionReporter

from moderation.models import Event, Key
from moderation.people.keys import add_source_key
from moderation.people.rates import take_turn
from tests.conftest import Caller
from tests.helpers import session_of
from tests.moderation.test_management import secret

pytestmark = pytest.mark.django_db


def works(caller):
    return caller.get("/api/v1/posts/1/").status_code != 401


def run(*arguments):
    call_command(*map(str, arguments), stdout=(output := StringIO()))
    return output.getvalue().strip()


def test_both_keys_work_through_a_rotation_and_then_only_the_new_one(admin, forum, monkeypatch):
    new = Caller(secret(admin.post(f"/keys/{Key.objects.get().pk}/rotation/")))
    forum.send({"id": "1", "text": "a"})
    assert new.read("1")["text"] == "a"
    assert "Works until" in admin.get("/sources/").text
    assert Event.objects.get(kind="key.rotated").user.username == "admin"
    tomorrow = timezone.now() + timedelta(hours=24)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert (works(forum), works(new)) == (False, True)


def test_rotating_again_never_lengthens_a_keys_life(forum):
    key = Key.objects.get()
    run("rotate_key", key.pk, "--hours", 1)
    run("rotate_key", key.pk, "--hours", 48)
    key.refresh_from_db()
    assert key.expires_at < timezone.now() + timedelta(hours=1)


def test_a_revoked_key_gets_no_successor(admin, forum):
    key = Key.objects.get()
    run("revoke_key", key.pk)
    assert "no longer works" in admin.post(f"/keys/{key.pk}/rotation/", follow=True).text
    assert (works(forum), Key.objects.count()) == (False, 1)


def test_a_person_rotates_and_revokes_their_own_key(first):
    own, key = session_of("first"), Key.objects.get()
    assert str(key) in own.get("/account/").text
    new = Caller(secret(own.post(f"/keys/{key.pk}/rotation/")))
    assert own.post(f"/keys/{key.pk}/revocation/").url == "/account/"
    assert (first.lease().status_code, new.lease().status_code) == (401, 204)


@pytest.mark.parametrize("verb", ["rotation", "revocation"])
def test_only_an_admin_touches_anothers_key(forum, first, supervisor, verb):
    statuses = [supervisor.post(f"/keys/{key.pk}/{verb}/").status_code for key in Key.objects.all()]
    assert statuses == [404, 404]


def test_an_admin_can_revoke_a_persons_key_but_not_take_its_successor(admin, first):
    key = Key.objects.get()
    assert str(key) in admin.get(f"/people/{key.user_id}/").text
    assert admin.post(f"/keys/{key.pk}/rotation/").status_code == 404
    admin.post(f"/keys/{key.pk}/revocation/")
    assert not works(first)


def test_the_commands_take_a_listed_number_or_the_key_itself():
    old = add_source_key("forum")
    new = run("rotate_key", old, "--hours", 0)
    assert (works(Caller(old)), works(Caller(new))) == (False, True)
    _, row = run("list_keys").splitlines()
    number, name, kind, owner, _, last_used, until = row.split("\t")
    assert (name, kind, owner, until) == (f"hakem_…{new[-4:]}", "source", "forum", "-")
    assert last_used != "-"
    run("revoke_key", number)
    assert not works(Caller(new))


@pytest.mark.parametrize(
    "arguments", [["x"], ["9" * 30], ["1", "--hours=-1"], ["1", "--hours=nan"]]
)
def test_a_bad_rotation_is_refused_in_words(forum, arguments):
    with pytest.raises(CommandError):
        run("rotate_key", *arguments)


def test_a_key_over_its_limit_waits_as_long_as_it_is_told(forum, first, settings, monkeypatch):
    settings.RATE_LIMIT, now = 2, time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    *allowed, refused = [first.lease() for _ in range(3)]
    assert [each.status_code for each in allowed] == [204, 204]
    assert (refused.status_code, refused["Retry-After"]) == (429, "30")
    assert forum.send({"id": "1", "text": "a"}).status_code == 201
    now += 30
    assert [first.lease().status_code for _ in range(2)] == [204, 429]


def test_racing_requests_lose_no_count(forum, settings, monkeypatch):
    settings.RATE_LIMIT, now, key = 500, time.time(), Key.objects.get()
    monkeypatch.setattr(time, "time", lambda: now)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(take_turn, [key] * 1000)).count(0) == 500


def test_a_clock_that_is_put_back_locks_nobody_out(forum, monkeypatch):
    take_turn(key := Key.objects.get())
    earlier = time.time() - 3600
    monkeypatch.setattr(time, "time", lambda: earlier)
    assert take_turn(key) == 0


def test_a_folder_that_cannot_be_written_refuses_nobody(forum, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "missing"
    assert forum.get("/api/v1/posts/1/").status_code == 404


def test_a_key_in_the_address_is_in_no_error_report_or_redirect(monkeypatch, caplog):
    monkeypatch.setattr("moderation.api.dropins.perspective.AnalyzeView.post", None)
    key, client = add_source_key("forum"), Client(raise_request_exception=False)
    address = f"/v1alpha1/comments:analyze?alt=json&key={key}"
    response = client.post(address, RAW_URI=address)
    assert response.json()["error"]["status"] == "INTERNAL"
    report = ExceptionReporter(response.wsgi_request, *response.exc_info, is_email=True)
    assert "alt=json" in report.get_traceback_text()
    assert key not in report.get_traceback_text() + caplog.text
    assert client.get(f"/account/?key={key}").url == "/login/?next=/account/"
