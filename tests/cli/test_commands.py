import json
import subprocess

import numpy as np
import pages
import pytest
from drawings import ONE, SEVEN, as_json, cover, file_of, paint
from servers import INKDIGIT, environment_of, wait_until


@pytest.fixture
def folders(tmp_path):
    for label, strokes in (("7", SEVEN), ("1", ONE), ("2", SEVEN)):
        (tmp_path / "digits" / label).mkdir(parents=True)
        (tmp_path / "digits" / label / "a.png").write_bytes(
            file_of(paint(cover(strokes, size=100 + int(label))))
        )


@pytest.mark.usefixtures("folders")
def test_predict_reports_a_bad_file_and_goes_on(inkdigit, tmp_path, settings):
    (tmp_path / "digits" / "0.png").write_text("no picture")
    results = [
        json.loads(line)
        for line in inkdigit(
            "predict", "--json", "digits", "gone.png", status=1
        ).stdout.splitlines()
    ]
    assert [result.get("digit") or result["error"]["code"] for result in results] == [
        "unsupported_image",
        1,
        7,
        7,
        "unreadable_file",
    ]
    alone = inkdigit("predict", "digits/7/a.png")
    assert alone.stdout.startswith("digits/7/a.png: 7 (")
    assert alone.stderr == ""
    assert not settings.folder.exists()


@pytest.mark.usefixtures("folders")
def test_evaluate(inkdigit, tmp_path):
    report = json.loads(inkdigit("evaluate", "digits", "--json").stdout)
    assert report["accuracy"] == pytest.approx(2 / 3)
    assert report["confusion"][2][7] == 1
    assert (tmp_path / "evaluation" / "mistakes.png").stat().st_size > 1000
    assert (
        "Samples:                40"
        in inkdigit("evaluate", "--mnist", "40", "--model", "feedforward").stdout
    )
    (tmp_path / "numbers.jsonl").write_text(
        json.dumps({"label": "3.14", "strokes": as_json(pages.penned("3.14"))})
    )
    assert (
        json.loads(inkdigit("evaluate", "numbers.jsonl", "--json").stdout)["with_signs_and_lines"]
        == 1
    )


@pytest.mark.usefixtures("folders")
def test_training_registers_a_version_that_the_other_commands_use(inkdigit, tmp_path):
    assert inkdigit("corrections", "import", "digits", "--approve").stdout.startswith("3 added")
    trained = inkdigit(
        "train", "feedforward", "--recipe", "paper", "--epochs", "1", "--out", "new", "--register"
    )
    assert "Version 2 is not live" in trained.stdout
    assert json.loads((tmp_path / "new" / "feedforward.json").read_text())["recipe"]["epochs"] == 1
    assert "turned down" in inkdigit("versions").stdout
    inkdigit("promote", "feedforward", "2", status=1)
    inkdigit("promote", "feedforward", "2", "--force")
    assert (
        json.loads(inkdigit("predict", "digits/7", "--model", "feedforward", "--json").stdout)[
            "version"
        ]
        == 2
    )
    inkdigit("corrections", "export", "kept.jsonl.gz")
    assert (
        inkdigit("corrections", "import", "kept.jsonl.gz").stdout == "0 added, 3 known already.\n"
    )


def test_the_blog_s_files_go_out_and_come_back(inkdigit):
    inkdigit("mat", "export", "blog")
    assert "exists already" in inkdigit("mat", "export", "blog", status=1).stderr
    assert "only by hand" in inkdigit("mat", "import", "blog/w12.mat", "blog/w23.mat").stdout
    inkdigit("promote", "feedforward", "2")


def test_octave_s_own_format_gets_a_hint(inkdigit, tmp_path):
    (tmp_path / "w.mat").write_text("# Created by Octave 9.2.0\n# name: data\n" + " 0.5" * 300_000)
    assert "-v7" in inkdigit("mat", "import", "w.mat", "w.mat", status=1).stderr


def test_wrong_values_are_one_line(inkdigit):
    assert inkdigit("train", "bpcnn", "--learning-rate", "0", status=1).stderr.startswith(
        "Error: learning_rate:"
    )
    assert inkdigit("train", "resnet", status=1).stderr.startswith("Error: model: choose one of")


def test_an_interrupted_training_carries_on(inkdigit, settings, tmp_path):
    words = ["train", "feedforward", "--recipe", "paper", "--epochs", "8", "--out", "new"]
    with subprocess.Popen([INKDIGIT, *words], env=environment_of(settings), cwd=tmp_path) as first:
        (checkpoint,) = wait_until(
            lambda: [
                each for each in tmp_path.glob("new/*.checkpoint") if "partial" not in each.name
            ]
        )
        first.kill()
    with np.load(checkpoint) as state:
        done = json.loads(state["curve"].item())
    assert "Carrying on" in inkdigit(*words).stderr
    curve = json.loads((tmp_path / "new" / "feedforward.json").read_text())["curve"]
    assert (len(curve), curve[: len(done)]) == (8, done)
    assert not checkpoint.exists()
