"""Saved pages, and tables copied from them."""

import datetime as dt
import gzip
import time
from collections import Counter
from email.message import EmailMessage
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import arpad
from arpad import InputError
from arpad.events import pairing
from arpad.formats.reports import OnlyPlayersError
from arpad.model import PairingSystem, Status
from tests.formats import invented_pages as invented
from tests.formats.invented_pages import Square, Swiss, page, played, table

EXAMPLE = Path(__file__).parents[2] / "examples/advent-junior.html"
FORMS = page, invented.as_csv, invented.as_workbook, invented.pasted, invented.pasted_whole
GAMES = [["White", "Black", "Result"], ["Ash", "Bay", "1-0"]]


@pytest.fixture
def read(write):
    def read(content):
        [event] = arpad.read(write("saved", content))
        return event

    return read


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(12))
def test_every_form_of_every_table_gives_the_events_games(read, seed, form):
    swiss = Swiss(seed, players=4 + seed % 8, results=[*"1½01½0+-", ""])
    own = {game for game in swiss.played() if any(name == "Ash Ann" for name, _ in game[1])}
    for tables, expected in [
        ([swiss.cross_table()], swiss.played()),
        ([swiss.cross_table(order=swiss.numbers[::-1])], swiss.played()),
        ([swiss.pairings()], swiss.played()),
        (swiss.card(1), own),
    ]:
        event = read(form(*tables))
        assert played(event) == expected
        assert {(p.name.replace(",", ""), p.rating, p.title or "") for p in event.players} <= {
            (swiss.plain(n), swiss.rating[n], swiss.title[n]) for n in swiss.numbers
        }
        assert (event.name, event.start, event.end, event.rounds, event.federation) == (
            *("Quay Open", dt.date(2026, 3, 6), dt.date(2026, 3, 12), 7, "NOR"),
        )
        assert (event.time_control.seconds, len(event.notes)) == (7200, len(event.cards_of))


def test_pairings_are_dated_by_their_headings_and_never_by_the_last_update(read):
    swiss = Swiss(1)
    event = read(page(swiss.pairings(), details=[]))
    assert {(g.round, g.date.day) for g in event.games} == {(1, 6), (2, 7), (3, 8)}
    assert sum(game.status is Status.BYE for game in event.games) == 3
    update = [["Last update", "2026/04/01"]]
    assert read(page(swiss.cross_table(), details=update)).start is None


def test_each_round_may_have_a_table_of_its_own(read):
    marked = [GAMES[0], ["Bay *)", "Ash", "0 - 1"]]
    event = read(f"<h1>Cup</h1><h3>Round 1</h3>{table(GAMES)}<h3>2. Runde</h3>{table(marked)}")
    assert [(g.round, g.white.name) for g in event.games] == [(1, "Ash"), (2, "Bay")]


def test_any_pages_table_of_games(read):
    event = read(
        "<table><tr><th>Date<th colspan=2>White<th>Black<th>Result"
        "<tr><td rowspan=2>2026-03-07<td>Ann<br>Ash<td><img src=a.png><td>Bay<td>&frac12;-&frac12;"
        "<tr><td colspan=2><b>C</b>ole<script>x</script><td>Dunn&nbsp;<td>0-1</table>"
    )
    assert [(g.date.day, g.white.name, g.black.name, g.score) for g in event.games] == [
        (7, "Ann Ash", "Bay", 50),
        (7, "Cole", "Dunn", 0),
    ]


def test_packed_single_file_and_windows_pages(read):
    swiss = Swiss(2)
    content = page(swiss.cross_table())
    single = EmailMessage()
    single["From"] = "<Saved by a browser>"
    single.set_content(content, subtype="html", cte="quoted-printable")
    single.add_related(b"\x89PNG\0\xff", "image", "png")
    viewer = content.replace("<body>", '<body><pre>\n[Event "Final"]\n[White "X"]\n</pre>')
    for data in gzip.compress(content.encode()), bytes(single), content.encode("utf-16"), viewer:
        assert played(read(data)) == swiss.played()


