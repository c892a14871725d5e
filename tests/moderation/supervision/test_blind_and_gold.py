import re
from random import Random

import pytest

from annotations.models import StoredLabel
from moderation.models import Decision, Outbox, Post, Queue, Route, Task, User, Wellbeing
from moderation.supervision.gold import IS_RIGHT, gold_answers
from moderation.triage.chores import catch_up
from tests.helpers import (
    HATE,
    INSULT,
    NONE,
    THREAT,
    arrive,
    automate,
    draw,
    run_out_leases,
    session_of,
    settled,
)


def test_two_percent_are_drawn_by_default(forum, monkeypatch):
    monkeypatch.setattr("moderation.supervision.checks.random", Random(0).random)
    forum.send([{"id": n, "text": "hello", "language": "en"} for n in range(1000)])
    assert 10 < Post.objects.filter(blind=True).count() < 30


def test_a_blind_check_escapes_the_thresholds_and_the_bottom_of_the_queue(forum, first):
    automate()
    arrive(forum, "risky", 0.8)
    draw(blind=100)
    arrive(forum, "blind", 0.01)
    review = first.lease().json()
    assert (review["post"]["id"], review["prediction"]) == ("blind", None)
    assert first.decide(review, INSULT).json()["method"] == "blind"
    assert StoredLabel.objects.get().drawn


def test_no_page_differs_by_a_blind_checks_prediction(forum, supervisor):
    Route.objects.create(
        queue=Queue.objects.create(name="Insults"), position=1, categories=["insult"]
    )
    Wellbeing.objects.create(user=User.objects.get(), cover_severe=True)
    draw(blind=100)

    def pages(score, label):
        Task.objects.update(state="cancelled")
        arrive(forum, str(score), score, "you idiot", label, author="a")
        post = Post.objects.latest("id")
        seen = [supervisor.get(f"/posts/?by=id&q={score}"), supervisor.get(f"/posts/{post.pk}/")]
        seen.append(supervisor.post("/review/next/"))
        supervisor.post("/review/leave/")
        assert not any(re.search(r"\d%", page.text) for page in seen)
        varying = r'csrfmiddlewaretoken" value="\w+|(?:a|\d+)\sseconds? ago|\d+|now'
        return [re.sub(varying, "", page.text) for page in seen]

    assert pages(0.01, None) == pages(0.97, HATE | {"intensity": 9})


def test_a_blind_threat_still_reaches_its_queue_first(forum, first):
    threats = Queue.objects.create(name="Threats")
    Route.objects.create(queue=threats, position=1, categories=["threat"])
    draw(blind=100)
    arrive(forum, "calm", 0.01)
    arrive(forum, "threat", 0.9, label=THREAT)
    assert first.lease_all() == ["threat", "calm"]
    assert Task.objects.latest("id").queue == threats


@pytest.fixture
def gold(forum, first, supervisor):
    """A gold post, and a real one that is waiting."""
    arrive(forum, "gold", 0.8)
    first.judge(HATE)
    post = Post.objects.get()
    supervisor.post(f"/gold/{post.pk}/")
    arrive(forum, "real", 0.8)
    draw(gold=100)
    return post


def test_gold_comes_unannounced_and_once_and_changes_nothing(forum, second, gold):
    before = forum.read("gold"), settled(), Outbox.objects.count()
    review = second.lease().json()
    assert (review["post"]["id"], review["kind"], review["opinions"]) == ("gold", "review", [])
    assert second.decide(review, INSULT).json()["method"] == "accepted"
    assert (forum.read("gold"), settled(), Outbox.objects.count()) == before
    assert StoredLabel.objects.count() == 1
    assert (gold_answers().count(), gold_answers().filter(IS_RIGHT).count()) == (1, 0)
    assert second.lease_all() == ["real"]


def test_gold_looks_like_any_post_on_the_desk(second, gold):
    client = session_of("second")
    golden = client.post("/review/next/").text
    client.post("/review/leave/")
    draw(gold=0)
    real = client.post("/review/next/").text
    assert "idiot gold" in golden
    assert re.sub(r"\d+", "", golden.replace("idiot gold", "idiot real")) == re.sub(
        r"\d+", "", real
    )


def test_those_who_know_the_answer_never_get_it(first, boss, gold):
    assert first.lease().json()["post"]["id"] == "real"
    run_out_leases()
    assert boss.lease().json()["post"]["id"] == "real"


@pytest.mark.parametrize("verb", ["skip", "escalation", "release"])
def test_gold_that_is_passed_on_goes_nowhere(forum, second, boss, gold, verb):
    assert second.do(second.lease().json(), verb, note="Hm").status_code == 204
    catch_up()
    assert boss.lease_all() == ["real"]
    assert forum.states("gold") == ["remove"]


def test_an_undone_answer_is_not_scored(second, gold, supervisor):
    second.decide(review := second.lease().json(), NONE)
    second.decide(second.do(review, "undo").json(), HATE)
    assert "Right answers: 1 of 1" in supervisor.get("/gold/").text
    assert gold.decision == Post.objects.get(pk=gold.pk).decision


def test_overturning_gold_marks_its_answers_afresh(forum, second, boss, gold):
    second.judge(INSULT)
    boss.audit(forum.read("gold")["decision"], "overturned", reason="No group", **INSULT)
    assert gold_answers().filter(IS_RIGHT).count() == 1
    assert boss.audit({"id": Decision.objects.get(role="gold").pk}).status_code == 409


def test_only_a_settled_post_can_be_gold(forum, second, supervisor, gold):
    real = Post.objects.get(external_id="real")
    assert "Only a post that" in supervisor.post(f"/gold/{real.pk}/", follow=True).text
    supervisor.post(f"/gold/{gold.pk}/", {"unmark": ""})
    assert second.lease_all() == ["real"]


def test_gold_survives_a_release_and_an_undone_escalation(second, gold):
    second.do(second.lease().json(), "release")
    second.do(review := second.lease().json(), "escalation", note="Hm")
    assert second.do(review, "undo").json()["post"]["id"] == "gold"


def test_a_blind_check_is_not_decided_as_a_copy_of_a_shown_post(forum, first):
    arrive(forum, "shown", 0.9, "you idiot, go away", THREAT)
    draw(blind=100)
    arrive(forum, "blind", 0.9, "you idiot, go away", THREAT)
    first.judge(INSULT, copies=True)
    assert forum.states("shown", "blind") == ["hide", "queued"]
