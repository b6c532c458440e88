"""Undoing, and seeded random sequences of every kind of change."""

import contextlib
import datetime as dt
import random
from collections import Counter

import pytest

from arpad import Answer, InputError, Month, Player
from arpad.book.storage import journal
from tests.book.helpers import figures, play, ratings, tables

NAMES = "Ann", "Bob", "Cy", "Di", "Eve", "Fay"
MEMBERS = [(name, 1500 + 100 * n) for n, name in enumerate(NAMES[:4])]
HISTORY = "log", "undoable", "former_row"


def test_a_published_list_is_withdrawn_and_the_log_keeps_both(start):
    book = start(*MEMBERS)
    book.publish("2025-06")
    undoing = book.undo(reason="Too early")
    assert [(each.action, each.undone) for each in book.log()] == [
        ("init", None),
        ("publish", undoing.entry),
        ("undo", None),
    ]
    (receipt,) = book.add(play("2025-03-08", ("Ann", "Bob", 1))).receipts
    assert (book.latest, receipt.event.lists) == (Month(2025, 3), (Month(2025, 4),))


def test_undoing_a_revision_shows_the_earlier_list_and_lets_the_correction_wait(start):
    book = start(("Ann", 1800), ("Bob", 1800))
    book.add(play("2025-03-08", ("Ann", "Bob", 1)))
    book.publish("2025-04")
    book.remove(1)
    book.publish("2025-04", confirm=True)
    book.undo()
    assert (ratings(book.list())["Ann"], book.list().label) == (1810, "")
    assert book.awaiting == Month(2025, 4)


def test_a_refusal_and_the_opening_undo_nothing(start):
    book = start(*MEMBERS)
    with pytest.raises(InputError, match="nothing to undo"):
        book.undo()
    book.edit("Ann", title="FM")
    with pytest.raises(InputError, match="nothing was undone"):
        book.undo(confirm=lambda change: change.action != "edit")
    assert book.find("Ann").title == "FM"


def test_only_the_latest_changes_are_kept(start, monkeypatch):
    monkeypatch.setattr(journal, "MOST_CHANGES", 2)
    book = start(*MEMBERS)
    for title in ("CM", "FM", "IM"):
        book.edit("Ann", title=title)
    book.undo()
    book.undo()
    with pytest.raises(InputError, match="over 2 changes old"):
        book.undo()
    assert (book.find("Ann").title, tables(book)["former_row"]) == ("CM", [])


@pytest.mark.parametrize("seed", range(8))
def test_undo_restores_every_table_after_any_change(start, write, seed):
    chance = random.Random(seed)
    book = start(*MEMBERS, month=chance.choice(["2025-01", None]))

    def who():
        return f"@{chance.randint(1, 7)}"

    def month():
        return f"2025-0{chance.randint(2, 7)}"

    def report():
        sides = chance.sample([*NAMES, Player("Eva", 1700, 9, born=2012, title="FM")], 4)
        day = f"{chance.choice(['2025-02', '2025-03', '2025-04'])}-{chance.choice([8, 28]):02}"
        rounds = [(*sides[n : n + 2], chance.choice([0, 1])) for n in range(chance.randint(1, 3))]
        return play(day, *rounds, control=chance.choice(["25+0", None]))

    changes = [
        *[lambda: book.add(report(), report(), ask=lambda _: chance.choice(list(Answer)))] * 3,
        lambda: book.remove(chance.randint(1, 4)),
        lambda: book.restore(chance.randint(1, 4)),
        lambda: book.publish(month(), confirm=True),
        lambda: book.edit(who(), name=chance.choice(NAMES), born=chance.choice([1990, 2012])),
        lambda: book.merge(who(), who()),
        lambda: book.separate(who(), event=chance.choice([None, 1, 2])),
        lambda: book.set(who(), rating=1900, reason="An estimate"),
        lambda: book.unset(who()),
        lambda: book.set_rules(
            write(
                "club.toml", chance.choice(["k = 32", "closing_days = 1", "minimum_minutes = 25"])
            ),
            month=chance.choice([None, month()]),
        ),
    ]
    states = [tables(book, but=HISTORY)]
    for _ in range(45):
        entries = len(book.log())
        if len(states) > 1 and chance.random() < 0.25:
            book.undo()
            states.pop()
        else:
            with contextlib.suppress(InputError):
                chance.choice(changes)()
            states += [tables(book, but=HISTORY)] * (len(book.log()) - entries)
        assert tables(book, but=HISTORY) == states[-1]
        assert book.check().ok
    assert len(states) > 3
    for earlier in reversed(states[:-1]):
        book.undo()
        assert tables(book, but=HISTORY) == earlier


