import pytest

import arpad


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ARPAD_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def stockfish(required):
    from arpad.strength import engine

    try:
        return engine.located(None)
    except arpad.InputError as error:
        required(str(error))
