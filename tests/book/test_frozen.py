"""Every stored format opens, whole. The files in `frozen` are never rewritten.

The book is that of the officer's guide, with a rapid league under way, a doubt, a set rating, and a
removal that awaits publishing.
"""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

import arpad
from arpad import Book, InputError, Month, RatingType
from arpad.book.lists import stored_cards
from arpad.book.storage.file import FORMAT
from arpad.rating.rulebook import Rulebook
from arpad.rating.standing import ListRules
from tests.book.helpers import FROZEN, entry, figures, play, ratings, tables


@pytest.fixture(
    params=[f"format-{n}{kind}" for n in range(1, FORMAT + 1) for kind in (".arpad", "")]
)
def book(request, tmp_path):
    stored = FROZEN / request.param
    if stored.is_dir():
        return Book.from_export(stored, tmp_path / "book")
    return Book(shutil.copy(stored, tmp_path / "book"))


def test_all_that_it_holds_is_there(book, request):
    saga = "Lindqvist, Saga"
    assert [entry(book, saga, "2026-04", revision=n).rating for n in (1, 2)] == [1920, 1900]
    assert (entry(book, saga).rating, entry(book, "Silva, Duarte").rating) == (1945, 1500)
    # A win worth 0.08, on a newcomer's K until format 3 and on the standard K of 10 since.
    varga = 2411 + (3 if re.search("format-[12]", request.node.name) else 1)
    assert ratings(book.list(type="rapid")) == {"Varga, Tibor": varga, "Ida Berg": 1753}
    events = [(event.name, event.games, event.removed) for event in book.events(all=True)]
    assert events == [
        ("Harbour Open", 18, False),
        ("Spring Cup", 4, True),
        ("Rapid League", 2, False),
    ]
    assert [doubt.player.name for doubt in book.doubts()] == ["Kiran Roa"]
    assert book.player("Brenan").player.id == 1006
    assert book.rules() == ((None, "inactive_after_months = 24\n"),)
    assert [each.reason for each in book.log() if each.reason] == [
        "Wrong result",
        "An estimate",
        "Not registered",
    ]
    assert "-538 as -400" in arpad.explain(book.player(saga))
    assert (book.check().ok, book.awaiting) == (True, Month(2026, 5))


def test_it_goes_on(book):
    book.restore("Spring Cup")
    assert book.check().differing == 0
    book.add(play("2026-05-09", ("Saga Lindqvist", "Tibor Varga", 0.5)))
    assert not book.publish("2026-07", confirm=True).movers
    assert entry(book, "Lindqvist, Saga").rating == 1945 + 17
    assert ratings(book.list(type="rapid"))["Okafor, Adaeze"] == 2165 + 16  # On her standard K.


def test_reading_an_old_book_leaves_it_as_it_is_and_a_change_upgrades_it(tmp_path):
    book = Book(shutil.copy(FROZEN / "format-1.arpad", tmp_path / "book"))
    before = tables(book)
    assert (len(book.live().players), book.check().ok) == (8, True)
    assert book.path.read_bytes() == (FROZEN / "format-1.arpad").read_bytes()
    book.edit("Rao, Kiran", title="CM")
    book.undo()
    after = tables(book)
    for name, rows in before.items():
        assert set(rows) <= {row[: len(rows[0])] for row in after[name]}
    assert layout(book) == layout(Book.create(tmp_path / "new"))
    with pytest.raises(InputError, match=r"cannot be undone.*Arpad 0\.3"):
        book.undo()


def layout(book):
    sql = """SELECT t.name, c.* FROM sqlite_master t, pragma_table_info(t.name) c
        UNION ALL SELECT name, tbl_name, 0, 0, 0, 0, 0 FROM sqlite_master ORDER BY 1, 2"""
    with closing(sqlite3.connect(book.path)) as db:
        return db.execute("PRAGMA user_version").fetchone(), db.execute(sql).fetchall()


def test_the_stored_copies_of_format_2_still_undo_its_changes(tmp_path):
    book = Book.from_export(FROZEN / "format-2", tmp_path / "book")
    while book.undoable:
        book.undo()
    assert (book.events(all=True), book.latest, book.check().ok) == ((), Month(2026, 3), True)
    assert entry(book, "Lindqvist, Saga").rating == 1874


@pytest.mark.parametrize("name", ["format-4-club.arpad", "format-4-club"])
def test_a_clubs_book_is_whole(name, tmp_path):
    """Ann and Bob are its members, and Bob is hidden. In March, Ann beat Bob and drew with Vic."""
    stored, path = FROZEN / name, tmp_path / "book"
    book = Book.from_export(stored, path) if stored.is_dir() else Book(shutil.copy(stored, path))
    assert ratings(book.list(all=True)) == {"Ann": 1530, "Vic": 1500, "Bob": 1470}
    assert [each[1:3] for each in book.members()] == [
        ("member", "all"),
        ("member", "hidden"),
        ("guest", "all"),
    ]
    assert book.column_mappings() == ("white=Us,black=Them",)
    while book.undoable:
        book.undo()
    assert ([each.public for each in book.members()], book.events()) == (["all", "all"], ())


