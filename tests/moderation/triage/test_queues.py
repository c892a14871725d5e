from datetime import timedelta
from smtplib import SMTPRecipientsRefused

import pytest
from django.db.models import F

from moderation.models import (
    Queue,
    Source,
    Task,
    User,
)
from moderation.triage.alerts import send_alerts
from moderation.triage.backlog import backlogs
from moderation.triage.chores import catch_up
from moderation.triage.fates import last_day
from tests.helpers import (
    THREAT,
    arrive,
    queue,
)

POLICY = {"none": "allow", "offensive": "hide", "hate": "remove", "target_minutes": 30}
POLICY |= {"opinion_percent": 0, "opinions": 2, "order": "risk"}


def add_queue(admin, name, *members, **rule):
    ids = [User.objects.get(username=member).pk for member in members]
    admin.post("/queues/new/", POLICY | {"name": name, "members": ids})
    added = Queue.objects.get(name=name)
    assert admin.post("/queues/rules/new/", rule | {"queue": added.pk}).status_code == 302
    return added


def queue_names():
    catch_up()
    return list(Task.objects.order_by("id").values_list("queue__name", flat=True))


@pytest.mark.parametrize(
    ("rule", "post"),
    [
        ({"languages": ["tr", "ar"]}, {"language": "tr"}),
        ({"least_percent": 80}, {"score": 0.8}),
        ({"categories": "threat"}, {"label": THREAT}),
        ({"subjects": "groups:roma"}, {"label": {"groups": ["roma"]}}),
        ({"least_reports": 2, "languages": "en"}, {"reports": 2}),
    ],
)
def test_a_rule_takes_only_what_fits(admin, forum, rule, post):
    add_queue(admin, "Special", **rule)
    arrive(forum, "fits", **{"score": 0.6} | post)
    arrive(forum, "other", 0.6, reports=1)
    assert queue_names() == ["Special", "General"]
    assert "Special" in admin.get("/queues/").text


def test_the_first_rule_wins_and_waiting_posts_follow_a_change(admin, forum):
    arrive(forum, "1", 0.9)
    add_queue(admin, "English", languages="en")
    risky = add_queue(admin, "Risky", least_percent=50)
    assert queue_names() == ["English"]
    admin.post(f"/queues/rules/{risky.routes.get().pk}/", {"do": "raise"})
    assert queue_names() == ["Risky"]
    admin.post(f"/queues/{risky.pk}/", POLICY | {"name": "Risky", "retired": "on"})
    assert queue_names() == ["English"]


def test_a_queue_is_for_its_members_even_before_scoring(admin, forum, first, second):
    add_queue(admin, "Private", "first", sources=Source.objects.get().pk)
    forum.send({"id": "1", "text": "you idiot", "language": "en"})
    Task.objects.update(created_at=F("created_at") - timedelta(minutes=2))
    assert (second.lease_all(), first.lease_all()) == ([], ["1"])


def test_people_get_only_languages_that_they_read_and_the_rest_is_noticed(admin, forum, first):
    arrive(forum, "ar", 0.9, language="ar")
    arrive(forum, "en", 0.6)
    User.objects.update(reads=["en"])
    assert first.lease_all() == ["en"]
    assert "none of its people reads: 1" in admin.get("/queues/").text
    assert "other queues or languages" in admin.post("/review/next/").text


def test_one_queue_can_be_worked_alone(admin, forum):
    special = add_queue(admin, "Special", languages="tr")
    arrive(forum, "risky", 0.9)
    arrive(forum, "mild", 0.1, language="tr")
    assert "idiot mild" in admin.post(f"/review/next/?queue={special.pk}").text


def test_threats_come_first_and_reports_raise_a_post_only_so_far(forum, first):
    arrive(forum, "plain", 0.3)
    arrive(forum, "brigaded", 0.01, reports=10_000)
    arrive(forum, "insult", 0.99)
    arrive(forum, "threat", 0.55, label=THREAT)
    assert first.lease_all() == ["threat", "insult", "brigaded", "plain"]


def test_later_reports_raise_a_waiting_post(forum, first):
    arrive(forum, "plain", 0.3)
    arrive(forum, "reported", 0.1)
    forum.send({"id": "reported", "text": "you idiot reported", "reports": 3})
    catch_up()
    assert first.lease_all() == ["reported", "plain"]


def test_a_missed_target_shows(admin, forum):
    arrive(forum, "1", 0.5)
    assert ">Late<" not in admin.get("/queues/").text
    Task.objects.update(queued_at=F("queued_at") - timedelta(days=2))
    assert ">Late<" in admin.get("/queues/").text


def test_each_alert_goes_once_to_those_who_asked_and_holds_no_post(forum, settings, mailoutbox):
    settings.SENDS_EMAIL = True
    for role in ("supervisor", "moderator"):
        kinds = ["threat", "spike", "target"]
        User.objects.create(username=role, role=role, email=f"{role}@example.org", alerts=kinds)
    arrive(forum, "calm", 0.6)
    send_alerts()
    assert mailoutbox == []
    arrive(forum, "threat", 0.6, label=THREAT)
    queue(forum, *[0.5] * 100)
    Queue.objects.update(target_minutes=0)
    send_alerts()
    send_alerts()
    assert [mail.to for mail in mailoutbox] == [["supervisor@example.org"]] * 3
    assert not any("idiot" in mail.body for mail in mailoutbox)


def test_an_address_that_is_refused_neither_stops_nor_repeats_the_others_alerts(
    forum, settings, monkeypatch
):
    def deliver(backend, messages):
        for [address] in (message.to for message in messages):
            if is_down:
                raise ConnectionRefusedError
            if address.startswith("gone"):
                raise SMTPRecipientsRefused({address: (550, b"No such user")})
            received.append(address)

    settings.SENDS_EMAIL, received = True, []
    monkeypatch.setattr("django.core.mail.backends.locmem.EmailBackend.send_messages", deliver)
    for name in ("a", "gone", "b"):
        User.objects.create(username=name, role="admin", email=f"{name}@x.test", alerts=["threat"])
    arrive(forum, "threat", 0.6, label=THREAT)
    is_down = True
    send_alerts()
    is_down = False
    send_alerts()
    send_alerts()
    assert sorted(received) == ["a@x.test", "b@x.test"]


def test_escalated_and_unscored_posts_count_as_waiting(forum, first, review):
    first.do(review, "escalation", note="Why")
    forum.send({"id": "2", "text": "not scored yet", "language": "en"})
    [backlog] = backlogs(Queue.objects.all())
    assert (backlog.waiting, backlog.unreadable) == (2, 1)


def test_a_post_that_is_gone_does_not_count_as_waiting(forum):
    queue(forum, 0.5, 0.5, 0.5)
    forum.delete("/api/v1/posts/0/")
    forum.post("/api/v1/withdrawals/", {"id": "1"})
    assert last_day() == {"waiting": 1}
