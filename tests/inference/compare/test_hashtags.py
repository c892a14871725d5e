import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.compare.hashtags import split_hashtags


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("tr", "ülkemde mülteci istemiyorum"),
        ("tr", "ulkemde multeci istemiyorum"),
        ("tr", "ÜLKEMDE MÜLTECİ İSTEMİYORUM"),
        ("tr", "KADINA ŞİDDETE HAYIR"),
        ("tr", "2023 genel seçimleri"),
        ("en", "refugees are welcome here"),
        ("ar", "الحرية للجميع"),
        ("ar", "الحُرّيـة للجميع"),
    ],
)
def test_words_run_together_are_parted(language, words):
    assert split_hashtags("#" + words.replace(" ", ""), language) == words


@pytest.mark.parametrize("language", ["tr", "ar", "en", "mixed", "other", "de"])
def test_a_hashtag_need_not_be_in_the_language_of_its_post(language):
    text = "#stopthewar #savaşahayır #الحريةللجميع"
    assert split_hashtags(text, language) == "stop the war savaşa hayır الحرية للجميع"


@pytest.mark.parametrize(
    ("tag", "words"),
    [
        ("#MülteciİstemiyorumArtık", "Mülteci İstemiyorum Artık"),
        ("#NoWhere", "No Where"),
        ("#USAToday2020", "USA Today 2020"),
        ("#لا_للعنصرية", "لا للعنصرية"),
        ("#one#two", "one two"),
        ("#Türkiye'de", "Türkiye'de"),
    ],
)
def test_the_authors_own_marks_are_followed(tag, words):
    assert split_hashtags(tag, "tr") == words


@pytest.mark.parametrize(
    "word", ["suriyelilerindir", "mültecileştirilenlerden", "kılıçdaroğlu", "papadopulos", "привет"]
)
def test_a_long_word_or_a_name_stays_whole(word):
    assert split_hashtags(f"#{word}", "tr") == word


def test_what_only_looks_like_a_hashtag_is_left_alone():
    text = "f#cking C# #1 &#x27; #️⃣ https://example.com/#readmore"
    assert split_hashtags(text, "en") == text


def test_an_endless_hashtag_takes_little_time():
    split_hashtags("#warm", "en")
    start = time.process_time()
    split_hashtags(f"#{'thecat' * 20_000} #{'1' * 100_000} #{'ab' * 70}", "en")
    assert time.process_time() - start < 2


@given(st.text(st.sampled_from("#_ aeIİıkLş1لاـَ\u0307\u200d😀") | st.characters(), max_size=30))
def test_no_letter_is_lost_or_changed(text):
    unmarked = str.maketrans("", "", "#_ ")
    assert split_hashtags(f"#{text}", "tr").translate(unmarked) == text.translate(unmarked)
