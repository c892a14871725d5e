import pytest

from inference.identities import find_mentions
from inference.words import split_words


@pytest.mark.parametrize(
    ("text", "language", "groups"),
    [
        ("kadınlara bak", "tr", ["women"]),
        ("KADINLARA BAK", "tr", ["women"]),
        ("SIĞINMACILAR ve İRANLILAR", "tr", ["refugees", "iranians"]),
        ("#suriyeliler", "tr", ["refugees"]),
        ("وَالْيَهُودُ والعـــرب", "ar", ["jews", "arabs"]),
        ("MUS\u200bLIMS", "en", ["muslims"]),
        ("kurt ve kurtlar", "tr", []),
    ],
)
def test_an_identity_is_found_however_it_is_typed(text, language, groups):
    mentions = find_mentions(split_words(text), language)
    assert [group for each in mentions for group in each.identity.groups] == groups
