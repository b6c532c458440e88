import sqlite3
from contextlib import closing

import pytest

from arpad import InputError, Month
from tests.book.helpers import entry, figures, notes, play, ratings


@pytest.fixture
def book(start):
    """Ann beats Bob in March, and draws with Cy in April."""
    book = start(("Ann", 1800), ("Bob", 1800), ("Cy", 1800), ("Di", 1800))
    book.add(play("2025-03-08", ("Ann", "Bob", 1)), play("2025-04-08", ("Ann", "Cy", 0.5)))
    book.publish("2025-05")
    return book


def reverse(book):
    return book.add(
        play("2025-03-08", ("Ann", "Bob", 0)), replaces=1, reason="The scoresheet says 0-1"
    )


def test_a_correction_waits_shows_who_moves_and_asks(book):
    published = figures(book)
    assert reverse(book).corrects == Month(2025, 4)
    assert (figures(book), book.check().ok) == (published, True)
    assert book.player("Ann").career().changes[1].calculation.new_rating == 1810
    assert ratings(book.live())["Ann"] == 1790

    shown, before = [], book.path.read_bytes()
    with pytest.raises(InputError, match="nothing was published"):
        book.publish("2025-06", confirm=shown.append)
    assert [(m.player.name, m.change) for m in shown[0].movers] == [("Ann", -20), ("Bob", 20)]
    assert book.preview("2025-06") == shown[0]
    assert book.path.read_bytes() == before


def test_lists_as_first_published_stay_readable(book):
    first = {month: figures(book, month) for month in ("2025-04", "2025-05")}
    reverse(book)
    book.publish("2025-06", confirm=True)
    book.remove(1)
    book.publish("2025-06", confirm=True)
    assert {month: figures(book, month, revision=1) for month in first} == first
    assert [entry(book, "Ann", "2025-04", revision=n).rating for n in (1, 2, 3, None)] == [
        1810,
        1790,
        1800,
        1800,
    ]
    assert entry(book, "Ann", "2025-06", revision=1).rating == 1790
    assert "First published as 1810" in notes(book.player("Ann").career().changes[-1])
    with pytest.raises(InputError, match="only 3 versions"):
        book.list("2025-04", revision=4)


def test_the_log_says_what_when_and_why(book):
    reverse(book)
    book.publish("2025-05", confirm=True)
    *_, added, published = book.log()
    assert "Ann - Bob 1-0 is now 0-1" in added.text
    assert (added.reason, len(added.time)) == (
        "The scoresheet says 0-1",
        len("2025-05-01 12:00:00"),
    )
    assert "2025-04 to 2025-05 for 2 players: Ann 1810 -> 1790; Bob 1790 -> 1810" in published.text


def test_a_corrected_late_report_stays_late(book):
    book.add(play("2025-03-15", ("Cy", "Di", 1)))
    book.publish("2025-06")
    book.add(play("2025-03-15", ("Cy", "Di", 0)), replaces=3)
    assert book.publish("2025-06", confirm=True).revised_from == Month(2025, 6)


def test_a_forgotten_report_can_go_on_its_own_list(book):
    book.add(play("2025-03-15", ("Cy", "Di", 1)), month="2025-04")
    book.publish("2025-05", confirm=True)
    assert entry(book, "Di", "2025-04").rating == 1790


@pytest.mark.parametrize(
    "undo",
    [lambda b: b.restore("2025-03-08"), lambda b: b.add(play("2025-03-08", ("Ann", "Bob", 1)))],
)
def test_removal_can_be_undone(book, undo):
    published = figures(book, "2025-04")
    book.remove("Open of 2025-03-08")
    book.publish("2025-05", confirm=True)
    assert set(ratings(book.list()).values()) == {1800}
    assert [event.removed for event in book.events(all=True)] == [True, False]
    assert undo(book).receipts[0].outcome == "restored"
    book.publish("2025-05", confirm=True)
    assert figures(book, "2025-04") == published


def test_a_correction_that_is_taken_back_revises_nothing(book):
    reverse(book)
    book.restore(1)
    assert not book.publish("2025-05").movers
    assert (book.list().label, book.awaiting) == ("", None)


def test_a_set_rating_shows_on_its_list_and_later_games_add_to_it(book):
    book.add(play("2025-05-08", ("Di", "Cy", 1)))
    book.set("Di", rating=2000, k=30, reason="Rated abroad")
    book.publish("2025-06", confirm=True)
    assert [entry(book, "Di", f"2025-0{m}")[7:9] for m in (4, 5, 6)] == [
        (1800, 20),
        (2000, 30),
        (2007, 30),
    ]
    assert "Rated abroad" in notes(book.player("Di").career().changes[1])
    book.set("Di", k="auto", month="2025-07", reason="Back to the rules")
    assert not book.publish("2025-07").movers
    assert entry(book, "Di").k == 20
    book.unset("Di", month="2025-05")
    book.publish("2025-07", confirm=True)
    assert entry(book, "Di").rating == 1810


def test_setting_gives_and_takes_a_rating(start):
    book = start(("Ann", None), ("Bob", 1800))
    book.set("Ann", rating=1600, reason="An estimate")
    book.set("Bob", rating="unrated", reason="Never had one")
    book.publish("2025-04", confirm=True)
    assert figures(book) == [("Ann", 1600, 40, 0, True, 0, 1600)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rating": 1900, "reason": " "}, "reason"),
        ({"reason": "x"}, "nothing to set"),
        ({"rating": 1200, "reason": "x"}, "under the floor"),
        ({"k": 10, "type": "rapid", "reason": "x"}, "no rapid rating"),
        ({"rating": 1900, "month": "2020-01", "reason": "x"}, "opens with"),
    ],
)
def test_bad_settings(book, options, message):
    with pytest.raises(InputError, match=message):
        book.set("Ann", **options)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE standing SET rating = rating + 1 WHERE month = '2025-04'",
        "UPDATE game SET score = 0",
        "DELETE FROM standing WHERE month = '2025-05'",
        "UPDATE standing SET working = replace(working, '1800', '1801')",
    ],
)
def test_check_finds_what_does_not_follow_and_recompute_mends_it(book, damage):
    with closing(sqlite3.connect(book.path)) as db, db:
        db.execute(damage)
    assert not book.check().ok
    book.publish("2025-05", recompute=True, confirm=True)
    assert book.check().ok


def test_a_rating_set_at_the_floor_keeps_the_players_history(start):
    book = start(("Ann", 1405), ("Bob", 1405))
    book.add(play("2025-03-08", ("Ann", "Bob", 0)))
    book.set("Ann", rating=1400, month="2025-04", reason="Kept on the list")
    book.publish("2025-04")
    assert (entry(book, "Ann").k, entry(book, "Ann").total_games) == (20, 101)


def test_a_set_month_stays_when_the_opening_moves(start):
    book = start(("Ann", 1800), ("Bob", 1800), ("Cy", None), month=None)
    book.add(play("2025-03-08", ("Bob", "Cy", 1)))
    book.set("Ann", rating=2000, month="2025-03", reason="Rated abroad")
    book.set("Cy", rating=1800, reason="An estimate")
    book.add(play("2025-01-08", ("Ann", "Cy", 1)))
    book.publish("2025-03", confirm=True)
    assert ratings(book.list()) == {"Ann": 2000, "Bob": 1800, "Cy": 1780}
