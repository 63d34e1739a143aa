import json

import pages
import pytest
from drawings import file_of

from inkdigit.evaluation import matching
from inkdigit.evaluation import pages as measuring
from inkdigit.page.results import Cell, Number, Reading, Table


def sheet(*rows):
    def cell(text):
        return Cell(
            text.rstrip("?"), "uncertain" if "?" in text else "ok" if text else "empty", 1, []
        )

    return Reading("ok", "", [], [], [], [], [Table(1, [], [list(map(cell, row)) for row in rows])])


def test_an_extra_column_is_forgiven_and_a_shifted_cell_is_not():
    truth = [[["1", "2", "3"], ["4", "", "6"], ["7", "8", "9"]]]
    extra = sheet(["", "1", "2", "3"], ["", "4", "", "6?"], ["", "7", "8", "9"])
    assert +matching.of_sheet(truth, extra) == {
        "total": 8,
        "found": 8,
        "right": 8,
        "accepted": 7,
        "ok": 7,
    }
    shifted = matching.of_sheet(truth, sheet(["1", "2", "3"], ["4", "6", ""], ["7", "8", "9"]))
    assert (shifted["right"], shifted["wrong_ok"], shifted["lost"]) == (7, 1, 1)


def test_numbers_among_words_count_in_any_order():
    numbers = [Number(text, "ok", 1, 1, []) for text in ("(1952)", "17", "15", "8")]
    tally = matching.of_page(
        ["17", "1952", "3"], ["15"], Reading("ok", "", [], numbers, [], [], [])
    )
    assert tally == {"total": 3, "right": 2, "accepted": 2, "ok": 3, "wrong_ok": 1}


def test_signs_count_and_the_options_are_honoured(networks, tmp_path):
    (tmp_path / "a.png").write_bytes(file_of(pages.page_of(["-3.14"])))
    labels = [{"file": "a.png", "label": label} for label in ("-3.14", "314")]
    (tmp_path / "labels.json").write_text(json.dumps(labels))

    def measure(**options):
        return measuring.measure(measuring.cases_in(tmp_path), networks, **options)

    report = measure(threshold=0, pictures=tmp_path / "drawn")
    assert (report["accuracy"], report["wrong_among_ok"], report["found"]) == (0.5, 0.5, 1)
    assert [path.name for path in (tmp_path / "drawn").iterdir()] == ["stages-2-1.png"]
    assert measure(digits_only=True)["accuracy"] == 1
    assert measure(threshold=1)["right_and_ok"] == 0
    with pytest.raises(Exception, match="unknown model"):
        measure(model="nothing")
