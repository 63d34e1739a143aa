"""The package as users install it. These tests reach the package registry, as pip does."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pages
import pillow_heif
import pytest
from drawings import SEVEN, file_of
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from scans import document_of
from servers import Server, environment_of

ROOT = Path(__file__).parents[2]
MOST_BYTES = 450 * 10**6
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")


def run(*words, status=0, **options):
    ended = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert ended.returncode == status, ended.stderr
    return ended


def size_of(folder):
    return sum(Path(place, n).lstat().st_size for place, _, names in os.walk(folder) for n in names)


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    folder = tmp_path / "elsewhere"
    folder.mkdir()
    (folder / "app.py").write_text("raise SystemExit('the wrong app')")
    pillow_heif.register_heif_opener()
    (folder / "photo.heic").write_bytes(file_of(pages.page_of(["2048"]), "HEIF"))
    (folder / "scan.pdf").write_bytes(document_of([pages.page_of(["365"])] * 2))
    monkeypatch.chdir(folder)
    return folder


def assert_serves(server):
    assert server.call("/predict", {"strokes": SEVEN})[1]["digit"] == 7
    assert server.call("/read", Path("scan.pdf").read_bytes())[1]["text"] == "365\n365"
    for path in ("/", "/study", "/static/js/draw/main.js"):
        assert server.call(path)[0] == 200


@pytest.mark.usefixtures("elsewhere")
def test_the_wheel_alone_is_small_needs_no_compiler_and_names_its_extras(settings, tmp_path):
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    (wheel,), venv = tmp_path.glob("*.whl"), tmp_path / "venv"
    run(sys.executable, "-m", "venv", venv)
    empty = size_of(venv)
    python, command = venv / "bin" / "python", venv / "bin" / "inkdigit"
    run(python, *PIP[1:], "install", "--only-binary=:all:", "-c", ROOT / "requirements.txt", wheel)
    assert size_of(venv) - empty <= MOST_BYTES
    assert list(venv.glob("lib/*/site-packages/inkdigit/py.typed"))

    environment = environment_of(settings)
    program = "import inkdigit; print(inkdigit.read('photo.heic').text)"
    assert run(python, "-c", program).stdout == "2048\n"
    run(command, "read", "scan.pdf", "--out", "scan.xlsx", env=environment)
    for words in ("train bpcnn", "study --out report", "worker", "mat export blog"):
        said = run(command, *words.split(), env=environment, status=1).stderr
        assert said.endswith('pip install ".[train]"\n'), said
    postgres = environment | {"INKDIGIT_DATABASE_URL": "postgresql:///unused"}
    assert '".[postgres]"' in run(command, "versions", env=postgres, status=1).stderr
    with Server(environment, [command, "serve", "--port", "{port}", "--workers", "1"]) as server:
        assert_serves(server)
        refusal = server.call("/admin/api/jobs", {"model": "feedforward"})[1]
        assert '".[train]"' in refusal["error"]["message"]
    shutil.rmtree(venv)


def test_from_a_git_url_it_reads_serves_and_trains(settings, tmp_path, elsewhere):
    """The dependencies are this environment's; the package itself comes from a commit."""
    clone, target = tmp_path / "clone", tmp_path / "site"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    git = ("git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.org")
    for words in ("init", "add .", "commit --no-verify --no-gpg-sign --message all"):
        run(*git, *words.split())
    run(*PIP, "install", "--no-deps", "--target", target, f"git+{clone.as_uri()}")
    environment = environment_of(settings) | {"PYTHONPATH": str(target)}
    program = "import inkdigit as i; print(i.__file__, i.read('photo.heic').text)"
    said = run(sys.executable, "-c", program, env=environment).stdout
    assert said == f"{target}/inkdigit/__init__.py 2048\n"
    before = sorted(elsewhere.iterdir())
    command = [target / "bin" / "inkdigit", "serve", "--port", "{port}", "--workers", "1"]
    with Server(environment, command) as server:
        assert_serves(server)
        assert server.run_job(model="feedforward", epochs=1)["state"] == "succeeded"
    assert sorted(elsewhere.iterdir()) == before


def test_the_lock_is_exact_and_within_the_ranges():
    lines = re.findall(r"(?m)^[^#\s].*", (ROOT / "requirements.txt").read_text())
    locked = {}
    for requirement in map(Requirement, lines):
        (pin,) = requirement.specifier
        assert pin.operator == "=="
        locked[requirement.name] = pin.version
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [project["optional-dependencies"][name] for name in ("train", "postgres", "redis")]
    for wanted in map(Requirement, sum(extras, project["dependencies"])):
        assert locked[canonicalize_name(wanted.name)] in wanted.specifier
