"""How far disguises and length move the starter's verdicts. Takes labelled files."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import regex

from annotations.rows import Row, read_rows
from inference.loading import load_scorer
from inference.scorer import Scorer
from inference.spec import STARTER

POSTS, LONG_POSTS, FILLER_WORDS = 400, 40, 800
WORD = regex.compile(r"(?<![@\w])\p{L}{4,}\b")


def in_words(change: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: WORD.sub(lambda match: change(match[0]), text)


DISGUISES: dict[str, Callable[[str], str]] = {
    "capitals": str.upper,
    "stretched letters": in_words(lambda word: word[:2] + word[1] * 3 + word[2:]),
    "spaced letters": in_words(lambda word: " ".join(word) + " "),
    "digits for letters": in_words(lambda word: word.translate(str.maketrans("aeio", "4310"))),
    "zero-width characters": in_words("\u200b".join),
    "no Turkish diacritics": lambda text: text.translate(str.maketrans("çğıöşü", "cgiosu")),
    "Arabic marks and tatweel": lambda text: regex.sub(r"([بتسعلمن])\B", "\\1\u064e\u0640", text),
}


def flags(scorer: Scorer, texts: Sequence[str]) -> list[bool]:
    return [bool(prediction.label.offensive) for prediction in scorer.score(texts)]


def report(name: str, answers: Sequence[bool]) -> None:
    if answers:
        print(f"  {name}: {sum(answers) / len(answers):.0%} of {len(answers)}")


def measure(scorer: Scorer, rows: Sequence[Row]) -> None:
    random = Random(0)
    sample = random.sample(rows, min(POSTS, len(rows)))
    verdicts = list(zip(sample, flags(scorer, [row.text for row in sample]), strict=True))
    caught = [row.text for row, flagged in verdicts if flagged and row.label.offensive]
    cleared = [row.text for row, flagged in verdicts if not (flagged or row.label.offensive)]
    for name, disguise in DISGUISES.items():
        changed = [disguise(text) for text in caught if disguise(text) != text]
        report(f"still flagged with {name}", flags(scorer, changed))

    def filler(pool: Sequence[str], joint: str) -> str:
        text = ""
        while len(text.split()) < FILLER_WORDS:
            text += random.choice(pool) + joint
        return text

    for layout, joint in (("in lines", "\n"), ("run together", " ")):
        buried = [filler(cleared, joint) + text for text in caught[:LONG_POSTS]]
        report(f"still flagged after {FILLER_WORDS} harmless words {layout}", flags(scorer, buried))
        alone = [filler(cleared, joint) for _ in range(LONG_POSTS)]
        report(f"harmless words {layout} flagged alone", flags(scorer, alone))
    harmless = [row.text for row in sample if not row.label.offensive]
    unscreened = [filler(harmless, "\n") for _ in range(LONG_POSTS)]
    report(
        "harmless words flagged, with the model's false alarms left in", flags(scorer, unscreened)
    )


if __name__ == "__main__":
    with TemporaryDirectory() as cache:
        starter = load_scorer(STARTER, Path(cache), "cpu")
        for path in map(Path, sys.argv[1:]):
            print(path.name)
            measure(starter, [row for row in read_rows(path) if row.split == "dev"])
