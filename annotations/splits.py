"""Which split a text and its copies are in."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from annotations.digests import copy_digest
from annotations.models import Example

TRAIN, DEV, TEST = Example.Split.TRAIN, Example.Split.DEV, Example.Split.TEST
# Each keeps a text further from training than the one before.
_ORDER: tuple[str, ...] = (TRAIN, DEV, TEST)


@dataclass(frozen=True)
class Placing:
    split: str
    is_stated: bool = False


def hashed(copies: str) -> Placing:
    return Placing({0: TEST, 1: DEV}.get(int(copies, 16) % 10, TRAIN))


def strongest(placings: Collection[Placing]) -> Placing:
    """A stated split beats the hash, and test beats the others, in whatever order they came."""
    return max(placings, key=lambda each: (each.is_stated, _ORDER.index(each.split)))


def is_frozen(copies: str) -> bool:
    return Example.objects.filter(copy_digest=copies, labels__datasets__isnull=False).exists()


def real_among(texts: Iterable[str], *, besides: Iterable[str] = ()) -> set[str]:
    """Those that copy a real text, which may be a test text. `besides` are real, but not stored."""
    if not (copies := {text: copy_digest(text) for text in texts}):
        return set()
    stored = Example.objects.filter(copy_digest__in=copies.values())
    is_synthetic = dict.fromkeys(map(copy_digest, besides), False)
    is_synthetic |= dict(stored.values_list("copy_digest", "synthetic"))
    return {text for text, key in copies.items() if is_synthetic.get(key) is False}
