"""Do corrections help? A model is built without one corpus, which then arrives as posts.

On a scratch site, a simulated moderator gives each post the corpus's verdict, and `hakem train`
learns from the first few hundred decisions, then from more. Figures are from test splits.
"""

import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

from annotations.label import Label
from annotations.rows import Row
from benchmarks.scratch import scratch_environment, set_up_django
from inference.bundled import FOLDER
from inference.evaluation.measures import Pair, scheme
from inference.loading import load_scorer
from inference.spec import SPEC_FILE, STARTER_ENCODER
from inference.training.corpora import read_corpora
from inference.training.loop import Schedule
from inference.training.starter import Recipe, build_starter

SIZES = (300, 750, 1500)
ORDERS = ("random", "uncertainty")
# A twelfth of the starter's steps.
BASE = Recipe(STARTER_ENCODER, (Schedule(900, 2048, 1e-4),))
WATCHED = ("offenseval_tr", "mayda_v2", "hatexplain", "davidson", "osact5", "lhsab")

Corpora = Mapping[str, Sequence[Row]]


def build_base(corpora: Path, without: str, out: Path) -> None:
    with TemporaryDirectory() as rest:
        for path in corpora.resolve().glob("*.jsonl*"):
            if path.name.split(".")[0] != without:
                Path(rest, path.name).symlink_to(path)
        build_starter([Path(rest), FOLDER], out, BASE)


def measure(model: Path, cache: Path, corpora: Corpora) -> dict[str, float]:
    """Each corpus's macro-F1: the mean of hate and offensive, where it has both."""
    scorer, figures = load_scorer(model, cache), {}
    for name, rows in corpora.items():
        pairs = list(map(Pair, rows, scorer.score([row.text for row in rows]), strict=True))
        heads = filter(None, (scheme(pairs, flag) for flag in ("hate", "offensive")))
        figures[name] = fmean(head["macro_f1"]["value"] for head in heads)
    return figures


def moderate(base: Path, rows: Sequence[Row], order: str) -> None:
    """Freezes a dataset at each size."""
    from annotations.language import LANGUAGES
    from inference.storage import store_version
    from inference.versions import deploy
    from moderation.datasets.filters import Filters
    from moderation.datasets.freezing import freeze
    from moderation.intake.receive import Incoming, receive
    from moderation.models import Queue, Source, User
    from moderation.review.answers import Answer
    from moderation.review.decisions import decide
    from moderation.review.leases import lease_next
    from moderation.review.order import Desk
    from moderation.scoring.work import score_waiting

    deploy(store_version(base, "base"), LANGUAGES)
    Queue.objects.update(order=Queue.Order.UNCERTAINTY)
    source, desk = Source.objects.create(name="site"), Desk(User.objects.create(username="team"))
    waiting = list(enumerate(rows))
    Random(0).shuffle(waiting)
    for before, size in zip((0, *SIZES), SIZES, strict=False):
        # In random order, only as many posts arrive as will be read.
        arriving = (
            waiting[before:size] if order == "random" else waiting[: len(rows) * (not before)]
        )
        receive(
            source, [Incoming(str(n), row.text, language=row.language or "") for n, row in arriving]
        )
        score_waiting()
        for _ in range(before, size):
            review = lease_next(desk)
            assert review
            true = rows[int(review.task.revision.post.external_id)].label
            shown = Label.from_json(review.prediction.value) if review.prediction else Label()
            is_right = shown.verdict == true.verdict
            decide(review, Answer(shown if is_right else Label(true.hate, true.offensive)))
        freeze(str(size), Filters(), by=None)


def follow_curve(corpora: Path, without: str, work: Path, order: str) -> None:
    with TemporaryDirectory() as folder:
        set_up_django(scratch_environment(Path(folder), HAKEM_CACHE_DIR=str(work / "cache")))
        from inference.storage import folder_of
        from moderation.models import Run
        from moderation.training.promotion import objections

        moderate(work / f"without-{without}", read_corpora([corpora], "train")[without], order)
        for size in SIZES:
            started = time.monotonic()
            command = [sys.executable, "-m", "django", "train", "--dataset", str(size)]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            seconds, run = time.monotonic() - started, Run.objects.latest("id")
            assert run.version
            tests = test_splits(corpora, without, with_others=size == SIZES[-1])
            figures = measure(folder_of(run.version), work / "cache", tests)
            gate = " ".join(objections(run)) or "Passes the gate."
            show(f"{order}, {size} labels, {seconds:.0f} s. {gate}", figures)


def test_splits(corpora: Path, without: str, with_others: bool) -> Corpora:
    tests = read_corpora([corpora], "test")
    return {name: tests[name] for name in (without, *WATCHED * with_others)}


def show(title: str, figures: Mapping[str, float]) -> None:
    print(title, *(f"\n  {name} {value:.3f}" for name, value in figures.items()), flush=True)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of labelled JSON Lines files")
    parser.add_argument("--without", default="thsab", help="one whose rows all have a verdict")
    parser.add_argument("--work", type=Path, required=True, help="keeps the base model")
    given = parser.parse_args()
    base = given.work / f"without-{given.without}"
    if not (base / SPEC_FILE).exists():
        build_base(given.corpora, given.without, base)
    show(
        "before",
        measure(base, given.work / "cache", test_splits(given.corpora, given.without, True)),
    )
    for each in ORDERS:
        # Django's settings are read once, so each site needs a process of its own.
        arguments = (given.corpora, given.without, given.work, each)
        site = get_context("spawn").Process(target=follow_curve, args=arguments)
        site.start()
        site.join()
