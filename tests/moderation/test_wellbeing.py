from datetime import timedelta

import pytest
from django.db.models import F

from moderation.models import Review, User, Wellbeing
from tests.helpers import arrive, queue_predicted, signed_in

pytestmark = pytest.mark.django_db


def choose(name, **choices):
    Wellbeing.objects.create(user=User.objects.get(username=name), **choices)


def test_the_choices_are_offered_before_the_first_post():
    client = signed_in("moderator")
    offer = client.get("/review/").text
    assert "Before your first post" in offer
    assert 'name="break_minutes" value="60"' in offer
    assert client.post("/wellbeing/", {"avoided": ["groups:kurds"]}).url == "/review/"
    assert 'id="stage"' in client.get("/review/").text
    assert Wellbeing.objects.get().avoided == ["groups:kurds"]


def test_an_avoided_group_is_kept_away_whether_attacked_named_or_unreadable(forum, first, second):
    queue_predicted(forum, "they are vermin", verdict="hate", groups=["kurds"])
    queue_predicted(forum, "Kürtler de geldi", "tr")
    queue_predicted(forum, "Das ist ein Satz", "other")
    queue_predicted(forum, "you idiot")
    choose("first", avoided=["groups:kurds"])
    assert first.lease_all() == ["you idiot"]
    assert len(second.lease_all()) == 3


def test_the_choices_hold_for_escalations_too(forum, first, person):
    queue_predicted(forum, "they are vermin", verdict="hate", targets=["religion"])
    first.do(first.lease().json(), "escalation", note="Why")
    supervisor = person("supervisor", "supervisor")
    choose("supervisor", avoided=["targets:religion"])
    assert supervisor.lease_all() == []


def test_the_cap_on_severe_posts_lasts_an_hour(forum, first):
    for number in range(3):
        queue_predicted(forum, f"severe post {number}", intensity=8)
    queue_predicted(forum, "a mild post", score=0.5)
    choose("first", severe_per_hour=2)
    assert first.lease_all() == ["severe post 0", "severe post 1", "a mild post"]
    Review.objects.update(created_at=F("created_at") - timedelta(minutes=61))
    assert first.lease_all() == ["severe post 2"]


def test_someone_at_their_cap_is_told_why(forum):
    queue_predicted(forum, "a severe post", intensity=8)
    client = signed_in("moderator")
    choose("moderator", severe_per_hour=0)
    assert "reached your limit" in client.post("/review/next/").text


def test_a_new_choice_takes_back_the_posts_already_held(forum):
    queue_predicted(forum, "they are vermin", verdict="hate", groups=["kurds"])
    client = signed_in("moderator")
    assert "vermin" in client.post("/review/next/").text
    client.post("/wellbeing/", {"avoided": ["groups:kurds"]})
    assert "vermin" not in client.post("/review/next/").text


def test_an_avoided_group_in_the_context_keeps_the_post_away(forum, first):
    arrive(forum, "parent", 0.1, parent_text="The Kurds must go")
    arrive(forum, "title", 0.1, thread_title="About the Kurds")
    choose("first", avoided=["groups:kurds"])
    assert first.lease_all() == []


def test_unreadable_posts_count_towards_the_cap(forum, first):
    for number in range(2):
        queue_predicted(forum, f"Das ist Satz {number}", "other")
    choose("first", severe_per_hour=1)
    assert len(first.lease_all()) == 1


def test_lists_fold_away_what_a_supervisor_is_shielded_from(forum, supervisor):
    arrive(forum, "severe", 0.9, label={"intensity": 8})
    arrive(forum, "mild", 0.1)
    choose("supervisor", cover_severe=True)
    assert supervisor.get("/posts/").text.count("<details>") == 1
