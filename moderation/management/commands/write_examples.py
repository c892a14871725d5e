import time
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from annotations.models import Term
from inference.bundled import WRITTEN_IN
from inference.language_model.client import LanguageModelError
from moderation.language_model.commissions import MOST_WANTED, cancel, commission, write_some
from moderation.language_model.health import explained
from moderation.language_model.settings import configured_endpoint
from moderation.management.base import SiteCommand
from moderation.models import Commission
from moderation.pages.language_model.forms import CLASS_KINDS

REST_SECONDS = 2


class Command(SiteCommand):
    help = "Have the language model write posts of a rare class, and queue them for people."

    def add_arguments(self, parser: ArgumentParser) -> None:
        which = parser.add_mutually_exclusive_group(required=True).add_argument
        which("--category", metavar="KEY")
        which("--target", metavar="KEY")
        parser.add_argument("--language", choices=WRITTEN_IN, required=True)
        parser.add_argument("--count", type=int, default=20)

    def handle(self, *args: Any, language: str, count: int, **options: Any) -> None:
        kind = CLASS_KINDS[options["category"] is None]
        terms = {term.key: term for term in Term.objects.filter(kind=kind, retired=False)}
        if not (term := terms.get(options["category"] or options["target"])):
            raise CommandError(f"The {kind} are: {', '.join(terms)}.")
        if not 1 <= count <= MOST_WANTED:
            raise CommandError(f"--count must be from 1 to {MOST_WANTED}.")
        job = commission(term, language, count, by=None)
        try:
            _write(job)
        finally:
            # Or the site's worker would carry on with what was interrupted here.
            cancel(job.pk)
            self.stdout.write(f"Model-written posts queued for review: {job.written}")
        if job.state != Commission.State.DONE:
            raise CommandError(explained(job.fault) or "It was cancelled.")


def _write(job: Commission) -> None:
    with tqdm(total=job.wanted, unit=" posts", disable=None, leave=False) as bar:
        while job.state == Commission.State.OPEN and (endpoint := configured_endpoint()):
            try:
                write_some(job, endpoint)
            except LanguageModelError as error:
                if error.is_outage:
                    raise CommandError(error) from error
                time.sleep(REST_SECONDS)
            job.refresh_from_db()
            bar.update(job.written - bar.n)
