import csv
import json
import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
import openpyxl
import pages
import psutil
import pytest
from drawings import file_of
from scans import document_of
from servers import environment_of, is_alive, wait_until

from inkdigit import read
from inkdigit.cli import batch, drafts, workbooks
from inkdigit.inputs.files import Picture
from inkdigit.page.results import Cell, Line, Number, Page, Reading, Table, Unread

TEXTS = ["2048", "007", "365"]
PAGES = [pages.page_of([text]) for text in TEXTS]


def on_two_cores(start_method):
    program = (
        f"import multiprocessing; multiprocessing.set_start_method({start_method!r})\n"
        "from inkdigit.cli import batch, main; batch.cores = lambda: 2; main()"
    )
    return sys.executable, "-c", program


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(autouse=True)
def _files(tmp_path):
    (tmp_path / "a.png").write_bytes(file_of(PAGES[0]))
    (tmp_path / "three.pdf").write_bytes(document_of(PAGES))
    (tmp_path / "results.csv").write_text("yesterday's")


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_pages_that_were_shared_out_give_the_library_s_answer(inkdigit, tmp_path, start_method):
    ended = inkdigit("read", "three.pdf", "--json", command=on_two_cores(start_method))
    answer = json.loads(ended.stdout)
    assert answer == {"file": "three.pdf"} | msgspec.to_builtins(read(tmp_path / "three.pdf"))
    assert [(n["page"], n["text"]) for n in answer["numbers"]] == list(enumerate(TEXTS, 1))
    assert ended.stderr == ""


def test_each_page_of_a_document_is_a_task_of_its_own(tmp_path):
    tasks = batch.by_page([tmp_path / name for name in ("three.pdf", "a.png", "gone.pdf")])
    assert [task.page for task in tasks] == [1, 2, 3, None, None]


def test_predict_refuses_several_pages(inkdigit):
    ended = inkdigit("predict", "three.pdf", "a.png", status=1, command=on_two_cores("spawn"))
    assert "has 3 pages" in ended.stderr
    assert ended.stdout.startswith("a.png: ")


def test_a_folder_becomes_a_harmless_csv_and_nothing_is_passed_over(inkdigit, tmp_path):
    (tmp_path / "a.png").rename(tmp_path / "=cmd;+1.scan")
    (tmp_path / "link.png").symlink_to("nowhere")
    (tmp_path / "notes.txt").touch()
    (tmp_path / "results.csv").chmod(0o600)
    said = inkdigit("read", ".", "--threshold", "0", "--out", "results.csv", status=1).stderr
    assert said == "notes.txt: left out, not a picture\nlink.png: the link leads nowhere\n"
    assert [
        (r["file"], r["line"], r["text"], r["status"]) for r in rows_of(tmp_path / "results.csv")
    ] == [
        ("'=cmd;+1.scan", "1", "2048", "ok"),
        ("link.png", "", "", "error"),
        ("three.pdf", "1", "2048", "ok"),
        ("three.pdf", "2", "'007", "ok"),
        ("three.pdf", "3", "365", "ok"),
    ]
    assert (tmp_path / "results.csv").stat().st_mode & 0o777 == 0o600
    assert not list(tmp_path.glob("*partial*"))


def test_a_workbook_has_every_page_and_names_what_failed(inkdigit, tmp_path):
    inkdigit("read", "three.pdf", "gone.png", "--out", "new.xlsx", status=1)
    book = openpyxl.load_workbook(tmp_path / "new.xlsx")
    assert [row[1:3] for row in book["Numbers"].values][1:] == [(1, 2048), (2, "007"), (3, 365)]
    assert book["Not read"]["A2"].value == "gone.png"


def test_a_scanned_table_becomes_a_sheet_of_numbers(inkdigit, tmp_path):
    table = pages.table_of([["12", "3.5", "40"], ["27", "", "365"], ["64", "8.25", "90"]])
    (tmp_path / "marks.pdf").write_bytes(document_of([table] * 2))
    inkdigit("read", "marks.pdf", "--out", "marks.xlsx")
    book = openpyxl.load_workbook(tmp_path / "marks.xlsx")
    rows = [(12, 3.5, 40), (27, None, 365), (64, 8.25, 90)]
    assert {sheet.title: list(sheet.values) for sheet in book} == {
        "marks p1": rows,
        "marks p2": rows,
    }


def test_one_broken_page_does_not_cost_the_others(inkdigit, tmp_path):
    parts = (tmp_path / "three.pdf").read_bytes().split(b"\xff\xd8\xff")
    parts[2] = bytes(400) + parts[2][400:]
    (tmp_path / "three.pdf").write_bytes(b"\xff\xd8\xff".join(parts))
    answer = json.loads(inkdigit("read", "three.pdf", "--json", status=1).stdout)
    assert (answer["status"], answer["text"], len(answer["pages"])) == ("uncertain", "2048\n365", 3)
    assert answer["error"]["message"].startswith("page 2: ")


