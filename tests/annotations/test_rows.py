import gzip

import pytest

from annotations.reading.options import Options
from annotations.rows import RowError, read_rows


def test_a_bom_crlf_blank_lines_and_gzip_change_nothing(tmp_path):
    path = tmp_path / "posts.jsonl.gz"
    path.write_bytes(
        gzip.compress('\ufeff{"Text": "bir\\r\\nüç\u2028"}\r\n\r\n{"id": 7, "text": "b"}'.encode())
    )
    assert [(row.id, row.text) for row in read_rows(path)] == [(1, "bir\r\nüç\u2028"), (7, "b")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"text": "a"}\nid,text', "row 2: The line is not valid JSON"),
        (b'{"words": "a"}', "holds the text: words. Use --column"),
        (b'{"text": "a", "spans": [{"start": 0, "end": 5}]}', "row 1: spans"),
        ('{"text": "çğ"}'.encode("cp1254"), "not in utf-8.*--encoding"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, content, message):
    path = tmp_path / "posts.jsonl"
    path.write_bytes(content)
    with pytest.raises(RowError, match=message):
        list(read_rows(path))


def test_scoring_needs_no_meanings_and_evaluation_takes_only_settled_rows(tmp_path):
    path = tmp_path / "posts"
    path.write_text("Tweet;class;state\na;0;settled\nb;0;vote\n;;erased")
    assert [(row.id, row.text) for row in read_rows(path, labels=False)] == [(1, "a"), (2, "b")]
    [row] = read_rows(path, Options(meanings={"0": "hate"}))
    assert (row.text, row.label.verdict) == ("a", "hate")
