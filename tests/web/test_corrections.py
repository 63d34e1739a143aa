import base64
import io
import json
import zipfile

import numpy as np
import pytest
from drawings import ONE, SEVEN, WAYS_TO_SEND, as_image, as_json, cover, file_of, paint, written
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from inkdigit.errors import UserError
from inkdigit.inputs import limits
from inkdigit.store import corrections

ADMIN = "/admin/api/corrections"


def review(operator, action, *ids, **more):
    return operator.post(f"{ADMIN}/review", json={"action": action, "ids": ids, **more})


def exported(operator, state="approved"):
    return operator.get(f"{ADMIN}/export?state={state}").data


def upload(operator, content):
    data = {"file": (io.BytesIO(content), "a")}
    answer = operator.post(f"{ADMIN}/import?state=approved", data=data).json
    return {key: value for key, value in answer.items() if value != []}


def waiting(operator):
    rows = operator.get(ADMIN).json["corrections"]
    return [(row["label"], row["number"]) for row in reversed(rows)]


def line(length, label="1"):
    return {"strokes": [[[0, 0], [0, length]]], "label": label}


def opened(sample):
    return Image.open(io.BytesIO(base64.b64decode(sample["image"])))


def test_corrections_count_only_once_approved(operator):
    operator.post("/predict", json={"strokes": ONE})
    for strokes in (SEVEN, SEVEN, ONE):
        operator.post("/corrections", json={"strokes": strokes, "label": "1"})
    assert operator.get(ADMIN).json["counts"] == {"pending": 2, "approved": 0}
    assert exported(operator) == b""
    review(operator, "relabel", 1, label="7")
    review(operator, "approve", 1)
    review(operator, "delete", 2)
    operator.post("/corrections", json={"strokes": SEVEN, "label": "3"})
    assert json.loads(exported(operator)) == {"label": "7", "strokes": SEVEN}
    assert exported(operator, "pending") == b""


def test_sending_or_importing_again_never_changes_a_label_and_says_so(operator):
    operator.post("/corrections", json=line(10, "7"))
    review(operator, "relabel", 1, label="1")
    again = operator.post("/corrections", json=line(10, "7"))
    assert again.json == {"status": "labelled_already", "label": "1"}
    samples = [line(10, "7"), line(20, "1"), line(20, "1"), line(20, None)]
    counts = upload(operator, "\n".join(map(json.dumps, samples)).encode())
    assert counts == {"added": 1, "known": 1, "conflicts": ["file, line 1", "file, line 4"]}
    assert waiting(operator) == [("1", False)]


def test_different_straight_lines_are_different_corrections(operator):
    operator.post("/corrections", json=line(10, "1"))
    operator.post("/corrections", json=line(500, None))
    assert waiting(operator) == [("1", False), (None, False)]


def test_of_a_digit_s_picture_only_the_ink_is_kept(operator):
    exif = Image.Exif()
    exif[0x013B] = "private"
    sent = as_image(paint(cover(SEVEN, canvas=(600, 800))), "JPEG", exif=exif)
    operator.post("/corrections", json=sent | {"label": "7"})
    kept = json.loads(exported(operator, "pending"))
    image = opened(kept)
    assert (max(image.size), image.mode, dict(image.getexif())) == (98, "L", {})
    assert operator.post("/predict", json=kept).json["digit"] == 7


def test_a_number_s_picture_keeps_its_paper_but_no_metadata(operator):
    exif = Image.Exif()
    exif[0x013B] = "private"
    cell = np.random.default_rng(0).integers(0, 256, (40, 130, 3), np.uint8)
    large = paint(cover(SEVEN, canvas=(1000, 4000)))
    for sent in (as_image(cell, exif=exif), as_image(large)):
        operator.post("/corrections", json=sent | {"label": "3.14"})
    small, reduced = (opened(json.loads(each)) for each in exported(operator, "pending").split())
    assert np.array_equal(small, cell)
    assert small.info == {}
    assert reduced.size == (2000, 500)
    assert np.array_equal(Image.open(io.BytesIO(operator.get(f"{ADMIN}/1/picture").data)), cell)


def test_digits_and_numbers_are_trained_on_apart(operator):
    sent = [line(1, "1"), line(2, None), line(3, "-1.1"), line(4, "1") | {"number": True}]
    operator.post("/corrections", json={"instances": sent})
    review(operator, "approve", 1, 2, 3, 4)
    database = operator.application.extensions["inkdigit"].database
    assert [each.digit for each in corrections.approved_digits(database)] == [1, None]
    assert [
        (each.text, each.drawing[0].tolist()) for each in corrections.approved_numbers(database)
    ] == [
        ("-1.1", [[0, 0], [0, 3]]),
        ("1", [[0, 0], [0, 4]]),
    ]
    assert min(Image.open(io.BytesIO(operator.get(f"{ADMIN}/3/picture").data)).tobytes()) == 0


