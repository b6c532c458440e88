"""Which ratings an event uses, and which list it goes on."""

import pytest

import arpad
from arpad import InputError, Month, Player
from tests.book.helpers import against, entry, equals, notes, play, ratings
from tests.builders import EXAMPLES, HARBOUR, trf, trf_line

PAIR = ("Ann", 1800), ("Bob", 1800)
WIN = "Ann", "Bob", 1


@pytest.mark.parametrize(
    ("end", "month"),
    [
        ("2025-03-29", "2025-04"),
        ("2025-03-30", "2025-05"),
        ("2025-04-28", "2025-05"),
        ("2025-04-29", "2025-06"),
        ("2025-12-29", "2026-01"),
        ("2028-02-27", "2028-03"),
        ("2028-02-28", "2028-04"),
    ],
)
def test_an_event_must_end_three_days_before_its_list(start, end, month):
    (receipt,) = start(*PAIR).add(play(end, WIN)).receipts
    assert list(map(str, receipt.event.lists)) == [month]


def test_an_event_keeps_the_ratings_of_its_first_day(start):
    book = start(*PAIR)
    book.add(play("2025-03-08", WIN), play("2025-03-31", WIN, end="2025-04-02"))
    book.publish("2025-05")
    assert ratings(book.list("2025-04")) == {"Ann": 1810, "Bob": 1790}
    # On April's ratings the second win would be worth 20 x 0.47.
    assert ratings(book.list("2025-05")) == {"Ann": 1820, "Bob": 1780}


def test_a_late_report_goes_on_the_next_list_with_the_rating_and_k_of_its_start(start):
    book = start(("Ann", 2390), ("Bob", 2390), ("Cy", 2390))
    book.add(play("2025-03-08", WIN))
    book.publish("2025-04")
    assert entry(book, "Ann")[7:9] == (2400, 10)
    assert "late for the list of 2025-04" in notes(book.add(play("2025-03-15", ("Ann", "Cy", 1))))
    assert not book.publish("2025-05").movers
    assert [entry(book, "Ann", month).rating for month in ("2025-04", "2025-05")] == [2400, 2410]


def test_a_report_that_misses_three_lists_is_pointed_out(start):
    book = start(*PAIR)
    book.publish("2025-05")
    assert "9.1" not in notes(book.add(play("2025-03-08", WIN)))
    book.publish("2025-06")
    assert "9.1" in notes(book.add(play("2025-03-19", WIN)))


def test_a_given_month_overrules_the_closing_date_but_not_the_calendar(start):
    book = start(*PAIR)
    assert book.add(play("2025-03-31", WIN), month="2025-04").receipts[0].event.lists == (
        Month(2025, 4),
    )
    with pytest.raises(InputError, match="too late for the list of 2025-04"):
        book.add(play("2025-04-09", WIN), month="2025-04")


def test_the_period_is_rounded_once_and_limited_as_a_whole(start):
    book = start(("Ann", 1800, 2010, 100), *equals(1800, 18))
    book.add(
        against("2025-03-01", "Ann", *[1] * 9), against("2025-03-15", "Ann", *[1] * 9, first=9)
    )
    book.publish("2025-04")
    assert entry(book, "Ann")[7:10] == (1800 + 38 * 9, 40, 18)


def league(*rounds):
    cells = {1: [], 2: [], 3: []}
    for _ in rounds:
        cells[1].append("2 w 1"), cells[2].append("1 b 0"), cells[3].append("0000 - Z")
    lines = [trf_line(n, name, 1800, *cells[n]) for n, name in enumerate(["Ann", "Bob", "Cy"], 1)]
    return trf("052 2025/05/20", f"132 {'  '.join(rounds)}", *lines, start="2025/03/04")


def test_a_long_event_is_rated_month_by_month(start, write):
    book = start(*PAIR)
    book.add(write("league.trf", league("25/03/04", "25/04/08", "25/05/20")))
    book.publish("2025-06")
    # Gaps of 0, 20 and 38 expect 0.50, 0.53 and 0.55.
    assert [entry(book, "Ann", f"2025-0{m}").rating for m in (4, 5, 6)] == [1810, 1819, 1828]


def test_a_league_added_each_month_corrects_nothing(start, write):
    book, rounds = start(*PAIR), ["25/03/04", "25/03/31", "25/04/08", "25/05/20"]
    for played, month in ((1, "2025-04"), (3, "2025-05"), (4, "2025-06")):
        book.add(write("league.trf", league(*rounds[:played])))
        assert not book.publish(month).movers
    assert [entry(book, "Ann", f"2025-0{m}").games for m in (4, 5, 6)] == [1, 2, 1]


