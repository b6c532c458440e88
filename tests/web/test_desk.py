from concurrent.futures import ThreadPoolExecutor

import pytest

from arpad import Book, Month
from tests.book.helpers import entry, play
from tests.builders import EXAMPLES, HARBOUR

CORRECTED = EXAMPLES / "book/harbour-open-corrected.trf"
APRIL = EXAMPLES / "book/april.csv"


def test_starting_a_book(visitor):
    assert visitor.page("/list").status == 404
    officer = visitor.as_officer()
    refused = officer.sign("start", {"list": ("m.csv", b"a,b\n1,2\n")}, month="2026-03")
    assert refused.problem.startswith("m.csv: no players were found")
    assert (refused.value("month"), officer.app_state.snapshot_cache.path.exists()) == (
        "2026-03",
        False,
    )

    members = EXAMPLES / "book/members.csv"
    tried = officer.sign("start", {"list": members}, month="2026-02", dry_run=1)
    assert ("list of 2026-02" in tried.text, officer.app_state.snapshot_cache.path.exists()) == (
        True,
        False,
    )
    assert tried.rows("Players")[0] == ["Varga, Tibor", "1988", "2412", "10"]
    assert tried.soup.select_one("[name=list]").has_attr("required")
    page = officer.sign("start", {"list": members}, month="2026-03")
    assert "8 players from members.csv" in page.text
    assert visitor.page("/").rows("Ranking")[0][-2:] == ["2412", "10"]
    assert "never overwritten" in officer.sign("start").problem
    assert len(Book(officer.app_state.snapshot_cache.path).list().players) == 6


def test_a_preview_and_a_bad_file_leave_the_book_as_it_was(serve, opening):
    officer, before = serve(opening).as_officer(), opening.path.read_bytes()
    tried = officer.sign("add", {"reports": APRIL}, dry_run=1)
    assert tried.rows("Events")[0][-3:] == ["4", "2026-05", "added"]
    assert "Oisin Brenan (@9) may be Brennan" in tried.text
    # Two wins as 1874 with K 40, against 2035 (0.29) and an unrated player.
    assert ["Lindqvist, Saga", "standard", "1874", "1902", "+28"] in tried.rows("New ratings")
    files = {"reports": [HARBOUR, ("C:\\Users\\me\\bad.csv", b"white,black,result\nA,B,7\n")]}
    refused = officer.sign("add", files, reason="From Ann")
    assert refused.problem.startswith("bad.csv, line 2:")
    assert refused.value("reason") == "From Ann"
    assert opening.path.read_bytes() == before


def test_publishing_needs_consent_and_a_fresh_preview(serve, opening):
    officer = serve(opening).as_officer()
    officer.sign("add", {"reports": [HARBOUR, APRIL]})
    assert "may be entered twice" in officer.publish("2026-05").problem

    preview = officer.page("/desk/publish", month="2026-05")
    assert ["Lindqvist, Saga", "standard", "1874", "1962", "+88"] in preview.rows("New ratings")
    officer.sign("settle", player="@9")
    stale = officer.sign(
        "publish", month="2026-05", previewed=preview.value("previewed"), confirm=1
    )
    assert "changed since the preview" in stale.problem
    assert "changed since the preview" in officer.sign("publish", month="2026-05").problem
    assert opening.latest == Month(2026, 3)
    assert "Published the lists of 2026-04 to 2026-05" in officer.publish("2026-05").text


def test_the_month_on_offer_goes_as_far_as_there_is_news(serve, club):
    def offered():
        return officer.page("/desk").soup.select_one("#state [name=month]")["value"]

    officer = serve(club).as_officer()
    assert offered() == "2026-05"
    club.publish("2026-05")
    assert offered() == "2026-06"
    club.remove(1)
    assert offered() == "2026-05"


def test_removing_and_restoring_an_event(serve, club):
    officer = serve(club).as_officer()
    assert (
        "Reason: Not registered"
        in officer.sign("events/remove", event=1, reason="Not registered").text
    )
    movers = officer.page("/desk/publish", month="2026-04").rows("Corrected ratings")
    assert ["Lindqvist, Saga", "standard", "2026-04", "1920", "1874", "-46"] in movers
    assert "already removed" in officer.sign("events/remove", event=1).problem
    assert "restored" in officer.sign("events/restore", event=1).text
    assert not club.preview("2026-04").movers