def test_the_example_card():
    [event] = arpad.read(EXAMPLE)
    mia = event.players[0]
    assert (mia.name, mia.rating, mia.born, mia.k) == ("Novak, Mia", 1712, 2013, None)
    assert [(g.white == mia, g.opponent_of(mia).rating, g.score_of(mia)) for g in event.games] == [
        *((True, 1650, 100), (False, 1820, 50), (True, 1760, 100)),
        *((False, 1905, 0), (True, 1590, 100)),
    ]
    assert any("Only the figures of 'Novak, Mia'" in note for note in arpad.rate(EXAMPLE).notes)


def test_a_cards_k_is_its_players_and_a_copy_has_no_colours(read):
    card = Swiss(3, results="10").card(1)
    event = read(page(*card))
    assert [(p.k, p.fide_id) for p in event.players if p.k or p.id] == [(40, 9001)]
    assert event.players[0].name == "Ash, Ann"
    assert not any(game.colours_known for game in read(invented.pasted(*card)).games)


def card_of(*results, block=(), ratings=("Rtg",)):
    rows = [
        [n, invented.NAMES[n], *range(1800, 1800 - len(ratings), -1), result]
        for n, result in enumerate(results, 1)
    ]
    return [["Name", "Ash, Ann"], *block], [["Rd.", "Name", *ratings, "Res."], *rows]


def test_a_cards_forfeits_and_unfinished_games(read):
    event = read(page(*card_of("- 1K", "w 0K", "+", "-", Square("s", ""), "")))
    assert [(g.status, g.score_of(event.players[0])) for g in event.games] == [
        *[(Status.FORFEIT, 100), (Status.FORFEIT, 0)] * 2,
        *[(Status.UNFINISHED, None)] * 2,
    ]


def test_a_card_is_no_match_and_no_round_robin(read):
    event = read(page(*card_of("w 1"), details=[]))
    assert not pairing.is_match(event)
    assert pairing.format_of(event)[:2] == (PairingSystem.SWISS, 0)


def test_national_ratings_never_pass_for_fides(read, write):
    block = [["Rating", 1950], ["Rating national", 1950], ["Rating international", 1900]]
    both = read(page(*card_of("w 1", block=block, ratings=("RtgN", "RtgI"))))
    assert [p.rating for p in both.players] == [1900, 1799]
    assert not any("FIDE's" in note for note in both.notes)
    assert "may not be FIDE's" in read(page(*card_of("w 1", block=block))).notes[0]
    national, swiss = [["Rating calculation", "Rating national"]], Swiss(4)
    for rows in swiss.cross_table(), swiss.pairings():
        assert "may not be FIDE's" in read(page(rows, details=national)).notes[0]
    listed = arpad.read_list(write("list", page(swiss.start_list(), details=national)))
    assert "may not be FIDE's" in listed.notes[0]
    change = write("list", page([["Name", "RtgN", "rtg+/-"], ["Ash", 1500, 12]]))
    assert arpad.read_list(change).entries[0].player.rating is None


def test_a_table_cut_at_150_rows_marks_the_players_who_lack_games(read):
    rows = [[n, f"P{n}", 1800, f"{n + 150}w1" if n < 3 else "-0"] for n in range(1, 151)]
    event = read(page([["No.", "Name", "Rtg", "1.Rd"], *rows]))
    assert (event.played, [player.name for player, _ in event.doubts]) == ([], ["P1", "P2"])
    assert "complete list" in event.notes[0]


