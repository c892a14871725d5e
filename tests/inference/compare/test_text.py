import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.compare.text import prepare

STEPS = ("normalise", "hashtags", "stop_words", "stem")


def prepared(text, language, *steps):
    return prepare(text, language, **{step: step in steps for step in STEPS})


def test_with_every_step_off_a_post_is_only_cut_into_words():
    assert prepared("The Dogs,@ali😡 #GoHome\n42", "en") == "The Dogs , @ali 😡 #GoHome 42"


def test_only_turkish_lowers_to_a_dotless_i():
    assert prepared("IRKÇI İnsan", "tr", "normalise") == "ırkçı insan"
    assert prepared("IRKÇI İnsan", "mixed", "normalise") == "ırkçı insan"
    assert prepared("IDIOT", "en", "normalise") == "idiot"


def test_arabic_spellings_of_a_word_become_one():
    text = "أَحْمَد إلى مدرسـة طويييييل"
    assert prepared(text, "ar", "normalise") == "احمد الي مدرسه طويل"


def test_links_handles_and_numbers_become_placeholders_and_emoji_stay():
    text = "@ali: https://example.com/a 2024 ٢٠٢٤ 3arabi!!! 🐷"
    assert prepared(text, "ar", "normalise", "stem") == "@user url 0 0 3arabi 🐷"


def test_the_words_of_a_hashtag_go_through_the_other_steps():
    assert prepared("#BuMültecilerVeKadınlar", "tr", *STEPS) == "mülteci kadın"


@pytest.mark.parametrize("steps", [["stop_words"], ["stop_words", "normalise"]])
@pytest.mark.parametrize(
    ("text", "language", "kept"),
    [
        ("İÇİN ve kedi", "tr", "kedi"),
        ("إلى الى عَلَى بيت", "ar", "بيت"),
        ("They’re the men", "en", "men"),
    ],
)
def test_stop_words_go_however_they_are_spelt(text, language, kept, steps):
    assert prepared(text, language, *steps) == kept


def test_an_arabic_stem_does_not_depend_on_spelling():
    assert set(prepared("المدرسة المدرسه مَدرسة", "ar", "normalise", "stem").split()) == {"مدرس"}


def test_the_name_of_god_is_not_stemmed():
    assert prepared("الله", "ar", "stem") == "الله"


def test_a_turkish_stem_keeps_the_ending_that_makes_an_insult():
    assert prepared("ŞEREFSİZLER", "tr", "stem") == "şerefsiz"


@pytest.mark.parametrize("language", ["ar", "en", "mixed"])
def test_each_word_of_a_mixed_post_is_read_in_its_own_language(language):
    assert prepared("The dogs في المدرسة barking", language, *STEPS) == "dog مدرس bark"


@given(st.text(), st.sampled_from(["tr", "ar", "en", "other"]), st.sets(st.sampled_from(STEPS)))
def test_any_text_gives_words_with_single_spaces_between(text, language, steps):
    words = prepared(text, language, *steps)
    assert words == " ".join(words.split())
