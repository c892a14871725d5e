"""How often hashtags are split as their authors marked them. Takes a folder of `*.jsonl.gz`.

Capitals and underscores give the true words, and are taken out before splitting. Leaving such a
hashtag unsplit is always wrong, so each of its words is also tried alone, where it is always right.
"""

import gzip
import json
import sys
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import regex

from inference.compare.hashtags import split_hashtags
from inference.words import UNACCENTED

HASHTAG = regex.compile(r"(?<![\w&])#(\w+)")
CAMEL_CASE = regex.compile(r"(\p{Lu}\p{Ll}+){2,}")
UNDERSCORED = regex.compile(r"([\p{Ll}\p{Lo}]+)(?:_([\p{Ll}\p{Lo}]+))+")


def true_words(tag: str, language: str) -> str | None:
    if match := CAMEL_CASE.fullmatch(tag):
        words = " ".join(match.captures(1))
        return words.replace("I", "ı" if language == "tr" else "i").replace("İ", "i").lower()
    return tag.replace("_", " ") if UNDERSCORED.fullmatch(tag) else None


def read_hashtags(folder: Path) -> dict[str, dict[bool, set[str]]]:
    """Distinct hashtags, by their post's language and by whether it is a training post."""
    found: dict[str, dict[bool, set[str]]] = defaultdict(lambda: {True: set(), False: set()})
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                for tag in HASHTAG.findall(row["text"]):
                    if words := true_words(tag, row["language"]):
                        found[row["language"]][row["split"] == "train"].add(words)
    return found


def single_words(hashtags: Collection[str]) -> set[str]:
    return {word for words in hashtags for word in words.split()}


def count_right(hashtags: Collection[str], language: str) -> int:
    return sum(split_hashtags("#" + tag.replace(" ", ""), language) == tag for tag in hashtags)


def report(name: str, hashtags: Collection[str], language: str) -> None:
    if total := len(hashtags):
        right, unsplit = count_right(hashtags, language), sum(" " not in tag for tag in hashtags)
        print(
            f"{language} {name}: {right / total:.1%} ({right} of {total}),"
            f" left unsplit {unsplit / total:.0%}"
        )


def main(folder: Path) -> None:
    for language, in_training in sorted(read_hashtags(folder).items()):
        unseen = in_training[False] - in_training[True]
        report("hashtags", unseen, language)
        if language == "tr":
            report("without diacritics", [tag.translate(UNACCENTED) for tag in unseen], language)
        report("single words", single_words(unseen), language)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
