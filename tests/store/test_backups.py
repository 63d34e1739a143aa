import os
import stat
import subprocess

import pytest
from drawings import SEVEN, cover, file_of, paint
from servers import INKDIGIT, environment_of
from sqlalchemy import update

from inkdigit.errors import UserError
from inkdigit.networks.weights import Weights
from inkdigit.settings import Settings
from inkdigit.store import tables, versions
from inkdigit.store.backups import back_up


@pytest.fixture
def stored(tmp_path):
    settings = Settings(data_dir=str(tmp_path / "data #1?"))
    assert settings.token
    database = versions.open_store(settings)
    with database.writing() as connection:
        versions.promote(
            connection, "deepcnn", versions.add(connection, Weights.load("deepcnn"), "trained")
        )
    database.engine.dispose()
    return settings


def run(settings, *words, within=()):
    command = [*within, INKDIGIT, *map(str, words)]
    return subprocess.run(command, env=environment_of(settings), capture_output=True, text=True)


def test_the_data_and_its_backup_are_private_even_in_an_open_folder(stored, tmp_path):
    (tmp_path / "copy").mkdir(mode=0o755)
    back_up(stored, tmp_path / "copy")
    files = [stored.database_file, *(tmp_path / "copy").iterdir()]
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600] * 3


@pytest.mark.parametrize("share", [0, 0.5, 0.9])
def test_a_corrupt_database_is_not_backed_up(stored, tmp_path, share):
    with stored.database_file.open("r+b") as file:
        file.seek(int(share * stored.database_file.stat().st_size))
        file.write(b"\xff" * 20_000)
    with pytest.raises(UserError, match="database is damaged"):
        back_up(stored, tmp_path / "copy")
    assert list((tmp_path / "copy").iterdir()) == []


def test_damaged_weights_are_named_and_the_rest_is_saved(stored, tmp_path):
    with versions.open_store(stored).writing() as connection:
        rot = update(tables.versions).where(tables.versions.c.number == 2).values(keras=b"rot")
        connection.execute(rot)
    with pytest.raises(UserError, match="damaged weights: deepcnn 2"):
        back_up(stored, tmp_path / "copy")
    assert (tmp_path / "copy" / "inkdigit.sqlite3").exists()


def test_a_backup_that_does_not_fit_is_one_line_and_leaves_nothing(stored, tmp_path):
    ended = run(stored, "backup", tmp_path / "copy", within=["prlimit", f"--fsize={2**20}"])
    assert (ended.returncode, ended.stdout, len(ended.stderr.splitlines())) == (1, "", 1)
    assert "disk" in ended.stderr
    assert list((tmp_path / "copy").iterdir()) == []


def test_a_read_only_data_folder_is_read_and_backed_up(stored, tmp_path):
    (tmp_path / "7.png").write_bytes(file_of(paint(cover(SEVEN))))
    stored.database_file.chmod(0o400)
    stored.folder.chmod(0o500)
    # Root may write anywhere until it gives up that right.
    within = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    ended = run(stored, "predict", "--json", tmp_path / "7.png", within=within)
    assert ('"version": 2' in ended.stdout, ended.stderr) == (True, "")
    assert "Backed up" in run(stored, "backup", tmp_path / "copy", within=within).stdout
    assert "cannot be written" in run(stored, "promote", "deepcnn", 1, within=within).stderr
