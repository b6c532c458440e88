import os
import random
import re
import shlex
import subprocess
import sys

import pytest

import arpad
from tests.builders import EXAMPLES, pgn_game

pytest.importorskip("chess", reason="the strength extra is not installed")
from arpad.strength import engine, games, model
from benchmarks.strength import data

PATH = EXAMPLES / "club-rapid.pgn"
TEXT = PATH.read_text("utf-8")
MOVES = TEXT.split("\n\n")[1].rpartition(" ")[0]
FIRST = TEXT.split("\n\n[Event")[0]


def ranges(result):
    return [(game.white, game.black) for game in result.games]


@pytest.fixture
def fake_engine(write):
    def fake_engine(on_go):
        script = (
            f"#!{sys.executable}\nimport sys, time\nfor line in sys.stdin:\n"
            "    word = line.split()[0]\n"
            "    if word == 'uci': print('id name Fake', *(f'option name {n} type spin default 1 "
            "min 1 max 9' for n in ('Threads', 'Hash')), 'uciok', sep='\\n', flush=True)\n"
            "    if word == 'isready': print('readyok', flush=True)\n"
            f"    if word == 'go': {on_go}\n"
        )
        (path := write("engine", script)).chmod(0o755)
        return str(path)

    return fake_engine


def test_names_ratings_and_order_change_nothing(stockfish, monkeypatch, tmp_path):
    first, chance = arpad.estimate_strength(PATH), random.Random(1)
    monkeypatch.setenv("ARPAD_CACHE", str(tmp_path / "another"))
    scrambled = re.sub(
        r'\[(White|Black) ".*"\]',
        lambda m: f'[{m[1]} "P{chance.random()}"]\n[{m[1]}Elo "{chance.randint(600, 3000)}"]',
        TEXT,
    )
    backward = "[Event".join(["", *scrambled.split("[Event")[:0:-1]]).replace("[Event", "\n[Event")
    assert ranges(arpad.estimate_strength(pgn=backward))[::-1] == ranges(first)
    assert all(side.low < side.estimate < side.high for side in ranges(first)[0])


def test_one_players_range_narrows_and_a_copy_adds_nothing(stockfish):
    found = arpad.estimate_strength(PATH)
    ((speed, number, span),), single = found.levels, found.games[0].white
    assert (found.player, speed, number) == ("Lindqvist, Saga", "rapid", 3)
    assert span.high - span.low < single.high - single.low
    assert arpad.estimate_strength(pgn=f"{TEXT}\n{TEXT}", player="saga").levels == found.levels


def test_analysed_games_are_not_analysed_again(stockfish, monkeypatch):
    first = arpad.estimate_strength(PATH, limit=1)
    monkeypatch.setattr(engine, "analyse", None)
    assert arpad.estimate_strength(PATH, limit=1) == first


@pytest.mark.parametrize(
    ("moves", "tags", "reason"),
    [
        ("1. e4 e5", {}, "too short"),
        (MOVES, {"Variant": "Atomic"}, "a variant"),
        (MOVES, {"Variant": "No such thing"}, "a variant"),
        (MOVES, {"FEN": "8/8/8/8/8/k7/p7/K7 w - - 0 1"}, "set-up position"),
        (MOVES, {"TimeControl": "120+1"}, "bullet"),
        (MOVES, {"TimeControl": "1/86400"}, "correspondence"),
        (MOVES.replace("Nc6", "Nc5", 1), {}, "Black's move 2 is illegal"),
        (MOVES.replace("Nc6", "Nc9", 1), {}, "move 2 is illegal"),
        (MOVES.replace("Nc6", "--", 1), {}, "Black's move 2 is illegal"),
    ],
    ids=range(9),
)
def test_a_game_that_cannot_be_judged_gets_a_reason(
    stockfish, run_json, write, moves, tags, reason
):
    text = pgn_game("A", "B", "1-0", moves, **tags) + pgn_game("C", "D", "1-0", MOVES)
    refused, judged = run_json("strength", write("games.pgn", text))["games"]
    assert (refused["white"], refused["black"], reason in refused["reason"]) == (None, None, True)
    assert (set(judged["black"]), judged["speed_assumed"]) == ({"estimate", "low", "high"}, True)


