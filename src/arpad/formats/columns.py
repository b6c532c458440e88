"""What the labels of a header row mean."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from arpad.identity.names import words
from arpad.model import InputError, Place
from arpad.model.messages import warning
from arpad.model.values import some


def _aliases(spellings: dict[str, str]) -> dict[str, str]:
    """Where a header has two spellings of one field, the one listed first is used."""
    return {alias: field for field, aliases in spellings.items() for alias in aliases.split()}


_PLAYER = _aliases(
    {
        "name": "name player playername fullname namn navn nome nombre nom naam spieler имя фио",
        "surname": "surname lastname familyname",
        "given": "firstname givenname forename",
        "fide_id": "fideid idfide fideno fidenumber codefide",
        "id": "idnumber playerid id",
        "rating": "fiderating fideelo elofide rtgi eloi rating rtg elo elorating рейтинг рейт "
        "currentrating clubrating",
        "standard": "standard standardrating srtng std",
        "rapid": "rapid rapidrating rrtng",
        "blitz": "blitz blitzrating brtng",
        "k": "k kfactor kfaktor",
        "standard_k": "standardk sk",
        "rapid_k": "rapidk",
        "blitz_k": "blitzk bk",
        "born": "born yearborn birthyear byear yearofbirth birthday bday birthdate dateofbirth dob "
        "yob",
        "age": "age",
        "games": "totalgames games gms ratedgames gamesplayed",
        "peak": "peak peakrating",
        "sex": "sex gender",
        "federation": "federation fed nation country land",
        "title": "title tit",
        "active": "active",
        "flag": "flag",
        "deviation": "deviation rd ratingdeviation",
        "volatility": "volatility sigma vol",
        "pool": "pool",
        "resume": "resume",
        "rank": "rk rank no nr snr sno pos place plac rg",
    }
)
_GAME = _aliases(
    {
        "result": "result res score outcome resultado resultat ergebnis risultato результат",
        "date": "date dateplayed gamedate datetime datum fecha data дата",
        "utc_date": "utcdate",
        "clock": "utctime starttime time",
        "moment": "timestamp createdat playedat endtime",
        "event": "event tournament eventname tournamentname competition turnier torneo tournoi "
        "турнир league",
        "event_date": "eventdate startdate",
        "round": "round rd rnd runde ronda ronde тур",
        "time_control": "timecontrol",
        "type": "type ratingtype speed timeclass",
        "site": "site",
        "white_time_control": "whitetimecontrol",
        "black_time_control": "blacktimecontrol",
        "variant": "variant rules",
        "fen": "initialsetup initialfen startfen startingfen",
        "termination": "termination status victorystatus",
        "forfeit": "forfeit forfeited default walkover",
        "rated": "rated israted",
        "casual": "casual unrated",
        "mode": "mode",
        "address": "gameid gameurl url link uuid",
        "game": "game gameno gamenumber leg",
        "moves": "moves pgn movetext",
        "remark": "notes note comments comment remarks remark",
    }
)
_SIDES = _aliases(
    {
        "white": "white weiss blancas blancs bianco brancas vit белые w",
        "black": "black schwarz negras noirs nero pretas svart черные b",
    }
)
_SIDED = {
    label: f"{side}_{field}"
    for word, side in _SIDES.items()
    for alias, field in _PLAYER.items()
    for label in (word + alias, alias + word)
    if label not in _PLAYER or field == "k"  # BK is Black's K, or on FIDE's list the blitz K.
} | {word: f"{side}_name" for word, side in _SIDES.items() if len(word) > 1}
_PRECEDENCE = {label: rank for rank, label in enumerate([*_PLAYER, *_GAME, *_SIDED])}
_LOOKS_RELEVANT = re.compile(
    r"rating|elo|rtg|fide|grade|date|born|birth|year|factor|games|junior|name|activ"
)
"""Among the unknown labels of a table of players. In a table of games, any may matter."""
_HARMLESS = re.compile(
    r"(?:white|black|w|b)?(?:|bo|board|boardno|table|no|nr|sno|rank|team|club|pts|points|eco"
    r"|opening\w*|variation|(?:rating)?(?:diff|change)|annotator|source"
    r"|plycount|turns|clocks|evals|accuracy|venue|location|unnamed[0-9]*|index)(?:white|black)?"
)
_FIDES_RATING = {"fiderating", "fideelo", "elofide", "rtgi", "eloi"}
_ONE_COLUMN = "rating", "standard", "rapid", "blitz", "k", "born", "peak", "id", "fide_id"
_OF_A_SIDE = {
    *("name", "fide_id", "id", "rating", "k", "born", "games", "peak", "sex", "federation"),
    *("title", "time_control"),
}
"""The fields that a table of games may give for each colour."""
_ROUND = re.compile(r"([0-9]{1,2})(?:rd|r|ronda|тур)|(?:rd|rnd|r|round|ronda|тур)([0-9]{1,2})")


class TableKind(Enum):
    GAMES = auto()
    CROSS_TABLE = auto()
    CARD = auto()
    """One player's games, with the opponent in each row."""
    PLAYERS = auto()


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

    def require_single(self, header: Place) -> None:
        if self.repeated:
            cause = f"two columns hold the {self.repeated[0].replace('_', ' ')}"
            raise InputError(cause, "Rename or delete one", header)

    @property
    def notes(self) -> list[str]:
        return (
            [warning("These columns were not used: {}", some(self.unused, 30))]
            if self.unused
            else []
        )


