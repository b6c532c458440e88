import json
import re
from xml.etree import ElementTree

import pytest

import arpad
from arpad import Book, InputError
from arpad.book.storage.file import FORMAT
from tests.book.helpers import figures, play

ROWS = [
    ("Müller, Jörg", 1800, 1980, 100, None, 101, "M", "GER"),
    ("Иванова, Анна", 2100, 2010, 100, None, 102, "F", "FID"),
    ('=1+1 <b>&amp; ""Q""', 1900, 1970, 100, None, 103),
    ("Una", None, 2015, None, None, 104),
]


@pytest.fixture
def book(start):
    book = start(*ROWS)
    book.add(play("2025-03-08", ("Müller, Jörg", "Иванова, Анна", 1)))
    book.publish("2025-04")
    book.add(play("2025-03-08", ("Müller, Jörg", "Иванова, Анна", 0)), replaces=1, reason="A slip")
    book.add(play("2026-02-08", ("Müller, Jörg", "Иванова, Анна", 0.5)))
    book.add(play("2026-02-19", ("Müller, Jörg", "Иванова, Анна", 1), control="15+10"))
    book.publish("2026-03", confirm=True)
    return book


def lines(ranking):
    return sorted(
        (e.id, e.rating, e.k, e.active, e.born, e.sex, e.federation) for e in ranking.players
    )


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("list.csv", ["--all"]),
        ("list.xlsx", ["--all"]),
        ("list.xml", []),
        ("list.txt", ["--format", "fide-txt"]),
        ("list.xml", ["--combined"]),
        ("list.txt", ["--format", "fide-txt", "--combined"]),
    ],
)
def test_an_exported_list_opens_a_book_with_the_same_list(book, run, tmp_path, name, options):
    assert (
        run("book", "list", "--book", book.path, "--output", tmp_path / name, *options).exit_code
        == 0
    )
    copy = Book.create(tmp_path / "copy", tmp_path / name, month="2026-03")
    for kind in ("standard", "rapid") if "--combined" in options else ("standard",):
        assert lines(copy.list(all=True, type=kind)) == lines(book.list(all=True, type=kind)) != []


def test_the_text_layout_has_fides_columns(book, run):
    text = run("book", "list", "--book", book.path, "--format", "fide-txt").stdout_bytes.decode(
        "ascii"
    )
    header, odd, anna, _, end = text.split("\r\n")
    starts = {
        "ID Number": 1,
        "Name": 16,
        "Fed": 77,
        "Sex": 81,
        "FOA": 110,
        "MAR26": 114,
        "Gms": 120,
        "B-day": 127,
        "Flag": 133,
    }
    assert {label: header.index(label) + 1 for label in starts} == starts
    assert {len(header), len(odd), len(anna)} == {136}
    assert anna.split() == ["102", "Ivanova,", "Anna", "FID", "F", "2092", "1", "40", "2010", "w"]
    assert (odd[132:].strip(), end) == ("i", "")


def test_fides_own_lines_come_back_as_they_were(shared, tmp_path, run):
    path = shared / "samples/lists/combined-foa-excerpt.txt"
    book = Book.create(tmp_path / "book", path, month="2025-03")
    text = run("book", "list", "--book", book.path, "--format", "fide-txt", "--combined").stdout
    ours = {line[:15]: line for line in text.splitlines()}
    header, *theirs = path.read_text().splitlines()
    assert ours[header[:15]] == header
    # Arbiters' and online titles are not kept, and a rating under 1400 is none.
    plain = [
        line
        for line in theirs
        if not line[94:113].strip() and not re.search(r" 1[0-3]\d\d  ", line[112:152])
    ]
    assert len(plain) > 500

    def words(line):
        """For no rating, FIDE prints now blanks and now zeros."""
        return [word for word in line.split() if word != "0"]

    assert [words(ours[line[:15]]) for line in plain] == list(map(words, plain))


def test_names_stay_text(book, run):
    def exported(format):
        return run("book", "list", "--all", "--book", book.path, "--format", format).stdout

    name = '=1+1 <b>&amp; "Q"'
    assert name in [each.text for each in ElementTree.fromstring(exported("fide-xml")).iter("name")]
    assert name in [each["name"] for each in json.loads(exported("json"))["players"]]
    assert "\"'=1+1" in exported("csv")


def test_the_whole_book_survives_plain_files(book, tmp_path):
    book.remove(1)
    book.export(tmp_path / "first")
    copy = Book.from_export(tmp_path / "first", tmp_path / "copy")
    copy.export(tmp_path / "second")
    assert [p.read_text("utf-8") for p in sorted((tmp_path / "first").iterdir())] == [
        p.read_text("utf-8") for p in sorted((tmp_path / "second").iterdir())
    ]
    assert figures(copy, "2025-04", revision=1) == figures(book, "2025-04", revision=1)
    assert (copy.log(), copy.preview("2026-04")) == (book.log(), book.preview("2026-04"))
    assert arpad.explain(copy.player(101)) == arpad.explain(book.player(101))
    with pytest.raises(InputError, match="never overwritten"):
        book.export(tmp_path / "first")


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("manifest.json", f'"arpad_book": {FORMAT}', '"arpad_book": 99', "newer Arpad"),
        ("manifest.json", '"player": 4', '"player": 5', "player.jsonl: it has 4 rows"),
        ("player.jsonl", '"born": 2010', '"born": "soon"', "player.jsonl, line 2: 'born'"),
        ("player.jsonl", '"number": 2', '"number": 1', "line 2.*does not fit"),
        ("player.jsonl", '"number": 2', '"number": 9', "names a player that is missing"),
        ("game.jsonl", "}", "", "game.jsonl, line 1.*JSON"),
        ("game.jsonl", '"played"', '"mislaid"', "altered"),
        ("former_row.jsonl", '"book"', '"log"', "former_row.jsonl: a row does not fit"),
        ("report.jsonl", "2026-02-08", "soon", "altered"),
    ],
)
def test_a_damaged_export_makes_no_book(book, tmp_path, name, old, new, message):
    book.export(tmp_path / "out")
    path = tmp_path / "out" / name
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        Book.from_export(tmp_path / "out", tmp_path / "copy")
    assert not (tmp_path / "copy").exists()
