"""What is wrong with an event's games, names and dates, as far as its own report shows."""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import chain, pairwise

from arpad.events import round_days, types
from arpad.fide import rounds_a_day
from arpad.identity import names, similar
from arpad.model import Game, Place, Player, Problem, Severity, Status, Tournament
from arpad.model.messages import Command, warning
from arpad.model.values import count, quote

_ERROR, _WARNING = Severity.ERROR, Severity.WARNING


def problems_in(tournament: Tournament, faulty: Container[Place | None] = ()) -> Iterator[Problem]:
    """On the `faulty` lines a cell may be unreadable, so a game that they lack is no news."""
    yield from tournament.problems
    yield from (each for each in _one_sided(tournament) if each.place not in faulty)
    yield from _alike(tournament)
    yield from _of_days(tournament)


def pointing_to_check(tournament: Tournament) -> Tournament:
    """With a note, if a report that has a line for each player may be giving wrong ratings.

    Files of single games have no totals to contradict, and their readers note doubtful names.
    """
    found = problems_in(tournament) if tournament.rows else ()
    if not (number := sum(problem.bears_on_ratings for problem in found)):
        return tournament
    note = "The report has {} that may affect the ratings. To see why, use {}"
    return replace(
        tournament,
        notes=(*tournament.notes, warning(note, count(number, "problem"), Command("check"))),
    )


def lines_of(tournament: Tournament) -> dict[Player, Place]:
    """Each player's own line, or else that of their first game."""
    lines = dict.fromkeys(tournament.players, Place(tournament.source))
    for game in reversed(tournament.games):
        for side in filter(None, (game.white, game.black)):
            lines[side] = game.place or lines[side]
    return lines | {row.player: row.place for row in tournament.rows}


def entered_twice(game: Game, earlier: Game) -> bool:
    """Whether a game has the round and the pairing of an earlier one. Copies are gone by now."""
    paired_alike = (game.white, game.black) == (earlier.white, earlier.black)
    return paired_alike and game.trace.round == earlier.trace.round and game is not earlier


def in_round(game: Game) -> str:
    return f" in round {game.round}" if game.round else ""


def _one_sided(tournament: Tournament) -> Iterator[Problem]:
    games = [game for game in tournament.games if game.cells]
    lines = lines_of(tournament) if games else {}
    for game in games:
        assert game.cells is not None
        (mine, theirs), white, black = game.cells, game.white, game.black
        if black is None:
            cause = f"number {mine and mine.opponent} is given as an opponent, but has no line"
            remedy = "Add that player, correct the number, or enter a bye"
            yield Problem(_ERROR, cause, remedy, game.place, white.name, bears_on_ratings=True)
            continue
        if theirs and theirs.opponent and (theirs.result or not (mine and mine.opponent)):
            white, black, theirs = black, white, mine
        lacking = "has no result for it" if theirs and theirs.opponent else "lacks that game"
        cause = (
            f"{quote(white.name)} (line {lines[white].line}) has a game against "
            f"{quote(black.name)}{in_round(game)}, whose own line {lacking}"
        )
        remedy = "Enter the game on both players' lines"
        yield Problem(_ERROR, cause, remedy, lines[black], bears_on_ratings=True)


def _alike(tournament: Tournament) -> Iterator[Problem]:
    """Two entries of one name, or of names a slip apart, unless their details tell them apart."""
    pairs = [] if tournament.site else list(_pairs_alike(tournament))
    if not pairs:
        return
    lines, rounds, met = lines_of(tournament), defaultdict(set), set()
    for game in tournament.games:
        if game.black and game.status is not Status.FORFEIT:
            met.add(frozenset((game.white, game.black)))
            rounds[game.white].add(game.round)
            rounds[game.black].add(game.round)
    for one, other in pairs:
        both = f"{quote(other.name)} and {quote(one.name)} (line {lines[one].line})"
        if frozenset((one, other)) not in met and not rounds[one] & rounds[other] - {None}:
            cause = f"{both} never play in the same round, and may be one person"
            remedy = "If they are, give them one entry. If not, give each their own FIDE id"
            yield Problem(_WARNING, cause, remedy, lines[other], bears_on_ratings=True)
        elif names.same(one.name, other.name) and not (one.id and other.id):
            cause, remedy = (
                f"{both} have the same name",
                "Check both names, and give each a FIDE id",
            )
            yield Problem(_WARNING, cause, remedy, lines[other])


def _pairs_alike(tournament: Tournament) -> Iterator[tuple[Player, Player]]:
    if all(player.id for player in tournament.players):  # Then only a mistyped id can part a name.
        first = {player.name: player for player in reversed(tournament.players)}
        yield from ((first[p.name], p) for p in tournament.players if first[p.name] is not p)
        return
    bearers, namesakes = names.NameIndex[Player](), []
    for player in tournament.players:
        namesakes += [(one, player) for one in bearers.find(player.name, most=1)]
        bearers.add(player.name, player)
    named = {player.name: player for player in tournament.players}
    slips = ((named[one], named[other]) for one, other in similar.slips(named))
    for one, other in dict.fromkeys(chain(namesakes, slips)):
        may_be_one = one.name == other.name or not (one.id and other.id)
        if may_be_one and (not (one.born and other.born) or one.born == other.born):
            yield one, other


def _of_days(tournament: Tournament) -> Iterator[Problem]:
    days, place = round_days.round_days(tournament), tournament.place_of("132", "052")
    first_games = {game.round: game.place for game in reversed(tournament.games) if game.date}
    for (before, then), (round, day) in pairwise(days.items()):
        if day < then:
            cause = f"round {round} is dated {day}, before round {before} on {then}"
            # A file of games gives the days of play, and a round may be postponed.
            severity = _WARNING if tournament.by_game else _ERROR
            yield Problem(severity, cause, "Correct the date", first_games.get(round) or place)
    if busiest := round_days.impossible_day(tournament):
        cause = f"{crowded(busiest)}, which is too many rounds a day for standard chess"
        remedy = "Give each game its day of play or, if this is rapid or blitz, its time control"
        yield Problem(_WARNING, cause, remedy, tournament.games[0].place)
    busiest, kind = round_days.busiest_day(tournament), types.type_of(tournament).type
    most = kind and rounds_a_day.for_rating(kind, tournament.time_control)
    if busiest and most and busiest.rounds > most and not tournament.site:
        cause = f"{crowded(busiest)}, and FIDE rates at most {most} a day at this rate of play"
        remedy = (
            "Correct the dates or the rate of play. If they are right, tell your rating officer"
        )
        yield Problem(_ERROR, f"{cause} (art. 3.1)", remedy, place, bears_on_ratings=True)


def crowded(busiest: round_days.BusiestDay) -> str:
    if busiest.day:
        return f"{busiest.rounds} rounds are dated {busiest.day}"
    return f"the event's days are so few that one has at least {busiest.rounds} rounds"
