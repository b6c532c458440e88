"""From reports to everyone's new rating."""

import datetime as dt
from collections.abc import Mapping, Sequence

from arpad.events.reading import Report, Reports, at_rate_of_play, flattened, read_options
from arpad.formats.column_map import Columns
from arpad.model import InputError, Month, RatingType, values
from arpad.model.messages import Message, by_importance
from arpad.rating.field import Field, Outcome
from arpad.rating.list_lookup import GivenList, indexed, lists_for, months_of, names_on
from arpad.rating.people import Person
from arpad.rating.player_facts import PlayerFacts
from arpad.rating.rated_event import Choices
from arpad.rating.results import RatedPeriod
from arpad.rating.selection import Selection, select
from arpad.sources.fide_lists import ListSource

_NO_FACTS = PlayerFacts()


def rate(
    *reports: Report | Sequence[Report],
    rating_list: ListSource | Sequence[ListSource] | None = None,
    list_month: Month | str | None = None,
    type: RatingType | str | None = None,
    month: Month | str | None = None,
    on_list: Month | str | None = None,
    date: dt.date | str | None = None,
    rules: Month | str | None = None,
    time_control: str | None = None,
    match_games: int | None = None,
    fast_classic: bool = False,
    approved_format: bool = False,
    player: str | int | None = None,
    k: int | None = None,
    born: int | None = None,
    games_played: int | None = None,
    peak: int | None = None,
    base: Mapping[str | int, int] | None = None,
    formula: bool = False,
    cap: bool = True,
    floor: bool = True,
    encoding: str | None = None,
    columns: Columns | None = None,
    date_order: str | None = None,
) -> RatedPeriod:
    """Rate reports, given as files or as `Tournament`s, on the monthly lists that they go on.

    The options are those of `arpad rate`. `k`, `born`, `games_played` and `peak` are those of
    `player`. `base` maps a player's name or id to the rating that their first change is added to,
    where FIDE has corrected it. Bad input raises `InputError`.
    """
    given = flattened(reports)
    choices = Choices.of(
        type=type,
        month=month,
        rules=rules,
        date=date,
        on_list=on_list,
        fast_classic=fast_classic,
        approved_format=approved_format,
        formula=formula,
        cap=cap,
        floor=floor,
    )
    facts = PlayerFacts.of(k, born, games_played, peak)
    if match_games is not None:
        match_games = values.parse_match_length(match_games)
    files = Reports(given, read_options(encoding, date_order, date, columns))
    lists = lists_for(files, rating_list, list_month)
    tournaments, notes = files.together(names_on(lists))
    selection = select(at_rate_of_play(tournaments, time_control), choices, months_of(lists))
    return rate_selection(selection, lists, notes, match_games, player, facts, base)


def rate_selection(
    selection: Selection,
    lists: Sequence[GivenList],
    notes: Sequence[str],
    match_games: int | None = None,
    player: str | int | None = None,
    facts: PlayerFacts = _NO_FACTS,
    base: Mapping[str | int, int] | None = None,
) -> RatedPeriod:
    """`rate`, once the files are read and the events chosen. `notes` are on the reading."""
    field = Field(selection, indexed(lists, selection.events), match_games)
    outcome, said = field.rate({}), {}
    people = field.card_holder() if player is None else outcome.find(player)
    if not people and facts != PlayerFacts():
        raise InputError("K and the facts behind it are one player's", Message("Give {player} too"))
    for who, rating in (base or {}).items():
        said[_rated_person(outcome, who)] = PlayerFacts(
            base=values.bounded(rating, "rating", 1, values.MAX_RATING)
        )
    said |= {person: facts._replace(base=said.get(person, facts).base) for person in people}
    return period_of(selection, field.rate_for(people, said, outcome), notes, bool(lists))


def period_of(
    selection: Selection, outcome: Outcome, notes: Sequence[str], has_list: bool
) -> RatedPeriod:
    return RatedPeriod(
        selection.month,
        tuple(selection.events),
        tuple(outcome.results.values()),
        tuple(outcome.left_out),
        by_importance([*notes, *outcome.notes]),
        has_list=has_list,
    )


def _rated_person(outcome: Outcome, who: str | int) -> Person:
    person, *others = outcome.find(who)
    if others:
        kinds = " and ".join(each.pool.type for each in (person, *others))
        raise InputError(f"{values.quote(who)} played {kinds}", Message("Choose one with {type}"))
    if (result := outcome.results[person]).rating is None:
        raise InputError(f"{values.quote(result.name)} is unrated", Message("Leave out {base}"))
    return person
