"""The manual's examples, run as written."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from arpad.glicko import calculation
from arpad.rating import calculator, typed_lists
from arpad.strength import conversion
from arpad.tournament import need, performance

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES_WITH_PYTHON = [page for page in PAGES if "```pycon" in page.read_text("utf-8")]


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
        status = 1 if command.startswith("check ") and "\nErrors\n" in shown else 0
        assert (result.exit_code, result.stdout) == (status, shown), command


def test_every_command_is_found():
    for page in PAGES:
        assert len(commands(page)) == page.read_text("utf-8").count("\n$ ")


def test_the_guide_shows_the_rules_that_it_uses():
    rules = (ROOT / "examples/book/club.toml").read_text("utf-8")
    assert f"```toml\n{rules}```" in (ROOT / "docs/club-rules.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES_WITH_PYTHON, ids=lambda page: page.name)
def test_python(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize(
    "module", [calculator, calculation, conversion, need, performance, typed_lists]
)
def test_docstrings(module):
    failed, attempted = doctest.testmod(module)
    assert (failed, attempted > 0) == (0, True)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    """The file and the anchor of each link within the project."""
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page))
    return [(page.parent / file if file else page, anchor) for file, anchor in found]


def anchors(page):
    """The headings as GitHub spells them: in lower case, with hyphens and no punctuation."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in links(page):
        assert file.exists(), file
        assert not anchor or anchor in anchors(file), f"{file.name}#{anchor}"


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    assert set(others) <= {file for file, _ in links(readme)}
