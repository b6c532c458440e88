"""Which columns of a header give a game's two sides and its result.

Whatever the table calls its sides, the first gets the fields `white_name`, `white_rating` and so
on, and the second `black_name`. `game_rows` later puts them in the order of their colours.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arpad.formats import header_words
from arpad.formats.column_map import GIVEN, OF_A_SIDE, PAIRS
from arpad.formats.header_words import BY_WORDS, GAME_FIELDS, Meaning, plain
from arpad.model.messages import assumption
from arpad.model.values import quote

COLOURS, NUMBERED, _, WINNER_AND_LOSER, LOG = PAIRS
SIDES = COLOURS
"""The prefixes of the fields."""
RESULT_FIELDS = "result", "winner", "white_score", "black_score", "draw"
_PARTNERS = {one: other for pair in PAIRS for one, other in (pair, pair[::-1])}
NAMING = "name", "surname", "given", "fide_id", "id"

_OF_A_SUMMARY = {"games"}, {"for", "against"}, {"won", "lost"}, {"wins", "losses"}
"""Beside these labels, Against or Opponent is a column of standings, and no side of a game."""

Found = dict[tuple[str, str], list[int]]
"""The columns of each side and field, the best first."""


class GameHeader(NamedTuple):
    pair: tuple[str, str]
    fields: dict[str, int]
    repeated: list[str]
    notes: list[str]

    @property
    def missing(self) -> list[str]:
        """The roles that it lacks to be a table of games."""
        lacking = [
            side
            for side, prefix in zip(self.pair, SIDES, strict=True)
            if side != "player" and not any(f"{prefix}_{field}" in self.fields for field in NAMING)
        ]
        decided = self.pair == WINNER_AND_LOSER or not self.fields.keys().isdisjoint(
            RESULT_FIELDS[:-1]
        )
        return lacking if decided else [*lacking, "result"]


def game_header(header: Sequence[str], given: Mapping[int, Meaning | None]) -> GameHeader:
    """`given` has the meanings that the user gave, and None for a column that is to be ignored."""
    labels = _without_copy_numbers(header)
    meanings = _meanings(labels, given)
    found: Found = defaultdict(list)
    for at in sorted(meanings, key=lambda at: meanings[at].rank):
        found[meanings[at].side, meanings[at].field].append(at)
    found = dict(found)
    chosen = {at for at, meaning in meanings.items() if meaning.rank == GIVEN}
    pair, notes = _pair(found, labels, chosen), list[str]()
    _share_twins(found, pair, labels, chosen)
    if pair == LOG:
        notes += _give_to_the_player(found, labels, chosen)

    columns = {f: at for (side, f), at in found.items() if not side and f in GAME_FIELDS}
    for side, prefix in zip(pair, SIDES, strict=True):
        columns |= {f"{prefix}_{f}": found[side, f] for f in OF_A_SIDE if (side, f) in found}
        if (side, "standard") in found and meanings[found[side, "standard"][0]].rank == BY_WORDS:
            columns.setdefault(f"{prefix}_rating", found[side, "standard"])
    _add_lone_labels(columns, found, labels)
    notes += _settle_colours(columns, found, pair, labels, chosen)
    _settle_result(columns, found, pair, chosen)
    repeated = [
        field
        for field, at in columns.items()
        if len(at) > 1 and field != "remark"
        if at[1] in chosen or (at[0] not in chosen and plain(header[at[0]]) == plain(header[at[1]]))
    ]
    return GameHeader(pair, {field: at[0] for field, at in columns.items()}, repeated, notes)


def _without_copy_numbers(header: Sequence[str]) -> list[str]:
    """Pandas calls a second column of ratings `Rating.1`, which is not player 1's."""
    known = set(header)
    return [
        label[:-2] if label.endswith(".1") and label[:-2] in known else label for label in header
    ]


def _meanings(labels: Sequence[str], given: Mapping[int, Meaning | None]) -> dict[int, Meaning]:
    read = {at: m for at, label in enumerate(labels) if (m := header_words.in_games(label))}
    if any(each <= set(map(plain, labels)) for each in _OF_A_SUMMARY):
        read = {at: meaning for at, meaning in read.items() if meaning.side != "opponent"}
    named = {meaning.side for meaning in read.values() if meaning.field == "name"}
    # Beside White, "White first" is a first move or the like.
    read = {
        at: m for at, m in read.items() if not (m.side in named - {""} and _is_bare(labels[at]))
    }
    lettered = any(meaning.side == "a" for meaning in read.values())
    letters = {"a": "player1", "b": "player2" if lettered else "black"}
    read = {at: m._replace(side=letters.get(m.side, m.side)) for at, m in read.items()}
    # With white=Home, the column "Home rating" is White's too, and Away is Black.
    renamed = {
        read[at].side: meaning.side
        for at, meaning in given.items()
        if meaning and meaning.side and meaning.field == "name" and at in read and read[at].side
    }
    renamed = {_PARTNERS[old]: _PARTNERS[new] for old, new in renamed.items()} | renamed
    own = {at: m._replace(side=renamed.get(m.side, m.side)) for at, m in read.items()}
    return {at: meaning for at, meaning in {**own, **given}.items() if meaning}


def _is_bare(label: str) -> bool:
    found = header_words.words_of(label)
    return not {"first", "last"}.isdisjoint(found) and {"name", "player"}.isdisjoint(found)


