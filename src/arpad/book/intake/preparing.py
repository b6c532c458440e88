"""A report as the book takes it: dated, and with what was said of its event before."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from arpad.book.facts import placing
from arpad.book.facts.reports import Heading, Terms
from arpad.model import InputError, Place, Tournament
from arpad.values import quote


def dated(tournaments: Sequence[Tournament], day: dt.date) -> list[Tournament]:
    """`--date` supplies a file's missing dates. A file of one event it overrules."""

    def on_the_day(tournament: Tournament) -> Tournament:
        if tournament.start and placing.is_long(tournament):
            cause = f"{quote(tournament.name)} has its own dates, over more than 30 days"
            raise InputError(cause, "Leave out --date", Place(tournament.source))
        games = tuple(replace(game, date=None) for game in tournament.games)
        return replace(tournament, start=day, end=day, round_dates=(), games=games)

    return [on_the_day(t) if len(tournaments) == 1 or t.start is None else t for t in tournaments]


def prepared(tournament: Tournament) -> Tournament:
    """With both days, with each game's day where its round has one, and without its folder."""
    start, end = placing.days(tournament)
    days, games = dict(enumerate(tournament.round_dates, 1)), tournament.games
    if days and placing.is_long(tournament):
        games = tuple(replace(game, date=days.get(game.round or 0)) for game in games)
    source = PurePath(tournament.source).name
    return replace(tournament, start=start, end=end, games=games, source=source)


def inheriting(tournament: Tournament, terms: Terms, old: Heading) -> tuple[Tournament, Terms]:
    """What the officer or an earlier report said about an event holds until it is unsaid."""
    was = old.tournament
    tournament = replace(
        tournament,
        name=was.name if tournament.unnamed and not was.unnamed else tournament.name,
        unnamed=tournament.unnamed and was.unnamed,
        time_control=tournament.time_control or was.time_control,
        stated_type=tournament.stated_type or was.stated_type,
        rounds=tournament.rounds or was.rounds,
    )
    fits = old.terms.month and placing.days(tournament)[1] < old.terms.month.first_day
    month = terms.month or (old.terms.month if fits else None)
    return tournament, Terms(
        terms.type or old.terms.type, month, terms.fast_classic or old.terms.fast_classic
    )
