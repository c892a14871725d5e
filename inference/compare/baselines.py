"""TF-IDF, and a classifier from scikit-learn or XGBoost."""

from functools import partial
from importlib import import_module
from typing import Any
from warnings import catch_warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union
from sklearn.utils import compute_sample_weight

from inference.compare.methods import TEXT
from inference.compare.text import prepare
from inference.compare.trial import Trial

CLASSIFIERS = {
    "svm": ("sklearn.svm", "LinearSVC"),
    "naive-bayes": ("sklearn.naive_bayes", "MultinomialNB"),
    "knn": ("sklearn.neighbors", "KNeighborsClassifier"),
    "decision-tree": ("sklearn.tree", "DecisionTreeClassifier"),
    "random-forest": ("sklearn.ensemble", "RandomForestClassifier"),
    "adaboost": ("sklearn.ensemble", "AdaBoostClassifier"),
    "gradient-boosting": ("sklearn.ensemble", "GradientBoostingClassifier"),
    "xgboost": ("xgboost", "XGBClassifier"),
    "mlp": ("sklearn.neural_network", "MLPClassifier"),
}
MOST_WORDS, MOST_CHARACTER_GRAMS = 20_000, 200_000
SMOTE_NEIGHBOURS = 5


def answer(trial: Trial) -> list[str]:
    steps = {step: trial.options[step] for step in TEXT}
    texts = [prepare(*post, **steps) for post in trial.posts]
    vectoriser = _vectoriser(trial.options["ngrams"])
    names, classes = trial.classes()
    drawn = trial.drawn()
    features, classes = vectoriser.fit_transform(texts[: len(trial.train)])[drawn], classes[drawn]
    if trial.options["sampling"] == "smote":
        features, classes = _smote(features, classes, trial.seed)
    weights = {}
    if trial.options["sampling"] == "weighted":
        weights["sample_weight"] = compute_sample_weight("balanced", classes)
    # The MLP's few passes are meant.
    with catch_warnings(action="ignore", category=ConvergenceWarning):
        classifier = _classifier(trial).fit(features, classes, **weights)
    return [names[n] for n in classifier.predict(vectoriser.transform(texts[len(trial.train) :]))]


def _vectoriser(ngrams: str) -> Any:
    tfidf = partial(TfidfVectorizer, lowercase=False, sublinear_tf=True, dtype=np.float32)
    # The default tokeniser would drop emoji.
    words = tfidf(tokenizer=str.split, token_pattern=None, max_features=MOST_WORDS)
    characters = tfidf(analyzer="char_wb", ngram_range=(2, 5), max_features=MOST_CHARACTER_GRAMS)
    return {"words": words, "characters": characters, "both": make_union(words, characters)}[ngrams]


def _classifier(trial: Trial) -> Any:
    module, name = CLASSIFIERS[trial.method]
    classifier = getattr(import_module(module), name)()
    # By Euclidean distance, a post with no known word would be everyone's nearest neighbour.
    wanted = {**trial.options, "random_state": trial.seed, "metric": "cosine"}
    if wanted.get("max_depth") == 0 and module != "xgboost":
        wanted["max_depth"] = None
    known = classifier.get_params().keys() & wanted.keys()
    return classifier.set_params(**{name: wanted[name] for name in known})


def _smote(features: Any, classes: Any, seed: int) -> Any:
    """A class of one post has no neighbour to mix it with, so it stays as it is."""
    from imblearn.over_sampling import SMOTE

    sizes = {number: size for number, size in enumerate(np.bincount(classes)) if size > 1}
    smote = SMOTE(
        sampling_strategy=dict.fromkeys(sizes, max(sizes.values())),
        k_neighbors=min(SMOTE_NEIGHBOURS, min(sizes.values()) - 1),
        random_state=seed,
    )
    return smote.fit_resample(features, classes)
