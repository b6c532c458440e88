"""Files that share FIDE ids: one event counts once, and two stay two."""

import arpad
from tests.builders import figures, trf, trf_line
from tests.sites import ANN, BOB, CY, DI, game

CUP = trf(
    "052 2026/03/23",
    trf_line(1, ANN.name, 2000, "2 w 1", "3 b 0", id=ANN.id),
    trf_line(2, BOB.name, 2000, "1 b 0", "4 w =", id=BOB.id),
    trf_line(3, CY.name, 2200, "4 w 1", "1 w 1", id=CY.id),
    trf_line(4, "Noid, Nils", 1800, "3 b 0", "2 b ="),
    start="2026/03/02",
)


def test_a_player_without_an_id_counts_once_too(write):
    one, copy = write("one.trf", CUP), write("copy.trf", CUP)
    assert figures(arpad.rate(one, copy)) == figures(arpad.rate(one))


def test_one_like_pairing_on_an_unknown_day_joins_nothing(write):
    tags = {"Event": "County League", "Date": "2026.03.14", "Round": 1}
    stranger = DI._replace(id=10000009, name="Eng, Ed")
    league = write("league.pgn", game(ANN, BOB, **tags) + game(DI, stranger, **tags))
    period = arpad.rate(write("cup.trf", CUP), league)
    assert (len(period.events), period.player("Ann").games) == (2, 3)


def test_real_files_given_twice(shared, write):
    for name in ("twic-1305.pgn", "lichess-broadcast-world-rapid-women-2024.pgn"):
        path = shared / "samples/pgn" / name
        assert figures(arpad.rate(path, write(name, path.read_bytes()))) == figures(
            arpad.rate(path)
        )
