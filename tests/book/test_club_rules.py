import pytest

from arpad import InputError, Month, Player
from tests.book.helpers import against, entry, equals, figures, notes, play, ratings

WIN = "Ann", "Bob", 1


def test_an_all_unrated_event_says_why_and_the_advice_works(start, write):
    book = start()
    for result in (book.add(play("2025-03-08", WIN)), book.live(), book.publish("2025-04")):
        assert "only games against rated players count" in notes(result)
        assert "starting_rating = 1500" in notes(result)
    assert "month='2025-04'" in notes(result)
    book.set_rules(write("club.toml", "starting_rating = 1500"), month="2025-04")
    book.publish("2025-04", confirm=True)
    assert ratings(book.list()) == {"Ann": 1520, "Bob": 1480}


def test_members_under_the_floor_are_reported_and_kept(start, write):
    book = start(("Ann", 900), ("Bob", 900))
    assert "Under the floor, and so unrated: 2 players" in book.log()[0].text
    book.add(play("2025-03-08", WIN))
    rules = write("club.toml", "floor = 100")
    assert "month='2025-03'" in book.advice(book.set_rules(rules))[0]
    assert book.advice(book.set_rules(rules, month="2025-03")) == ()
    book.publish("2025-04", confirm=True)
    assert ratings(book.list()) == {"Ann": 910, "Bob": 890}


@pytest.mark.parametrize(
    ("rules", "control", "rating"),
    [
        ("", None, 2002),
        ("k = 50", None, 2004),
        ("K = 50\n# A comment", None, 2004),
        ("[k]\nestablished = 100", None, 2008),
        ("k = 100\nk_times_games = 50", None, 2004),
        ("k = 100\ncap = 200", None, 2024),
        ("k = 100\ncap = false", None, 2004),
        ("", "60+0", 2000),
        ("minimum_minutes = 60", "60+0", 2002),
        ("minimum-minutes = 25", "25+0", 2002),
        ("minimum_minutes = 25", "20+0", 2000),
    ],
)
def test_each_rule_of_the_change(start, rules, control, rating):
    book = start(("Ann", 2000), ("Bob", 1500), rules=rules)
    book.add(play("2025-03-08", WIN, control=control))
    assert ratings(book.live())["Ann"] == rating


def test_a_shorter_blitz(start):
    for rules, listed in (("", {}), ("minimum_blitz_minutes = 3", {"Ann": 1810, "Bob": 1790})):
        book = start(("Ann", 1800), ("Bob", 1800), rules=rules)
        book.add(play("2025-03-08", WIN, control="3+0"))
        assert ratings(book.live(type="blitz")) == listed


def test_with_a_starting_rating_the_floor_holds(start):
    book = start(("Ann", 810), ("Bob", 805), rules="starting_rating = 1200\nfloor = 800")
    book.add(play("2025-03-08", WIN))
    assert ratings(book.live()) == {"Ann": 820, "Bob": 800}


def test_minimum_games_for_a_rank(start):
    book = start(rules="starting_rating = 1000\nminimum_games = 2")
    book.add(play("2025-03-08", WIN), play("2025-04-08", ("Ann", "Cy", 1)))
    book.publish("2025-05")
    assert ratings(book.list("2025-04")) == {}
    assert ratings(book.list()) == {"Ann": 1039}
    assert (entry(book, "Bob").rating, entry(book, "Bob").provisional) == (980, True)


def test_a_clubs_first_rating(start):
    rules = "floor = 500\nminimum_games = 2\nimaginary_opponent = 1000\npool_months = 3"
    book = start(("New", None), ("Slow", None), *equals(800), rules=rules)
    book.add(against("2025-03-08", "New", 0.5), against("2025-05-08", "New", 0.5, first=1))
    book.add(against("2025-03-09", "Slow", 0.5), against("2025-06-09", "Slow", 0.5, first=1))
    book.publish("2025-07")
    assert (entry(book, "New").rating, entry(book, "Slow").rating) == (900, None)


def test_the_calendar_rules(start, write):
    book = start(("Ann", 1500), ("Bob", 1500), ("Cy", 1500), month="2024-02")
    book.add(play("2024-02-29", WIN))
    book.set_rules(
        write("club.toml", "closing_days = 1\ninactive_after_months = 2\nfloor = 1000"),
        month="2024-02",
    )
    book.publish("2024-04", confirm=True)
    assert ratings(book.list("2024-03")) == {"Ann": 1510, "Cy": 1500, "Bob": 1490}
    assert ratings(book.list()) == {"Ann": 1510, "Bob": 1490}


def test_new_rules_from_a_month_leave_the_past_alone(start, write):
    book = start(("Ann", 1800), ("Bob", 1800), ("Cy", 1800))
    book.add(play("2025-03-08", WIN))
    book.publish("2025-04")
    book.set_rules(write("club.toml", "k = 30"), month="2025-05")
    book.add(play("2025-05-08", ("Cy", "Ann", 0)))
    assert not book.publish("2025-06").movers
    assert (entry(book, "Ann").rating, book.rules()) == (1825, ((Month(2025, 5), "k = 30"),))


