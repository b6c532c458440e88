"""The indexed copy against the book's plain readers, on seeded random books."""

import itertools
import random
from decimal import Decimal

import pytest

from arpad import Month, RatingType
from arpad.book.snapshot.snapshot import Choice, Snapshot
from arpad.rating.rankings import Request
from tests.book.helpers import against, equals, play

STANDARD = RatingType.STANDARD
FILTERS = [
    {},
    {"all": True},
    {"all": True, "unrated": True},
    {"women": True},
    {"juniors": True, "all": True},
    {"girls": True},
    {"federation": "NOR", "unrated": True},
    {"federation": "XXX"},
]


def busy_book(start, seed):
    """With ties, idlers, juniors who grow up, a revision, pending games and a waiting merge."""
    chance = random.Random(seed)
    members = [
        (
            f"{chance.choice(['Åse', 'Ann', 'Bo'])} {n}",
            chance.choice([None, 1405, 1500, 1500, 1500, 1800]),
            chance.choice([None, 1980, 2005, 2006]),
            50,
            None,
            chance.choice([None, 900 - n, f"c{n}"]),
            chance.choice("FM"),
            chance.choice([None, "NOR", "NOR", "SWE", "DEN"]),
        )
        for n in range(60)
    ]
    rules = "inactive_after_months = 2" + "\nstarting_rating = 1500\nminimum_games = 4" * (seed % 2)
    book = start(*members, month="2025-10", rules=rules)

    def add(day, **details):
        field = chance.sample([name for name, *_ in members[:50]], 12)
        pairs = chance.sample(list(itertools.combinations(field, 2)), 30)
        book.add(play(day, *((*pair, chance.choice([0, 0.5, 1])) for pair in pairs), **details))

    for day in ("2025-10-05", "2025-11-05", "2025-12-05", "2025-12-29", "2026-01-05"):
        add(day)
    add("2025-11-09", control="15+10")
    book.publish("2026-02", confirm=True)
    book.remove(2)
    book.publish("2026-02", confirm=True)
    add("2026-02-05")
    add("2026-03-05")
    book.merge(members[55][0], members[1][0])
    return book


def same(found, expected):
    assert found.players == expected.players
    assert (found.month, found.label, found.compared) == (
        expected.month,
        expected.label,
        expected.compared,
    )


@pytest.mark.parametrize("seed", range(4))
def test_every_ranking_equals_the_books_own(start, seed):
    book = busy_book(start, seed)
    snapshot = Snapshot.of(book.path)
    versions = [*((month, None) for month in snapshot.months), (Month(2026, 1), 1), (None, None)]
    for kind, (month, revision), shown in itertools.product(snapshot.types, versions, FILTERS):

        def plain(**more):
            options = {"type": kind, **shown, **more}  # noqa: B023
            return book.list(month, revision=revision, **options) if month else book.live(**options)  # noqa: B023

        choice, expected = Choice(kind, month, Request.of(**shown), revision), plain()
        same(snapshot.page(choice).ranking, expected)
        page = snapshot.page(choice, offset=7, limit=5)
        assert (page.ranking.players, page.total) == (expected.players[7:12], len(expected.players))
        assert plain(limit=12).players == expected.players[:12]  # A limit takes another way.
        table = snapshot.federation_table(choice).ranking
        assert table.federations == plain(federations=True).federations


@pytest.mark.parametrize("seed", range(2))
def test_histories_are_the_books_and_events_add_up_to_them(start, seed):
    book = busy_book(start, seed)
    book.publish("2026-02", confirm=True)
    snapshot = Snapshot.of(book.path)
    shares = {
        (event.number, line.player.number): line.calculation.change
        for event in snapshot.events
        for section in snapshot.event(event.number).sections
        for line in section.lines
    }
    traced = 0
    for member in snapshot.everyone():
        history = snapshot.player(member.number)
        assert history == book.player(member.handle)
        for change in (each for career in history.careers for each in career.changes):
            if change.calculation and change.calculation.rating:
                own = (shares[source.event, member.number] for source in change.sources)
                assert sum(own) == change.calculation.change
                traced += 1
    assert traced > 30


def test_search(start):
    book = start(
        ("Ødegård, Åse", 1900, 1980, 50, None, 77),
        ("Berg, Ida", 1800),
        ("Bergström, Ida Marie", 1700),
        ("Ida Holm", None),
        ("Brg, Ida", None),
    )
    book.merge("Brg", "Berg, Ida")
    snapshot = Snapshot.of(book.path)

    def found(text):
        page = snapshot.page(Choice(STANDARD, snapshot.latest), search=text)
        return [(entry.rank, entry.name) for entry in page.ranking.players]

    assert found("ase ODEG") == found("77") == found("@1") == [(1, "Ødegård, Åse")]
    assert found("ida berg") == [(2, "Berg, Ida"), (3, "Bergström, Ida Marie")]
    assert found("holm") == [(None, "Ida Holm")]
    assert found("brg") == [(2, "Berg, Ida")]
    assert found("erg") == found("%") == found("-") == found("@99") == []


def test_an_empty_book(start):
    snapshot = Snapshot.of(start().path)
    assert snapshot.page(Choice(STANDARD, None), search="a").total == 0
    assert snapshot.federation_table(Choice(STANDARD, snapshot.latest)).total == 0
    assert (snapshot.player(1), snapshot.event(1), snapshot.events) == (None, None, [])


def test_it_outlasts_a_change_to_the_book(start):
    book = start(("Ann", 1800), *equals(1800))
    snapshot = Snapshot.of(book.path)
    book.add(against("2025-03-05", "Ann", 1))
    book.publish("2025-04")
    assert snapshot.latest == Month(2025, 3)
    assert snapshot.page(Choice(STANDARD, None), search="Ann").ranking.players[0].rating == 1800


def test_rounds_in_two_files_and_a_league_by_month(start, write):
    book = start(("Ann", 1800), ("Bo", 1800), ("Cy", 1800))
    head = "event,date,round,white,black,result\n"
    book.add(write("a.csv", f"{head}Cup,2025-03-05,1,Ann,Bo,1-0\n"))
    book.add(write("b.csv", f"{head}Cup,2025-03-06,2,Ann,Cy,1-0\n"))
    days = "03-30", "04-02", "05-20"
    league = "".join(f"League,2025-{day},{n},Bo,Cy,1-0\n" for n, day in enumerate(days, 1))
    book.add(write("c.csv", f"{head}{league}League,2025-05-21,4,Ann,Cy,0.5\n"))
    snapshot = Snapshot.of(book.path)

    (second,) = snapshot.event(2).sections
    changes = {line.player.name: line.calculation.change for line in second.lines}
    assert (second.rated_with, changes) == ((1,), {"Ann": Decimal(20), "Cy": Decimal(-10)})
    sections = snapshot.event(3).sections
    assert [(str(each.month), len(each.games), len(each.lines)) for each in sections] == [
        ("2025-05", 1, 2),
        ("2025-05", 1, 2),
        ("2025-06", 2, 3),
    ]
