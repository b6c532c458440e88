"""`rate`, the book, `replay` and `norms` read the same awkward inputs the same way.

Each case states its players' games by hand. Where a command differs on purpose, it must say so.
"""

import gzip
import io
import zipfile
from collections import Counter

import pytest

import arpad
from arpad import Book, InputError
from tests.builders import pgn_game, trf, trf_line
from tests.formats.invented_pages import page
from tests.formats.layouts import LAYOUTS, Layout, Played

RATINGS = {"WhiteElo": 1800, "BlackElo": 1800}
HEADER = "event,date,round,white,black,result,white_rating,black_rating"


def game(white, black, round=1, result="1-0", moves="1. e4 e5", **tags):
    return pgn_game(white, black, result, moves, **{"Round": round, **RATINGS, **tags})


def table(*rows, event="Open"):
    """From (round, White, Black)."""
    lines = (f'{event},2026-03-07,{n},"{w}","{b}",1-0,1800,1800' for n, w, b in rows)
    return "\n".join([HEADER, *lines, ""])


def zipped(text):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("round 1.pgn", text)
    return buffer.getvalue()


def by_rate(path, members):
    results = arpad.rate(path, rating_list=members).players
    return {(each.type, each.name): each.games for each in results if each.games}


def by_book(path, members):
    book = Book.create(path.with_name("book"), members, month="2026-03")
    book.add(path)
    lists = ((kind, book.live(type=kind).players) for kind in arpad.RatingType)
    return {(kind, each.name): each.games for kind, found in lists for each in found if each.games}


def by_replay(path, members):
    rows = arpad.replay(path, rating_list=members).players.select("pool", "name", "games").rows()
    return {(pool, name): games for pool, name, games in rows if games}


def by_norms(path, members):
    try:
        found = arpad.norms(path, rating_list=members, title="GM").norms
    except InputError as error:
        return error.cause
    return {("standard", each.name): len(each.games) for each in found if each.games}


