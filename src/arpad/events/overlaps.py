"""Making one event of its saved pages: cards, pairings and a cross-table.

Such pages differ in what they leave out, be it dates, rounds or colours, so `copies` cannot match
their games.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from arpad.events import start_lists
from arpad.formats.title_rows import has_titles, with_details
from arpad.identity import names
from arpad.model import Game, InputError, Player, Status, Tournament, values
from arpad.model.messages import Message, assumption, warning

_Key = tuple[int, int]
"""The number of a file, and of an event in it."""


def sharing_details(event: Tournament, blocks: Sequence[Tournament]) -> Tournament:
    """The event with the details block of another page of its name, if there is just one such."""
    fits = [b for b in blocks if has_titles(event) and start_lists.may_be_one_event(event, b)]
    if len({(block.start, block.end) for block in fits}) != 1:
        return event
    filled = with_details(event, fits[0])
    if event.start:
        return filled
    note = assumption("The days of play are taken from {}, which has the same name", fits[0].source)
    return replace(filled, notes=(*event.notes, note))


def without_overlaps(files: Sequence[list[Tournament]]) -> list[list[Tournament]]:
    """Each file's events, with pairings moved into their cross-table and cards into any report."""
    events = {(n, at): event for n, file in enumerate(files) for at, event in enumerate(file)}
    pairings = [key for key, event in events.items() if event.by_game and has_titles(event)]
    tables = [key for key, event in events.items() if _is_cross_table(event)]
    # From the end, so that the first file's spellings stand.
    cards = [key for key in reversed(events) if events[key].cards_of]
    grown = {_move(key, tables, events, False) for key in pairings}
    grown |= {_move(key, list(events), events, True) for key in cards}
    kept: list[list[Tournament]] = [[] for _ in files]
    for key, event in events.items():
        kept[key[0]].append(_noting_cards(_dated(event) if key in grown else event))
    return kept


def _noting_cards(event: Tournament) -> Tournament:
    if not event.cards_of:
        return event
    note = "Only the figures of {} are whole, since a card lacks the opponents' other games"
    owners = values.some(values.quote(player.name) for player in event.cards_of)
    return replace(event, notes=(*event.notes, warning(note, owners)))


def noting_gaps(event: Tournament) -> Tournament:
    """With a warning if the event's pages of pairings leave out an earlier round."""
    rounds = {game.round or 0 for game in event.games} if event.by_game and event.header else {0}
    if missing := sorted(set(range(1, min(max(rounds, default=0), 100))) - rounds):
        note = "No pairings are given for round {}. The cross-table has all the rounds"
        # The rounds that are missing must not pass for rounds to come.
        return replace(
            event, rounds=None, notes=(*event.notes, warning(note, values.some(missing)))
        )
    return event


def _is_cross_table(event: Tournament) -> bool:
    return has_titles(event) and not (event.by_game or event.cards_of)


def _move(
    key: _Key, hosts: Sequence[_Key], events: dict[_Key, Tournament], card: bool
) -> _Key | None:
    """Unite an event with its host, and say where that stands.

    If the host is one of several files of rounds, a card draws the others in too.
    """
    moved, original = None, events[key]
    for other in hosts:
        host, part = events.get(other), events[key]
        if host is None or other == key or (moved and not host.by_game):
            continue
        by_name = bool(host.cards_of or host.by_game) if card else _is_next(part, host)
        if start_lists.may_be_one_event(host, original) and (whole := _united(host, part, by_name)):
            del events[key]
            events[other], key, moved = whole, other, other
            if not (card and whole.by_game):
                break
    return moved


def _is_next(pairings: Tournament, table: Tournament) -> bool:
    """Whether the pairings begin with the round after the cross-table's last."""
    last = max((game.round or 0 for game in table.games), default=0)
    return last > 0 and min((game.round or 0 for game in pairings.games), default=0) == last + 1


def _united(event: Tournament, part: Tournament, by_name: bool) -> Tournament | None:
    """Both as one event, or None if they are two.

    They are two if someone has different opponents in one round. Otherwise they are one if they
    share a game or, with `by_name`, a name.
    """
    found = start_lists.counterparts(part.players, event.players)
    entries = _entries(event, part, found)
    event = start_lists.with_players(event, {known: entries[p] for p, known in found.items()})
    part = start_lists.with_players(part, entries)
    twins = _twins(event.games, part.games)
    both_named = not (event.unnamed or part.unnamed)
    if _clash(event.games, part.games) or not (twins or (by_name and both_named)):
        return None
    for n, twin in twins.items():
        if _differ(event.games[n], twin):
            if both_named:
                raise _contradiction(event.games[n], twin)
            return None
    taken = set(map(id, twins.values()))
    games = [_fuller(game, twins.get(n)) for n, game in enumerate(event.games)]
    games += [game for game in part.games if id(game) not in taken]
    note = Message("{} shows the same event, and no game is counted twice", part.source)
    named = part if event.unnamed else event
    if part.by_game and not event.by_game:  # Some rounds' days are not the whole event's.
        part = replace(part, start=None, end=None)
    return replace(
        with_details(event, part),
        name=event.name if named.unnamed else named.name,
        unnamed=named.unnamed,
        players=tuple(dict.fromkeys((*event.players, *part.players))),
        games=_one_a_round(games),
        cards_of=event.cards_of and tuple(dict.fromkeys((*event.cards_of, *part.cards_of))),
        doubts=tuple(each for each in event.doubts if each[0] not in part.cards_of),
        notes=tuple(dict.fromkeys((*event.notes, *part.notes, note))),
    )


