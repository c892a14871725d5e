import re
import time
from dataclasses import replace

import phonenumbers
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.formats.record import Record
from annotations.label import Label, Span
from annotations.offsets import check_spans
from annotations.privacy.details import find_details
from annotations.privacy.pseudonyms import pseudonymise
from annotations.privacy.redaction import Redactor
from tests.exports import marked, marking, with_spans
from tests.helpers import awkward_text

REGIONS = "TR CY SY LB JO IQ PS EG SA AE KW QA BH OM YE MA DZ TN LY SD DE FR GB US"
ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


def record(text, **fields):
    return Record(text=text, language="en", split="train", **fields)


def redacted(text):
    return Redactor().redact(record(text)).text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT @ali_42: selam", "RT @user: selam"),
        ("RT@ali @ayşe.yılmaz'ın @a@b", "RT@user @user'ın @user"),
        ("مرحبا@ali و @محمد_علي، ＠veli", "مرحبا@user و @user، @user"),
        ("@ali@mastodon.social yazdı.@veli.Sen sus", "@user yazdı.@user.Sen sus"),
        ("yaz: ali.veli+x@örnek.com.tr, olur", "yaz: EMAIL, olur"),
        ("(ali@example.org). ...b@example.org", "(EMAIL). ...EMAIL"),
        ("bak (https://example.org/a?b=1&c=@d), WWW.example.org.", "bak (URL), URL."),
        ("t.me/ali, instagram.com/ali ve example.com.tr", "URL, URL ve URL"),
        ("bak...example.org/ali انظرexample.org/ali", "bak...URL انظرURL"),
        ("ara 0532 123 45 67 ya da (0212) 555-12-34.", "ara PHONE ya da PHONE."),
        ("tel:+90 (532) 123 45 67, 532 123 45 67, 5321234567", "tel:PHONE, PHONE, PHONE"),
        ("Instagram.Com/ali Facebook.COM/ali 212 555 1000", "URL URL PHONE"),
        ("0 5 3 2 1 2 3 4 5 6 7", "PHONE"),
        ("اتصل ٠٥٠١٢٣٤٥٦٧ أو ۰۹۱۲\u200e ۳۴۵ ۶۷۸۹", "اتصل PHONE أو PHONE"),
        ("12.05.2023 14:30 0532 123 45 67", "12.05.2023 14:30 PHONE"),
        ("wa.me/905321234567 ve 05321234567@example.org", "URL ve EMAIL"),
    ],
)
def test_details_are_replaced(text, expected):
    assert redacted(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "s@lak b@stard, meet @ 5",
        "awww.that is sad, geldi.ama gitti ve/veya",
        "12.05.2023 14:30, 2023-05-12, ١٢/٠٥/١٤٤٥",
        "1915-1923 ve 1914 1915 1916",
        "3.500.000 mülteci, 10 000 000 TL, 1,000,000,000, 10.000-20.000, 5000000000",
        "1 2 3 4 5 6 7 8 9 10, 3.14159265, 0.123456789, 555555555555",
        "@user URL EMAIL PHONE",
    ],
)
def test_wording_that_only_looks_like_a_detail_stays(text):
    assert redacted(text) == text


@pytest.mark.parametrize("region", REGIONS.split())
def test_a_countrys_mobile_numbers_are_found_however_they_are_written(region):
    number = phonenumbers.example_number_for_type(region, phonenumbers.PhoneNumberType.MOBILE)
    styles = phonenumbers.PhoneNumberFormat
    for style in (styles.E164, styles.INTERNATIONAL, styles.NATIONAL):
        written = phonenumbers.format_number(number, style)
        for each in (written, written.translate(ARABIC_DIGITS), written.replace(" ", "")):
            assert redacted(f"call {each} now") == "call PHONE now", each


def test_spans_move_in_the_label_and_in_the_prediction():
    text = "@someone_long 🚀 salak https://example.org/x\r\nكلب ٠٥٠١٢٣٤٥٦٧ git"
    label = Label.from_json(marking(text, "salak", "كلب ٠٥٠", "git"))
    prediction = marking(text, "long 🚀", "git") | {"scores": {"hate": 0.1}}
    prediction["spans"][0]["score"] = 0.7
    row = Redactor().redact(record(text, label=label, prediction=prediction)).row
    assert row["text"] == "@user 🚀 salak URL\r\nكلب PHONE git"
    assert marked(row["text"], row["spans"]) == ["salak", "كلب PHONE", "git"]
    assert marked(row["text"], row["prediction"]["spans"]) == ["@user 🚀", "git"]
    assert (row["prediction"]["spans"][0]["score"], row["prediction"]["scores"]) == (
        0.7,
        {"hate": 0.1},
    )


def test_spans_inside_one_detail_do_not_come_to_overlap():
    text, redactor = "@aptal_salak_mal herif", Redactor()
    label = Label.from_json(marking(text, "aptal", "salak", "mal herif"))
    row = redactor.redact(record(text, label=label)).row
    assert (marked(row["text"], row["spans"]), redactor.merged_spans) == (["@user", " herif"], 1)


DETAILS = st.sampled_from(["@ali_42", " a@example.org", "http://example.org/ü", "٠٥٠١٢٣٤٥٦٧", " "])


@given(with_spans(st.lists(awkward_text | DETAILS, max_size=8).map("".join)))
def test_spans_stay_valid_and_those_clear_of_details_keep_their_words(case):
    text, spans = case
    result = Redactor().redact(record(text, label=Label(spans=spans)))
    check_spans(result.text, result.label.spans)
    details = find_details(text)
    clear = [s for s in spans if all(s.end < d.start or d.end < s.start for d in details)]
    kept = iter((result.text[s.start : s.end], s.category) for s in result.label.spans)
    assert all((text[s.start : s.end], s.category) in kept for s in clear)
    assert "example.org" not in result.text
    # Joined to digits before it, the number is another one, and may be an amount.
    assert "٠٥٠١٢٣٤٥٦٧" not in result.text or re.search(r"\d\.?٠٥٠١٢٣٤٥٦٧", text)


@pytest.mark.parametrize(
    "piece",
    ["a", "a.", "a-.", "@", "a@", "@a ", "@a.", "1", "1 ", "1.", "1-", "(", "www.", ".", "1:"],
)
def test_redaction_takes_linear_time(piece):
    def seconds(length):
        text = "@ali x.y a@" + piece * (length // len(piece))
        spans = tuple(Span(start, start + 2, "insult") for start in range(0, len(text) - 2, 20))
        began = time.process_time()
        Redactor().redact(record(text, label=Label(spans=spans)))
        return time.process_time() - began

    # Any of three, since a garbage collection can fall in one.
    assert any(seconds(160_000) < 20 * seconds(20_000) + 0.2 for _ in range(3))


def test_pseudonyms_follow_the_key_and_the_source():
    real = record("a", id="1", author="ali", labeller="ali", origin="forum")

    def names(key=b"one", **changes):
        named = pseudonymise(replace(real, **changes), key)
        return named.id, named.author, named.labeller

    def same(**changes):
        return [a == b for a, b in zip(names(), names(**changes), strict=True)]

    assert len({name.split("-")[1] for name in names()}) == 3
    assert same(text="edited") == [True, True, True]
    assert same(key=b"two") == [False, False, False]
    assert same(origin="news") == same(collection="forum") == [False, False, True]
    assert names(method="imported")[0] != names(method="imported", text="b")[0]
    assert names(author=None)[1] is None
