"""A model folder: its files, and what its outputs mean. Needs no torch."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer

from annotations.taxonomy import Taxonomy
from inference.reader import Reader

STARTER = Path(__file__).parent / "starter"
STARTER_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SPEC_FILE, TOKENIZER_FILE, WEIGHTS_FILE = "model.json", "tokenizer.json", "weights.safetensors"
FILES = (SPEC_FILE, TOKENIZER_FILE, WEIGHTS_FILE)

# A post's outputs are these three, then one for each target, then one for each group.
HATE, OFFENSIVE, INTENSITY = range(3)
# A word's outputs are whether it is in a span, then one for each category.
INSIDE, CATEGORIES = 0, slice(1, None)


@dataclass(frozen=True)
class Cut:
    """Turns a raw logit into a calibrated score, and that into yes or no."""

    slope: float = 1.0
    shift: float = 0.0
    threshold: float = 0.5


@dataclass(frozen=True)
class Calibration:
    hate: Cut = field(default_factory=Cut)
    offensive: Cut = field(default_factory=Cut)
    span_threshold: float = 0.5
    term_threshold: float = 0.5


@dataclass(frozen=True)
class Spec:
    encoder: dict[str, Any]  # a transformers configuration
    taxonomy: Taxonomy
    calibration: Calibration = field(default_factory=Calibration)

    @property
    def targets(self) -> slice:
        return slice(INTENSITY + 1, INTENSITY + 1 + len(self.taxonomy.targets))

    @property
    def groups(self) -> slice:
        return slice(self.targets.stop, self.targets.stop + len(self.taxonomy.groups))

    @property
    def post_outputs(self) -> int:
        return int(self.groups.stop)

    @property
    def word_outputs(self) -> int:
        return 1 + len(self.taxonomy.categories)

    def save(self, folder: Path) -> None:
        (folder / SPEC_FILE).write_text(json.dumps(asdict(self), indent=1) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        value = json.loads((folder / SPEC_FILE).read_bytes())
        cuts = {name: Cut(**value["calibration"][name]) for name in ("hate", "offensive")}
        return cls(
            encoder=value["encoder"],
            taxonomy=Taxonomy(**{name: tuple(keys) for name, keys in value["taxonomy"].items()}),
            calibration=Calibration(**value["calibration"] | cuts),
        )


def load_reader(folder: Path) -> Reader:
    return Reader(Tokenizer.from_file(str(folder / TOKENIZER_FILE)))


def checksum(folder: Path, names: Sequence[str] = FILES) -> str:
    digest = hashlib.sha256()
    for name in names:
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