def _pair(found: Found, labels: Sequence[str], chosen: set[int]) -> tuple[str, str]:
    """The pair that the header has most of. A pair that the user named comes first."""

    def fitness(pair: tuple[str, str]) -> tuple[bool, int, int]:
        naming = [[at for f in NAMING for at in found.get((side, f), ())] for side in pair]
        given = sum(not chosen.isdisjoint(columns) for columns in naming)
        # A log need not name its player, and a lone Winner is a result.
        sides = sum(map(bool, naming)) if pair != LOG else 2 * bool(naming[1]) or given
        return sides == 2, given, sides - (pair == WINNER_AND_LOSER)

    best = max(PAIRS, key=fitness)
    twins = next(filter(None, (_twins(found, field, labels) for field in NAMING[:2])), None)
    if twins and not any(fitness(best)):
        # A pairing list has White first, but two columns called Player say nothing of colours.
        return COLOURS if plain(labels[twins[0]]) not in ("player", "surname") else NUMBERED
    return best


def _twins(found: Found, field: str, labels: Sequence[str]) -> list[int]:
    columns = found.get(("", field), [])
    alike = len(columns) == 2 and plain(labels[columns[0]]) == plain(labels[columns[1]])
    return sorted(columns) if alike else []


def _share_twins(
    found: Found, pair: tuple[str, str], labels: Sequence[str], chosen: set[int]
) -> None:
    """A label that stands twice follows the order of the two names."""
    first, second = (found.get((side, "name"), [None])[0] for side in pair)
    if pair == LOG and first is None:
        first = found.get(("", "name"), [None])[0]
    order = pair[::-1] if first is not None and second is not None and second < first else pair
    for field in (*OF_A_SIDE, "result"):
        twins = _twins(found, field, labels)
        # Pts on each side of a pairing list are running totals.
        if (
            not twins
            or field == "score"
            or (field == "result" and plain(labels[twins[0]]) != "score")
        ):
            continue
        if field == "result" and not chosen.isdisjoint(twins):
            continue
        del found["", field]
        for side, at in zip(order, twins, strict=True):
            found.setdefault((side, "score" if field == "result" else field), [at])


def _give_to_the_player(found: Found, labels: Sequence[str], chosen: set[int]) -> list[str]:
    """In a log, a column that names no side is about the player whose log it is."""
    notes: list[str] = []
    rating = found.get(("", "rating"), [None])[0]
    if rating is not None and rating not in chosen and ("opponent", "rating") not in found:
        beside = [rating - 1] == found.get(("opponent", "name")) or ("player", "rating") in found
        if beside and "player" not in plain(labels[rating]):
            found["opponent", "rating"] = found.pop(("", "rating"))
        note = "The column {} is assumed to hold the {}'s rating. If it does not, give {columns}"
        whose = "player" if ("", "rating") in found else "opponent"
        if whose == "opponent" or [rating - 1] != found.get(("", "name")):
            notes.append(assumption(note, quote(labels[rating]), whose))
    for field in OF_A_SIDE:
        columns = found.get(("", field), [])
        of_the_game = field == "time_control" or (columns and plain(labels[columns[0]]) == "id")
        if columns and not of_the_game:
            found.setdefault(("player", field), found.pop(("", field)))
    return notes


def _add_lone_labels(columns: dict[str, list[int]], found: Found, labels: Sequence[str]) -> None:
    """Where a player's label stands alone, K is that of both sides and an id is the game's."""
    alone = {"pool": ["pool"], "k": ["white_k", "black_k"], "id": ["address"]}
    for field, meanings in alone.items():
        at = found.get(("", field), [])
        if len(at) == 1 and (field != "id" or plain(labels[at[0]]) == "id"):
            for meaning in meanings:
                columns.setdefault(meaning, at)


def _settle_colours(
    columns: dict[str, list[int]],
    found: Found,
    pair: tuple[str, str],
    labels: Sequence[str],
    chosen: set[int],
) -> list[str]:
    lone = columns.pop("colour", None)
    if pair == COLOURS:
        columns.pop("white_colour", None)
        columns.pop("black_colour", None)
    elif "white_colour" in columns or "black_colour" in columns:
        pass
    elif ("white", "name") in found:
        columns["has_white"] = found["white", "name"]
    elif lone:
        columns["white_colour"] = lone
        if lone[0] not in chosen and "white_name" in columns:
            note = "The column {} is assumed to hold the colour of the player under {}"
            first = labels[columns["white_name"][0]]
            return [assumption(note, quote(labels[lone[0]]), quote(first))]
    return []


def _settle_result(
    columns: dict[str, list[int]], found: Found, pair: tuple[str, str], chosen: set[int]
) -> None:
    """What the user named is used alone. Otherwise two scores serve only if nothing else does."""
    winners = (found.get(("winner", field)) for field in (*NAMING, "colour"))
    if pair != WINNER_AND_LOSER and (winner := next(filter(None, winners), None)):
        columns["winner"] = winner
    if pair == WINNER_AND_LOSER and ("", "score") in found:
        columns.setdefault("white_score", found["", "score"])
    present = [field for field in RESULT_FIELDS[:-1] if field in columns]
    named = [field for field in present if columns[field][0] in chosen]
    scores = [field for field in present if field.endswith("score")]
    if named:
        kept = {*named, *(scores if not set(named).isdisjoint(scores) else ())}
    elif pair == WINNER_AND_LOSER:  # Any of them may show a draw.
        kept = set(present)
    else:
        kept = set(present) - set(scores) or set(scores)
    # Beside a result, Tie is more likely a cup's tie.
    if "result" in kept and pair != WINNER_AND_LOSER and chosen.isdisjoint(columns.get("draw", ())):
        columns.pop("draw", None)
    for field in set(present) - kept:
        del columns[field]
