"""What a file says about whether and how a game counts, in every command."""

from decimal import Decimal

import polars as pl
import pytest

import arpad
from arpad import InputError, Status
from tests.builders import pgn_game

RATINGS = {"WhiteElo": 1800, "BlackElo": 2000}
PLAIN = pgn_game("Cy", "Di", **RATINGS)
CHESS_960 = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1"
FIRST = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def pgn(result="1-0", moves="1. e4 e5", **tags):
    return pgn_game("Ann", "Bob", result, moves, **RATINGS, **tags) + PLAIN


def table(label, cell, other="", result="1-0"):
    return (
        f"date,white,black,result,white_rating,black_rating,{label}\n"
        f"2026-03-07,Ann,Bob,{result},1800,2000,{cell}\n2026-03-07,Cy,Di,1-0,1800,2000,{other}\n"
    )


def status(path):
    games = (game for event in arpad.read(path) for game in event.games)
    return next(game.status for game in games if game.white.name == "Ann")


def pools(path, **options):
    return arpad.replay(path, **options).players.filter(name="Ann")["pool"].to_list()


def said(result):
    return " ".join(result.notes)


MARKED = [
    (pgn(Event="Casual Blitz game"), Status.CASUAL, []),
    (pgn(Event="FICS unrated blitz game"), Status.CASUAL, []),
    (pgn(Rated="false"), Status.CASUAL, []),
    (table("rated", "no"), Status.CASUAL, []),
    (table("Rated", "FALSE", "TRUE"), Status.CASUAL, []),
    (table("casual", "x"), Status.CASUAL, []),
    (table("mode", "casual", "rated"), Status.CASUAL, []),
    (table("type", "Unrated", "standard"), Status.CASUAL, []),
    (table("forfeit", "yes", "no"), Status.FORFEIT, []),
    (table("status", "walkover", "played"), Status.FORFEIT, []),
    (table("status", "noStart", "mate"), Status.NO_MOVES, []),
    (pgn(moves="1. e4 { Black did not move. }", Termination="Abandoned"), Status.NO_MOVES, []),
    (pgn("0-1", "", Termination="Abandoned"), Status.NO_MOVES, []),
    (pgn(moves="1. e4", Termination="Ann won - game abandoned"), Status.NO_MOVES, []),
    (pgn("0-0", ""), Status.FORFEIT, []),
    (table("board", 1, result="0-0"), Status.FORFEIT, []),
    (table("rules", "bughouse", "chess"), Status.VARIANT, ["bughouse"]),
    (pgn(FEN=CHESS_960), Status.VARIANT, ["chess960"]),
    (table("initial_setup", CHESS_960, FIRST), Status.VARIANT, ["chess960"]),
    (pgn(FEN=FIRST.replace("RNB", "R1B")), Status.SET_UP, ["fromposition"]),
    (pgn(Variant="From Position"), Status.SET_UP, ["fromposition"]),
]
UNMARKED = [
    pgn(FEN=FIRST),
    pgn(Event="Casual Chess Cafe Open"),
    pgn(Event="Unrated section"),
    pgn(Termination="Abandoned"),
    pgn(Termination="Ann won - game abandoned"),
    table("termination", "Ann won - game abandoned"),
    table("rated", "", "no"),
    table("variant", "n/a"),
]


@pytest.mark.parametrize(
    ("content", "expected", "pool"),
    [*MARKED, *((each, Status.PLAYED, ["standard"]) for each in UNMARKED)],
    ids=range(len(MARKED) + len(UNMARKED)),
)
def test_only_unmarked_games_count(write, content, expected, pool):
    path = write("games", content)
    book = arpad.Book.create(path.with_name("book"), month="2026-03")
    book.add(path)
    in_book = sum(each.games for each in book.live().players if each.name == "Ann")
    counts = int(expected is Status.PLAYED)
    assert (status(path), pools(path)) == (expected, pool)
    assert (arpad.rate(path).player("Ann").games, in_book) == (counts, counts)


def test_rate_says_why_a_casual_game_is_left_out(write, run):
    assert "casual or unrated" in " ".join(
        run("rate", write("a", table("rated", 0))).stderr.split()
    )


def test_casual_games_do_not_decide_a_match(write):
    rows = (f"Ann,Bob,1-0,1800,1800,{rated}\n" for rated in ("no", "no", "yes", "yes"))
    path = write("a.csv", "white,black,result,white_rating,black_rating,rated\n" + "".join(rows))
    assert arpad.rate(path, match_games=2).player("Ann").games == 2


def test_lichess_rates_a_no_show_but_no_casual_game(write):
    no_show = write("a.pgn", pgn(moves="1. e4", Termination="Abandoned"))
    assert arpad.replay(no_show).left_out == {"a player never moved": 1}
    assert arpad.replay(no_show, system="lichess").games == 2
    assert arpad.replay(write("b.pgn", pgn(Event="Casual game")), system="lichess").games == 1


