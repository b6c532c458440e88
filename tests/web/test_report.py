import io
import sys
import zipfile
from functools import partial

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from arpad import InputError, Upload
from arpad.events import reading
from arpad.formats.reports import contents_of
from arpad.web import worker
from arpad.web.forms import Fields
from arpad.web.links import ServerLinks
from arpad.web.report_files import Sent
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
    assert page.download("csv").decode() == "\ufeff" + command.stdout
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(page.download("xlsx")))
    assert {"Standings", "Cross-table", "Changes", "Games", "Norms"} <= set(workbook.sheet_names)
    assert len(workbook.get_sheet_by_name("Changes").to_python()) == 9


def test_norms_of_each_event(visitor):
    files = [EXAMPLES / "fjord-masters.trf", EXAMPLES / "book/april.csv"]
    page = visitor.submit("/report", {"reports": files})
    assert "IM: Aune, Sindre 6/9, average 2367, performance 2492" in page.text
    assert ["Games against titled opponents", "1.4.5a", "5", "7", "✓ met"] in page.rows(
        "Conditions"
    )
    assert page.text.count("No norm is confirmed") == 1


def test_a_real_report_as_the_command_rates_it(visitor, run, shared):
    path = shared / "samples/trf/karl-mala-2005.trf"
    page = visitor.submit("/report", {"reports": path})
    assert len(page.rows("Everyone’s change")) >= 280
    assert page.download("csv").decode() == "\ufeff" + run("rate", path, "--format", "csv").stdout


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
        ({"time_control": "45+30"}, "as fast classic, give “FIDE has approved it as fast classic”"),
        ({"time_control": "45+30", "fast_classic": 1}, "performance 2492 Achieved"),
        ({"prizes": "best hat"}, "cannot be shown: 'best hat' is not a prize group"),
        ({"rounds": "3"}, "not checked: '3' is an impossible number of rounds"),
        ({"end": "2020-01-01"}, "cannot be made: the last day, 2020-01-01, is before"),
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
    ("report", "fields", "name", "advice", "at_fault"),
    [
        (HARBOUR, {"month": "2026-03", "rules": "May"}, "rules", "like 2026-03", True),
        (("a.csv", b"date,white,black,result\nsoon,A,B,1-0"), {}, "date", "First day", False),
        (("a.csv", b"white,black,result\nA,B,1-0"), {}, "date", "There is no date", False),
    ],
    ids=["a mistyped field", "another way past an error", "a note"],
)
def test_advice_stands_beside_its_field(visitor, report, fields, name, advice, at_fault):
    page = visitor.submit("/report", {"reports": report}, **fields)
    beside = page.soup.select_one(f"[name={name}] ~ .advice")
    assert advice in beside.text
    assert [field["name"] for field in page.soup.select("[aria-invalid]")] == [name] * at_fault
    assert not beside.find_parent("details", open=False)


def test_excel_has_plain_headings_and_csv_the_field_names(serve, club):
    visitor = serve(club)
    page = visitor.submit("/report", {"reports": EXAMPLES / "fjord-masters.trf"})
    for data in (page.download("xlsx"), visitor.get("/download/list.xlsx").content):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        headers = [workbook.get_sheet_by_name(n).to_python()[0] for n in workbook.sheet_names]
        assert {"Name", "K", "K is assumed"} <= set(headers[0])
        for header in headers:
            assert len(set(header)) == len(header)
            assert all(each[0].isupper() and "_" not in each for each in header)
    assert b",k_assumed," in page.download("csv")


def test_a_downloaded_list_serves_as_a_rating_list(serve, club):
    visitor = serve(club)
    excel, csv = (
        visitor.submit("/report", {"reports": HARBOUR, "lists": (name, content)}).download("csv")
        for name in ("list.xlsx", "list.csv")
        for content in [visitor.get(f"/download/{name}?month=2026-03").content]
    )
    assert excel.replace(b"list.xlsx", b"list.csv") == csv


@pytest.mark.parametrize(
    ("events", "name"),
    [
        (["Åland Open 2026"], "åland-open-2026"),
        (["../a\\b: <c>.exe"], "a-b-c-exe"),
        (["***"], "event"),
        (["x" * 300], "x" * 50),
        (["Cup", "Plate", "Bowl"], "cup-and-2-more"),
    ],
)
def test_downloads_are_named_after_the_event(visitor, events, name):
    rows = "".join(f"2026-03-0{n},A,B,1-0,{event}\n" for n, event in enumerate(events, 1))
    table = "a.csv", f"date,white,black,result,event\n{rows}".encode()
    links = visitor.submit("/report", {"reports": table}).soup.select("[download]")
    assert [link["download"] for link in links] == [f"{name}.xlsx", f"{name}-changes.csv"]


