import pytest

import arpad
from arpad import InputError, Status
from tests.builders import pgn_game

GAME = pgn_game("Ann", "Bob", WhiteElo=1800, BlackElo=1700)


@pytest.mark.parametrize(
    ("result", "tags", "status"),
    [
        ("1-0", {"Termination": "Time forfeit"}, Status.PLAYED),
        ("1-0", {"Termination": "Forfeit"}, Status.FORFEIT),
        ("+/-", {}, Status.FORFEIT),
        ("*", {}, Status.UNFINISHED),
        ("1-0", {"Variant": "Chess960"}, Status.VARIANT),
    ],
)
def test_outcomes(write, result, tags, status):
    [tournament] = arpad.read(write("a.pgn", pgn_game("Ann", "Bob", result, **tags)))
    assert [game.status for game in tournament.games] == [status]


def test_comments_may_hold_anything(write):
    moves = '1. e4 {a; [White "Zed"]\n[%clk 0:01] 0-1\n[White "Zed"]\n} e5 ; { 0-1\n'
    [tournament] = arpad.read(write("a.pgn", pgn_game("Ann", "Bob", moves=moves) + GAME))
    assert [player.name for player in tournament.players] == ["Ann", "Bob"]
    assert len(tournament.played) == 2


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (GAME + GAME[:30], 12, "truncated"),
        (GAME + GAME[:-7], 11, "truncated"),
        (GAME[:-7], 1, "truncated"),
        (GAME + GAME[:15], 11, "truncated"),
        (GAME.replace("e5 1-0", "{e5"), 1, "truncated"),
        (GAME.replace('"1-0"', '"2-0"'), 7, "unknown result"),
        (GAME.replace('"1-0"', '"0-1"'), 7, "contradicts"),
        (GAME + "1. d4 d5 0-1", 11, "without tags"),
        (GAME.replace("1700", "17000"), 6, "impossible rating"),
        (GAME.replace("Bob", "ann"), 1, "against themselves"),
        (pgn_game("Ann", "Bob", WhiteFideId=11, BlackFideId=11), 1, "on two players"),
    ],
)
def test_refusals(write, content, line, cause):
    with pytest.raises(InputError, match=cause) as error:
        arpad.read(write("a.pgn", content))
    assert error.value.place.line == line


def test_an_id_joins_spellings_and_parts_namesakes(write):
    content = pgn_game("Berg,I", "Li, Wen", WhiteFideId=11, BlackFideId=22) + pgn_game(
        "Li, Wen", "Berg, Ida", WhiteFideId=33, BlackFideId=11
    )
    assert [player.id for player in arpad.read(write("a.pgn", content))[0].players] == [11, 22, 33]


def test_an_exact_copy_of_a_game_counts_once(write):
    game = pgn_game("Ann", "Bob", Round=1)
    [tournament] = arpad.read(write("a.pgn", game * 2 + game.replace("e4", "d4")))
    assert len(tournament.games) == 2
    assert tournament.notes[0] == "Left out as exact copies: 1 game (line 10)"
    assert "both games count: 1 game (line 19)" in tournament.notes[1]


def test_a_malformed_tag_matters_only_if_rating_needs_it(write):
    harmless = write("a.pgn", GAME.replace("[Date", '[Annotator "Cy]\n[Date'))
    assert len(arpad.read(harmless)[0].played) == arpad.replay(harmless).games == 1
    for spoilt in ('[Date "2026.03.07', '[Annotator "Cy] [Date "2026.03.07'):
        broken = GAME.replace('[Date "2026.03.07"]', spoilt)
        path = write("b.pgn", GAME + broken + GAME.replace("e4", "d4"))
        with pytest.raises(InputError, match=r"line 12: the tag .* is malformed"):
            arpad.read(path)
        found = arpad.replay(path)
        assert (found.games, found.left_out) == (2, {"a malformed tag": 1})


def test_a_playoff_at_another_speed_is_its_own_event(write):
    games = [pgn_game("Ann", "Bob", TimeControl=control) for control in ("5400+30", "180+2")]
    tournaments = arpad.read(write("a.pgn", "".join(games)))
    assert [tournament.time_control.seconds for tournament in tournaments] == [7200, 300]


def test_a_date_without_a_day_still_chooses_the_rules(write):
    [event] = arpad.rate(write("a.pgn", GAME.replace("2026.03.07", "2019.??.??"))).events
    assert "July 2017" in event.edition.name
    assert "assumed" in event.tournament.notes[0]


@pytest.mark.parametrize(
    ("tags", "site"),
    [
        ({"Site": "https://lichess.org/pNMtizLF"}, "Lichess"),
        ({"Site": "Chess.com"}, "Chess.com"),
        ({"Site": "Chess.com", "WhiteFideId": 11}, None),
        ({"Site": "https://lichess.org/broadcast/open/round-1/pNMtizLF"}, None),
    ],
)
def test_site_games(write, tags, site):
    assert arpad.read(write("a.pgn", pgn_game("Ann", "Bob", **tags)))[0].site == site


@pytest.mark.parametrize("joint", ["", " ", "\n\x1a", "\ufeff"])
def test_files_joined_end_to_end(write, joint):
    content = GAME.rstrip() + joint + GAME.replace("Bob", "Cy").replace("\n", " ")
    [tournament] = arpad.read(write("a.pgn", content))
    assert len(tournament.played) == 2
