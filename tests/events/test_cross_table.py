import arpad
from arpad.events.cross_table import cross_table
from tests.builders import EXAMPLES, event


def table_of(games):
    found = cross_table(games)
    return found, {row.player.name: (float(row.points), *row.cells) for row in found.rows}


def test_a_round_robin_is_a_grid_whose_two_sides_agree():
    (masters,) = arpad.read(EXAMPLES / "fjord-masters.trf")
    found, rows = table_of(masters.games)
    assert (found.is_grid, found.columns, rows["Aune, Sindre"][0]) == (True, 10, 6)
    for n, row in enumerate(found.rows):
        pairs = {cell + found.rows[m].cells[n] for m, cell in enumerate(row.cells) if m != n}
        assert (pairs <= {"10", "01", "½½"}, row.cells[n]) == (True, "")


def test_a_swiss_has_a_column_for_each_round():
    a, b, c, d, e, f = map(arpad.Player, "ABCDEF")
    win, draw = arpad.Score.WIN, arpad.Score.DRAW
    games = [
        arpad.Game(a, b, win, round=1),
        arpad.Game(c, d, draw, round=1),
        arpad.Game(e, f, win, arpad.Status.FORFEIT, round=1),
        arpad.Game(c, a, arpad.Score.LOSS, round=2),
        arpad.Game(b, None, draw, arpad.Status.BYE, round=2),
    ]
    found, rows = table_of(games)
    assert (found.is_grid, list(rows)) == (False, [*"AEBDCF"])
    assert (rows["A"], rows["B"], rows["F"]) == (
        (2, "3w1", "5b1"),
        (0.5, "1b0", "bye ½"),
        (0, "2b-", ""),
    )


def test_a_large_ladder_lists_each_players_games_in_turn():
    players = [arpad.Player(f"P{n:02}") for n in range(42)]
    games = event(*((players[0], other, 1) for other in players[1:])).games
    found, rows = table_of([arpad.Game(g.white, g.black, g.score) for g in games])
    assert (found.is_grid, found.by_round, found.columns) == (False, False, 41)
    assert rows["P41"][:3] == (0, "1b0", "")
