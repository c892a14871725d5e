from collections import Counter
from random import Random

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

from annotations import agreement
from annotations.label import Span

# Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011): four observers, twelve units.
PUBLISHED = ["12332141 2...", "12332241 25.3", ".3332342 251.", "12332441 251."]
CATEGORIES = ["insult", "threat", "exclusion"]


def units(observers):
    rows = [row.replace(" ", "") for row in observers]
    return Counter(
        tuple(int(each) for each in unit if each != ".") for unit in zip(*rows, strict=True)
    )


def test_alpha_matches_the_published_example():
    assert agreement.krippendorff_alpha(units(PUBLISHED)) == pytest.approx(0.743, abs=5e-4)
    by_distance = agreement.krippendorff_alpha(units(PUBLISHED), agreement.interval)
    assert by_distance == pytest.approx(0.849, abs=5e-4)


def test_kappa_of_70_percent_agreement_where_chance_gives_50():
    pairs = Counter({("yes", "yes"): 20, ("yes", "no"): 5, ("no", "yes"): 10, ("no", "no"): 15})
    assert agreement.cohen_kappa(pairs) == pytest.approx(0.4)


@pytest.mark.parametrize("level", ["nominal", "interval"])
@pytest.mark.parametrize("seed", range(5))
def test_alpha_matches_the_krippendorff_package(seed, level):
    random = Random(seed)
    observers = ["".join(random.choices("00137.", k=40)) for _ in range(3)]
    table = [[np.nan if each == "." else int(each) for each in row] for row in observers]
    ours = agreement.krippendorff_alpha(units(observers), getattr(agreement, level))
    assert ours == pytest.approx(krippendorff.alpha(table, level_of_measurement=level))


@pytest.mark.parametrize("seed", range(10))
def test_character_figures_match_scikit_learn(seed):
    random = Random(seed)
    markings, characters = [], []
    for _ in range(2):
        edges = sorted(random.sample(range(81), 12))
        spans = [Span(*edges[n : n + 2], CATEGORIES[(n // 2 + seed) % 3]) for n in range(0, 12, 2)]
        markings.append(spans)
        characters.append(
            [next((s.category for s in spans if s.start <= n < s.end), "") for n in range(80)]
        )
    pairs = agreement.character_pairs(*markings, 80)
    assert agreement.cohen_kappa(pairs) == pytest.approx(cohen_kappa_score(*characters))
    micro = f1_score(*characters, labels=CATEGORIES, average="micro")
    assert agreement.marked_f1(pairs) == pytest.approx(micro)
    threats = np.array(characters) == "threat"
    own = agreement.only("threat", pairs)
    assert agreement.cohen_kappa(own) == pytest.approx(cohen_kappa_score(*threats))
    assert agreement.marked_f1(own) == pytest.approx(f1_score(*threats))


def test_relaxing_forgives_edges_but_not_categories():
    def kappa(other, least):
        relaxed = agreement.relax([Span(0, 10, "insult")], [other], least)
        return agreement.cohen_kappa(agreement.character_pairs(*relaxed, 40))

    assert kappa(Span(2, 10, "insult"), 0.5) == 1
    assert kappa(Span(2, 10, "insult"), 0.9) == pytest.approx(6 / 7)
    assert kappa(Span(2, 10, "threat"), 0.5) < 0.5


def test_answers_that_never_vary_give_no_figure():
    assert agreement.krippendorff_alpha({("none", "none"): 1, ("hate",): 1}) is None
    blank = agreement.character_pairs([], [], 9)
    assert agreement.cohen_kappa(blank) is agreement.marked_f1(blank) is None
    assert agreement.cohen_kappa(Counter()) is None
