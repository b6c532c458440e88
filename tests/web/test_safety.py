import csv
import http.client
import io
import re

import pytest
from python_calamine import CalamineWorkbook

from arpad import Book
from arpad.web.routes import club as club_desk
from arpad.web.routes import corrections, desk, rules
from arpad.web.site import write_site
from tests.builders import trf, trf_line
from tests.web.helpers import HOSTILE, Page

DESK = [
    (method, route.path.replace("{action}", "remove" if "events" in route.path else "edit"))
    for route in (
        each for part in (desk, corrections, club_desk, rules) for each in part.router.routes
    )
    for method in route.methods
]
WRITES = [path for method, path in DESK if method == "POST"]
PUBLIC = [
    "/list",
    "/live",
    "/federations",
    "/season",
    "/events",
    "/events/1",
    "/players/1",
    "/players/2",
]


def test_the_desk_is_shut_without_the_link(serve, club):
    visitor, before = serve(club), club.path.read_bytes()
    keys = visitor.app_state.keys
    assert len(WRITES) == 12
    for key in ("", "é", keys.token, keys.cookie):
        assert visitor.page("/desk/enter", key=key).status == 403
    for method, path in DESK:
        answer = visitor.request(method, path, data={"token": keys.token, "event": 1})
        assert answer.status_code == 403, path
    assert club.path.read_bytes() == before


def test_the_link_leaves_a_cookie_and_no_secret_in_sight(serve, club):
    visitor = serve(club)
    answer, keys = visitor.get(visitor.app_state.keys.link), visitor.app_state.keys
    assert answer.url.raw_path == b"/desk"
    assert re.search("HttpOnly; Path=/desk; SameSite=lax", answer.history[0].headers["set-cookie"])
    assert (keys.secret in answer.text, answer.headers["cache-control"]) == (False, "no-store")
    assert not any(keys.token in visitor.get(path).text for path in PUBLIC)


@pytest.mark.parametrize(
    ("headers", "signed"),
    [
        ({}, False),
        ({"Origin": "https://elsewhere.example"}, True),
        ({"Origin": "http://127.0.0.1:1"}, True),
        ({"Origin": "null"}, True),
        ({"Sec-Fetch-Site": "same-site"}, True),
    ],
)
def test_another_site_cannot_use_the_officers_cookie(serve, club, headers, signed):
    officer, before = serve(club).as_officer(), club.path.read_bytes()
    form = {"token": officer.token if signed else "guess", "event": 1}
    for path in WRITES + ["/report", "/strength", "/fit"] * signed:
        assert officer.post(path, data=form, headers=headers).status_code == 403, path
    assert club.path.read_bytes() == before


def test_only_known_host_names_are_answered(serve, club):
    visitor = serve(club, hosts=["Ratings.example:8443"])

    def status(host):
        return visitor.get("/list", headers={"Host": host}).status_code

    assert {status(h) for h in ("localhost:9", "[::1]:9", "ratings.example", "127.0.0.1")} == {200}
    foreign = "elsewhere.example", "localhost.elsewhere.example", "x@localhost", "0.0.0.0", ""
    assert set(map(status, foreign)) == {400}


def test_a_large_upload_is_refused_before_it_is_sent(visitor):
    for header, value, status in [
        ("Content-Length", 100_000_001, 413),
        ("Transfer-Encoding", "chunked", 411),
    ]:
        connection = http.client.HTTPConnection(visitor.base_url.host, visitor.base_url.port)
        connection.request("POST", "/report", headers={header: value})
        assert connection.getresponse().status == status
        connection.close()


def test_no_date_of_birth_is_shown(serve, tmp_path):
    lines = [
        trf_line(1, "Ann", 1800, "2 w 1", born="2011/07/23"),
        trf_line(2, "Bob", 1800, "1 b 0", born="23.07.1980"),
    ]
    report = {"reports": ("a.trf", trf(*lines).encode())}
    officer = serve(Book.create(tmp_path / "b", month="2026-03")).as_officer()
    officer.sign("add", report)
    officer.publish("2026-04")
    rated = officer.submit("/report", report)
    more = ["/api/players/1", "/api/lists/latest", "/download/list.csv"]
    shown = [officer.get(path).text for path in PUBLIC + more]
    assert ("2011" in shown[0], "1980" in shown[0]) == (True, True)
    write_site(tmp_path / "b", tmp_path / "site")
    shown += [path.read_text("utf-8") for path in (tmp_path / "site").rglob("*.html")]
    for data in (rated.download("xlsx"), officer.get("/download/list.xlsx").content):
        excel = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown += [str(excel.get_sheet_by_name(name).to_python()) for name in excel.sheet_names]
    for text in (*shown, rated.text, rated.download("csv").decode()):
        assert not re.search(r"0?7\D{1,2}23\b|23\D0?7\D", text)


def test_names_stay_text_everywhere(serve, tmp_path):
    table = io.StringIO()
    header = "event", "date", "white", "black", "result", "white_rating", "black_rating"
    rows = ([HOSTILE[0], "2026-03-07", name, "Ann", "1-0", 1800, 1800] for name in HOSTILE)
    csv.writer(table).writerows([header, *rows])
    report = {"reports": ("<img src=x onerror=alert(2)>.csv", table.getvalue().encode())}
    book = Book.create(tmp_path / "b", month="2026-03")
    officer = serve(book, title=HOSTILE[1]).as_officer()
    rated = officer.submit("/report", report)
    pages = [rated, officer.sign("add", report, reason=HOSTILE[1])]
    pages += [officer.page("/desk/publish", month="2026-04"), officer.publish("2026-04")]
    officer.sign(
        "add", {"reports": ("b.csv", table.getvalue().replace("03-07", "04-07").encode())}, new=1
    )
    desk_pages = ["/desk/events", "/desk/log", "/desk/player?who=@1"]
    pages += [officer.page(path) for path in (*PUBLIC, "/players/3", "/players/4", *desk_pages)]
    for name in HOSTILE:
        pages += [officer.page("/list", search=name), officer.page("/calculator", rating=name)]
        pages += [officer.page("/calculator", opponent=name, result=name)]
    write_site(book.path, tmp_path / "site", HOSTILE[1])
    pages += [Page(path.read_text("utf-8")) for path in (tmp_path / "site").rglob("*.html")]

    assert all(name in rated.text and name in pages[4].text for name in HOSTILE)
    assert HOSTILE[2] in officer.page("/players/4").soup.select_one("svg")["aria-label"]
    for page in pages:
        assert page.status in (200, 422)
        scripts = "script:not([src$='static/season.js'])"
        assert [len(page.soup.select(each)) for each in (scripts, "img", "[onerror]")] == [1, 1, 0]
    for text in (rated.download("csv").decode(), officer.get("/download/list.csv").text):
        assert f"'{HOSTILE[2]}" in text
    excel = CalamineWorkbook.from_filelike(io.BytesIO(officer.get("/download/list.xlsx").content))
    assert set(HOSTILE) < {row[1] for row in excel.get_sheet_by_index(0).to_python()}
