import gzip
import io
import json
import zipfile

import pytest
from drawings import ONE, SEVEN, cover, file_of, paint

from inkdigit.errors import UserError
from inkdigit.inputs import samples

PICTURE = file_of(paint(cover(SEVEN)))
LINES = [
    json.dumps({"label": "7", "strokes": SEVEN, "writer": 3}),
    json.dumps({"label": None, "strokes": ONE}),
]


def labels(content):
    return [sample.label for sample in samples.read_file(io.BytesIO(content), "f")]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("start", ["", "\ufeff", "\n\n"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r\n \r\n"])
def test_lines_read_alike_however_they_are_saved(pack, start, end):
    assert labels(pack((start + end.join(LINES)).encode())) == ["7", None]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{LINES[0]}\n\n{{broken".encode(), "f, line 3"),
        (b'{"strokes": []}', "label"),
        (LINES[0].encode("utf-16"), "UTF-8"),
        (gzip.compress(LINES[0].encode())[:-12], "damaged"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(content, cause):
    with pytest.raises(UserError, match=cause):
        labels(content)


def test_a_zip_of_folders_leaves_out_what_the_system_added():
    file, picture = io.BytesIO(), file_of(paint(cover(SEVEN)))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("digits/7/a.PNG", picture)
        archive.writestr("digits\\none\\b.png", picture)
        for litter in ("__MACOSX/digits/7/._a.png", "digits/7/Thumbs.db", "digits/.DS_Store"):
            archive.writestr(litter, b"litter")
    assert labels(file.getvalue()) == ["7", None]


def zip_of(*names):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in names:
            archive.writestr(name, b"words" if name.endswith(".txt") else PICTURE)
    return file.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("start", ["", "\ufeff\n "])
def test_samples_may_be_one_json_array(pack, start):
    assert labels(pack(f"{start}[\n{LINES[0]},\n{LINES[1]}\n]\n".encode())) == ["7", None]


def test_a_bad_sample_in_an_array_is_named():
    with pytest.raises(UserError, match="f, sample 2"):
        labels(f'[{LINES[0]}, {{"label": "1"}}]'.encode())


def test_a_zip_s_files_are_read_or_named():
    content, named = zip_of("7/scan.001", "3.14/a", "7/notes.txt", ".old/7/a.png"), {}
    found = samples.read_file(io.BytesIO(content), "f", named.__setitem__)
    assert [sample.label for sample in found] == ["7", "3.14"]
    assert named == {"7/notes.txt": "not a picture", ".old/7/a.png": "hidden"}


def test_a_picture_under_two_labels_is_refused(tmp_path):
    content = zip_of("d/7/1/a.png")
    zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path)
    with pytest.raises(UserError, match="could be 7 or 1"):
        labels(content)
    with pytest.raises(UserError, match="could be 7 or 1"):
        list(samples.read_path(tmp_path / "d"))
    for inner in ("d/7", "d/7/1"):
        assert [sample.label for sample in samples.read_path(tmp_path / inner)] == ["1"]
