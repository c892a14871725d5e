import re

import pytest

from annotations.models import StoredLabel
from moderation.models import Outbox, Post, Queue, Task, User
from moderation.triage.chores import catch_up
from tests.helpers import (
    HATE,
    INSULT,
    NONE,
    arrive,
    ask_for_opinions,
    automate,
    run_out_leases,
    session_of,
    settled,
)

ELSEWHERE = INSULT | {"spans": [{"start": 11, "end": 18, "category": "insult"}]}


@pytest.fixture(autouse=True)
def post(forum):
    ask_for_opinions()
    arrive(forum, "1", 0.8, "you idiot, go away")


def test_one_vote_settles_nothing_and_its_voter_gets_no_second(forum, first):
    first.judge(INSULT)
    assert (forum.states("1"), settled(), Outbox.objects.count()) == (["queued"], [], 0)
    assert first.lease().status_code == 204


def test_the_second_person_sees_nothing_of_the_first(first, second, supervisor):
    def seen():
        page = session_of("second").post("/review/next/").text
        run_out_leases()
        review = second.lease().json()
        run_out_leases()
        return re.sub(r'(?<=["/])\d+(?=["/])', "", page), review | {"id": 0, "expires_at": ""}

    before = seen()
    first.judge(HATE)
    assert seen() == before
    for url in ("/posts/", f"/posts/{Post.objects.get().pk}/", "/decisions/"):
        assert "Hate ·" not in supervisor.get(url).text


def test_agreement_settles_one_label_and_keeps_the_votes(forum, first, second):
    first.judge(INSULT)
    second.judge(INSULT | {"intensity": 3})
    decision = forum.read("1")["decision"]
    assert (decision["method"], decision["intensity"], decision["action"]) == (
        "majority",
        2.5,
        "hide",
    )
    assert (settled(), Outbox.objects.count()) == ([("offensive", "majority")], 1)
    assert StoredLabel.objects.get(state="settled").unanimous
    votes = StoredLabel.objects.filter(state="vote").order_by("id")
    assert [vote.labeller for vote in votes] == ["first", "second"]


@pytest.mark.parametrize("other", [HATE, ELSEWHERE, INSULT | {"action": "remove"}])
def test_a_disagreement_goes_to_a_third_person(forum, first, second, third, other):
    first.judge(INSULT)
    second.judge(other)
    assert (forum.states("1"), settled()) == (["queued"], [])
    assert first.lease().status_code == second.lease().status_code == 204
    review = third.lease().json()
    assert review["kind"] == "adjudication"
    assert [each["spans"] for each in review["opinions"]] == [INSULT["spans"], other["spans"]]
    third.decide(review, NONE)
    assert (forum.states("1"), settled()) == (["allow"], [("none", "adjudicated")])


def test_two_of_three_are_a_majority(forum, first, second, third):
    ask_for_opinions(3)
    first.judge(INSULT)
    second.judge(INSULT)
    assert forum.states("1") == ["queued"]
    third.judge(HATE)
    assert (forum.states("1"), settled()) == (["hide"], [("offensive", "majority")])
    assert not StoredLabel.objects.get(state="settled").unanimous


def test_no_voter_audits_the_majority(forum, boss, second):
    boss.judge(INSULT)
    second.judge(INSULT)
    assert boss.audit(forum.read("1")["decision"]).status_code == 403


def test_a_vote_can_be_sent_twice_and_undone_within_its_grace(first, second):
    review = first.lease().json()
    answers = [first.decide(review, HATE | {"grace": True}) for _ in range(2)]
    assert [each.status_code for each in answers] == [201, 200]
    assert second.lease().status_code == 204
    first.decide(first.do(review, "undo").json(), INSULT)
    second.judge(INSULT)
    assert settled() == [("offensive", "majority")]
    assert StoredLabel.objects.filter(state="vote").count() == 2


def test_undoing_the_last_vote_unsettles_the_post(forum, first, second, third):
    first.decide(earlier := first.lease().json(), INSULT)
    second.decide(review := second.lease().json(), INSULT)
    assert first.do(earlier, "undo").status_code == 409
    again = second.do(review, "undo").json()
    assert (forum.states("1"), settled()) == (["queued"], [])
    second.decide(again, HATE)
    assert third.lease().json()["kind"] == "adjudication"


def test_a_lapsed_lease_neither_votes_twice_nor_adjudicates_unseen(first, second, third):
    old = first.lease().json()
    run_out_leases()
    late = third.lease().json()
    run_out_leases()
    first.judge(INSULT)
    assert first.decide(old, INSULT).status_code == 409
    second.judge(HATE)
    assert third.decide(late, INSULT).status_code == 409


def test_no_rule_takes_a_post_that_has_a_vote(forum, first):
    first.judge(NONE)
    automate(hide=0.5)
    catch_up()
    assert forum.states("1") == ["queued"]


def test_copies_wait_for_the_votes_and_follow_them(forum, first, second):
    arrive(forum, "2", 0.8, "you idiot, go away")
    first.judge(INSULT, copies=True)
    assert first.lease(copies=True).status_code == 204
    second.judge(INSULT, copies=True)
    assert (forum.states("1", "2"), len(settled())) == (["hide", "hide"], 1)


def test_a_supervisor_settles_an_escalated_vote_alone(first, second, boss):
    first.judge(INSULT)
    second.do(second.lease().json(), "escalation", note="Unsure")
    boss.judge(HATE)
    assert settled() == [("hate", "corrected")]


def test_the_queues_page_says_when_nobody_is_left_to_judge(first, second):
    first.judge(INSULT)
    second.judge(HATE)
    assert "has not judged them: 1" in session_of("first").get("/queues/").text
    User.objects.create(username="third")
    assert "has not judged them" not in session_of("first").get("/queues/").text


@pytest.mark.parametrize(("draw", "state"), [(0.501, "queued"), (0.005, "hide")])
def test_only_the_share_is_voted_on(forum, first, draw, state):
    Queue.objects.update(opinion_percent=20)
    Task.objects.update(draw=draw)
    first.judge(INSULT)
    assert forum.states("1") == [state]


def test_old_votes_do_not_outvote_a_later_decision(forum, first, second, third):
    first.judge(NONE)
    second.judge(NONE)
    Task.objects.update(state="waiting", kind="review")
    third.decide(review := third.lease().json(), HATE)
    third.decide(third.do(review, "undo").json(), HATE)
    assert (forum.states("1"), settled()) == (["remove"], [("hate", "corrected")])


def test_an_outvoted_supervisor_cannot_audit_their_way_back(forum, boss, second, third):
    boss.judge(HATE)
    second.judge(NONE)
    assert (
        boss.audit(third.judge(NONE), "overturned", reason="I was right", **HATE).status_code == 403
    )


def test_no_voter_hears_the_appeal_of_a_copy(forum, first, second, third):
    arrive(forum, "2", 0.8, "you idiot, go away")
    first.judge(INSULT, copies=True)
    second.judge(INSULT, copies=True)
    forum.post("/api/v1/appeals/", {"id": "2"})
    assert [each.lease().status_code for each in (first, second, third)] == [204, 204, 201]
