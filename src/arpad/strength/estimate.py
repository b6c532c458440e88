"""The estimate of playing strength, for the games of a file or a playing site."""

from dataclasses import replace
from itertools import islice

from arpad.formats import archives, files
from arpad.formats.files import FilePath
from arpad.model import InputError, Place, values
from arpad.model.messages import Message, by_importance
from arpad.progress import Progress, silent
from arpad.sources.addresses import Address, fetched
from arpad.strength.results import Strength

RECENT_GAMES = 20
MAX_FETCHED, MAX_GAMES = 1000, 20_000


def estimate_strength(
    path: FilePath | Address | None = None,
    *,
    pgn: str | None = None,
    lichess: str | None = None,
    chesscom: str | None = None,
    player: str | None = None,
    limit: int | None = None,
    speed: str | None = None,
    engine: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
    visitor: bool = False,
) -> Strength:
    """Judge a PGN file, PGN text, or a user's recent games. The options are the command's.

    For a server's `visitor`, the games are fetched without LICHESS_TOKEN.
    """
    try:
        from arpad.sources import playing_sites
        from arpad.strength import engine as stockfish
        from arpad.strength import games, judging
    except ModuleNotFoundError as error:
        remedy = 'Install the extra: pip install ".[strength]"'
        raise InputError(f"strength needs the package {error.name}", remedy) from None
    if sum(each is not None for each in (path, pgn, lichess, chesscom)) != 1:
        raise InputError(
            "the games must come from exactly one source",
            Message("Give a PGN file, {lichess} or {chesscom}"),
        )
    if not isinstance(pgn, str | None):
        raise InputError(
            f"a {type(pgn).__name__} is not text",
            "Give the games' text, or a file's path as the first argument",
        )
    if speed not in (None, *games.SPEEDS):
        raise InputError(
            f"the speed {values.quote(speed)} is not judged",
            f"Use one of {', '.join(games.SPEEDS)}",
        )
    user, program = chesscom if lichess is None else lichess, stockfish.located(engine)
    most = MAX_GAMES if user is None else MAX_FETCHED
    limit = None if limit is None else values.bounded(limit, "limit", 1, most)
    if user is not None:
        pgn = (playing_sites.chesscom if lichess is None else playing_sites.lichess)(
            user, limit or RECENT_GAMES, visitor
        )
    text = (
        files.Text("\n".join((pgn or "").splitlines()), ())
        if path is None
        else _read(path, encoding)
    )
    place, notes = None if path is None else Place(str(path)), list(text.notes)
    records = list(
        islice(
            games.records(text.content, "the games" if path is None else str(path), speed, notes),
            (None if player else limit) or MAX_GAMES + 1,
        )
    )
    if not records:
        raise InputError("no games were found", "Give PGN that includes the moves", place)
    if len(records) > MAX_GAMES:
        raise InputError(
            f"there are over {MAX_GAMES:,} games",
            Message("Give a shorter file, or a {limit}"),
            place,
        )
    found = judging.judged(records, player or user, limit, program, progress)
    return replace(found, notes=by_importance((*notes, *found.notes)))


def _read(path: FilePath | Address, encoding: str | None) -> files.Text:
    with archives.only_member(fetched(path)) as file:
        return files.decode(file.whole(), file.source, encoding)
