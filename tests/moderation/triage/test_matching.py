import pytest
from hypothesis import given

from moderation.models import WatchTerm
from moderation.watch.matching import Watchlist
from tests.helpers import awkward_text


def matched(phrase, text, language, **options):
    matches = Watchlist([WatchTerm(pk=1, phrase=phrase, **options)]).find(text, language)
    return [text[start:end] for start, end, _ in matches]


@pytest.mark.parametrize(
    ("phrase", "language", "forms"),
    [
        ("ırkçı", "tr", "IRKÇI Irkçılar ırkçıların ırkçıyım irkci IRKCI ırkçılık"),
        ("IRKÇI", "tr", "ırkçı"),
        ("it", "tr", "İT itler itlerdir itsin İt'e"),
        (
            "köpek",
            "tr",
            "köpeği KÖPEKLERİN köpeksiniz köpeğine kopekler k.ö.p.e.k ko\u0308pek #köpek",
        ),
        ("pislik", "tr", "PİSLİK PISLIK p1sl1k pisliiik pis\u200blik p.i.s.l.i.k"),
        ("zorp", "en", "ZORPS zorp's zorplar #zorp_army"),
        ("zombie", "en", "zombies"),
        ("bully", "en", "bullies"),
        ("كلب", "ar", "الكلب والكلب بالكلب للكلب كَلْبٌ كـلـب كلبهم ياكلب كلباً عالكلب کلب وكلبين"),
        ("الأوغاد", "ar", "اوغاد أوغاد وللأوغاد"),
        ("حشرة", "ar", "حشره حشرات الحشرات حشرتكم"),
        ("🐷", "en", "🐷 🐷🐷🐷"),
    ],
)
def test_a_term_matches_its_forms(phrase, language, forms):
    for form in forms.split():
        assert matched(phrase, f"- {form}, 🚀", language) == [form]


@pytest.mark.parametrize(
    ("phrase", "language", "text"),
    [
        ("sik", "tr", "sık sık gelir"),
        ("sik", "tr", "SIK SIK GELİR"),
        ("sik", "tr", "eski sikke, siklet ve eksik"),
        ("kürt", "tr", "kürtaj"),
        ("köpek", "tr", "köpekbalığı"),
        ("it", "tr", "itiraz ithal kilit"),
        ("göt", "en", "I got it"),
        ("siktim", "tr", "sıktım, SIKTIM GİTTİ"),
        ("url", "en", "https://a.example"),
        ("ألماني", "ar", "ماني"),
        ("rat", "en", "rate rates grateful pirate"),
        ("zorp", "en", "@zorp https://zorp.example"),
        ("حمار", "ar", "احمرار استعمار"),
        ("كلب", "ar", "كلبش مكلب"),
    ],
)
def test_an_innocent_word_does_not_match(phrase, language, text):
    assert matched(phrase, text, language) == []


def test_a_phrase_matches_its_words_in_a_row():
    text = "🚀 Çöl  farelerini, çöl ve fare, #çöl_faresi"
    assert matched("çöl fare", text, "tr") == ["Çöl  farelerini", "#çöl_faresi"]


@given(awkward_text)
def test_a_term_is_found_after_any_text(text):
    assert matched("zorp", f"{text} . zorp", "mixed")[-1] == "zorp"


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("şerefsiz", "serefsiz köpekler"),
        ("serefsiz", "şerefsiz köpekler"),
        ("pislik", "PISLIK köpek"),
        ("zionist", "ZIONIST Erdoğan"),
        ("defol", "#SuriyelilerDefolsun"),
        ("köpek", "defolun!köpekler"),
    ],
)
def test_a_term_is_found_in_careless_typing(phrase, text):
    assert len(matched(phrase, text, "tr")) == 1


def test_a_short_term_can_be_held_to_its_form_and_language():
    assert matched("top", "toplum TOP topu", "tr", exact=True) == ["TOP"]
    held = Watchlist([WatchTerm(pk=1, phrase="it", language="tr")])
    assert [len(held.find("it", language)) for language in ("en", "tr")] == [0, 1]
