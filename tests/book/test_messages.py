"""A book stores facts only. Advice reaches each front as data, the most important first."""

import datetime as dt
import json
from dataclasses import replace

import pytest

from arpad import Book, InputError, Month, Player, RatingType
from arpad.book.importing import create
from arpad.book.lists import stored_cards
from arpad.book.rules import parse_rules
from arpad.fide import editions
from arpad.fide.working import Card, Encounter, Exclusion
from arpad.model.messages import Command, Message, Setting, without_advice
from tests.book.helpers import play


def named(notes):
    parts = (part for note in notes for part in getattr(note, "parts", ()))
    return [part for part in parts if not isinstance(part, str)]


def test_the_log_of_the_opening_holds_facts_and_the_advice_follows_from_it(start):
    book = Book(start(("Ann", 1800), ("Ann", 1800), ("Low", 1200)).path)
    (entry,) = book.log()
    assert entry.text.split("\n")[1:] == [
        "Rated: 2 in standard",
        "Possibly listed twice: 1 player",
        "The list does not name its type, and is assumed to be standard",
        "Under the floor, and so unrated: 1 player",
    ]
    assert named(book.advice(entry)) == [
        Command("Book.doubts"),
        Command("Book.set_rules", ("club.toml", Setting("month", "2025-03"))),
        Setting("type"),
    ]


def test_an_opening_that_leaves_nothing_open_has_no_advice(start):
    book = start(("Ann", 1800), type="standard")
    assert book.advice(book.log()[0]) == ()


def test_advice_on_reading_the_list_is_shown_and_not_logged(start, monkeypatch):
    note, store_list = Message("Read as cp1252. If not, give {encoding}"), create._store_list

    def with_note(store, reader, kind):
        size = store_list(store, reader, kind)
        reader.list = replace(reader.list, notes=(note,))
        return size

    monkeypatch.setattr(create, "_store_list", with_note)
    book = start(("Ann", 1800), type="standard")
    (entry,) = book.log()
    assert entry.text.endswith("\nRead as cp1252")
    assert named(book.advice(entry)) == [Setting("encoding")]


def test_how_to_undo_a_removal_is_advice_until_it_is_undone(start):
    book = start(("Ann", 1800), ("Bob", 1800))
    book.add(play("2025-03-08", ("Ann", "Bob", 1), name="Cup"))
    entry = book.remove("Cup")
    assert entry.text == "Event 1, Cup, removed"
    assert named(book.advice(entry)) == [Command("Book.restore", ("1",))]
    book.restore(1)
    assert book.advice(entry) == ()


@pytest.mark.parametrize(
    ("template", "facts"),
    [
        (
            "Read as cp1252 (assumed). If names look wrong, give {encoding}",
            "Read as cp1252 (assumed)",
        ),
        ("unequal clocks ({type} rates it)", "unequal clocks"),
        ("under the floor; {floor} keeps it", "under the floor"),
        ("unequal clocks, unless {type} is given", "unequal clocks"),
        ("No advice. None; at all", "No advice. None; at all"),
    ],
)
def test_advice_is_cut_from_what_is_stored(template, facts):
    assert without_advice(Message(template)) == facts


def test_the_stored_working_names_no_setting():
    day, why = dt.date(2025, 3, 8), Exclusion(Message("unequal clocks. Or give {type}"), "1.2")
    edition = editions.in_force(RatingType.STANDARD, day)
    card = Card(edition, day, None, None, (Encounter(1800, None, left_out=why),))
    working = stored_cards.encode([stored_cards.ListCard(1, stored_cards.Basis.UNRATED, card)])
    assert json.loads(working)[0][-1][0][-1] == ["unequal clocks", "1.2"]


def test_notes_on_a_report_keep_their_settings_and_put_warnings_first(start):
    book = start(("Ann", 1800), ("Bob", 1800))
    book.publish("2025-04")
    notes = book.add(play("2025-03-08", (Player("Ann", 1900), "Bob", 1))).notes
    assert "ratings differ from the book's" in notes[0]
    assert named(notes[-1:]) == [Setting("month", str(Month(2025, 4)))]


def test_all_the_faults_of_a_rules_file_are_told_together():
    toml = "flor = 1\ncap = -5\nstarting_rating = 900\nfloor = 1000\n[k]\ntop = 0\nsenior = 20\n"
    with pytest.raises(InputError) as raised:
        parse_rules(toml)
    assert [fault.place.line for fault in raised.value.faults] == [1, 2, 3, 6, 7]
