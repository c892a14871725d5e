"""Tasks for Label Studio, with the labelling config that their names belong to."""

from collections.abc import Iterable, Iterator
from typing import Any

from annotations.formats.label_studio_config import (
    INTENSITY,
    NO_CATEGORY,
    TEXT,
    labelling_config,
)
from annotations.formats.output import Output
from annotations.formats.record import PREDICTED, Record, json_text
from annotations.label import TERM_FIELDS, Label
from annotations.schemes import partial_verdict

_NOT_DATA = {*Label().to_json(), "prediction"}


def write(records: Iterable[Record], output: Output) -> None:
    # Label Studio drops an answer that its config lacks, and imports may bring any term.
    terms = {name: dict.fromkeys(output.terms.get(name, ())) for name in TERM_FIELDS}
    with output.path.open("w", encoding="utf-8", newline="") as file:
        file.write("[")
        for number, record in enumerate(output.unerased(records)):
            task = task_of(record)
            file.write(f"{',' if number else ''}\n{json_text(task)}")
            for name, key in _terms_used(task):
                terms[name][key] = None
        file.write("\n]\n")
    output.beside("config.xml").write_text(labelling_config(terms), encoding="utf-8")
    output.notes.append(
        "Make a project with the XML file as its labelling config, then import the JSON file."
        " Each row is a task, and `data.state` says whether its annotation is settled or a vote."
        " A task without an annotation holds only the model's prediction."
    )


def task_of(record: Record) -> dict[str, Any]:
    text = record.text or ""
    data = {name: value for name, value in record.row.items() if name not in _NOT_DATA}
    # A control without an answer may mean "none" or "nobody said".
    data["unknown"] = [name for name in ("spans", *TERM_FIELDS) if record.row[name] is None]
    task: dict[str, Any] = {"data": data, "annotations": [], "predictions": []}
    if record.state == PREDICTED:
        # The data outlives a person's annotation, which must not come back as the model's.
        del data["state"], data["by_model"]
    else:
        task["annotations"].append({"result": _results(record.label, text, "a")})
    if record.prediction:
        task["predictions"].append(
            {
                "model_version": record.model_version or "unknown",
                "score": (record.prediction.get("scores") or {}).get("offensive"),
                "result": _results(Label.from_json(record.prediction), text, "p"),
            }
        )
    return task


def _results(label: Label, text: str, prefix: str) -> list[dict[str, Any]]:
    return [
        {"id": f"{prefix}{n}", "from_name": control, "to_name": TEXT, "type": kind, "value": value}
        for n, (control, kind, value) in enumerate(_answers(label, text))
    ]


def _answers(label: Label, text: str) -> Iterator[tuple[str, str, dict[str, Any]]]:
    for span in label.spans or ():
        place = {"start": span.start, "end": span.end, "text": text[span.start : span.end]}
        yield "spans", "labels", place | {"labels": [span.category or NO_CATEGORY]}
    if verdict := partial_verdict(label):
        yield "verdict", "choices", {"choices": [verdict]}
    for name in TERM_FIELDS:
        if keys := getattr(label, name):
            yield name, "choices", {"choices": list(keys)}
    if label.intensity is not None:
        yield INTENSITY, "number", {"number": label.intensity}


def _terms_used(task: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for answer in (*task["annotations"], *task["predictions"]):
        for result in answer["result"]:
            if (name := result["from_name"]) in TERM_FIELDS:
                yield from ((name, key) for key in result["value"]["choices"])
            elif name == "spans" and (key := result["value"]["labels"][0]) != NO_CATEGORY:
                yield "categories", key
