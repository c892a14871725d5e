"""Put a candidate live if the gate lets it, and take it back."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from inference.evaluation.gate import Refusal, refusals
from inference.models import ModelVersion
from inference.versions import Serving, deploy, serving, withdraw
from moderation.capacity.rulings import thresholds_in_force
from moderation.models import Event, Run, User
from moderation.policy.wording import LANGUAGE_NAMES
from moderation.scoring.rescoring import mark_outdated
from moderation.training.thresholds import bring_back, carry_over
from moderation.triage.controls import hold_controls


def objections(run: Run) -> list[str]:
    """Why the gate refuses this run's candidate."""
    return [_worded(each) for each in refusals(run.comparison)] if run.comparison else []


def is_live(run: Run, versions: Serving) -> bool:
    return all(versions[language].pk == run.version_id for language in run.languages)


def is_outdated(run: Run, versions: Serving) -> bool:
    """Whether its page no longer shows what a promotion would change."""
    shown = {each["ruling"] for each in run.details["thresholds"]}
    is_unseen = any(each.pk not in shown for each in thresholds_in_force(run.languages))
    return is_unseen or any(run.rivals[name] != versions[name].pk for name in run.languages)


@transaction.atomic
def promote(run: Run, *, by: User | None, reason: str = "", keep_thresholds: bool = False) -> None:
    """A reason overrides the gate. Raises ValidationError."""
    hold_controls()
    run.refresh_from_db()
    before = serving()
    if run.state != Run.State.FINISHED or not (run.version and run.comparison):
        raise ValidationError(_("This run has no finished candidate."))
    if is_live(run, before):
        return
    if is_outdated(run, before):
        raise ValidationError(
            _("The live model or a threshold has changed since. Compare again first.")
        )
    if (refused := objections(run)) and not reason.strip():
        raise ValidationError(refused)
    thresholds = thresholds_in_force(run.languages)
    Run.objects.filter(pk=run.pk).update(displaced=[each.pk for each in thresholds])
    deploy(run.version, run.languages)
    details = {"version": run.version.name, "languages": run.languages, "run": run.pk}
    if refused:
        overridden = [" ".join(each).strip() for each in refusals(run.comparison)]
        details |= {"overrode": overridden, "reason": reason.strip()}
    Event.objects.create(kind=Event.Kind.MODEL_DEPLOYED, user=by, details=details)
    if keep_thresholds:
        carry_over(thresholds, serving(), by=by)
    mark_outdated(run.languages)


@transaction.atomic
def roll_back(version: ModelVersion, *, by: User | None) -> Serving:
    """Returns what now serves its languages: nothing, if it was not live or had no forerunner."""
    hold_controls()
    if restored := withdraw(version):
        names = {language: each.name for language, each in restored.items()}
        details = {"version": version.name, "restored": names}
        Event.objects.create(kind=Event.Kind.MODEL_ROLLED_BACK, user=by, details=details)
        bring_back([pk for run in version.runs.all() for pk in run.displaced], restored, by=by)
        mark_outdated(restored)
    return restored


def _worded(refusal: Refusal) -> str:
    messages = {
        "too_few": _("There are fewer than 100 test labels."),
        "no_better": _("The candidate is no better overall."),
        "language_worse": _("%(language)s: clearly worse on the test labels."),
        "check_worse": _("%(language)s: clearly worse on the bundled check."),
    }
    return messages[refusal.reason] % {"language": LANGUAGE_NAMES.get(refusal.language)}
