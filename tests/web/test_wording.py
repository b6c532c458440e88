"""The web words each setting and command in its own terms, and never in the terminal's."""

import io
import json
import re
from functools import partial

import pytest
from python_calamine import CalamineWorkbook

from arpad import Book, InputError, Month
from arpad.model import Place
from arpad.model.messages import Command, Importance, Message, Setting, warning
from arpad.web import labels, wording, worker
from arpad.web.forms import Fields
from arpad.web.links import ServerLinks
from arpad.web.rendering import render
from arpad.web.routes import api
from arpad.web.site import write_site
from tests.builders import EXAMPLES, HARBOUR
from tests.web.helpers import HOSTILE, Page, words
from tests.web.test_strength import PGN, outcome, start

TERMINAL = r"(?<![\w-])--[a-z]+|\barpad [a-z]+|\b(pip|apt|brew) install"
PYTHON = r"\bBook\.\w|\w=(True|False|'|\.\.\.)|not offered here"
FOREIGN = re.compile(f"{TERMINAL}|{PYTHON}|`")
MEMBERS = EXAMPLES / "book/members.csv"
MASTERS = EXAMPLES / "fjord-masters.trf"


def foreign(text, pattern=FOREIGN):
    """Each passage in another front's words."""
    return [text[max(0, each.start() - 50) : each.end() + 20] for each in pattern.finditer(text)]


def table(*rows, columns="date,white,black,result,white_rating,black_rating"):
    return "games.csv", "\n".join([columns, *rows]).encode()


UNDATED = table("Ann,Bob,1-0", columns="white,black,result")
AMBIGUOUS = table("03/04/2026,Ann,Bob,1-0,1800,1700")
UNDER_THE_FLOOR = table("2026-04-20,Ann,Bob,1-0,1800,1200")
MATCH = table(*(f"2026-04-1{day},Ann,Bob,1-0,1800,1700" for day in range(6)))
TWO_MONTHS = table(
    "2026-01-10,Ann,Bob,1-0,A", "2026-03-10,Ann,Bob,1-0,B", columns="date,white,black,result,event"
)
NOT_UTF8 = "games.csv", "date,white,black,result\n2026-04-10,Müller,Søren,1-0".encode("cp1252")


def test_settings_are_the_labels_of_the_page_in_hand():
    message = Message("Give {month}, or {}", Setting("month", "2026-05"))
    for page, label in [
        ("report.html", "Events that end in"),
        ("desk/home.html", "Rate on the list of"),
        ("desk/publish.html", "Every list up to"),
    ]:
        assert wording.of_page(page).text(message) == f"Give “{label}”, or “{label}” (2026-05)"
    assert wording.of_page("report.html")(Setting("floor", False)) == "“No rating floor”"
    assert wording.of_page("desk/log.html")(Setting("date")) == "“First day” under “Add reports”"


@pytest.mark.parametrize(
    ("part", "text", "address"),
    [
        (Command("Book.set_rules", ("FILE",)), "“Rules”", "/desk/rules"),
        (
            Command("Book.publish", ("2026-05",)),
            "“Publish” (2026-05)",
            "/desk/publish?month=2026-05",
        ),
        (
            Command("Book.restore", ("3",)),
            "“Bring it back” under “Correct an event” (event 3)",
            "/desk/events?event=3",
        ),
        (
            Command("Book.merge", ("@9", "@6")),
            "“Merge with another player” under “Correct a player” (@9 and @6)",
            "/desk/player?who=%409&into=%406",
        ),
        (Command("Book.combined_list"), "the command “combined list” (not offered here)", None),
        (Setting("to_pool"), "the setting “to pool” (not offered here)", None),
    ],
)
def test_commands_are_parts_of_the_desk(part, text, address):
    assert wording.of_page("desk/home.html").link(part) == (text, address)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (Message("It awaits: {}", Command("Book.publish")), "It awaits"),
        (Message("It is late. To mend that, use {}.", Command("Book.add")), "It is late."),
        (Message("too low; see {floor} (art. 7.1)"), "too low (art. 7.1)"),
        (Message("Armageddon ({type} rates it)"), "Armageddon"),
    ],
)
def test_a_visitor_is_not_told_to_do_what_only_the_officer_can(message, shown):
    assert wording.of_page("player.html").text(message) == shown


