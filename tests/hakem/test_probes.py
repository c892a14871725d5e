from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from moderation.models import Delivery, Endpoint, Queue, Revision, Source, Task
from tests.helpers import queue

KEY = "a key of more than twenty characters"
pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def metrics_key(settings):
    settings.METRICS_KEY = KEY


def scrape():
    response = Client().get("/metrics", headers={"Authorization": f"Bearer {KEY}"})
    return {
        (sample.name.removeprefix("hakem_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


def ago(seconds):
    return timezone.now() - timedelta(seconds=seconds)


def endpoint(**fields):
    source = Source.objects.get_or_create(name="forum")[0]
    return Endpoint.objects.create(source=source, url="https://forum.example/", types=[], **fields)


def test_without_its_database_a_site_is_alive_and_not_ready(client):
    def refuse(*query):
        raise OperationalError("the password for db.internal is wrong")

    assert client.get("/readyz").status_code == 200
    with connection.execute_wrapper(refuse):
        assert client.get("/healthz").status_code == 200
        response = client.get("/readyz")
    assert response.status_code == 503
    assert "db.internal" not in response.text


def test_only_probes_are_answered_at_a_machines_own_address():
    client = Client(headers={"Host": "10.0.0.7:8000", "Authorization": f"Bearer {KEY}"})
    statuses = [client.get(path).status_code for path in ("/healthz", "/readyz", "/metrics", "/")]
    assert statuses == [200, 200, 200, 400]


@pytest.mark.parametrize("header", ["", "Bearer ", f"Bearer {KEY}x", f"Basic {KEY}", "Bearer é"])
def test_metrics_need_their_own_key(admin, settings, header):
    assert admin.get("/metrics", headers={"Authorization": header}).status_code == 401
    settings.METRICS_KEY = ""
    assert admin.get("/metrics", headers={"Authorization": header}).status_code == 404


def test_metrics_give_the_backlog_and_the_oldest_wait(forum, first):
    name = 'a "queue"\\ {عام}'
    Queue.objects.update(name=name)
    before = scrape()
    assert before["review_backlog", name] == before["scoring_oldest_wait_seconds", "live"] == 0

    queue(forum, 0.9, 0.2, 0.1)
    forum.send([{"id": "late", "text": "late"}, {"id": "later", "text": "later"}])
    Revision.objects.filter(text="late").update(received_at=ago(600))
    first.judge({"verdict": "none"})
    Task.objects.filter(state="waiting").update(queued_at=ago(3600))
    found = scrape()
    assert (found["scoring_backlog", "live"], found["scoring_backlog", "imported"]) == (2, 0)
    assert found["scoring_oldest_wait_seconds", "live"] == pytest.approx(600, abs=60)
    assert found["review_backlog", name] == 4
    assert found["review_oldest_wait_seconds", name] == pytest.approx(3600, abs=60)
    assert found["broker_up",] == 1

    forum.send([{"id": str(n), "text": f"more {n}"} for n in range(100, 107)])
    assert scrape()["posts_total",] - found["posts_total",] == 7
    assert found["predictions_total",] >= 3
    assert found["decisions_total",] >= 1


def test_metrics_give_each_endpoints_failures():
    down, paused = endpoint(failing_since=ago(300)), endpoint(state="paused")
    for state in ("pending", "pending", "failed", "delivered"):
        Delivery.objects.create(endpoint=down, state=state, due_at=ago(900))
    Delivery.objects.create(endpoint=paused, due_at=ago(900))
    found = scrape()

    def figures(of):
        names = ("backlog", "given_up", "overdue_seconds", "failing_seconds")
        return [found[f"webhook_{name}", str(of.pk), "forum"] for name in names]

    assert figures(down) == [2, 1, pytest.approx(900, abs=60), pytest.approx(300, abs=60)]
    assert figures(paused) == [1, 0, 0, 0]


@pytest.mark.sqlite
@pytest.mark.parametrize("endpoints", [1, 5])
def test_a_scrape_makes_a_fixed_number_of_queries_and_reads_no_history(forum, endpoints):
    queue(forum, 0.9, 0.2)
    for _ in range(endpoints):
        endpoint()
    with CaptureQueriesContext(connection) as queries:
        scrape()
    assert len(queries) <= 18
    with connection.cursor() as cursor:
        plans = [cursor.execute(f"EXPLAIN QUERY PLAN {q['sql']}").fetchall() for q in [*queries]]
    scanned = {step[-1] for plan in plans for step in plan if step[-1].startswith("SCAN")}
    small = {f"SCAN moderation_{table}" for table in ("queue", "user", "endpoint", "source")}
    # A partial index holds only what is waiting.
    partial = tuple(f"INDEX {each.name}" for each in Task._meta.indexes if each.condition)
    large = [step for step in scanned if step.partition(" USING")[0] not in small]
    assert not [step for step in large if not step.endswith(partial)]
