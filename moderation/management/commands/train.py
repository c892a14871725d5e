from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import transaction
from tqdm import tqdm

from annotations.language import LANGUAGES
from moderation.management.base import SiteCommand
from moderation.management.datasets import add_dataset_arguments, named_dataset
from moderation.management.promoting import add_promotion_flags, promote_and_report, report
from moderation.models import Run
from moderation.training.leases import clear_workshop, lease_run, supervise
from moderation.training.runs import cancel_run, request_run


class Command(SiteCommand):
    help = "Train a candidate from the labels, and compare it with the live model."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_dataset_arguments(parser, default="the labels are frozen now")
        parser.add_argument(
            "--language",
            dest="languages",
            action="append",
            choices=LANGUAGES,
            help="one that the version is to serve; by default, those with labels",
        )
        parser.add_argument(
            "--encoder",
            default="",
            metavar="NAME_OR_FOLDER",
            help="start from this Hugging Face encoder, and not from the live model",
        )
        parser.add_argument("--effort", type=float, default=1, help="multiplies the steps")
        parser.add_argument("--resume", action="store_true", help="go on with a run that crashed")
        parser.add_argument("--promote", action="store_true", help="go live if the gate allows")
        add_promotion_flags(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        run = _resumed() if options["resume"] else _started(options)
        try:
            with tqdm(unit=" steps", mininterval=1, disable=None) as bar:
                supervise(run, lambda current: _draw(bar, current))
        except KeyboardInterrupt:
            cancel_run(run, by=None)
            clear_workshop()
        run.refresh_from_db()
        if run.state != Run.State.FINISHED:
            raise CommandError(f"Run {run.pk}: {run.state}. {run.error}".strip())
        self.stdout.write(report(run))
        if options["promote"]:
            self.stdout.write(promote_and_report(run, options))


@transaction.atomic
def _started(options: dict[str, Any]) -> Run:
    """Leased in the same transaction, so that the site's own worker never sees it waiting."""
    if Run.objects.filter(is_active=True).exists():
        raise CommandError("A run is under way. If it crashed, go on with it by --resume.")
    folder = Path(options["encoder"]).expanduser()
    request_run(
        by=None,
        dataset=named_dataset(options["dataset"], options["dataset_version"]),
        languages=options["languages"] or (),
        encoder=str(folder.resolve())
        if options["encoder"] and folder.is_dir()
        else options["encoder"],
        effort=options["effort"],
    )
    return _resumed()


def _resumed() -> Run:
    if run := lease_run():
        return run
    if Run.objects.filter(is_active=True).exists():
        raise CommandError("Something is working on the run, or was within the last 30 seconds.")
    raise CommandError("No run is waiting to go on.")


def _draw(bar: tqdm[Any], run: Run) -> None:
    bar.total = run.steps or None
    bar.set_description(run.get_state_display(), refresh=False)
    bar.update(run.step - bar.n)
