"""Tables of games as people keep them."""

import io
import random
from collections import Counter
from itertools import pairwise

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import arpad
from arpad import InputError, Status
from arpad.formats import archives
from arpad.formats.stream import tables
from tests.formats.layouts import LAYOUTS, Played, as_csv
from tests.formats.workbooks import xlsx

NAMES = "Ann Ash", "Bob Bay", "Cy Cole", "Di Dunn", "Eva Falk"


def random_games(seed, size=40):
    draw = random.Random(seed)
    days = sorted(f"2026-03-{draw.randint(1, 28):02}" for _ in range(size))
    # A pair meets once a day, since two rows of a log could otherwise be one game or two.
    meetings = {(day, frozenset(pair := draw.sample(NAMES, 2))): pair for day in days}
    return [
        Played(day, *pair, draw.randrange(3), draw.random() < 0.5)
        for (day, _), pair in meetings.items()
    ]


def natural(name):
    return " ".join(reversed(name.split(", ")))


def elo(games, advantage):
    ratings = dict.fromkeys(NAMES, 1500.0)
    for game in games:
        expected = 1 / (1 + 10 ** ((ratings[game.black] - ratings[game.white] - advantage) / 400))
        ratings[game.white] += 20 * (game.halves / 2 - expected)
        ratings[game.black] -= 20 * (game.halves / 2 - expected)
    return ratings


def replayed(source, **options):
    rows = arpad.replay(source, **options).players.select("name", "rating").rows()
    return {natural(name): rating for name, rating in rows}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", LAYOUTS)
