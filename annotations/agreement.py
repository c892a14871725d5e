"""How far people agree. A figure is None where the answers cannot give one."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, permutations
from typing import Any

from annotations.label import Span

# How often each pair of answers was given: the first person's, then the second's.
Pairs = Counter[tuple[Hashable, Hashable]]
Spans = Sequence[Span]

UNMARKED = ""


def nominal(one: Hashable, other: Hashable) -> float:
    return float(one != other)


def interval(one: float, other: float) -> float:
    return (one - other) ** 2


def krippendorff_alpha(
    units: Mapping[Any, int], distance: Callable[[Any, Any], float] = nominal
) -> float | None:
    """Takes how many posts had each tuple of answers. A single answer says nothing."""
    values: Counter[Hashable] = Counter()
    observed = 0.0
    for answers, count in units.items():
        if (others := len(answers) - 1) > 0:
            values.update({each: count * times for each, times in Counter(answers).items()})
            observed += count * sum(distance(*two) for two in permutations(answers, 2)) / others
    by_chance = sum(values[a] * values[b] * distance(a, b) for a, b in permutations(values, 2))
    return 1 - observed * (values.total() - 1) / by_chance if by_chance else None


def cohen_kappa(pairs: Pairs) -> float | None:
    first: Counter[Hashable] = Counter()
    second: Counter[Hashable] = Counter()
    for (one, other), count in pairs.items():
        first[one] += count
        second[other] += count
    total = pairs.total()
    agreed = sum(pairs[each, each] for each in first) * total
    by_chance = sum(first[each] * second[each] for each in first)
    return (agreed - by_chance) / (total**2 - by_chance) if total**2 > by_chance else None


def marked_f1(pairs: Pairs) -> float | None:
    """Micro-F1 without the characters that both left unmarked, which are most of any post."""
    marks = sum(count * sum(each != UNMARKED for each in two) for two, count in pairs.items())
    agreed = sum(count for (one, other), count in pairs.items() if one == other != UNMARKED)
    return 2 * agreed / marks if marks else None


def only(category: str, pairs: Pairs) -> Pairs:
    """As if the other categories had not been marked."""
    kept: Pairs = Counter()
    for two, count in pairs.items():
        one, other = (each if each == category else UNMARKED for each in two)
        kept[one, other] += count
    return kept


def character_pairs(one: Spans, other: Spans, length: int) -> Pairs:
    pairs: Pairs = Counter()
    for start, end, spans in stretches([one, other], length):
        first, second = (span.category if span else UNMARKED for span in spans)
        pairs[first, second] += end - start
    return pairs


def overlap(one: Spans, other: Spans) -> float:
    """Intersection over union of the marked characters, whatever their category."""
    both = either = 0
    for start, end, spans in stretches([one, other]):
        both += (end - start) * all(spans)
        either += (end - start) * any(spans)
    return both / either if either else 1.0


def relax(one: Spans, other: Spans, least_overlap: float) -> tuple[Spans, Spans]:
    """Spans that overlap by more than this, which is half or more, get the same edges."""
    first, second = {span: span for span in one}, {span: span for span in other}
    for start, end, (a, b) in stretches([one, other]):
        if a and b and overlap([a], [b]) > least_overlap:
            first[a], second[b] = (replace(each, start=start, end=end) for each in (a, b))
    return list(first.values()), list(second.values())


def stretches(
    markings: Sequence[Spans], length: int = 0
) -> Iterable[tuple[int, int, list[Span | None]]]:
    """The text, cut at every span's edges, with the span that each person has on each piece."""
    edges = {0, length, *(at for spans in markings for s in spans for at in (s.start, s.end))}
    ahead = [list(reversed(spans)) for spans in markings]
    for start, end in pairwise(sorted(edges)):
        for spans in ahead:
            if spans and spans[-1].end <= start:
                spans.pop()
        yield start, end, [own[-1] if own and own[-1].start <= start else None for own in ahead]
