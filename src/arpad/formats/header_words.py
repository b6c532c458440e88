"""What one label of a header means: a field, and the side of the game that it is about.

A label is first looked up whole. Failing that it is cut into words, all of which must be known, so
that "Home player's grade" is a rating and "White rating change" is not.
"""

import re
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from arpad.identity.names import words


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
        "result": "result res score outcome resultado resultat ergebnis risultato результат "
        "wld wdl",
        "date": "date dateplayed gamedate datetime datum fecha data дата",
        "utc_date": "utcdate",
        "clock": "utctime starttime time",
        "moment": "timestamp createdat playedat endtime tstamp",
        "event": "event tournament eventname tournamentname competition turnier torneo tournoi "
        "турнир league",
        "event_date": "eventdate startdate",
        "round": "round rd rnd runde ronda ronde тур",
        "time_control": "timecontrol incrementcode timeincrement rateofplay",
        "type": "type ratingtype speed timeclass",
        "site": "site",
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
        "colour": "colour color side pieces playedas farbe couleur wb bw",
        "draw": "draw drawn isdraw tie tied istie remis winnertie",
    }
)
_COLOURS = _aliases(
    {
        "white": "white weiss blancas blancs bianco brancas vit белые w",
        "black": "black schwarz negras noirs nero pretas svart черные",
        "b": "b",  # Black, unless the header also has an A.
    }
)
_SIDES = _COLOURS | _aliases(
    {
        "a": "a",
        "player1": "1 one left",
        "player2": "2 two right",
        "home": "home host heim",
        "away": "away visitor visiting guest gast",
        "winner": "winner winning victor sieger gewinner",
        "loser": "loser losing verlierer",
        "player": "my me own your",
        "opponent": "opponent opp oppo against versus gegner adversaire",
    }
)
_ORDINALS = {"first": "player1", "second": "player2"}
_PEOPLE = {"player", "p", "user", "username", "member", "model", "engine", "competitor", "spieler"}
_FILLERS = {"of", "the", "for", "game", "match", "played", "final", "full"}
_RATING_WORDS = {"rating", "elo", "rtg", "grade", "grading"}
_OF_A_RATING = {"fide", "ecf", "uscf", "club", "chess", "current", "start", "starting", "pre"}
_TYPES = _aliases(
    {"standard": "standard std classical", "rapid": "rapid rapidplay", "blitz": "blitz"}
)
_WINS = {"win", "wins", "won", "winner"}
_OTHER_WORDS = _aliases(
    {
        "given": "first given christianname vorname prenom",
        "surname": "last secondname nachname",
        "id": "pin",
        "score": "points pts",
    }
)
_GLUED = re.compile(
    r"(white|black|home|away|winner|loser|opponent|opp(?!onent)|player|model|game|match)(.+)"
    r"|(.{3,})(home|away|winner|loser|opponent)"
)
_SHORT = "opp", "me"
"""Of the short words for a side, only these name its player when they stand alone."""
_LONGEST = 40

PLAYER_FIELDS = frozenset(_PLAYER.values())
GAME_FIELDS = frozenset(_GAME.values())
LETTERED = {"a": "player1", "b": "player2"}
"""The sides that A and B stand for."""
BY_WORDS = 1_000_000
"""The rank of a label that is known only by its words."""


class Meaning(NamedTuple):
    field: str
    side: str = ""
    rank: int = BY_WORDS
    """Of two columns with one meaning, that of the lower rank is used."""


_WHOLE_OF_PLAYERS = {label: Meaning(f, "", n) for n, (label, f) in enumerate(_PLAYER.items())}
_SIDED = {
    label: (field, side)
    for word, side in _COLOURS.items()
    for alias, field in _PLAYER.items()
    for label in (word + alias, alias + word)
    if label not in _PLAYER or field == "k"  # BK is Black's K, or on FIDE's list the blitz K.
} | {word: ("name", side) for word, side in _COLOURS.items() if len(word) > 1}
_WHOLE_OF_GAMES = (
    _WHOLE_OF_PLAYERS
    | {label: Meaning(*meaning, n) for n, (label, meaning) in enumerate(_SIDED.items())}
    | {label: Meaning(field, "", n) for n, (label, field) in enumerate(_GAME.items())}
)


@lru_cache(maxsize=4096)
def plain(label: str) -> str:
    """A label without its case, accents, spaces and signs."""
    # Without its signs, "rtg+/-" would pass for the rating.
    text = "change" if label.endswith("+/-") else label[:_LONGEST]
    return re.sub(r"[\W_]", "", "".join(words(text)))