def test_advice_that_a_visitor_can_partly_follow_is_kept():
    message = Message("There are two. Give {event} or {type}")
    assert wording.of_page("report.html").text(message).endswith("here) or “Type”")


def test_the_api_names_its_own_parameters(visitor, monkeypatch):
    def refuse(*_, **__):
        remedy = Message("Give {rules} or {}. Or else give {time_control}", Setting("floor", False))
        raise InputError("it is too early", remedy)

    monkeypatch.setattr(api.calculator, "calculate", refuse)
    error = visitor.get("/api/calc?rating=1800&game=2000:1").json()["error"]
    assert error == "it is too early. Give `rules` or `floor=false`."
    assert wording.for_api(Message("{}", Setting("all", True)), {"inactive"}) == "`inactive=true`"


def two_faults(name="Ann"):
    second = InputError("it is undated", Message("Give {date}"), Place("b.csv", 2))
    remedy = warning("Use {}", Command("Book.edit", (name,)))
    return InputError(f"{name} has no id", remedy, Place("a.csv"), [second])


def fail():
    raise two_faults()


def test_messages_and_errors_come_back_whole_from_a_worker():
    worker.allow()
    note = worker.run(partial(warning, "Give {month} for {}", "{Ann}"))
    assert note.parts == ("Give ", Setting("month"), " for ", "{Ann}")
    assert note.importance is Importance.WARNING
    with pytest.raises(InputError) as caught:
        worker.run(fail)
    assert [m.parts for m in caught.value.messages()] == [m.parts for m in two_faults().messages()]


@pytest.mark.parametrize("name", HOSTILE)
def test_every_fault_is_listed_and_its_remedy_stands_beside_its_field(name):
    home = {"due": "", "awaiting": None, "pending": [], "doubts": [], "most": 1}
    home |= {"questions": {}, "answers": {}, "undoable": None}
    home |= {"added": None, "done": None, "signature": {}, "latest": Month(2026, 4)}
    html = render(
        "desk/home.html", ServerLinks(None), form=Fields(), error=two_faults(name), **home
    )
    page = Page(html)
    assert [words(each) for each in page.soup.select(".problem li")] == [
        f"a.csv: {name} has no id. Use “Details” under “Correct a player” ({name}).",
        "b.csv, line 2: it is undated. Give “First day”.",
    ]
    assert page.soup.select_one(".problem a")["href"].startswith("/desk/player?who=")
    assert not page.soup.select("main :is(script, img)")
    (field,) = page.soup.select("details[open] [aria-invalid]")
    assert (field["name"], words(field.parent.select_one(".remedy"))) == (
        "date",
        "Give “First day”.",
    )


def test_every_label_that_a_message_may_name_is_on_its_page(serve, club):
    club.set("Rao", rating=1800, reason="So that publishing asks")
    officer = serve(club, rating_list=[MEMBERS], follow=[HARBOUR]).as_officer()
    for path, form in [
        ("/calculator", labels.CALCULATOR),
        ("/report", labels.REPORT),
        ("/strength", labels.STRENGTH),
        ("/fit", labels.FIT),
        ("/convert", labels.CONVERT),
        ("/follow", labels.FOLLOW | {"type": "Live"}),  # One type of event needs no menu.
        ("/desk", labels.ADD),
        ("/desk/publish", labels.PUBLISH),
        ("/desk/player?who=@4", labels.PLAYER | labels.ACTIONS),
        ("/desk/rules", labels.RULES | {"one_list": "Rules"}),  # That rule is only a club's.
        ("/desk/games", labels.GAME | {"again": "Enter"}),  # That box follows a repeated game.
    ]:
        text = officer.page(path).text + officer.page("/desk/events").text
        missing = {label for label in form.values() if label not in text}
        assert missing <= {"Bring it back", "Lists from Arpad 0.3"}, path  # Only some books.


