"""The model keeps what a report says: byes' points, ids, dates, the header and the format."""

import datetime as dt
from itertools import combinations

import pytest

import arpad
from arpad import Game, PairingSystem, Player, Score, Status, Tournament
from arpad.events.pairing import described, format_of
from arpad.rating import list_lookup
from tests.builders import event, fide_list, trf, trf_line

PAIRS = [trf_line(n, f"P{n}", 1800, f"{(n + 1) % 4 + 1} {'wb'[n > 2]} =") for n in range(1, 5)]


@pytest.mark.parametrize(
    ("content", "scores"),
    [
        (trf(trf_line(1, "A", 1800, *(f"0000 - {code}" for code in "UFHZ"))), [100, 100, 50, 0]),
        ("no,name,1.Rd,2.Rd,3.Rd,4.Rd\n1,A,2w1,-1,-½,-0\n2,B,1b0,,,\n", [100, 50, 0]),
        ("white,black,result\nA,BYE,1-0\nBYE,A,0-1\nA,BYE,1/2-1/2\nA,,bye\n", [100, 100, 50, None]),
    ],
    ids=["trf", "cross-table", "table"],
)
def test_byes_keep_their_points(write, content, scores):
    [tournament] = arpad.read(write("report", content))
    assert [game.score for game in tournament.games if game.status is Status.BYE] == scores


def test_each_side_is_rated_on_its_own_score(tmp_path):
    """Between equals, half a point changes nothing and a zero costs K/2."""
    ann, bob = Player("Ann", 1800, k=20), Player("Bob", 1800, k=20)
    games = (Game(ann, bob, Score.DRAW, black_score=Score.LOSS),)
    tournament = Tournament("Open", (ann, bob), games, dt.date(2026, 3, 7))
    assert {r.name: r.new_rating for r in arpad.rate(tournament).players} == {
        "Ann": 1800,
        "Bob": 1790,
    }
    (book := arpad.Book.create(tmp_path / "book", month="2026-03")).add(tournament)
    assert {each.name: each.rating for each in book.live().players} == {"Ann": 1800, "Bob": 1790}


def test_the_header_is_kept_in_order(write):
    records = [
        "112 Deputy One",
        "112 Deputy Two",
        f"132{'':88}26/03/07",
        f"013 {'Quay':32}   1    2",
    ]
    [tournament] = arpad.read(write("a.trf", trf(*records, *PAIRS)))
    written = [f"{code} {text}" for code, text in tournament.header]
    assert written == ["012 Test Open", "042 2026/03/07", *records]
    assert tournament.teams == (("Quay", (1, 2)),)
    assert tournament.day_of(tournament.games[0]) == dt.date(2026, 3, 7)


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([], "Swiss"),
        (["192 FIDE_DUTCH_2025"], "Swiss"),
        (["092 Individual: Round robin"], "Round robin"),
        (["192 BERGER_DOUBLEROUNDROBIN"], "Double round robin"),
        (["192 BERGER_ROUNDROBIN_G4", "092 Swiss"], "4-fold round robin"),
        (["192 BERGER_TEAM_ROUNDROBIN"], "Team round robin"),
        (["192 FIDE_TEAM_BAKU"], "Team Swiss"),
        (["192 FIDE_SCHEVENINGEN"], "Scheveningen"),
        (["192 CUSTOM_KNOCKOUT"], "Knockout"),
        ([f"013 {'North':32}   1    2", f"013 {'South':32}   3    4"], "Team Swiss"),
        ([f"013 {'A prize':32}   1    3", f"013 {'Others':32}   2    4"], "Swiss"),
    ],
)
def test_the_format(write, records, expected):
    [tournament] = arpad.read(write("a.trf", trf(*records, *PAIRS)))
    found = format_of(tournament)
    assert (described(found), found.assumed) == (expected, not records or records[0][:3] == "013")


def test_the_games_can_prove_a_round_robin():
    games = [(one, other, 1) for one, other in combinations(map(Player, "ABC"), 2)]
    assert format_of(event(*games, *games))[:2] == (PairingSystem.ROUND_ROBIN, 2)
    assert format_of(event(*games), "swiss")[:2] == (PairingSystem.SWISS, 0)


@pytest.mark.parametrize(
    ("label", "rating", "fide_id"), [("id", 1800, None), ("fide_id", None, 17)]
)
def test_only_fides_id_is_missed_on_fides_list(write, monkeypatch, label, rating, fide_id):
    monkeypatch.setattr(list_lookup, "WHOLE_LIST", 1)
    header = f"date,white,black,result,white_rating,black_rating,white_{label},black_{label}"
    games = write("games.csv", f"{header}\n2026-03-07,Ann,Bob,1-0,1800,1900,17,18\n")
    listed = write("standard.txt", fide_list((100011, "Cy", 2000, 20, 1990)))
    ann = arpad.rate(games, rating_list=listed).player("Ann")
    assert (ann.rating, ann.id, ann.fide_id) == (rating, 17, fide_id)


def test_a_player_with_a_clubs_id_is_found_on_fides_list_by_name(write, tmp_path):
    header = "date,white,black,result,white_id,black_id"
    games = write("games.csv", f"{header}\n2026-03-07,Ann Ash,Bob Bay,1-0,17,18\n")
    rows = (100011, "Ash, Ann", 1800, 20, 1990), (100012, "Bay, Bob", 2000, 20, 1990)
    listed = write("standard.txt", fide_list(*rows))
    ann = arpad.rate(games, rating_list=listed).player("Ann")
    assert (ann.new_rating, ann.fide_id, ann.rating_assumed) == (1815, 100011, True)
    book = arpad.Book.create(tmp_path / "book", listed)
    book.add(games)
    assert [each.rating for each in book.live().players] == [1985, 1815]
    replayed = arpad.replay(games, rating_list=listed, system="fide").players
    assert replayed["rating"].to_list() == [1985, 1815]