@pytest.mark.parametrize(
    ("report", "date", "said"),
    [
        (HARBOUR, "2023-05-01", True),
        (("a.csv", b"date,white,black,result\n2023-05-01,A,B,1-0"), "2023-05-01", False),
        (("a.csv", b"white,black,result\nA,B,1-0"), "2023-05-01", False),
    ],
)
def test_a_typed_date_that_overrules_the_reports_own_is_said(visitor, report, date, said):
    page = visitor.submit("/report", {"reports": report}, date=date)
    assert ("overrules the report's own date (Harbour Open, 2026-03-" in page.text) == said
    assert ("overrules" in page.text) == said


def test_only_what_stayed_the_same_for_a_new_file_is_cleared(visitor):
    typed = {"time_control": "90+30", "host": "NOR", "no_cap": 1, "list_month": "2026-03"}
    first = visitor.submit("/report", {"reports": HARBOUR, "lists": PLAYERS}, **typed)
    typed |= {"typed_for": first.value("typed_for"), "host": "SWE"}

    def cleared(**files):
        notice = visitor.submit("/report", files, **typed).soup.select_one("[data-cleared]")
        return notice and notice["data-cleared"]

    assert cleared(reports=HARBOUR, lists=PLAYERS) is None
    assert cleared(reports=[HARBOUR, EXAMPLES / "club-night.csv"], lists=PLAYERS) == "time_control"
    assert cleared(reports=HARBOUR, lists=EXAMPLES / "book/members.csv") == "list_month"


def test_files_that_the_page_cannot_hold_are_asked_for_again(visitor):
    large = "players.csv", PLAYERS.read_bytes() + b" " * 3_200_000
    page = visitor.submit("/report", {"reports": HARBOUR, "lists": large}, hold=1)
    assert [each["name"] for each in page.soup.select(".held input")] == ["held_reports"]
    assert "too large for the page to hold" in page.text
    assert visitor.submit("/report", held_reports="é:a.trf").status == 400


def test_a_player_without_games_can_be_checked(visitor):
    table = "a.csv", b"date,white,black,result\n2026-03-01,A,B,1-0\n2026-03-01,C <&>,D,+-"
    menu = visitor.submit("/report", {"reports": table}).soup.select("[name=candidate] option")
    page = visitor.submit("/report", {"reports": table}, candidate=menu[2]["value"], check=1)
    assert "GM: C <&> no games that count Missed. Games that count: 0, and 9 are" in page.text


def test_an_arbiter_gets_everything_from_one_drop(visitor, run):
    masters = EXAMPLES / "fjord-masters.trf"
    page = visitor.submit("/report", {"reports": masters}, prizes="women", arbiter="Lund, Eva")
    assert page.rows("Standings")[0][1] == "Petrosyan, Aram GM"
    assert [row[:2] for row in page.rows("Prize group")] == [
        ["1", "Castellanos, Inés"],
        ["2", "Virtanen, Aino"],
    ]
    assert "The player has no FIDE id" in page.soup.select_one("#check").text
    assert page.download("trf") == run("export", masters, "--arbiter", "Lund, Eva").stdout_bytes
    assert b"<dd>Lund, Eva</dd>" in page.download("html")
    assert [link["download"] for link in page.soup.select("#norms [download]")] == [
        "it1-im-aune-sindre.html",
        "it1-im-aune-sindre.xlsx",
    ]


def test_a_report_that_cannot_be_rated_is_still_checked(visitor):
    text = (
        HARBOUR.read_text("utf-8")
        .replace("062 8", "062 9")
        .replace(" w 1", " w 0", 1)
        .replace(" w =", " b =", 1)
    )
    page = visitor.submit("/report", {"reports": ("a.trf", text.encode())})
    assert (page.status, "contradict each other" in page.problem) == (422, True)
    assert "9 players, but 8 are listed" in page.soup.select_one("#check").text
    assert "contradict" not in page.soup.select_one("#check").text


def test_any_player_and_title_can_be_opened(visitor):
    masters = {"reports": EXAMPLES / "fjord-masters.trf"}
    menu = visitor.submit("/report", masters).soup.select("[name=candidate] option")
    (key,) = (each["value"] for each in menu if "Halvorsen" in each.text)
    page = visitor.submit("/report", masters, candidate=key, title="GM", check=1)
    opened = " ".join(page.soup.select_one("#checked").text.split())
    assert "Games against GM opponents: 2, and 3 are needed." in opened
    assert (len(menu), "missed by 1" in opened) == (10, True)


def test_each_file_is_read_once(monkeypatch):
    read = []

    def counting(path, *rest):
        read.append(path.name)
        return contents_of(path, *rest)

    monkeypatch.setattr(reading, "contents_of", counting)
    files = [
        Upload(path.name, path.read_bytes()) for path in (HARBOUR, EXAMPLES / "book/april.csv")
    ]
    sent = Sent({"reports": files, "lists": []}, {"reports": [], "lists": []})
    assert report._answer(ServerLinks(""), Fields(), sent, (), ())[1] == 200
    assert read == ["harbour-open.trf", "april.csv"]
