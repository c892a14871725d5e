import pytest

from annotations.reading.errors import ReadError
from tests.files import reader, texts

TURKISH = ["Işık çok güzel", "ALİ’YE küçüğü ver", "Hâlâ öğrenci"]
ARABIC = ["صباح الخير يا جماعة", "أليس كذلك؟", "وApple أيضا"]


def saved(lines, encoding):
    return "\n".join(["text", *lines]).encode(encoding)


@pytest.mark.parametrize(
    ("lines", "encoding"), [(TURKISH, "cp1254"), (ARABIC, "cp1256"), (ARABIC, "utf-16-le")]
)
def test_another_encoding_is_asked_for_and_then_read(lines, encoding):
    with pytest.raises(ReadError) as refusal:
        reader(saved(lines, encoding))
    assert refusal.value.option == "encoding"
    assert texts(saved(lines, encoding), encoding=encoding) == lines


@pytest.mark.parametrize(
    ("lines", "real", "chosen"),
    [
        (TURKISH, "utf-8", "cp1254"),
        (TURKISH, "utf-8-sig", "cp1254"),
        (TURKISH, "utf-8", "utf-16-le"),
        (TURKISH, "utf-16", "cp1254"),
        (TURKISH, "cp1254", "cp1256"),
        (TURKISH, "cp1254", "cp1252"),
        (ARABIC, "utf-8", "cp1256"),
        (ARABIC, "cp1256", "cp1254"),
        (ARABIC, "cp1256", "latin-1"),
        (ARABIC, "utf-8", "hex"),
        (ARABIC, "utf-8", "nothing"),
    ],
)
def test_a_wrong_choice_is_refused(lines, real, chosen):
    with pytest.raises(ReadError) as refusal:
        reader(saved(lines, real), encoding=chosen)
    assert refusal.value.option == "encoding"


def test_one_stray_byte_costs_only_its_row():
    first, second, third = texts(b"id,text\n1,a\n2,b\xfe\n3,c")
    assert (first, third) == ("a", "c")
    assert second.startswith("row 3: text: The text is not in utf-8")


def test_a_utf8_row_in_a_windows_file_is_not_stored_garbled():
    *sound, joined = texts(saved(TURKISH, "cp1254") + "\nçok".encode(), encoding="cp1254")
    assert sound == TURKISH
    assert "not in cp1254" in joined


@pytest.mark.parametrize(
    "cell",
    [
        "çok kötü".encode().decode("cp1254"),
        "صباح الخير".encode().decode("cp1256"),
        "çok kötü".encode("cp1254").decode(errors="replace"),
    ],
)
def test_text_that_a_spreadsheet_garbled_and_saved_is_a_bad_row(cell):
    *sound, garbled = texts(saved([*TURKISH, *ARABIC, cell], "utf-8"))
    assert sound == [*TURKISH, *ARABIC]
    assert "garbled before" in garbled
