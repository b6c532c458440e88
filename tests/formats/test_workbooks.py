"""A workbook's cells without a value are never blank, and its size is judged before it loads."""

import datetime as dt
import zipfile

import pytest
import python_calamine

import arpad
from arpad import InputError
from arpad.formats import sheets
from tests.formats.workbooks import edited, ods, xls, xlsx

HEADER = ["date", "white", "black", "result", "white_rating", "black_rating", "remark"]
NA = "=NA()", "#N/A"
SHEET = "xl/worksheets/sheet1.xml"
KINDS = pytest.mark.parametrize("make", [lambda rows: xlsx(Games=rows), xls, ods])


def games(rating=1800, remark=""):
    return [HEADER, [dt.date(2026, 3, 14), "Ann", "Bob", "1-0", 1800, rating, remark]]


def change(path):
    period = arpad.rate(path)
    assert period.events[0].start == dt.date(2026, 3, 14)
    return period.player("Ann").change


@KINDS
def test_an_error_is_refused_by_its_cell(write, make):
    with pytest.raises(InputError, match="line 2: cell F2 holds the error #N/A"):
        arpad.rate(write("games", make(games(NA))))
    apart = [[], *(["", "", *row] for row in games(("=X", "#REF!")))]
    with pytest.raises(InputError, match="line 3: cell H3 holds the error #REF!"):
        arpad.rate(write("games", make(apart)))


@KINDS
def test_an_error_that_bears_on_nothing_is_let_be(write, make):
    waiting = ["", "", "", "", NA, NA]
    assert change(write("games", make([*games(remark=NA), waiting]))) == 10
    members = [["rank", "name", "rating"], [NA, "Ann", 1800], ["", "Average", NA]]
    assert len(arpad.read_list(write("members", make(members))).entries) == 1


@pytest.mark.parametrize(
    ("read", "content"),
    [
        (arpad.read, "white,black,result,white_rating\nAnn,Bob,1-0,#N/A\n"),
        (arpad.read, "Name,Rtg,1.Rd,2.Rd\nAnn,1800,2w1,#N/A\nBob,1800,1b0,\n"),
        (arpad.read_list, xlsx(Members=[["name", "id", "born", "k"], ["Ann", 1, 1990, NA]])),
    ],
)
def test_so_it_is_in_every_kind_of_table(write, read, content):
    with pytest.raises(InputError, match="cell D2 holds the error #N/A"):
        read(write("table", content))


@pytest.mark.parametrize(
    "content",
    [
        xlsx(Games=games(("=1700+100", ""))),
        xlsx(Games=games(("=1700+100", 0))),
        edited(xlsx(Games=games(("=1700+100", 7))), SHEET, "<v>7</v></c></row>", "</c></row>"),
        ods(games(("=1700+100", None))),
    ],
    ids=["empty", "placeholder", "absent", "ods"],
)
def test_a_formula_without_a_value_is_refused(write, content):
    with pytest.raises(InputError, match="the formula in cell F2 has not been computed"):
        arpad.rate(write("games", content))


def test_a_computed_formula_is_its_value(write):
    assert change(write("games", xlsx(Games=games(("=1700+100", 1800))))) == 10
    zero = edited(xlsx(Games=games(("=0", 0))), "xl/workbook.xml", ' fullCalcOnLoad="1"', "")
    empty = edited(xlsx(Games=games(('=""', "none"))), SHEET, "<v>none</v>", "<v></v>")
    for content in (zero, empty):
        assert arpad.read(write("games", content))[0].players[1].rating is None


def test_an_error_of_a_newer_excel(write):
    content = edited(xlsx(Games=games(NA)), SHEET, "#N/A", "#BLOCKED!")
    with pytest.raises(InputError, match="cell F2 holds the error #ERROR!"):
        arpad.rate(write("games", content))


@pytest.mark.parametrize("make", [lambda rows: xlsx(Games=rows), xls])
@pytest.mark.parametrize("moment", ["2026-03-14", "2026-03-14 19:00", "2026-03-14 19:05:11"])
def test_a_time_of_day_is_kept_as_it_is_shown(write, make, moment):
    content = make([HEADER, [dt.datetime.fromisoformat(moment), *games()[1][1:]]])
    assert sheets.from_bytes(content, "games").sheets[0].rows[0].cells[0] == moment
    assert change(write("games", content)) == 10


FAR = (
    '<table:table-row table:number-rows-repeated="1048573"><table:table-cell/></table:table-row>'
    '<table:table-row><table:table-cell table:number-columns-repeated="78"/>{}</table:table-row>'
)
TEXT = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'
LONG = "x" * 32_000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            xlsx(Games=dict(enumerate(games())) | {1048575: [*[""] * 78, "x"]}),
            "as far as CA1048576",
        ),
        (ods(games(), FAR.format(TEXT.format("", "x"))), "as far as CA1048576"),
        (xlsx(Games=[*games(), *[[LONG] * 40] * 100]), "100 MB of text"),
        (ods([], FAR.format(TEXT.format('table:number-columns-repeated="4000"', LONG))), "of text"),
    ],
    ids=["stray", "stray-ods", "text", "text-ods"],
)
def test_a_small_file_that_would_fill_the_memory_is_not_loaded(write, monkeypatch, content, cause):
    monkeypatch.setattr(python_calamine, "CalamineWorkbook", None)
    with pytest.raises(InputError, match=cause):
        arpad.read(write("games", content))


def test_empty_cells_and_a_note_far_below_do_no_harm(write):
    assert change(write("games", ods(games(), FAR.format("")))) == 10
    far = dict(enumerate(games())) | {65535: [*[""] * 50, "x"]}
    assert change(write("games", xls(far))) == change(write("games", xlsx(Games=far))) == 10


def test_a_binary_workbook_cannot_be_measured(write):
    with zipfile.ZipFile(path := write("games", xlsx(Games=games())), "a") as archive:
        archive.writestr("xl/workbook.bin", b"")
    with pytest.raises(InputError, match=r"Save it as \.xlsx"):
        arpad.read(path)
