"""One run on one set-up: the storm, the wait for the site to catch up, and the verdict."""

import json
import shutil
import signal
import sys
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from threading import Event, Thread, Timer

from django.db import connections

from benchmarks.faults.callers import Caller, moderate, send
from benchmarks.faults.ledger import Ledger
from benchmarks.faults.poison import KILLS, RAISES, STALLS
from benchmarks.faults.receiver import Receiver
from benchmarks.faults.setups import OUTAGE_SECONDS, SETUPS, Faults, Setup
from benchmarks.scratch import set_up_django

SOURCE = "platform"
SECONDS_A_FAULT = 6
MOST_SHOWN = 20


@dataclass(frozen=True)
class Plan:
    posts: int
    moderators: int
    seconds: float
    patience: float
    seed: int
    keep: bool


def run(name: str, plan: Plan) -> None:
    """Exits with 1 if a promise was broken."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    start, folder, ledger = time.monotonic(), Path(mkdtemp(prefix="hakem-faults-")), Ledger()
    print(f"On {name}. The site's log is in {folder}, and stays if the run fails.", flush=True)
    with SETUPS[name](folder, plan.seed) as setup, Receiver(ledger) as receiver:
        figures, broken = trial(setup, receiver, plan)
    figures["Time"] = f"{time.monotonic() - start:.0f} s"
    lines = [f"| On {name}, with seed {plan.seed} | |", "|---|---|"]
    lines += [f"| {figure} | {value} |" for figure, value in figures.items()]
    print(*lines, *broken[:MOST_SHOWN], sep="\n")
    if broken:
        sys.exit(f"The fault run on {name} failed in {len(broken):,} places.")
    if not plan.keep:
        shutil.rmtree(folder)


def trial(setup: Setup, receiver: Receiver, plan: Plan) -> tuple[dict[str, str], list[str]]:
    source_key, ledger = setup.site.run("add_source", SOURCE), receiver.ledger
    set_up_django(setup.site.env)
    from benchmarks.faults import records  # it needs Django set up

    keys = [records.add_moderator(f"moderator{number}") for number in range(plan.moderators)]
    receiver.secret = records.subscribe(SOURCE, receiver.url)
    connections.close_all()
    Thread(target=receiver.serve_forever, daemon=True).start()
    faults = setup.faults | {"refuse webhooks": partial(refuse, receiver)}

    with setup.running():
        is_over = Event()
        callers = [Caller(setup.site.url, key, ledger, is_over) for key in (source_key, *keys)]
        storm(plan, faults, write_posts(plan, setup), *callers)
        calm = time.monotonic()
        while not is_over.wait(1) and (setup.missing_roles() or not records.has_caught_up(ledger)):
            continue
        caught_up = time.monotonic() - calm
        broken = [f"The role {role} is not running." for role in setup.missing_roles()]
    receiver.shutdown()
    return {
        "Posts acknowledged": f"{len(ledger.posts):,}",
        "Of them, queued unscored": f"{records.unscored():,}",
        "Decisions acknowledged": f"{len(ledger.decisions):,}",
        "Webhooks received, with repeats": f"{len(ledger.webhooks):,}",
        "Requests answered": f"{len(ledger.waits):,}",
        "Requests retried": tally(ledger.retries),
        "Faults dealt": tally(ledger.faults),
        "Longest wait for an answer": f"{max(ledger.waits, default=0):.0f} s",
        "Longest from post to prediction": f"{records.longest_to_prediction():.0f} s",
        "Longest from decision to webhook": f"{records.longest_to_webhook(ledger):.0f} s",
        "Catching up afterwards": f"{caught_up:.0f} s",
    }, broken + records.broken_promises(ledger)


def storm(
    plan: Plan, faults: Faults, posts: Sequence[tuple[str, str]], platform: Caller, *people: Caller
) -> None:
    """Each fault falls amid its own share of the posts, however slow the machine is."""
    random, shift_ends = Random(plan.seed), Event()
    rounds = max(1, round(plan.seconds / SECONDS_A_FAULT / len(faults)))
    order = [name for _ in range(rounds) for name in random.sample(list(faults), len(faults))]
    seconds = plan.seconds / len(order)
    with ThreadPoolExecutor(len(people) + len(order)) as pool:
        try:
            shifts = [pool.submit(moderate, p, Random(random.random()), shift_ends) for p in people]
            sendings = []
            for number, name in enumerate(order):
                ends = time.monotonic() + seconds
                sendings.append(
                    pool.submit(send, platform, dict(posts[number :: len(order)]), seconds)
                )
                time.sleep(random.uniform(0.1, 0.5) * seconds)
                faults[name]()
                platform.ledger.faults.append(name)
                time.sleep(max(0, ends - time.monotonic()))
        except BaseException:
            platform.is_over.set()
            shift_ends.set()
            raise
        limit = Timer(plan.patience, platform.is_over.set)
        limit.daemon = True
        limit.start()
        try:
            for sending in sendings:
                sending.result()
        finally:
            shift_ends.set()
        for shift in shifts:
            shift.result()


def write_posts(plan: Plan, setup: Setup) -> list[tuple[str, str]]:
    """Ids and texts. The poison comes first, since it takes three leases to give one up."""
    lines = (files("moderation.intake") / "samples.jsonl").read_text("utf-8").splitlines()
    samples, random = [json.loads(line)["text"] for line in lines], Random(plan.seed)
    # A stalled lease can be taken over only by a second worker.
    has_two = sum("scoring" in machine.roles for machine in setup.machines) > 1
    texts = [KILLS, RAISES, *[STALLS] * has_two]
    texts += [f"{random.choice(samples)} {number}" for number in range(len(texts), plan.posts)]
    return [(str(number), text) for number, text in enumerate(texts)]


def refuse(receiver: Receiver) -> None:
    receiver.is_refusing = True
    time.sleep(OUTAGE_SECONDS)
    receiver.is_refusing = False


def tally(names: Sequence[str]) -> str:
    counts = ", ".join(f"{name} {count:,}" for name, count in sorted(Counter(names).items()))
    return f"{len(names):,}: {counts}" if names else "0"
