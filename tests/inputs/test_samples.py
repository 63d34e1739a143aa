import gzip
import io
import json
import zipfile

import pytest
from drawings import ONE, SEVEN, cover, file_of, paint

from inkdigit.errors import UserError
from inkdigit.inputs import samples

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
