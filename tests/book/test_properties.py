"""Seeded random histories, each of three years."""

import datetime as dt
import random
from dataclasses import replace

import pytest

import arpad
from arpad import Month, Player
from tests.book import reference
from tests.book.helpers import figures, play
from tests.book.helpers import members as members_table

OPENING, LAST = Month(2024, 3), Month(2026, 12)
MONTHS = [OPENING.plus(n) for n in range(LAST.since(OPENING) + 1)]
pytestmark = pytest.mark.parametrize("seed", range(8))


def history(seed):
    """Members near each line that the rules draw, and events near the ends of months."""
    chance = random.Random(seed)
    ratings = [None, None, None, 1402, 1415, 1430, 1700, 2285, 2295, 2385, 2395]
    members = [
        (f"P{n}", rating, chance.choice([1970, 2006, 2007, 2012]), chance.choice([5, 25, 99]))
        for n, rating in enumerate(ratings)
    ]
    events = []
    for month in chance.sample(MONTHS[:-3], 14):
        for day in chance.sample([1, 12, 26, 27, 28], chance.randint(1, 2)):
            start = month.first_day + dt.timedelta(day - 1)
            field = chance.sample([name for name, *_ in members], chance.randint(3, 6))
            games = [(w, b, chance.choice([0, 0.5, 1])) for w in field for b in field if w < b]
            events.append((start, start + dt.timedelta(chance.choice([0, 2, 5])), games))
    return chance, members, events


def report(event, control=None):
    start, end, games = event
    return play(str(start), *games, end=str(end), control=control)


def everything(book):
    return [figures(book, month) for month in MONTHS]


def test_the_book_equals_a_plain_reading_of_the_rules(start, seed):
    _, members, events = history(seed)
    book = start(*members, month=OPENING)
    book.add(list(map(report, events)), new=True)
    book.publish(LAST)
    first, last = (reference.month_number(month) for month in (OPENING, LAST))
    found = [
        {name: (rating, k, active) for name, rating, k, _, active, *_ in f}
        for f in everything(book)
    ]
    assert found == list(reference.lists(members, events, first, last).values())

    for name, *_ in members:
        for change in ((career := book.player(name).career()) and career.changes) or ():
            assert change.calculation is None or change.calculation.new_rating == change.rating


def league(chance, names, first):
    """Half a year of games, some of them past a closing date."""
    days = sorted(first + dt.timedelta(chance.randrange(180)) for _ in range(25))
    games = [(*chance.sample(names, 2), chance.choice([0, 0.5, 1])) for _ in days]
    whole = play(str(days[0]), *games, name="League", end=str(days[-1]))
    dated = (replace(game, date=day) for game, day in zip(whole.games, days, strict=True))
    return replace(whole, games=tuple(dated))


@pytest.mark.parametrize("printed", ["no ratings", "the opening ratings"])
def test_rate_equals_a_book_given_the_same_events(start, write, seed, printed):
    chance, members, events = history(seed)
    opening = Month(2023, 11)  # The compression and two editions come in between.
    shown = {name: Player(name, r if printed != "no ratings" else None) for name, r, *_ in members}
    events += [(opening.first_day, opening.first_day, [("P6", "P3", 1), ("P0", "P7", 0)])]
    reports = [
        report((first, last, games), "15+10")
        if chance.random() < 0.3
        else report((first, last, [(shown[white], shown[black], s) for white, black, s in games]))
        for first, last, games in events
    ]
    reports.append(league(chance, list(shown.values()), dt.date(2025, 9, 20)))
    book = start(*members, month=opening)
    book.add(reports, new=True)
    book.publish(LAST)

    period = arpad.rate(reports, rating_list=write("members.csv", members_table(*members)))
    ours = {
        (result.name, result.type, each.month): (each.change, each.new_rating)
        for result in period.players
        for each in result.lists
        if each.calculation.games
    }
    theirs = {
        (name, career.type, change.month): (change.calculation.change, change.rating)
        for name in shown
        for career in book.player(name).careers
        for change in career.changes
        if change.calculation and change.calculation.games
    }
    assert len(ours) > 40
    assert ours == theirs


def test_the_order_of_adding_does_not_matter(start, seed):
    chance, members, events = history(seed)
    # Players outside the opening list bring a rating, which differs from report to report.
    guests = {name for name, *_ in members[-4:]}

    def with_guests(first, last, games):
        shown = {
            name: Player(name, 1500 + first.day * 10 if name in guests else None)
            for name, *_ in members
        }
        return report((first, last, [(shown[w], shown[b], s) for w, b, s in games]))

    reports = [with_guests(*event) for event in events]
    at_once, one_by_one = start(*members[:-4], month=OPENING), start(*members[:-4], month=OPENING)
    at_once.add(reports, new=True)
    at_once.publish(LAST)
    for each in chance.sample(reports, len(reports)):
        one_by_one.add(each, new=True)
    for month in MONTHS[1::4]:
        one_by_one.publish(month)
    assert [(e.name, e.rating) for e in one_by_one.live(all=True).players] == [
        (e.name, e.rating) for e in at_once.list(all=True).players
    ]
    one_by_one.publish(LAST)
    assert everything(one_by_one) == everything(at_once)


def test_corrections_equal_a_book_built_right_from_the_start(start, seed):
    chance, members, events = history(seed)
    right = start(*members, month=OPENING)
    right.add(list(map(report, events)), new=True)
    right.publish(LAST)

    reversed_, misspelt, forgotten, *rest = chance.sample(events, len(events))
    victim = misspelt[2][0][0]
    renamed = [
        tuple("Stranger" if each == victim else each for each in game) for game in misspelt[2]
    ]
    wrong = [
        report((*reversed_[:2], [(w, b, 1 - s) for w, b, s in reversed_[2]])),
        report((*misspelt[:2], renamed)),
        play("2024-06-19", ("P6", "P7", 1), name="Never played"),
    ]
    book = start(
        ("P3", members[3][1], 1950, members[3][3]), *members[:3], *members[4:], month=OPENING
    )
    book.add(*wrong, list(map(report, rest)), new=True)
    book.set("P8", rating=1900, month="2025-01", reason="A mistake")
    book.publish(LAST, confirm=True)
    first_published = everything(book)

    due = Month.of(forgotten[1] + dt.timedelta(2)).plus(1)
    corrections = [
        lambda: book.add(report(reversed_), replaces=1),
        lambda: book.merge("Stranger", victim),
        lambda: book.add(report(forgotten), month=due, new=True),
        lambda: book.remove("Never played"),
        lambda: book.edit("P3", born=members[3][2]),
        lambda: book.unset("P8"),
    ]
    for correct in chance.sample(corrections, len(corrections)):
        correct()
        if chance.random() < 0.5:
            book.publish(LAST, confirm=True)
    book.publish(LAST, confirm=True)
    assert everything(book) == everything(right) != first_published
    assert [figures(book, month, revision=1) for month in MONTHS] == first_published