REFUSED = {
    "unrelated": ("<html><p>Hello</p></html>", "no table of games.*save a cross-table"),
    "schedule": (page([["Round", "Date", "Time"], [1, "2026/03/06", "10:00"]]), "no table of"),
    "teams": (page([["No.", "Team", "Team", "Res."], [1, "A", "B", "3 : 1"]]), "Of a team event"),
    "line-up": (page([["Bo.", "Name", 1, 2], [1, "Ash", 1, 0]]), "a team's table"),
    "nobody's card": (table(card_of("w 1")[1]), "does not say whose"),
    "result": (page(*card_of("- 1")), "line 1: '- 1' is an unknown result"),
    "line": (table([*GAMES, ["Ash", "Cy", "2"]]).replace("<tr>", "\n<tr>"), "line 4: '2' is"),
    "cut short": (table(GAMES)[:-15], "truncated"),
    "deep": ("<table>" + "<div>" * 100_000, "250 elements"),
    "wide": ("<table><tr><td colspan=99999999999>a</table>", "1,000 columns"),
    "cells": ("<table>" + "<tr><td colspan=1000>" * 2001 + "</table>", "2,000,000 cells"),
    "large": ("<html>" + " " * 20_000_000, "20 MB"),
    "Safari": (b"bplist00\x01\x02", "Page Source"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_is_refused(read, case):
    content, message = REFUSED[case]
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_start_list_alone_names_the_pages_with_games(read):
    with pytest.raises(OnlyPlayersError, match="save a cross-table, the pairings or a player's"):
        read(page(Swiss(1).start_list()))


def test_many_attributes_take_no_time(read):
    attributes = " ".join(f"a{n}=1" for n in range(100_000))
    began = time.process_time()
    assert read(f"<p {attributes}>{table(GAMES)}").played
    assert time.process_time() - began < 3


@pytest.mark.parametrize("command", ["rate", "replay"])
def test_the_site_is_not_fetched(run, monkeypatch, command):
    monkeypatch.delattr("arpad.sources.client.Client.get")
    result = run(command, "https://s2.chess-results.com/tnr1.aspx?lan=1&art=5")
    assert "does not fetch" in " ".join(result.stderr.split())


def site_rows(path):
    """The page's table by its labels, as another parser sees it."""
    soup = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    header, *rows = (
        [cell.get_text().strip() for cell in row.select("th, td")]
        for row in soup.select("table.CRs1 tr")
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("swiss-details-british", "TB1"),
        ("swiss-live-jeddah", "Pts."),
        ("roundrobin-ussa", "Pts."),
    ],
)
def test_real_cross_tables_add_up_to_their_points(shared, name, column):
    path = shared / f"samples/pages/cr-art5-{name}-2026.html"
    [event], points = arpad.read(path), Counter()
    for game in event.games:
        for player, score in zip((game.white, game.black), game.scores, strict=True):
            points[player] += score or 0
    assert {p.name: points[p] for p in event.players} == {
        row["Name"]: 100 * float(row[column].replace(",", ".")) for row in site_rows(path)
    }


def test_a_real_grid_and_its_pairings_give_the_same_figures(shared):
    paths = sorted(shared.glob("samples/pages/*ussa*"))

    def figures(*given):
        return {p.name: (p.games, p.change) for p in arpad.rate(*given, date="2026-08-08").players}

    assert figures(paths[0]) == figures(paths[1]) == figures(paths)
    assert sum(games for games, _ in figures(paths).values()) == 2 * 35
    assert arpad.rate(paths).events[0].start == dt.date(2026, 8, 8)


def test_real_standings_are_a_list_with_k(shared):
    path = shared / "samples/pages/cr-art1-standings-portimao-2024.html"
    assert [
        (e.player.name, e.player.rating, e.player.k) for e in arpad.read_list(path).entries
    ] == [
        (row["Name"], int(row["RtgI"]) or None, int(row["K"] or 0) or None)
        for row in site_rows(path)
    ]


def test_the_k_of_real_standings_gives_the_sites_own_changes(shared):
    path = shared / "samples/pages/cr-art1-standings-portimao-2024.html"
    rated = [
        (entry.player.k, *(float(row[label].replace(",", ".")) for label in ("w-we", "rtg+/-")))
        for entry, row in zip(arpad.read_list(path).entries, site_rows(path), strict=True)
        if entry.player.k
    ]
    assert len(rated) > 80
    assert all(k * surplus == pytest.approx(change, abs=0.051) for k, surplus, change in rated)


def test_a_real_start_list_supplies_the_ids(shared):
    start, cross = sorted(shared.glob("samples/pages/*jeddah*"))
    ids = Counter(int(row["FideID"] or 0) or None for row in site_rows(start))
    for period in arpad.rate([start, cross]), arpad.rate(cross, rating_list=start):
        assert Counter(each.player.fide_id for each in period.players) == ids
    [event] = arpad.rate([start, cross]).events
    assert [p.fide_id for p in event.tournament.players] == [
        int(row["FideID"] or 0) or None for row in site_rows(start)
    ]
    assert event.tournament.rounds == 7


def test_a_card_saved_as_csv(shared):
    [event] = arpad.read(shared / "faults/month/player-card.csv")
    mia = event.players[0]
    assert (mia.name, mia.rating, mia.born) == ("Novak Mia", 1712, 2013)
    assert [(g.white.name, g.score) for g in event.played] == [("Novak Mia", 100), ("Bara Eva", 50)]