def is_whole_label(label: str) -> bool:
    return plain(label) in _WHOLE_OF_GAMES


def in_players(label: str) -> Meaning | None:
    """What the label means in a table of players."""
    found = _WHOLE_OF_PLAYERS.get(plain(label)) or _by_words(label)
    return found if found and not found.side and found.field in PLAYER_FIELDS else None


def in_games(label: str) -> Meaning | None:
    """What the label means in a table of games."""
    return _WHOLE_OF_GAMES.get(plain(label)) or _by_words(label)


def words_of(text: str) -> list[str]:
    """Also of `homePlayer`, `player1_elo` and `awayrating`."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|['’][sS]\b", " ", text[:_LONGEST])
    found = re.findall(r"[^\W\d_]+|\d+", " ".join(words(text)))
    return [part for word in found for part in _unglued(word)]


def _unglued(word: str) -> list[str]:
    if word in _PLAYER or not (match := _GLUED.fullmatch(word)):
        return [word]
    return [part for half in filter(None, match.groups()) for part in _unglued(half)]


@lru_cache(maxsize=1 << 16)
def side_named(text: str) -> str | None:
    """The side that a cell such as "Home", "model_a" or "Player 2" names."""
    sides, rest = _sides_among(words_of(text))
    return sides[0] if len(sides) == 1 and _PEOPLE.issuperset(rest) else None


def _sides_among(found: list[str]) -> tuple[list[str], list[str]]:
    # "First player" is a side, and "First name" is not.
    known = _SIDES | _ORDINALS if "player" in found and "name" not in found else _SIDES
    return [known[w] for w in found if w in known], [w for w in found if w not in known]


@lru_cache(maxsize=4096)
def _by_words(label: str) -> Meaning | None:
    if len(label) > _LONGEST or label.endswith("+/-"):
        return None
    if found := _of_words(words_of(label)):
        return found
    # Brackets may say how to fill the column in, as in "Result (W/D/L)".
    found = _of_words(words_of(label.partition("(")[0]))
    explained = found and (found.field in GAME_FIELDS or found.side == "winner")
    return found if explained else None


def _of_words(found: list[str]) -> Meaning | None:
    if found in (["won", "by"], ["who", "won"]):
        return Meaning("name", "winner")
    sides, rest = _sides_among([word for word in found if word not in _WINS])
    if not _WINS.isdisjoint(found):
        if len(sides) == 1 and _PEOPLE.issuperset(rest):
            return Meaning("score", sides[0], BY_WORDS + 1)  # As in "winner_model_a".
        if "winner" not in found:
            return None
        sides.append("winner")
    if len(sides) == 2 and not set(sides) <= set(_COLOURS.values()):  # As in "Player 1 (White)".
        sides = [side for side in sides if side in ("white", "black")] or sides
    if len(sides) > 1 or (
        sides and len(found) == 1 and len(found[0]) < 4 and found[0] not in _SHORT
    ):
        return None
    side = sides[0] if sides else ""
    field = _field([word for word in rest if word not in _FILLERS], bool(side))
    if field == "name" and not {"game", "match", "final"}.isdisjoint(rest):
        return None  # "Game 1" and "Game name" are no players.
    if "final" in rest and field in ("rating", *_TYPES.values()):
        return None  # It is the rating after the game.
    if side and field == "result":
        field = "score"
    # Beside "Game result" and "Home player", "Match result" and "Home" are the teams'.
    of_teams = "match" in rest or (side in ("home", "away") and not rest)
    return Meaning(field, side, BY_WORDS + of_teams) if field else None


def _field(found: list[str], of_a_side: bool) -> str | None:
    rest = [word for word in found if word not in _PEOPLE]
    if not rest:
        return "name" if of_a_side or set(found) - {"p"} else None
    kinds = [_TYPES[word] for word in rest if word in _TYPES]
    others = set(rest) - _TYPES.keys()
    if others <= _RATING_WORDS | _OF_A_RATING and len(kinds) <= 1:
        return kinds[0] if kinds else "rating" if others & _RATING_WORDS else None
    for order in permutations(rest) if len(rest) <= 3 else ():
        for label in ("".join(order), "".join(order).removesuffix("s")):
            field = _GAME.get(label) or _PLAYER.get(label) or _OTHER_WORDS.get(label)
            # "Names" and "Players" are titles, and "Match id" is nobody's id.
            plural = field == "name" and label != "".join(order)
            if field and not plural and (field != "id" or of_a_side or rest != found):
                return field
    return None
