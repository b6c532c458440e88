"""A book whose lists Arpad 0.3.0 published, on its three wrong readings of the rules.

Cy (2440, K 10) drew with Gus (2405) in August 2018, for -0.50. New lost one game in January 2026
and one in February, and drew five against 1880 in March. Ann beat Bob at rapid in March, both on a
standard rating of 1880 with K 20. The lists up to April 2026 are published.
"""

import shutil

import pytest
from click.testing import CliRunner

from arpad import Book, InputError
from arpad.cli import arpad as command
from tests.book.helpers import FROZEN, entry, play, tables

AS_PUBLISHED, CORRECTED = (2440, 1817, 1900), (2439, 1857, 1890)


@pytest.fixture
def book(tmp_path):
    return Book(shutil.copy(FROZEN / "format-1-readings.arpad", tmp_path / "book"))


def three(book, month="2026-04", **options):
    rapid = entry(book, "Ann", month, type="rapid", **options).rating
    return *(entry(book, name, month, **options).rating for name in ("Cy", "New")), rapid


def is_sound(book):
    return book.check().differing == 0


def test_publishing_shows_who_would_move_and_moves_nobody_unasked(book):
    assert is_sound(book)
    for month in ("2026-05", "2026-06"):
        published = book.publish(month, confirm=True)
        assert {mover.player.name for mover in published.reread} == {"Cy", "New", "Ann", "Bob"}
        assert "New 1817 -> 1857" in published.notes[0]
    assert three(book) == three(book, "2026-06") == AS_PUBLISHED
    assert is_sound(book)


@pytest.mark.parametrize("how", [{"new_readings": True}, {"recompute": True, "confirm": True}])
def test_accepting_is_a_correction(book, how):
    book.publish("2026-04", **how)
    assert (three(book), three(book, revision=1)) == (CORRECTED, AS_PUBLISHED)
    assert is_sound(book)
    assert not book.publish("2026-05").reread
    book.undo()
    book.undo()
    assert (three(book), is_sound(book)) == (AS_PUBLISHED, True)


def test_declining_keeps_the_lists_and_their_working_and_later_lists_are_right(book, tmp_path):
    book.add(play("2026-04-11", ("Di", "Ed", 1), control="15+10"))
    book.publish("2026-05", new_readings=False)
    assert (three(book), entry(book, "Di", type="rapid").rating) == (AS_PUBLISHED, 1890)
    assert book.player("New").career().changes[-1].calculation.new_rating == 1817
    assert not book.publish("2026-06", recompute=True).reread
    book.export(tmp_path / "export")
    copy = Book.from_export(tmp_path / "export", tmp_path / "copy")
    assert (is_sound(book), tables(copy)) == (True, tables(book))
    book.publish("2026-06", new_readings=True)
    assert (three(book), is_sound(book)) == (CORRECTED, True)


def test_another_correction_is_kept_apart_and_needs_its_own_consent(book):
    book.set("Gus", rating=2300, reason="A penalty")
    assert "Gus" not in {mover.player.name for mover in book.preview("2026-04").reread}
    with pytest.raises(InputError, match="nothing was published"):
        book.publish("2026-04", new_readings=True)
    book.publish("2026-04", confirm=True, new_readings=False)
    assert (three(book), entry(book, "Gus").rating, is_sound(book)) == (AS_PUBLISHED, 2300, True)


def test_a_list_that_is_withdrawn_is_made_afresh(book):
    book.undo()
    book.publish("2026-04")
    assert (three(book), is_sound(book)) == (CORRECTED, True)


@pytest.mark.parametrize(
    ("typed", "figures", "asks_again"),
    [("y\n", CORRECTED, False), ("n\n", AS_PUBLISHED, False), ("", AS_PUBLISHED, True)],
)
def test_the_command_asks(book, typed, figures, asks_again):
    arguments = ["book", "publish", "2026-05", "--book", str(book.path)]
    result = CliRunner().invoke(command, arguments, input=typed)
    assert result.exit_code == 0
    assert "1817       1857     +40" in result.stdout
    assert (three(book, "2026-05"), bool(book.preview().reread)) == (figures, asks_again)
