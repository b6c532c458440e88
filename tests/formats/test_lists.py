"""What the columns of a rating list mean."""

import polars as pl
import pytest

import arpad
from arpad import InputError, Player
from tests.builders import event, fide_list
from tests.formats.workbooks import xlsx

GAME = event((Player("Ann Ash"), Player("Bob Bay"), 1))


@pytest.mark.parametrize(
    "titles",
    ["IA" + " " * 17, "SI,FI,LSI,NA,DIAFM ", "SI,FI,LSI,SLI,NAAFM ", "LSI,FI,SI,SLI,NA,DI,IO    "],
)
def test_arbiters_titles_may_overflow_their_column(write, titles):
    header, line = fide_list((1, "Ash, Ann", 2000, 20, 1960)).splitlines()
    line = line[:94] + titles + line[113:].replace("0   20", "9   20").rstrip() + "  wi"
    [listed] = arpad.read_list(write("list.txt", f"{header}\n{line}\n")).entries
    player = listed.player
    assert (player.rating, listed.games, player.k, player.born) == (2000, 9, 20, 1960)
    assert not listed.active


@pytest.mark.parametrize(
    ("header", "k"),
    [
        ("Rank,Name,Country,Rating,Games,B-Year", 20),
        ("Rank,Name,Country,Rating,Games,birth_year", 20),
        ("No,Name,Fed,Rating,Gms,Born", 20),
        ("No,Name,Fed,Rating,Games,Born", 40),
        ("Rank,Name,Country,Rating,total_games,B-Year", 40),
    ],
)
def test_the_games_of_fides_top_list_are_no_career(write, header, k):
    path = write("list.csv", f"{header}\n1,Bob Bay,NOR,2000,4,1980\n2,Ann Ash,NOR,1800,0,1975\n")
    assert arpad.rate(GAME, rating_list=path).player("Ann").k == k
    ranking = arpad.top(path, type="standard")
    assert (ranking.players[0].games, len(ranking.notes)) == ((4, 1) if k == 20 else (0, 0))


def test_juniors_of_a_top_list(write):
    rows = (
        "Rank\tName\tCountry\tRating\tB-Year\n1\t Bay\tNOR\t2000\t1980\n2\t Ash\tNOR\t1800\t2012\n"
    )
    juniors = arpad.top(write("list.txt", rows), juniors=True, month="2026-03").players
    assert [entry.name for entry in juniors] == ["Ash"]


@pytest.mark.parametrize(
    ("header", "row", "name"),
    [
        ("Name,Surname", "Anna,Berg", "Anna Berg"),
        ("Name,Surname", "Anna Berg,Berg", "Anna Berg"),
        ("Name,Surname", "Bergit,Berg", "Bergit Berg"),
        ("Name,Surname", ",Berg", "Berg"),
        ("Name,First name", "Johnson,John", "Johnson, John"),
        ("Name,First name", "John Doe,John", "John Doe"),
        ("Surname,First name", "Berg,Anna", "Berg, Anna"),
    ],
)
def test_a_name_in_two_columns(write, header, row, name):
    assert arpad.read_list(write("list.csv", f"{header}\n{row}\n")).entries[0].player.name == name


def test_an_age_is_counted_in_the_lists_month(write):
    path = write("list.csv", "Name,Rating,Age,Born\nEva,1620,14,\nAnn,1800,41,1984\nBo,1500,,\n")
    members = arpad.read_list(path, month="2024-03")
    assert [listed.player.born for listed in members.entries] == [2010, 1984, None]
    assert "Ages are assumed to be those of 2024-03" in members.notes[0]


@pytest.mark.parametrize(("born", "k"), [(None, 40), (2008, 40), (2007, 20)])
def test_a_reports_birth_year_settles_a_listed_age(write, born, k):
    path = write("list.csv", "Name,Rating,Age\nEva,1620,18\n")
    game = event((Player("Eva", born=born), Player("Bo", 1620), 1))
    eva = arpad.rate(game, rating_list=path, list_month="2026-03").player("Eva")
    assert (eva.rating, eva.k) == (1620, k)


def test_countries_are_shown_whole(write, run):
    path = write("list.csv", "name,elo,fed\nA,2100,United States\nB,2000,United Arab Emirates\n")
    shown = run("top", path).stdout
    assert ("UNITED STATES" in shown, "UNITED ARAB EMIRATES" in shown) == (True, True)


@pytest.mark.parametrize("other", ["", ",blitz"])
def test_a_lone_k_goes_with_the_ratings_that_there_are(write, tmp_path, other):
    path = write("list.csv", f"name,rapid,k{other}\nAnn Ash,1410,40\nBob Bay,1500,20\n")
    game = event((Player("Ann Ash"), Player("Bob Bay"), 0), control="15+10")
    assert str(arpad.rate(game, rating_list=path).player("Ann").change) == "-15.20"
    book = arpad.Book.create(tmp_path / "book", path, month="2026-03")
    assert [entry.k for entry in book.list(type="rapid").players] == [20, 40]


def test_a_rapid_k_is_not_used_for_standard_games(write):
    game = event((Player("Ann", 1800), Player("Bob", 1800), 1))
    path = write("list.csv", "name,rapid,k\nAnn,1410,40\n")
    assert arpad.rate(game, rating_list=path).player("Ann").k == 20


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,age\nAnn,1990\n", "'1990' is an impossible age"),
        ("name,active\nAnn,nein\n", "'nein' does not say whether the player is active"),
        ("name,gms\nAnn,few\n", "'few' is an impossible number of games"),
        (fide_list((1, "Ann", 1800, 20, 1990)).replace("0   20", "x   20"), "number of games"),
    ],
)
def test_a_cell_that_is_not_understood_is_not_blank(write, content, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        arpad.read_list(write("list", content))


def test_a_second_sheet_of_players_is_not_dropped_in_silence(write):
    book = xlsx(Adults=[["name", "rating"], ["Ann", 1800]], Juniors=[["name"], ["Bo"]])
    [note] = arpad.read_list(write("list.xlsx", book)).notes
    assert "list.xlsx [Adults] is used" in note


def test_a_copy_of_fides_combined_list_keeps_each_k_and_the_flag(write):
    rows = "Name,SRtng,SK,BRtng,BK,Flag\nAnn,1800,20,1700,40,wi\nBo,1800,10,,,Finland\n"
    ann, bo = arpad.read_list(write("list.csv", rows)).entries
    assert [standing.k for standing in ann.standings.values()] == [20, 40]
    assert (ann.active, bo.active) == (False, True)


def test_a_womens_title_makes_a_woman(write):
    path = write("list.csv", "name,rating,title\nAnn,2200,WIM\nBo,2400,IM\n")
    assert [entry.name for entry in arpad.top(path, women=True).players] == ["Ann"]


@pytest.mark.parametrize("call", [arpad.top, lambda frame: arpad.rate(GAME, rating_list=frame)])
def test_a_frame_is_no_file(call):
    with pytest.raises(InputError, match="a DataFrame is not a file"):
        call(pl.DataFrame({"name": ["Ann"], "rating": [1800]}))