def test_the_same_games_in_every_layout(write, name, seed):
    layout, games = LAYOUTS[name], random_games(seed)
    path = write("games.csv", layout.text(games))
    [event] = arpad.read(path)

    def account(day, white, black, halves):
        sides = [(white, halves), (black, 2 - halves)]
        return day, *(sides if layout.coloured else sorted(sides))

    assert Counter(
        account(str(g.date), natural(g.white.name), natural(g.black.name), g.score // 50)
        for g in event.games
    ) == Counter(account(*game[:4]) for game in games)
    assert {game.colours_known for game in event.games} == {layout.coloured}
    expected = pytest.approx(elo(games, 50 * layout.coloured))
    assert replayed(path, advantage=50) == expected
    assert replayed(pl.read_csv(path), advantage=50) == expected


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_long_file_is_rewritten_across_its_batches(write, monkeypatch, name):
    monkeypatch.setattr(archives, "HEAD_BYTES", 400)
    monkeypatch.setattr("arpad.bulk.input_files.HEAD_BYTES", 400)
    monkeypatch.setattr(tables, "CHUNK_BYTES", 150)
    monkeypatch.setattr(tables, "BATCH_GAMES", 7)
    layout, games = LAYOUTS[name], random_games(7)
    rows = layout.cells(games)
    once = [["", *row[1:]] if row[0] == above[0] else row for above, row in pairwise(rows)]
    path = write("games.csv", as_csv([rows[0], *once]))
    expected = pytest.approx(elo(games, 50 * layout.coloured))
    for source in (path, pl.read_csv(path, infer_schema=False)):
        assert replayed(source, advantage=50) == expected
        assert not any("undated" in note for note in arpad.replay(source).notes)


@pytest.mark.parametrize("system", ["elo", "glicko", "glicko2", "lichess"])
@pytest.mark.parametrize("header", ["Home,Away,Result", "Player,Opponent,Result"])
def test_without_colours_a_draw_between_equals_moves_nobody(write, system, header):
    path = write("games.csv", f"{header}\nAnn,Bob,draw\n")
    assert replayed(path, system=system, advantage=100) == {"Ann": 1500, "Bob": 1500}
    coloured = write("coloured.csv", "White,Black,Result\nAnn,Bob,draw\n")
    assert replayed(coloured, system=system, advantage=100)["Ann"] < 1500


def test_a_round_robins_grid_has_no_colours_either(write):
    path = write("grid.csv", "No,Name,1,2\n1,Ann,*,½\n2,Bob,½,*\n")
    assert replayed(path, advantage=100) == {"Ann": 1500, "Bob": 1500}


def test_fides_rules_take_games_without_colours(write):
    path = write("games.csv", "Date,Home,Away,Result\n2026-03-01,Ann,Bob,1-0\n")
    members = write("members.csv", "name,rating,k\nAnn,1800,20\nBob,1800,20\n")
    found = arpad.replay(path, system="fide", rating_list=members)
    assert (found.players["rating"].to_list(), found.notes) == ([1810, 1790], ())


def games_in(path, **options):
    return [
        (g.white.name, g.black.name, g.score and g.score / 100, g.status.name.lower())
        for event in arpad.read(path, **options)
        for g in event.games
    ]


def notes_on(path, **options):
    return " ".join(note for event in arpad.read(path, **options) for note in event.notes)


def table(write, text):
    return write("games.csv", text.replace("|", "\n") + "\n")


@pytest.mark.parametrize(
    ("words", "score", "status"),
    [
        ("Ann Ash", 1, "played"),
        ("Ash, Ann", 1, "played"),
        ("bob won", 0, "played"),
        ("Win for Bay", 0, "played"),
        ("Won by Bob Bay", 0, "played"),
        ("Ann lost on time", 0, "played"),
        ("Bob resigned", 1, "played"),
        ("Bob beat Ann", 0, "played"),
        ("White wins by checkmate", 1, "played"),
        ("Black win", 0, "played"),
        ("0-1 (time)", 0, "played"),
        ("Drawn", 0.5, "played"),
        ("Draw by repetition", 0.5, "played"),
        ("Bob won by default", 0, "forfeit"),
        ("Bob defaulted", 1, "forfeit"),
        ("postponed", None, "unfinished"),
    ],
)
def test_results_in_words(write, words, score, status):
    path = table(write, f'White,Black,Result|Ann Ash,Bob Bay,"{words}"')
    assert games_in(path) == [("Ann Ash", "Bob Bay", score, status)]


def test_all_the_results_that_are_not_plain_are_reported_together(write):
    said = "W", "2-1", "B", "Ash won", "D", "Cy won", "Ann won by a mile", "1 - 0"
    path = table(write, "White,Black,Result|" + "|".join(f"Ann Ash,Bob Ash,{s}" for s in said))
    with pytest.raises(InputError, match="unknown result") as error:
        arpad.read(path)
    assert [fault.place.line for fault in error.value.faults] == [3, 5, 7, 8]
    found = arpad.replay(path)
    assert (found.games, found.left_out) == (4, {"an unknown result": 4})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("white_id,black_id,winner_id|2,1,1|1,3,1", [("2", "1", 0), ("1", "3", 1)]),
        ("White,Black,Winner,Result|Ann,Bob,Bob,Win", [("Ann", "Bob", 0)]),
        ("White,Black,Winner,Result|Ann,Bob,Bob,Checkmate", [("Ann", "Bob", 0)]),
        ("white,black,winner,status|Ann,Bob,,stalemate", [("Ann", "Bob", 0.5)]),
        ("White,Black,white_result,black_result|Ann,Bob,timeout,win", [("Ann", "Bob", 0)]),
        ("Winner,Loser,Score|Ann,Bob,0-1|Ann,Cy,½-½", [("Ann", "Bob", 1), ("Ann", "Cy", 0.5)]),
        ("First player,Second player,Result|Ann,Bob,0-1", [("Ann", "Bob", 0)]),
        ("Host,Visitor,Winner|Ann,Bob,visitor", [("Ann", "Bob", 0)]),
        ("Me,Against,Who won|Ann,Bob,me", [("Ann", "Bob", 1)]),
        ("Tie,White,Black,Result|1,Ann,Bob,0-1", [("Ann", "Bob", 0)]),
        ("Player,Ann,Rating,1800|Opponent,Colour,Result|Bob,W,L", [("Ann", "Bob", 0)]),
        ("Winner,Loser,Winner colour|Ann,Bob,black", [("Bob", "Ann", 0)]),
        ("Player 1,Player 2,Colour,Winner|Ann,Bob,B,White", [("Bob", "Ann", 1)]),
        ("Player A,Player B,Result|Ann,Bob,B", [("Ann", "Bob", 0)]),
        ("Player,Opponent,Colour,Result|Ann,Bob,B,W", [("Bob", "Ann", 0)]),
        ("Player,Opponent,Colour,Result|Ann,Bob,B,1-0", [("Bob", "Ann", 1)]),
        ("Player,Opponent,Colour,My score|Ann,Bob,B,1-0", [("Bob", "Ann", 0)]),
        ("Home,Colour (W/B),Away,Result (1/0)|Ann,B,Bob,1-0", [("Bob", "Ann", 0)]),
        ('White,Black,Result|Ann,Bob,1|"""",Cy,0', [("Ann", "Bob", 1), ("Ann", "Cy", 0)]),
    ],
)
def test_who_won(write, text, expected):
    assert [game[:3] for game in games_in(table(write, text))] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Player 1,Player 2,Result|Ann,Bob,2|Ann,Cy,0", "both 0 and 2"),
        ("Player 1,Player 2,Winner|Ann,Bob,1|Ann,Cy,0", "both 0 and 1"),
        ("Player,Opponent,Colour,Result|Ann,Bob,B,W|Ann,Cy,B,B", "W may mean White or a win"),
        ("Home,Away,Result|Ann,Bob,White", "gives no colours"),
        ("Home,Away,Home score,Away score|Ann,Bob,3,1", "unknown result"),
        ("White,Black,White won|Ann,Bob,0", "unknown result"),
        ("White,Black,Winner|Ann,White,White", "unknown result"),
        ("White,Black,Winner,Result|Ann,Bob,Bob,1-0", "agree"),
        ("White,Black,Winner,Result|Ann,Bob,Cy,Win", "unknown result"),
        ("model_a,model_b,winner|gpt-4-turbo,llama,gpt", "unknown result"),
        ("Winner,Loser,Draw|Ann,Bob,perhaps", "yes for a draw"),
        ("Player,Opponent,Colour,Result|Ann,Bob,red,W", "who had White"),
        ("Player,Opponent,Result|Ann,Bob,W|Bob,Ann,L|Ann,Cy,W|Cy,Ann,W", "contradict"),
    ],
)
def test_what_could_be_misread_is_refused(write, text, cause):
    with pytest.raises(InputError, match=cause) as error:
        arpad.read(table(write, text))
    assert error.value.place.line


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Player 1,Player 2,Result|Ann,Bob,2", "and 2 the second"),
        ("Home,Away,Result|Ann,Bob,won", "the player under 'Home'"),
        (
            "Player,Opponent,Result|Ann,Bob,W|Bob,Ann,L|Ann,Bbo,D|Bob,Ann,D",
            "two players has logged 1 game",
        ),
        ("Away,Home,Result|Ann,Bob,1-0", "start with the player under 'Home'"),
        ("White,Black,Result|Ann,Bob,lost", "assumed to be White's"),
        ("Home,Away,Colour,Result|Ann,Bob,W,1-0", "colour of the player under 'Home'"),
        ("Player,Opponent,Colour,Result|Ann,Bob,B,1-0", "White's score first"),
        ("Player,Opponent,Rating,Result|Ann,Bob,1700,W", "the opponent's rating"),
        ("Player,Opponent,Result|Ann,Bob,W|Bob,Ann,L", "counts once"),
        ("White,Black,Result|Ann (1712),Bob (1650),1-0", "assumed to be a rating"),
        ("Date,White,Black,Result|2026-03-01,Ann,Bob,1-0|,Cy,Di,1-0", "nearest date above"),
    ],
)
def test_what_is_assumed_is_said(write, text, note):
    path = table(write, text)
    assert note in notes_on(path)
    assert note in " ".join(arpad.replay(path).notes)


