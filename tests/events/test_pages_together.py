"""Several pages of one event."""

import datetime as dt
import random

import pytest

import arpad
from arpad import Book, InputError
from arpad.formats.reports import OnlyPlayersError
from tests.formats.invented_pages import DETAILS, Swiss, page, played, table

IDS = {9000 + n for n in range(1, 8)}


@pytest.fixture
def saved(write):
    return lambda *pages: [write(f"{n}.html", content) for n, content in enumerate(pages)]


@pytest.fixture
def together(saved):
    def together(*pages):
        period = arpad.rate(saved(*pages))
        [event] = period.events
        return event.tournament, " ".join(period.notes)

    return together


def test_the_next_rounds_pairings_join_the_cross_table(together):
    swiss = Swiss(1, results="1½0")
    everything, last = swiss.played(), swiss.pairings(swiss.rounds[-1])
    swiss.rounds = swiss.rounds[:-1]
    event, _ = together(page(swiss.cross_table()), page(last))
    assert played(event) == everything


@pytest.mark.parametrize("seed", range(60))
def test_any_choice_of_pages_counts_each_game_once(together, seed):
    swiss, chance = Swiss(seed, results="1½01½0+"), random.Random(seed)
    everything = swiss.played()
    views = [
        ([swiss.cross_table()], everything),
        ([swiss.cross_table(order=swiss.numbers[::-1])], everything),
        *(([swiss.pairings(r)], {g for g in everything if g[0] == r}) for r in swiss.rounds),
        *(
            (swiss.card(n), {g for g in everything if swiss.plain(n) in dict(g[1])})
            for n in (1, 2, 3)
        ),
    ]
    chosen = chance.sample(views, chance.randint(2, 4))
    pages = [page(*tables, details=chance.choice([DETAILS, []])) for tables, _ in chosen]
    event, _ = together(*pages, page(swiss.start_list(), details=chance.choice([DETAILS, []])))
    assert played(event) == set().union(*(games for _, games in chosen))
    assert len({p.id for p in event.players} & IDS) == len(event.players)


def test_single_rounds_join(together):
    swiss = Swiss(1)
    event, notes = together(*(page(swiss.pairings(round)) for round in swiss.rounds))
    assert (played(event), event.rounds, event.federation) == (swiss.played(), 7, "NOR")
    assert "No pairings" not in notes
    event, notes = together(page(swiss.pairings(3)))
    assert (event.rounds, "No pairings are given for round 1" in notes) == (None, True)


def test_a_card_beside_single_rounds_without_details(together):
    swiss = Swiss(1, players=6, results="1½0")
    rounds = (page(swiss.pairings(round), details=[]) for round in swiss.rounds)
    event, _ = together(page(*swiss.card(1), details=[]), *rounds)
    assert (played(event), event.start.day, event.end.day) == (swiss.played(), 6, 8)


def test_a_later_card_adds_its_result_and_its_k(together):
    swiss = Swiss(1, players=6, results="1")
    card, (*early, last) = page(*swiss.card(swiss.games[-1][1])), swiss.games
    expected, swiss.games = swiss.played(), [*early, (*last[:3], "")]
    event, notes = together(card, page(swiss.cross_table()))
    assert played(event) == expected
    assert [p.number for p in event.players if p.k == 40] == [last[1]]
    assert "Only the figures" not in notes
    swiss.games = [*early, (*last[:3], "0")]
    with pytest.raises(InputError, match="Save both pages again"):
        together(card, page(swiss.cross_table()))


def test_cards_of_two_events_of_one_name_stay_apart(saved):
    cards = (page(*Swiss(seed, 6, results="1").card(1), details=[]) for seed in (1, 2))
    assert len(arpad.rate(saved(*cards)).events) == 2


def test_the_start_lists_details_serve_the_cross_table(together):
    swiss = Swiss(1)
    event, notes = together(page(swiss.cross_table(), details=[]), page(swiss.start_list()))
    assert (event.start, event.rounds) == (dt.date(2026, 3, 6), 7)
    assert [p.born for p in event.players] == list(range(1991, 1998))
    assert "days of play are taken from" in notes


def test_namesakes_go_by_start_number_and_never_by_rank(together):
    swiss = Swiss(1)
    swiss.name[2], swiss.rating[2] = swiss.name[1], swiss.rating[1]
    event, _ = together(page(swiss.cross_table()), page(swiss.start_list()))
    assert [p.id for p in event.players] == sorted(IDS)
    by_rank = swiss.cross_table(order=[2, 1, 7, 6, 5, 4, 3])
    event, notes = together(page(by_rank), page(swiss.start_list()))
    assert [p.id for p in event.players] == [None, None, 9007, 9006, 9005, 9004, 9003]
    assert "no entry that fits 2 players" in notes


def test_a_number_with_another_name_gives_no_id(together):
    swiss = Swiss(1)
    listed, swiss.name[3] = page(swiss.start_list()), "Late, Lou"
    event, notes = together(listed, page(swiss.cross_table()))
    assert (event.players[2].id, "Late Lou" in notes) == (None, True)


@pytest.mark.parametrize(("label", "rating"), [("RtgI", 1444), ("Rtg", 2000)])
def test_only_ratings_that_are_called_fides_overrule_the_table(together, label, rating):
    swiss = Swiss(1)
    swiss.rating[1] = 2000
    rows = swiss.start_list()
    rows[0][5], rows[1][5] = label, 1444
    event, notes = together(page(rows), page(swiss.cross_table()))
    assert (event.players[0].rating, "gives other ratings" in notes) == (rating, True)


def test_another_events_list_is_refused(together):
    swiss = Swiss(1)
    strangers = table([["No.", "Name", "FideID"], [1, "Zed, Zoe", 77], [2, "Yu, Yan", 78]])
    for listed in page(swiss.start_list(), name="Hill Open"), strangers:
        with pytest.raises(OnlyPlayersError, match="not the start list of 'Quay Open'"):
            together(listed, page(swiss.cross_table()))


def test_the_book_and_norms_take_the_pages_together(saved, tmp_path):
    swiss = Swiss(1, results="1½0")
    paths = saved(page(swiss.start_list()), page(*swiss.card(1)), page(swiss.cross_table()))
    book = Book.create(tmp_path / "book", month="2026-03")
    assert len(book.add(paths).receipts) == 1
    assert sum(each.games for each in book.live().players) == 2 * len(swiss.played())
    assert arpad.norms(paths, player=9002, title="GM").norms[0].name == "Bøe Bo"
