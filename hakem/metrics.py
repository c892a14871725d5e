"""Prometheus metrics. They are read from the database, so every web process gives the same."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Count, Max, Min
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from moderation.models import Decision, Delivery, Endpoint, Prediction, Queue, Revision
from moderation.scoring.health import unscored
from moderation.triage.backlog import backlogs
from moderation.waking import is_broker_up


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _totals()
        yield from _scoring()
        yield from _queues()
        yield from _webhooks()
        yield GaugeMetricFamily("hakem_broker_up", "1 if the broker answers", is_broker_up())


def _totals() -> Iterator[Metric]:
    # These rows are never deleted, so the newest id counts them without reading the table.
    for name, model, meaning in (
        ("posts", Revision, "Posts and edits received"),
        ("predictions", Prediction, "Predictions stored"),
        ("decisions", Decision, "Decisions by people and by rules"),
    ):
        newest = model.objects.aggregate(newest=Max("id"))["newest"]
        yield CounterMetricFamily(f"hakem_{name}", meaning, newest or 0)


def _scoring() -> Iterator[Metric]:
    posts = _gauge("scoring_backlog", "Posts that wait for the model", "origin")
    wait = _gauge("scoring_oldest_wait_seconds", "The longest that one has waited", "origin")
    for origin, is_imported in (("live", False), ("imported", True)):
        waiting = unscored(is_imported=is_imported)
        oldest = waiting.values_list("received_at", flat=True).first()
        posts.add_metric([origin], waiting.count())
        wait.add_metric([origin], _seconds_since(oldest))
    yield from (posts, wait)


def _queues() -> Iterator[Metric]:
    posts = _gauge("review_backlog", "Posts that wait for a person", "queue")
    wait = _gauge("review_oldest_wait_seconds", "The longest that one has waited", "queue")
    for each in backlogs(Queue.objects.all()):
        posts.add_metric([each.queue.name], each.waiting)
        wait.add_metric([each.queue.name], _seconds_since(each.oldest))
    yield from (posts, wait)


def _webhooks() -> Iterator[Metric]:
    waiting, overdue, given_up, failing = families = [
        _gauge(f"webhook_{name}", meaning, "source", "endpoint")
        for name, meaning in (
            ("backlog", "Events that wait to be sent, or sent again"),
            ("overdue_seconds", "How long the earliest of them has been due"),
            ("given_up", "Events that failed every try"),
            ("failing_seconds", "How long every call has been failing"),
        )
    ]
    endpoints = Endpoint.objects.select_related("source").in_bulk()
    undelivered = Delivery.objects.filter(
        endpoint__in=endpoints, state__in=(Delivery.State.PENDING, Delivery.State.FAILED)
    )
    groups = undelivered.values_list("endpoint", "state").annotate(
        count=Count("*"), due=Min("due_at")
    )
    found = {(id, state): figures for id, state, *figures in groups}
    for id, endpoint in endpoints.items():
        labels = [endpoint.source.name, str(id)]
        count, due = found.get((id, Delivery.State.PENDING), (0, None))
        waiting.add_metric(labels, count)
        overdue.add_metric(
            labels, _seconds_since(due if endpoint.state == Endpoint.State.ON else None)
        )
        given_up.add_metric(labels, found.get((id, Delivery.State.FAILED), (0,))[0])
        failing.add_metric(labels, _seconds_since(endpoint.failing_since))
    yield from families


def _gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"hakem_{name}", meaning, labels=labels)


def _seconds_since(moment: datetime | None) -> float:
    return max(0, (timezone.now() - moment).total_seconds()) if moment else 0
