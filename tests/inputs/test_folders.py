import os

import pytest
from drawings import SEVEN, cover, file_of, paint

from inkdigit.inputs import files, folders

PIXELS = paint(cover(SEVEN, 30, 3, (40, 40)))


def listing(folder):
    named = {}
    found = folders.pictures_in(folder, named.__setitem__)
    return [str(path.relative_to(folder)) for path in found], {
        os.path.relpath(name, folder): reason for name, reason in named.items()
    }


def test_pages_come_in_the_order_of_their_numbers(tmp_path):
    for name in ("p10.png", "p2.PDF", "p1.tif"):
        (tmp_path / name).touch()
    assert listing(tmp_path) == (["p1.tif", "p2.PDF", "p10.png"], {})


@pytest.mark.parametrize("kind", [*files.FORMATS, "PDF"])
def test_a_picture_is_known_by_its_content(kind, tmp_path):
    (tmp_path / "scan.001").write_bytes(file_of(PIXELS, kind))
    assert listing(tmp_path) == (["scan.001"], {})


def test_links_are_followed_but_not_in_circles(tmp_path):
    for name in ("here", "there"):
        (tmp_path / name).mkdir()
    (tmp_path / "there" / "a.png").touch()
    for name, target in {"linked": "../there", "back": ".", "gone": "no", "self": "self"}.items():
        (tmp_path / "here" / name).symlink_to(target)
    assert listing(tmp_path / "here") == (["gone", "self", "linked/a.png"], {})


def test_whatever_is_left_out_is_named_unless_the_system_made_it(tmp_path):
    for name in ("notes.txt", ".a.png", ".DS_Store", "._a.png", "Thumbs.db"):
        (tmp_path / name).touch()
    os.mkfifo(tmp_path / "pipe.png")
    named = {"notes.txt": "not a picture", "pipe.png": "not a picture", ".a.png": "hidden"}
    assert listing(tmp_path) == ([], named)


def test_a_folder_that_cannot_be_listed_is_kept_so_that_it_fails_aloud(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    scandir = os.scandir

    def refusing(folder):  # permissions do not bind root, who may be running this
        if folder.name == "locked":
            raise PermissionError
        return scandir(folder)

    with monkeypatch.context() as patched:
        patched.setattr(os, "scandir", refusing)
        assert listing(tmp_path) == (["locked"], {})
