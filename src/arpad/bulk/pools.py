"""Which games are rated together: one speed or variant, over the board or on one server."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from arpad.events import length, types
from arpad.fide import editions
from arpad.formats import fields, game_records, marks, servers, time_control
from arpad.formats.game_records import PACE_FIELDS, Pace
from arpad.formats.stream.options import StreamOptions
from arpad.formats.stream.rows import Rows
from arpad.formats.stream.times import DAY, EPOCH, UNDATED
from arpad.formats.time_control import Origin
from arpad.identity.names import words
from arpad.model import RatingType, Status, Tournament, name_from
from arpad.model.messages import assumption
from arpad.model.values import clean, is_blank, quote

ALL = "all"
ARMAGEDDON = "armageddon"
UNEQUAL_CLOCKS = "unequal clocks"

_LICHESS_SPEED = re.compile(rf"(?:rated|casual) ({'|'.join(servers.SPEEDS)}) ", re.I)
# The line between blitz and rapid has moved, so a game's type depends on its edition.
_EDITIONS = [edition.since.first_day for edition in editions.RAPID_AND_BLITZ]
_EDITION_STARTS = [(day - EPOCH).days * DAY for day in _EDITIONS]
_KIND = "event", "site", "has_fide_ids", "variant", "pool", "edition", *PACE_FIELDS


class Pools(NamedTuple):
    """The kinds of game in a batch: each kind's pool and server, and each game's kind."""

    names: list[str]
    servers: list[str | None]
    kinds: NDArray[np.int32]
    mixture: tuple[str, ...] = ()
    """For a fit of one pool, the speeds and variants that it mixes."""


def pools_of(
    rows: Rows,
    seconds: NDArray[np.int64],
    options: StreamOptions,
    clocks: dict[str, None],
    notes: list[str],
) -> Pools:
    """`clocks` gathers the source's time controls, since one unit holds for all its batches."""
    signs = _of_server(rows) | _variants(rows, options.fitting)
    if any(field.endswith("time_control") for field in rows.cells.columns) and not options.one_pool:
        edition = np.maximum(np.searchsorted(_EDITION_STARTS, seconds, "right") - 1, 0)
        edition[seconds == UNDATED] = len(_EDITIONS) - 1
        if edition.min(initial=len(_EDITIONS)) < len(_EDITIONS) - 1:
            signs["edition"] = pl.lit(pl.Series(edition)).cast(pl.String)
    kinds, codes = rows._replace(cells=rows.cells.with_columns(**signs)).distinct(*_KIND)
    kinds = [{f: "" if is_blank(c) and c != "-" else c for f, c in kind.items()} for kind in kinds]
    sites = [servers.site_named(k["site"], k["event"], k["has_fide_ids"] == "true") for k in kinds]
    if options.one_pool and not options.fitting:
        return Pools([ALL] * len(kinds), sites, codes)
    if options.one_pool:  # The pools are only named, so no figure rests on what is assumed.
        notes = []

    own = [_own_pool(kind, site) for kind, site in zip(kinds, sites, strict=True)]
    of_fide = {n: kind for n, kind in enumerate(kinds) if not own[n]}
    clocks |= dict.fromkeys(kind["time_control"] for kind in of_fide.values())
    origin = _origin(rows.origin, clocks, notes)
    paces = {n: game_records.pace_of(kind, origin, notes) for n, kind in of_fide.items()}
    told: dict[str, str] = {}
    names = [
        pool or _fide_pool(kinds[n], paces[n], rows.source, told) for n, pool in enumerate(own)
    ]
    notes += told.values()
    events = {n: " ".join(words(kind["event"])) for n, kind in of_fide.items()}
    codes = _sharing_paces(codes, events, paces, seconds)
    if not options.one_pool:
        return Pools(names, sites, codes)
    mixture = {names[kind] for kind in np.flatnonzero(np.bincount(codes))}
    return Pools([ALL] * len(kinds), sites, codes, tuple(mixture))


def _of_server(rows: Rows) -> dict[str, pl.Expr]:
    """What `servers.site_named` asks, in few distinct values. Each game has its own address."""
    signs = {}
    if "site" in rows.cells:
        signs["site"] = pl.lit("")
        for name, address in servers.SITES.items():
            there = pl.col("site").str.contains(f"(?i)^(?:{address.pattern})$")
            signs["site"] = pl.when(there).then(pl.lit(name)).otherwise(signs["site"])
    if ids := [field for field in ("white_fide_id", "black_fide_id") if field in rows.cells]:
        numbers = pl.col(ids).str.contains(f"^{fields.NUMERIC_ID}$")
        signs["has_fide_ids"] = pl.any_horizontal(numbers).cast(pl.String)
    return signs


