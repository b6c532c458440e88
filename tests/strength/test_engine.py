"""With Stockfish: running it, and where a player loses points."""

import os
import subprocess
import sys

import pytest

import arpad
from tests.builders import EXAMPLES

pytest.importorskip("chess", reason="the strength extra is not installed")
import chess

from arpad.strength import engine, errors, losses
from tests.strength.samples import MOVES, PATH, ranges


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


def test_analysed_games_are_not_analysed_again(stockfish, monkeypatch):
    first = arpad.estimate_strength(PATH, limit=1)
    monkeypatch.setattr(engine, "analyse", None)
    assert arpad.estimate_strength(PATH, limit=1) == first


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


def test_it_says_which_model_answered(stockfish, run, run_json):
    with_engine, without = (run_json("strength", PATH, *o) for o in ((), ("--engine", "none")))
    assert (with_engine["model"], with_engine["engine"][:9]) == ("moves and engine", "Stockfish")
    assert (without["model"], without["engine"], without["phases"]) == ("moves", None, [])
    assert "The model with an engine answered" in run("strength", PATH).stdout
    assert "The model without an engine" in run("strength", PATH, "--engine", "none").stdout


def test_no_engine_is_needed(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *a, **k: None)
    found = arpad.estimate_strength(PATH)
    assert (found.model, found.levels[0].games, found.notes) == ("moves", 3, ())
    monkeypatch.setenv("ARPAD_ENGINE", "no-such-engine")
    assert arpad.estimate_strength(PATH).notes == (
        "The engine that ARPAD_ENGINE names was not found",
    )


def test_a_version_that_was_not_measured_only_finds_the_losses(stockfish, monkeypatch):
    monkeypatch.setattr(engine, "name_of", lambda path: "Stockfish dev-20300101")
    found = arpad.estimate_strength(PATH)
    assert ranges(found) == ranges(arpad.estimate_strength(PATH, engine="none"))
    assert (found.model, len(found.phases) > 1) == ("moves", True)


def test_a_queen_that_is_given_away_is_the_costliest_move(stockfish):
    opening = MOVES.partition(" 14.")[0]
    found = arpad.estimate_strength(pgn=f"{opening} 14. Qa4 Bd7 15. Qxc6 Bxc6", side="white")
    worst = found.costly_moves[0]
    assert (worst.game, worst.move) == (1, "15. Qxc6")
    assert worst.chances_before > 50 > 25 > worst.chances_after
    assert sum(phase.share for phase in found.phases) in (0, 99, 100, 101)


def test_phases_and_losses_from_given_scores():
    """Black's second move goes from level to 300 down: from 50% to 24.9%, on Lichess's curve."""
    game = ["e2e4", "e7e5", "g1f3", "f7f6"]
    analysis = engine.Analysis([0, 0, 0, 0, 300], ["e2e4", "c7c5", "g1f3", "b8c6", "f3e5"])
    moves = list(errors.moves(game, analysis))
    assert [round(move.loss, 3) for move in moves] == [0, 0, 0, 0.251]
    assert {move.phase for move in moves} == {"opening"}
    assert errors._phase(chess.Board("r1b1k1n1/8/8/8/8/8/8/R1B1K1N1 w - - 0 30")) == "endgame"
    assert errors._phase(chess.Board("r1b1k1n1/8/8/8/8/8/8/R1BQK1N1 w - - 0 13")) == "middlegame"


@pytest.mark.parametrize(("games", "stands_out"), [(1, False), (10, True)])
def test_a_phase_stands_out_only_with_enough_games(games, stands_out):
    """A game is expected to lose 1, so its share has a deviation of the root of 0.2 / 4: 22%."""
    usual = losses.UsualLosses(dict.fromkeys(errors.PHASES, (-2.9957, 0)), dispersion=0.2)
    plain = errors.AnalysedMove(0, "opening", 0.5, 0.03, 0, False, False, False, False)
    moves = [plain, plain._replace(phase="endgame", loss=0.09), plain._replace(chances=0.99)] * 10
    found = list(losses.by_phase([losses.OwnGame(1, (), moves, 1500)] * games, usual))
    assert found == [
        ("opening", 10 * games, 25, 50, stands_out),
        ("endgame", 10 * games, 75, 50, stands_out),
    ]


def test_the_manuals_losses(stockfish, run):
    if engine.name_of(stockfish) != "Stockfish 15.1":
        pytest.skip("the manual shows Stockfish 15.1's figures")
    shown = (EXAMPLES.parent / "docs/online.md").read_text("utf-8").split("```text\n")[1]
    assert shown.partition("```")[0] in run("strength", EXAMPLES / "online-blitz.pgn").stdout