@pytest.mark.parametrize("command", [arpad.rate, arpad.replay])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table("forfeit", "nein"), "line 2: 'nein' does not say whether the game is a forfeit"),
        (table("forfeit", "no", "F"), "line 3: 'F' does not say"),
        (table("rated", "perhaps"), "line 2: 'perhaps' does not say whether the game is rated"),
        (table("rated", "x"), "line 3: other games are marked as rated"),
        (table("type", "blitz", "blizt"), "line 3: 'blizt' is not a rating type"),
        (table("white_id", "#N/A"), "line 2: .*#N/A"),
        (pgn(Rated="perhaps"), "'perhaps' does not say"),
    ],
    ids=range(7),
)
def test_a_word_that_is_not_understood_is_refused(write, command, content, cause):
    with pytest.raises(InputError, match=cause):
        command(write("games", content))


def test_a_spreadsheets_error_is_refused_in_a_frame():
    frame = pl.DataFrame({"white": "A", "black": "B", "result": 1, "white_id": ["7", "#N/A"]})
    with pytest.raises(InputError, match="line 3: the white id is the error #N/A"):
        arpad.replay(frame)


def test_an_unknown_sex_is_refused(write):
    with pytest.raises(InputError, match="'Mujer' is an unknown sex"):
        arpad.rate(write("games.csv", table("white_sex", "Mujer")))


@pytest.mark.parametrize("command", [arpad.rate, arpad.replay])
@pytest.mark.parametrize(
    ("label", "cell", "named"),
    [
        ("white_age", 12, "white_age"),
        ("white_rapid", 1700, "white_rapid"),
        ("Gewertet", "nein", "Gewertet"),
        ("rating", 1700, "not used: rating"),
        ("white_elo", 1700, "not used: white_elo"),
        ("score", 1, "not used: score"),
        ("type", "Friendly", "'Friendly'"),
        ("time", "5+0", "'5+0'"),
        ("round", "Final", "'Final'"),
        ("Notes", "Won by default", "'Won by default' on line 2"),
        ("status", "postponed", "'postponed'"),
    ],
)
def test_what_is_not_used_is_named(write, command, label, cell, named):
    assert named in said(command(write("games.csv", table(label, cell))))


def test_a_frames_unused_columns_are_named_unless_they_are_harmless():
    frame = pl.DataFrame({"white": "A", "black": "B", "result": 1, "Board": 1, "Section": "U12"})
    assert "These columns were not used: Section " in said(arpad.replay(frame))


def test_one_column_of_k_holds_for_both_and_rd_is_the_round(write):
    period = arpad.rate(write("games.csv", table("K,Rd", "40,3", "10,3")))
    changes = [period.player(name).change for name in ("Ann", "Bob", "Cy")]
    assert changes == [Decimal("30.4"), Decimal("-30.4"), Decimal("7.6")]
    assert {game.round for game in period.events[0].tournament.games} == {3}


def test_a_competition_is_an_event(write):
    path = write("games.csv", table("Competition", "Rapid night", "Championship"))
    found = {(event.name, event.type) for event in arpad.rate(path).events}
    assert found == {("Rapid night", "rapid"), ("Championship", "standard")}
    assert pools(path) == ["rapid"]


def test_blitz_with_unequal_clocks_is_not_rated(write):
    path = write("a.pgn", pgn(Event="Quay", WhiteTimeControl="300+2", BlackTimeControl="180+2"))
    period = arpad.rate(path)
    assert (period.player("Ann").type, period.player("Ann").games) == ("blitz", 0)
    assert period.left_out[0].why.reason == "unequal clocks"
    assert pools(path) == ["unequal clocks"]


def test_one_clock_given_for_each_side_is_equal(write):
    path = write("a.pgn", pgn(WhiteTimeControl="180+2", BlackTimeControl="180+2"))
    assert (arpad.rate(path).player("Ann").games, pools(path)) == (1, ["blitz"])


@pytest.mark.parametrize(
    ("clock", "seconds"), [("10+0.1", 16), ("8.0+0.08", 13), ("60+0.6", 96), ("0.5/move", 30)]
)
def test_an_engines_clock_is_in_seconds(write, clock, seconds):
    path = write("a.pgn", pgn(TimeControl=clock))
    assert (arpad.read(path)[0].time_control.seconds, pools(path)) == (seconds, ["blitz"])


def test_an_engines_rating_points_to_fit(write, run):
    path = write("a.pgn", pgn_game("Kestrel 9", "Osprey 4", WhiteElo=3589))
    assert "`arpad fit`" in " ".join(run("rate", path).stderr.split())
    assert arpad.replay(path).games == 1


OWN_SCORES = [
    (pgn("1/2-0"), 0.5, 0),
    (pgn("0-1/2"), 0, 0.5),
    (pgn("0-0"), 0, 0),
    (pgn("1/2-0").replace("e5 1/2-0", "e5 1/2-1/2"), 0.5, 0),
    (PLAIN + pgn_game("Ann", "Bob", "0-1/2", **RATINGS).replace('[Result "0-1/2"]\n', ""), 0, 0.5),
    (table("board", 1, result="½-0"), 0.5, 0),
    (table("board", 1, result="0 - 0.5"), 0, 0.5),
]


