"""What Arpad writes suits the programs that read it, Arpad among them."""

import codecs
import errno
from xml.etree import ElementTree

import click
import pytest

import arpad
from arpad.formats.fide_list_writer import ListLine, to_txt, to_xml
from arpad.model import Month
from arpad.output import export

NAMES = ["=Ann", "@bob", "-cy-", "'t Hart"]


def test_a_csv_file_is_marked_for_excel_where_it_needs_it(run, write, tmp_path):
    def written(name):
        members = write("members.csv", f"name,rating\n{name},1800\n")
        run("top", members, "--output", tmp_path / "top.csv")
        return (tmp_path / "top.csv").read_bytes(), run("top", members, "--format", "csv").stdout

    file, piped = written("Ann")
    assert file == piped.encode()
    file, piped = written("Åsa")
    assert (file, piped[:5]) == (codecs.BOM_UTF8 + piped.encode(), "rank,")
    assert arpad.top(tmp_path / "top.csv").players[0].name == "Åsa"


@pytest.mark.parametrize(
    "rows",
    [
        [{"white": name, "black": "Zed", "result": "1-0"} for name in NAMES],
        [{"name": n, "1.Rd": c} for n, c in zip(NAMES, ["2w1", "1b0", "4w=", "3b="], strict=True)],
    ],
)
def test_an_export_loses_its_apostrophes_when_read_back(write, rows):
    path = write("export.csv", export.to_csv(rows))
    assert "'=Ann" in path.read_text()
    assert {player.name for player in arpad.read(path)[0].players} >= set(NAMES)
    assert set(arpad.replay(path).players["name"]) >= set(NAMES)


def test_fides_xml_has_a_number_wherever_one_belongs(write):
    figures = [(1800, 0, None), None, None]
    xml = to_xml([ListLine("club-7", "Ann", None, None, None, None, None, False, figures)])
    numbers = {
        e.tag: int(e.text) for e in ElementTree.fromstring(xml)[0] if (e.text or "").isdigit()
    }
    zeros = "fideid games k rapid_rating rapid_games rapid_k blitz_rating blitz_games blitz_k"
    assert numbers == dict.fromkeys([*zeros.split(), "birthday"], 0) | {"rating": 1800}
    [(player, standings, *_)] = arpad.read_list(write("list.xml", xml)).entries
    assert (player.id, player.born, standings["rapid"].rating) == (None, None, None)


def test_fides_text_layout_makes_no_code_of_a_countrys_name(write):
    line = ListLine(1, "Ann", "SLOVAKIA", None, "WIM", None, None, False, [(2200, 0, 20)])
    [listed] = arpad.read_list(write("list.txt", to_txt([line], Month(2026, 3), False))).entries
    assert (listed.player.federation, listed.player.sex) == (None, "F")


def test_a_full_disk_behind_standard_output(run, write, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(click, "echo", full)
    said = run("top", write("a.csv", "name,rating\nAnn,1800\n")).stderr
    assert "standard output: cannot be written: No space" in said