TWO = game("Ash", "Bay") + game("Cole", "Dunn")
NIGHT = [
    Played("2026-03-07", "Ann Ash", "Bob Bay", 2),
    Played("2026-03-07", "Cy Cole", "Ann Ash", 1, white_first=False),
]
# Each layout with a rating on both sides, under a label that stands twice.
RATED_LAYOUTS = {
    name: Layout(f"{header},Elo,Elo", lambda g, r=rows: [[*row, 1800, 1800] for row in r(g)], True)
    for name, (header, rows, _) in LAYOUTS.items()
    if name not in ("split names", "ratings in brackets")
} | {"ratings in brackets": LAYOUTS["ratings in brackets"]}
EVERYONE = {"Ash": 1, "Bay": 1, "Cole": 1, "Dunn": 1}
CASES = {
    "accents": (
        table((1, "Müller", "Ash"), (2, "Bay", "Muller")),
        {"Müller": 2, "Ash": 1, "Bay": 1},
    ),
    "no comma": (
        game("Li, Wen", "Ash") + game("Bay", "Li Wen", 2) + game("Wen Li", "Cole", 3),
        {"Li, Wen": 3, "Ash": 1, "Bay": 1, "Cole": 1},
    ),
    "two surnames": (
        game("Li, Wen", "Ash") + game("Bay", "Wen, Li", 2),
        {"Li, Wen": 1, "Wen, Li": 1, "Ash": 1, "Bay": 1},
    ),
    "a space": (
        table((1, "De Vries, Jan", "Ash"), (2, "Bay", "DeVries, Jan")),
        {"De Vries, Jan": 2, "Ash": 1, "Bay": 1},
    ),
    "spellings that meet": (
        table(("", "De Vries, Jan", "DeVries, Jan"), ("", "DeVries, Jan", "Ash")),
        {"De Vries, Jan": 1, "DeVries, Jan": 2, "Ash": 1},
    ),
    "spellings at once": (
        game("De Vries, Jan", "Ash") + game("Bay", "DeVries, Jan") + game("Ash", "DeVries, Jan", 2),
        {"De Vries, Jan": 1, "DeVries, Jan": 2, "Ash": 2, "Bay": 1},
    ),
    "two spellings on both sides": (
        game("Müller", "Li, Wen", "1.1") + game("Li Wen", "Muller", "1.2") + game("Ash", "Bay"),
        {"Müller": 2, "Li, Wen": 2, "Ash": 1, "Bay": 1},
    ),
    "ids on one game of a round": (
        game("Ash", "Bay", "1.1", WhiteFideId=11, BlackFideId=22)
        + game("Bay", "Ash", "1.2")
        + game("Cole", "Dunn"),
        EVERYONE | {"Ash": 2, "Bay": 2},
    ),
    "words in brackets": (
        game("Ash", "Bay", moves="1. e4 {see\n[Result of analysis: good]\n} e5")
        + "[End of board 1]\n\n"
        + game("Cole", "Dunn")
        + "[End of file]\n",
        EVERYONE,
    ),
    "accounts": (
        table((1, "li_wen", "Ash"), (2, "liwen", "Ash"), (3, "LI_WEN", "Ash")),
        {"li_wen": 2, "liwen": 1, "Ash": 3},
    ),
    "engines": (
        game("Fish 1.6", "Ash") + game("Fish 16", "Ash", 2) + game("fish 16", "Ash", 3),
        {"Fish 1.6": 1, "Fish 16": 2, "Ash": 3},
    ),
    "an id on one game": (
        game("Ash, Ann", "Bay", WhiteFideId=100011) + game("Cole", "Ann Ash", 2),
        {"Ash, Ann": 2, "Bay": 1, "Cole": 1},
    ),
    "an unquoted tag": (TWO.replace('Elo "1800"', "Elo 1800"), EVERYONE),
    "an unquoted first tag": (TWO.replace('Event "Open"', "Event Open"), EVERYONE),
    "an unclosed comment": (
        game("Ash", "Bay", moves="1. e4 {good e5") + game("Cole", "Dunn"),
        EVERYONE,
    ),
    "tags in a comment": (
        game("Ash", "Bay", moves='1. e4 {as in\n[White "X"]\n[Black "Y"]\n0-1} e5')
        + game("Cole", "Dunn"),
        EVERYONE,
    ),
    "NN in PGN": (TWO + game("Ash", "NN", 2) + game("NN", "N.N.", 2), EVERYONE),
    "NN in a table": (table((1, "Ash", "Bay"), (1, "Cole", "Dunn"), (2, "NN", "Ash")), EVERYONE),
    "NN in TRF": (
        trf(
            trf_line(1, "Ash", 1800, "2 w 1", "5 b 1"),
            trf_line(2, "Bay", 1800, "1 b 0"),
            trf_line(3, "Cole", 1800, "4 w 1"),
            trf_line(4, "Dunn", 1800, "3 b 0"),
            trf_line(5, "NN", 1800, "0000 - Z", "1 w 0"),
        ),
        EVERYONE,
    ),
    "pasted twice": (TWO + TWO.replace("e4", "e4 {again}"), EVERYONE),
    "repeated at another time": (
        TWO + game("Ash", "Bay", GameStartTime="2026-03-07T10:00:00"),
        EVERYONE | {"Ash": 2, "Bay": 2},
    ),
    "a page of pairings": (
        page(
            [
                ["Round 1 on 2026/03/07 at 10:00"],
                ["Bo.", "White", "Rtg", "Result", "Black", "Rtg"],
                [1, "Ash *)", 1800, "1 - 0", "Bay", 1800],
                [2, "Cole", 1800, "½ - ½", "Dunn", 1800],
            ]
        ),
        EVERYONE,
    ),
    "a player's card": (
        page(
            [["Name", "Ash"], ["Rating international", 1800]],
            [["Rd.", "Name", "Rtg", "Res."], [1, "Bay", 1800, "w 1"], [2, "Cole", 1800, "s 0"]],
        ),
        {"Ash": 2, "Bay": 1, "Cole": 1},
    ),
    **{
        f"a table: {name}": (layout.text(NIGHT), {"Ann Ash": 2, "Bob Bay": 1, "Cy Cole": 1})
        for name, layout in RATED_LAYOUTS.items()
    },
    "a date for each night": (
        "Board,Home,Elo,Away,Elo,Winner\n7 March 2026\n1,Ash,1800,Bay,1800,Bay\n"
        "2,Cole,1800,Dunn,1800,draw\n",
        EVERYONE,
    ),
    "gzip": (gzip.compress(TWO.encode()), EVERYONE),
    "zip": (zipped(TWO), EVERYONE),
}


@pytest.mark.parametrize("command", [by_rate, by_book, by_replay, by_norms])
@pytest.mark.parametrize("case", CASES)
def test_the_same_players_and_games(write, case, command):
    content, expected = CASES[case]
    found = command(write("games", content), None)
    assert found == {("standard", name): games for name, games in expected.items()}