@pytest.mark.parametrize(
    ("clock", "event", "expected"),
    [
        ("180+2", "", ("blitz", 260)),
        ("90+30", "https://lichess.org/abc", ("rapid", 1290)),
        ("90+30", "Open", ("classical", 6600)),
        ("40/7200:3600", "", ("classical", 10_800)),
        ("", "Rated Blitz game", ("blitz", 300)),
        ("15 min + 10 sec", "Open", ("rapid", 1500)),
        ("10+0", "Casual game", ("rapid", 600)),
        ("30+0", "Rated Swiss", ("classical", 1800)),
        ("", "Grand Rapids Open", None),
        ("", "World Rapid and Blitz", None),
        ("?", "Open", None),
    ],
)
def test_the_speed(clock, event, expected):
    assert games.pace(clock, event) == expected


@pytest.mark.parametrize(
    "on_go", ["sys.exit(1)", "time.sleep(60)", "print('bestmove a1a8', flush=True)"]
)
def test_a_dead_engine_is_an_error(fake_engine, monkeypatch, on_go):
    monkeypatch.setattr(engine, "WAIT_SECONDS", 1)
    with pytest.raises(arpad.InputError, match="stopped, or does not answer"):
        arpad.estimate_strength(PATH, limit=1, engine=fake_engine(on_go))


def test_a_missing_engine_or_extra_says_how_to_install_it(run):
    assert "apt install stockfish" in run("strength", PATH, "--engine", "no-such-engine").stderr
    code = "import sys; sys.modules['chess'] = None; from arpad import *; import arpad.__main__"
    result = subprocess.run(
        [sys.executable, "-c", code, "strength", PATH], capture_output=True, text=True, check=False
    )
    assert result.stderr.startswith("Error: strength needs the package chess. Install the extra")


def test_the_range_follows_bayess_rule_and_allows_for_the_engine():
    figures = {"mean": 1500, "deviation": 300, "game_deviation": 480, "player_deviation": 320}
    fit = model.shipped()._replace(
        engines={"A": 0, "B": 100}, other_engine_deviation=500, **figures
    )
    # Four games leave a deviation of 400, so the reading has 9/25 of the weight, and 240 remains.
    assert fit.range([2000] * 4, "A") == fit.range([2100] * 4, "B") == (1680, 1370, 1990)
    assert fit.range([2000] * 4, "C") == (1680, 1300, 2060)


def test_the_manuals_example_runs_and_draws(stockfish, run, tmp_path, monkeypatch):
    page = (EXAMPLES.parent / "docs/strength.md").read_text("utf-8")
    command = shlex.split(re.search(r"^arpad (strength examples.*)", page, re.MULTILINE)[1])
    monkeypatch.chdir(tmp_path)
    result = run(command[0], EXAMPLES.parent / command[1], *command[2:])
    assert "not an official rating" in result.stdout
    assert (tmp_path / "form.png").read_bytes().startswith(b"\x89PNG")


def test_strong_players_of_unseen_real_games_read_stronger(stockfish, shared):
    text = (shared / "games/lichess-2018-by-band.pgn").read_text("utf-8")
    found = [f"[Event{each}" for each in text.split("[Event")[1:]]
    found.sort(key=lambda each: int(re.search(r'WhiteElo "(\d+)', each)[1]))

    def level(part):
        unseen = [g for g in part if data.lot(" ".join(next(games.records(g)).play.san), 30) < 5]
        judged = arpad.estimate_strength(pgn="".join(unseen[:8])).games
        estimates = [game.white.estimate for game in judged if game.white]
        return sum(estimates) / len(estimates)

    assert level(found[:100]) + 300 < level(found[-100:])


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n\n", "\n"),
        TEXT.replace("\n", "\n\n"),
        TEXT.replace("O-O-O", "0-0-0")
        .replace("O-O", "0-0")
        .replace(". ", ".")
        .replace("Nc6", "♞c6"),
        TEXT.replace(
            "Nc6 3.", "Nc6!? $1 {a (remark\n\nhere} (2... d6 (2... f5 +/-) 3. d4) += 3.", 1
        ),
    ],
    ids=range(4),
)
def test_pgn_as_people_save_it(text):
    assert [each.play for each in games.records(text)] == [
        each.play for each in games.records(TEXT)
    ]


