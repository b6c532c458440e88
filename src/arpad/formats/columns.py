"""What kind of table a header row begins, and which column holds what."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from arpad.formats import header_words
from arpad.formats.column_map import GIVEN, WHOSE, ColumnMap, Entry, unique_labels
from arpad.formats.files import NO_OPTIONS, ReadOptions
from arpad.formats.game_header import COLOURS, LOG, WINNER_AND_LOSER, GameHeader, game_header
from arpad.formats.header_words import BY_WORDS, Meaning
from arpad.model import InputError, Place
from arpad.model.messages import Message, warning
from arpad.model.values import some

_LOOKS_RELEVANT = re.compile(
    r"rating|elo|rtg|fide|grade|date|born|birth|year|factor|games|junior|name|activ"
)
"""Among the unknown labels of a table of players. In a table of games, any may matter."""
_HARMLESS = re.compile(
    r"(?:white|black|w|b|home|away)?(?:|vs?|bo|board|boardno|boardnumber|table|no|nr|sno|rank|team|club|pts|points|eco"
    r"|opening\w*|variation|(?:rating)?(?:diff|change)|annotator|source"
    r"|plycount|turns|lastmoveat|clocks|evals|accuracy|venue|location|unnamed[0-9]*|index)(?:white|black)?"
)
_FIDES_RATING = {"fiderating", "fideelo", "elofide", "rtgi", "eloi"}
_ONE_COLUMN = "rating", "standard", "rapid", "blitz", "k", "born", "peak", "id", "fide_id"
_ROUND = re.compile(r"([0-9]{1,2})(?:rd|r|ronda|тур)|(?:rd|rnd|r|round|ronda|тур)([0-9]{1,2})")


class TableKind(Enum):
    GAMES = auto()
    CROSS_TABLE = auto()
    CARD = auto()
    """One player's games, with the opponent in each row."""
    PLAYERS = auto()
    UNKNOWN = auto()
    """It looks like a table, but lacks a column that is needed."""


class Layout(NamedTuple):
    kind: TableKind
    fields: dict[str, int]
    """The column of each field; in a table of games, `white_rating` and so on."""
    rounds: Sequence[int | None] = ()
    """The columns of a cross-table's results."""
    repeated: Sequence[str] = ()
    unused: Sequence[str] = ()
    """Labels that were not understood, yet look as if they mattered."""
    unused_columns: Sequence[int] = ()
    """In a table of games, where those stand."""
    may_be_grid: bool = False
    remarks: int | None = None
    """A table of games' free text, or else its last unlabelled column. No figure rests on it."""
    fide_ratings: bool = False
    """The label of the ratings says that they are FIDE's, as RtgI does."""
    pair: tuple[str, str] = COLOURS
    """What a table of games calls the sides that `fields` calls white and black."""
    mapping: ColumnMap = ColumnMap(())
    """What the user has said, now or earlier, about this table."""
    given: Mapping[int, Entry] = {}
    """The columns that `mapping` has settled."""
    assumed: Sequence[str] = ()

    def require_single(self, header: Place) -> None:
        if self.repeated:
            cause = f"two columns hold the {self.repeated[0].replace('_', ' ')}"
            remedy = Message("Rename or delete one. You can also choose one with {columns}")
            raise InputError(cause, remedy, header)

    @property
    def notes(self) -> list[str]:
        note = "These columns were not used: {}"
        return [*self.assumed, *([warning(note, some(self.unused, 30))] if self.unused else [])]


def labels_of(header: Sequence[str]) -> list[str]:
    return list(map(header_words.plain, header))


def player_field(label: str) -> str | None:
    """Only for a label that is known whole, since a page's details have many others."""
    meaning = header_words.in_players(label)
    return meaning.field if meaning and meaning.rank < BY_WORDS else None


def layout_of(header: Sequence[str], options: ReadOptions = NO_OPTIONS) -> Layout | None:
    """None unless the row is the header of a table that can be read."""
    layout = attempted(header, options)
    return None if layout.kind is TableKind.UNKNOWN else layout


def attempted(header: Sequence[str], options: ReadOptions) -> Layout:
    """By `columns` if that names one of its labels, or else by an earlier mapping that fits."""
    mapping = options.columns or ColumnMap(())
    if not mapping.found_in(header):
        fitting = (each for each in options.remembered if each.fits(header))
        for earlier in (each for each in fitting if not _overrules_colours(header, each)):
            # Another log with this header may be another player's.
            lasting = ColumnMap(tuple(entry for entry in earlier.entries if entry.role != WHOSE))
            layout = _mapped(header, lasting.plus(mapping))
            if layout.given and layout.kind is not TableKind.UNKNOWN:
                note = Message(
                    "The columns are read as they were before: {}. To change that, give {columns}",
                    ColumnMap(tuple(layout.given.values())),
                )
                return layout._replace(assumed=(note, *layout.assumed))
    return _mapped(header, mapping)


def _overrules_colours(header: Sequence[str], mapping: ColumnMap) -> bool:
    """Whether it would put other players in place of a header's plain White and Black."""
    plain, given = as_games(header, None), mapping.found_in(header)
    own = {plain.fields.get(f"{side}_name") for side in COLOURS}
    names = any(e.meaning and e.meaning.side and e.meaning.field == "name" for e in given.values())
    return (
        plain.kind is TableKind.GAMES and plain.pair == COLOURS and names and own.isdisjoint(given)
    )


