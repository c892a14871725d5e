"""What the site told its callers: the promises that it is then held to."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple


class Lease(NamedTuple):
    post: str
    given_at: datetime
    expires_at: datetime


class Ruled(NamedTuple):
    """A decision."""

    id: int
    post: str
    verdict: str


class Heard(NamedTuple):
    """A rightly signed webhook."""

    event: str
    post: str
    decision: int
    verdict: str
    at: datetime


@dataclass
class Ledger:
    """Many threads write it, so it is only ever added to."""

    posts: dict[str, str] = field(default_factory=dict)  # each one's text
    leases: list[Lease] = field(default_factory=list)
    decisions: list[Ruled] = field(default_factory=list)
    webhooks: list[Heard] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)  # for each answer, retries included
    retries: list[str] = field(default_factory=list)  # each one's cause
    surprises: list[str] = field(default_factory=list)  # what no caller should ever meet
    faults: list[str] = field(default_factory=list)