@pytest.fixture
def mistakes(tmp_path):
    """Made by Arpad 0.3.0, with Ann, Bob and Cy at 1800 in 2026-03.

    Event 1 (Ann beat Bob in March) was corrected to a loss, removed and restored. Event 2, in
    April, called Cy a GM and brought a guest, who was then renamed. K became 32 from 2026-04. The
    lists to 2026-05 were published, Bob was given a rating, and those to 2062-11 were published.
    """
    return Book(shutil.copy(FROZEN / "format-1-mistakes.arpad", tmp_path / "book"))


def test_lists_that_an_old_book_published_too_early_can_be_withdrawn(mistakes):
    first = figures(mistakes, "2026-05", revision=1)
    mistakes.undo()
    assert (mistakes.latest, mistakes.awaiting) == (Month(2026, 5), Month(2026, 5))
    assert (figures(mistakes), mistakes.check().ok) == (first, True)


def test_an_old_books_rules_still_hold_for_the_games_begun_in_their_month(mistakes):
    mistakes.edit("Ann", sex="F")
    assert mistakes.check().differing == 0
    assert ratings(mistakes.list("2026-04"))["Ann"] == 1800 - 10
    assert ratings(mistakes.list("2026-05"))["Cy"] == 1800 + 16


def test_an_old_book_gains_what_the_new_format_knows(mistakes):
    mistakes.undo()
    assert mistakes.add(play("2026-05-09", ("Gina Sand", "Ann", 1))).new_players == ()
    mistakes.remove(2)
    assert mistakes.find("Cy").title is None
    assert "0-1 is now 1-0" in str(mistakes.restore(1).receipts[0])


def test_the_stored_working_is_written_as_it_was_read():
    lines = (FROZEN / "format-1/standing.jsonl").read_text("utf-8").splitlines()
    stored = [row["working"] for row in map(json.loads, lines) if "working" in row]
    rules = ListRules(Rulebook([]), RatingType.STANDARD, Month(2026, 4))
    assert len(stored) > 10
    assert [
        stored_cards.encode(stored_cards.decode(working, rules)) for working in stored
    ] == stored


@pytest.fixture
def spellings(tmp_path):
    """Made from spellings.csv when two spellings in one file were two players, and NN was one."""
    return Book(shutil.copy(FROZEN / "format-1-spellings.arpad", tmp_path / "book"))


def test_players_whose_names_are_now_one_stay_two(spellings):
    assert spellings.check().differing == 0
    added = spellings.add(
        play("2026-04-04", ("DeVries, Jan", "Wen Li", 1), ("Jan De Vries", "MULLER", 0))
    )
    spellings.publish("2026-05", confirm=True)
    assert added.new_players == ()
    # Gaps of 30 and 20 points expect 0.46 and 0.53, with K 20.
    assert ratings(spellings.list()) == {
        "DeVries, Jan": 1790 + 11,
        "Li, Wen": 1820 - 11,
        "De Vries, Jan": 1810 - 11,
        "Müller": 1790 + 11,
        "Fish 16": 1810,
        "Average": 1790,
        "NN": 1790,
    }


def test_their_report_added_again_counts_once_and_changes_no_published_figure(spellings):
    before = ratings(spellings.list())
    added = spellings.add(FROZEN / "spellings.csv", replaces=1)
    assert (added.new_players, [event.games for event in spellings.events()]) == ((), [4])
    assert ratings(spellings.list()) == before
    assert {mover.player.name for mover in spellings.preview("2026-04").movers} == {"NN", "Li, Wen"}


@pytest.mark.parametrize("name", ["format-5-groups.arpad", "format-5-groups"])
def test_a_scheveningen_and_its_approval_are_kept(name, tmp_path):
    """Five players of 2000 drew with five guests, and in an approved event with five visitors."""
    stored, path = FROZEN / name, tmp_path / "book"
    book = Book.from_export(stored, path) if stored.is_dir() else Book(shutil.copy(stored, path))
    newcomers = {name: rating for name, rating in ratings(book.list()).items() if rating != 2000}
    assert newcomers == {f"Visitor {c}": 1943 for c in "ABCDE"}  # (10,000 + 3,600) / 7
    assert (book.check().ok, book.check().differing) == (True, 0)


def test_the_stored_reports_of_format_4_still_undo_its_changes(tmp_path):
    book = Book(shutil.copy(FROZEN / "format-4.arpad", tmp_path / "book"))
    book.undo()
    assert [event.name for event in book.events()] == ["Harbour Open", "Spring Cup", "Rapid League"]
