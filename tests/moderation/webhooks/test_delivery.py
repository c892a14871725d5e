import socket
import time
from datetime import timedelta
from threading import Event

import pytest
from django.db.models import F
from django.utils import timezone
from django.utils.http import http_date
from standardwebhooks import Webhook, WebhookVerificationError

from moderation.models import Delivery, Endpoint, Outbox, Revision
from moderation.webhooks import delivering
from moderation.webhooks.leases import LEASE, lease
from moderation.webhooks.outbox import announce_scores
from moderation.webhooks.pruning import prune_deliveries
from tests.events import feed, wait, work
from tests.helpers import INSULT, NONE, arrive, automate, queue, store_scores
from tests.receiver import drip


@pytest.fixture
def decide(first, review):
    def run(label=INSULT):
        decision = first.decide(review, label).json()
        work()
        return decision

    return run


def answers():
    return [each["status"] or each["fault"] for each in Delivery.objects.get().attempts]


def end_leases():
    Endpoint.objects.update(leased_until=F("leased_until") - LEASE)


def test_a_delivery_is_signed_and_says_what_the_feed_says(forum, listen, decide):
    receiver = listen()
    decide()
    wait(days=1)
    assert receiver.events == feed(forum)["events"]
    assert len(receiver.ids) == 1


def test_an_endpoint_gets_only_its_sources_events_of_its_types(forum, source, listen):
    source("other")
    scores, decisions = listen(types=["post.scored"]), listen(types=["post.decided"])
    others = listen(types=Outbox.Type.values, source="other")
    automate()
    arrive(forum, "1", 0.99)
    work()
    [scored], [decided] = scores.events, decisions.events
    assert scored["data"]["prediction"] == forum.read("1")["prediction"]
    assert (scored["data"]["sequence"], scored["data"]["action"]) == (1, None)
    assert (decided["data"]["sequence"], others.calls) == (2, [])
    assert feed(forum)["events"] == [decided]


def test_scores_that_nobody_wants_cost_one_query(listen, review, django_assert_num_queries):
    listen()
    ids = [Revision.objects.get().pk]
    with django_assert_num_queries(1):
        announce_scores(ids)


def test_a_failure_is_retried_with_the_same_id(listen, decide):
    receiver = listen(503)
    decide()
    work()
    assert answers() == [503]
    receiver.answer = 200
    wait(seconds=6)
    assert (answers(), len({*receiver.ids})) == ([503, 200], 1)
    assert receiver.events[0] == receiver.events[1]


def test_retries_go_on_for_over_a_day_and_then_end(listen, decide):
    receiver, waited = listen(500), timedelta()
    decide()
    while (delivery := Delivery.objects.get()).state == "pending":
        waited += (gap := delivery.due_at - timezone.now())
        wait(seconds=gap.total_seconds())
    assert (delivery.state, len(receiver.calls)) == ("failed", 11)
    assert timedelta(hours=27) < waited < timedelta(hours=31)


def test_a_late_retry_has_a_lower_sequence_than_the_newer_decision(boss, listen, decide):
    receiver = listen(503)
    old = decide()
    receiver.answer = 200
    boss.audit(old, "overturned", reason="Harmless", **NONE)
    work()
    wait(seconds=6)
    heard = [(event["data"]["sequence"], event["data"]["action"]) for event in receiver.events]
    assert heard == [(1, "hide"), (2, "allow"), (1, "hide")]


def test_a_retried_allow_does_not_reach_an_edited_post(forum, admin, listen, decide):
    receiver = listen(503)
    decide(NONE)
    forum.send({"id": "1", "text": "much worse"})
    receiver.answer = 200
    wait(seconds=6)
    admin.post(f"{receiver.page}replay/{Delivery.objects.earliest('id').pk}/")
    work()
    assert [event["data"]["cause"] for event in receiver.events[1:]] == ["edited"]


def test_a_posts_events_arrive_in_order(forum, listen):
    receiver = listen(types=Outbox.Type.values)
    automate()
    queue(forum, *[0.99] * 3)
    work()
    assert [event["data"]["sequence"] for event in receiver.events] == [1, 1, 1, 2, 2, 2]


@pytest.mark.parametrize("status", [301, 307, 404])
def test_only_2xx_succeeds_and_no_redirect_is_followed(listen, decide, status):
    receiver = listen(status)
    decide()
    assert (answers(), len(receiver.calls)) == ([status], 1)
    assert Delivery.objects.get().state == "pending"