def ratings_in(path, **options):
    return {p.name: p.rating for event in arpad.read(path, **options) for p in event.players}


@pytest.mark.parametrize(
    "text",
    [
        "homePlayer,homeRating,result,awayPlayer,awayRating|Ann,1800,1-0,Bob,2000",
        "Player1,Elo1,Player2,Elo2,Result|Ann,1800,Bob,2000,1-0",
        "Player 1,Rating,Player 2,Rating.1,Result|Ann,1800,Bob,2000,1-0",
        "Away,Grade,Home,Grade,Result|Bob,2000K,Ann,1800A,1-0",
        "White,Black,Result,Elo of White,Black's grade|Ann,Bob,1-0,1800,2000",
        "Winner,Loser,winner_elo,loser_elo|Bob,Ann,2000,1800",
        "Player,My rating,Opponent,Opp Elo,Colour,Result|Ann,1800,Bob,2000,B,W",
        "Player,Rating,Opponent,Result|Bob,2000,Ann,W|Ann,1800,Bob,L",
        "White,Black,Result|Ann (1800),Bob [2000],Ann won",
    ],
)
def test_each_rating_stays_with_its_player(write, text):
    assert ratings_in(table(write, text)) == {"Ann": 1800, "Bob": 2000}


def test_a_few_brackets_are_part_of_the_names(write):
    path = table(write, "White,Black,Result|Li (1985),Bob,1|Cy,Li (2010),1|Cy,Bob,1")
    assert ratings_in(path) == dict.fromkeys(["Li (1985)", "Li (2010)", "Bob", "Cy"])
    assert "brackets=rating" in notes_on(path)
    path = table(write, "White,Black,Result|Mia (2013),Bob (2012),1")
    assert set(ratings_in(path, columns="brackets=name")) == {"Mia (2013)", "Bob (2012)"}


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("Name,Grade", None),
        ("Member,ECF rating", None),
        ("Full name,Current Elo", None),
        ("Name,Elo Standard", "standard"),
        ("Player name,Rapidplay grade", "rapid"),
    ],
)
def test_a_lists_labels(write, header, kind):
    [entry] = arpad.read_list(table(write, f"{header}|Ann,1800")).entries
    assert (entry.standings[kind] if kind else entry.player).rating == 1800