@pytest.mark.parametrize("command", [by_rate, by_book, by_replay, by_norms])
@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ("Li Wen,1800\nWen Li,1800\nAsh,1800\nCy,UNR\nAverage,1800", {"Li Wen": 1, "Wen Li": 1}),
        ("Li Wen,1800\nAsh,1800\nTotal,3600", {"Li Wen": 2}),
    ],
)
def test_the_same_list(write, command, members, expected):
    games = write("games.csv", table((1, "Li Wen", "Ash"), (2, "Wen Li", "Ash")))
    found = command(
        games, write("members.csv.gz", gzip.compress(f"name,rating\n{members}\n".encode()))
    )
    assert found == {("standard", name): n for name, n in (expected | {"Ash": 2}).items()}


@pytest.mark.parametrize("command", [by_rate, by_book, by_replay])
def test_a_start_list_alone_is_refused(write, command):
    with pytest.raises(InputError, match="a table of players"):
        command(write("list", page([["No.", "Name", "Rtg"], [1, "Ash", 1800]])), None)


def test_a_lists_footer_is_nobody_and_unr_is_unrated(write):
    members = write("members.csv", "name,rating\nAsh,1900\nCy,UNR\nAverage,1900.5\n")
    players = arpad.replay(write("games.pgn", TWO), rating_list=members).players
    assert {(e.player.name, e.player.rating) for e in arpad.read_list(members).entries} == {
        ("Ash", 1900),
        ("Cy", None),
    }
    assert sorted(players["name"]) == ["Ash", "Bay", "Cole", "Cy", "Dunn"]
    assert players.filter(name="Cy")["rating"].item() == 1500


TYPES = {
    "from the name": ("games", TWO.replace('"Open"', '"City Blitz"'), "blitz"),
    "from the file's name": (
        "rapid.csv",
        table((1, "Ash", "Bay"), (1, "Cole", "Dunn"), event=""),
        "rapid",
    ),
    "from the broadcast": (
        "games",
        TWO.replace("[Date", '[BroadcastName "City Rapid"]\n[Date'),
        "rapid",
    ),
    "the clock over the name": (
        "games",
        TWO.replace('"Open"]', '"City Blitz"]\n[TimeControl "900+10"]'),
        "rapid",
    ),
    "from the game before": (
        "games",
        game("Ash", "Bay", TimeControl="180+2") + game("Cole", "Dunn"),
        "blitz",
    ),
    "from a forfeit before": (
        "games",
        game("Eck", "Falk", result="+/-", TimeControl="900+10") + TWO,
        "rapid",
    ),
    "a column of seconds": (
        "games",
        "date,white,black,result,white elo,black elo,time control\n"
        "2026-03-07,Ash,Bay,1,1800,1800,300+0\n2026-03-07,Cole,Dunn,1,1800,1800,120+3\n",
        "blitz",
    ),
}


@pytest.mark.parametrize("case", TYPES)
def test_the_same_type(write, case):
    name, content, kind = TYPES[case]
    path, expected = write(name, content), {(kind, name): 1 for name in EVERYONE}
    assert [command(path, None) for command in (by_rate, by_book, by_replay)] == [expected] * 3
    assert f"is {kind} chess" in by_norms(path, None) or "2 events" in by_norms(path, None)


def test_the_line_between_blitz_and_rapid_is_that_of_the_day(write):
    """In 2013 blitz went up to 15 minutes."""
    path = write("games.pgn", game("Ash", "Bay", Date="2013.05.04", TimeControl="720"))
    assert (
        by_rate(path, None) == by_replay(path, None) == {("blitz", "Ash"): 1, ("blitz", "Bay"): 1}
    )


@pytest.mark.parametrize(
    "content",
    [
        game("Ash", "Bay", Date="2026.03.31", UTCDate="2026.04.01", UTCTime="00:30:00"),
        game("Ash", "Bay", Date="2026.??.??", UTCDate="2026.03.31"),
        "white,black,result,date,utc date\nAsh,Bay,1-0,2026-03-31,2026-04-01\n",
        "white,black,result,date\nAsh,Bay,1-0,2026-03-31T23:30:00-05:00\n",
        "white,black,result,end_time\nAsh,Bay,1-0,1774958400\n",
    ],
    ids=range(5),
)
def test_the_same_day(write, tmp_path, content):
    path = write("games", content)
    added = Book.create(tmp_path / "book", month="2026-03").add(path)
    days = (
        arpad.rate(path).events[0].start,
        added.receipts[0].event.start,
        arpad.norms(path).event.start,
        arpad.replay(path, follow="Ash").history["time"].item().date(),
    )
    assert set(map(str, days)) == {"2026-03-31"}