def test_a_long_event_without_round_dates_is_one_event(start):
    added = start(*PAIR).add(play("2025-03-04", WIN, WIN, end="2025-05-20"))
    assert added.receipts[0].event.lists == (Month(2025, 6),)
    assert "rounds have no dates" in notes(added)


def test_article_8_2_4(start):
    book = start(("New", None), *equals(1800))
    book.add(against("2025-03-08", "New", *[0.5] * 5))
    book.add(against("2025-03-30", "New", 1, first=5, end="2025-04-02"))
    book.publish("2025-05")
    assert [entry(book, "New", m).rating for m in ("2025-04", "2025-05")] == [1800, 1820]
    assert entry(book, "Foil 5")[7:10] == (1800, 20, 0)
    assert "8.2.4" in notes(book.player("New").career().changes[-1])


def test_events_from_before_the_opening_list(start):
    book = start(*PAIR)
    with pytest.raises(InputError, match=r"may already include it.*month='2025-04'"):
        book.add(play("2025-02-10", WIN))
    assert "assumed" in notes(book.add(play("2025-02-27", WIN, end="2025-03-02")))
    book.publish("2025-04")
    assert (entry(book, "Ann").rating, entry(book, "Ann").rating_assumed) == (1810, True)


def test_a_book_without_a_month_opens_with_its_earliest_event(start):
    book = start(("Ann", 1800, 2007, 100), ("Bob", 1800), month=None)
    book.add(play("2025-06-07", WIN))
    book.add(play("2025-03-08", WIN))
    assert (book.list().month, entry(book, "Ann").k) == (Month(2025, 3), 40)
    book.publish("2025-04")
    assert entry(book, "Ann").rating == 1820
    with pytest.raises(InputError, match="opening list of 2025-03"):
        book.add(play("2025-01-08", WIN))


def test_an_event_needs_a_date(start):
    book, undated = start(*PAIR), play(None, WIN, name="Open")
    with pytest.raises(InputError, match="`date`"):
        book.add(undated)
    assert book.add(undated, date="2025-03-08").receipts[0].event.lists == (Month(2025, 4),)


def test_the_three_lists_are_apart_and_a_standard_rating_stands_in(start):
    book = start(*PAIR)
    book.add(
        play("2025-03-08", WIN, control="15+10"),
        play("2025-04-08", ("Ann", "Bob", 0), control="3+2"),
    )
    book.publish("2025-05")
    assert ratings(book.list()) == {"Ann": 1800, "Bob": 1800}
    assert ratings(book.list(type="rapid")) == {"Ann": 1810, "Bob": 1790}  # On their standard K.
    assert ratings(book.list(type="blitz")) == {"Ann": 1790, "Bob": 1810}
    assert entry(book, "Ann", type="rapid").k == 20


def test_the_books_ratings_overrule_the_reports_and_a_guest_brings_theirs(start):
    book = start(("Ann", 1800), ("Una", None))
    ann, una, guest = Player("Ann", 2200), Player("Una", 2000), Player("Guest", 2000)
    book.add(play("2025-03-08", (ann, una, 1), (ann, guest, 1)))
    book.add(play("2025-04-08", (ann, Player("Guest", 1500), 0.5)))
    book.publish("2025-05")
    assert ratings(book.list("2025-04")) == {"Guest": 1985, "Ann": 1815}
    assert entry(book, "Guest", "2025-04").rating_assumed
    assert ratings(book.list()) == {"Guest": 1981, "Ann": 1819}  # A gap of 170 expects 0.72.


def test_live_follows_an_event_round_by_round_and_writes_nothing(start):
    book, rounds = start(*PAIR, ("Cy", 1800)), [WIN, ("Cy", "Ann", 0), ("Ann", "Bob", 0.5)]
    for played, rating in enumerate((1810, 1820, 1820), 1):
        book.add(play("2025-03-08", *rounds[:played]))
        before = book.path.read_bytes()
        ann = book.live().players[0]
        assert (ann.name, ann.rating, ann.games, ann.previous_rating) == (
            "Ann",
            rating,
            played,
            1800,
        )
        assert book.path.read_bytes() == before
    assert (len(book.events()), entry(book, "Ann").rating) == (1, 1800)
    assert book.player("Ann").career().live_rating == 1820


def test_publishing_before_the_closing_date_asks(start, today):
    book = start(*PAIR)
    today("2025-03-20")
    with pytest.raises(InputError, match="closing date"):
        book.publish("2025-04")
    assert book.list().month == Month(2025, 3)


