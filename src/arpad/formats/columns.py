"""What the labels of a header row mean."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from itertools import count, takewhile
from typing import NamedTuple

from arpad.names import words


def _aliases(spellings: dict[str, str]) -> dict[str, str]:
    return {alias: field for field, aliases in spellings.items() for alias in aliases.split()}


_PLAYER = _aliases(
    {
        "name": "name player playername fullname namn navn nome nombre nom naam spieler имя фио",
        "surname": "surname lastname familyname",
        "given": "firstname givenname forename",
        "id": "id fideid idfide idnumber playerid fideno fidenumber codefide",
        "rating": "rating rtg elo rtgi fiderating fideelo elofide eloi fide рейтинг рейт",
        "standard": "standard standardrating srtng std",
        "rapid": "rapid rapidrating rrtng",
        "blitz": "blitz blitzrating brtng",
        "k": "k kfactor",
        "born": "born birthyear yearofbirth birth birthday bday birthdate dateofbirth dob yob",
        "games": "games gms ratedgames gamesplayed",
        "peak": "peak peakrating",
        "sex": "sex gender",
        "federation": "federation fed nation country land",
        "title": "title tit",
        "rank": "rk rank no nr snr sno pos place plac rg",
    }
)
_GAME = _aliases(
    {
        "result": "result res score outcome resultado resultat ergebnis risultato результат",
        "date": "date gamedate utcdate datum fecha data дата",
        "event": "event tournament eventname tournamentname",
        "event_date": "eventdate startdate",
        "round": "round rd rnd runde ronda ronde тур",
        "time_control": "timecontrol",
        "type": "type ratingtype speed",
        "site": "site",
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
    if label not in _PLAYER
} | {word: f"{side}_name" for word, side in _SIDES.items() if len(word) > 1}
_ROUND = re.compile(r"([0-9]{1,2})(?:rd|r|ronda|тур)|(?:rd|rnd|r|round|ronda|тур)([0-9]{1,2})")


class Kind(Enum):
    GAMES = auto()
    SWISS = auto()
    GRID = auto()
    PLAYERS = auto()


class Layout(NamedTuple):
    kind: Kind
    fields: dict[str, int]
    """The column of each field; in a table of games, `white_rating` and so on."""
    rounds: Sequence[int] = ()
    """The columns of a cross-table's results."""
    repeated: Sequence[str] = ()


def layout_of(header: Sequence[str]) -> Layout | None:
    labels = [re.sub(r"[\W_]", "", "".join(words(cell[:40]))) for cell in header]
    player: dict[str, list[int]] = defaultdict(list)
    game: dict[str, list[int]] = defaultdict(list)
    for column, label in enumerate(labels):
        if label in _PLAYER:
            player[_PLAYER[label]].append(column)
        elif field := _GAME.get(label) or _SIDED.get(label):
            game[field].append(column)
    if "result" in game and (layout := _games(game, player, labels)):
        return layout
    if "white_name" in game or not ("name" in player or "surname" in player):
        return None

    fields = {field: columns[0] for field, columns in player.items()}
    # chess-results puts titles in an unlabelled column beside the name.
    for column in (fields.get("name", 0) - 1, fields.get("name", 0) + 1):
        if 0 <= column < len(labels) and not labels[column]:
            fields.setdefault("title", column)
    if rounds := _run([(m[1] or m[2]) if (m := _ROUND.fullmatch(x)) else "" for x in labels]):
        return Layout(Kind.SWISS, fields, rounds)
    if len(opponents := _run(labels)) > 1:
        return Layout(Kind.GRID, fields, opponents)
    return Layout(Kind.PLAYERS, fields) if len(fields) > 1 or len(header) == 1 else None


def _games(
    game: dict[str, list[int]], player: dict[str, list[int]], labels: list[str]
) -> Layout | None:
    # In a pairing list, a label that stands twice is White's first and then Black's.
    for field, columns in player.items():
        if len(columns) == 2:
            game.setdefault(f"white_{field}", columns[:1])
            game.setdefault(f"black_{field}", columns[1:])
    if "white_name" not in game or "black_name" not in game:
        return None
    # Of several spellings of one field, the plainest wins: "Result" over "Score".
    rank = list({**_GAME, **_SIDED})
    fields, repeated = {}, []
    for field, columns in game.items():
        if len(columns) > 1:
            columns.sort(key=lambda column: rank.index(labels[column]))
            if labels[columns[0]] == labels[columns[1]]:
                repeated.append(field)
        fields[field] = columns[0]
    return Layout(Kind.GAMES, fields, repeated=repeated)


def _run(numbers: list[str]) -> list[int]:
    """The columns labelled 1, 2, 3 and on. Clubs add copies further right."""
    first = {number: column for column, number in reversed(list(enumerate(numbers)))}
    return [first[label] for label in takewhile(first.__contains__, map(str, count(1)))]
