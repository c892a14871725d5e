"""Find the identities that a text names.

This serves training, evaluation and people's opt-outs. No prediction depends on it.
"""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import regex

from annotations.label import sorted_terms

_TURKISH_PLURAL = regex.compile(r"(.+?l[ae]r)'?(\p{L}*)").fullmatch
_ARABIC_PREFIXED = regex.compile(r"([وف]?[بك]?)(ال\p{L}+)").fullmatch
# Arabic vowel marks, tatweel, zero-width characters and a hashtag's sign.
_SKIPPED = "".join(map(chr, range(0x64B, 0x653))) + "\u0640\u200b\u200c\u200d#"
_PLAIN = str.maketrans("İأإ’", "iاا'", _SKIPPED)


@dataclass(frozen=True)
class Identity:
    groups: tuple[str, ...]
    targets: tuple[str, ...]
    names: dict[str, list[str]]  # by form, such as "tr_plural"


class Mention(NamedTuple):
    identity: Identity
    form: str
    start: int
    stop: int
    prefix: str = ""
    suffix: str = ""


def _load() -> Iterator[Identity]:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            group, targets = row.pop("group"), sorted_terms(row.pop("targets").split(","))
            names = {form: cell.split(",") for form, cell in row.items()}
            yield Identity((group,) if group else (), targets, names)


def _key(language: str, name: str) -> tuple[str, str]:
    """A capital I may be either Turkish letter."""
    return language, name.replace("ı", "i")


IDENTITIES = list(_load())
_BY_NAME = {
    _key(form[:2], name.translate(_PLAIN)): (identity, form)
    for identity in IDENTITIES
    for form, names in identity.names.items()
    for name in names
}


def usual_targets(group: str) -> tuple[str, ...]:
    return next((each.targets for each in IDENTITIES if group in each.groups), ())


def find_mentions(words: Sequence[str], language: str | None) -> list[Mention]:
    words = [word.translate(_PLAIN).lower() for word in words]
    mentions: list[Mention] = []
    for index, word in enumerate(words):
        pair = " ".join(words[index : index + 2])
        readings = [("", pair, ""), ("", word, "")]
        if language == "tr" and (match := _TURKISH_PLURAL(word)):
            readings.append(("", match[1], match[2]))
        elif language == "ar" and (match := _ARABIC_PREFIXED(word)):
            readings.append((match[1], match[2], ""))
        for prefix, name, suffix in readings:
            if found := _BY_NAME.get(_key(language or "", name)):
                stop = index + len(name.split())
                mentions.append(Mention(*found, index, stop, prefix, suffix))
                break
    return mentions
