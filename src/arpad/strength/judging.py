"""Both players' level in each game, and one player's across them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from arpad.identity import names, search, similar
from arpad.model import InputError, values
from arpad.progress import Progress
from arpad.strength import analysed, engine, games, model
from arpad.strength.results import JudgedGame, Strength, StrengthLevel


def judged(
    records: Sequence[games.ParsedGame],
    player: str | None,
    limit: int | None,
    program: str,
    progress: Progress,
) -> Strength:
    """With a `player`, only their games."""
    name = engine.name_of(program)
    who = _chosen(records, player)
    others = {n for each in records for n in _names(each) if who and not _same(n, who)}
    alike = sorted(each for each in others if who and similar.compatible(each, who))
    notes = (f"Assumed to be someone else: {values.some(alike)}",) * bool(alike)
    if player:
        records = [each for each in records if _side(each, who) is not None][:limit]

    fit = [record.play for record in records if not record.reason]
    analyses, fitted = (
        analysed.analysed([p.uci for p in fit], program, name, progress),
        model.shipped(),
    )
    readings = dict(zip(fit, map(fitted.readings, fit, analyses), strict=True))
    rows, own = [], defaultdict[str, dict[games.Play, float]](dict)
    for record in records:
        (tags, play, assumed, reason), side = record, _side(record, who)
        white, black = [None, None] if reason else [fitted.range([r], name) for r in readings[play]]
        date = tags.get("utcdate") or tags.get("date", "")
        rows.append(
            JudgedGame(_names(record), date, play.speed, assumed, white, black, reason, side)
        )
        if side is not None and not reason:
            own[play.speed][play] = readings[play][side]  # A game given twice counts once.
    levels = (
        StrengthLevel(s, len(own[s]), fitted.range([*own[s].values()], name))
        for s in games.SPEEDS
        if s in own
    )
    return Strength(who, tuple(levels), tuple(rows), name, name in fitted.engines, notes)


def _names(record: games.ParsedGame) -> tuple[str, str]:
    return record.tags.get("white", "?"), record.tags.get("black", "?")


def _side(record: games.ParsedGame, who: str | None) -> int | None:
    return next((n for n, name in enumerate(_names(record)) if who and _same(name, who)), None)


def _same(one: str, other: str) -> bool:
    """Most of these games are a server's, and pasted ones do not say so."""
    return names.same(one, other, on_server=True)


def _distinct(found: Sequence[str]) -> Iterator[str]:
    return (name for n, name in enumerate(found) if not any(_same(name, e) for e in found[:n]))


def _chosen(records: Sequence[games.ParsedGame], wanted: str | None) -> str | None:
    """Unless one is named, the only player who is in every game."""
    if wanted is None:
        first = [name for name in _names(records[0]) if not values.is_blank(name)]
        always = [name for name in first if all(_side(each, name) is not None for each in records)]
        return always[0] if len(always) == 1 and len(records) > 1 else None
    everyone = list(dict.fromkeys(name for record in records for name in _names(record)))
    found = [name for name in everyone if _same(name, wanted)]
    found = list(islice(_distinct(found or search.fitting(wanted, ((n, n) for n in everyone))), 6))
    if len(found) != 1:
        cause = f"could be {values.some(found)}" if found else "played none of these games"
        raise InputError(f"{values.quote(wanted)} {cause}", "Give the name as the games have it")
    return found[0]
