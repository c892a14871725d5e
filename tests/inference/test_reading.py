from itertools import pairwise

import pytest
from hypothesis import given

from inference.reader import WINDOW_TOKENS, count_tokens, windows
from inference.spec import STARTER, load_reader
from inference.words import find_words, split_words
from tests.helpers import awkward_text

READER = load_reader(STARTER)


def test_words():
    text = "@ali don't!!! #git_buradan https://a.example/b?c f*ck 👨\u200d👩\u200d👧 s a l a k"
    assert split_words(text) == [
        "@ali",
        "don't",
        "!!!",
        "#git_buradan",
        "https://a.example/b?c",
        "f*ck",
        "👨\u200d👩\u200d👧",
        "s a l a k",
    ]


@pytest.mark.parametrize(
    ("disguised", "plain"),
    [
        ("saaaalak", "salak"),
        ("s a l a k", "salak"),
        ("s.a.l.a.k", "salak"),
        ("h4te", "hate"),
        ("stup\u200bid", "stupid"),
        ("stu\u0440id", "stupid"),
        ("ＳＴＵＰＩＤ", "stupid"),
        ("SIK SIK GELİR", "sık sık gelir"),
        ("I LIKE Erdoğan", "i like erdoğan"),
        ("ko\u0308tu\u0308", "kötü"),
        ("كَلْبٌ", "كلب"),
        ("كـــلب", "كلب"),
    ],
)
def test_a_disguised_word_reads_as_the_plain_one(disguised, plain):
    assert READER.read(split_words(disguised)) == READER.read(split_words(plain))


def test_dotless_i_and_emoji_are_kept():
    assert READER.read(["sık"]) != READER.read(["sik"])
    assert READER.read(["🐷"]) != READER.read(["🙂"])


@given(awkward_text)
def test_words_lie_apart_and_miss_no_letter(text):
    words = find_words(text)
    assert all(left[1] <= right[0] for left, right in pairwise(words))
    covered = {at for start, end in words for at in range(start, end)}
    assert all(
        at in covered for at, letter in enumerate(text) if letter.isascii() and letter.isalpha()
    )
    assert all(word.tokens for word in READER.read(split_words(text)))


@pytest.mark.parametrize("text", ["kelimeler " * 900, "qzx" * 9000], ids=["words", "no spaces"])
def test_windows_overlap_and_reach_the_end(text):
    words = READER.read(split_words(text))
    cuts = windows(words)
    assert (cuts[0].start, cuts[-1].stop) == (0, len(words))
    assert all(left.start < right.start < left.stop for left, right in pairwise(cuts))
    assert max(count_tokens(words[cut]) for cut in cuts) <= WINDOW_TOKENS
