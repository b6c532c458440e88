"""The estimate of playing strength, for the games of a file or a playing site."""

from arpad.formats import archives, files
from arpad.formats.files import FilePath
from arpad.model import InputError, Place, values
from arpad.model.messages import Message
from arpad.progress import Progress, silent
from arpad.sources.addresses import Address, fetched
from arpad.strength.results import Strength

RECENT_GAMES, MAX_FETCHED = 20, 1000


def estimate_strength(
    path: FilePath | Address | None = None,
    *,
    pgn: str | None = None,
    lichess: str | None = None,
    chesscom: str | None = None,
    player: str | None = None,
    side: str | None = None,
    limit: int | None = None,
    speed: str | None = None,
    engine: str | None = None,
    encoding: str | None = None,
    date_order: str | None = None,
    progress: Progress = silent,
    visitor: bool = False,
) -> Strength:
    """Judge a PGN file, PGN text, or a user's recent games. The options are the command's.

    For a server's `visitor`, the games are fetched without LICHESS_TOKEN.
    """
    try:
        from arpad.sources import playing_sites
        from arpad.strength import engine as stockfish
        from arpad.strength import games, judging, selection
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
    user, notes = chesscom if lichess is None else lichess, list[str]()
    if user is not None and side is not None:
        raise InputError("a site's games name their players", Message("Leave out {side}"))
    program = stockfish.located(engine, notes)
    most = selection.MAX_GAMES if user is None else MAX_FETCHED
    limit = None if limit is None else values.bounded(limit, "limit", 1, most)
    if user is not None:
        fetch = playing_sites.chesscom if lichess is None else playing_sites.lichess
        text = fetch(user, limit or RECENT_GAMES, visitor)
    elif path is not None:
        text = _read(path, encoding)
    else:
        text = files.Text("\n".join((pgn or "").splitlines()), ())
    wishes = selection.Wishes(player or user, side, limit, speed, date_order)
    found = selection.selected(text.content, None if path is None else Place(str(path)), wishes)
    found.notes.extend((*text.notes, *notes))
    return judging.judged(found, program, progress)


def _read(path: FilePath | Address, encoding: str | None) -> files.Text:
    with archives.only_member(fetched(path)) as file:
        return files.decode(file.whole(), file.source, encoding)
