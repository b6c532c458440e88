"""Entering, correcting and deleting one game at a time, without a file."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from arpad.book.importing import advice, create, editing, register_players
from arpad.book.importing.matching import Register
from arpad.book.lists import period, season, views
from arpad.book.lists.rating_changes import RatingChange
from arpad.book.storage import (
    list_assignment,
    players,
    possible_duplicates,
    reported_details,
    reports,
)
from arpad.book.storage.players import Member
from arpad.book.storage.possible_duplicates import Doubt
from arpad.book.storage.reports import EventOverrides, StoredReport
from arpad.book.storage.store import LogEntry, Store
from arpad.formats import fields, results
from arpad.identity import names
from arpad.model import (
    Game,
    InputError,
    Month,
    Player,
    RatingType,
    Status,
    Tournament,
    values,
)
from arpad.model.messages import Command, Message, Setting, assumption, by_importance
from arpad.model.values import count, quote, some
from arpad.rating import schedule

_NIGHT = "Club night"
_LONGEST_NAME = 100
_DECIDED = Status.PLAYED, Status.FORFEIT


class DayGame(NamedTuple):
    number: int
    """Among the games of its day, from 1."""
    date: dt.date
    event: str
    white: Member
    black: Member
    result: str

    def __str__(self) -> str:
        return f"{self.white.name} - {self.black.name} {self.result}"


@dataclass(frozen=True)
class GameChange:
    """What entering, correcting or deleting a game did."""

    game: DayGame
    entry: LogEntry | None
    """None if the book had the game already, and nothing changed."""
    ratings: tuple[RatingChange, ...] = ()
    """Each player's live rating before and after."""
    doubts: tuple[Doubt, ...] = ()
    notes: tuple[str, ...] = field(default=(), repr=False)


class _Found(NamedTuple):
    shown: DayGame
    report: StoredReport
    game: Game


def _of_day(store: Store, day: dt.date) -> list[_Found]:
    found: list[_Found] = []
    held = reports.headers(
        store, "withdrawn IS NULL AND ? BETWEEN first_day AND last_day", str(day)
    )
    for header in sorted(held, key=lambda each: each.event):
        report = reports.load(store, header)
        event = report.tournament
        for game in event.games:
            if game.black and game.date in (day, None):
                sides = (store.person(report.numbers[p]) for p in (game.white, game.black))
                white, black = players.members(store, list(sides))
                shown = DayGame(len(found) + 1, day, event.name, white, black, _result(game))
                found.append(_Found(shown, report, game))
    return found


def _is_same(found: _Found, white: Member, black: Member, result: str) -> bool:
    """A game without colours is the same either way round."""
    turned = () if found.game.colours_known else (black, white, results.reversed_text(result))
    return found.shown[3:] in ((white, black, result), turned)


def _result(game: Game) -> str:
    if game.status in _DECIDED:
        return results.text_of(results.Outcome(game.status, game.score, game.black_score))
    return game.status.name.lower().replace("_", " ")


def games(store: Store, day: dt.date) -> tuple[DayGame, ...]:
    """One day's games, from files too. A game without a date is of each of its event's days."""
    return tuple(each.shown for each in _of_day(store, day))


def _numbered(found: Sequence[_Found], day: dt.date, number: int | str) -> _Found:
    position = values.whole_number(number)
    if not position or position > len(found):
        listing = Command("Book.games", (Setting("date", str(day)),))
        cause = f"{day} has {count(len(found), 'game')}, and none has the number {quote(number)}"
        raise InputError(cause, Message("Check {date}. To see the numbers, use {}", listing))
    return found[position - 1]


def enter(
    store: Store,
    sides: tuple[str, str],
    result: str,
    day: dt.date,
    *,
    event: str | None,
    again: bool,
    replaces: int | str | None,
    reason: str | None,
) -> GameChange:
    outcome = _outcome(result)
    if schedule.due(store.rules, day) <= store.opening and not store.opening_assumed:
        cause = f"{day} is before the book opens, with the list of {store.opening}"
        raise InputError(cause, Message("Check {date}"))
    so_far = _of_day(store, day)
    old = None if replaces is None else _numbered(so_far, day, replaces)
    if old and event:
        cause = "a corrected game stays in its event"
        raise InputError(cause, Message("Leave out {event}, or delete the game and enter it anew"))
    first_new = players.next_number(store)
    notes: list[str] = []
    people = _people(store, sides, notes)
    report = old.report if old else _event_for(store, day, event)
    numbers = dict(report.numbers) if report else {}
    white, black = (_entrant(store, numbers, each) for each in people)
    game = Game(
        white, black, outcome.score, outcome.status, date=day, black_score=outcome.black_score
    )
    list_assignment.require_past([game])
    wanted = people[0], people[1], _result(game)
    twin = next((each.shown for each in so_far if _is_same(each, *wanted)), None)
    if twin and (twin == old.shown if old else not again):
        note = "If they played again with the same colours and result, give {}"
        return GameChange(twin, None, notes=() if old else (Message(note, Setting("again", True)),))

    tournament = report.tournament if report else _new_event(event)
    if old:
        game = replace(game, round=old.game.round, date=old.game.date)
        played = [game if each is old.game else each for each in tournament.games]
    else:
        played = [*tournament.games, game]
    moved = list(dict.fromkeys([*people, *((old.shown.white, old.shown.black) if old else ())]))
    ratings = _save(store, report, tournament, numbers, played, moved, notes)
    shown = next(each for each in reversed(games(store, day)) if each[3:] == wanted)
    lines = [f"Game {shown.number} of {day}: {shown}"]
    if old:
        lines[0] += f", in place of {old.shown}"
    if new := [each for each in people if each.number >= first_new]:
        lines.append(advice.new_players([each.name for each in new], store.has_members))
        notes += [advice.how_to_admit(new[0].handle)] * store.has_members
    entry = store.log("game", "\n".join([*lines, *_moves(ratings)]), reason)
    doubts = possible_duplicates.open_doubts(store, first_new)
    return GameChange(shown, entry, ratings, doubts, by_importance(notes))