def labels_of(header: Sequence[str]) -> list[str]:
    # Without its signs, "rtg+/-" would pass for the rating.
    texts = ("change" if cell.endswith("+/-") else cell[:40] for cell in header)
    return [re.sub(r"[\W_]", "", "".join(words(text))) for text in texts]


def player_field(label: str) -> str | None:
    return _PLAYER.get(labels_of([label])[0])


def layout_of(header: Sequence[str]) -> Layout | None:
    labels = labels_of(header)
    layout = _layout(header, labels)
    return layout and layout._replace(fide_ratings=not _FIDES_RATING.isdisjoint(labels))


def _layout(header: Sequence[str], labels: list[str]) -> Layout | None:
    player: dict[str, list[int]] = defaultdict(list)
    game: dict[str, list[int]] = defaultdict(list)
    for column in sorted(range(len(labels)), key=lambda c: _PRECEDENCE.get(labels[c], 0)):
        label = labels[column]
        if label in _PLAYER:
            player[_PLAYER[label]].append(column)
        if field := _GAME.get(label) or _SIDED.get(label):
            game[field].append(column)
    if "result" in game and (layout := _games(game, player, labels)):
        others = sorted(set(range(len(labels))) - {*layout.fields.values(), layout.remarks})
        unknown = [at for at in others if not _HARMLESS.fullmatch(labels[at])]
        return layout._replace(unused=[header[at] for at in unknown], unused_columns=unknown)
    if "white_name" in game or not ("name" in player or "surname" in player):
        return None

    fields = {field: columns[0] for field, columns in player.items()}
    # A second column of ratings, say, is as unused as one that was not understood.
    second = {at for field in _ONE_COLUMN for at in player.get(field, [])[1:]}
    harmless = () if _FIDES_RATING.isdisjoint(labels) else ("rtg", "rtgn", "elon")
    unused = [
        header[at]
        for at, label in enumerate(labels)
        if at in second or (label not in _PRECEDENCE and _LOOKS_RELEVANT.search(label))
        if label not in harmless
    ]
    # chess-results puts titles in an unlabelled column beside the name.
    for column in (fields.get("name", 0) - 1, fields.get("name", 0) + 1):
        if 0 <= column < len(labels) and not labels[column]:
            fields.setdefault("title", column)
    if rounds := _numbered([(m[1] or m[2]) if (m := _ROUND.fullmatch(x)) else "" for x in labels]):
        return Layout(TableKind.CROSS_TABLE, fields, rounds, unused=unused)
    if "1" in labels and "2" in labels:
        return Layout(
            TableKind.CROSS_TABLE, fields, _numbered(labels), unused=unused, may_be_grid=True
        )
    if "name" in fields and "round" in game and "result" in game and "score" not in labels:
        fields.pop("deviation", None)  # Rd is the round here.
        fields |= {field: game[field][0] for field in ("round", "result")}
        return Layout(TableKind.CARD, fields, unused=unused)
    return Layout(TableKind.PLAYERS, fields, unused=unused)


def _games(
    game: dict[str, list[int]], player: dict[str, list[int]], labels: list[str]
) -> Layout | None:
    # In a pairing list, a label that stands twice follows the order of the two names.
    black_first = (
        "white_name" in game and game.get("black_name", [len(labels)]) < game["white_name"]
    )
    for field, columns in player.items():
        if len(columns) == 2 and labels[columns[0]] == labels[columns[1]]:
            white, black = sorted(columns, reverse=black_first)
            game.setdefault(f"white_{field}", [white])
            game.setdefault(f"black_{field}", [black])
    if "white_name" not in game or "black_name" not in game:
        return None
    # Where a player's label stands alone, K is that of both sides and an id is the game's.
    alone = {"pool": ["pool"], "k": ["white_k", "black_k"], "id": ["address"]}
    for field, meanings in alone.items():
        if len(player.get(field, ())) == 1 and (field != "id" or labels[player[field][0]] == "id"):
            game = dict.fromkeys(meanings, player[field]) | game
    game = {
        field: at
        for field, at in game.items()
        if field.partition("_")[0] not in _SIDES or field.partition("_")[2] in _OF_A_SIDE
    }
    unlabelled = (at for at, label in reversed(list(enumerate(labels))) if not label)
    remarks = game.pop("remark", [next(unlabelled, None)])[0]
    repeated = [f for f, at in game.items() if len(at) > 1 and labels[at[0]] == labels[at[1]]]
    fields = {field: at[0] for field, at in game.items()}
    return Layout(TableKind.GAMES, fields, repeated=repeated, remarks=remarks)


def _numbered(labels: list[str]) -> list[int | None]:
    """The first column labelled 1, 2, 3 and on. Clubs add copies further right."""
    first: dict[int, int] = {}
    for column, label in enumerate(labels):
        if re.fullmatch("[0-9]{1,3}", label):
            first.setdefault(int(label), column)
    return [first.get(number) for number in range(1, max(first, default=0) + 1)]