def _entries(
    event: Tournament, part: Tournament, found: dict[Player, Player]
) -> dict[Player, Player]:
    """How each of the part's players stands in the whole event."""
    taken = {player.number for player in event.players}
    spare = count(max((p.number or 0 for p in (*event.players, *part.players)), default=0) + 1)
    entries = {}
    for player in part.players:
        if player not in found:
            number = next(spare) if player.number in taken else player.number
            entries[player] = replace(player, number=number)
        elif (
            player in part.cards_of and player.rating
        ):  # Only the card says which of the ratings is FIDE's.
            entries[player] = replace(
                start_lists.completed(found[player], player), rating=player.rating
            )
        elif found[player] in event.cards_of:
            entries[player] = found[player]
        else:
            entries[player] = start_lists.completed(found[player], player)
    return entries


def _twins(games: Sequence[Game], others: Sequence[Game]) -> dict[int, Game]:
    """By a game's position, the other account of it: the same two players, in no other round."""
    of_pair: dict[frozenset[Player | None], list[int]] = defaultdict(list)
    for n, game in enumerate(games):
        if game.black:
            of_pair[frozenset((game.white, game.black))].append(n)
    twins = {}
    for other in others:
        free = of_pair.get(frozenset((other.white, other.black)), [])
        fits = [n for n in free[: names.MOST_NAMESAKES] if games[n].round in (None, other.round)]
        if agreeing := [n for n in fits if not _differ(games[n], other)]:
            fits = agreeing
        if fits:
            twins[fits[0]] = other
            free.remove(fits[0])
    return twins


def _clash(games: Sequence[Game], others: Sequence[Game]) -> bool:
    def opponents(games: Sequence[Game]) -> dict[tuple[Player, int], Player]:
        return {
            (player, game.round): opponent
            for game in games
            if game.black and game.round
            for player, opponent in ((game.white, game.black), (game.black, game.white))
        }

    theirs = opponents(others)
    return any(theirs.get(board, one) != one for board, one in opponents(games).items())


def _differ(game: Game, other: Game) -> bool:
    """On a rated result. A card has only its own player's score, so either side's may agree."""
    statuses = {game.status, other.status}
    if Status.PLAYED not in statuses or statuses & {Status.UNFINISHED, Status.ONE_SIDED}:
        return False
    sides = filter(None, (game.white, game.black))
    return len(statuses) > 1 or all(game.score_of(p) != other.score_of(p) for p in sides)


def _fuller(game: Game, other: Game | None) -> Game:
    """The account that has a result, or else the colours and the round."""
    if other is None:
        return game

    def worth(each: Game) -> tuple[bool, ...]:
        uneven = each.black_score is not None
        return each.score is not None, uneven, each.colours_known, each.round is not None

    return replace(max(game, other, key=worth), date=game.date or other.date)


def _one_a_round(games: Sequence[Game]) -> tuple[Game, ...]:
    """Without the byes that stand twice, and the lone sides of games that are now whole."""
    busy = {(p, game.round) for game in games if game.black for p in (game.white, game.black)}
    kept = []
    for game in games:
        if game.black or not game.round or (game.white, game.round) not in busy:
            kept.append(game)
            busy.add((game.white, game.round))
    return tuple(sorted(kept, key=lambda game: game.round or 0))


def _dated(event: Tournament) -> Tournament:
    """The rounds' days give the event's, but only if no game is left without one."""
    if event.start:
        return event
    days = [game.date for game in event.played]
    if days and all(days):
        return replace(event, start=min(filter(None, days)), end=max(filter(None, days)))
    return replace(event, games=tuple(replace(game, date=None) for game in event.games))


def _contradiction(game: Game, other: Game) -> InputError:
    players = " - ".join(player.name for player in (other.white, other.black) if player)
    cause = f"the result of {players} is another in {game.place or 'the other file'}"
    return InputError(cause, "Save both pages again, or give only the later one", other.place)
