"""A real scheduler and two worker processes, on loopback."""

import os
import signal

import pytest
from distributed import LocalCluster

import arpad
from arpad.bulk import cluster
from tests.bulk.helpers import frame, games

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def dask():
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as running:
        yield running


def test_the_result_is_the_same_when_a_worker_is_killed(dask, tmp_path):
    rows, killed = games(1, 2400, 60), []
    for month in range(12):
        frame(rows[200 * month :][:200]).write_csv(tmp_path / f"{month:02}.csv")

    def kill_on_the_way(steps, label, *details, **more):
        for step in steps:
            if not killed:
                with dask.get_client() as client:
                    held = client.has_what()
                    killed.append(client.run(os.getpid)[max(held, key=lambda w: len(held[w]))])
                os.kill(killed[0], signal.SIGKILL)
            yield step

    files, address = tmp_path / "*.csv", dask.scheduler_address
    found = arpad.replay(files, system="lichess", cluster=address, progress=kill_on_the_way)
    assert found.players.equals(arpad.replay(files, system="lichess").players)
    with dask.get_client() as client:
        assert killed[0] not in client.run(os.getpid).values()


def test_a_workers_error_reaches_the_user(dask, write):
    with pytest.raises(arpad.InputError, match=r"games\.pgn\.gz.*cut short"):
        arpad.replay(write("games.pgn.gz", b"\x1f\x8b\x08\0"), cluster=dask.scheduler_address)


def test_a_cluster_without_workers_is_an_error(write, monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 1)
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as idle,
        pytest.raises(arpad.InputError, match="no workers"),
    ):
        arpad.replay(write("games.csv", "white,black,result\n"), cluster=idle.scheduler_address)