@pytest.mark.parametrize(("last_day", "long"), [("2026.04.13", False), ("2026.04.14", True)])
def test_the_same_long_event(write, tmp_path, last_day, long):
    """From 15 March to 14 April is 31 days."""
    text = game("Ash", "Bay", Date="2026.03.15") + game("Ash", "Cole", 2, Date=last_day)
    path = write("league.pgn", text)
    event = Book.create(tmp_path / "book", month="2026-03").add(path).receipts[0].event
    conditions = arpad.norms(path, player="Ash", title="GM").norms[0].conditions
    assert (len(event.lists) > 1, any(c.article == "1.1.4" for c in conditions)) == (long, long)


def test_two_players_make_a_match(write):
    text = game("Ash", "Bay") + game("Bay", "Ash", 2)
    assert arpad.norms(write("a.pgn", text)).system == "Match"
    unrated = write("b.pgn", text.replace('[BlackElo "1800"]\n', "", 1).replace('"1800"', '""', 2))
    assert all("match" in each.why.reason for each in arpad.rate(unrated).left_out)
    with pytest.raises(InputError, match="match's length"):
        arpad.forecast(write("a.pgn", text))


def test_every_command_says_that_it_left_out_a_game_against_nobody(write, tmp_path, run):
    path, book = write("games.pgn", TWO + game("Ash", "NN", 2)), tmp_path / "book"
    Book.create(book, month="2026-03")
    for command in (["rate"], ["norms"], ["replay"], ["book", "add", "--book", book]):
        said = " ".join(run(*command, path).stderr.split())
        assert ("Left out" in said, "line 23" in said) == (True, True), command


@pytest.mark.parametrize(
    ("tags", "pool", "why"),
    [
        ({"Event": "Quay Armageddon"}, "armageddon", "Armageddon"),
        ({"Variant": "Chess960"}, "chess960", "variant"),
    ],
)
def test_games_that_fide_does_not_rate_are_a_pool_of_their_own(write, tags, pool, why):
    path, standard = (
        write("games.pgn", TWO + game("Ash", "Bay", 2, **tags)),
        {("standard", n): 1 for n in EVERYONE},
    )
    assert by_rate(path, None) == by_book(path, None) == standard
    assert why in arpad.rate(path).left_out[0].why.reason
    assert by_replay(path, None) == standard | {(pool, "Ash"): 1, (pool, "Bay"): 1}


@pytest.mark.parametrize(
    ("odd", "reason"),
    [
        (game("Ash", "Cole", 2, "2-0"), "an unknown result"),
        (game("Ash", "Cole", 2).replace('"1-0"', '"0-1"'), "a result that the moves contradict"),
        (game("Ash", "ASH", 2), "a player against themselves"),
    ],
    ids=range(3),
)
def test_replay_counts_the_odd_games_that_the_others_refuse(write, odd, reason):
    path = write("games.pgn", odd + TWO)
    for command in (by_rate, by_book):
        with pytest.raises(InputError):
            command(path, None)
    found = arpad.replay(path)
    assert (found.games, found.left_out) == (2, {reason: 1})
    assert any(reason in note for note in found.notes)


def test_replay_says_that_it_does_not_part_namesakes_by_their_ratings(write):
    path = write("games.pgn", game("Li, Wen", "Ash") + game("Li, Wen", "Bay", WhiteElo=2200))
    assert Counter(each.name for each in arpad.rate(path).players)["Li, Wen"] == 2
    assert "'Li, Wen' is at two boards in one round" in arpad.replay(path).notes[0]


def test_a_servers_accounts_match_exactly(write):
    names = "li-wen", "liwen", "LiWen"
    text = "".join(
        game(n, "Ash", "-", Event="Rated Blitz game", TimeControl="180+2") for n in names
    )
    path, expected = write("games.pgn", text), {"li-wen": 1, "liwen": 2, "Ash": 3}
    assert {each.name: each.games for each in arpad.rate(path).players} == expected
    assert {name: games for (_, name), games in by_replay(path, None).items()} == expected
    added = Book.create(path.with_name("book"), month="2026-03").add(path)
    assert sorted(added.new_players) == sorted(expected)


def test_an_ordinary_run_has_no_notes(write, run):
    header = f"{HEADER},white_k,black_k,time_control"
    path = write("games.csv", f"{header}\nOpen,2026-03-07,1,Ash,Bay,1-0,1800,1900,20,20,90+30\n")
    assert run("rate", path).stderr == ""
    assert run("replay", write("games.pgn", TWO)).stderr == ""