def test_a_workbook_holds_each_number_once_with_the_ink_that_needs_a_look():
    def box(column, row):
        return [50.0 * column, 30.0 * row, 40.0, 20.0]

    cells = [Cell("", "word", 0, box(0, 0)), Cell("1", "ok", 1, box(1, 0))]
    numbers = [
        Number("1", "ok", 1, 1, box(1, 0)),
        Number("2", "ok", 1, 1, box(0, 0)),  # which no cell took up
        Number("3", "ok", 1, 1, box(0, 2)),
    ]
    invalid = Line("3", "ok", 1, 1, box(0, 2), [], valid=False)
    unread = [Unread("unknown", 1, box(1, 2)), Unread("struck_out", 1, box(1, 1))]
    table = Table(1, [0, 0, 100, 25], [cells])
    reading = Reading("uncertain", "", [invalid], numbers, unread, [Page(100, 90, 0)], [table])
    contents = workbooks.contents_of(reading, Picture(np.zeros((90, 100), np.uint8)), "a.png")
    assert [(entry.text, entry.status, bool(entry.ink)) for entry in contents.entries()] == [
        ("", "word", True),
        ("1", "ok", False),
        ("2", "ok", False),
        ("3", "uncertain", True),
        ("", "uncertain", True),
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--out a.png three.pdf", "is a picture"),
        ("--csv --out scan.csv a.png", "is a picture"),
        ("--csv --out new.png a.png", "that of a picture"),
        ("--out results.csv results.csv", "is to be read"),
        ("--out new.xls a.png", "must be one of .xlsx"),
        ("--json --out new.xlsx a.png", "does not go with"),
    ],
)
def test_a_wrong_output_is_refused_and_changes_nothing(inkdigit, tmp_path, arguments, cause):
    (tmp_path / "scan.csv").write_bytes(file_of(PAGES[1]))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in inkdigit("read", *arguments.split(), status=2).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_mistyped_name_leaves_yesterday_s_results(inkdigit, tmp_path):
    inkdigit("read", "mistyped", "--out", "results.csv", status=1)
    assert not list(tmp_path.glob("*partial*"))
    said = inkdigit("read", "a.png", "mistyped", "--out", "results.csv", status=1).stderr
    assert "results.csv was left as it was. What was read is in results.partial.csv." in said
    assert (tmp_path / "results.csv").read_text() == "yesterday's"
    assert rows_of(tmp_path / "results.partial.csv")[0]["text"] == "2048"


def test_a_failed_write_is_one_line_and_leaves_nothing(inkdigit, tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    ended = inkdigit("read", "a.png", "--out", "new.xlsx", status=1, preexec_fn=small_disk)
    assert "new.xlsx: File too large" in ended.stderr
    assert not list(tmp_path.glob("new*"))


def test_a_draft_spares_an_earlier_one_and_follows_a_link(tmp_path):
    (tmp_path / "results.partial.csv").write_text("interrupted")
    (tmp_path / "link.csv").symlink_to("results.csv")
    with suppress(KeyboardInterrupt), drafts.written_whole(tmp_path / "link.csv") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (tmp_path / "results.csv").read_text() == "yesterday's"
    with drafts.written_whole(tmp_path / "link.csv") as file:
        file.write(b"today's")
    kept = {path.name: path.read_text() for path in tmp_path.glob("results*")}
    assert kept == {"results.csv": "today's", "results.partial.csv": "interrupted"}


@pytest.mark.parametrize("mishap", ["Ctrl-C", "SIGTERM", "a killed child", "a killed parent"])
def test_a_run_that_is_cut_short_ends_and_keeps_its_finished_part(settings, tmp_path, mishap):
    slow, draft = tmp_path / "slow.png", tmp_path / "results.partial.csv"
    os.mkfifo(slow)
    held_open = slow.open("r+b", 0)  # whoever reads it waits until this is closed
    with subprocess.Popen(
        [*on_two_cores("fork"), "read", "a.png", "slow.png", "--out", "results.csv"],
        env=environment_of(settings),
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background job ignores Ctrl-C, and so would the command.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        with held_open:
            wait_until(lambda: rows_of(draft))
            children = psutil.Process(command.pid).children()
            wait_until(lambda: any(_has_open(child, slow) for child in children))
            if mishap == "Ctrl-C":
                os.killpg(command.pid, signal.SIGINT)
            elif mishap == "SIGTERM":
                command.terminate()
            else:
                (children[0] if mishap == "a killed child" else command).kill()
            if mishap != "a killed parent":
                assert "What was read is in results.partial.csv" in command.stderr.readline()
        assert "Traceback" not in command.communicate(timeout=120)[1]
    assert command.returncode != 0
    wait_until(lambda: not any(map(is_alive, children)))
    assert (tmp_path / "results.csv").read_text() == "yesterday's"
    assert [row["text"] for row in rows_of(draft)] == ["2048"]


def _has_open(process, path):
    return any(link.resolve() == path for link in Path(f"/proc/{process.pid}/fd").iterdir())