def test_a_sheet_s_corrections_go_in_one_request_and_a_bad_one_spoils_none(operator):
    sent = [line(length, str(length)) for length in range(10, 160)]
    sent[3], sent[5] = line(1, "3 kg"), {"strokes": [], "label": "12"}
    response = operator.post("/corrections", json={"instances": sent})
    outcomes = [
        each.get("status") or each["error"]["code"] for each in response.json["corrections"]
    ]
    assert response.status_code == 201
    assert (
        outcomes == ["stored"] * 3 + ["invalid_label", "stored", "blank_drawing"] + ["stored"] * 144
    )
    assert operator.get(ADMIN).json["counts"]["pending"] == 148


def test_relabelling_keeps_a_number_a_number(operator):
    operator.post("/corrections", json={"instances": [line(1, "12"), line(2, None), line(3)]})
    assert review(operator, "relabel", 1, 3, label=None).json["error"]["code"] == "invalid_label"
    review(operator, "relabel", 1, label="7")
    review(operator, "relabel", 2, label="１２．５")
    assert waiting(operator) == [("7", True), ("12.5", True), ("1", False)]


@given(
    st.text("0123456789.,-+/:=×÷%()X ５−²a\n\0", max_size=6) | st.text(max_size=70), st.booleans()
)
def test_a_label_is_refused_or_kept_in_a_form_that_reads_back(label, is_number):
    try:
        digit, text = corrections.parse_label(label, is_number)
    except UserError:
        return
    assert (digit is None) != (text is None)
    assert set(text or str(digit)) <= set("0123456789.,-+/:=×÷%()X ")
    assert corrections.parse_label(text or str(digit), bool(text)) == (digit, text)


def test_an_export_imports_as_itself(operator):
    rng = np.random.default_rng(0)
    ways = ("strokes", "shadow", "hairline", "dotted", "array on white")
    lines = [
        json.dumps(WAYS_TO_SEND[way](strokes, rng) | {"label": str(label), "number": index == 0})
        for way in ways
        for index, (strokes, label) in enumerate(written(4))
    ]
    count = upload(operator, "\n".join(lines).encode())
    assert count == {"added": 20, "known": 0}
    assert exported(operator).count(b'"number":true') == 5
    assert upload(operator, exported(operator)) == {"added": 0, "known": 20}
    half_bad = f"{json.dumps(line(5))}\n{json.dumps(line(6, 'one'))}"
    assert "line 2: label" in upload(operator, half_bad.encode())["error"]["message"]
    assert len(exported(operator).splitlines()) == 20


def test_a_zip_s_folders_may_name_numbers_and_what_is_left_out_is_named(operator):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("7.7/a.png", file_of(paint(cover(SEVEN))))
        archive.writestr("7.7/notes.txt", "no picture")
    answer = upload(operator, file.getvalue())
    assert (answer["added"], "notes.txt" in answer["left_out"][0]["name"]) == (1, True)
    assert json.loads(exported(operator))["label"] == "7.7"


def test_a_deletion_can_be_undone_for_a_while(operator, monkeypatch):
    operator.post("/corrections", json={"instances": [line(1), line(2, "22"), line(3)]})
    review(operator, "approve", 2)
    before = exported(operator), exported(operator, "pending")
    assert review(operator, "delete", 1, 2, 3).json == {"changed": 3}
    assert exported(operator) == b""
    operator.post("/corrections", json=line(3))
    assert review(operator, "restore", 1, 2, 3).json == {"changed": 2}
    assert (exported(operator), exported(operator, "pending")) == before
    monkeypatch.setattr("inkdigit.store.review.UNDO_SECONDS", -1)
    review(operator, "delete", 1)
    assert review(operator, "restore", 1).json == {"changed": 0}


def test_corrections_are_capped(operator, monkeypatch):
    monkeypatch.setattr(limits, "PENDING_CORRECTIONS", 2)
    sent = [
        operator.post("/corrections", json={"strokes": as_json(strokes), "label": None})
        for strokes, _ in written(3)
    ]
    assert [response.status_code for response in sent] == [201, 201, 429]


@pytest.mark.parametrize(("limit", "most"), [("SENDER_CORRECTIONS", 2), ("SENDER_BYTES", 2000)])
def test_one_sender_cannot_lock_the_others_out(operator, monkeypatch, caplog, limit, most):
    def send(address, length):
        sender = {"REMOTE_ADDR": address}
        return operator.post("/corrections", json=line(length), environ_base=sender).status_code

    monkeypatch.setattr(limits, limit, most)
    assert [send(f"2001:db8::{n}", n) for n in (1, 2, 3)] == [201, 201, 429]
    assert send("192.0.2.1", 4) == 201
    greedy, modest = operator.get(ADMIN).json["senders"]
    assert (greedy["count"], modest["count"]) == (2, 1)
    assert f"sender {greedy['sender']} at 2001:db8::/64" in caplog.text
    review(operator, "approve", 1)
    assert operator.post(f"{ADMIN}/purge", json={"sender": greedy["sender"]}).json == {"changed": 1}
    assert operator.get(ADMIN).json["counts"] == {"pending": 1, "approved": 1}
