"""The index of a list gives what reading the whole list gives."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import arpad
from arpad import Category, Month, Player, RatingType, Upload
from arpad.identity import names, search
from arpad.rating import rankings
from arpad.rating.rankings import Previous, Request
from arpad.sources import list_cache
from tests.sites import ANN, BOB, Listed, list_text

MARCH, STANDARD = Month(2026, 3), RatingType.STANDARD
WORDS = st.sampled_from(["Li", "Wen", "de", "Vries", "DeVries", "Müller", "O'Brien", 'A"(2)', "OR"])
NAMES = st.builds(str.join, st.sampled_from([" ", ", "]), st.lists(WORDS, min_size=1, max_size=3))
PLAYERS = st.lists(
    st.builds(
        Listed,
        id=st.integers(10_000, 10_030),
        name=NAMES,
        rating=st.sampled_from(["", 1500, 1501, 1502, 2000]),
        k=st.just(20),
        born=st.sampled_from([0, 2005, 2006]),
        federation=st.sampled_from(["NOR", "SWE", "   "]),
        sex=st.sampled_from("MF "),
        title=st.sampled_from(["", "WFM", "GM"]),
        flag=st.sampled_from(["", "i", "w", "wi"]),
    ),
    min_size=1,
    max_size=30,
    unique_by=lambda each: each.id,
)
SHOWN = st.fixed_dictionaries(
    dict.fromkeys(["women", "juniors", "all", "federations"], st.booleans())
    | {"federation": st.sampled_from([None, "NOR"]), "limit": st.sampled_from([0, 1, 5])}
)


def upload(players, month=MARCH):
    return Upload("standard.txt", list_text(month, *players).encode())


def read_whole(file):
    entries = (rankings.entry(e, STANDARD, STANDARD) for e in arpad.read_list(file).entries)
    return sorted(filter(None, entries), key=lambda entry: -entry.rating)


@given(PLAYERS, PLAYERS, SHOWN)
@example([ANN], [ANN._replace(flag="i")], {})
def test_rankings(players, earlier, shown):
    now, before = upload(players), upload(earlier, MARCH.plus(-1))
    previous = Previous(read_whole(before), MARCH.plus(-1))
    plain = rankings.rank(MARCH, STANDARD, Request.of(**shown), read_whole(now), previous)
    found = arpad.top(now, previous=before, **shown)
    assert (found.players, found.federations) == (plain.players, plain.federations)


@given(PLAYERS, st.booleans(), st.booleans(), st.sampled_from([None, "NOR"]))
def test_the_tally(players, women, juniors, federation):
    category, file = Category(women, juniors, federation), upload(players)
    ratings = [e.rating for e in read_whole(file) if e.active and category.holds(e, 2026)]
    assert (
        sorted(list_cache.indexed(file).tally(STANDARD, category, 2026).elements()) == ratings[::-1]
    )


@given(PLAYERS, NAMES, st.integers(1, 12))
def test_searches(players, name, length):
    listed, text = pickle.loads(pickle.dumps(list_cache.indexed(upload(players)))), name[:length]
    bearers = {each.player.id for each in listed.holding([Player(name)]).entries}
    assert bearers >= {each.id for each in players if names.same(each.name, name)}
    if '"' not in text:
        expected = search.all_fitting(text, ((each.name, each.id) for each in players))
        assert sorted(each.player.id for each in listed.fitting(text, 100)) == sorted(expected)


def test_threads_may_share_it():
    players = [ANN._replace(id=10_000 + n, name=f"Name{n % 7}, Ann") for n in range(700)]
    listed, texts = list_cache.indexed(upload(players)), [f"name{n % 7}" for n in range(100)]
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda text: listed.fitting(text, 200), texts))
    assert found == [listed.fitting(text, 200) for text in texts]


@pytest.fixture
def large(write, monkeypatch):
    monkeypatch.setattr(list_cache, "LARGE_BYTES", 100)
    return write(
        "standard.txt", list_text(MARCH, ANN, BOB._replace(name="Dählström, Böb")), "cp1252"
    )


def test_a_large_file_is_indexed_once_and_again_when_it_changes(large, own_cache, monkeypatch):
    first = arpad.top(large)
    with monkeypatch.context() as patch:
        patch.delattr(list_cache, "open_list")
        assert arpad.top(large) == first
    assert "give `encoding`" in first.notes[0]
    large.write_bytes(large.read_bytes().replace(b"2000", b"2100"))
    assert (arpad.top(large).players[0].rating, len(list(own_cache.iterdir()))) == (2100, 1)


def test_only_the_latest_files_are_kept(large, write, own_cache):
    for n in range(list_cache.MOST_FILES + 2):
        arpad.top(write(f"{n}.txt", large.read_bytes()))
    assert len(list(own_cache.iterdir())) == list_cache.MOST_FILES


def test_a_file_needs_no_cache(large, monkeypatch):
    monkeypatch.setenv("ARPAD_CACHE", str(large / "cache"))
    assert len(arpad.top(large).players) == 2


@pytest.mark.parametrize("name", ["blitz-2012-09-whole.txt", "combined-foa-excerpt.txt"])
def test_real_lists_come_back_whole(shared, name):
    path = shared / "samples/lists" / name
    assert list(list_cache.indexed(path).by_id()) == sorted(
        arpad.read_list(path).entries, key=lambda each: each.player.id
    )
