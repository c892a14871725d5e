from datetime import timedelta

import pytest
from django.db.models import F

from annotations.models import Term
from annotations.store import settled_labels
from moderation.capacity.surveys import progress
from moderation.models import (
    Decision,
    Post,
    Ruling,
    Survey,
    Task,
)
from moderation.triage.chores import catch_up
from moderation.triage.closing import close_old
from tests.helpers import (
    INSULT,
    arrive,
    automate,
    live_version,
    queue,
    store_scores,
)


def found(supervisor, **query):
    return [row["post"].external_id for row in supervisor.get("/posts/", query).context["rows"]]


def confirmation(supervisor, query=""):
    page = supervisor.post(f"/posts/bulk/?{query}", {"everything": ""})
    return {"revisions": page.context["revisions"], "token": page.context["form"].initial["token"]}


def bulk(supervisor, verdict, action, form=None):
    form = form or confirmation(supervisor)
    supervisor.post("/posts/bulk/", form | {"verdict": verdict, "action": action})
    return Ruling.objects.latest("id")


def reverse(supervisor, ruling):
    supervisor.post(f"/posts/reversals/{ruling.pk}/")
    catch_up()


def verdicts_of_labels():
    return sorted(label.value["verdict"] for label in settled_labels())


@pytest.mark.parametrize(
    ("by", "wanted"),
    [
        ("text", "ırkçı"),
        ("text", " irkci  soz"),
        ("text", "كلمه"),
        ("text", "100%"),
        ("author", "someone"),
        ("link", "https://forum.example/t/1"),
        ("id", "wanted"),
        ("thread", "7"),
    ],
)
def test_search(supervisor, forum, by, wanted):
    fields = {"author": "someone", "url": "https://forum.example/t/1#2", "thread_id": "7"}
    arrive(forum, "wanted", 0.1, "IRKÇI söz كَلِمَةٌ 100%", **fields)
    arrive(forum, "other", 0.1, "1000 other words")
    assert found(supervisor, by=by, q=wanted) == ["wanted"]


def test_the_list_is_paged_and_takes_a_fixed_number_of_queries(
    supervisor, forum, django_assert_max_num_queries
):
    queue(forum, *[0.5] * 51)
    with django_assert_max_num_queries(8):
        older = supervisor.get("/posts/").context["older"]
    assert found(supervisor, before=older) == ["0"]


def test_a_bad_filter_matches_nothing_rather_than_everything(supervisor, forum):
    arrive(forum, "1", 0.5)
    assert supervisor.post("/posts/bulk/?hours=soon", {"everything": ""}).status_code == 302


def test_markup_stays_text_on_every_list(supervisor, forum):
    hostile = '"><img src=x>'
    fields = dict.fromkeys(("author", "thread_id", "thread_title"), hostile)
    for number in range(2):
        arrive(forum, f"{hostile}{number}", 0.9, hostile, **fields)
    for url in ("/posts/", "/watch/", f"/posts/{Post.objects.first().pk}/"):
        assert "&lt;img" in supervisor.get(url).text
        assert "<img src=x>" not in supervisor.get(url).text


def test_a_bulk_decision_covers_only_what_was_confirmed_and_acts_once(supervisor, forum, first):
    for post_id in ("held", "copy", "edited"):
        arrive(forum, post_id, 0.8, "you idiot")
    review = first.lease().json()
    form = confirmation(supervisor)
    assert not Decision.objects.exists()
    arrive(forum, "edited", 0.8, "you dear")
    arrive(forum, "late", 0.8)
    for _ in range(2):
        bulk(supervisor, "hate", "hide", form)
    assert forum.states("held", "copy", "edited", "late") == ["hide", "hide", "queued", "queued"]
    assert (Decision.objects.count(), forum.read("held")["decision"]["spans"]) == (2, None)
    assert [label.method for label in settled_labels()] == ["bulk"]
    assert first.decide(review, INSULT).status_code == 409


def test_reversing_gives_each_post_back_what_it_had(supervisor, forum, first, review):
    first.decide(review, INSULT)
    automate()
    arrive(forum, "automatic", 0.01)
    arrive(forum, "waiting", 0.6)
    ruling = bulk(supervisor, "hate", "remove")
    assert verdicts_of_labels() == ["hate"] * 3
    assert first.do(review, "undo").status_code == 409
    reverse(supervisor, ruling)
    assert forum.states("1", "automatic", "waiting") == ["hide", "allow", "queued"]
    assert forum.read("1")["decision"]["spans"] == INSULT["spans"]
    assert (verdicts_of_labels(), first.lease_all()) == (["offensive"], ["waiting"])


