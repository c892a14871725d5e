"""The methods and their options, and how a command line names them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from inference.compare.errors import CompareError
from inference.compare.tasks import Spans, Task
from inference.compare.trial import Options
from inference.spec import STARTER, STARTER_ENCODER

LARGEST_NUMBER = 10_000

Grid = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Method:
    module: str  # in this package, with a function `answer(trial)`
    defaults: Options = field(default_factory=dict)
    grid: Grid = field(default_factory=dict)
    marks_spans: bool = False


@dataclass(frozen=True)
class Entry:
    """One row of the table. The dev examples choose among its candidates."""

    title: str
    method: str
    candidates: Sequence[Options]


TEXT = {"normalise": True, "hashtags": False, "stop_words": False, "stem": False}
_TFIDF = TEXT | {"stop_words": True, "stem": True, "ngrams": "words", "sampling": "weighted"}
_EPOCHS = {"sampling": "none", "batch": 32, "tokens": 128, "patience": 3, "width": 128}
_RECURRENT = Method(
    "recurrent",
    TEXT | _EPOCHS | {"epochs": 10, "rate": 2e-3, "dropout": 0.4, "vectors": ""},
    {"width": (64, 128), "dropout": (0.2, 0.5)},
)
_ENCODER = _EPOCHS | {
    "name": STARTER_ENCODER,
    "layers": 0,  # all
    "epochs": 5,
    "rate": 0.0,  # chosen by the encoder's width
    "head": "bigru",
    "sampling": "over",
    "loss": "cross-entropy",
    "weight": 0.5,
    "temperature": 0.1,
    "tags": "together",
    "lora": 0,
    "hashtags": False,
}
_SWITCH = {"true": True, "false": False}
_CHOICES = {
    "ngrams": ("words", "characters", "both"),
    "sampling": ("none", "over", "under", "smote", "weighted"),
    "head": ("linear", "bigru", "bilstm"),
    "loss": ("cross-entropy", "dual"),
    "tags": ("together", "apart"),
}
_MAY_BE_ZERO = {"patience", "layers", "lora", "shots", "dropout", "weight", "max_depth"}
# These need a class for each post, or would move the spans.
_NOT_FOR_SPANS = {"sampling": "none", "loss": "cross-entropy", "hashtags": False}


def _tfidf(defaults: Options, **grid: Sequence[Any]) -> Method:
    return Method("baselines", {**_TFIDF, **defaults}, grid)


METHODS = {
    "majority": Method("majority"),
    "svm": _tfidf(TEXT | {"ngrams": "characters", "C": 1.0}, C=(0.1, 0.3, 1.0, 3.0)),
    "naive-bayes": _tfidf({"alpha": 0.1}, alpha=(0.01, 0.1, 1.0)),
    "knn": _tfidf({"sampling": "none", "n_neighbors": 5}, n_neighbors=(2, 5, 15)),
    "decision-tree": _tfidf({"sampling": "none", "max_depth": 0}, max_depth=(10, 40, 0)),
    "random-forest": _tfidf({"n_estimators": 100, "max_depth": 0}, max_depth=(40, 0)),
    "adaboost": _tfidf({"n_estimators": 200}, n_estimators=(200, 600)),
    "gradient-boosting": _tfidf({"n_estimators": 100, "max_depth": 3}, max_depth=(3, 6)),
    "xgboost": _tfidf({"n_estimators": 100, "max_depth": 6}, max_depth=(3, 6, 9)),
    "mlp": _tfidf({"hidden_layer_sizes": 100, "max_iter": 10}, max_iter=(3, 10)),
    "lstm": _RECURRENT,
    "gru": _RECURRENT,
    "bilstm": _RECURRENT,
    "encoder": Method("encoder", _ENCODER, {"rate": (2e-5, 5e-5, 1e-4)}, marks_spans=True),
    "hakem": Method("own_model", {"folder": str(STARTER), "retrain": False}, marks_spans=True),
    "language-model": Method("prompting", {"shots": 0}, marks_spans=True),
}


def default_methods(task: Task) -> list[str]:
    """Those that take seconds, and need no download and no extra."""
    return ["hakem"] if isinstance(task, Spans) else ["majority", "svm", "hakem"]


def parse_entry(title: str, task: Task, search: bool) -> Entry:
    """`NAME:OPTION=VALUE,…`. An option that is given several times is searched."""
    name, _, settings = title.partition(":")
    if not (method := METHODS.get(name)):
        raise CompareError(f"There is no method {name}. There are {', '.join(METHODS)}.")
    if isinstance(task, Spans) and not method.marks_spans:
        raise CompareError(f"{name} cannot mark spans.")
    given = defaultdict(list)
    for setting in filter(None, settings.split(",")):
        option, _, text = (part.strip() for part in setting.partition("="))
        if option not in method.defaults:
            known = ", ".join(method.defaults) or "none"
            raise CompareError(f"{name} has no option {option}. It has {known}.")
        given[option].append(_value(option, text, type(method.defaults[option])))
    if {"smote", "weighted"} & {*given.get("sampling", ())} and "ngrams" not in method.defaults:
        raise CompareError("SMOTE and weighted sampling are for the TF-IDF methods only.")
    if name == "knn" and "weighted" in given.get("sampling", ()):
        raise CompareError("knn cannot weigh its training rows.")
    defaults = dict(method.defaults)
    for option, value in _NOT_FOR_SPANS.items() if isinstance(task, Spans) else ():
        if any(each != value for each in given.get(option, ())):
            raise CompareError(f"The option {option} is for classes, not spans.")
        defaults[option] = value
    grid = {**(method.grid if search else {}), **given}
    choices = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
    return Entry(title, name, [defaults | choice for choice in choices])


def _value(option: str, text: str, kind: type) -> Any:
    if kind is bool or option in _CHOICES:
        choices = _SWITCH if kind is bool else {each: each for each in _CHOICES[option]}
        if text.lower() not in choices:
            raise CompareError(f"{option} must be {' or '.join(choices)}.")
        return choices[text.lower()]
    if kind is str:
        return text
    noun = "a whole number" if kind is int else "a number"
    try:
        number = kind(text)
    except ValueError:
        raise CompareError(f"{option} must be {noun}.") from None
    if not 0 <= number <= LARGEST_NUMBER or not (number or option in _MAY_BE_ZERO):
        raise CompareError(f"{option} must be {noun} above 0, and at most {LARGEST_NUMBER:,}.")
    return number
