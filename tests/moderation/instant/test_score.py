from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from inference.models import ModelVersion
from inference.versions import deploy
from moderation.instant import warmth
from moderation.instant.judging import judge
from moderation.models import Post
from moderation.scoring.work import score_waiting
from tests.helpers import live_version
from tests.moderation.instant.texts import ABUSE, FRENCH, KIND, marked


def score(caller, body):
    return caller.post("/api/v1/score/", body)


def test_the_answer_is_the_prediction_that_the_queue_would_get(forum):
    answer = score(forum, {"text": ABUSE}).json()
    forum.send({"id": "1", "text": ABUSE})
    score_waiting()
    assert answer == forum.read("1")["prediction"] | {"language": "tr", "outcome": None}
    assert answer["verdict"] == "offensive"
    assert answer["spans"][0]["score"] > 0


def test_a_score_takes_two_reads_and_writes_nothing(forum, queueing, django_assert_num_queries):
    with django_assert_num_queries(2) as made:
        assert score(forum, {"id": "1", "text": ABUSE}).status_code == 200
    assert all(query["sql"].startswith("SELECT") for query in made)


def test_a_list_is_answered_in_order_and_only_the_rows_that_ask_are_stored(forum):
    rows = [{"text": KIND}, {"text": ABUSE, "store": True, "id": 7, "author": "ali"}]
    answers = [(each["verdict"], each["outcome"]) for each in score(forum, rows).json()]
    assert answers == [("none", None), ("offensive", "created")]
    assert list(Post.objects.values_list("external_id", "author")) == [("7", "ali")]
    assert score(forum, rows[1]).json()["outcome"] == "unchanged"


def test_a_row_to_store_needs_an_id_or_no_row_is_stored(forum):
    rows = [{"text": KIND, "store": True, "id": "1"}, {"text": KIND, "store": True}]
    assert score(forum, rows).json()["detail"] == "Row 1: id: This field is required."
    assert not Post.objects.exists()


@pytest.mark.parametrize("body", [{"text": FRENCH}, {"text": "merci", "language": "fr"}])
def test_another_language_is_never_called_harmless(forum, model_says, body):
    model_says()
    answer = score(forum, body).json()
    assert (answer["verdict"], answer["scores"], answer["spans"]) == (None, None, None)
    assert (answer["language"], answer["language_supported"]) == ("other", False)


def test_abuse_that_is_found_in_another_language_is_still_told(forum, model_says):
    model_says(marked("insult"), offensive=0.9)
    answer = score(forum, {"text": FRENCH}).json()
    assert (answer["verdict"], answer["language_supported"]) == ("offensive", False)


@pytest.mark.parametrize("text", ["ok lan", "😂😂", "ya 3ayb", "@ali +1 https://a.example/b"])
def test_a_text_too_short_to_have_a_language_is_scored(forum, text):
    assert 0 <= score(forum, {"text": text}).json()["scores"]["offensive"] <= 1


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ([], "from 1 to 100 texts"),
        ([{"text": "a"}] * 101, "from 1 to 100 texts"),
        ([{"text": "a" * 25_001}] * 2, "at most 50,000 characters"),
        ({"text": "a" * 50_001}, "no more than 50000 characters"),
        ({"text": " "}, "text: This field may not be blank"),
        ("text", "Expected a dictionary"),
    ],
)
def test_input_past_a_limit_is_refused_unscored(forum, monkeypatch, body, message):
    monkeypatch.setattr("moderation.api.score.judge", pytest.fail)
    response = score(forum, body)
    assert response.status_code == 400
    assert message in response.json()["detail"]


def test_threads_do_not_disturb_each_others_scores(real_commits):
    def alone(text):
        try:
            return judge([text])
        finally:
            connection.close()

    texts = [f"{text} {number}" for number in range(12) for text in (ABUSE, KIND, FRENCH)]
    with ThreadPoolExecutor(4) as pool:
        assert [each for [each] in pool.map(alone, texts)] == judge(texts)


def test_requests_keep_the_old_version_until_the_new_one_is_loaded(forum, monkeypatch):
    def answering():
        return forum.post("/api/v1/score/", {"text": "hello there", "language": "en"}).json()[
            "model_version"
        ]

    monkeypatch.setattr("moderation.instant.live._kept", None)
    warmed, before = warmth.warm_up(None), live_version().name
    deploy(ModelVersion.objects.create(name="new", is_starter=True, taxonomy={}), ["en"])
    assert answering() == before
    warmth.warm_up(warmed)
    assert answering() == "new"


def test_a_text_without_words_is_marked_as_its_post_would_be(forum):
    answer = score(forum, {"text": "😂😂", "store": True, "id": "1"}).json()
    score_waiting()
    assert answer == forum.read("1")["prediction"] | {"language": "other", "outcome": "created"}