def _variants(rows: Rows, fitting: bool) -> dict[str, pl.Expr]:
    """To a fit, a game from a set-up position is chess, since that is how engines are tested."""
    if "variant" not in rows.cells and "fen" not in rows.cells:
        return {}
    found = rows.distinct("variant", "fen")
    names = [marks.variant_of(**cells) for cells in found.values]
    if fitting:
        names = ["" if marks.variant_status(name) is Status.SET_UP else name for name in names]
    variants = pl.Series(names, dtype=pl.String)
    return {"variant": pl.lit(variants.gather(found.codes))}


def _own_pool(kind: dict[str, str], site: str | None) -> str | None:
    """The pool of a game that is none of FIDE's three types."""
    label = kind["type"].lower()
    if kind["pool"]:
        return clean(kind["pool"]).lower()
    if kind["variant"]:
        speed = re.sub(r"\W", "", kind["variant"])
    elif not site:
        return label if label in servers.ONLINE_ONLY else None
    elif named := _LICHESS_SPEED.match(kind["event"]):
        speed = named[1]
    elif label in servers.SPEEDS or not kind["time_control"]:
        speed = label if label in servers.SPEEDS else ""
    else:
        base, increment = time_control.base_and_increment(kind["time_control"]) or (DAY, 0)
        speed = servers.speed_on(site, servers.seconds_of(base, increment))
    return f"{site or ''} {speed}".strip().lower()


def _origin(origin: Origin, clocks: dict[str, None], notes: list[str]) -> Origin:
    """`rate` shows how it read each time control, and here a note has to."""
    if origin == "prose" and (origin := time_control.origin_of_column(clocks, notes)) == "prose":
        for clock in filter(time_control.base_and_increment, clocks):
            note = "Time controls such as {} are assumed to start with minutes"
            notes.append(assumption(note, quote(clock)))
            break
    return origin


def _fide_pool(kind: dict[str, str], pace: Pace | None, source: str, told: dict[str, str]) -> str:
    """The type that `rate` finds. `told` gets one note for each pool that rests on a name."""
    event = Tournament(
        name=kind["event"] or name_from(source),
        players=(),
        games=(),
        start=_EDITIONS[int(kind["edition"] or -1)],
        time_control=pace.time_control if pace else None,
        stated_type=pace.type if pace else None,
    )
    found = types.type_of(event)
    if (control := event.time_control) and not control.equal_clocks:
        return str(found.type) if found.type is RatingType.STANDARD else UNEQUAL_CLOCKS
    pool = ARMAGEDDON if types.is_armageddon(event) else found.type
    pool = pool or " and ".join(types.mixed_types(event)) or RatingType.STANDARD
    if found.assumed and pool != RatingType.STANDARD and pool not in told:
        note = "Events with no time control and a name like {} are assumed to be in the pool {}"
        told[pool] = assumption(note, quote(event.name), pool)
    return str(pool)


def _sharing_paces(
    codes: NDArray[np.int32],
    events: dict[int, str],
    paces: dict[int, Pace | None],
    seconds: NDArray[np.int64],
) -> NDArray[np.int32]:
    """As in `events.gathering`, a game with no rate of play shares that of the game before it."""
    lacking = {events[kind] for kind, pace in paces.items() if not pace}
    if not any(pace and events[kind] in lacking for kind, pace in paces.items()):
        return codes
    kinds = range(codes.max() + 1)
    games = pl.DataFrame(
        {
            "kind": codes,
            "event": pl.Series([events.get(kind) for kind in kinds]).gather(codes),
            "paced": pl.Series([bool(paces.get(kind)) for kind in kinds]).gather(codes),
            "day": pl.Series(seconds).replace(UNDATED, None) // DAY,
        }
    )
    day, named = pl.col("day"), pl.col("event") != ""
    longest = (
        pl.when(named)
        .then(length.longest_span(True).days)
        .otherwise(length.longest_span(False).days)
    )
    by_month = (day.max() - day.min()).over("event") > longest
    games = games.with_columns(month=pl.when(by_month).then(day.cast(pl.Date).dt.truncate("1mo")))
    shared = pl.when("paced").then("kind").forward_fill().backward_fill().over("event", "month")
    return games.select(pl.coalesce(shared, "kind")).to_series().to_numpy()
