"""Events on the monthly lists that they go on."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest

import arpad
from arpad import Event, InputError, Month, Player
from tests.builders import event, fide_list, pgn_game

ANN, BOB, CY = (Player(name, 1800, id, k=20) for id, name in enumerate(["Ann", "Bob", "Cy"], 1))
MIA = Player("Novak, Mia", 1712)
ADVENT = [(1650, 1), (1820, 0.5), (1760, 1), (1905, 0), (1590, 1)]
CHRISTMAS = [(1950, 0.5), (1700, 1), (1880, 0), (1640, 0.5)]


def mias(games, **details):
    return event(*((MIA, Player(f"P{rating}", rating), s) for rating, s in games), **details)


@pytest.fixture
def december():
    first = mias(ADVENT, name="Advent", start="2026-12-05", end="2026-12-07")
    second = mias([*CHRISTMAS, (1790, 1)], name="Christmas", start="2026-12-26", end="2026-12-31")
    unfinished = replace(second.games[-1], score=None, status=arpad.Status.UNFINISHED)
    return [first, replace(second, games=(*second.games[:-1], unfinished))]


def lists(result):
    return [(str(each.month), each.new_rating) for each in result.lists]


@pytest.mark.parametrize("facts", [{"k": 40}, {"born": 2013}, {"games_played": 12}])
def test_a_juniors_two_events_go_on_two_lists(december, facts):
    mia = arpad.rate(december, player="Mia", **facts).player("Mia")
    assert lists(mia) == [("2027-01", 1760), ("2027-02", 1776)]
    assert (mia.rating, mia.change, mia.new_rating, mia.games) == (1712, Decimal("64.4"), 1776, 9)
    assert "January 2027: 1760. February 2027: 1776 so far." in arpad.explain(mia)
    assert mia.as_junior is None


def test_without_a_birth_year_both_figures_are_shown(december):
    period = arpad.rate(december, player="Mia")
    mia = period.player("Mia")
    assert (mia.new_rating, mia.as_junior.new_rating) == (1744, 1776)
    assert arpad.explain(mia).count("double") == arpad.explain(period).count("double") == 1
    assert "double" not in arpad.explain(arpad.rate(event((ANN, BOB, 1))))


@pytest.mark.parametrize("order", [1, -1])
def test_a_k_that_one_file_gives_holds_for_the_months_other_events(order):
    first, second = [Player("Ann", 1800, k=40), Player("Ann", 1800)][::order]
    period = arpad.rate(event((first, BOB, 1)), event((second, CY, 1), start="2026-03-14"))
    assert (period.player("Ann").change, period.player("Ann").k_assumed) == (40, False)


def test_facts_need_a_player(december):
    with pytest.raises(InputError, match="`player`"):
        arpad.rate(december, k=40)


@pytest.mark.parametrize(("on_list", "best"), [(None, 1800), ("2027-01", 1801)])
def test_need_counts_the_whole_period(december, on_list, best):
    need = arpad.need_in(december, "Mia", target=1800, born=2013, on_list=on_list)
    assert (need.needed, need.best.new_rating) == (1, best)
    unsure = arpad.need_in(december, "Mia", target=1800, on_list=on_list)
    assert (unsure.reachable, unsure.as_junior.needed) == (False, 1)


def test_the_commands_take_several_files_and_the_facts(write, run_json):
    def file(name, day, *games):
        tags = {"Event": name, "Date": day, "WhiteElo": 1712}
        rounds = enumerate(games, 1)
        text = (pgn_game("Mia", f"P{r}", s, Round=n, BlackElo=r, **tags) for n, (r, s) in rounds)
        return write(f"{name}.pgn", "".join(text))

    files = (
        file("A", "2026.03.07", (1712, "1-0")),
        file("B", "2026.03.31", (1700, "*"), (1713, "1-0")),
    )
    (mia,) = run_json("rate", *files, "--player", "Mia", "--born", 2013)["players"]
    found = [
        [each[f] for f in ("month", "rating", "change", "new_rating")] for each in mia["lists"]
    ]
    assert found == [["2026-04", 1712, 20, 1732], ["2026-05", 1732, 20, 1752]]
    need = run_json("need", *files, 1712, "--player", "Mia", "--k", 40, "--target", 1790)
    assert (need["needed"], need["remaining"], need["month"]) == (2, [1700, 1712], "2026-05")


def test_a_long_event_is_rated_month_by_month(write):
    days = [f"2026-0{month}-{day:02}" for month in (3, 4, 5) for day in (2, 8, 14, 20)]
    rows = (
        f"{day},League,{n + 1},Ann,{['Bob', 'Cy', 'Di'][n % 3]},1-0" for n, day in enumerate(days)
    )
    games = write("league.csv", "\n".join(["date,event,round,white,black,result", *rows, ""]))
    members = write(
        "members.csv", "name,rating,k\nAnn,1800,20\nBob,1800,20\nCy,1800,20\nDi,1800,20\n"
    )
    ann = arpad.rate(games, rating_list=members).player("Ann")
    assert lists(ann) == [("2026-04", 1840), ("2026-05", 1874), ("2026-06", 1903)]
    at_once = arpad.rate(games, rating_list=members, on_list="2026-06").player("Ann")
    assert lists(at_once) == [("2026-06", 1920)]
    with pytest.raises(InputError, match="too late for the list of 2026-05"):
        arpad.rate(games, rating_list=members, on_list="2026-05")


def test_a_long_events_games_may_give_each_months_ratings(write):
    games = (
        pgn_game("Ann", other, Date=day, Round=n, WhiteElo=rating, BlackElo=rating)
        for n, other, day, rating in [(1, "Bob", "2026.03.07", 1800), (2, "Cy", "2026.05.09", 1900)]
    )
    ann = arpad.rate(write("a.pgn", "".join(games))).player("Ann")
    assert (lists(ann), ann.rating_assumed) == ([("2026-04", 1810), ("2026-06", 1910)], False)


@pytest.mark.parametrize(
    ("printed", "new_rating", "note"),
    [
        (1810, 1820, None),
        (1800, 1820, "repeats an old rating"),
        (None, 1820, "shows no rating"),
        (1850, 1859, "shows another rating"),  # A gap of 40 expects 0.56.
    ],
)
def test_a_later_report_counts_only_if_its_rating_is_new(printed, new_rating, note):
    april = event(
        (replace(ANN, rating=printed), replace(CY, rating=1810), 1), name="Cup", start="2026-04-11"
    )
    ann = arpad.rate(event((ANN, BOB, 1)), april).player("Ann")
    assert lists(ann) == [("2026-04", 1810), ("2026-05", new_rating)]
    assert [note in each for each in ann.notes] == [True] * bool(note)


def league(*days, result="1-0"):
    """Ann meets a new opponent on each day, and is always printed as 1800."""
    rows = (f"{day},League,{n},Ann,1800,Foil {n},1800,{result}" for n, day in enumerate(days, 1))
    return "\n".join(["date,event,round,white,white_rating,black,black_rating,result", *rows, ""])


@pytest.mark.parametrize("day", ["2026-02-07", "2026-02-21"])
def test_a_leagues_first_rating_does_not_return_after_another_event(write, day):
    path = write("league.csv", league("2026-01-10", "2026-02-14", "2026-03-14"))
    cup = event((Player("Ann", 1810), Player("Bob", 1810), 1), start=day)
    # Gaps of 10 and of 30 expect 0.51 and 0.54.
    assert [each.new_rating for each in arpad.rate(path, cup).player("Ann").lists] == [
        1810,
        1830,
        1839,
    ]


@pytest.mark.parametrize(("printed", "rating"), [(1800, 1810), (1850, 1850)])
def test_a_later_report_is_compared_with_the_list_if_the_first_has_no_ratings(
    write, printed, rating
):
    members = write("members.csv", "name,rating\nAnn,1800\nBob,1800\n")
    first = event((Player("Ann"), Player("Bob"), 1))
    later = event((Player("Ann", printed), CY, 1), name="Cup", start="2026-04-11")
    assert arpad.rate(first, later, rating_list=members).player("Ann").lists[1].rating == rating


def test_a_later_k_counts_if_it_is_new():
    later = event((replace(ANN, k=40), CY, 1), name="Cup", start="2026-04-11")
    assert arpad.rate(event((ANN, BOB, 1)), later).player("Ann").k == 40
    typed = Event(1800, [(1800, 1)], date="2026-03-07"), Event(None, [], k=40, date="2026-04-11")
    assert arpad.calculate_lists(typed)[1].calculation.k == 40
    ann = arpad.rate(event((ANN, BOB, 1)), later, player="Ann", k=10).player("Ann")
    assert (ann.k, ann.as_junior) == (10, None)


def test_need_answers_for_the_list_of_a_long_events_next_round():
    days = [dt.date(2026, month, 15) for month in (3, 5, 6)]
    long = replace(
        event((ANN, BOB, 1), (BOB, CY, 1), end="2026-06-15"), round_dates=tuple(days), rounds=3
    )
    need = arpad.need_in(long, "Ann", [1810], target=1820, system="swiss")
    assert (need.lists[-1].month, need.best.new_rating) == (Month(2026, 6), 1820)
    assert "leaves out 1 more game" in arpad.explain(need)


def test_cards_name_their_player_and_an_opponents_printed_rating_counts():
    def card(start, rating, **details):
        me = Player("Ann", rating, k=20)
        return event((me, BOB, 1), name=start, start=start, end=start, cards_of=(me,), **details)

    cards = card("2026-01-10", 1700, rounds=7), card("2026-03-07", 1800)
    ann = arpad.rate(cards, k=40).player("Ann")
    assert (ann.lists[1].change, "shows another rating" in " ".join(ann.notes)) == (20, True)
    assert arpad.need_in(cards, remaining=1, system="swiss").lists[-1].month == Month(2026, 4)


def test_need_before_an_events_first_game():
    empty = arpad.Tournament("Cup", (ANN, CY), (), dt.date(2026, 4, 11))
    need = arpad.need_in([event((ANN, BOB, 1)), empty], "Ann", [1810], target=1820, system="swiss")
    assert (need.needed, need.lists[-1].month) == (1, Month(2026, 5))


def test_need_asks_which_type_and_allows_for_the_compression():
    both = [event((ANN, BOB, 1), start="2024-02-10", control=c, name=c) for c in ("90+30", "15+10")]
    with pytest.raises(InputError, match="rapid or standard"):
        arpad.need_in(both, "Ann", [1800], system="swiss")
    need = arpad.need_in(both, "Ann", [1800], type="standard", system="swiss")
    assert [step.new_rating for step in need.steps] == [1880, 1886, 1892]


def test_each_event_keeps_to_its_own_start_list(write):
    ann, bob, cy = Player("Ann", 1800), Player("Bob", 1800), Player("Cy", 1900)
    events = (
        event((ann, bob, 1)),
        event((Player("Ann", 1900), cy, 1), name="Cup", start="2026-05-09"),
    )
    tables = [
        write("may.csv", "name,rating,id\nAnn,1900,1\nCy,1900,3\n"),
        write("march.csv", "name,rating,id\nAnn,1800,1\nBob,1800,2\n"),
    ]
    found = lists(arpad.rate(events, rating_list=tables).player("Ann"))
    assert found == [("2026-04", 1810), ("2026-06", 1910)]


def test_the_change_is_added_to_the_latest_list_before_its_own(write):
    def listed(month, rating):
        return write(f"standard_{month}.txt", fide_list((1, "Ann", rating, 20, 1980), month=month))

    given = [listed("FEB26", 1800), listed("MAR26", 1830), listed("APR26", 1841)]
    cup = event((ANN, BOB, 1), start="2026-02-27", end="2026-03-02")
    (april,) = arpad.rate(cup, rating_list=given).player("Ann").lists
    assert (april.rating, april.change, april.new_rating, april.shown) == (1830, 10, 1840, 1841)
    late = arpad.rate(cup, rating_list=given, on_list="2026-05").player("Ann")
    assert lists(late) == [("2026-05", 1851)]


def test_k_changes_from_list_to_list():
    def wins(player, start):
        return event((player, Player(f"Foil {start}", 2395), 1), name=start, start=start)

    master = Player("Ann", 2395, 1, born=1980, games=200)
    result = arpad.rate(wins(master, "2026-03-07"), wins(master, "2026-04-11")).player("Ann")
    assert [each.calculation.k for each in result.lists] == [20, 10]
    junior = Player("Ann", 2200, 1, born=2007)
    result = arpad.rate(wins(junior, "2025-12-06"), wins(junior, "2026-01-10")).player("Ann")
    assert [each.calculation.k for each in result.lists] == [40, 20]


def test_a_first_rating_is_played_on_from_its_list():
    def draws(number, start):
        games = ((Player("New"), Player(f"Foil {start} {n}", 1800), 0.5) for n in range(number))
        return event(*games, name=start, start=start)

    events = draws(3, "2026-01-10"), draws(2, "2026-02-07"), event((Player("New"), ANN, 1))
    new = arpad.rate(events).player("New")
    assert lists(new) == [("2026-02", None), ("2026-03", 1800), ("2026-04", 1820)]
    assert (new.rating, new.games, new.score, new.change) == (None, 6, Decimal("3.5"), 20)


def test_a_file_without_a_date_takes_the_month_of_its_list(write):
    undated = event((replace(ANN, k=None), replace(BOB, k=None), 1), start=None)
    rows = (1, "Ann", 1800, 15, 1980), (2, "Bob", 1800, 15, 1980)
    june, july = (write(f"{m}.txt", fide_list(*rows, month=m)) for m in ("JUN13", "JUL13"))
    period = arpad.rate(undated, rating_list=june)
    assert (lists(period.player("Ann")), period.events[0].start_assumed) == (
        [("2013-07", 1808)],
        True,
    )
    assert "rules of July 2011 (assumed)" in arpad.explain(period)
    with pytest.raises(InputError, match="no date, and the lists are of 2013-06; 2013-07"):
        arpad.rate(undated, rating_list=[june, july])
    assert arpad.rate(undated).player("Ann").lists[0].month is None


def test_a_servers_months_are_for_replay(write):
    tags = {"Site": "Chess.com", "WhiteElo": 1200, "BlackElo": 1200, "TimeControl": 180}
    games = (pgn_game("ann", "bob", Date=f"2026.0{month}.31", **tags) for month in (1, 3))
    path = write("a.pgn", "".join(games))
    with pytest.raises(InputError, match=r"`replay\(\)`"):
        arpad.rate(path)
    assert lists(arpad.rate(path, month="2026-03").player("ann")) == [("None", 1210)]


def test_the_list_of_march_2024_is_compressed():
    ann = arpad.rate(event((ANN, BOB, 1), start="2024-02-10")).player("Ann")
    assert (ann.change, ann.new_rating) == (10, 1810 + 76)
    assert "New rating: 1886 (1800, +86)" in arpad.explain(ann)


@pytest.mark.parametrize(
    ("written", "listed", "found"),
    [
        ("Vakhidov,T", "Vahidov, Tair", True),
        ("Jussupow,A", "Yusupov, Artur", True),
        ("Chtcherbine,A", "Shcherbin, Anatoly", True),
        ("Berg, Ann", "Holm, Bob", False),
    ],
)
def test_an_id_decides_unless_it_is_plainly_someone_elses(write, written, listed, found):
    path = write("standard.txt", fide_list((1, listed, 1900, 20, 1980)))
    period = arpad.rate(event((replace(ANN, name=written), BOB, 1)), rating_list=path)
    assert period.player(1).rating == (1900 if found else 1800)


def test_one_id_in_two_transliterations_is_one_player():
    one, other = (replace(ANN, name=name) for name in ("Kortschnoj,V", "Korchnoi, Viktor"))
    assert arpad.rate(event((one, BOB, 1)), event((other, CY, 1), name="Cup")).player(1).games == 2


def test_typed_events_take_the_same_way():
    typed = [
        Event(1712, ADVENT, date="2026-12-05", end="2026-12-07"),
        Event(1712, CHRISTMAS, date="2026-12-26", end="2026-12-31"),
    ]
    found = arpad.calculate_lists(typed, born=2013)
    assert [(e.month, e.new_rating) for e in found] == [
        (Month(2027, 1), 1760),
        (Month(2027, 2), 1776),
    ]
    assert arpad.need_after(found, [1790], target=1800).needed == 1
    (at_once,) = arpad.calculate_lists(typed, born=2013, on_list="2027-01")
    assert at_once.new_rating == 1776


def test_a_typed_standard_rating_stands_in_with_its_k():
    games = [Event(None, [(1800, 1)], date="2026-03-07")]
    (found,) = arpad.calculate_lists(games, standard=1800, type="rapid", born=1980)
    assert (found.new_rating, found.calculation.k) == (1810, 20)


@pytest.mark.parametrize(
    ("days", "cause"),
    [
        ({"end": "2026-03-08"}, "first day is missing"),
        ({"date": "2026-03-08", "end": "2026-03-07"}, "before the first"),
        ({"date": "2026-03-08", "end": "2026-05-07"}, "month by month"),
    ],
)
def test_typed_days_that_give_no_list(days, cause):
    with pytest.raises(InputError, match=cause):
        arpad.calculate_lists([Event(1800, [(1800, 1)], **days)])
