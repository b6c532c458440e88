"""An event's format: a Swiss, a round robin, a match, a knockout, or one for teams."""

from collections import Counter, defaultdict
from collections.abc import Sized
from dataclasses import replace

from arpad.fide.editions import GROUP_SYSTEMS
from arpad.model import EventFormat, InputError, PairingSystem, Player, Team, Tournament
from arpad.model.values import quote

SYSTEMS = {
    "swiss": EventFormat(PairingSystem.SWISS),
    "round-robin": EventFormat(PairingSystem.ROUND_ROBIN),
    "double-round-robin": EventFormat(PairingSystem.ROUND_ROBIN, cycles=2),
    "knockout": EventFormat(PairingSystem.KNOCKOUT),
}
"""The formats that a user can give."""

_FIXED = PairingSystem.ROUND_ROBIN, *GROUP_SYSTEMS
# A smaller field can fall into such groups by chance.
_FEWEST_IN_GROUPS, _SMALLEST_GROUP = 10, 3


def meetings(tournament: Tournament) -> Counter[frozenset[Player]]:
    """How often each two players are paired, whether or not they play."""
    return Counter(frozenset((game.white, game.black)) for game in tournament.games if game.black)


def require_whole_field(tournament: Tournament) -> None:
    if tournament.cards_of:
        cause = "a player's card lacks the other players' games"
        raise InputError(cause, "Give the event's cross-table or pairings")


def is_match(tournament: Tournament) -> bool:
    """Two players make a match, unless they are all that a card has shown so far."""
    return len(tournament.players) == 2 and not tournament.cards_of


def rounds_a_cycle(tournament: Tournament) -> int:
    """In a round robin. An odd number of players need a round more, for their byes."""
    return rounds_to_meet(len(tournament.players))


def rounds_to_meet(sides: int) -> int:
    return max(1, sides - 1 + sides % 2)


def scheduled_rounds(tournament: Tournament, format: EventFormat) -> int | None:
    """As the report states them, or as its dates or its teams' round robin show them."""
    if tournament.rounds:
        return tournament.rounds
    if format.teams and format.system is PairingSystem.ROUND_ROBIN and tournament.team_count:
        return max(1, tournament.stated_format.cycles) * rounds_to_meet(tournament.team_count)
    return len(tournament.round_dates) or None


def format_of(tournament: Tournament, given: str | None = None) -> EventFormat:
    """What the user says, else what the games prove, else what the report says, else a guess.

    The user's choices are systems for single players, so they do not undo the fixed pairings of
    teams or groups. `cycles` is 0 unless every player is to meet every other.
    """
    if given is not None and given not in SYSTEMS:
        raise InputError(f"{quote(given)} is not a pairing system", f"Use {', '.join(SYSTEMS)}")
    stated = tournament.stated_format
    if stated.system in GROUP_SYSTEMS:
        return EventFormat(stated.system)
    said = SYSTEMS[given] if given else stated
    if tournament.cards_of:  # The other players' games are missing, so these prove nothing.
        return EventFormat(said.system or PairingSystem.SWISS, 0, said.teams, said.system is None)
    players, met = len(tournament.players), meetings(tournament)
    matches = _team_matches(tournament, met)
    proved = not given and (_all_meet(players, met) or is_match(tournament))
    if (stated.teams or matches) and not proved:
        if stated.system is PairingSystem.ROUND_ROBIN or _all_meet(len(tournament.teams), matches):
            return EventFormat(PairingSystem.ROUND_ROBIN, 0, True)
        return EventFormat(said.system or PairingSystem.SWISS, 0, True, said.system is None)
    if proved or said.system is PairingSystem.ROUND_ROBIN:
        system = PairingSystem.MATCH if is_match(tournament) else PairingSystem.ROUND_ROBIN
        scheduled = (tournament.rounds or 0) // rounds_a_cycle(tournament)
        return EventFormat(system, max(1, said.cycles, scheduled, *met.values()))
    if said.system:
        return EventFormat(said.system)
    repeats = any(times > 1 for times in met.values())
    return EventFormat(PairingSystem.KNOCKOUT if repeats else PairingSystem.SWISS, assumed=True)


def is_round_robin(tournament: Tournament) -> bool:
    """Quicker than `format_of`, since most events have too few games to be one."""
    players, said = len(tournament.players), tournament.stated_format.system
    may_be = said is PairingSystem.ROUND_ROBIN or 2 * len(tournament.games) >= players * (
        players - 1
    )
    return may_be and format_of(tournament).system is PairingSystem.ROUND_ROBIN


def _all_meet(sides: int, pairs: Sized) -> bool:
    return sides > 2 and len(pairs) == sides * (sides - 1) // 2


def _team_matches(
    tournament: Tournament, met: Counter[frozenset[Player]]
) -> set[frozenset[Team | None]]:
    """The pairs of teams that meet. There are none in an open with a team prize.

    That lists teams too, but not everyone is in one, or team-mates meet.
    """
    team_of = {number: team for team in tournament.teams for number in team.players}
    pairs = met if team_of else ()
    matches = {frozenset(team_of.get(player.number or 0) for player in pair) for pair in pairs}
    return matches if all(len(match - {None}) == 2 for match in matches) else set()


def with_groups_found(tournament: Tournament) -> Tournament:
    """Marked as a Scheveningen or a Schiller event, if it states no system and its games show one.

    They do if the field falls into equal groups, whose players meet everyone outside their own.
    """
    players, stated = len(tournament.players), tournament.stated_format
    too_few_games = 4 * len(tournament.games) < players * players
    if stated.system or tournament.site or players < _FEWEST_IN_GROUPS or too_few_games:
        return tournament
    opponents: dict[Player, set[Player]] = defaultdict(set)
    for one, other in meetings(tournament):
        opponents[one].add(other)
        opponents[other].add(one)
    groups = Counter(map(frozenset, opponents.values()))
    size = players // max(1, len(groups))
    if not groups or size < _SMALLEST_GROUP:
        return tournament
    if any((members, len(met)) != (size, players - size) for met, members in groups.items()):
        return tournament
    system = PairingSystem.SCHEVENINGEN if len(groups) == 2 else PairingSystem.SCHILLER
    return replace(tournament, stated_format=stated._replace(system=system))


def has_fixed_pairings(format: EventFormat) -> bool:
    """Whether all the pairings are known before the first round."""
    return format.cycles > 0 or format.system in _FIXED


def described(format: EventFormat) -> str:
    """Such as "Double round robin" or "Team Swiss"."""
    common = format.system in (
        PairingSystem.ROUND_ROBIN,
        PairingSystem.MATCH,
        PairingSystem.KNOCKOUT,
    )
    name = str(format.system) if common else str(format.system).capitalize()
    if format.system is PairingSystem.ROUND_ROBIN and format.cycles > 1:
        name = f"{'double' if format.cycles == 2 else f'{format.cycles}-fold'} {name}"
    name = f"team {name}" if format.teams else name
    return name[0].upper() + name[1:]
