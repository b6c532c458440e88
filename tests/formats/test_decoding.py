"""Names are read as they were written, and a guessed encoding is named."""

import pytest

import arpad
from arpad.formats import files
from tests.builders import fide_list

NAMES = {
    "cp1252": ["José", "Bob", "Ann", "Zed"],
    "cp1250": ["Dvořák Tomáš", "Wałęsa Łucja", "Novák Jiří"],
    "cp1251": ["Иванов Пётр", "Смирнова Анна", "Ковальчук Олег"],
    "cp1254": ["Yılmaz Ayşe", "Öztürk Çağrı", "Şahin Doğan"],
    "utf-16": ["Dvořák", "Иванов"],
    "utf-16-le": ["Dvořák", "Иванов"],
}


def table(names, result="0-1"):
    rows = (f"2026-03-03,{names[0]},{other},{result}\n" for other in names[1:])
    return "date,white,black,result\n" + "".join(rows)


@pytest.mark.parametrize("encoding", NAMES)
def test_names(write, encoding):
    [event] = arpad.read(write("a.csv", table(NAMES[encoding]), encoding))
    assert [player.name for player in event.players] == NAMES[encoding]
    assert any("assumed to be in cp125" in n for n in event.notes) == encoding.startswith("cp")


def test_a_given_encoding_is_no_guess(write):
    [event] = arpad.read(write("a.csv", table(["Bērziņš", "Bob"]), "cp1257"), encoding="cp1257")
    assert (event.players[0].name, event.notes) == ("Bērziņš", ())


@pytest.mark.parametrize("encoding", ["cp1250", "cp1251", "cp1252"])
def test_a_half_is_a_half_whichever_code_page_is_taken(write, encoding):
    path = write("a.csv", "Name,1.Rd\nAnn,2w½\nBob,1b½\n", "cp1252")
    assert arpad.read(path, encoding=encoding)[0].games[0].score is arpad.Score.DRAW


@pytest.mark.parametrize("start", [b"white,black,result\n", "white\nÅsa\né".encode()[:-1]])
def test_the_start_of_a_utf_8_file_is_taken_for_that(start):
    assert files.encoding_of(start, "a.csv", None) == "utf-8"


def test_a_guess_about_fides_list_is_named_too(write):
    content = fide_list((1, "Müller, José", 1800, 20, 1990))
    assert "assumed to be in cp125" in arpad.read_list(write("a.txt", content, "cp1252")).notes[0]


@pytest.mark.parametrize("encoding", ["cp1250", "cp1251"])
def test_a_few_names_far_down_in_a_plain_file(encoding):
    text = table(["Ann", *["Bob"] * 15_000]) + table(NAMES[encoding])
    assert files.decode(text.encode(encoding), "a.csv", None).content == text
