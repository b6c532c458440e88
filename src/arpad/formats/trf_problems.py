"""What is wrong with the counts and the dates in a TRF's header."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping, Sequence

from arpad.formats import dates, fields
from arpad.formats.trf_header import TrfRecord
from arpad.model import Player, Problem, Severity, Team
from arpad.model.values import count, quote

Header = Mapping[str, TrfRecord]


def of_counts(
    header: Header, lines: int, players: Sequence[Player], teams: Sequence[Team]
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

    def outside(order: str) -> list[int]:
        days = (reading[order] for reading in readings)
        return [n for n, day in enumerate(days) if not (start or day) <= day <= (end or day)]

    orders = [each for each in ("ymd", "dmy", "mdy") if all(each in r for r in readings)]
    if not orders:
        word = next((w for w, r in zip(words, readings, strict=True) if "ymd" not in r), words[0])
        cause = f"the rounds' dates cannot be read, for example {quote(word)}"
        yield Problem(Severity.WARNING, cause, remedy, record.place)
    elif wrong := min(map(outside, orders), key=len):
        more = f", and so are {len(wrong) - 1} more" if wrong[1:] else ""
        cause = f"round {wrong[0] + 1} is dated {quote(words[wrong[0]])}, outside the event{more}"
        remedy = f"{remedy}, or correct the event's first or last day"
        yield Problem(Severity.ERROR, cause, remedy, record.place, bears_on_ratings=True)