@pytest.mark.parametrize("label", ["Rating change", "Rating last year", "Last", "Club name"])
def test_a_label_with_other_words_is_not_used(write, label):
    [entry] = arpad.read_list(table(write, f"Name,{label}|Ann,1800")).entries
    assert (entry.player.name, entry.player.rating) == ("Ann", None)


def test_standings_with_numbered_games_stay_a_list(write):
    path = table(write, "Name,Rating,Game 1,Game 2,Score|Ann,1800,1,0,1")
    assert arpad.read_list(path).entries[0].player.rating == 1800


def test_old_grades_and_years_at_school_are_no_ratings(write):
    path = table(write, "First,Last,Grade|Ann,Ash,150|Bob,Bay,1800")
    found = arpad.read_list(path)
    assert [(e.player.name, e.player.rating) for e in found.entries] == [
        ("Ash, Ann", None),
        ("Bay, Bob", None),
    ]
    assert "multiply it by 7.5" in found.notes[0]
    assert arpad.read_list(path, columns="rating=Grade").entries[0].player.rating == 150
    games = write("g.csv", "White,Black,Result\nAnn,Bob,1\n")
    with pytest.raises(InputError, match="no ratings"):
        arpad.replay(games, rating_list=pl.read_csv(path))


@pytest.mark.parametrize(
    ("title", "columns", "owner"),
    [
        ("", None, "games"),
        ("Player:,Ann|", None, "Ann"),
        ("Ann's games|", None, "Ann"),
        ("", "whose=Ann", "Ann"),
    ],
)
def test_whose_log_it_is(write, title, columns, owner):
    path = table(write, f"{title}Opponent,Colour,Result|Bob,White,Won|Cy,Black,Won")
    assert games_in(path, columns=columns) == [
        (owner, "Bob", 1, "played"),
        ("Cy", owner, 0, "played"),
    ]
    assert ("whose=NAME" in notes_on(path, columns=columns)) == (columns is None)


