from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from moderation.models import Delivery, Endpoint, Event, Source, User
from moderation.triage.alerts import send_alerts
from tests.events import wait, work
from tests.helpers import INSULT, NONE, arrive

WARNING = "is failing, so decisions"


@pytest.fixture
def refusing(listen, first, review):
    """A receiver that has answered one decision with a 503."""
    receiver = listen(503)
    first.decide(review, INSULT)
    work()
    return receiver


def let_it_fail_for(**time):
    Endpoint.objects.update(failing_since=F("failing_since") - timedelta(**time))


def test_the_secret_is_shown_once_and_stored_nowhere(admin, listen):
    receiver = listen()
    pages = [admin.get(url).text for url in ("/webhooks/", receiver.page, "/log/")]
    stored = [*Endpoint.objects.values(), *Event.objects.values()]
    assert receiver.secret.removeprefix("whsec_") not in str([pages, stored])
    assert "Webhook saved</td>" in pages[2]


def test_the_page_lists_attempts_and_finds_them_by_post_or_state(admin, refusing):
    def shows(**filters):
        return "503 Service Unavailable" in admin.get(refusing.page, filters).text

    assert shows() and shows(post="1") and shows(state="pending")
    assert not shows(post="2") and not shows(state="delivered")


def test_the_test_button_sends_one_signed_call(admin, listen):
    receiver = listen(500)
    admin.post(f"{receiver.page}test/")
    wait(days=1)
    wait(days=1)
    assert [(e["type"], e["data"]) for e in receiver.events] == [
        ("endpoint.test", {"source": "forum"})
    ]


def test_a_replay_sends_the_same_event_at_once(admin, refusing):
    refusing.answer = 200
    for _ in range(25):
        admin.post(f"{refusing.page}replay/{Delivery.objects.get().pk}/")
        work()
    assert refusing.events == refusing.events[:1] * 26
    assert len(Delivery.objects.get().attempts) == 20


def test_admins_are_warned_from_a_minute_of_failure_until_a_success(admin, supervisor, refusing):
    assert WARNING not in admin.get("/").text
    let_it_fail_for(seconds=61)
    assert WARNING in admin.get("/").text
    assert WARNING not in supervisor.get("/queues/").text
    refusing.answer = 200
    wait(seconds=6)
    assert WARNING not in admin.get("/").text


def test_a_lost_event_keeps_the_warning_up_until_it_is_replayed(admin, forum, first, refusing):
    for _ in range(10):
        wait(hours=14)
    refusing.answer = 200
    arrive(forum, "2", 0.8)
    first.judge(NONE)
    work()
    assert WARNING in admin.get("/").text
    admin.post(f"{refusing.page}replay/")
    work()
    assert [event["data"]["post_id"] for event in refusing.events[11:]] == ["2", "1"]
    assert WARNING not in admin.get("/").text


def test_those_who_asked_are_told_by_email(refusing, settings, mailoutbox):
    settings.SENDS_EMAIL = True
    User.objects.filter(role="admin").update(email="admin@example.org", alerts=["webhook"])
    let_it_fail_for(seconds=61)
    send_alerts()
    send_alerts()
    assert [mail.body.splitlines()[0] for mail in mailoutbox] == ["A webhook is failing: forum"]


def test_a_paused_endpoint_is_sent_nothing_and_warns_nobody(admin, refusing):
    let_it_fail_for(seconds=61)
    admin.post(f"{refusing.page}switch/", {"pause": ""})
    wait(hours=1)
    assert (len(refusing.calls), WARNING in admin.get("/").text) == (1, False)


def test_waiting_events_follow_a_new_url_at_once(admin, listen, refusing):
    moved = listen()
    admin.post(refusing.page, {"url": moved.url, "types": ["post.decided"]})
    work()
    assert moved.ids == refusing.ids


def test_a_deleted_endpoint_takes_its_deliveries_along(admin, refusing):
    admin.post(f"{refusing.page}removal/")
    assert (Endpoint.objects.count(), Delivery.objects.count()) == (0, 0)


def test_a_source_has_at_most_ten_endpoints(admin, listen):
    form = {"source": Source.objects.get().pk, "url": listen().url, "types": ["post.decided"]}
    pages = [admin.post("/webhooks/", form).text for _ in range(10)]
    assert (Endpoint.objects.count(), "at most 10" in pages[-1]) == (10, True)


def test_several_failing_endpoints_make_one_warning(admin, listen):
    listen(), listen()
    Endpoint.objects.update(state="gone")
    assert admin.get("/").text.count("failing, so decisions") == 1


@pytest.mark.parametrize(
    ("name", "complaint"), [("forum", "HAKEM_WEBHOOK_NETWORKS"), ("other", "add_source")]
)
def test_the_command_refuses_with_a_hint(forum, names, name, complaint):
    with pytest.raises(CommandError, match=complaint):
        call_command("add_webhook", name, "http://127.0.0.1/")