def test_correcting_a_player(serve, club):
    officer = serve(club).as_officer()
    page = officer.page("/desk/player", who="rao")
    details = {f["name"]: f["value"] for f in page.soup.select("[action$=edit] [name^=was_]")}
    details |= {n: page.value(n) for n in ("name", "id", "born", "sex", "federation", "title")}
    details |= {n: page.value(n) for n in ("status", "public")}
    club.edit("Rao", federation="ENG")
    saved = officer.sign("player/edit", who="@5", **details | {"title": "CM"})
    assert ("): title none -> CM." in saved.text, club.awaiting) == (True, None)
    refused = officer.sign("player/edit", who="@5", **details | {"born": "96"})
    assert ("impossible birth year" in refused.problem, refused.value("born")) == (True, "96")

    officer.sign("player/set", who="@8", rating=1500, type="standard", reason="An estimate")
    officer.publish("2026-04", confirm=1)
    assert entry(club, "Silva, Duarte").rating == 1500
    assert "is withdrawn" in officer.sign("player/unset", who="@8", type="standard").text
    assert "no longer merged" in officer.sign("player/separate", who="@6", merged="@9").text
    assert "is merged into Brennan" in officer.sign("player/merge", who="@9", into="1006").text
    assert "no player called" in officer.page("/desk/player", who="Nobody").problem
    assert "An estimate" in officer.page("/desk/log").text


def test_the_books_own_rules(serve, club):
    officer = serve(club).as_officer()
    refused = officer.sign("rules", floor="low", cap=350)
    assert "low" in refused.problem
    assert (refused.value("cap"), refused.soup.select_one("[aria-invalid]")["name"]) == (
        "350",
        "floor",
    )
    officer.sign("rules", floor=1000, cap=0, compression=0, k_junior=32, month="2026-06")
    toml = "floor = 1000\ncap = false\ncompression = false\n\n[k]\njunior = 32\n"
    assert club.rules() == ((Month(2026, 6), toml),)


def test_edited_rules_are_for_the_next_list_whatever_month_the_last_had(serve, club):
    officer = serve(club).as_officer()
    officer.sign("rules", k_top=12, month="2026-04")
    officer.publish("2026-05", confirm=1)
    form = officer.page("/desk/rules")
    assert (form.value("month"), "start with the list of June 2026" in form.text) == ("", True)
    assert "Rules for the list of 2026-06" in officer.sign("rules", k_top=12, cap=350).text
    assert club.awaiting is None
    assert "They replace the rules from 2026-06" in officer.sign("rules", month="2026-05").text


def test_the_form_holds_the_present_rules_and_not_those_to_come(serve, club):
    officer = serve(club).as_officer()
    officer.sign("rules", cap=350)
    officer.sign("rules", k_top=32, month="2026-09")
    form = officer.page("/desk/rules")
    assert (form.value("cap"), form.value("k_top")) == ("350", "")


def test_a_book_without_a_list_is_started_only_on_purpose(visitor):
    officer = visitor.as_officer()
    assert "tick “Start without a list”" in officer.sign("start").problem
    assert not officer.app_state.snapshot_cache.path.exists()
    assert "Opened" in officer.sign("start", empty=1).text


@pytest.mark.parametrize(("choice", "outcome"), [(0, "replaced"), (1, "added")])
def test_a_changed_report_is_shown_and_asked_about(serve, club, choice, outcome):
    officer, before = serve(club).as_officer(), club.path.read_bytes()
    asked = officer.sign("add", {"reports": CORRECTED})
    assert "Varga, Tibor 1/2-1/2 is now 0-1" in asked.text
    answer = asked.soup.select("[name=answer0]")[choice]["value"]
    other = CORRECTED.name, CORRECTED.read_bytes().replace(b"Harbour Open", b"Quay Open")
    assert "needs your answer" in officer.sign("add", {"reports": other}, answer0=answer).text
    tried = officer.sign("add", {"reports": CORRECTED}, answer0=answer, dry_run=1)
    assert (tried.value("answer0"), club.path.read_bytes()) == (answer, before)
    added = officer.sign("add", {"reports": CORRECTED}, answer0=answer)
    assert added.rows("Events")[0][-1] == outcome


