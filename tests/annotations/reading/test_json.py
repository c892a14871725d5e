import json

import pytest

from annotations.label import Span
from annotations.reading.errors import ReadError
from tests.files import each_row, jsonl_file, labels, reader, texts, values

ROWS = [{"id": 1790000000000000123, "text": "bir\r\n🚀"}, {"Text": "]},{\u2028", "ID": "b"}]


@pytest.mark.parametrize(
    "content",
    [
        jsonl_file(*ROWS),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2, ensure_ascii=False).encode("utf-16"),
        json.dumps({"count": 2, "data": ROWS, "next": None}, indent=1),
        "\n".join(json.dumps(row, indent=1) for row in ROWS),
    ],
    ids=range(5),
)
def test_every_layout_gives_the_same_rows_wherever_a_chunk_ends(content, monkeypatch):
    monkeypatch.setattr("annotations.reading.json_items.CHUNK", 3)
    assert texts(content) == ["bir\r\n🚀", "]},{\u2028"]
    assert values("id", content) == ["1790000000000000123", "b"]


def test_a_bad_line_costs_only_itself():
    assert texts('oops\n{"text": "a"}\n[1]\n{"text": null}\n{"text": "b"}') == [
        "row 1: The line is not valid JSON.",
        "a",
        "row 3: This is not a JSON object.",
        "row 4: text: It is missing.",
        "b",
    ]


@pytest.mark.parametrize("end", [', {"text": "b', "", '][{"text": "b"}]', ' {"text": "b"}]'])
def test_a_list_that_is_cut_or_runs_on_is_never_taken_as_whole(end):
    with pytest.raises(ReadError, match="Item 2 is not valid JSON"):
        texts(f'[{{"text": "a"}}{end}')


def test_a_key_may_first_appear_far_down():
    rows = [{"text": "a"}] * 1500 + [{"text": "ab", "spans": [[0, 1, "insult"]]}]
    opened = reader(jsonl_file(*rows))
    opened.require_labels()
    assert opened.label(list(opened.records)[-1]).spans == (Span(0, 1, "insult"),)


def test_a_nested_key_can_be_chosen():
    content = jsonl_file({"text": "a", "user": {"name": "ali"}})
    assert values("author", content, columns={"author": "user.name"}) == ["ali"]


TEXT = "😀 you clown"


def annotation(verdict, start=6, **details):
    span = {"start": start, "end": start + 5, "text": "clown", "labels": ["insult"]}
    answers = [
        ("marks", "labels", span),
        ("verdict", "choices", {"choices": [verdict]}),
        ("targets", "choices", {"choices": ["refugees", "ethnicity"]}),
        ("severity", "number", {"number": 4}),
    ]
    result = [{"from_name": name, "type": kind, "value": value} for name, kind, value in answers]
    return {"result": result, **details}


def export(*annotations, predictions=(7,), **data):
    task = {"id": 1, "annotations": annotations, "predictions": predictions}
    return json.dumps([task | {"data": {"text": TEXT, **data}}])


@pytest.mark.parametrize(
    "content",
    [
        export(annotation("hate")),
        export(annotation("hate"), predictions=[annotation("none")]),
        export(annotation("hate", start=7)),  # in UTF-16 units
        export(annotation("none", was_cancelled=True), annotation("hate")),
        export(annotation("none"), annotation("hate", ground_truth=True)),
        export(annotation("hate"), annotation("hate")),
    ],
    ids=range(6),
)
def test_a_label_studio_task(content):
    [label] = labels(content)
    assert (label.verdict, label.spans, label.intensity) == ("hate", (Span(6, 11, "insult"),), 4)
    assert (label.targets, label.groups) == (("ethnicity",), ("refugees",))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (export(annotation("hate"), annotation("none")), "disagree"),
        (export(annotation("hate", start=2)), "do not give the words"),
        (export({"result": [7]}), "not as Label Studio writes"),
    ],
    ids=range(3),
)
def test_doubtful_annotations_are_a_bad_label_but_still_a_post(content, cause):
    assert cause in labels(content)[0]
    assert texts(content) == [TEXT]


def test_a_prediction_is_never_a_label():
    content = export(predictions=[annotation("hate")], id="own")
    assert each_row(content, lambda opened, record: opened.state(record)) == ["unlabelled"]
    assert values("id", content) == ["own"]


def test_hakems_own_export_tells_empty_from_unknown():
    answer = {"from_name": "verdict", "type": "choices", "value": {"choices": ["hate"]}}
    [label] = labels(export({"result": [answer]}, unknown=["groups"]))
    assert (label.spans, label.targets, label.groups) == ((), (), None)
