import pytest

from moderation.models import Post
from tests.moderation.instant.texts import ABUSE, FRENCH, KIND, marked

IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AA=="}}


def moderate(caller, given, **fields):
    return caller.post("/v1/moderations", {"input": given, **fields})


def results(*arguments, **fields):
    return moderate(*arguments, **fields).json()["results"]


def judged(result):
    types = result["category_applied_input_types"]
    return {name: score for name, score in result["category_scores"].items() if types[name]}


def test_each_category_is_a_part_of_our_label_or_is_marked_as_not_judged(forum, model_says):
    model_says(marked("threat"), hate=0.2, offensive=0.9)
    [result] = results(forum, KIND)
    flagged = {"harassment": 0.9, "harassment/threatening": 0.9}
    assert judged(result) == flagged | {"hate": 0.2, "hate/threatening": 0.2}
    assert {name for name, is_so in result["categories"].items() if is_so} == set(flagged)


def test_strings_get_a_result_each_and_parts_share_one(forum):
    assert [each["flagged"] for each in results(forum, [KIND, ABUSE, ""])] == [False, True, False]
    parts = [{"type": "text", "text": text} for text in ("Merhaba", ABUSE)]
    assert [each["flagged"] for each in results(forum, parts)] == [True]


def test_another_language_is_flagged_with_no_category_judged(forum, model_says):
    model_says()
    [result] = results(forum, FRENCH)
    assert (result["flagged"], judged(result)) == (True, {})
    assert not any(result["categories"].values())


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([{"type": "text", "text": KIND}, IMAGE], "does not judge images"),
        (["a", 1], "Must be a string"),
        (None, "required"),
        ([], "from 1 to 100"),
        (["a"] * 101, "from 1 to 100"),
        ("a" * 50_001, "50,000 characters"),
    ],
    ids=range(6),
)
def test_bad_input_gets_openais_own_error(forum, given, message):
    response = moderate(forum, given)
    error = response.json()["error"]
    assert (response.status_code, error["type"]) == (400, "invalid_request_error")
    assert (error["param"], message in error["message"]) == ("input", True)


def test_by_default_nothing_is_stored(forum):
    assert "post_id" not in results(forum, ABUSE)[0]
    assert not Post.objects.exists()


def test_a_source_that_is_set_to_has_its_texts_queued_unless_it_says_not_to(forum, queueing):
    moderate(forum, KIND, doNotStore=True)
    blank, abuse = results(forum, [" ", ABUSE])
    assert "post_id" not in blank
    assert Post.objects.get().external_id == abuse["post_id"]
