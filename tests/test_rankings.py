import statistics
from collections import defaultdict

import pytest

import arpad

HEADER = "id,name,rating,born,sex,federation,active\n"
MARCH = HEADER + (
    "1,Ann,2300,2006,F,NOR,yes\n2,Bob,2300,2005,M,NOR,yes\n3,Cy,2500,1950,M,SWE,no\n"
    "4,Di,2200,2005,F,SWE,yes\n5,Ed,2100,2010,M,DEN,yes\n6,Una,,2015,F,DEN,yes\n"
)


def places(ranking):
    return [(entry.rank, entry.name) for entry in ranking.players]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [(1, "Ann"), (1, "Bob"), (3, "Di"), (4, "Ed")]),
        ({"all": True, "limit": 2}, [(None, "Cy"), (1, "Ann")]),
        ({"women": True}, [(1, "Ann"), (2, "Di")]),
        ({"juniors": True}, [(1, "Ann"), (2, "Ed")]),
        ({"girls": True}, [(1, "Ann")]),
        ({"federation": "swe"}, [(1, "Di")]),
    ],
)
def test_categories_of_a_list_and_of_a_book(write, tmp_path, options, expected):
    path = write("march.csv", MARCH)
    book = arpad.Book.create(tmp_path / "book", path, month="2026-03")
    assert places(arpad.top(path, month="2026-03", **options)) == expected
    assert places(book.list(**options)) == places(book.live(**options)) == expected


def test_movement(write):
    before = write("february.csv", HEADER + "1,Ann,2150,,,NOR,\n4,Di,2250,,,SWE,\n")
    ranking = arpad.top(write("march.csv", MARCH), previous=before)
    moves = [(e.name, e.change, e.rank_change) for e in ranking.players]
    assert moves == [("Ann", 150, 1), ("Bob", None, None), ("Di", -50, -2), ("Ed", None, None)]
    norway = arpad.top(write("march.csv", MARCH), previous=before, federations=True).federations[0]
    assert norway == (1, "NOR", 2300, 2, 2150, 2)


def test_a_federation_is_its_best_ten_active_players(write):
    rows = "".join(f"{n},P{n},{2000 + n},,,NOR,{n < 12}\n" for n in range(1, 14))
    (norway,) = arpad.top(write("list.csv", HEADER + rows), federations=True).federations
    assert (float(norway.average), norway.players) == (2006.5, 10)


def test_a_list_without_that_type(write):
    with pytest.raises(arpad.InputError, match="no standard ratings"):
        arpad.top(write("names.csv", "name,born\nAnn,2000\n"))


def test_fides_list_against_its_own_columns(shared):
    path = shared / "samples/lists/blitz-2012-09-whole.txt"
    rows = [line.ljust(132) for line in path.read_text().splitlines()[1:]]
    active = [row for row in rows if "i" not in row[128:]]

    def best(rows):
        return sorted((int(row[109:115]) for row in rows), reverse=True)

    def top(**options):
        return [entry.rating for entry in arpad.top(path, **options).players]

    assert top() == best(active)[:100]
    assert top(women=True, limit=0) == best(
        row for row in active if row[80] == "F" or row[89] == "W"
    )
    assert top(juniors=True, limit=20) == best(row for row in active if row[122:126] >= "1992")[:20]
    by_federation = defaultdict(list)
    for row in active:
        by_federation[row[76:79]].append(row)
    averages = {name: statistics.mean(best(rows)[:10]) for name, rows in by_federation.items()}
    found = arpad.top(path, federations=True).federations
    assert {each.federation: float(each.average) for each in found} == pytest.approx(averages)
    assert [each.average for each in found] == sorted(
        (each.average for each in found), reverse=True
    )


def test_footers_and_age_groups_in_a_list(write):
    rows = "Ann,1800,13.6\nBob,1700,U14\nAverage rating,1750,\nTotal:,3500,\n"
    ranking = arpad.top(write("members.csv", f"name,rating,age\n{rows}"), month="2026-03")
    assert [(each.name, each.born) for each in ranking.players] == [("Ann", 2013), ("Bob", None)]
    assert "not used: 'U14'" in " ".join(ranking.notes)
