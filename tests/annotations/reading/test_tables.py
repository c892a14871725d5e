import gzip
from datetime import UTC, datetime

import pytest

from annotations.reading.errors import ReadError
from tests.files import csv_file, labels, reader, texts, values, xlsx_file

TEXTS = ['a, "b"\nc', "Işık; çok güzel", " bir\r\niki\t"]
IDS = ["1790000000000000123", "007", "3"]
BODY = [list(row) for row in zip(IDS, TEXTS, strict=True)]
ROWS = [["id", "text"], *BODY]
UNTIDY = [
    ["Comments, March"],
    [],
    ["Exported", "today"],
    [" ID ", "Tweet Text"],
    [],
    *BODY,
    ["", ""],
]


@pytest.mark.parametrize(
    "content",
    [
        csv_file(ROWS),
        csv_file(ROWS, delimiter=";"),
        csv_file(ROWS, delimiter="|"),
        csv_file(ROWS, "utf-8-sig", delimiter="\t"),
        csv_file(ROWS, "utf-16", delimiter="\t"),
        b"sep=;\r\n" + csv_file(ROWS, delimiter=";"),
        gzip.compress(csv_file(ROWS)),
        csv_file([["id", "text"], *([*row, ""] for row in BODY)]),
        csv_file([row[::-1] for row in ROWS]),
        csv_file([["KİMLİK", "İçerik"], *BODY]),
        csv_file([["المعرف", "النص"], *BODY]),
        csv_file(UNTIDY, delimiter=";"),
        xlsx_file({"Notes": [["Read me"]], "Data": UNTIDY}),
        xlsx_file({"Data": [[], *([None, *row] for row in ROWS)]}, inline=True),
    ],
    ids=range(14),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    assert (texts(content), values("id", content)) == (TEXTS, IDS)


def test_a_space_after_each_separator_is_not_text_but_a_posts_own_space_is():
    assert texts('id, text\n1, "a, b"\n2, c') == ["a, b", "c"]
    assert texts("id,text\n1, c") == [" c"]


def test_one_column_may_hold_separators():
    assert texts('text\nwell, well\n"a ""b"", c"\nx;y') == ["well, well", 'a "b", c', "x;y"]
    assert texts("one two, three four\nfive six seven") == ["one two, three four", "five six seven"]


def test_a_corpus_without_a_header_or_quoting():
    content = '7\t"bir iki\tNOT\n9\t"üç dört"\tOFF\n4\tbeş "altı" yedi\tNOT\n'
    assert texts(content) == ['"bir iki', '"üç dört"', 'beş "altı" yedi']
    assert values("id", content) == ["7", "9", "4"]
    assert [label.offensive for label in labels(content)] == [False, True, False]


def test_a_post_that_reads_like_a_column_name_is_not_a_header():
    content = "1\tiyi günler\tnone\n2\tyorum\thate\n3\tiyi geceler\tnone"
    assert texts(content) == ["iyi günler", "yorum", "iyi geceler"]


def test_an_open_quote_costs_only_its_row():
    first, second, third = texts('id,text\n1,"open\n2,b\n3,"c"\n')
    assert first.startswith("row 2: A quotation mark")
    assert (second, third) == ("b", "c")


def test_an_unquoted_separator_never_cuts_a_text():
    assert texts("id,text,note\n1,a,\n2,b, c,\n3,d,")[1].startswith("row 3: Cells in the row: 4")


@pytest.mark.parametrize("header", ["id,tweet,comment", "id,text,text", "key,words,more"])
def test_an_unclear_text_column_is_asked_for(header):
    content = f"{header}\n1,a,b"
    with pytest.raises(ReadError, match="Choose the column that holds the text"):
        reader(content)
    assert texts(content, columns={"text": "3"}) == ["b"]


def test_a_stated_column_and_header_row():
    assert texts("Title\nkey;Our Words\n1;a", columns={"text": "our words"}) == ["a"]
    assert texts("text\nb", header_row=0, columns={"text": "1"}) == ["text", "b"]
    with pytest.raises(ReadError, match="columns are: id, text"):
        reader("id,text\n1,a", columns={"text": "body"})


def test_two_sheets_of_posts_are_asked_about():
    content = xlsx_file({"March": [["text"], ["a"]], "April": [["text"], ["b"]]})
    with pytest.raises(ReadError, match="March, April"):
        reader(content)
    assert texts(content, sheet="april") == texts(content, sheet="2") == ["b"]


@pytest.mark.parametrize("inline", [False, True])
def test_a_workbooks_escapes_are_undone_once(inline):
    written = ["a\r\n\x01", "_x000D_", "x005F_", "\ufffe", "=1+1"]
    assert texts(xlsx_file({"A": [["text"], *([text] for text in written)]}, inline)) == written


def test_a_text_that_excel_turned_into_a_date_is_a_bad_row():
    content = xlsx_file({"A": [["text"], [datetime(2024, 1, 2)], [100]]})
    assert texts(content) == ["row 2: text: It is not text.", "100"]


def test_a_rounded_id_is_never_taken():
    sheet = xlsx_file({"A": [["id", "text"], [12, "a"], [1790000000000000123, "b"]]})
    for content in (sheet, "id;text\n12.0;a\n1,79E+18;b"):
        whole, rounded = values("id", content)
        assert whole == "12"
        assert "has rounded this number" in rounded


def test_a_row_number_that_starts_again_is_not_an_id():
    assert values("id", "row ID,text\nRow0,a\nRow1,b") == ["Row0", "Row1"]
    assert values("id", "row ID,text\nRow0,a\nRow0,b") == [None, None]


def test_only_the_listed_formula_guards_are_stripped():
    content = "id,text,escaped\n'-1,'=a,id text\n'2,'=b,\n'3,''c,text"
    assert texts(content) == ["=a", "'=b", "'c"]
    assert values("id", content) == ["-1", "'2", "'3"]


@pytest.mark.parametrize(
    "date",
    [
        "2024-01-31T21:30:00+03:00",
        "2024/01/31 18:30",
        "31.01.2024 18:30",
        "1/31/2024 6:30 PM",
        "31 Jan 2024 18:30",
        "Wed Jan 31 18:30:00 +0000 2024",
        "1706725800000",
        "45322.7708333",
    ],
)
def test_dates(date):
    assert values("created_at", f"text,date\na,{date}") == [
        datetime(2024, 1, 31, 18, 30, tzinfo=UTC)
    ]


def test_the_order_of_day_and_month_is_never_guessed():
    content = "text,date\na,01/02/2024"
    with pytest.raises(ReadError, match="day or the month"):
        reader(content).require_dates()
    assert values("created_at", content, dates="mdy")[0].month == 1
    assert values("created_at", f"{content}\nb,13/02/2024")[0].month == 2


def test_a_count_with_a_separator_is_refused():
    assert "digits only" in values("reports", "text;reports\na;1.200")[0]


def test_a_language_may_be_named():
    assert values("language", "text,dil\na,Türkçe\nb,Arabic\nc,en-GB") == ["tr", "ar", "en-GB"]


def test_a_comments_own_id_beats_its_posts():
    assert values("id", "post_id,comment_id,comment\n1,7,a\n2,8,b") == ["7", "8"]
    assert values("id", "message_id,row_id,text\n1,7,a\n1,8,b") == ["7", "8"]


def test_a_verdict_column_counts_beside_a_flag():
    found = labels("text,label,hateful\na,offensive,0\nb,normal,0")
    assert [label.verdict for label in found] == ["offensive", "none"]


def test_a_state_that_is_not_hakems_skips_nothing():
    opened = reader("text,state\na,Texas")
    assert [opened.state(record) for record in opened.records] == ["settled"]


def test_a_guessed_header_is_said_to_be_a_guess():
    with pytest.raises(ReadError, match="header row to 0"):
        reader("Defol git\nbir iki üç dört")


@pytest.mark.parametrize("cell", ["1/15/24 18:30", "15.01.24 18:30", "15.01.2024 18.30"])
def test_short_years_and_dotted_times(cell):
    assert values("created_at", f"text,date\na,{cell}") == [
        datetime(2024, 1, 15, 18, 30, tzinfo=UTC)
    ]
