"""An event's details as the records of a TRF's header, and those that FIDE would miss."""

import datetime as dt
import re
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from arpad.events import pairing, round_days
from arpad.fide import titles
from arpad.fide.norms.conditions import GAMES
from arpad.formats import time_control, trf_writer
from arpad.model import Scoring, Tournament
from arpad.model.messages import Setting
from arpad.model.scoring import last_round
from arpad.model.values import clean

_RECORD = re.compile("[0-9]{3}|(?!DDD)[A-Z]{3}")
"""DDD heads a ruler."""


class Required(NamedTuple):
    codes: tuple[str, ...]
    """The record, and any that will do in its place."""
    what: str
    setting: Setting | None = None
    """The option of `export` that supplies it."""

    def __str__(self) -> str:
        return f"{self.what} (record {self.codes[0]})"


# As TRF-26 marks them.
_FOR_RATING = (
    Required(("012",), "the event's name", Setting("name")),
    Required(("022",), "the city", Setting("city")),
    Required(("032",), "the host federation", Setting("host")),
    Required(("042",), "the first day", Setting("date")),
    Required(("052",), "the last day", Setting("end")),
    Required(("102",), "the chief arbiter", Setting("arbiter")),
    Required(("132",), "the rounds' dates", Setting("round_dates")),
    Required(("222",), "the rate of play as a code", Setting("time_control")),
)
_FOR_TITLES = (
    Required(("182",), "the pairing program"),
    Required(("192",), "the pairing system as a code"),
    Required(("202", "212"), "the tie-breaks"),
)


def missing_for_rating(codes: Collection[str]) -> list[Required]:
    return [each for each in _FOR_RATING if not any(code in codes for code in each.codes)]


def missing_for_titles(codes: Collection[str], tournament: Tournament) -> list[Required]:
    """Only an event with enough rounds and a titled player can be a title event."""
    may_be = last_round(tournament.games) >= GAMES and any(
        player.title in titles.NORMS for player in tournament.players
    )
    return [each for each in _FOR_TITLES if may_be and not any(c in codes for c in each.codes)]


def first_day(event: Tournament) -> dt.date | None:
    return None if round_days.has_rough_dates(event) else event.start


def with_known_days(event: Tournament) -> Tournament:
    """Without a last day, or days of games, that the reader had to assume or cannot believe.

    It puts the first day in place of a last one that a TRF lacks or has wrong.
    """
    if not round_days.gives_days_of_play(event):
        games = tuple(replace(game, date=None) for game in event.games)
        return replace(event, end=None, games=games)
    line = event.place_of("052").line
    unusable = line is None or any(problem.line == line for problem in event.problems)
    assumed = event.record_lines and unusable and event.end == event.start
    return replace(event, end=None) if assumed else event


def records_of(tournament: Tournament) -> list[tuple[str, str]]:
    """All that is known of the event, with any other records that its own TRF has."""
    own = {code: text for code, text in _of_the_details(tournament).items() if text}
    kept = [
        (code, "".join(c if c.isprintable() else " " for c in text))
        for code, text in tournament.header
        if _RECORD.fullmatch(code) and code not in own and text.strip()
    ]
    return sorted([*own.items(), *kept], key=lambda record: record[0] if record[0] < "999" else "~")


def _of_the_details(tournament: Tournament) -> dict[str, str | None]:
    control, start, end = tournament.time_control, first_day(tournament), tournament.end
    format, stated = pairing.format_of(tournament), {code for code, _ in tournament.header}
    days, rounds = round_days.round_days(tournament), last_round(tournament.games)
    dated = len(days) >= rounds and list(days) == list(range(1, len(days) + 1))
    rate_of_play = control.text if control else (tournament.stated_type or "").capitalize()
    usual = tournament.scoring == Scoring()
    return {
        "012": None if tournament.unnamed else clean(tournament.name),
        "022": clean(tournament.city or ""),
        "032": tournament.federation,
        "042": f"{start:%Y/%m/%d}" if start else None,
        "052": f"{end:%Y/%m/%d}" if end else None,
        "062": str(len(tournament.players)),
        "072": str(sum(bool(player.rating) for player in tournament.players)),
        "092": None if format.assumed or stated & {"092", "192"} else pairing.described(format),
        "102": clean(tournament.arbiter or ""),
        "122": None if "122" in stated else clean(rate_of_play),
        "132": trf_writer.round_dates_record(days.values()) if days and dated else None,
        "142": str(tournament.rounds or ""),
        "162": None if usual else trf_writer.scoring_record(tournament.scoring),
        "222": None if "222" in stated or not control else time_control.coded(control),
    }
