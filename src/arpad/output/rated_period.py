"""A rated period as tables, and the notes that go with them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from arpad.fide import eligibility, rule_notes
from arpad.fide.working import Calculation
from arpad.model import Month, Status
from arpad.model.messages import (
    Importance,
    Message,
    Setting,
    assumption,
    by_importance,
    importance_of,
    sentence,
    warning,
)
from arpad.model.values import count, some
from arpad.output import timeline, working
from arpad.output.text import figure, marked, paragraph, table
from arpad.rating.cards import LeftOut
from arpad.rating.rated_event import RatedEvent
from arpad.rating.results import PlayerResult, RatedPeriod

_UNPLAYED = {
    Status.BYE: ("bye", ""),
    Status.FORFEIT: ("forfeit", ""),
    Status.NO_MOVES: ("game", " without moves"),
}


def standings(period: RatedPeriod) -> str:
    """Everyone's figures, one list after another."""
    blocks = []
    for events, tables in by_list(period):
        blocks.append(heading(events))
        for title, results in tables:
            blocks.append(title and f"{title}:")
            if rated := [result for result in results if result.rating]:
                blocks.append(_rated(rated))
            if unrated := [result for result in results if not result.rating]:
                blocks.append(_unrated(unrated))
    legend = [*remarks(period)]
    if any(result.k_assumed or result.rating_assumed for result in period.players):
        legend.append(Message("* assumed. To see why, give {}", Setting("player", "NAME")))
    blocks.append("\n".join(paragraph(sentence(line), "", "  ") for line in legend))
    return "\n\n".join(filter(None, blocks))


class ListTable(NamedTuple):
    title: str
    """Empty where the list is not known."""
    results: list[PlayerResult]
    """Each with this list alone."""


def by_list(period: RatedPeriod) -> Iterator[tuple[list[RatedEvent], list[ListTable]]]:
    """The events of each type, and a table for each list that they go on."""
    for pool, group in groupby(period.players, lambda result: result.pool):
        months = defaultdict(list)
        for result in group:
            for each in result.lists:
                months[each.month].append(replace(result, lists=(each,)))
        tables = [
            ListTable(
                timeline.title(results[0].lists[0]) if month else "",
                sorted(results, key=lambda result: -(result.rating or 0)),
            )
            for month, results in sorted(months.items(), key=lambda each: each[0] or ())
        ]
        yield [event for event in period.events if event.pool == pool], tables


def player_sheet(result: PlayerResult, events: Sequence[RatedEvent] = ()) -> str:
    """One player's working, under the headings of those of `events` that they played in."""
    cards = [event.card for each in result.lists for event in each.calculation.events]
    events = [
        e
        for e in events
        if e.pool == result.pool
        if any(
            c.event == e.name and e.start <= c.start <= (e.tournament.end or e.start) for c in cards
        )
    ]
    who = f"{result.name} ({result.fide_id})" if result.fide_id else result.name
    kind = f"{result.site} site rating, not FIDE's" if result.site else f"{result.type} rating"
    notes = [*player_notes(result), *filter(None, [timeline.as_junior(result)])]
    blocks = [
        heading(events) if events else result.calculation.edition.name,
        paragraph(f"{who}, {kind}: {result.rating or 'none'}"),
        timeline.workings(result.lists, notes),
    ]
    return "\n\n".join(blocks)


def player_notes(result: PlayerResult) -> Iterator[str]:
    yield from result.notes
    under_floor = eligibility.opponent_under_floor(result.calculation.edition)
    if any(g.left_out == under_floor for each in result.lists for g in each.calculation.working):
        yield Message("A club can count ratings under the floor with {}", Setting("floor", False))


def heading(events: Sequence[RatedEvent]) -> str:
    lines = []
    for titles, rules in headings(events):
        lines += [paragraph(title, "", "  ") for title in titles]
        lines += [paragraph(line, "  ", "    ") for line in rules]
    return "\n".join(lines)


def headings(events: Sequence[RatedEvent]) -> Iterator[tuple[list[str], tuple[str, str]]]:
    """The titles of the events that share their type and rules, and a line for each of those."""
    by_rules = defaultdict(list)
    for event in events:
        by_rules[f"{event.type.capitalize()} ({event.type_basis})", _rules(event)].append(event)
    for rules, group in by_rules.items():
        titles = dict.fromkeys(f"{e.name}, {_day(e)}" for e in group)
        yield list(titles), rules


def _rules(event: RatedEvent) -> str:
    if event.site:
        return f"Not FIDE ratings: {event.site}'s site ratings, put through {event.edition.name}"
    return f"{event.edition.name}{' (assumed)' if event.edition_assumed else ''}"


def _day(event: RatedEvent) -> str:
    if event.start_assumed and event.lists:
        return f"no date, assumed to be of {Month.of(event.start).in_words}"
    return str(event.tournament.start or "no date")


