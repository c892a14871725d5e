"""What the values of a label column mean."""

from collections.abc import Collection, Iterable, Mapping

from annotations.label import TERM_FIELDS, VERDICT_FLAGS
from annotations.reading.errors import ReadError, gettext_noop
from annotations.reading.names import FLAG_FIELDS, plain

Terms = Mapping[str, Collection[str]]

UNKNOWN = "unknown"
# As hate and offensive. Many corpora ask only one of the two questions.
FLAGS: dict[str, tuple[bool | None, bool | None]] = {
    **VERDICT_FLAGS,
    "offensive_or_hate": (None, True),
    "not_hate": (False, None),
    UNKNOWN: (None, None),
}
YES_OR_NO = {"hate": ("hate", "not_hate"), "offensive": ("offensive_or_hate", "none")}


def _by_word(words: Mapping[str, str]) -> dict[str, str]:
    return {plain(word): key for key, each in words.items() for word in (key, *each.split())}


_NOT_OFFENSIVE = "not not_off not_offensive non_offensive inoffensive"
_VERDICT_WORDS = _by_word(
    {
        "none": f"{_NOT_OFFENSIVE} normal neither neutral clean hiçbiri nötr temiz عادي سليم محايد",
        "offensive": "abusive offensive_language saldırgan مسيء",
        "hate": "hs hateful hate_speech nefret nefret_söylemi كراهية خطاب_كراهية",
        "offensive_or_hate": "off",
        "not_hate": "not_hs no_hate non_hate non_hateful not_hateful",
        UNKNOWN: "unsure undecided null nan n/a",
    }
)
_TERM_WORDS = _by_word(
    {
        "generalization": "generalisation",
        "symbolization": "symbolisation",
        "ethnicity": "race etnik",
        "religion": "dini",
        "gender": "cinsiyetçi",
        "ideology": "ideolojik siyasi",
        UNKNOWN: "",
    }
)
TRUTH = {
    word: answer == "true"
    for word, answer in _by_word(
        {"true": "1 yes y t doğru evet نعم", "false": "0 no n f yanlış hayır لا"}
    ).items()
}


def value_key(value: str) -> str:
    """Numbers keep their signs and points: -1 is not 1."""
    return plain(value) if any(map(str.isalpha, value)) else value.strip().removesuffix(".0")


def is_verdict_word(value: str) -> bool:
    return value_key(value) in _VERDICT_WORDS


class Meanings:
    """Without `terms`, any name passes as a term."""

    def __init__(
        self, stated: Mapping[str, str], verdicts: Iterable[str], terms: Terms | None
    ) -> None:
        self.terms = terms
        self.keys = {plain(key): key for keys in (terms or {}).values() for key in keys}
        self.stated: dict[tuple[str, str], str] = {}
        for name, meaning in stated.items():
            self._check(meaning)
            field, _, value = name.partition(":")
            if field not in (*FLAG_FIELDS, *TERM_FIELDS) or not value:
                field, value = "", name
            self.stated[field, value_key(value)] = meaning
        # Set against "not offensive" alone, "offensive" takes in hate as well.
        words = set(map(value_key, verdicts))
        self.is_yes_or_no = not any(_VERDICT_WORDS.get(word) == "hate" for word in words) and any(
            plain(word) in words for word in _NOT_OFFENSIVE.split()
        )

    def of(self, field: str, value: str) -> str | None:
        """A key of FLAGS or of a term, by the field. None if the value has no meaning."""
        key = value_key(value)
        stated = self.stated.get((field, key)) or self.stated.get(("", key))
        if field in TERM_FIELDS:
            return self._term(field, stated or value)
        if stated in FLAGS:
            return stated
        if field in YES_OR_NO and key in TRUTH:
            return YES_OR_NO[field][not TRUTH[key]]
        meaning = _VERDICT_WORDS.get(key)
        if meaning == "offensive" and (field == "offensive" or self.is_yes_or_no):
            return "offensive_or_hate"
        return meaning

    def kind_of(self, field: str, key: str) -> str:
        """Files often list a group, such as refugees, among the targets."""
        is_group = self.terms and key not in self.terms[field] and key in self.terms["groups"]
        return "groups" if is_group and field == "targets" else field

    def _term(self, field: str, value: str) -> str | None:
        if self.terms is not None and value in self.terms[field]:
            return value
        key = self.keys.get(plain(value)) or _TERM_WORDS.get(plain(value), value)
        if self.terms is None or key == UNKNOWN or key in self.terms[self.kind_of(field, key)]:
            return key
        return None

    def _check(self, meaning: str) -> None:
        if self.terms is not None and meaning not in FLAGS and plain(meaning) not in self.keys:
            message = gettext_noop("%(name)s is neither a term nor one of: %(choices)s.")
            raise ReadError(message, "meanings", list(FLAGS), name=meaning)
