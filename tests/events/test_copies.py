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
    with pytest.raises(arpad.InputError, match="month="):
        arpad.rate(files)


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
