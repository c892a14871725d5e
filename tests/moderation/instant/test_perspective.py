import json

import pytest
from django.test import Client

from moderation.models import Post
from moderation.people.keys import add_source_key
from tests.helpers import OFFSET_CASES
from tests.moderation.instant.texts import ABUSE, FRENCH, KIND, marked

URL = "/v1alpha1/comments:analyze"
JUDGED = ["TOXICITY", "IDENTITY_ATTACK", "INSULT", "THREAT"]


def request(text=KIND, names=("TOXICITY",), **fields):
    return {"comment": {"text": text}, "requestedAttributes": {name: {} for name in names}} | fields


def analyze(caller, *arguments, **fields):
    body = json.dumps(request(*arguments, **fields))
    return caller.post(URL, body, content_type="application/json")


def summaries(response):
    scores = response.json()["attributeScores"]
    return {name: each["summaryScore"]["value"] for name, each in scores.items()}


def error_type(response):
    error = response.json()["error"]
    assert (response.status_code, error["code"], error["status"]) == (400, 400, "INVALID_ARGUMENT")
    return error["details"][0]["errorType"]


def test_corals_turkish_is_read_as_turkish_though_it_says_english(forum):
    response = analyze(forum, ABUSE, languages=["en"], doNotStore=True)
    assert summaries(response)["TOXICITY"] > 0.8
    assert response.json()["languages"] == response.json()["detectedLanguages"] == ["tr"]


def test_each_attribute_is_a_part_of_our_label(forum, model_says):
    model_says(marked("threat"), hate=0.2, offensive=0.9)
    expected = {"TOXICITY": 0.9, "IDENTITY_ATTACK": 0.2, "INSULT": 0, "THREAT": 0.9}
    assert summaries(analyze(forum, KIND, JUDGED)) == expected


@pytest.mark.parametrize("name", ["SEVERE_TOXICITY", "PROFANITY", "FLIRTATION"])
def test_an_attribute_that_we_do_not_judge_is_refused_or_dropped(forum, name):
    refused = analyze(forum, KIND, ["TOXICITY", name])
    assert error_type(refused) == "INVALID_REQUEST"
    assert f"does not judge {name}" in refused.json()["error"]["message"]
    dropped = analyze(forum, KIND, ["TOXICITY", name], dropUnsupportedAttributes=True)
    assert list(summaries(dropped)) == ["TOXICITY"]


@pytest.mark.parametrize(("text", "word", "start", "end"), OFFSET_CASES)
def test_offsets_count_utf_16_units(forum, model_says, text, word, start, end):
    model_says(marked("insult", start, end))
    scores = analyze(forum, text, spanAnnotations=True).json()["attributeScores"]
    [span] = scores["TOXICITY"]["spanScores"]
    assert text.encode("utf-16-le")[2 * span["begin"] : 2 * span["end"]].decode("utf-16-le") == word


def test_without_annotations_the_whole_comment_is_one_span(forum):
    scores = analyze(forum, "😂😂").json()["attributeScores"]["TOXICITY"]
    assert scores["spanScores"] == [{"begin": 0, "end": 4, "score": scores["summaryScore"]}]


def test_snake_case_is_read_and_scores_under_a_threshold_are_left_out(forum, model_says):
    model_says(marked("insult"), hate=0.2, offensive=0.9)
    body = {
        "comment": {"text": KIND},
        "requested_attributes": {name: {"score_threshold": 0.8} for name in JUDGED[:2]},
        "span_annotations": True,
        "client_token": "c1",
        "do_not_store": None,
    }
    answer = forum.post(URL, body).json()
    toxicity = {"summaryScore": {"value": 0.9, "type": "PROBABILITY"}, "spanScores": []}
    assert (answer["attributeScores"], answer["clientToken"]) == ({"TOXICITY": toxicity}, "c1")


def test_another_language_gets_no_low_score_whatever_the_client_calls_it(forum, model_says):
    model_says()
    assert error_type(analyze(forum, FRENCH, languages=["en"])) == (
        "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"
    )
    model_says(marked("insult"), offensive=0.9)
    response = analyze(forum, FRENCH, JUDGED, dropUnsupportedAttributes=True)
    assert summaries(response) == {"TOXICITY": 0.9, "INSULT": 0.9}


@pytest.mark.parametrize("junk", ["\0", "\ud83d"])
def test_a_broken_character_does_not_get_abuse_past_the_check(forum, queueing, junk):
    assert summaries(analyze(forum, f"{ABUSE} {junk}"))["TOXICITY"] > 0.8
    assert Post.objects.get().revision.text == f"{ABUSE} \ufffd"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (request(" "), "COMMENT_EMPTY"),
        (request(None), "COMMENT_EMPTY"),
        ({}, "COMMENT_EMPTY"),
        (request("ü" * 10_241), "COMMENT_TOO_LONG"),
        (request(names=[]), "NO_REQUESTED_ATTRIBUTES"),
        ({"comment": {"text": "a"}}, "NO_REQUESTED_ATTRIBUTES"),
        (request(comment={"text": "a", "type": "HTML"}), "INVALID_REQUEST"),
        (request(doNotStore="perhaps"), "INVALID_REQUEST"),
        ([], "INVALID_REQUEST"),
    ],
)
def test_a_bad_request_gets_perspectives_own_error(forum, body, expected):
    assert error_type(forum.post(URL, body)) == expected


def test_so_does_an_error_from_outside_the_view(forum, settings):
    assert error_type(forum.post(URL, "{", content_type="text/plain")) == "INVALID_REQUEST"
    assert forum.post("/v1alpha1/comments:suggestscore").json()["error"]["status"] == "NOT_FOUND"
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    assert analyze(forum).json()["error"]["code"] == 413


def test_json_is_read_whatever_its_content_type_says(forum):
    form = "application/x-www-form-urlencoded"
    assert forum.post(URL, json.dumps(request()), content_type=form).status_code == 200


def test_googles_places_for_a_key_work_here_and_nowhere_else(db):
    key = add_source_key("forum")
    for place in ({"query_params": {"key": key}}, {"headers": {"X-Goog-Api-Key": key}}):
        statuses = [
            Client().post(url, request(), "application/json", **place).status_code
            for url in (URL, "/v1/moderations", "/api/v1/score/", "/api/v1/posts/")
        ]
        assert statuses == [200, 401, 401, 401]


def test_by_default_nothing_is_stored(forum):
    assert "Hakem-Post-Id" not in analyze(forum, ABUSE, doNotStore=False)
    assert not Post.objects.exists()


@pytest.mark.parametrize("name", ["doNotStore", "do_not_store"])
def test_do_not_store_wins_over_the_sources_setting(forum, queueing, name):
    assert analyze(forum, ABUSE, **{name: True}).status_code == 200
    assert not Post.objects.exists()


def test_a_retry_adds_no_post_and_a_reused_token_edits_none(forum, queueing):
    ids = [analyze(forum, text, clientToken="app")["Hakem-Post-Id"] for text in (KIND, KIND, ABUSE)]
    assert [forum.read(each)["text"] for each in ids] == [KIND, KIND, ABUSE]
    assert Post.objects.filter(external_id__startswith="app:").count() == 2


def test_a_comment_that_is_refused_for_its_language_still_reaches_a_person(forum, queueing):
    response = analyze(forum, FRENCH, clientToken="not\nan id")
    assert response.status_code == 400
    assert forum.read(response["Hakem-Post-Id"])["text"] == FRENCH
