import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import arpad
from arpad.cli import arpad as command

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


@pytest.fixture(scope="session")
def stockfish(required):
    from arpad.strength import engine

    try:
        return engine.located(None)
    except arpad.InputError as error:
        required(str(error))


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ARPAD_CACHE", str(tmp_path / "cache"))
