"""K, first ratings, the floor, inactivity and the compression, over the years."""

import pytest

from arpad import Month, Player
from tests.book.helpers import against, entry, equals, notes, play, ratings


def ks(book, name, *months):
    book.publish(months[-1])
    return [entry(book, name, month).k for month in months]


def test_k_falls_after_thirty_games_and_only_at_a_list(start):
    book = start(("Ann", 1800, 1980, 28), *equals(1800))
    book.add(against("2025-03-08", "Ann", 0.5), against("2025-04-08", "Ann", 0.5, 1, first=1))
    assert ks(book, "Ann", "2025-04", "2025-05") == [40, 20]
    assert entry(book, "Ann").rating == 1820


def test_a_junior_loses_k_40_in_the_january_after_turning_18_without_a_game(start):
    book = start(("Ann", 1800, 2007, 100), ("Bob", 1800, 2007, 10))
    assert ks(book, "Ann", "2025-12", "2026-01") == [40, 20]
    assert entry(book, "Bob").k == 40


@pytest.mark.parametrize(
    ("rating", "born", "k", "then"), [(2290, 2010, 40, 20), (2390, 1980, 20, 10)]
)
def test_k_does_not_rise_again_when_the_rating_falls(start, rating, born, k, then):
    book = start(("Ann", rating, born, 100), *equals(rating))
    book.add(against("2025-03-08", "Ann", 1), against("2025-04-08", "Ann", 0, 0, 0, first=1))
    assert ks(book, "Ann", "2025-03", "2025-04", "2025-05") == [k, then, then]
    career = book.player("Ann").career()
    assert career.rating < rating
    assert (career.peak, career.peak_month) == (rating + k // 2, Month(2025, 4))


def test_a_supplied_k_says_what_the_history_was(start):
    once_2400, once_2300, new = (
        ("A", 2250, 2007, None, 10),
        ("B", 2250, 2010, None, 20),
        ("C", 2250, 1980, None, 40),
    )
    book = start(once_2400, once_2300, new, *equals(2250, 30))
    book.add([against("2025-03-08", who, *[0.5] * 29, name=who) for who in "ABC"])
    book.add(against("2025-04-08", "C", 0.5))
    assert [ks(book, who, "2025-04", "2026-01") for who in "ABC"] == [[10, 10], [20, 20], [40, 20]]


def test_a_k_of_zero_is_missing(start):
    assert entry(start(("Ann", 1700, 1980, 100, 0)), "Ann").k == 20


def test_a_birth_year_from_a_report_counts_from_its_list(start):
    book = start(("Ann", 1800, None, 100), ("Bob", 1800))
    book.add(play("2025-03-08", (Player("Ann", born=2012), "Bob", 1)))
    assert ks(book, "Ann", "2025-03", "2025-04") == [20, 40]
    assert entry(book, "Ann", "2025-03").k_assumed
    assert entry(book, "Ann").rating == 1810


def test_events_pool_even_after_a_first_rating_that_is_too_low(start):
    strong = [(f"Foil {n}", 1600) for n in (5, 6, 7)]
    book = start(("New", None), *equals(1450, 5), *strong)
    book.add(
        against("2025-03-08", "New", 0.5, 0, 0, 0, 0),
        against("2025-09-08", "New", 1, 1, 1, first=5),
    )
    book.publish("2025-10")
    assert entry(book, "New", "2025-04").rating is None
    assert (entry(book, "New").rating, entry(book, "New").k, entry(book, "New").total_games) == (
        1529,
        40,
        8,
    )
    assert [c.calculation.first_rating.computed for c in book.player("New").career().changes] == [
        1320,
        1529,
    ]


@pytest.mark.parametrize(("day", "rating"), [("2026-04-08", 1800), ("2026-05-08", None)])
def test_the_pool_holds_26_months(start, day, rating):
    book = start(("New", None), *equals(1800), month="2024-03")
    book.add(against("2024-03-08", "New", 0.5, 0.5), against(day, "New", 0.5, 0.5, 0.5, first=2))
    book.publish("2026-06")
    assert entry(book, "New").rating == rating


@pytest.mark.parametrize(("long_ago", "rating"), [(0, 1850), (0.5, 1800)])
def test_a_zero_counts_only_after_a_score_however_old(start, long_ago, rating):
    book = start(("New", None), *equals(1800, 12), month="2024-03")
    book.add(against("2024-03-08", "New", 0, long_ago), against("2026-07-08", "New", 0, first=2))
    book.add(against("2026-08-08", "New", 1, 0.5, 0.5, 0.5, 0.5, first=3))
    book.publish("2026-09")
    # With the two imaginary draws, 4 out of 7 is 57% and 4 out of 8 is 50%.
    assert entry(book, "New").rating == rating


def test_rounds_in_separate_files_are_one_first_event(start, write):
    book = start(("New", None), *equals(1800))
    for n, result in enumerate(["0-1", "1-0", "0.5", "0.5", "0.5"], 1):
        row = f"2025-03-1{n},Open,{n},New,Foil {n},{result}"
        book.add(write(f"round{n}.csv", f"date,event,round,white,black,result\n{row}\n"))
    assert ratings(book.live())["New"] == 1800


def test_a_player_under_the_floor_leaves_the_list_and_starts_again(start):
    book = start(("Ann", 1410, 2012, 100), ("Bob", 1410), ("Cy", 1410), *equals(1500))
    book.add(against("2025-03-08", "Ann", 0), play("2025-03-09", ("Bob", "Cy", 0)))
    book.add(against("2025-05-08", "Ann", 1, 1, 1, 0, 0, first=1))
    book.publish("2025-06")
    assert "Ann" not in ratings(book.list("2025-04", all=True))
    assert entry(book, "Bob").rating == 1400
    assert (entry(book, "Ann").rating, entry(book, "Ann").total_games) == (1636, 5)


def test_a_late_report_of_a_player_who_has_left_the_list(start):
    book = start(("Ann", 1405), *equals(1405))
    book.add(against("2025-03-08", "Ann", 0))
    book.publish("2025-04")
    book.add(against("2025-03-15", "Ann", 1, first=1))
    book.publish("2025-05")
    assert (entry(book, "Ann").rating, entry(book, "Foil 1").rating) == (None, None)


def test_a_year_without_a_game_and_one_game_back(start):
    book = start(("Ann", 1800), ("Una", None), *equals(1800))
    book.add(against("2025-05-08", "Ann", 0.5), play("2026-01-08", ("Ann", "Una", 1)))
    book.add(against("2026-08-08", "Ann", 0.5))
    book.publish("2026-09")
    months = "2026-05", "2026-06", "2026-08", "2026-09"
    assert [entry(book, "Ann", month).active for month in months] == [True, False, False, True]
    assert ratings(book.list("2026-06")) == {}
    assert entry(book, "Ann", "2026-06")._asdict().items() >= {"rank": None, "rating": 1800}.items()


def test_the_compression_follows_februarys_games(start):
    rows = ("A", 1000), ("B", 1500), ("C", 1950), ("D", 2000), ("E", 1001), ("F", 1600), ("G", 1600)
    book = start(*rows, month="2024-02")
    book.add(
        play("2024-02-10", ("F", "G", 1)), play("2024-02-10", ("B", "C", 0.5), control="15+10")
    )
    book.publish("2024-04")
    expected = {"A": 1400, "B": 1700, "C": 1970, "D": 2000, "E": 1401, "F": 1766, "G": 1754}
    assert ratings(book.list("2024-03")) == ratings(book.list()) == expected
    assert ratings(book.list(type="rapid")) == {"B": 1705, "C": 1965}  # From 1508 and 1942.
    assert "raised 1610 to 1766" in notes(book.player("F").career().changes[-1])


def test_a_book_that_opens_in_march_2024_is_not_compressed_again(start):
    book = start(("Ann", 1500), month="2024-03")
    book.publish("2024-05")
    assert entry(book, "Ann").rating == 1500


def test_an_event_across_the_compression_meets_the_new_floor(start):
    book = start(("Ann", 1000), ("Bob", 1000), month="2024-02")
    book.add(play("2024-02-29", ("Ann", "Bob", 1), end="2024-03-02"))
    book.publish("2024-04")
    assert ratings(book.list(all=True)) == {"Ann": 1410}


def test_a_new_edition_changes_everyones_k(start):
    book = start(("Ann", 1800), ("Top", 2300, 1980, 100, 10), month="2014-05")
    assert [ks(book, who, "2014-06", "2014-07") for who in ("Ann", "Top")] == [[15, 20], [10, 10]]


def test_idle_months_store_nothing(start):
    book = start(*equals(1800, 500), month="2024-03")
    size = book.path.stat().st_size
    book.publish("2026-09")
    assert book.path.stat().st_size == size


def test_k_40_at_2300_is_a_newcomers_even_for_a_junior(start):
    book = start(("Ann", 2310, 2010, None, 40), *equals(2310, 30))
    book.add(against("2025-03-08", "Ann", *[0.5] * 30))
    assert ks(book, "Ann", "2025-03", "2025-04") == [40, 20]


def test_a_supplied_k_outranks_a_reported_birth_year(start):
    book = start(("Ann", 2250, None, None, 20), ("Bob", 2250))
    book.add(play("2025-03-08", (Player("Ann", born=2010), "Bob", 0.5)))
    assert ks(book, "Ann", "2025-04") == [20]


def test_the_26_months_are_counted_by_lists(start):
    book = start(("New", None), *equals(1800), month="2024-03")
    book.add(against("2024-03-08", "New", 0.5, 0.5, 0.5, 0.5))
    book.publish("2026-08")
    book.add(against("2026-04-10", "New", 0.5, first=4))
    assert "New" not in ratings(book.live(all=True))


def test_a_rating_from_before_the_compression_is_raised_on_joining_a_list(start):
    book = start(("Ann", 1200), ("Bob", 1200), month="2024-02")
    book.add(play("2024-02-28", ("Ann", "Bob", 1), control="15+10"))
    book.publish("2024-04")
    assert ratings(book.list(type="rapid")) == {"Ann": 1530, "Bob": 1510}


def test_falling_from_a_standard_rating_leaves_no_rapid_pool(start):
    book = start(("Ann", 1405), *equals(1600))
    book.add(
        against("2025-03-08", "Ann", 0.5, 0, 0, 0, control="15+10"),
        against("2025-03-19", "Ann", 0, 0),
    )
    book.add(against("2025-05-08", "Ann", 1, first=5, control="15+10"))
    book.publish("2025-06")
    assert entry(book, "Ann", type="rapid").rating is None