REPORTS = {
    "no list": ({"reports": HARBOUR}, {}),
    "a list": ({"reports": HARBOUR, "lists": EXAMPLES / "players.csv"}, {}),
    "a later list": ({"reports": HARBOUR, "lists": MEMBERS}, {"list_month": "2026-09"}),
    "only a list": ({"reports": MEMBERS}, {}),
    "norms": ({"reports": MASTERS}, {}),
    "a bad host": ({"reports": MASTERS}, {"host": "Norway"}),
    "too fast for norms": ({"reports": MASTERS}, {"time_control": "45+30"}),
    "no date": ({"reports": UNDATED}, {}),
    "an ambiguous date": ({"reports": AMBIGUOUS}, {}),
    "a bad date": ({"reports": table("soon,Ann,Bob,1-0,1800,1700")}, {}),
    "an early date": ({"reports": HARBOUR}, {"date": "1999-01-01"}),
    "under the floor": ({"reports": UNDER_THE_FLOOR}, {}),
    "a match": ({"reports": MATCH}, {}),
    "two months": ({"reports": TWO_MONTHS}, {}),
    "an empty month": ({"reports": HARBOUR}, {"month": "2020-01"}),
    "a guessed encoding": ({"reports": NOT_UTF8}, {}),
    "a wrong encoding": ({"reports": NOT_UTF8}, {"encoding": "utf-8"}),
    "no text": ({"reports": ("noise.bin", bytes(range(256)) * 9)}, {}),
    "a site's games": ({"reports": EXAMPLES / "club-rapid.pgn"}, {}),
}


@pytest.mark.parametrize("case", REPORTS)
def test_the_report_page_and_its_downloads(visitor, case):
    files, fields = REPORTS[case]
    page = visitor.submit("/report", files, **fields)
    assert not foreign(page.text)
    if page.soup.select("[download]"):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(page.download("xlsx")))
        sheets = (workbook.get_sheet_by_name(name).to_python() for name in workbook.sheet_names)
        assert not foreign(" ".join(str(cell) for rows in sheets for row in rows for cell in row))
        assert not foreign(page.download("csv").decode())


@pytest.mark.parametrize(
    "address",
    [
        "calculator?rating=1800&opponent=1200&result=1",
        "calculator?rating=1800&opponent=1900&result=1&next=1200",
        "calculator?rating=1800&opponent=1900&result=1&date=1999-01-01",
        "calculator?rating=1200&opponent=1900&result=1",
        "calculator?rating=1800&opponent=1900&result=1&k=0",
        "convert?rating=100",
        "convert?rating=1800&from=fide&to=fide",
        "convert?rating=1800&from=mars",
        "list?month=2026-04&revision=9",
        "list?type=blitz",
        "list?month=2030-01",
        *("live", "federations", "events/1", "players/4", "how", "api", "desk", "nothing"),
    ],
)
def test_the_public_pages(serve, club, address):
    club.remove(2)
    assert not foreign(serve(club).page(f"/{address}").text)


@pytest.mark.parametrize(
    "address",
    [
        "calc?rating=1800&game=1900:1&date=1999-01-01",
        "calc?rating=unrated&game=1900:1&base=1800",
        "calc?rating=1800&game=1200:1",
        "expect?rating=1800&opponent=1900&date=1999-01-01",
        "lists/2026-04?revision=9",
        "lists/live?type=blitz",
        "players/4",
    ],
)
def test_the_api(serve, club, address):
    club.remove(1)
    answer = json.dumps(serve(club).get(f"/api/{address}").json())
    assert not foreign(answer, re.compile(f"{TERMINAL}|{PYTHON}"))