class Officer:
    """Sends versions of a few events, answers truly, and knows which games should stand."""

    def __init__(self, book, write, chance):
        self.book, self.write, self.chance = book, write, chance
        # Two events a day apart and two of one name, all among the same six players.
        days = [dt.date(2025, 3, 8), dt.date(2025, 3, 9), dt.date(2025, 4, 5), dt.date(2025, 5, 3)]
        self.events = dict(zip(days, ("Open", "Cup", "Monthly", "Monthly"), strict=True))
        self.rounds = {day: [chance.sample(NAMES, 6) for _ in range(3)] for day in days}
        self.results = {day: [chance.choice("01") for _ in range(9)] for day in days}
        self.sent = {day: [] for day in days}
        self.states = [({}, {})]
        """After each change: each standing event's number and games, and each removed one's."""

    def version(self, day):
        """An earlier file again, or the event so far, perhaps with a result put right."""
        chance, results = self.chance, self.results[day]
        if self.sent[day] and chance.random() < 0.3:
            return chance.choice(self.sent[day])
        if chance.random() < 0.4:
            results[chance.randrange(9)] = "0.5"
        boards = [
            (r + 1, *order[n : n + 2])
            for r, order in enumerate(self.rounds[day])
            for n in (0, 2, 4)
        ]
        games = [(*board, result) for board, result in zip(boards, results, strict=True)]
        self.sent[day].append(games[: chance.randint(2, 9)])
        return self.sent[day][-1]

    def file(self, day, games, name):
        rows = (f"{day},{self.events[day]},{','.join(map(str, game))}\n" for game in games)
        return self.write(name, "date,event,round,white,black,result\n" + "".join(rows))

    def add(self, standing, removed):
        day = self.chance.choice(list(self.events))
        games, asked = self.version(day), []
        willing = self.chance.random() < 0.7

        def answer(conflict):
            asked.append(conflict)
            if conflict.event.start != day:
                return Answer.NEW
            return Answer.REPLACES if willing else None

        name = self.chance.choice(["results.csv", f"{day}.csv"])
        (receipt,) = self.book.add(self.file(day, games, name), ask=answer).receipts
        number, held = standing.get(day, (receipt.event.number, []))
        assert receipt.event.number == number
        assert set(held) <= set(games) or asked
        standing[day] = number, games
        removed.pop(day, None)

    def remove(self, standing, removed):
        for day in self.chance.sample(list(standing), min(1, len(standing))):
            self.book.remove(standing[day][0])
            removed[day] = standing.pop(day)

    def restore(self, standing, removed):
        for day in self.chance.sample(list(removed), min(1, len(removed))):
            self.book.restore(removed[day][0])
            standing[day] = removed.pop(day)

    def step(self):
        if len(self.states) > 1 and self.chance.random() < 0.2:
            self.book.undo()
            self.states.pop()
            return
        state, entries = tuple(map(dict, self.states[-1])), len(self.book.log())
        with contextlib.suppress(InputError):
            self.chance.choice([self.add] * 5 + [self.remove, self.restore])(*state)
        if len(self.book.log()) > entries:
            self.states.append(state)
        else:
            assert state == self.states[-1]


@pytest.mark.parametrize("seed", range(12))
def test_no_game_is_lost_or_doubled_and_the_book_equals_one_built_right(start, write, seed):
    book, right = (start(*MEMBERS, rules="starting_rating = 1600") for _ in range(2))
    officer = Officer(book, write, random.Random(seed))
    for _ in range(40):
        officer.step()
        standing = officer.states[-1][0]
        assert Counter((event.start, event.games) for event in book.events()) == Counter(
            (day, len(games)) for day, (_, games) in standing.items()
        )
    for day, (_, games) in standing.items():
        right.add(officer.file(day, games, "right.csv"), new=True)
    for each in (book, right):
        each.publish("2025-06")
    months = "2025-04", "2025-05", "2025-06"
    assert [figures(book, month) for month in months] == [figures(right, m) for m in months]
