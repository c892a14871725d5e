import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
from django.db import connection, transaction

from moderation.models import Decision, Review, Task, User
from moderation.people.accounts import deactivate
from moderation.review.leases import MAX_OPEN_REVIEWS
from moderation.review.locks import hold_tasks
from moderation.review.order import riskiest_first
from moderation.review.outcomes import upheld
from tests.helpers import INSULT, queue, run_out_leases, store_scores


def at_once(calls):
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def test_the_riskiest_comes_first_then_the_oldest(forum, first):
    queue(forum, 0.2, 0.9, 0.5, 0.9)
    assert [first.lease().json()["post"]["id"] for _ in range(4)] == ["1", "3", "2", "0"]
    assert first.lease().status_code == 204


@pytest.mark.usefixtures("real_commits")
def test_eight_requests_at_once_over_two_posts_make_two_leases(forum, person):
    queue(forum, 0.5, 0.6)
    responses = at_once([person(f"moderator{n}").lease for n in range(8)])
    assert sorted(response.status_code for response in responses) == [201] * 2 + [204] * 6
    assert Review.objects.values("task").distinct().count() == 2


@pytest.mark.usefixtures("real_commits")
def test_submits_at_once_make_one_decision(first, review):
    responses = at_once([lambda: first.decide(review, INSULT)] * 4)
    assert sorted(response.status_code for response in responses) == [200, 200, 200, 201]
    assert {response.json()["id"] for response in responses} == {Decision.objects.get().pk}


def test_one_person_holds_only_a_few(forum, first):
    queue(forum, *[0.5] * (MAX_OPEN_REVIEWS + 1))
    statuses = [first.lease().status_code for _ in range(MAX_OPEN_REVIEWS + 1)]
    assert statuses == [201] * MAX_OPEN_REVIEWS + [409]


def test_an_abandoned_post_goes_to_the_next_person(second, review):
    assert second.lease().status_code == 204
    run_out_leases()
    assert second.lease().json()["post"] == review["post"]


def test_renewing_keeps_the_post(first, second, review):
    run_out_leases()
    assert first.post(f"/api/v1/reviews/{review['id']}/renewal/").status_code == 204
    assert second.lease().status_code == 204


def test_a_late_decision_stands_if_nobody_took_the_post(forum, first, second, review):
    run_out_leases()
    forum.send({"id": "2", "text": "you idiot too", "language": "en"})
    store_scores(0.99)
    assert second.lease().json()["post"]["id"] == "2"
    assert first.decide(review, INSULT).status_code == 201
    assert second.lease().status_code == 204


def test_a_late_decision_never_overwrites_another_persons(forum, first, second, review):
    run_out_leases()
    taken = second.lease().json()
    assert "Someone else is reviewing" in first.decide(review, INSULT).json()["detail"]
    second.decide(taken, {"verdict": "none"})
    assert first.decide(review, INSULT).status_code == 409
    assert forum.read("1")["decision"]["verdict"] == "none"


def test_a_late_decision_stands_if_the_next_person_left_too(first, second, review):
    run_out_leases()
    second.lease()
    run_out_leases()
    assert first.decide(review, INSULT).status_code == 201
    assert second.lease().status_code == 204


def test_an_abandoned_old_wording_is_not_queued_again(forum, second, review):
    forum.send({"id": "1", "text": "edited"})
    run_out_leases()
    assert second.lease().status_code == 204


def test_nobody_decides_another_persons_review(second, review):
    assert second.decide(review, INSULT).status_code == 404


@pytest.mark.sqlite
def test_the_next_post_is_found_through_its_index(db):
    plan = riskiest_first().select_related("revision__prediction")[:1].explain()
    assert "riskiest_first" in plan
    assert "TEMP B-TREE" not in plan


def test_leasing_and_deciding_take_a_fixed_number_of_queries(
    forum, first, django_assert_num_queries
):
    queue(forum, 0.5)
    with django_assert_num_queries({"sqlite": 10, "postgresql": 12}[connection.vendor]):
        review = first.lease().json()
    with django_assert_num_queries(23):
        first.decide(review, INSULT)


@pytest.mark.sqlite
@pytest.mark.django_db
def test_no_query_for_a_few_posts_walks_through_the_rows_that_lack_a_link():
    tasks = Task.of_posts.filter(revision__post__in=[1, 2])
    for rows in (tasks, upheld().filter(revision__in=[1, 2], lead=None)):
        assert "revision_id" in rows.explain()


@pytest.mark.postgresql
def test_deactivating_ends_a_lease_whose_post_is_being_written(real_commits, review, admin):
    is_locked, lease = Event(), Review.objects.get()

    @transaction.atomic
    def write():
        hold_tasks([lease.task_id])
        is_locked.set()
        time.sleep(0.5)

    def dismiss():
        is_locked.wait()
        deactivate(lease.user, by=User.objects.get(username="admin"))

    at_once([write, dismiss])

    assert Review.objects.get().state == Review.State.RELEASED
