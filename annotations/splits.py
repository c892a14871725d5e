"""Which split a text and its copies are in."""

from collections.abc import Collection
from dataclasses import dataclass

from annotations.models import Example

TRAIN, DEV, TEST = Example.Split.TRAIN, Example.Split.DEV, Example.Split.TEST
# Each keeps a text further from training than the one before.
_ORDER: tuple[str, ...] = (TRAIN, DEV, TEST)


@dataclass(frozen=True)
class Placing:
    split: str
    is_stated: bool = False


def hashed(copy_digest: str) -> Placing:
    return Placing({0: TEST, 1: DEV}.get(int(copy_digest, 16) % 10, TRAIN))


def strongest(placings: Collection[Placing]) -> Placing:
    """A stated split beats the hash, and test beats the others, in whatever order they came."""
    return max(placings, key=lambda each: (each.is_stated, _ORDER.index(each.split)))


def is_frozen(copy_digest: str) -> bool:
    return Example.objects.filter(copy_digest=copy_digest, labels__datasets__isnull=False).exists()
