"""The names and guidance that a new site starts with. Admins may reword the terms."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

VERDICT_NAMES = {
    "none": pgettext_lazy("verdict", "None"),
    "offensive": _("Offensive"),
    "hate": _("Hate"),
}
# Of labels that leave one of the two flags unknown, or both.
PARTIAL_NAMES = {
    "offensive_or_hate": _("Offensive or hate"),
    "not_hate": _("Not hate, perhaps offensive"),
    "unknown": _("Unknown"),
}
LANGUAGE_NAMES = {
    "tr": _("Turkish"),
    "ar": _("Arabic"),
    "en": _("English"),
    "mixed": _("Mixed languages"),
    "other": _("Another language"),
}
METHOD_NAMES = {
    "accepted": _("Accepted"),
    "corrected": _("Corrected"),
    "blind": _("Without the model"),
    "majority": _("By majority"),
    "adjudicated": _("Adjudicated"),
    "audited": _("By audit"),
    "appealed": _("On appeal"),
    "bulk": _("Decided in bulk"),
}
KIND_NAMES = {"categories": _("Categories"), "targets": _("Targets"), "groups": _("Groups")}

TERM_NAMES = {
    "exclusion": _("Exclusion"),
    "generalization": _("Generalization"),
    "symbolization": _("Symbolization"),
    "insult": _("Insult"),
    "threat": _("Threat"),
    "ethnicity": _("Ethnicity"),
    "religion": _("Religion"),
    "gender": _("Gender"),
    "sexual_orientation": _("Sexual orientation"),
    "disability": _("Disability"),
    "social_class": _("Social class"),
    "ideology": _("Ideology"),
    "refugees": _("Refugees"),
    "armenians": _("Armenians"),
    "greeks": _("Greeks"),
    "kurds": _("Kurds"),
    "arabs": _("Arabs"),
    "turks": _("Turks"),
    "iranians": _("Iranians"),
    "roma": _("Roma"),
    "black_people": _("Black people"),
    "jews": _("Jews"),
    "muslims": _("Muslims"),
    "christians": _("Christians"),
    "alevis": _("Alevis"),
    "shia": _("Shia"),
    "atheists": _("Atheists"),
    "women": _("Women"),
    "lgbti": _("LGBTI"),
}
TERM_DESCRIPTIONS = {
    "exclusion": _("Denies a group its place or rights, or wants it kept out or sent away."),
    "generalization": _("Pins a trait, a crime or a plot on a whole group."),
    "symbolization": _("Uses an identity itself as the insult."),
    "insult": _("Swears at, slurs, defames or dehumanises."),
    "threat": _("Calls for, wishes or celebrates violence or harm."),
    "ethnicity": _("Also race, nationality and migration."),
    "ideology": _("Followers as a group, not a party or a government."),
    "refugees": _("Also migrants."),
}
