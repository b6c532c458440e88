import pytest
from hypothesis import given
from hypothesis import strategies as st

from arpad import Book
from arpad.book.snapshot.search import Names
from arpad.identity import search
from tests.book.helpers import members

FOUND = {
    "leboeuf": ["Lebœuf, Anne"],
    "LEBŒUF": ["Lebœuf, Anne"],
    "thorsdottir": ["Þórsdóttir, Guðrún"],
    "gudrun þors": ["Þórsdóttir, Guðrún"],
    "muller": ["Müller, Jörg"],
    "joerg mueller": ["Müller, Jörg"],
    "mueller": ["Mueller, Eva", "Müller, Jörg"],
    "Müller": ["Mueller, Eva", "Müller, Jörg"],
    "o brien": ["O'Brien, Pat"],
    "brien": ["O'Brien, Pat"],
    "obrien": ["O'Brien, Pat"],
    "O’Brien, P.": ["O'Brien, Pat"],
    "devries": ["De Vries, Jan"],
    "mc donald": ["McDonald, Ian"],
    "soeren": ["Åberg, Søren"],
    "aaberg soren": ["Åberg, Søren"],
    "Łukasz": ["Nowak, Lukasz"],
    "petrov": ["Петров, Андрей"],
    "андрей": ["Петров, Андрей"],
    "Νίκος": ["Ρήγας, Νίκος"],
    "rien": [],
    "anne jan": [],
}
NAMES = sorted({name for names in FOUND.values() for name in names})


def named(*names):
    return [(name, name) for name in names]


@pytest.mark.parametrize("text", FOUND)
def test_a_name_is_found_as_people_type_it(text):
    assert search.all_fitting(text, named(*NAMES)) == FOUND[text]


def test_a_command_takes_the_closest_and_a_reader_gets_all():
    events = named("Club Night", "Club Night 2", "Open (Rapid)")
    assert search.fitting("club night", events) == ["Club Night"]
    assert search.all_fitting("club night", events) == ["Club Night", "Club Night 2"]
    assert search.fitting("rapid", events) == ["Open (Rapid)"]
    players = named("Müller, Jörg", "Mueller, Eva", "Muellerson, Al", "McDonald, Ian", "Donald, Al")
    assert search.fitting("mueller", players) == ["Mueller, Eva"]
    assert search.fitting("müller", players) == ["Müller, Jörg"]
    assert search.fitting("donald", players) == ["Donald, Al"]


def test_the_book_finds_a_player_in_the_same_way(run_json, write, tmp_path):
    listed = write("m.csv", members(*((name, 1800) for name in NAMES)))
    book = Book.create(tmp_path / "b", listed, month="2026-03")
    for text in ("leboeuf", "thorsdottir", "joerg mueller", "o brien", "brien"):
        assert [run_json("book", "player", text, "--book", book.path)["name"]] == FOUND[text]


TEXTS = st.text("aAeoOuüÖœÞ' ,-_2", max_size=7)


@given(st.lists(TEXTS, max_size=30), TEXTS.map(lambda text: text[:3]))
def test_the_index_agrees_with_the_plain_search(names, text):
    expected = search.all_fitting(text, ((name, n) for n, name in enumerate(names)))
    assert sorted(set(Names(enumerate(names)).fitting(text))) == expected