def test_the_static_site(club, tmp_path, write):
    club.add(write(*UNDER_THE_FLOOR), write("match.csv", MATCH[1]), new=True)
    club.publish("2026-05", confirm=True)
    club.remove(1)
    write_site(club.path, tmp_path / "site")
    text = " ".join(Page(path.read_text("utf-8")).text for path in tmp_path.glob("site/**/*.html"))
    assert not foreign(text)
    assert not [link.label for link in labels.DESK.values() if f"“{link.label}”" in text]


@pytest.mark.parametrize(
    "fields", [{}, {"pgn": "1. e4 e5"}, {"pgn": PGN, "player": "Nobody"}, {"pgn": PGN, "limit": 1}]
)
def test_the_strength_page(visitor, stockfish, fields):
    page = outcome(visitor, start(visitor, **fields)) if fields else visitor.submit("/strength")
    assert not foreign(page.text)


STARTS = {
    "no month or type": ({"list": MEMBERS}, {}),
    "a federation without a list": (None, {"federation": "NOR"}),
    "low ratings": ({"list": ("m.csv", b"name,rating\nAnn,900\nBob,1000")}, {}),
    "twins": ({"list": ("m.csv", b"name,rating\nAnn Lee,1900\nAnn Lee,1800")}, {}),
}


@pytest.mark.parametrize("case", STARTS)
def test_starting_a_book(visitor, case):
    files, fields = STARTS[case]
    assert not foreign(visitor.as_officer().sign("start", files, **fields).text)


def test_starting_a_book_twice(serve, club):
    assert not foreign(serve(club).as_officer().sign("start").text)


CHANGES = {
    "add without a date": ("add", {"reports": UNDATED}, {}),
    "add a low rating": ("add", {"reports": UNDER_THE_FLOOR}, {}),
    "add a match": ("add", {"reports": MATCH}, {"dry_run": 1}),
    "add late": ("add", {"reports": table("2026-03-02,Ann,Bob,1-0,1800,1700")}, {}),
    "add too early": ("add", {"reports": MATCH}, {"month": "2026-03"}),
    "add as both": ("add", {"reports": MATCH}, {"new": 1, "replaces": 1}),
    "replace with two": ("add", {"reports": TWO_MONTHS}, {"replaces": 1}),
    "replace nothing": ("add", {"reports": MATCH}, {"replaces": 99}),
    "add a list": ("add", {"reports": MEMBERS}, {}),
    "remove": ("events/remove", None, {"event": 1}),
    "restore in vain": ("events/restore", None, {"event": 1}),
    "edit nothing": ("player/edit", None, {"who": "@4"}),
    "edit to another's id": ("player/edit", None, {"who": "@4", "id": 1001}),
    "set nothing": ("player/set", None, {"who": "@4", "reason": "Why"}),
    "set without a reason": ("player/set", None, {"who": "@4", "rating": 1900}),
    "set too low": ("player/set", None, {"who": "@4", "rating": 900, "reason": "Why"}),
    "set too early": ("player/set", None, {"who": "@4", "k": 9, "month": "2020-01", "reason": "x"}),
    "set K alone": ("player/set", None, {"who": "@8", "k": 20, "reason": "Why"}),
    "unset in vain": ("player/unset", None, {"who": "@4"}),
    "separate in vain": ("player/separate", None, {"who": "@4"}),
    "separate another's event": ("player/separate", None, {"who": "@1", "event": 2}),
    "settle twice": ("settle", None, {"player": "@9"}),
    "bad rules": ("rules", None, {"rules": "flor = 1"}),
}


@pytest.mark.parametrize("case", CHANGES)
def test_the_desk(serve, club, case):
    action, files, fields = CHANGES[case]
    assert not foreign(serve(club).as_officer().sign(action, files, **fields).text)


def test_publishing(serve, tmp_path, write):
    book = Book.create(tmp_path / "club.arpad", month="2026-03")
    book.add(write(*table("2026-04-20,Ann,Bob,1-0,,")))
    officer = serve(book).as_officer()
    assert not foreign(officer.page("/desk/publish", month="2026-05").text)
    assert not foreign(officer.page("/desk/publish", month="2099-01").problem)
