"""Both players' level in each game, and one player's across them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from arpad.model.messages import by_importance
from arpad.progress import Progress
from arpad.strength import clocks, engine, errors, losses, model, network, sides, trend
from arpad.strength.errors import AnalysedMove
from arpad.strength.evidence import evidence
from arpad.strength.games import SPEEDS, Play
from arpad.strength.model import Calibration, Reading
from arpad.strength.results import JudgedGame, Strength, StrengthLevel, Trend
from arpad.strength.selection import SelectedGame, Selection, date_of

Readings = Mapping[Play, tuple[Reading, Reading]]
OwnGames = Sequence[tuple[SelectedGame, int]]
"""Each with the chosen player's side."""


def judged(selection: Selection, program: str | None, progress: Progress) -> Strength:
    fit_games = [game for game in selection.games if not game.parsed.reason]
    plays = list(dict.fromkeys(game.parsed.play for game in fit_games))
    own = [*{g.parsed.play.uci: (g, g.side) for g in fit_games if g.side is not None}.values()]
    name = engine.name_of(program) if program else None
    with_engine = model.shipped().with_engine(engine.version_of(name or ""))
    fit = with_engine or model.shipped().moves
    # An engine that has not been measured serves only the chosen player's losses.
    wanted = plays if with_engine else [game.parsed.play for game, _ in own]
    analyses = _analyses(wanted, program, name, progress) if program and name else {}
    readings = {
        play: fit.readings(evidence(play, seen, analyses[play] if with_engine else None))
        for play, seen in zip(plays, network.impressions([p.uci for p in plays]), strict=True)
    }

    copies = sum(game.side is not None for game in fit_games) - len(own)
    repeats = [f"A game that is given again counts once ({copies:,} found)"] * bool(copies)
    levels = {level.speed: level for level in _levels(own, readings, fit)}
    analysed = [
        losses.OwnGame(
            number=game.number,
            uci=play.uci,
            moves=analyses[play][side::2],
            level=levels[play.pace.speed].range.estimate,
        )
        for game, side in own
        if (play := game.parsed.play) in analyses
    ]
    return Strength(
        player=selection.player,
        levels=tuple(levels.values()),
        games=tuple(_row(game, readings, fit) for game in selection.games),
        engine=name,
        engine_measured=with_engine is not None,
        notes=by_importance([*selection.notes, *repeats]),
        unjudged=dict(
            Counter(filter(None, (g.parsed.reason for g in selection.games))) + selection.left_out
        ),
        with_clocks=sum(clocks.are_usable(game.parsed.play) for game in fit_games),
        trends=tuple(_trends(own, readings, fit)),
        phases=tuple(losses.by_phase(analysed, model.shipped().usual_losses)),
        costly_moves=tuple(losses.costly_moves(analysed, program) if program and own else ()),
    )


def _analyses(
    plays: Sequence[Play], program: str, name: str, progress: Progress
) -> dict[Play, list[AnalysedMove]]:
    from arpad.strength.analysed import analysed

    found = analysed([play.uci for play in plays], program, name, progress)
    return {p: list(errors.moves(p.uci, each)) for p, each in zip(plays, found, strict=True)}


def _row(game: SelectedGame, readings: Readings, fit: Calibration) -> JudgedGame:
    play, speed_assumed, reason = game.parsed
    white, black = [None, None] if reason else [fit.range([each]) for each in readings[play]]
    return JudgedGame(
        names=sides.names_of(game.entry),
        date=date_of(game.entry),
        speed=play.pace.speed,
        speed_assumed=speed_assumed,
        white=white,
        black=black,
        reason=reason,
        side=game.side,
        number=game.number,
        day=game.day,
        stronger=None if reason else fit.stronger(*readings[play]),
    )


def _at(speed: str, own: OwnGames, readings: Readings) -> list[tuple[SelectedGame, int, Reading]]:
    return [
        (game, side, readings[game.parsed.play][side])
        for game, side in own
        if game.parsed.play.pace.speed == speed
    ]


def _levels(own: OwnGames, readings: Readings, fit: Calibration) -> Iterator[StrengthLevel]:
    for speed in SPEEDS:
        if found := [reading for _, _, reading in _at(speed, own, readings)]:
            yield StrengthLevel(speed, len(model.telling(found)), fit.range(found))


def _trends(own: OwnGames, readings: Readings, fit: Calibration) -> Iterator[Trend]:
    for speed in SPEEDS:
        dated = [
            trend.dated(game.number, game.day, reading, game.entry, side)
            for game, side, reading in _at(speed, own, readings)
            if game.day and reading.is_between_people
        ]
        if found := trend.trend(speed, dated, fit):
            yield found
