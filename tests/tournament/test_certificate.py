import re
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from python_calamine import CalamineWorkbook

import arpad
from tests.builders import EXAMPLES
from tests.tournament.helpers import ME, field, scoring, swiss

MASTERS = EXAMPLES / "fjord-masters.trf"
AUNE = "--player", "Aune", "--title", "IM"
FIGURES = {
    "Title": "IM",
    "Surname": "Aune",
    "First name": "Sindre",
    "FIDE id": "",
    "First day": "2026-04-03",
    "Last day": "2026-04-11",
    "Chief arbiter": "IA Lund, Eva",
    "Arbiter's FIDE id": "1500009",
    "Federations": "7",
    "Not from own federation": "6",
    "GMs": "3",
    "Rating average": "2367",
    "Score required": "6",
    "Exceeded by": "0",
    "Chief arbiter's signature": "",
}


def fields_of(path):
    """Each label's value, and all the text."""
    if path.suffix == ".html":
        page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
        return {dt.text: dt.find_next("dd").text for dt in page("dt")}, page.body.get_text(" ")
    rows = CalamineWorkbook.from_path(path).get_sheet_by_name("IT1").to_python()
    rows = [[re.sub(r"\.0$", "", str(cell)) for cell in row] for row in rows]
    return {row[0]: row[2] for row in rows}, " ".join(cell for row in rows for cell in row)


@pytest.mark.parametrize("name", ["it1.html", "it1.xlsx"])
def test_it_is_filled_in_and_lists_its_blanks(run, write, tmp_path, name):
    report = write("a.trf", "102 IA Lund, Eva (1500009)\n" + MASTERS.read_text("utf-8"))
    result = run("norms", report, *AUNE, "--certificate", tmp_path / name)
    fields, text = fields_of(tmp_path / name)
    assert {label: fields[label] for label in FIGURES} == FIGURES
    assert re.search(r"Dahl, Mats\s+NOR\s+1990\s+2050\s+1", text)
    assert "FIDE alone confirms a norm" in text
    for place in (text, " ".join(result.stderr.split())):
        assert "Player: FIDE id" in place
        assert "Games: FIDE id in 9 games" in place


@pytest.mark.parametrize(
    ("arguments", "name", "cause"),
    [
        ((MASTERS, "--player", "Virtanen", "--title", "WGM"), "a.html", "this one is missed"),
        ((EXAMPLES / "fjord-masters-round-7.trf", *AUNE), "a.html", "2 rounds to play"),
        ((MASTERS, "--player", "Dahl"), "a.xlsx", "there is none"),
        ((MASTERS, *AUNE), "a.pdf", "End its name in .html or .xlsx"),
    ],
)
def test_it_is_made_only_for_an_achieved_norm(run, tmp_path, arguments, name, cause):
    result = run("norms", *arguments, "--certificate", tmp_path / name)
    assert (result.exit_code, cause in result.stderr, (tmp_path / name).exists()) == (
        1,
        True,
        False,
    )


@pytest.mark.parametrize("name", ["it1.html", "it1.xlsx"])
def test_a_name_stays_text(tmp_path, name):
    hostile = "=1+1<script>alert(1)</script>"
    found = arpad.norms(swiss(field(), scoring(6), replace(ME, name=hostile)), title="IM")
    arpad.write_certificate(found, tmp_path / name)
    assert fields_of(tmp_path / name)[1].count(hostile) == 1