def test_pasted_moves_and_another_language():
    assert next(games.records(MOVES)).play.uci == next(games.records(FIRST)).play.uci
    assert "move 2 is illegal: 'Sf3'" in next(games.records(MOVES.replace("Nf3", "Sf3"))).reason


def test_wherever_the_last_game_is_cut_the_whole_ones_remain():
    last = FIRST.replace("Nc6", "Nc6 {a remark}", 1).rpartition(" ")[0]
    whole = [next(games.records(FIRST)).play]
    for length in range(1, len(last)):
        found = games.records(f"{FIRST}\n\n{last[:length]}", notes=(notes := []))
        assert ([each.play for each in found], len(notes)) == (whole, 1), last[:length]


def test_a_cut_file_is_judged_with_a_note(stockfish, run, write):
    result = run("strength", write("cut.pgn", f"{TEXT}\n{FIRST[:-30]}"))
    assert "Lindqvist, Saga, rapid" in result.stdout
    assert "from 3 games" in result.stdout
    assert "The last game breaks off" in result.stderr


def test_pasted_games_without_results_are_not_taken_for_cut():
    found = games.records(f"{MOVES}\n\n{MOVES}", notes=(notes := []))
    assert ([each.reason for each in found], notes) == ([None, None], [])


def test_without_a_cache_folder_the_games_are_judged_all_the_same(stockfish, write, monkeypatch):
    monkeypatch.setenv("ARPAD_CACHE", str(write("a file", "") / "cache"))
    assert arpad.estimate_strength(PATH, limit=1).games[0].white


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal to a process group")
@pytest.mark.parametrize("moment", ["starting", "working"])
def test_ctrl_c_ends_the_workers_without_a_traceback(write, moment):
    """One worker presses Ctrl+C, which a terminal sends to the whole group."""
    hook = f"""
import contextlib, os, signal, sys, time
def reach(moment):
    if moment == {moment!r}:
        with contextlib.suppress(FileExistsError):
            os.mkdir(__file__ + ".pressed")
            os.killpg(0, signal.SIGINT)
        time.sleep(1)
if "popen_loky" in " ".join(sys.orig_argv):
    reach("starting")"""
    folder = write("sitecustomize.py", hook).parent
    code = """
import functools, signal, sitecustomize
from arpad.strength import workers
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with workers.running([functools.partial(sitecustomize.reach, "working")] * 4, 2) as results:
        list(results)
except KeyboardInterrupt:
    print("interrupted")"""
    result = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"PYTHONPATH": str(folder)},
        start_new_session=True,
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert (result.stdout, result.stderr) == ("interrupted\n", "")


def test_annotators_marks_and_unclosed_brackets():
    marked = MOVES.replace("1. e4 e5", "1 e4 N e5+- ⩲").replace("O-O ", "o–o ")
    other, plain, open = games.records(f"{marked} Black resigns 1-0\n\n{MOVES} *\n\n{MOVES} (d4 *")
    assert (other.play, open.reason) == (plain.play, "a variation's brackets do not pair up")


def test_the_limit_counts_one_players_games_and_a_near_name_is_noted(stockfish):
    assert arpad.estimate_strength(PATH, player="Novak", limit=1).levels[0].games == 1
    text = TEXT.replace("Lindqvist, Saga", "Lindqvist,S", 1)
    found = arpad.estimate_strength(pgn=text, player="Lindqvist, Saga", limit=1)
    assert found.notes == ("Assumed to be someone else: Lindqvist,S",)
