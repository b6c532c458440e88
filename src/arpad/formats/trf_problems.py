"""What is wrong with the counts and the dates in a TRF's header."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping, Sequence

from arpad.formats import dates, fields, time_control
from arpad.formats.pairings import PlayerRow
from arpad.formats.trf_header import TrfRecord
from arpad.model import Player, Problem, Severity, Team
from arpad.model.values import count, quote

Header = Mapping[str, TrfRecord]

_FAR_FROM_THE_ROUNDS = dt.timedelta(27)
"""A first or last day that is further off may have the wrong month or year."""


def of_counts(
    header: Header, lines: int, players: Sequence[Player], teams: Sequence[Team], rounds: int
) -> Iterator[Problem]:
    """`lines` is the number of 001 lines, which may include one that stands for a bye."""

    def stated(code: str) -> int | None:
        return fields.round_number(header[code].text) if code in header else None

    if (number := stated("062")) and number not in (lines, len(players)):
        cause = f"record 062 says that there are {number} players, but {lines} are listed"
        remedy = "Add the players who are missing, or correct the number"
        yield Problem(Severity.ERROR, cause, remedy, header["062"].place, bears_on_ratings=True)
    rated = sum(bool(player.rating) for player in players)
    if stated("072") not in (None, rated) and lines == len(players):
        cause = f"record 072 says that {stated('072')} players are rated, but {rated} have a rating"
        remedy = "Check that the ratings are FIDE's, and correct the number"
        yield Problem(Severity.WARNING, cause, remedy, header["072"].place)
    for code in ("142", "XXR"):
        if (number := stated(code)) and number < rounds:
            cause = f"record {code} says that there are {number} rounds, but {rounds} are paired"
            yield Problem(Severity.ERROR, cause, "Correct the number", header[code].place)
    if teams and (number := stated("082")) and number != len(teams):
        cause = f"record 082 says that there are {number} teams, but {len(teams)} are listed"
        remedy = "Add the teams that are missing, or correct the number"
        yield Problem(Severity.ERROR, cause, remedy, header["082"].place)


def of_dates(
    header: Header, start: dt.date | None, order: str | None, rounds: int
) -> Iterator[Problem]:
    """`start` is the first day as it was read, and `rounds` how many are paired."""
    first, last = (header.get(code) for code in ("042", "052"))
    starts = dates.readings(first.text) if first else {}
    orders = [each for each, day in starts.items() if day == start and order in (None, each)]
    end = None
    if start and last and orders and re.search("[1-9]", last.text):
        end = dates.readings(last.text).get(orders[0])
        if end is None or end < start:
            wrong = "is not a date" if end is None else f"is before the first day, {start}"
            cause, end = f"the last day, {quote(last.text)}, {wrong}", None
            remedy = "Correct it, and write both days like 2026/03/14"
            yield Problem(Severity.ERROR, cause, remedy, last.place, bears_on_ratings=True)
    if "132" in header and header["132"].text:
        yield from _of_round_dates(header["132"], start if orders else None, end, rounds)


def _of_round_dates(
    record: TrfRecord, start: dt.date | None, end: dt.date | None, rounds: int
) -> Iterator[Problem]:
    words, remedy = (
        record.text.split(),
        "Write each round's date with its year first, like 26/03/14",
    )
    readings = list(map(dates.readings, words))
    if len(words) < rounds:
        cause = f"record 132 has {count(len(words), 'date')} for {count(rounds, 'round')}"
        yield Problem(Severity.WARNING, cause, remedy, record.place)

    def wrong_in(order: str) -> list[int]:
        days = (reading.get(order) for reading in readings)
        return [
            n for n, day in enumerate(days) if not (day and (start or day) <= day <= (end or day))
        ]

    order = min(("ymd", "dmy", "mdy"), key=lambda each: len(wrong_in(each)))
    if wrong := wrong_in(order):
        more = f", and {len(wrong) - 1} more are wrong too" if wrong[1:] else ""
        readable = order in readings[wrong[0]]
        what = "is outside the event" if readable else "is not a date"
        cause = f"the date of round {wrong[0] + 1}, {quote(words[wrong[0]])}, {what}{more}"
        remedy += ", or correct the event's first or last day" * readable
        severity = Severity.ERROR if readable else Severity.WARNING
        yield Problem(severity, cause, remedy, record.place, bears_on_ratings=readable)
    elif start and end and len(words) >= rounds:
        days = [reading[order] for reading in readings]
        if max(min(days) - start, end - max(days)) > _FAR_FROM_THE_ROUNDS:
            cause = f"the rounds are from {min(days)} to {max(days)}"
            cause += f", and the event from {start} to {end}"
            remedy = "Check the event's first and last day"
            yield Problem(Severity.WARNING, cause, remedy, record.place, bears_on_ratings=True)


def of_rates_of_play(header: Header) -> Iterator[Problem]:
    if "122" in header and "222" in header:
        words, code = (
            time_control.parse(header["122"].text),
            time_control.parse(header["222"].text, "code"),
        )
        if words and code and words.seconds != code.seconds:
            cause = (
                f"record 122 gives {words.minutes} minutes for 60 moves, and record 222 gives "
                f"{code.minutes}"
            )
            remedy = "Correct one of them. Arpad uses record 222"
            yield Problem(Severity.ERROR, cause, remedy, header["222"].place, bears_on_ratings=True)


def of_cells(rows: Sequence[PlayerRow]) -> Iterator[Problem]:
    """Old reports write a bye with a game's result, but never with a colour too."""
    for row in rows:
        for (round, _), (opponent, colour, result) in row.cells.items():
            if not opponent and colour and result in ("1", "=", "0"):
                cause = f"round {round} has a colour and a result, but no opponent"
                remedy = "Enter the opponent's number or, for a bye, write it like 0000 - U"
                yield Problem(Severity.ERROR, cause, remedy, row.place, row.player.name, True)