@pytest.mark.parametrize(("content", "white", "black"), OWN_SCORES, ids=range(len(OWN_SCORES)))
def test_each_side_is_rated_on_its_own_score(write, content, white, black):
    path = write("games", content)
    members = write("members.csv", "name,rating,k\nAnn,1800,20\nBob,2000,20\n")
    # Table 8.1.2 expects 0.24 of a player who is 200 points lower.
    changes = [20 * (white - 0.24), 20 * (black - 0.76)]
    period, by_fide = arpad.rate(path), arpad.replay(path, system="fide", rating_list=members)
    assert [float(period.player(n).change) for n in ("Ann", "Bob")] == pytest.approx(changes)
    ratings = dict(by_fide.players.select("name", "rating").rows())
    assert [ratings["Ann"] - 1800, ratings["Bob"] - 2000] == list(map(round, changes))
    by_elo = dict(arpad.replay(path).players.select("name", "rating").rows())
    assert (by_elo["Ann"], by_elo["Bob"]) == (1490 + 20 * white, 1490 + 20 * black)
    assert all("its own score" in said(each) for each in (period, by_fide, arpad.norms(path)))


@pytest.mark.parametrize("period", ["game", "month"])
def test_glicko_rates_each_side_on_its_own_score(write, period):
    def ratings(result):
        found = arpad.replay(write("a.pgn", pgn(result)), system="glicko2", period=period)
        return dict(found.players.select("name", "rating").rows())

    odd = ratings("1/2-0")
    assert (odd["Ann"], odd["Bob"]) == (ratings("1/2-1/2")["Ann"], ratings("1-0")["Bob"])


@pytest.mark.parametrize("command", [arpad.rate, arpad.norms, arpad.replay])
@pytest.mark.parametrize(
    ("name", "round", "noted"),
    [
        ("Ashby, Anniko", 2, True),
        ("Ashby, A", 2, True),
        ("Ashby, Anniko", 1, False),
        ("Ashby, Erika", 2, False),
    ],
)
def test_a_mistyped_name_is_a_second_player_with_a_note(write, command, name, round, noted):
    text = pgn_game("Ashby, Annika", "Bay", Round=1, **RATINGS)
    found = command(write("a.pgn", text + pgn_game(name, "Cole", Round=round, **RATINGS)))
    assert (f"may be one: 'Ashby, Annika' and '{name}'" in said(found)) == noted


@pytest.mark.parametrize("command", [arpad.rate, arpad.norms, arpad.read])
def test_a_frame_is_plainly_no_report(command):
    frame = pl.DataFrame({"white": ["A"], "black": ["B"], "result": [1]})
    for given in (frame, frame.to_pandas()):
        with pytest.raises(InputError, match="a DataFrame is not a report"):
            command(given)


def counted(*paths):
    """Ann's games in `rate`, and in `replay`'s pool of standard games."""
    rated = sum(each.games for each in arpad.rate(*paths).players if each.name == "Ann")
    return rated, arpad.replay(*paths).players.filter(name="Ann", pool="standard")["games"].sum()


@pytest.mark.parametrize(
    ("text", "games"),
    [
        (pgn(Termination="Byers77 won by checkmate"), 1),
        (pgn(Termination="default won on time"), 1),
        (pgn(Termination="Tim Timer won by default"), 0),
        (pgn(Rated="FIDE"), 1),
        (table("Rules", "FIDE Laws"), 1),
        (table("Status", "Unrated", "Rated"), 0),
        (table("Status", '"Played, not rated"'), 0),
        (table("Status", "w/o"), 0),
        (table("status,moves", "abandoned,1. e4 e5 2. Nf3", "mate,1. d4 d5"), 1),
        (table("status,moves", "abandoned,1. e4", "mate,1. d4 d5"), 0),
    ],
)
def test_words_near_a_mark_are_not_taken_for_it_nor_missed(write, text, games):
    assert counted(write("games.txt", text)) == (games, games)


def test_a_forfeit_in_doubt_is_refused(write):
    with pytest.raises(InputError, match="does not say whether"):
        arpad.read(write("games.csv", table("forfeit", "?")))


def twice(label, one, other, names=("Bob", "Bob")):
    rows = (f"Cup,1,Ann,{n},1-0,1800,1800,{c}\n" for n, c in zip(names, (one, other), strict=True))
    return f"event,round,white,black,result,white_rating,black_rating,{label}\n" + "".join(rows)


@pytest.mark.parametrize(
    ("text", "games"),
    [
        (twice("Season", 2024, 2025), 2),
        (twice("Season", 2025, 2025), 1),
        (twice("site", "Oslo", "Bergen"), 2),
        (twice("board", 1, 1, names=("Müller", "MULLER")), 1),
    ],
)
def test_a_copy_may_be_spelt_otherwise_but_differs_in_nothing_else(write, text, games):
    assert counted(write("games.csv", text)) == (games, games)


def test_two_exports_of_one_round_may_number_their_rows_differently(write):
    files = (write(f"{n}.csv", twice("id", n, n + 1, names=("Bob", "Cy"))) for n in (1, 11))
    assert arpad.rate(*files).player("Ann").games == 2