def test_undo_takes_back_only_the_change_that_was_shown(serve, club):
    officer = serve(club).as_officer()
    stale = officer.page("/desk").value("entry")
    shown = officer.publish("2026-05").value("entry")
    assert "the book has changed" in officer.sign("undo", entry=stale).problem
    assert "taken back: Published the list of 2026-05" in officer.sign("undo", entry=shown).text
    assert (club.latest, officer.page("/list", month="2026-05").status >= 400) == (
        Month(2026, 4),
        True,
    )
    assert "taken back by entry" in officer.page("/desk/log").text


def test_a_stale_page_of_events_undoes_no_later_correction(serve, club):
    officer = serve(club).as_officer()
    assert "earlier report" not in officer.page("/desk/events").text
    club.remove(1)
    seen = officer.page("/desk/events").value("seen")
    club.restore(1)
    club.add(CORRECTED, replaces=1)
    assert "the book has changed" in officer.sign("events/restore", event=1, seen=seen).problem
    assert officer.page("/desk/events").text.count("Go back to its earlier report") == 1


def test_different_people_settles_one_row(serve, club):
    club.edit("@8", name="Rao, Kiren")
    club.add(play("2026-04-24", ("Rao, Kirin", "Varga, Tibor", 0)))
    officer = serve(club).as_officer()
    assert [each["value"] for each in officer.page("/desk").soup.select("[name=other]")] == [
        "@5",
        "@8",
    ]
    officer.sign("settle", player="@10", other="@5")
    assert [doubt.other.number for doubt in club.doubts()] == [8]


def test_renaming_to_another_members_name_is_pointed_out(serve, club):
    page = serve(club).as_officer().sign("player/edit", who="@8", name="Rao, Kiran")
    assert "also the name of Rao, Kiran (@5" in page.text


def test_a_form_sent_twice_acts_once(serve, club):
    club.add(EXAMPLES / "book/harbour-open-corrected.trf", replaces=1)
    officer, entries = serve(club).as_officer(), len(club.log())
    with ThreadPoolExecutor(2) as pool:
        pages = list(pool.map(lambda _: officer.sign("events/restore", event=1, serial="a"), "12"))
    assert ([page.status for page in pages], len(club.log())) == ([200, 200], entries + 1)
    assert not club.preview("2026-04").movers
    officer.sign("events/restore", event=1, serial="b")
    assert len(club.log()) == entries + 2


def test_a_name_that_was_settled_meanwhile_stays_so(serve, club):
    assert "settled meanwhile" in serve(club).as_officer().sign("settle", player="@9").problem
    assert club.find("@9").number == 6


def test_a_merge_shows_both_players_first(serve, club):
    officer = serve(club).as_officer()
    links = officer.page("/desk/player", who="@8", into="m").soup.select(".directory a")
    assert [link.text for link in links] == ["Moreau, Étienne", "Tanaka, Mio"]
    page = officer.page(links[1]["href"])
    assert ("Are these one person?" in page.text, page.value("into")) == (True, "@7")
    assert "standard 1854" in page.text


def test_a_namesakes_events_are_those_of_the_facts(serve, club):
    def offered():
        return [
            o.text for o in officer.page("/desk/player", who="@4").soup.select("[name=event] *")
        ]

    club.add(play("2026-03-20", ("Saga Lindqvist", "Kiran Rao", 1), name="Late"), month="2026-04")
    officer = serve(club).as_officer()
    assert offered()[:2] == ["Choose", "Late, 2026-03-20"]
    officer.sign("player/separate", who="@4", event=3)
    assert offered() == ["Choose", "Spring Cup, 2026-04-14", "Harbour Open, 2026-03-06"]
