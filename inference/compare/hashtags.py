"""Write hashtags out as words: where their author marked them, or else the likeliest ones.

A cost is a negative log probability. Only `#`, `_` and spaces change; letters stay as typed.
"""

from collections import Counter, defaultdict
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from math import inf, log

import regex
from wordfreq import get_frequency_dict

from annotations.patterns import LINK
from inference.words import UNACCENTED, looks_turkish

LONGEST_WORD, LONGEST_MARKED_WORD, LONGEST_RUN = 30, 15, 140
SHORTEST_STEM, COMMON_WORDS = 3, 30_000
# Chosen on the training hashtags of benchmarks/hashtags.py.
RAREST = {"tr": 0.0, "ar": 0.0, "en": 1e-7}  # Rarer English "words" are often run together.
WORD_COST = 1.5
UNKNOWN_COST = 4.0
ENDING_COST = 2.0
FOREIGN_COST = 3.0

# A link is matched so that its fragment is passed over. `f#ck` and `&#39;` are not hashtags.
_HASHTAGS = regex.compile(rf"{LINK}|(?<![\w&])(?P<tags>(?:#[\d_]*+\p{{L}}\w*+)+)")
_WORD_MARK = regex.compile(r"_+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")
_RUN = regex.compile(r"\d+|\p{Latin}[\p{Latin}\p{M}]*|[^\d\p{Latin}]+")
_LETTER = regex.compile(r".[\p{M}\p{Cf}\N{ARABIC TATWEEL}]*")
_IS_ARABIC = regex.compile(r"\p{Arabic}").match
_IS_LATIN = regex.compile(r"\p{Latin}").match


def split_hashtags(text: str, language: str) -> str:
    def spell_out(match: regex.Match[str]) -> str:
        if not match["tags"]:
            return match[0]
        tags = match["tags"].split("#")
        return " ".join(word for tag in tags for word in _words(tag, language))

    return _HASHTAGS.sub(spell_out, text)


def _words(tag: str, language: str) -> list[str]:
    parts = _WORD_MARK.split(tag)
    words: list[str] = []
    for run in (run for part in parts for run in _RUN.findall(part)):
        is_marked = len(parts) > 1 and len(run) <= LONGEST_MARKED_WORD
        words += [run] if is_marked or len(run) > LONGEST_RUN else _split_run(run, language)
    return words


@lru_cache(maxsize=50_000)
def _split_run(run: str, language: str) -> tuple[str, ...]:
    if _IS_ARABIC(run):
        candidates = ["ar"]
    elif _IS_LATIN(run):
        candidates = ["tr"] if looks_turkish(run) else ["tr", "en"]
    else:
        return (run,)
    letters = _LETTER.findall(run)
    plain = "".join(letter.lower()[0] for letter in letters).translate(UNACCENTED)
    readings = []
    for candidate in candidates:
        cost, cuts = _lexicon(candidate).cheapest_cuts(plain)
        readings.append((cost + FOREIGN_COST * (candidate != language), cuts))
    _, cuts = min(readings)
    return tuple("".join(letters[start:end]) for start, end in pairwise(cuts))


class _Lexicon:
    """What a word costs in one language. Accents are ignored, as hashtags often lack them."""

    def __init__(self, language: str) -> None:
        shares: defaultdict[str, float] = defaultdict(float)
        for word, share in get_frequency_dict(language).items():
            if share >= RAREST[language] and word.replace("'", "").isalpha():
                shares[word.replace("'", "").translate(UNACCENTED)] += share
        self.words = {word: -log(share) for word, share in shares.items()}
        common = list(shares)[:COMMON_WORDS]
        self.pairs = Counter(f"^^{w}$"[i : i + 2] for w in common for i in range(len(w) + 1))
        self.triples = Counter(f"^^{w}$"[i : i + 3] for w in common for i in range(len(w) + 1))
        # No list holds every form of a Turkish word, but it shows which endings words take.
        endings = Counter(
            word[cut:]
            for word in (shares if language == "tr" else ())
            for cut in range(SHORTEST_STEM, len(word))
            if word[:cut] in shares
        )
        total = endings.total()
        self.endings = {end: log(total / count) for end, count in endings.items() if count >= 5}

    def cheapest_cuts(self, run: str) -> tuple[float, list[int]]:
        best = [(0.0, [0])] + [(inf, [0])] * len(run)
        for start in range(len(run)):
            cost_before, cuts = best[start]
            rest = run[start : start + LONGEST_WORD]
            for end, cost in enumerate(self._prefix_costs(rest), start + 1):
                if (total := cost_before + cost + WORD_COST) < best[end][0]:
                    best[end] = total, [*cuts, end]
        return best[-1]

    def _prefix_costs(self, rest: str) -> list[float]:
        """Each prefix as a listed word, as one with an ending, or as a name spelt out."""
        padded = f"^^{rest}"
        spelt = accumulate(self._letter_cost(padded[i : i + 3]) for i in range(len(rest)))
        costs = []
        stems: list[tuple[int, float]] = []
        for end, spelling_cost in enumerate(spelt, 1):
            unknown = UNKNOWN_COST + spelling_cost + self._letter_cost(f"{padded[end : end + 2]}$")
            inflected = (
                cost + ENDING_COST + self.endings.get(rest[cut:end], inf) for cut, cost in stems
            )
            known = min([self.words.get(rest[:end], inf), *inflected])
            if known < inf and end >= SHORTEST_STEM:
                stems.append((end, known))
            costs.append(min(known, unknown))
        return costs

    def _letter_cost(self, triple: str) -> float:
        return log((self.pairs[triple[:2]] + 3) / (self.triples[triple] + 0.1))


_lexicon = cache(_Lexicon)
