import zipfile
from decimal import Decimal

import pytest

import arpad
from arpad import InputError, Player
from arpad.rating import list_lookup
from tests.builders import combined_xml, event, fide_list

ANN, BOB = Player("Ann Berg", 1800, 101), Player("Bob Holm", 2000, 102)
WIN = event((ANN, BOB, 1))
LISTED_ANN, LISTED_BOB = (101, "Berg, Ann", 1810, 40, 1990), (102, "Holm, Bob", 1810, 20, 1990)


def ann(tournament, *lists, **options):
    return arpad.rate(tournament, rating_list=lists, **options).player("Ann")


@pytest.mark.parametrize(
    ("details", "k"),
    [
        ({"rating": 2400}, 10),
        ({"rating": 2350, "title": "IM"}, 10),
        ({"rating": 2250, "born": 2010}, 40),
        ({"rating": 2250, "born": 2010, "title": "FM"}, 20),
        ({"rating": 1800}, 20),
    ],
)
def test_without_a_list_k_is_inferred_and_marked(details, k):
    result = ann(event((Player("Ann", **details), BOB, 1)))
    assert (result.k, result.k_assumed) == (k, True)


def test_the_list_in_force_settles_ratings_and_k(write):
    result = ann(WIN, write("list.txt", fide_list(LISTED_ANN, LISTED_BOB)))
    assert (result.rating, result.k, result.k_assumed, result.change) == (1810, 40, False, 20)


def test_another_months_list_gives_only_an_assumed_k(write):
    result = ann(WIN, write("list.txt", fide_list(LISTED_ANN, LISTED_BOB, month="APR26")))
    assert (result.rating, result.k, result.k_assumed) == (1800, 40, True)
    assert result.change == Decimal("30.4")


def test_todays_k_is_not_applied_to_a_past_event(write):
    game = event((Player("Ann Berg", 2390, 101), Player("Bob Holm", 2390, 102), 1))
    today = write("list.txt", fide_list((101, "Berg, Ann", 2410, 10, 1990), month="OCT26"))
    assert ann(game, today).change == 10


def test_k_0_on_the_list_is_missing(write):
    rows = (101, "Berg, Ann", 1700, 0, 1980), (102, "Holm, Bob", 1700, 20, 1980)
    result = ann(WIN, write("list.txt", fide_list(*rows)))
    assert (result.k, result.k_assumed, result.change) == (20, True, 10)


def test_a_national_rating_does_not_count(write):
    unrated = write("list.txt", fide_list(LISTED_ANN, (102, "Holm, Bob", 0, 0, 1990)))
    assert ann(WIN, unrated).games == 0


def test_absence_means_unrated_only_on_a_whole_list(write, monkeypatch):
    path = write("list.txt", fide_list(LISTED_ANN))
    assert ann(WIN, path).games == 1
    monkeypatch.setattr(list_lookup, "WHOLE_LIST", 1)
    assert ann(WIN, path).games == 0


def test_a_standard_rating_stands_in_for_a_rapid_one(write):
    rapid = event((ANN, Player("Bob Holm", None, 102), 1), control="15+10")
    rows = (101, "Berg, Ann", 2100, 1800), (102, "Holm, Bob", 1900, "")
    period = arpad.rate(rapid, rating_list=write("players.xml", combined_xml(*rows)))
    bob = period.player("Bob")
    assert period.player("Ann").change == Decimal("12.8")
    assert (bob.rating, bob.k, bob.k_assumed) == (1900, 20, True)


def test_a_list_of_another_type_settles_nothing(write):
    result = ann(WIN, write("blitz_mar26frl.txt", fide_list(LISTED_ANN, LISTED_BOB)))
    assert (result.rating, result.k) == (1800, 20)


def test_a_list_without_a_month_must_agree_with_the_file_or_be_dated(write):
    content = combined_xml((101, "Berg, Ann", 1850, ""), (102, "Holm, Bob", 2000, ""))
    assert ann(WIN, write("players.xml", content)).rating == 1800
    assert ann(WIN, write("players.xml", content), list_month="2026-03").rating == 1850
    assert ann(WIN, write("players_2026-03.xml", content)).rating == 1850


