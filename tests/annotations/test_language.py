import pytest

from annotations.language import detect_language, direction, language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Bugün hava çok güzel, dışarı çıkalım mı?", "tr"),
        ("bugun hava cok guzel disari cikalim mi", "tr"),
        ("BUGÜN HAVA ÇOK GÜZEL", "tr"),
        ("The weather is lovely today, shall we go out?", "en"),
        ("RT @ali_news https://example.com/a/long/link الجو اليوم حلو كتير", "ar"),
        ("الفيلم كان really amazing وأنصح الجميع يشوفه", "mixed"),
        ("Das Wetter ist heute wirklich schön, gehen wir spazieren?", "other"),
        ("Il fait très beau aujourd'hui, on sort se promener ?", "other"),
        ("امروز هوا خیلی خوب است، بیایید برای پیاده‌روی بیرون برویم", "other"),
        ("Сегодня прекрасная погода", "other"),
        ("今天天气很好", "other"),
        ("😂😂", "other"),
    ],
)
def test_language(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize("tag", ["tr", " TR ", "tr.", "tr_TR", "ｔｒ"])
def test_a_tag_as_people_type_it(tag):
    assert language_of("hello", tag) == "tr"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT @ali 😡 هذا كلام سيء", "rtl"),
        ("واحد one two three", "rtl"),
        ("ok هذا كلام سيء", "rtl"),
        ("he said مرحبا to me", "ltr"),
        ("😂", "ltr"),
    ],
)
def test_direction(text, expected):
    assert direction(text) == expected
