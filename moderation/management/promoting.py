"""What the commands that promote a candidate share."""

from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from inference.evaluation.comparison import FIGURES, Contrast
from moderation.models import Run
from moderation.training.promotion import objections, promote


def add_promotion_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--override", default="", metavar="REASON", help="promote even if the gate refuses"
    )
    parser.add_argument(
        "--keep-thresholds",
        action="store_true",
        help="let the automatic thresholds act on the new version; otherwise they go idle",
    )


def promote_and_report(run: Run, options: dict[str, Any]) -> str:
    try:
        promote(
            run, by=None, reason=options["override"], keep_thresholds=options["keep_thresholds"]
        )
    except ValidationError as error:
        raise CommandError(f"Not promoted. {' '.join(error.messages)}") from error
    return f"{run.version} is live for {', '.join(run.languages)}."


def report(run: Run) -> str:
    comparison = run.comparison or {}
    sections = {"all": comparison["heads"], **comparison["languages"]}
    sections |= {f"{name} check": heads for name, heads in comparison["bundled"].items()}
    rows = [
        _row(f"{section}: {head}", heads[head])
        for section, heads in sections.items()
        for head in (("overall",) if section.endswith("check") else FIGURES)
        if head in heads
    ]
    header = f"{'':22}{'posts':>6}{'live':>8}{'candidate':>11}{'gain':>8}  95% interval"
    refused = " ".join(objections(run))
    verdict = f"The gate refuses it. {refused}" if refused else "It passes the gate."
    return "\n".join([f"Run {run.pk} trained {run.version}.", "", header, *rows, "", verdict])


def _row(name: str, contrast: Contrast) -> str:
    live, new, gain = contrast["live"], contrast["candidate"], contrast["gain"]
    figures = f"{contrast['posts']:6}{live['value']:8.3f}{new['value']:11.3f}{gain['value']:+8.3f}"
    return f"{name:22}{figures}  {gain['low']:+.3f} to {gain['high']:+.3f}"