@pytest.mark.parametrize("month", [None, "2025-05"])
def test_new_rules_rate_the_next_list_and_change_no_published_one(start, write, month):
    book = start(("Ann", 1800), ("Bob", 1800), ("Cy", 1800), ("Di", 1800))
    book.add(play("2025-03-08", WIN), play("2025-03-31", ("Cy", "Di", 1)))
    book.publish("2025-04")
    published = figures(book)
    book.add(play("2025-04-08", ("Ann", "Bob", 0.5)))
    assert "the list of 2025-05" in book.set_rules(write("club.toml", "k = 32"), month=month).text
    assert (book.awaiting, book.publish("2025-05").movers) == (None, ())
    assert figures(book, "2025-04") == published
    # A gap of 20 expects 0.53, and 32 x 0.03 rounds to 1.
    assert ratings(book.list()) == {"Cy": 1816, "Ann": 1809, "Bob": 1791, "Di": 1784}
    change = book.player("Cy").career().changes[-1]
    assert (change.k, change.calculation.new_rating) == (32, 1816)
    assert (
        "rules have changed since the list of 2025-03" in change.calculation.events[0].card.k.reason
    )


def test_a_published_month_rewrites_the_lists_from_it_on(start, write):
    book = start(("Ann", 1800), ("Bob", 1800), ("Cy", 1800), ("Di", 1800))
    book.add(play("2025-03-08", WIN), play("2025-04-08", ("Cy", "Di", 1)))
    book.publish("2025-05")
    book.set_rules(write("club.toml", "k = 32"), month="2025-05")
    assert book.publish("2025-05", confirm=True).revised_from == Month(2025, 5)
    assert ratings(book.list()) == {"Cy": 1816, "Ann": 1810, "Bob": 1790, "Di": 1784}


def test_new_closing_days_and_playing_times_leave_published_games_where_they_are(start, write):
    book = start(("Ann", 1800), ("Bob", 1800))
    days = "2025-03-08", "2025-03-31", "2025-04-30"
    book.add([play(day, WIN, control="25+0") for day in days])
    book.publish("2025-04")
    book.set_rules(write("club.toml", "closing_days = 1\nminimum_minutes = 25"))
    assert book.awaiting is None
    assert [(each.type, str(each.lists[0])) for each in book.events()] == [
        ("rapid", "2025-04"),
        ("standard", "2025-05"),
        ("standard", "2025-05"),
    ]


def test_a_book_with_no_month_yet_takes_new_rules_from_its_beginning(start, write):
    book = start(("Ann", 900), ("Bob", 900), month=None)
    book.set_rules(write("club.toml", "floor = 100"))
    book.add(play("2025-03-08", WIN))
    book.publish("2025-04")
    assert ratings(book.list()) == {"Ann": 910, "Bob": 890}


def test_report_ratings_can_be_ignored(start):
    book = start(rules="starting_rating = 1000\nreport_ratings = false")
    book.add(play("2025-03-08", (Player("Ann", 2000), "Bob", 1)))
    assert ratings(book.live()) == {"Ann": 1020, "Bob": 980}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("k = 32\nflor = 100", "line 2.*Did you mean floor"),
        ("floor 100", "not TOML"),
        ("floor = -5", "line 1.*impossible value for floor"),
        ("floor = true", "impossible value for floor"),
        ("k = 0", "impossible K"),
        ("[k]\njunior = 30\nfloor = 100", "line 3.*Move it above"),
        ("compression = 1", "true or false"),
        ("floor = 1000\nstarting_rating = 900", "under the floor"),
        ("k = " + "[" * 5000, "not TOML"),
        ("#" * 30_000, "at most 20,000 bytes"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_rules_make_no_book(start, tmp_path, rules, message):
    with pytest.raises(InputError, match=message):
        start(rules=rules)
    assert not list(tmp_path.glob("*arpad*"))


def test_the_clubs_k_overrules_the_opening_lists(start):
    book = start(("Ann", 1800, 1980, 100, 20), ("Bob", 1800), rules="k = 32")
    book.add(play("2025-03-08", WIN))
    assert ratings(book.live()) == {"Ann": 1816, "Bob": 1784}


def test_new_rules_reach_players_who_do_not_play_again(start, write):
    book = start(rules="starting_rating = 1000\nminimum_games = 5")
    book.add(play("2025-03-08", WIN))
    rules = write("club.toml", "starting_rating = 1000\ninactive_after_months = false")
    assert "minimum_games 5 -> FIDE's" in book.set_rules(rules, month="2025-07").text
    book.publish("2026-09")
    assert (ratings(book.list("2025-06")), ratings(book.list())) == ({}, {"Ann": 1020, "Bob": 980})
