import json
import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import arpad
from arpad.cli import arpad as command
from arpad.sources import client
from tests.sites import Site

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def required():
    """What to do without something that CI must have."""
    return pytest.fail if os.environ.get("ARPAD_REQUIRE_ALL") else pytest.skip


@pytest.fixture(scope="session")
def shared(required):
    if not (SHARED / "truth").is_dir():
        required("the real reports and FIDE's published figures are not in ../shared")
    return SHARED


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def run():
    def run(*arguments):
        return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)

    return run


@pytest.fixture
def run_json(run):
    def run_json(*arguments):
        result = run(*arguments, "--format", "json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run_json


@pytest.fixture
def no_engine(monkeypatch):
    monkeypatch.setenv("ARPAD_ENGINE", "none")


@pytest.fixture(scope="session")
def stockfish(required):
    from arpad.strength import engine

    try:
        return engine.located("stockfish", [])
    except arpad.InputError as error:
        required(str(error))


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ARPAD_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("LICHESS_TOKEN", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def new_site(monkeypatch):
    """Starts servers on the loopback, and shortens the client's waits."""
    monkeypatch.setattr(client, "WAIT_SECONDS", 2)
    monkeypatch.setattr(client, "BACK_OFF_SECONDS", 0.2)
    monkeypatch.setattr(client, "_left_alone_until", {})
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Site())


@pytest.fixture
def site(new_site, monkeypatch):
    """It stands in for FIDE's site, Lichess and Chess.com."""
    site = new_site()
    monkeypatch.setenv("ARPAD_FIDE_URL", f"{site.address}/download/")
    monkeypatch.setenv("ARPAD_LICHESS_URL", site.address)
    monkeypatch.setattr("arpad.sources.playing_sites.CHESSCOM", site.address)
    return site