def test_a_sheet_for_each_players_log(write):
    header = ["Date", "Opponent", "Colour", "Result"]
    book = xlsx(
        Ann=[header, ["2026-03-01", "Bob", "W", "W"], ["2026-03-01", "Bob", "W", "W"]],
        Bob=[header, ["1 March 2026", "Ann", "B", "L"], ["1 March 2026", "Ann", "", "L"]],
    )
    assert games_in(path := write("logs.xlsx", book)) == [("Ann", "Bob", 1, "played")] * 2
    assert arpad.replay(path).games == 2


def days_in(path, **options):
    return [str(game.date) for event in arpad.read(path, **options) for game in event.games]


def test_a_date_alone_above_each_nights_games(write):
    header = "Board,White,Black,Result"
    path = table(
        write,
        f"Tuesday 7th September 2021|{header}|1,Ann,Bob,1|2,Cy,Di,0||14/09/2021|{header}|1,Ann,Cy,1"
        "|Di left the club on 20/09/2021|2,Bob,Di,1",
    )
    assert days_in(path) == ["2021-09-07"] * 2 + ["2021-09-14"] * 2


def test_a_nights_event_goes_with_its_date(write):
    path = table(
        write,
        "Date,Event,White,Black,Result|2026-03-03,Blitz night,Ann,Bob,1|,,Cy,Di,1"
        "|2026-03-10,,Ann,Cy,1|,,Bob,Di,1",
    )
    assert [(e.name, len(e.games)) for e in arpad.read(path)] == [("Blitz night", 2), ("games", 2)]
    assert Counter(arpad.replay(path).players["pool"]) == {"blitz": 4, "standard": 4}


def test_a_workbook_with_a_sheet_for_each_season(write):
    header, game = ["Date", "White", "Black", "Result", "Notes"], ["Ann Ash", "Bob Bay", "1-0"]
    sheets = {
        "Members": [
            ["Members"],
            ["First name", "Surname", "Grade"],
            ["Ann", "Ash", 1800],
            ["Bob", "Bay", 1800],
        ],
        "2021-22": [["Harbour Chess Club"], [], header, ["7 Sep", *game], ["Tue 4 Jan", *game]],
        "2022-23": [header, ["14/09/2022", *game], [], ["", "Bob Bay", "Ann Ash", "draw", "Late"]],
        "Season 23-24": [header, ["03/10/2023", *game], ["04/02", *game]],
        "2024-25": [header[1:], game],
        "2025-26": [header],
    }
    path = write("club.xlsx", xlsx(**sheets))
    assert days_in(path) == [
        *("2021-09-07", "2022-01-04", "2022-09-14", "2022-09-14"),
        *("2023-10-03", "2024-02-04", "2024-08-01"),
    ]
    assert "from August to July" in notes_on(path)
    assert "2024-25 has no dates" in notes_on(path)
    ann = arpad.rate(path, rating_list=path).player("Ann Ash")
    assert (ann.rating, ann.games) == (1800, 7)
    assert arpad.replay(path, rating_list=path).players["games"].to_list() == [7, 7]


