"""An event's format: a Swiss, a round robin, a match, a knockout, or one for teams."""

from collections import Counter

from arpad.model import EventFormat, InputError, PairingSystem, Player, Tournament
from arpad.model.values import quote

SYSTEMS = {
    "swiss": EventFormat(PairingSystem.SWISS),
    "round-robin": EventFormat(PairingSystem.ROUND_ROBIN),
    "double-round-robin": EventFormat(PairingSystem.ROUND_ROBIN, cycles=2),
    "knockout": EventFormat(PairingSystem.KNOCKOUT),
}
"""The formats that a user can give."""

_FIXED = PairingSystem.ROUND_ROBIN, PairingSystem.SCHEVENINGEN, PairingSystem.SCHILLER


def meetings(tournament: Tournament) -> Counter[frozenset[Player]]:
    """How often each two players are paired, whether or not they play."""
    return Counter(frozenset((game.white, game.black)) for game in tournament.games if game.black)


def is_match(tournament: Tournament) -> bool:
    """Two players make a match, unless they are all that a card has shown so far."""
    return len(tournament.players) == 2 and not tournament.cards_of


def rounds_a_cycle(tournament: Tournament) -> int:
    """In a round robin. An odd number of players need a round more, for their byes."""
    players = len(tournament.players)
    return max(1, players - 1 + players % 2)


def format_of(tournament: Tournament, given: str | None = None) -> EventFormat:
    """What the user says, else what the games prove, else what the report says, else a guess.

    `cycles` is 0 unless every player is to meet every other.
    """
    if given is not None and given not in SYSTEMS:
        raise InputError(f"{quote(given)} is not a pairing system", f"Use {', '.join(SYSTEMS)}")
    said = SYSTEMS[given] if given else tournament.stated_format
    if tournament.cards_of:  # The other players' games are missing, so these prove nothing.
        return EventFormat(said.system or PairingSystem.SWISS, 0, said.teams, said.system is None)
    players, met = len(tournament.players), meetings(tournament)
    teams = tournament.stated_format.teams or _teams_meet(tournament, met)
    everyone_meets = players > 2 and len(met) == players * (players - 1) // 2
    proved = not given and (everyone_meets or is_match(tournament))
    if teams and not proved:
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


def _teams_meet(tournament: Tournament, met: Counter[frozenset[Player]]) -> bool:
    """An open with a team prize lists teams too, but not everyone is in one, or team-mates meet."""
    team_of = {number: team for team in tournament.teams for number in team.players}
    sides = ({team_of.get(player.number or 0) for player in pair} for pair in met)
    return bool(team_of and met) and all(len(pair - {None}) == 2 for pair in sides)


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
