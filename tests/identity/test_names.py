import pytest
from hypothesis import given
from hypothesis import strategies as st

from arpad import Player
from arpad.identity import names, people

WORDS = st.sampled_from(["De", "Vries", "DeVries", "Jan", "Li", "Lí", "Wen", "li_wen", "16", "1.6"])
PART = st.lists(WORDS, min_size=1, max_size=2).map(" ".join)
NAMES = PART | st.tuples(PART, PART).map(", ".join)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Müller", "MULLER", True),
        ("Li, Wen", "Li Wen", True),
        ("Li, Wen", "Wen Li", True),
        ("Li, Wen", "Wen, Li", False),
        ("De Vries, Jan", "Jan DeVries", True),
        ("Lee, Amy", "May Lee", False),
        ("li_wen", "liwen", False),
        ("li_wen", "Li_Wen", True),
        ("Fish 1.6", "Fish 16", False),
        ("Fish 1.6", "Fish 6.1", False),
        ("Smith, John 2", "John 2 Smith", True),
    ],
)
def test_same(one, other, same):
    assert names.same(one, other) == names.same(other, one) == same


@given(st.lists(NAMES, max_size=12), NAMES, st.booleans())
def test_the_index_and_the_sieve_miss_nobody(known, name, on_server):
    expected = [each for each in known if names.same(name, each, on_server)]
    assert names.NameIndex((each, each) for each in known).find(name, on_server) == expected
    assert all(map(names.sieve([name]), expected))


@given(
    st.lists(NAMES, unique=True, max_size=10),
    st.sets(st.frozensets(st.integers(0, 9), min_size=2, max_size=2)),
)
def test_namesakes_who_are_shown_to_be_two_are_never_joined(written, apart):
    person = people.grouped([Player(n) for n in written], lambda n, m: {n, m} in apart).person
    for n, m in apart:
        if max(n, m) < len(written) and names.same(written[n], written[m]):
            assert person[n] != person[m]


def test_a_name_that_fits_two_people_joins_neither():
    found = people.grouped(
        [Player("Li Wen"), Player("Li, Wen", id=1), Player("Li, Wen", id=2)], lambda n, m: False
    )
    assert (found.person, found.undecided) == ([0, 1, 2], {0: [1, 2]})
