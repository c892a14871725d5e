"""One label out of several people's votes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from statistics import mean

from annotations.agreement import Spans, overlap, stretches
from annotations.label import TERM_FIELDS, Label, Span, sorted_terms

LEAST_OVERLAP = 0.5

Answers = Sequence[Sequence[str]]  # the terms that each person named


def merge(votes: Sequence[Label]) -> Label | None:
    """Of votes with one verdict. None if they marked different words, so that someone must choose.

    Each field is settled among those who answered it.
    """
    markings = [vote.spans for vote in votes if vote.spans is not None]
    if len(markings) > 1:
        pairs = permutations(enumerate(markings), 2)
        backed = {n: one for (n, one), (_, other) in pairs if overlap(one, other) >= LEAST_OVERLAP}
        if not backed:
            return None
        markings = list(backed.values())
    answers = {
        field: [keys for vote in votes if (keys := getattr(vote, field)) is not None]
        for field in TERM_FIELDS
    }
    spans = _shared_spans(markings, split_votes(answers["categories"]))
    intensities = [vote.intensity for vote in votes if vote.intensity is not None]
    return Label.from_json(
        {
            "verdict": votes[0].verdict,
            "spans": [span.to_json() for span in spans] if markings else None,
            "intensity": round(mean(intensities), 2) if intensities else None,
            **{field: _chosen_terms(own) for field, own in answers.items()},
        }
    )


def split_votes(answers: Answers) -> dict[str | None, Fraction]:
    """Each person has one vote, shared among the terms that they named. None stands for no term."""
    weights: dict[str | None, Fraction] = {}
    for keys in answers:
        named: Sequence[str | None] = [*keys] or [None]
        for key in named:
            weights[key] = weights.get(key, 0) + Fraction(1, len(named))
    return weights


def _chosen_terms(answers: Answers) -> list[str] | None:
    """Those that most people named, and the clear winner of the split votes. A tie is unknown."""
    named = Counter(key for keys in answers for key in keys)
    chosen: list[str | None] = [key for key, count in named.items() if 2 * count > len(answers)]
    weights = split_votes(answers)
    heaviest = [key for key, weight in weights.items() if weight == max(weights.values())]
    chosen += heaviest if len(heaviest) == 1 else []
    return list(sorted_terms(filter(None, chosen))) if chosen else None


def _shared_spans(markings: Sequence[Spans], weights: dict[str | None, Fraction]) -> list[Span]:
    """The characters that most people marked."""
    shared: list[Span] = []
    for start, end, spans in stretches(markings):
        marked = [span for span in spans if span]
        if 2 * len(marked) <= len(markings):
            continue
        named = Counter(span.category for span in marked if span.category)
        ranks = {key: (count, weights.get(key, 0)) for key, count in named.items()}
        best = [key for key, rank in ranks.items() if rank == max(ranks.values())]
        category = best[0] if len(best) == 1 else None
        if shared and (shared[-1].end, shared[-1].category) == (start, category):
            shared[-1] = replace(shared[-1], end=end)
        else:
            shared.append(Span(start, end, category))
    return shared