def test_no_list_is_dated_later_than_next_month(start, today):
    book = start(*PAIR)
    today("2025-03-20")
    for too_early in (
        lambda: book.publish("2025-05", confirm=True),
        lambda: start(month="2025-05"),
    ):
        with pytest.raises(InputError, match=r"too early for a list of 2025-05.*than 2025-04"):
            too_early()
    with pytest.raises(InputError, match="over a year ahead"):
        book.add(play("2025-03-08", WIN), month="2062-04")
    assert book.publish("2025-04", confirm=True).applied


def test_live_juniors_in_december_are_those_of_the_list_in_the_caption(start):
    book = start(("Ann", 1800, 2005, 100), ("Bob", 1800), month="2025-12")
    book.add(play("2025-12-08", WIN))
    live = book.live(juniors=True)
    assert (live.month, list(ratings(live))) == (Month(2025, 12), ["Ann"])


def test_a_history_counts_no_game_that_it_marks_as_not_counted(start):
    book = start(*PAIR, ("New", None))
    book.add(play("2025-03-08", ("New", "Ann", 0), ("New", "Bob", 0)))
    (change,) = book.player("New").career().changes
    assert (change.games, change.calculation.games) == (0, 0)


def test_only_a_rated_player_is_said_to_have_a_newcomers_k(start):
    for rating, said in ((1200, False), (1500, True)):
        assert ("newcomer" in start(("Ann", rating, 1980, None, 40)).log()[0].text) is said


def test_the_book_agrees_with_rate(tmp_path):
    files, players = [HARBOUR, EXAMPLES / "club-night.csv"], EXAMPLES / "players.csv"
    book = arpad.Book.create(tmp_path / "book", players, month="2026-03")
    book.add(*files)
    expected = [
        r.new_rating for r in arpad.rate(*files, rating_list=players).players if r.new_rating
    ]
    assert sorted(ratings(book.live()).values()) == sorted(expected)


@pytest.mark.parametrize(
    "name",
    [
        "trf/bunratty-masters-2011.trf",
        "trf/gelendzhik-2016.trf",
        "trf/karl-mala-2005.trf",
        "trf/made-up-trf26-team.trf",
        "pgn/grand-swiss-2021.pgn",
        "pgn/lichess-broadcast-world-rapid-women-2024.pgn",
    ],
)
def test_an_empty_book_agrees_with_rate_on_real_reports(shared, start, name):
    path, book = shared / "samples" / name, start(month=None)
    period = arpad.rate(path)
    book.add(path)
    live = book.live(type=period.events[0].type, all=True).players
    expected = sorted((r.name, r.new_rating, r.games) for r in period.players if r.new_rating)
    assert sorted((e.name, e.rating, e.games) for e in live) == expected
    assert book.add(path).receipts[0].outcome == "unchanged"


def test_a_real_league_spreads_over_its_months(shared, start):
    (receipt,) = start(month=None).add(shared / "samples/trf/armstrong-league-2010.trf").receipts
    assert [str(month) for month in receipt.event.lists] == [
        *(f"2010-{month}" for month in (10, 11, 12)),
        *(f"2011-0{month}" for month in (1, 2, 3, 4)),
    ]


def test_a_corrected_date_in_a_league_is_not_late(start, write):
    book = start(*PAIR)
    book.add(write("league.trf", league("25/03/04", "25/04/08", "25/05/20")))
    book.publish("2025-10")
    book.add(write("league.trf", league("25/03/04", "25/04/09", "25/05/20")), replaces=1)
    assert not book.publish("2025-10").movers


def test_a_forgotten_league_goes_on_its_own_lists(start, write):
    book = start(*PAIR)
    book.publish("2025-10")
    added = book.add(
        write("league.trf", league("25/03/04", "25/04/08", "25/05/20")), month="2025-04"
    )
    assert [month.month for month in added.receipts[0].event.lists] == [4, 5, 6]


def test_a_dry_run_gives_the_receipts_and_changes_nothing(start):
    book = start(("Ann", 1800), *equals(1800))
    report, before = against("2025-03-05", "Anne", 1), book.path.read_bytes()
    tried = book.add(report, dry_run=True)
    assert book.path.read_bytes() == before
    assert tried == book.add(report)


def test_a_preview_shows_the_new_ratings_and_goes_stale(start):
    book = start(("Ann", 1800), *equals(1800))
    book.add(against("2025-03-05", "Ann", 1, 1, 0.5))
    preview = book.preview("2025-04")
    assert [(step.player.name, step.previous, step.rating) for step in preview.steps] == [
        ("Ann", 1800, 1820),
        ("Foil 0", 1800, 1790),
        ("Foil 1", 1800, 1790),
    ]
    book.add(against("2025-03-12", "Ann", 0, first=5))
    with pytest.raises(InputError, match="changed since the preview"):
        book.publish("2025-04", previewed=preview.entry)
    assert book.publish("2025-04", previewed=book.preview("2025-04").entry).applied
