import pytest

import arpad
from tests.builders import HARBOUR, figures, pgn_game

HEADER = "event,date,round,white,black,result,white_rating,black_rating\n"
ROUNDS = [
    f"Open,2026-{day},{n},New,P{n},{result},,1800\n"
    for n, (day, result) in enumerate(
        [("02-27", 0), ("02-28", 1), ("03-01", 1), ("03-02", 0), ("03-03", 0.5)], 1
    )
]


def test_a_file_for_each_round_is_one_event(write):
    files = [write(f"r{n}.csv", HEADER + row) for n, row in enumerate(ROUNDS)]
    whole = write("all.csv", HEADER + "".join(ROUNDS))
    for reports in (files, [*files[:3], whole], [whole, files[3]]):
        period = arpad.rate(reports)
        new = period.player("New")
        assert (len(period.events), new.games, new.new_rating) == (1, 5, 1800)


def test_monthly_events_of_one_name_are_not_joined(write):
    files = [write(f"{m}.csv", f"{HEADER}Club,2026-0{m}-10,1,A,B,1-0,1800,1800\n") for m in (1, 2)]
    assert [str(event.start) for event in arpad.rate(files).events] == ["2026-01-10", "2026-02-10"]


def test_one_event_in_two_formats_counts_once(write):
    games = (
        pgn_game(
            game.white.name,
            game.black.name,
            {100: "1-0", 50: "1/2-1/2", 0: "0-1"}[game.score],
            Event="Harbour 2026",
            Date="2026.03.06",
            Round=f"{game.round}.1",
            WhiteElo=game.white.rating or "",
            BlackElo=game.black.rating or "",
        )
        for game in arpad.read(HARBOUR)[0].played
    )
    both = arpad.rate(HARBOUR, write("a.pgn", "".join(games)))
    assert figures(both) == figures(arpad.rate(HARBOUR))


def test_an_equal_game_in_a_different_week_counts(write):
    table = "white,black,result,white_rating,black_rating\nA,B,1-0,1800,1800\nC,D,{},1800,1800\n"
    weeks = write("1.csv", table.format("1-0")), write("2.csv", table.format("0-1"))
    assert arpad.rate(*weeks).player("A").games == 2


def rows(label, *cells):
    """The same pairing and result once for each cell."""
    lines = (f"2026-03-07,Ann,Bob,1-0,1800,1800,{cell}\n" for cell in cells)
    return [f"date,white,black,result,white_rating,black_rating,{label}\n{line}" for line in lines]


def game(moves="1. e4 e5", **tags):
    return pgn_game("Ann", "Bob", moves=moves, WhiteElo=1800, BlackElo=1800, **tags)


LICHESS = {"Site": "https://lichess.org/abcd1234", "UTCTime": "00:00:00"}
COPIES = {
    "a round": rows("round", 2, 2),
    "a time stamp": rows("time", "19:05:11", "19:05:11"),
    "a Unix time": rows("end_time", 1772900001, 1772900001),
    "an id": rows("id", "abcd1234", "abcd1234"),
    "tags and moves": [game(), game("1.e4 {best} (1. d4 (1. c4) d5) 1... e5! $1")],
    "a round without moves": [game("", Round=1), game("", Round=1, Annotator="Cy")],
    "an address": [game(**LICHESS), game("1. e4 { [%clk 0:03:00] } 1... e5", **LICHESS, ECO="C20")],
}
TWO_GAMES = {
    "moves": [game(Round=1), game("1. d4 d5", Round=1)],
    "moves, at one address": [game(**LICHESS), game("1. e4 c5", **LICHESS)],
    "time stamps": [game(Round=1, GameEndTime=f"2026-03-07T10:00:0{n}") for n in (1, 2)],
    "addresses": [game(Site=f"https://lichess.org/abcd123{n}") for n in (1, 2)],
    "times": rows("round,time", "1,19:00", "1,19:30"),
    "numbers": rows("round,game", "1,1", "1,3"),
    "a column of moves": rows("round,moves", "1,e4 e5", "1,d4 d5"),
    "results": [game(Round=1), game(Round=1).replace("1-0", "0-1")],
}
REMATCHES = {
    "bare rows": rows("board", 1, 1),
    "one evening": rows("time", "19:00", "19:00"),
    "midnight": rows("time", "00:00:00", "00:00:00"),
    "no moves": [game(""), game("")],
}


def found(write, texts, apart):
    """How many games `rate` and `replay` each count, and their notes."""
    first, second = texts
    if not apart:
        texts = [first + (second if first.startswith("[") else second.partition("\n")[2])]
    paths = [write(f"{n}.txt", text) for n, text in enumerate(texts)]
    period, replay = arpad.rate(paths), arpad.replay(paths)
    games = sum(result.games for result in period.results_of("Ann"))
    return [(games, " ".join(period.notes)), (replay.games, " ".join(replay.notes))]


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize("case", COPIES)
def test_a_copy_counts_once(write, case, apart):
    for games, notes in found(write, COPIES[case], apart):
        assert (games, "cop" in notes or "counted once" in notes) == (1, True)


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize("case", TWO_GAMES)
def test_games_that_differ_are_never_copies(write, case, apart):
    assert [games for games, _ in found(write, TWO_GAMES[case], apart)] == [2, 2]


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize("case", REMATCHES)
def test_what_may_be_a_rematch_counts_with_a_note(write, case, apart):
    for games, notes in found(write, REMATCHES[case], apart):
        assert (games, "not rematches" in notes) == (2, True)


@pytest.mark.parametrize("texts", [rows("round", 3.1, 3.3), [game(Board=1), game(Board=2)]])
def test_games_that_the_file_numbers_apart_are_no_copies(write, texts):
    assert [games for games, _ in found(write, texts, apart=False)] == [2, 2]


def test_two_numbered_rows_of_one_round_count_with_a_note(write):
    for games, notes in found(write, rows("round,id", "1,7", "1,8"), apart=False):
        assert (games, "not rematches" in notes) == (2, True)


def test_a_bare_round_number_says_nothing_about_another_file(write):
    table = "round,white,black,result,white_rating,black_rating\n1,Ann,Bob,1-0,1800,1800\n"
    assert [games for games, _ in found(write, [table, table], apart=True)] == [2, 2]


def test_files_that_share_whole_days_count_them_once(write):
    days = [f"Cup,2026-03-0{day},,New,P{day},1,,1800\n" for day in range(1, 7)]
    files = write("a.csv", HEADER + "".join(days[:4])), write("b.csv", HEADER + "".join(days[2:]))
    assert arpad.rate(files).player("New").games == 6


def test_engines_may_repeat_a_game(shared):
    path = shared / "games/engines/sf16-cutechess.pgn"
    assert sum(len(event.games) for event in arpad.read(path)) == arpad.replay(path).games == 640
