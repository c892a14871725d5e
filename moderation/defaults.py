"""What every site has from its first start."""

from dataclasses import asdict

from annotations.models import Term
from annotations.taxonomy import DEFAULT_TAXONOMY
from inference.versions import install_starter
from moderation.models import Queue

DESCRIPTIONS = {
    "exclusion": "Denies a group its place or rights, or wants it kept out or sent away.",
    "generalization": "Pins a trait, a crime or a plot on a whole group.",
    "symbolization": "Uses an identity itself as the insult.",
    "insult": "Swears at, slurs, defames or dehumanises.",
    "threat": "Calls for, wishes or celebrates violence or harm.",
    "ethnicity": "Also race, nationality and migration.",
    "refugees": "Also migrants.",
}
NAMES = {"lgbti": "LGBTI"}


def install_defaults() -> None:
    if not Term.objects.exists():
        Term.objects.bulk_create(
            Term(
                kind=kind,
                key=key,
                name=NAMES.get(key, key.replace("_", " ").capitalize()),
                description=DESCRIPTIONS.get(key, ""),
            )
            for kind, keys in asdict(DEFAULT_TAXONOMY).items()
            for key in keys
        )
    Queue.objects.get_or_create(is_default=True, defaults={"name": "All posts"})
    install_starter()