def test_410_stops_an_endpoint_and_resuming_loses_nothing(forum, first, admin, listen, decide):
    receiver = listen(410)
    decide()
    arrive(forum, "2", 0.8)
    first.judge(NONE)
    wait(days=1)
    assert len(receiver.calls) == 1
    receiver.answer = 200
    admin.post(f"{receiver.page}switch/")
    work()
    assert {event["data"]["post_id"] for event in receiver.events[1:]} == {"1", "2"}


def test_a_dripping_reply_is_cut_off_at_the_deadline(listen, decide, monkeypatch):
    monkeypatch.setattr("moderation.webhooks.sending.DEADLINE_SECONDS", 0.5)
    listen(drip)
    started = time.monotonic()
    decide()
    assert (answers(), time.monotonic() - started < 5) == (["timeout"], True)


@pytest.mark.parametrize(
    ("start", "answer"),
    [
        (b"HTTP/1.1 200 OK\r\n\r\n", 200),
        (b"HTTP/1.1 200 OK\r\nX: ", "broken"),
        (b"?\n\n", "broken"),
    ],
)
def test_an_endless_reply_is_not_read(listen, decide, start, answer):
    def flood(handler):
        handler.wfile.write(start)
        while True:
            handler.wfile.write(b"x" * 2**16)

    listen(flood)
    decide()
    assert answers() == [answer]


def test_a_dead_workers_endpoint_is_taken_over_when_its_lease_ends(listen, decide):
    receiver = listen()
    lease(Endpoint.objects.get().pk)
    decide()
    assert receiver.calls == []
    end_leases()
    work()
    assert answers() == [204]


def test_a_worker_that_froze_past_its_lease_records_nothing(listen, decide, monkeypatch):
    receiver, send = listen(503), delivering.send

    def freeze(url, messages):
        monkeypatch.setattr(delivering, "send", send)
        attempts = send(url, messages)
        receiver.answer = 200
        end_leases()
        work()
        return attempts

    monkeypatch.setattr(delivering, "send", freeze)
    decide()
    assert (answers(), Endpoint.objects.get().failing_since) == ([200], None)


def test_both_secrets_sign_for_a_day_after_a_rotation(admin, listen):
    receiver = listen()
    old = Webhook(receiver.secret)
    receiver.secret = admin.post(f"{receiver.page}rotation/").context["secret"]
    for hours in (23, 25):
        Endpoint.objects.update(rotated_at=timezone.now() - timedelta(hours=hours))
        admin.post(f"{receiver.page}test/")
        work()
    assert old.verify(*receiver.calls[0]) == receiver.events[0]
    with pytest.raises(WebhookVerificationError):
        old.verify(*receiver.calls[1])


def test_deliveries_go_after_two_weeks_and_their_events_stay(forum, listen, decide):
    listen()
    decide()
    wait(days=13)
    assert not prune_deliveries()
    wait(days=2)
    assert prune_deliveries()
    assert (Delivery.objects.count(), len(feed(forum)["events"])) == (0, 1)


def test_no_score_is_told_of_a_post_that_was_withdrawn_first(forum, listen):
    receiver = listen(types=Outbox.Type.values)
    forum.send({"id": "1", "text": "you idiot"})
    forum.post("/api/v1/withdrawals/", {"id": "1"})
    store_scores(0.8)
    work()
    assert [event["type"] for event in receiver.events] == ["post.closed"]


def test_a_resolver_that_hangs_counts_as_a_failure_in_time(listen, decide, monkeypatch):
    listen()
    over, resolve = Event(), socket.getaddrinfo

    def hang(*arguments, **options):
        return [] if over.wait(3) else resolve(*arguments, **options)

    monkeypatch.setattr("moderation.webhooks.addresses.LOOKUP_SECONDS", 0.1)
    monkeypatch.setattr(socket, "getaddrinfo", hang)
    decide()
    over.set()
    assert answers() == ["unresolved"]


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        (lambda: "120", 120),
        (lambda: http_date(time.time() + 600), 600),
        (lambda: "9" * 5000, 3600),
        *[(lambda text=text: text, 5) for text in ("1", "-9", "nan", "²", "soon", http_date(0))],
    ],
)
def test_a_retry_waits_as_long_as_the_receiver_asks_within_reason(listen, decide, header, seconds):
    def refuse(handler):
        handler.send_response(429)
        handler.send_header("Retry-After", header())
        handler.end_headers()

    listen(refuse)
    decide()
    gap = Delivery.objects.get().due_at - timezone.now()
    assert answers() == [429]
    assert seconds - 3 < gap.total_seconds() <= seconds * 1.1