def test_someone_elses_id_is_not_taken(write):
    stranger = write("list.txt", fide_list((101, "Quist, Zed", 2500, 10, 1970)))
    assert ann(WIN, stranger).rating == 1800


def test_a_name_that_two_entries_bear_is_not_guessed(write):
    game = event((Player("ANN BERG"), BOB, 1))
    assert ann(game, write("list.txt", fide_list(LISTED_ANN))).rating == 1810
    namesake = (103, "Berg, Ann", 2200, 20, 1960)
    assert ann(game, write("list.txt", fide_list(LISTED_ANN, namesake))).rating is None


def test_a_table_of_players(write):
    only_k = ann(WIN, write("players.csv", "Name;K\nBerg, Ann;10\n"))
    assert (only_k.rating, only_k.k, only_k.k_assumed) == (1800, 10, False)
    facts = ann(WIN, write("players.csv", "name,Rtg,born,games,peak\nAnn Berg,1900,1990,12,1900\n"))
    assert (facts.rating, facts.k, facts.k_assumed) == (1900, 40, False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (fide_list(LISTED_ANN)[:-30], "truncated"),
        (combined_xml((101, "Berg, Ann", 1850, ""))[:-20], "truncated"),
        (combined_xml((101, "Berg & Ann", 1850, "")), "malformed"),
        (fide_list(), "no players"),
        (fide_list(LISTED_ANN) + "x" * 20_000, "size limit"),
        ("name,id\nAnn,7\nBob,7\n", "on two players"),
        ("", "empty"),
    ],
)
def test_refusals(write, content, cause):
    with pytest.raises(InputError, match=cause):
        ann(WIN, write("list", content))


def test_a_truncated_archive(tmp_path, write):
    with zipfile.ZipFile(tmp_path / "list.zip", "w") as archive:
        archive.writestr("list.txt", fide_list(LISTED_ANN))
    assert ann(WIN, tmp_path / "list.zip").k == 40
    with pytest.raises(InputError, match="truncated"):
        ann(WIN, write("cut.zip", (tmp_path / "list.zip").read_bytes()[:-40]))


def test_without_the_rapid_list_a_standard_rating_is_only_assumed_to_count(write):
    rapid = event((Player("Ann Berg", None, 101), BOB, 1), control="15+10")
    result = ann(rapid, write("standard.txt", fide_list(LISTED_ANN)))
    assert (result.rating, result.rating_assumed) == (1810, True)


def test_fides_columns_outrank_a_clubs(write):
    table = "ID,Name,First name,Rating,FIDE ID,FIDE rating\n1,Berg,Ann,1500,101,1900\n"
    [listed] = arpad.read_list(write("players.csv", table)).entries
    assert listed.player == Player("Berg, Ann", 1900, 101)


def test_a_list_is_searched_for_the_opponents_of_earlier_months(write, monkeypatch):
    monkeypatch.setattr(list_lookup, "WHOLE_LIST", 1)
    new = Player("New", None, 103)
    events = event((new, ANN, 1), start="2026-01-10"), event((new, BOB, 1), name="Cup")
    january = write("list.txt", fide_list(LISTED_ANN, LISTED_BOB, month="JAN26"))
    assert arpad.rate(events, month="2026-03", rating_list=january).player("New").games == 2


@pytest.mark.parametrize(("month", "k"), [("JAN26", 10), ("MAY26", 20)])
def test_k_10_carries_over_from_an_earlier_list_only(write, month, k):
    """8.3.3: it stays 10 though the rating drops under 2400. A later list proves nothing."""
    listed = write("standard.txt", fide_list((100011, "Ann", 2405, 10, 1990), month=month))
    tournament = event((Player("Ann", 2390, 100011), Player("Bob", 2390), 1))
    assert arpad.rate(tournament, rating_list=listed).player("Ann").k == k


def test_a_womens_title_makes_a_woman(write):
    members = write("list.csv", "name,rating,title\nAnn,2200,WIM\nBob,2300,FM\n")
    assert [each.name for each in arpad.top(members, women=True).players] == ["Ann"]