def _mapped(header: Sequence[str], mapping: ColumnMap) -> Layout:
    """The entries for games count only where they make a table of games."""
    labels, layout = labels_of(header), as_games(header, mapping)
    given = layout.given
    # With a column called White or Opponent, it is no table of players either.
    telling = layout.fields.get({COLOURS: "white_name", LOG: "black_name"}.get(layout.pair, ""))
    only_players = layout.kind is TableKind.UNKNOWN and (telling is None or telling in given)
    if only_players or layout.pair != COLOURS:
        own = {at: entry for at, entry in given.items() if entry.is_of_players or not entry.meaning}
        players = _of_players(header, labels, own)
        if players and (only_players or (players.rounds and not given)):
            layout = players
    return layout._replace(mapping=mapping, fide_ratings=not _FIDES_RATING.isdisjoint(labels))


def as_games(header: Sequence[str], mapping: ColumnMap | None) -> Layout:
    """As much of a table of games as the header has, whatever else it may be."""
    mapping = mapping or ColumnMap(())
    given = mapping.found_in(header) if mapping else {}
    games = game_header(header, {at: entry.meaning for at, entry in given.items()})
    return _of_games(games, header, given)._replace(mapping=mapping)


def record_use(header: Sequence[str], layout: Layout, options: ReadOptions) -> None:
    """For `ReadOptions.require_columns_found`."""
    if options.columns:
        options.seen.labels |= dict.fromkeys(unique_labels(header))
        used = {*layout.fields.values(), layout.remarks}
        options.seen.used |= {e for at, e in layout.given.items() if at in used or not e.meaning}


def _of_games(games: GameHeader, header: Sequence[str], given: Mapping[int, Entry]) -> Layout:
    fields, labels = dict(games.fields), labels_of(header)
    taken = {*fields.values(), *(at for at, entry in given.items() if not entry.meaning)}
    unlabelled = (at for at in reversed(range(len(labels))) if not (labels[at] or at in taken))
    remarks = fields.pop("remark", next(unlabelled, None))
    if games.pair == WINNER_AND_LOSER and remarks is not None:
        fields["draw_remark"] = remarks
    unknown = [at for at, x in enumerate(labels) if not (at in taken or _HARMLESS.fullmatch(x))]
    return Layout(
        TableKind.UNKNOWN if games.missing else TableKind.GAMES,
        fields,
        repeated=games.repeated,
        unused=[header[at] for at in unknown],
        unused_columns=unknown,
        remarks=remarks,
        pair=games.pair,
        given=given,
        assumed=games.notes,
    )


def _of_players(
    header: Sequence[str], labels: list[str], given: Mapping[int, Entry]
) -> Layout | None:
    meanings = _player_meanings(header, labels, given)
    player: dict[str, list[int]] = defaultdict(list)
    for at in sorted(meanings, key=lambda at: meanings[at].rank):
        player[meanings[at].field].append(at)
    if not ("name" in player or "surname" in player):
        return None

    fields = {field: columns[0] for field, columns in player.items()}
    # A second column of ratings, say, is as unused as one that was not understood.
    second = {at for field in _ONE_COLUMN for at in player.get(field, [])[1:]}
    harmless = () if _FIDES_RATING.isdisjoint(labels) else ("rtg", "rtgn", "elon")
    known = {*fields.values(), *given}
    unused = [
        header[at]
        for at, label in enumerate(labels)
        if at not in known and label not in harmless
        if at in second
        or (_LOOKS_RELEVANT.search(label) and not header_words.is_whole_label(label))
    ]
    # chess-results puts titles in an unlabelled column beside the name.
    for column in (fields.get("name", 0) - 1, fields.get("name", 0) + 1):
        if 0 <= column < len(labels) and not labels[column] and column not in given:
            fields.setdefault("title", column)
    layout = Layout(TableKind.PLAYERS, fields, unused=unused, given=given)
    labels = ["" if at in given else label for at, label in enumerate(labels)]
    if rounds := _numbered([(m[1] or m[2]) if (m := _ROUND.fullmatch(x)) else "" for x in labels]):
        return layout._replace(kind=TableKind.CROSS_TABLE, rounds=rounds)
    if "1" in labels and "2" in labels:
        return layout._replace(
            kind=TableKind.CROSS_TABLE, rounds=_numbered(labels), may_be_grid=True
        )
    game = game_header(labels, {}).fields
    if "name" in fields and "round" in game and "result" in game and "score" not in labels:
        fields.pop("deviation", None)  # Rd is the round here.
        fields |= {field: game[field] for field in ("round", "result")}
        return layout._replace(kind=TableKind.CARD)
    return layout


def _player_meanings(
    header: Sequence[str], labels: list[str], given: Mapping[int, Entry]
) -> dict[int, Meaning]:
    read = {at: header_words.in_players(label) for at, label in enumerate(header)}
    if not {"first", "last"} <= set(labels):  # Alone, Last may be the last rating.
        read |= {at: None for at, label in enumerate(labels) if label in ("first", "last")}
    read |= {at: e.meaning and Meaning(e.meaning.field, "", GIVEN) for at, e in given.items()}
    return {at: meaning for at, meaning in read.items() if meaning}


def _numbered(labels: list[str]) -> list[int | None]:
    """The first column labelled 1, 2, 3 and on. Clubs add copies further right."""
    first: dict[int, int] = {}
    for column, label in enumerate(labels):
        if re.fullmatch("[0-9]{1,3}", label):
            first.setdefault(int(label), column)
    return [first.get(number) for number in range(1, max(first, default=0) + 1)]
