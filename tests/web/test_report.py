import io
import sys
import zipfile
from functools import partial

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from arpad import InputError
from arpad.web import worker
from arpad.web.routes import report
from tests.builders import EXAMPLES, HARBOUR

PLAYERS = EXAMPLES / "players.csv"


def test_changes_working_and_downloads(visitor, run):
    page = visitor.submit("/report", {"reports": HARBOUR, "lists": PLAYERS})
    rows = {row[0]: row[1:] for row in page.rows("Everyone’s change")}
    assert rows["Moreau, Étienne"] == ["2035", "10", "4", "2.0", "-1.30", "2034", "1997"]
    assert rows["Tanaka, Mio"][-2] == "1854"
    assert len(page.soup.select("details [id^=player]")) == 8
    assert "-538 as -400" in page.text

    command = run("rate", HARBOUR, "--list", PLAYERS, "--format", "csv")
    assert page.download("changes.csv").decode() == "\ufeff" + command.stdout
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(page.download("changes.xlsx")))
    assert {"Players", "Games", "Norms"} <= set(workbook.sheet_names)
    assert len(workbook.get_sheet_by_name("Players").to_python()) == 9


def test_norms_of_each_event(visitor):
    files = [EXAMPLES / "fjord-masters.trf", EXAMPLES / "book/april.csv"]
    page = visitor.submit("/report", {"reports": files})
    assert "IM: Aune, Sindre 6/9, average 2367, performance 2492" in page.text
    assert ["Titled opponents", "1.4.5a", "5", "7", "✓ met"] in page.rows("Conditions")
    assert page.text.count("No norm is confirmed") == 1


def test_a_real_report_as_the_command_rates_it(visitor, run, shared):
    path = shared / "samples/trf/karl-mala-2005.trf"
    page = visitor.submit("/report", {"reports": path})
    assert len(page.rows("Everyone’s change")) >= 280
    assert (
        page.download("changes.csv").decode()
        == "\ufeff" + run("rate", path, "--format", "csv").stdout
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.trf", b""),
        ("games.csv", b"white,black,result\nAnn,Bob,2-0\n"),
        ("cut.xlsx", b"PK\x03\x04 and no more"),
        ("noise.bin", bytes(range(256)) * 9),
    ],
)
def test_a_bad_file_gets_the_commands_message(visitor, run, write, monkeypatch, name, content):
    monkeypatch.chdir(write(name, content).parent)
    page = visitor.submit(
        "/report", {"reports": (name, content)}, time_control="90+30", kind="zonal"
    )
    expected = run("rate", name).stderr.replace("--encoding", "“Encoding”")
    assert (page.status, f"Error: {page.problem}\n") == (422, expected)
    assert (page.value("time_control"), page.value("kind")) == ("90+30", "zonal")


def test_a_list_among_the_reports_is_taken_for_one_and_named(visitor):
    page = visitor.submit("/report", {"reports": [PLAYERS, HARBOUR]})
    assert "from harbour-open.trf, with the list players.csv" in page.text
    assert page.rows("Everyone’s change")[2][-3] == "-1.30"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"date": "9999-12-31"}, "is not a date"),
        ({"encoding": "undefined"}, "is not an encoding"),
        ({"host": "Norway"}, "not checked: 'NORWAY' is no federation"),
        (
            {"time_control": "45+30", "fast_classic": 1},
            "as if the minimum time had not been waived",
        ),
    ],
)
def test_odd_options(visitor, fields, message):
    page = visitor.submit("/report", {"reports": EXAMPLES / "fjord-masters.trf"}, **fields)
    assert message in page.text


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_work_that_takes_too_much_memory_is_stopped():
    worker.allow()
    with pytest.raises(InputError, match="too large"):
        worker.run(partial(bytearray, 400_000_000), memory=200_000_000)


def test_a_small_workbook_that_repeats_a_long_text_is_stopped(visitor):
    with xlsxwriter.Workbook(packed := io.BytesIO()) as workbook:
        workbook.add_worksheet().write_column(0, 0, ["x" * 32_000] * 20_000)
    page = visitor.submit("/report", {"reports": ("a.xlsx", packed.getvalue())})
    assert "past the size limit" in page.problem
    assert visitor.submit("/report", {"reports": HARBOUR}).status == 200


def test_no_file(visitor):
    assert "nothing to rate" in visitor.submit("/report").problem


def test_a_workbook_is_limited_after_unpacking(visitor):
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("[Content_Types].xml", "w") as member,
    ):
        for _ in range(51):
            member.write(bytes(10_000_000))
    bomb = "big.xlsx", packed.getvalue()
    for files in ({"reports": bomb}, {"reports": HARBOUR, "lists": bomb}):
        assert "500 MB when unpacked" in visitor.submit("/report", files).problem


def test_too_many_players(visitor):
    rows = "".join(f"2026-03-01,W{n},B{n},1-0\n" for n in range(2501))
    table = "a.csv", f"date,white,black,result\n{rows}".encode()
    assert "at most 5,000 players" in visitor.submit("/report", {"reports": table}).problem


def test_work_is_stopped_in_time_and_only_a_few_run_at_once(visitor, monkeypatch):
    monkeypatch.setattr(report, "MAX_SECONDS", 0)
    assert "was stopped" in visitor.submit("/report", {"reports": HARBOUR}).problem
    while visitor.app_state.turns.acquire(blocking=False):
        pass
    assert visitor.submit("/report", {"reports": HARBOUR}).status == 429


@pytest.mark.parametrize(
    ("report", "fields", "name", "advice", "at_fault", "in_view"),
    [
        (HARBOUR, {"month": "2026-03", "rules": "May"}, "rules", "like 2026-03", True, True),
        (("a.csv", b"date,white,black,result\nsoon,A,B,1-0"), {}, "date", "First day", False, True),
        (("a.csv", b"white,black,result\nA,B,1-0"), {}, "date", "There is no date", False, False),
    ],
    ids=["a mistyped field", "another way past an error", "a note"],
)
def test_advice_stands_beside_its_field(visitor, report, fields, name, advice, at_fault, in_view):
    page = visitor.submit("/report", {"reports": report}, **fields)
    beside = page.soup.select_one(f"[name={name}] ~ .advice")
    assert advice in beside.text
    assert [field["name"] for field in page.soup.select("[aria-invalid]")] == [name] * at_fault
    assert beside.find_parent("details").has_attr("open") == in_view
