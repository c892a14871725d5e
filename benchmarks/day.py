"""A simulated day: what share of the hateful posts do people reach? Takes labelled files.

Posts are drawn, with replacement, from the test rows whose verdict is known. Each text is scored
once, and each post goes through intake, triage and leasing on a scratch site.
"""

import sys
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from math import pi, sin
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from tqdm import tqdm

from annotations.label import Label
from annotations.rows import Row, read_rows
from benchmarks.scratch import scratch_environment, set_up_django
from inference.decoding import Prediction
from inference.loading import load_scorer
from inference.spec import STARTER

MINUTES, POSTS = 24 * 60, 50_000
BURST, BURST_MINUTES = 5_000, range(14 * 60, 14 * 60 + 10)
USUAL_MIX = {"none": 85, "offensive": 12, "hate": 3}
BURST_MIX = {"none": 50, "offensive": 25, "hate": 25}
SHARES = (0.1, 0.3)

Day = Sequence[Sequence[Row]]  # the posts of each minute
Reads = Iterator[tuple[Row, int]]  # each post that is read, and the minutes that it waited


def draw_day(rows: Sequence[Row]) -> Day:
    random, pools = Random(0), defaultdict(list)
    for row in rows:
        pools[row.label.verdict].append(row)
    # Three times as busy in the evening as before dawn.
    busy = [2 - sin(2 * pi * minute / MINUTES) for minute in range(MINUTES)]
    times = [
        (minute, USUAL_MIX) for minute in random.choices(range(MINUTES), busy, k=POSTS - BURST)
    ]
    times += [(minute, BURST_MIX) for minute in random.choices(BURST_MINUTES, k=BURST)]
    day: list[list[Row]] = [[] for _ in range(MINUTES)]
    for minute, mix in times:
        [verdict] = random.choices(list(mix), list(mix.values()))
        day[minute].append(random.choice(pools[verdict]))
    return day


def turns(minute: int, share: float) -> range:
    """The team reads at an even pace."""
    pace = share * POSTS / MINUTES
    return range(int(minute * pace), int((minute + 1) * pace))


def first_in_first_out(day: Day, share: float) -> Reads:
    waiting: deque[tuple[Row, int]] = deque()
    for minute, rows in enumerate(day):
        waiting += [(row, minute) for row in rows]
        for _ in turns(minute, share)[: len(waiting)]:
            row, arrived = waiting.popleft()
            yield row, minute - arrived


def through_hakem(day: Day, share: float, predictions: Mapping[str, Prediction]) -> Reads:
    from django.db import transaction

    from inference.versions import serving
    from moderation.intake.receive import Incoming, receive
    from moderation.models import Source, User
    from moderation.review.answers import Answer
    from moderation.review.decisions import decide
    from moderation.review.leases import lease_next
    from moderation.review.order import Desk
    from moderation.scoring.leases import lease_batch
    from moderation.scoring.work import store_predictions

    with transaction.atomic():
        source, user = Source.objects.create(name="day"), User.objects.create(username="team")
        for minute, rows in enumerate(tqdm(day, unit=" minutes", disable=None, leave=False)):
            receive(source, [Incoming(f"{minute} {n}", row.text) for n, row in enumerate(rows)])
            while batch := lease_batch():
                store_predictions(batch, [predictions[each.text] for each in batch], serving())
            for _ in turns(minute, share):
                if review := lease_next(Desk(user)):
                    arrived, index = map(int, review.task.revision.post.external_id.split())
                    row = day[arrived][index]
                    decide(review, Answer(Label(row.label.hate, row.label.offensive)))
                    yield row, minute - arrived
        transaction.set_rollback(True)


def report(name: str, day: Day, reads: Reads) -> None:
    hateful = sum(bool(row.label.hate) for rows in day for row in rows)
    waits = [waited for row, waited in reads if row.label.hate]
    reached = f"{len(waits) / hateful:.1%} of {hateful:,} hateful posts"
    print(f"  {name}: {reached}, after a median {median(waits):.0f} minutes", flush=True)


if __name__ == "__main__":
    known = [
        row
        for path in sys.argv[1:]
        for row in read_rows(Path(path))
        if row.split == "test" and row.label.verdict
    ]
    simulated = draw_day(known)
    print(f"{POSTS:,} posts from {len(known):,} rows")
    with TemporaryDirectory() as folder:
        set_up_django(scratch_environment(Path(folder)))
        texts = list({row.text for rows in simulated for row in rows})
        predicted = dict(zip(texts, load_scorer(STARTER, Path(folder)).score(texts), strict=True))
        for read in SHARES:
            print(f"Reading {read:.0%}")
            report("first in, first out", simulated, first_in_first_out(simulated, read))
            report("Hakem", simulated, through_hakem(simulated, read, predicted))
