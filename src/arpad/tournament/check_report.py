"""What is missing from a report, or odd in it, without bearing on the ratings that it gives."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from arpad.events import length, places, problems
from arpad.events.entrants import SEVERAL_RATINGS
from arpad.fide import editions, federations, titles
from arpad.fide.norms.facts import STRONGEST
from arpad.model import (
    Game,
    PairingSystem,
    Place,
    Player,
    Problem,
    RatingType,
    Severity,
    Status,
    Tournament,
    points,
)
from arpad.model.messages import Command, Message
from arpad.model.values import count, quote
from arpad.tournament import records

_ERROR, _WARNING = Severity.ERROR, Severity.WARNING
_USE_A_CODE = "Use FIDE's three letters, such as NOR"


def missing_records(tournament: Tournament) -> Iterator[Problem]:
    """Of another kind of file, those that its export would lack."""
    given = tournament.record_lines or records.records_of(records.with_known_days(tournament))
    codes, whole = {code for code, _ in given}, Place(tournament.source)
    for each in records.missing_for_rating(codes):
        known = "222" in each.codes and tournament.time_control
        export = Command("export", (each.setting,) if each.setting and not known else ())
        remedy = Message("Add it before you send the report. You can do that with {}", export)
        yield Problem(_WARNING, f"the report lacks {each}", remedy, whole)
    for each in records.missing_for_titles(codes, tournament):
        yield Problem(_WARNING, f"the report lacks {each}", "Add it for a title event", whole)


def of_players(
    tournament: Tournament, lines: Mapping[Player, Place], listed_ids: Mapping[Player, int | None]
) -> Iterator[Problem]:
    host = tournament.federation or dict(tournament.header).get("032", "").strip()
    if host and host not in federations.CODES:
        cause = f"the host federation {quote(host)} is not one of FIDE's codes"
        yield Problem(_WARNING, cause, _USE_A_CODE, tournament.place_of("032"))
    for player, doubt in tournament.doubts if tournament.by_game else ():
        if doubt != SEVERAL_RATINGS:
            yield Problem(_WARNING, doubt, "Give ids in every game", lines[player], player.name)
        elif not length.is_long(tournament):
            remedy = "Give one rating in every game"
            yield Problem(_WARNING, doubt, remedy, lines[player], player.name)
    for player in tournament.players:
        for cause, remedy in _odd_details(player, tournament):
            yield Problem(_WARNING, cause, remedy, lines[player], player.name)
        if not player.fide_id:
            remedy = "Add it. Your rating officer gives one to a new player"
            if listed := listed_ids.get(player):
                remedy = f"Add it. The list has {listed} under this name"
            yield Problem(_WARNING, "the player has no FIDE id", remedy, lines[player], player.name)


def _odd_details(player: Player, tournament: Tournament) -> Iterator[tuple[str, str]]:
    """Each with its remedy."""
    start, rating = tournament.start, player.rating
    if player.federation and player.federation not in federations.CODES:
        yield f"the federation {quote(player.federation)} is not one of FIDE's codes", _USE_A_CODE
    elif not player.federation and tournament.record_lines:
        yield "the player has no federation", _USE_A_CODE
    if start and (player.born or 0) >= start.year:
        yield f"the year of birth is {player.born}", "Correct it"
    if player.sex == "M" and titles.is_woman(player):
        yield f"the player is given as a man, and as a {player.title}", "Correct one of the two"
    if rating and start and not tournament.site:
        day = max(start, editions.earliest(RatingType.STANDARD).first_day)
        floor = editions.in_force(RatingType.STANDARD, day).lowest_rating
        if not floor <= rating <= (STRONGEST.rating or rating):
            yield "the rating is too low or too high to be FIDE's", "Give FIDE's rating, or none"


def of_the_system(tournament: Tournament) -> Iterator[Problem]:
    """Whether the games bear out the system that the report states."""
    stated, place = tournament.stated_format, tournament.place_of("192", "092")
    remedy = "Correct the pairings, or the system"
    if stated.system is PairingSystem.SWISS and not stated.teams:
        met = Counter(frozenset((game.white, game.black)) for game in tournament.played)
        again = [pair for pair, games in met.items() if games > 1]
        for pair in again if 2 * len(again) < len(met) else ():  # Or it has two games a round.
            names = " and ".join(sorted(quote(side.name) for side in pair if side))
            yield Problem(_WARNING, f"{names} play each other twice in a Swiss", remedy, place)
    elif stated.system is PairingSystem.ROUND_ROBIN and not (stated.teams or tournament.teams):
        players = len(tournament.players)
        if 0 < (tournament.rounds or 0) < players - 1:
            cause = f"{tournament.rounds} rounds are too few for a round robin of {players} players"
            yield Problem(_ERROR, cause, remedy, place)


def of_ranks(tournament: Tournament) -> Iterator[Problem]:
    ranks, totals = places.stated_ranks(tournament), places.points_in(tournament)
    unranked = [row for row in tournament.rows if not row.rank]
    if unranked and tournament.record_lines:
        cause = f"there is no rank for {count(len(unranked), 'player')}, from this one on"
        yield Problem(_WARNING, cause, "Fill in the ranks", unranked[0].place)
    if pair := places.out_of_order(ranks, totals):
        one, other = (
            f"{quote(p.name)} is ranked {ranks[p]} with {points(totals[p])}" for p in pair
        )
        cause = f"the ranks do not follow the points: {one}, and {other}"
        yield Problem(
            _WARNING, cause, "Bring the ranks up to date", problems.lines_of(tournament)[pair[0]]
        )


def of_games(tournament: Tournament) -> Iterator[Problem]:
    opponents: dict[tuple[Player, int], Game] = {}
    lacking: dict[str, list[Game]] = defaultdict(list)
    for game in tournament.games:
        if doubt := _doubt(game):
            between = " - ".join(quote(p.name) for p in (game.white, game.black) if p)
            cause = f"the game {between}{problems.in_round(game)} {doubt[0]}"
            yield Problem(_WARNING, cause, doubt[1], game.place)
        if not game.round:
            lacking["round"].append(game)
        if game.status is Status.PLAYED and not game.colours_known:
            lacking["colours"].append(game)
        for side in filter(None, (game.white, game.black)) if tournament.by_game else ():
            first = opponents.setdefault((side, game.round or 0), game)
            twice = side is game.white and problems.entered_twice(game, first)
            if game.round and (twice or first.opponent_of(side) != game.opponent_of(side)):
                other = (
                    "this game with another result or other moves" if twice else "another pairing"
                )
                cause = f"{quote(side.name)} has {other} in round {game.round}"
                where = f", on line {first.place.line}" if first.place and first.place.line else ""
                yield Problem(
                    _ERROR, cause + where, "Delete one game, or correct its round", game.place
                )
    for what, games in lacking.items():
        cause = f"the report gives no {what} for {count(len(games), 'game')}, from this one on"
        yield Problem(_WARNING, cause, "Give each game its round and colours", games[0].place)


def _doubt(game: Game) -> tuple[str, str] | None:
    """What is odd about a game, and the remedy."""
    if game.status is Status.UNFINISHED:
        return "has no result", "Enter the result before you send the report"
    if game.status is Status.UNNAMED:
        return "has no named opponent", "Name the opponent, or enter a bye"
    if game.status is Status.PLAYED and game.black_score is not None:
        return "has scores that do not add up to 1", "Correct them, unless the arbiter ruled so"
    return None