@pytest.mark.parametrize(("order", "between"), [((0, 1), "remove"), ((1, 0), "hide")])
def test_stacked_bulk_decisions_reverse_in_either_order(supervisor, forum, order, between):
    arrive(forum, "1", 0.6)
    rulings = [bulk(supervisor, "offensive", "hide"), bulk(supervisor, "hate", "remove")]
    reverse(supervisor, rulings[order[0]])
    assert (forum.states("1"), settled_labels().count()) == ([between], 1)
    reverse(supervisor, rulings[order[1]])
    assert (forum.states("1"), settled_labels().count()) == (["queued"], 0)


def test_reversing_a_model_ends_its_rules_and_sends_its_posts_to_people(
    supervisor, forum, monkeypatch
):
    monkeypatch.setattr("moderation.find.reversal.AT_ONCE", 2)
    automate()
    for number, score in enumerate([0.01] * 5 + [0.99]):
        arrive(forum, str(number), score)
    supervisor.post(f"/posts/reversals/models/{live_version().pk}/")
    arrive(forum, "6", 0.01)
    catch_up()
    assert forum.states(*"0123456") == ["queued"] * 7
    automate()
    catch_up()
    assert forum.states(*"056") == ["queued", "queued", "allow"]


def test_closing_can_be_reversed(admin, forum):
    arrive(forum, "1", 0.01)
    admin.post("/automation/", {"hours": 1, "below": 10})
    Task.objects.update(queued_at=F("queued_at") - timedelta(hours=2))
    close_old()
    assert found(admin, state="unreviewed") == ["1"]
    reverse(admin, Ruling.objects.get())
    assert forum.states("1") == ["queued"]


def test_a_reversal_does_not_revive_what_was_undone(supervisor, forum, first):
    for post_id in "ab":
        arrive(forum, post_id, 0.8, "you idiot")
    review = first.lease(copies=True).json()
    first.decide(review, {"verdict": "none", "copies": True})
    ruling = bulk(supervisor, "other", "hide", confirmation(supervisor, "by=id&q=b"))
    assert verdicts_of_labels() == ["none"]
    first.decide(first.do(review, "undo").json(), INSULT)
    reverse(supervisor, ruling)
    assert (forum.states(*"ab"), verdicts_of_labels()) == (["hide", "queued"], ["offensive"])


def test_a_bulk_change_of_action_keeps_a_persons_spans(supervisor, first, review):
    first.decide(review, INSULT)
    bulk(supervisor, "offensive", "remove")
    assert [label.value["spans"] for label in settled_labels()] == [INSULT["spans"]]


def test_a_reversal_returns_a_post_to_its_watch(supervisor, first, review):
    first.decide(review, {"verdict": "none"})
    category = Term.objects.get(key="insult").pk
    supervisor.post("/watch/", {"phrase": "idiot", "category_id": category, "days": 1})
    reverse(supervisor, bulk(supervisor, "hate", "hide"))
    assert first.lease_all() == ["1"]


def test_a_sample_asks_again_about_what_was_decided_in_bulk(admin, forum, first):
    forum.send([{"id": n, "text": f"you idiot {n}", "language": "en"} for n in range(100)])
    bulk(admin, "hate", "hide")
    store_scores(*[0.99] * 100)
    admin.post("/automation/sample/")
    survey = Survey.objects.get()
    assert (survey.populations["en"][-1], progress(survey)) == (100, {"en": (0, 100)})
    assert first.lease().json()["prediction"] is None


def test_a_sample_does_not_wait_for_posts_that_are_gone(admin, forum):
    forum.send([{"id": n, "text": f"you idiot {n}", "language": "en"} for n in range(100)])
    store_scores(*[0.99] * 100)
    admin.post("/automation/sample/")
    forum.delete("/api/v1/posts/1/")
    forum.send({"id": 2, "text": "sorry"})
    assert progress(Survey.objects.get()) == {"en": (0, 98)}


def test_a_new_search_keeps_the_filter_on_a_rule(supervisor):
    automate()
    rule = Ruling.objects.first().pk
    assert f'name="ruling" value="{rule}"' in supervisor.get("/posts/", {"ruling": rule}).text
