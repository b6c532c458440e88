"""The manual's examples, run as written."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from arpad import calculator

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = [
    example
    for page in PAGES
    for block in re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    for example in re.findall(r"^\$ arpad (.*)\n((?:[^$].*\n|\n)*?)(?=\$ |\Z)", block, re.MULTILINE)
]


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize(("command", "shown"), COMMANDS, ids=[command for command, _ in COMMANDS])
def test_commands(run, command, shown):
    assert run(*shlex.split(command)).stdout == shown


def test_every_command_is_found():
    assert len(COMMANDS) == sum(page.read_text("utf-8").count("\n$ ") for page in PAGES)


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_python(page):
    failed, attempted = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


def test_docstrings():
    assert tuple(doctest.testmod(calculator)) == (0, 2)


def test_links():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)
