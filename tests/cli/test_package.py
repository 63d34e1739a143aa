import subprocess
import sys
from dataclasses import fields
from pathlib import Path

from drawings import SEVEN
from servers import Server, environment_of

from inkdigit.cli import main
from inkdigit.inputs import limits
from inkdigit.settings import Settings
from inkdigit.worker.gate import TOLERANCES

ROOT = Path(__file__).parents[2]


def test_the_installed_wheel_serves_and_trains_beside_someone_s_app_py(settings, tmp_path):
    """The dependencies are this environment's; the package itself comes from the wheel."""
    target, folder = tmp_path / "site", tmp_path / "elsewhere"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", target, ROOT],
        check=True,
    )
    folder.mkdir()
    (folder / "app.py").write_text("raise SystemExit('the wrong app')")
    command = [target / "bin" / "inkdigit", "serve", "--port", "{port}"]
    with Server(environment_of(settings) | {"PYTHONPATH": str(target)}, command, folder) as server:
        assert server.call("/predict", {"strokes": SEVEN})[1]["digit"] == 7
        assert [server.call(path)[0] for path in ("/", "/study", "/static/js/draw/main.js")] == [
            200
        ] * 3
        assert server.run_job(model="feedforward", epochs=1)["state"] == "succeeded"
    assert (target / "inkdigit" / "models" / "bpcnn.tflite").exists()
    assert [path.name for path in folder.iterdir()] == ["app.py"]


def test_settings_commands_limits_and_tolerances_are_documented():
    docs = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    wanted = [f"INKDIGIT_{field.name.upper()}" for field in fields(Settings)]
    wanted += [f"inkdigit {command}" for command in main.commands]
    wanted += [f"`{name}` | {100 * tolerance:g} |" for name, tolerance in TOLERANCES.items()]
    for name, value in vars(limits).items():
        if name.isupper():
            wanted.append(f"{value >> 20} MiB" if name.endswith("BYTES") else f"{value:,}")
    assert [phrase for phrase in wanted if phrase not in docs] == []
