"""The manual's examples, run as written."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from arpad.glicko import calculation
from arpad.rating import calculator
from arpad.strength import conversion
from arpad.tournament import need, performance

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands(page):
    blocks = re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    example = re.compile(r"^\$ arpad (.*)\n((?:[^$].*\n|\n)*?)(?=\$ |\Z)", re.MULTILINE)
    return [found for block in blocks for found in example.findall(block)]


@pytest.fixture(autouse=True)
def beside_the_examples(monkeypatch, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ARPAD_BOOK", raising=False)


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_a_pages_commands_in_order(run, page):
    for command, shown in commands(page):
        result = run(*shlex.split(command))
        assert (result.exit_code, result.stdout) == (0, shown), command


def test_every_command_is_found():
    for page in PAGES:
        assert len(commands(page)) == page.read_text("utf-8").count("\n$ ")


def test_the_guide_shows_the_rules_that_it_uses():
    rules = (ROOT / "examples/book/club.toml").read_text("utf-8")
    assert f"```toml\n{rules}```" in (ROOT / "docs/officer.md").read_text("utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_python(page):
    failed, attempted = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("module", [calculator, calculation, conversion, need, performance])
def test_docstrings(module):
    failed, attempted = doctest.testmod(module)
    assert (failed, attempted > 0) == (0, True)


def test_links():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)
