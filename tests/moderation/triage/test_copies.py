import pytest

from annotations.store import settled_labels
from moderation.intake.folding import copy_key
from moderation.models import Outbox, Review
from moderation.review.copies import waiting_copies
from moderation.triage.fates import last_day
from tests.events import end_grace, told
from tests.helpers import INSULT, arrive, signed_in


@pytest.mark.parametrize(
    ("one", "other", "language", "same"),
    [
        ("You  IDIOT @a https://a.example/1", "@b you idiot\nhttp://b.example", "en", True),
        ("IRKÇI İT", "ırkçı it", "tr", True),
        ("sık sık", "sik sik", "tr", False),
        ("therapist", "the rapist", "en", False),
        ("a f@n", "a f@ggot", "en", False),
        ("nice 🙂", "nice 🐷", "en", False),
        ("https://a.example", "https://b.example", "other", False),
    ],
)
def test_what_counts_as_a_copy(one, other, language, same):
    assert (copy_key(1, one, language) == copy_key(1, other, language)) is same


@pytest.fixture
def copies(forum, first):
    for post_id, text in {"a": "you idiot", "b": "you idiot", "c": "@x YOU IDIOT"}.items():
        arrive(forum, post_id, 0.8, text, thread_id="1", thread_title="The news")
    return first.lease(copies=True).json()


def test_one_decision_settles_the_copies_with_one_label(source, forum, first, second, copies):
    assert (copies["copies"], second.lease(copies=True).status_code) == (2, 204)
    arrive(forum, "late", 0.8, "you idiot")
    arrive(elsewhere := source("elsewhere"), "a", 0.8, "you idiot")
    first.decide(copies, INSULT | {"copies": True})
    assert (
        forum.states("a", "b", "c", "late") + elsewhere.states("a") == ["hide"] * 3 + ["queued"] * 2
    )
    assert [forum.read(each)["decision"]["spans"] for each in "bc"] == [INSULT["spans"], None]
    assert (settled_labels().count(), Outbox.objects.count()) == (1, 3)
    assert last_day() == {"read": 1, "copies": 2, "waiting": 2}


def test_a_post_can_be_decided_without_its_copies(forum, first, copies):
    first.decide(copies, INSULT)
    assert forum.states(*"abc") == ["hide", "queued", "queued"]


def test_a_copy_that_was_edited_meanwhile_is_left_alone(forum, first, copies):
    arrive(forum, "b", 0.8, "you idiot, worse")
    first.decide(copies, {"verdict": "none", "copies": True})
    assert forum.states(*"abc") == ["allow", "queued", "allow"]


def test_undo_takes_back_the_copies_too(forum, first, copies):
    first.decide(copies, INSULT | {"copies": True, "grace": True})
    again = first.do(copies, "undo").json()
    end_grace()
    assert (again["copies"], told(forum), settled_labels().count()) == (2, [], 0)
    first.decide(again, {"verdict": "none", "copies": True})
    assert forum.states(*"abc") == ["allow"] * 3


@pytest.mark.parametrize(("verb", "others_get"), [("skip", 201), ("escalation", 204)])
def test_passing_a_post_on_passes_its_copies_on(first, second, copies, verb, others_get):
    first.do(copies, verb, note="Why")
    assert [each.lease(copies=True).status_code for each in (first, second)] == [204, others_get]


def test_the_desk_shows_the_copies_threads(first, copies):
    first.do(copies, "release")
    assert "<bdi>The news</bdi> (2)" in signed_in("moderator").post("/review/next/").text


def test_the_same_answer_to_a_later_wave_is_the_same_label(forum, first, copies):
    first.decide(copies, INSULT | {"copies": True})
    arrive(forum, "late", 0.8, "You idiot")
    late = first.lease(copies=True).json()
    first.decide(late, INSULT)
    assert settled_labels().count() == 1
    first.do(late, "undo")
    assert settled_labels().count() == 1


@pytest.mark.sqlite
def test_copies_are_found_through_their_index(copies):
    assert "waiting_copies" in waiting_copies(Review.objects.get()).explain()