KAGGLE = (
    "id,rated,created_at,last_move_at,turns,victory_status,winner,increment_code,white_id,"
    "white_rating,black_id,black_rating|"
    "g1,TRUE,1.50421E+12,1.50421E+12,40,resign,white,15+2,quayfox,1500,reedowl,1600|"
    "g2,FALSE,1.50422E+12,1.50422E+12,40,mate,black,15+2,quayfox,1500,reedowl,1600|"
    "g3,True,1504231000000.0,1504231000000.0,61,draw,draw,15+2,reedowl,1595,quayfox,1505"
)


def test_kaggles_lichess_set(write):
    path = table(write, KAGGLE)
    assert days_in(path) == ["2017-08-31", "2017-08-31", "2017-09-01"]
    assert [game.status for game in arpad.read(path)[0].games].count(Status.CASUAL) == 1
    pl.read_csv(path).write_parquet(parquet := io.BytesIO())
    for source in (path, pd.read_csv(path), write("games.parquet", parquet.getvalue())):
        players = arpad.replay(source).players
        assert list(players["name"]) == ["quayfox", "reedowl"]
        assert list(players["rating"]) == pytest.approx([1509.4, 1490.6], abs=0.05)
        assert set(players["pool"]) == {"rapid"}


@pytest.mark.parametrize(
    "other",
    [
        [
            ["Name", "Played", "Won", "Drawn", "Lost", "For", "Against", "Points"],
            ["Ann", *"3210215"],
        ],
        [["Date", "Home", "Away", "Result"], ["2026-01-05", "Lions", "Tigers", "3-1"]],
        [["Date", "Home", "Away", "Score"], ["2027-01-05", "Lions", "Tigers", ""]],
        [["Round", "Winner", "Loser"], ["Final", "Ann", "Bob"]],
        [["Player", "Opponent", "Games", "Score"], ["Ann", "Bob", "1", "1"]],
    ],
)
def test_a_workbooks_other_sheets_are_not_taken_for_games(tmp_path, other):
    games = [["Date", "White", "Black", "Result"], ["2026-01-05", "Ann", "Bob", "1-0"]]
    with xlsxwriter.Workbook(path := tmp_path / "club.xlsx") as workbook:
        for name, rows in (("Games", games), ("Other", other)):
            sheet = workbook.add_worksheet(name)
            for n, row in enumerate(rows):
                sheet.write_row(n, 0, row)
    (event,) = arpad.read(path)
    assert (len(event.games), bool(event.notes)) == (1, True)
    assert arpad.replay(path).players["games"].to_list() == [1, 1]


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("Winner,Loser,Winner score,Loser score\nAnn,Bob,0.5,0.5", 0.5),
        ("Winner,Loser,Winner score,Loser score\nAnn,Bob,3,1", 1),
        ("Winner,Loser,Points\nAnn,Bob,0.5", 0.5),
        ("Winner,Loser,Status\nAnn,Bob,draw", 0.5),
        ("Winner,Loser,Notes\nAnn,Bob,drawn", 0.5),
        ("Winner,Loser,Notes\nAnn,Bob,draw declined", 1),
        ("White,Black,Match result,Game result\nAnn,Bob,0-1,1-0", 1),
        ("Home,Away,Home player,Away player,Result\nLions,Tigers,Ann,Bob,1-0", 1),
        ("White,Black,Result,White first,Black first\nAnn,Bob,1-0,e4,e5", 1),
        ("White,Black,Result,Winner\nAnn,Bob,1,Lions", 1),
        ("White,Black,Result,White final Elo,Black final Elo\nAnn,Bob,1-0,1510,1490", 1),
    ],
)
def test_a_column_that_resembles_another_does_not_change_the_game(write, text, score):
    path = write("games.csv", text + "\n")
    (game,) = arpad.read(path)[0].games
    assert (game.white, game.black.name, game.score / 100) == (
        arpad.Player("Ann", number=game.white.number),
        "Bob",
        score,
    )
    replayed = arpad.replay(path).players
    assert dict(zip(replayed["name"], replayed["rating"], strict=True))["Ann"] == 1490 + 20 * score
