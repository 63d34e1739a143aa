"""The docs against the code, in both directions."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import click
import pages
import pytest
from drawings import SEVEN, cover, file_of, paint
from scans import document_of

from inkdigit import extras
from inkdigit.cli import main
from inkdigit.inputs import limits
from inkdigit.settings import Settings
from inkdigit.worker.gate import TOLERANCES

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
DOCS = "\n".join(PAGES.values())
SETTINGS = [f"INKDIGIT_{field.name.upper()}" for field in fields(Settings)]


def commands_under(name, command):
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands_under(f"{name} {word}", inner)


def options_of(command):
    options = [each for each in command.params if isinstance(each, click.Option)]
    return {name for option in options if not option.hidden for name in option.opts}


COMMANDS = dict(commands_under("inkdigit", main))


@pytest.mark.parametrize("setting", SETTINGS)
def test_each_setting_has_its_row(setting):
    assert f"| `{setting}` |" in PAGES["deployment.md"]


def test_the_docs_name_no_other_setting():
    assert set(re.findall(r"INKDIGIT_[A-Z_]+", DOCS)) == set(SETTINGS)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_documented(command):
    assert command in DOCS


@pytest.mark.parametrize("command", ["inkdigit predict", "inkdigit read"])
def test_each_option_for_reading_has_its_row(command):
    rows = set(re.findall(r"(?m)^\| `(--[\w-]+)`", PAGES["command-line.md"]))
    assert options_of(COMMANDS[command]) <= rows


def test_the_docs_show_only_commands_and_options_that_exist():
    shown = re.findall(r"(?m)(?:^|`)(inkdigit [a-z][^`#|\n]*)", DOCS)
    assert len(shown) > 20
    for words in map(shlex.split, shown):
        name = " ".join(words[:2])
        assert name in COMMANDS, words
        if isinstance(COMMANDS[name], click.Group) and len(words) > 2:
            name += f" {words[2]}"
        used = {word.partition("=")[0] for word in words if word.startswith("--")}
        assert used <= options_of(COMMANDS[name]) | {"--help"}, words


def test_limits_tolerances_and_extras_are_documented():
    wanted = [f"`{name}` | {100 * tolerance:g} |" for name, tolerance in TOLERANCES.items()]
    wanted += [f"| `{extra}` |" for extra in extras.MODULES]
    for name, value in vars(limits).items():
        if name.isupper():
            wanted.append(f"{value >> 20} MiB" if name.endswith("BYTES") else f"{value:,}")
    assert [phrase for phrase in wanted if phrase not in DOCS] == []


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if "```python" in text])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    table = pages.table_of([["12", "3.5", "40"], ["27", "8.25", "365"], ["64", "0.5", "90"]])
    (tmp_path / "digit.png").write_bytes(file_of(paint(cover(SEVEN))))
    (tmp_path / "sheet.jpg").write_bytes(file_of(table, "JPEG"))
    (tmp_path / "scans.pdf").write_bytes(document_of([table] * 2))
    monkeypatch.chdir(tmp_path)
    exec("".join(re.findall(r"(?s)```python\n(.*?)```", PAGES[page])), {})
