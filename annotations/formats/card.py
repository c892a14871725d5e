"""The dataset card, in Markdown."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotations.formats.output import Output
from annotations.formats.record import ERASED, PREDICTED, SETTLED, VOTE
from annotations.formats.tally import Tally
from annotations.privacy.redaction import Redactor

SPLITS = ("train", "dev", "test")
STATES = {
    SETTLED: "Settled labels",
    VOTE: "Single votes",
    PREDICTED: "Predictions by the model, which nobody has reviewed",
    ERASED: "Erased since the dataset was frozen",
}
_MARKUP = re.compile(r"[\\`*\[\]<>|#&~!$]|(?<![^\W_])_|_(?![^\W_])")


class Agreement(NamedTuple):
    question: str
    posts: int  # with two or more votes
    alpha: float | None


@dataclass(frozen=True, kw_only=True)
class Card:
    title: str
    facts: Mapping[str, str]
    agreement: Sequence[Agreement]
    redactor: Redactor | None
    pseudonyms: bool
    tally: Tally
    output: Output
    files: Mapping[str, str]  # each one's SHA-256

    def text(self) -> str:
        sections = (
            self._opening(),
            self._rows(),
            self._origins(),
            self._balance(),
            self._agreement(),
            self._privacy(),
            self._checksums(),
        )
        return "\n\n".join(block for section in sections for block in section) + "\n"

    def _opening(self) -> Iterator[str]:
        if metadata := self.output.metadata:
            # JSON is YAML too.
            lines = (f"{key}: {json.dumps(value)}" for key, value in metadata.items())
            yield "\n".join(["---", *lines, "---"])
        yield f"# {_plain(self.title)}"
        yield (
            "Posts labelled for hate speech and offensive language, exported from Hakem."
            " Many are abusive. Offsets count Unicode code points, and the end is exclusive."
            " A missing value is unknown, which is not the same as false or empty."
        )
        yield "\n".join(f"- {name}: {_plain(value)}" for name, value in self.facts.items())
        yield from self.output.notes

    def _rows(self) -> Iterator[str]:
        states = self.tally.states
        yield "## Rows"
        shown = [state for state in STATES if states[state] or state == SETTLED]
        yield _table(("Kind", "Rows"), [(STATES[state], states[state]) for state in shown])
        if self.output.left_out:
            yield "This format could not hold some of them. They are still counted on this card."
            yield _table(("Left out because", "Rows"), sorted(self.output.left_out.items()))
        if self.tally.models:
            yield _table(("Predicted by", "Rows"), sorted(self.tally.models.items()))

    def _origins(self) -> Iterator[str]:
        counts = self.tally.origins
        names = sorted({name for name, _ in counts})
        yield "## Origins of the settled labels"
        rows = [(name, counts[name, False], counts[name, True]) for name in names]
        yield _table(("Origin", "Labelled by people", "Labelled by a model"), rows)
        if synthetic := self.tally.synthetic:
            yield (
                f"**Synthetic texts, which a model wrote: {synthetic:,}.** All are in the training"
                " split. A format with a `synthetic` field marks them; keep them out of any test."
            )

    def _balance(self) -> Iterator[str]:
        yield "## Balance of the settled labels"
        for name, counts in self.tally.balance.items():
            values = sorted({value for value, _ in counts})
            cells = {value: [counts[value, split] for split in SPLITS] for value in values}
            rows: list[list[str | int]] = [[key, *each, sum(each)] for key, each in cells.items()]
            yield _table((name, *SPLITS, "all"), rows)

    def _agreement(self) -> Iterator[str]:
        yield "## Agreement"
        rows: list[tuple[str, int, str]] = [
            (question, posts, "undefined" if alpha is None else f"{alpha:.3f}")
            for question, posts, alpha in self.agreement
            if posts
        ]
        if rows:
            yield _table(("On", "Posts with two or more votes", "Krippendorff's alpha"), rows)
        else:
            yield "No post has two or more votes, so agreement is unknown."

    def _privacy(self) -> Iterator[str]:
        yield "## Privacy"
        if self.pseudonyms:
            yield "Posts, authors and labellers have keyed pseudonyms."
        else:
            yield "**Posts, authors and labellers have their real ids and names.**"
        if not self.redactor:
            yield "**The texts are as they came, with any handles, addresses, numbers and links.**"
            return
        yield (
            "Handles, e-mail addresses, phone numbers and links were replaced, and the spans moved"
            " with the text. Names remain, and a search for a post's wording may still find it."
        )
        if replaced := self.redactor.replaced:
            yield _table(("Placeholder", "Times"), sorted(replaced.items()))
        if merged := self.redactor.merged_spans:
            yield f"Spans dropped because an earlier span took their placeholder: {merged:,}."

    def _checksums(self) -> Iterator[str]:
        yield "## Checksums"
        yield (
            "The SHA-256 of the rows as JSON Lines, less any predictions,"
            f" is the same in every format with these options: `{self.tally.checksum}`"
        )
        yield _table(("File", "SHA-256"), sorted(self.files.items()))


def _plain(text: str) -> str:
    """Names come from users, and must not become markup."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _table(header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> str:
    body = [[_plain(c) if isinstance(c, str) else f"{c:,}" for c in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body])
