"""A game that two files both hold counts once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from arpad import names
from arpad.model import Game, Tournament
from arpad.values import count

# Under different event names a few equal games may be chance, but not this many.
_PROOF = 10


def without_repeats(files: Sequence[Sequence[Tournament]]) -> tuple[list[Tournament], list[str]]:
    if len(files) == 1 and len({tournament.source for tournament in files[0]}) == 1:
        return list(files[0]), []
    seen: Counter[object] = Counter()
    seen_in: dict[object, set[tuple[str, ...]]] = {}
    kept, notes = [], []
    for tournament in (tournament for file in files for tournament in file):
        event = () if tournament.unnamed else names.words(tournament.name)
        keys = [_key(tournament, game) for game in tournament.games]
        met: Counter[object] = Counter()
        repeats = set()
        for index, key in enumerate(keys):
            met[key] += 1
            if met[key] <= seen[key]:
                repeats.add(index)
        if len(repeats) < _PROOF:
            repeats = {index for index in repeats if event in seen_in[keys[index]]}
        for key, times in met.items():
            seen[key] = max(seen[key], times)
            seen_in.setdefault(key, set()).add(event)
        games = tuple(game for index, game in enumerate(tournament.games) if index not in repeats)
        if repeats:
            notes.append(
                f"{tournament.source}: {count(len(repeats), 'game')} of {tournament.name} "
                "stood in an earlier file too, and counted once"
            )
        if games or not repeats:
            kept.append(replace(tournament, games=games))
    return kept, notes


def _key(tournament: Tournament, game: Game) -> object:
    sides = tuple((names.key(p.name), p.rating) for p in (game.white, game.black) if p)
    # A round is the same in every format; a game's own day is not.
    when = (tournament.start, game.round) if game.round else game.date or tournament.start
    return tournament.time_control, when, sides, game.score, game.status
