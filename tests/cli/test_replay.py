import subprocess
import sys
import xml.etree.ElementTree as ET

import polars as pl
import pytest

import arpad
from tests.bulk import reference
from tests.bulk.helpers import frame, games

PAPER = "1500/200", "1400/30:win", "1550/100:loss", "1700/300:loss"


@pytest.fixture
def path(write):
    return write("games.csv", frame(games(1)).write_csv().replace("P3", "$P3<b>$"))


@pytest.mark.parametrize(
    ("system", "expected"),
    [("glicko", (1464.106463, 151.398902)), ("glicko2", (1464.050671, 151.516524))],
)
def test_calc_gives_the_papers_figures(run_json, system, expected):
    found = run_json("calc", *PAPER, "--system", system)
    assert (found["new_rating"], found["new_deviation"]) == pytest.approx(expected)
    assert [game["expected"] for game in found["games"]] == pytest.approx(
        [0.639468, 0.431842, 0.302841], abs=1e-6
    )


def test_calc_marks_a_provisional_lichess_rating(run):
    result = run("calc", "1500/350", "1500/350:win:white", "--system", "lichess")
    assert "New rating: 1658.56?" in result.stdout


def test_calc_shows_what_it_assumed(run):
    assert "assumed" in run("calc", "1500", "1400:win", "--system", "glicko2").stdout.lower()


@pytest.mark.parametrize("period", ["game", "month"])
def test_the_history_holds_every_rating(run, path, tmp_path, period):
    run("replay", path, "--period", period, "--history", out := tmp_path / "history.parquet")
    earlier, expected = [], []
    for part in reference.periods(games(1), period):
        earlier += part
        if any("P0" in game for game in part):
            expected.append(reference.elo(earlier, period, 20, 0)["P0"])
    assert pl.read_parquet(out).filter(name="P0")["rating"].to_list() == pytest.approx(expected)


def test_a_name_stays_text_in_a_chart(run, path, tmp_path):
    out = tmp_path / "chart.svg"
    run("replay", path, "--system", "glicko", "--player", "$P3<b>$", "--plot", out)
    assert ET.parse(out).getroot().tag.endswith("svg")
    assert "$P3&lt;b&gt;$" in out.read_text("utf-8")


def test_compare_draws_its_calibration(run, path, tmp_path):
    result = run("compare", path, "--plot", out := tmp_path / "chart.png")
    assert result.stdout.count("±") == 1 + 7 + 7 + 6
    assert out.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--plot", "a.png"], "go together"),
        (["--player", "P1", "--plot", "a.gif"], "PNG or SVG"),
        (["--player", "Nobody", "--plot", "a.png"], "no player called"),
        (["--history", "games.csv"], ".parquet"),
        (["--output", "games.csv"], "games.csv"),
        (["missing*.pgn"], "no file matches"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(run, path, monkeypatch, options, message):
    monkeypatch.chdir(path.parent)
    before, result = path.read_bytes(), run("replay", "games.csv", *options)
    assert (result.exit_code != 0, message in result.stderr) == (True, True)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [before]


@pytest.mark.parametrize("option", ["--history", "--plot", "--output"])
def test_no_file_replaces_a_book_or_a_read_only_file(run, write, tmp_path, option):
    suffix, follow = (".svg", ["--player", "A"]) if option == "--plot" else (".parquet", [])
    games, kept = write("games.csv", "white,black,result\nA,B,1\n"), write(f"kept{suffix}", "mine")
    kept.chmod(0o444)
    arpad.Book.create(book := tmp_path / f"book{suffix}")
    for path in (kept, book):
        before = path.read_bytes()
        assert run("replay", games, option, path, *follow).exit_code == 1
        assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="It limits the size of files, as POSIX can.")
@pytest.mark.parametrize(
    ("command", "in_memory"),
    [("replay games.csv --history all.parquet", 10**9), ("compare games.csv", 1)],
)
def test_a_full_disk_is_a_plain_error(write, tmp_path, command, in_memory):
    write("games.csv", "white,black,result\n" + "".join(f"A{n},B{n},1\n" for n in range(300)))
    program = (
        "import resource, signal; from arpad.bulk import scratch; from arpad.cli import arpad;"
        f"scratch.IN_MEMORY = {in_memory}; signal.signal(signal.SIGXFSZ, signal.SIG_IGN);"
        "from arpad import replay_arrays; replay_arrays([0], [1], [2]);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); arpad()"
    )
    ran = subprocess.run(
        [sys.executable, "-c", program, *command.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (ran.returncode, "Traceback" in ran.stderr) == (1, False), ran.stderr
    assert "cannot be written" in " ".join(ran.stderr.split())
    assert [path.name for path in tmp_path.iterdir()] == ["games.csv"]