def _score(result: PlayerResult) -> list[str]:
    return [str(result.games), figure(result.score, 1)]


def _rated(results: Sequence[PlayerResult]) -> str:
    rows = [
        [
            result.name,
            marked(result.rating, result.rating_assumed),
            marked(result.k, result.k_assumed),
            *_score(result),
            figure(change, sign=True) if (change := result.change) is not None else "",
            str(result.new_rating or "unrated"),
            str(result.performance or ""),
        ]
        for result in results
    ]
    header = ["Player", "Rating ", "K ", "Games", "Score", "Change", "New", "TPR"]
    return table(header, rows, "<>>>>>>>")


def _unrated(results: Sequence[PlayerResult]) -> str:
    rows = [
        [
            result.name,
            *_score(result),
            str(result.performance or ""),
            f"{result.new_rating or working.missing(result.calculation)}"
            + ("*" if result.rating_assumed else ""),
        ]
        for result in results
    ]
    return table(["Unrated player", "Games", "Score", "TPR", "First rating"], rows, "<>>><")


def remarks(period: RatedPeriod) -> Iterator[str]:
    """What belongs under the tables of every ordinary event, and so is no note."""
    routine = Counter(
        (each.why.article, kind) for each in period.left_out if (kind := _routine(each))
    )
    parts = []
    for article, kinds in groupby(sorted(routine), itemgetter(0)):
        games = (
            f"{count(routine[article, (noun, more)], noun)}{more}" for _, (noun, more) in kinds
        )
        parts.append(f"{', '.join(games)} (art. {article})")
    if parts:
        yield f"Not counted for rated players: {'; '.join(parts)}"
    if any(len(result.lists) > 1 for result in period.players):
        yield "Each list's figures rest on the games in these files alone"
    yield from first_rating_assumption(period)


def first_rating_assumption(period: RatedPeriod) -> list[str]:
    pooling = any(_is_pooling(result.calculation) for result in period.players)
    return ["Unrated players are assumed to have no results but those in these files"] * pooling


def _routine(left_out: LeftOut) -> tuple[str, str] | None:
    """What to call a game that does not count for a reason that needs no attention."""
    if eligibility.is_for_want_of_a_rating(left_out.why):
        return "game", " with an unrated player"
    return _UNPLAYED.get(left_out.game.status)


def _is_pooling(calculation: Calculation) -> bool:
    return calculation.first_rating is not None and calculation.performance is not None


def _k_assumed(players: str, has_list: bool) -> Message:
    if has_list:
        return assumption("K is assumed for {}, since the list does not settle it", players)
    note = "K is assumed for {}. To settle it, give the list in force as {rating_list}. "
    return assumption(
        note + "With {}, FIDE's is downloaded", players, Setting("rating_list", "fide")
    )


def notes(period: RatedPeriod) -> list[str]:
    """What was assumed and left out, with players and games gathered by reason."""
    by_note = defaultdict(list)
    for result in period.players:
        # The table of unrated players already says that an event was dropped.
        for note in result.notes:
            if importance_of(note) is not Importance.DETAIL or result.rating:
                by_note[note].append(result.name)
    lines = [*period.notes, *_left_out(period.left_out)]
    lines += [Message("{}: {}", some(names), note) for note, names in by_note.items()]
    if inferred := sum(result.k_assumed for result in period.players):
        lines.append(_k_assumed(count(inferred, "player"), period.has_list))
    if juniors := sum(result.may_be_junior for result in period.players):
        note = "{} no year of birth, and {} taken to be adult. {}. To see both figures, give {}"
        who = ("1 player has", "is") if juniors == 1 else (f"{juniors:,} players have", "are")
        lines.append(assumption(note, *who, rule_notes.JUNIORS_CHANGE, Setting("player", "NAME")))
    return list(by_importance(lines))


def _left_out(left_out: Sequence[LeftOut]) -> Iterator[str]:
    """Counts by reason. Games that someone should look into are named."""
    # The reader has its own note on games against nobody.
    unusual = [e for e in left_out if not (_routine(e) or e.game.status is Status.UNNAMED)]
    suspect = defaultdict(list)
    for _, game, why in unusual:
        if game.status in (Status.UNFINISHED, Status.ONE_SIDED):
            pair = game.white.name + (f" - {game.black.name}" if game.black else "")
            round = f"round {game.round}" if game.round else ""
            line = f"line {game.place.line}" if game.place and game.place.line else ""
            where = ", ".join(filter(None, (round, line)))
            suspect[why].append(f"{pair} ({where})" if where else pair)
    for why, number in Counter(entry.why for entry in unusual).items():
        named = f": {some(suspect[why])}" if why in suspect else ""
        yield warning("Left out, {}: {}{}", count(number, "pairing"), why, named)