def delete(store: Store, day: dt.date, number: int | str, reason: str | None) -> GameChange:
    shown, report, game = _numbered(_of_day(store, day), day, number)
    left = [each for each in report.tournament.games if each is not game]
    sides = shown.white, shown.black
    ratings = _save(store, report, report.tournament, report.numbers, left, sides, [])
    lines = f"Game {shown.number} of {day} is deleted: {shown}", *_moves(ratings)
    return GameChange(shown, store.log("game", "\n".join(lines), reason), ratings)


def _outcome(result: str) -> results.Outcome:
    text = values.clean(str(result))
    found = results.outcome_of(text)
    if not found or found.status not in _DECIDED:
        remedy = "Write 1-0 if White won, 0-1 if Black won, 1/2 for a draw, or +/- for a forfeit"
        raise InputError(f"{quote(text)} is not a result", remedy)
    return found


def _people(store: Store, sides: tuple[str, str], notes: list[str]) -> list[Member]:
    found = [_person(store, values.clean(str(text)), notes) for text in sides]
    typed_twice = names.same(*sides) and found[0].name == values.clean(sides[0])
    if found[0] == found[1] or typed_twice:
        raise InputError(f"{found[0].name} is on both sides", "Name two different players")
    return found


def _person(store: Store, text: str, notes: list[str]) -> Member:
    """Whoever has this id or name, or else all its words in their name. Anyone else is new."""
    if text.startswith("@") or players.identified(store, text):
        return players.find(store, text)
    if not any(map(str.isalpha, text)) or fields.absence(text, False) or text[_LONGEST_NAME:]:
        cause = f"{quote(text)} is neither a name nor the id of anyone in the book"
        raise InputError(cause, "Name both players")
    player = Player(text)
    register = Register(store, [player])
    match = register.match(Tournament("", (player,), ()))[player]
    if match.number:
        return players.member(store, store.person(match.number))
    typed = set(names.words(text))
    fitting = [each for each in players.alphabetical(store) if typed <= {*names.words(each.name)}]
    if fitting[1:]:
        remedy = "Give more of the name, the id, or the number with its @"
        raise InputError(f"{quote(text)} could be {some(fitting)}", remedy)
    if fitting:
        notes.append(assumption("{} is taken to be {}", quote(text), fitting[0].name))
        return fitting[0]
    return players.member(
        store, register_players.resolve(store, register, {player: match}, [])[player]
    )


def _entrant(store: Store, numbers: dict[Player, int], member: Member) -> Player:
    """The member's entry in a report, which gains one if it has none."""
    for player, number in numbers.items():
        if store.person(number) == member.number:
            return player
    player = Player(member.name, number=len(numbers))
    numbers[player] = member.number
    return player


def _event_for(store: Store, day: dt.date, name: str | None) -> StoredReport | None:
    """A night's games are one event. A named event goes on through the season."""
    for header in reports.headers(store, "withdrawn IS NULL AND source = ?", reports.BY_HAND):
        event = header.tournament
        if name and not event.unnamed and names.words(name) == names.words(event.name):
            span = season.season_of(store, Month.of(list_assignment.days(event)[0]))
            if span.first <= Month.of(day) <= span.last:
                return reports.load(store, header)
        elif not name and event.unnamed and event.start == day:
            return reports.load(store, header)
    return None


def _new_event(name: str | None) -> Tournament:
    title = (name or _NIGHT)[:_LONGEST_NAME]
    return Tournament(title, (), (), by_game=True, source=reports.BY_HAND, unnamed=not name)


def _save(
    store: Store,
    old: StoredReport | None,
    tournament: Tournament,
    numbers: Mapping[Player, int],
    played: Sequence[Game],
    moved: Sequence[Member],
    notes: list[str],
) -> tuple[RatingChange, ...]:
    """Store the event with these games, and return how the live ratings of `moved` change."""
    overrides = old.header.overrides if old else EventOverrides()
    dated = editing.dated_by(tournament, played)
    kind = list_assignment.rated_as(
        dated, overrides, store.rules.on_list(store.latest.plus(1))
    ).type
    before, _ = _live(store, kind, moved)
    editing.with_games(store, old, tournament, numbers, played)
    reported_details.refresh(store, [each.number for each in moved])
    create.settle_opening(store)
    after, counts = _live(store, kind, moved)
    if tournament.name in counts.nobody_rated:
        notes.append(period.nobody_rated())
    start = store.rules.at(store.last_with_news()).starting_rating
    return tuple(
        RatingChange(each, kind, before.get(each.number) or start, after.get(each.number))
        for each in moved
    )


def _live(
    store: Store, kind: RatingType, members: Sequence[Member]
) -> tuple[dict[int, int | None], period.GameCounts]:
    draft, last, counts = views.ahead(store)
    return draft.ratings(kind, last, [each.number for each in members]), counts


def _moves(ratings: Sequence[RatingChange]) -> Iterator[str]:
    for each in ratings:
        if each.rating and each.change is not None:
            change = f"{each.change:+}" if each.change else "no change"
            yield f"{each.player.name} is rated {each.rating} ({change})"
        else:
            yield f"{each.player.name} is {f'rated {each.rating}' if each.rating else 'unrated'}"
