"""One player's games under Glicko, Glicko-2 or Lichess's form, with the working."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arpad.glicko import formulas, systems
from arpad.glicko.formulas import CENTRE, GLICKO, LICHESS, SCALE, Constants, State
from arpad.glicko.systems import GlickoParameters
from arpad.model import Colour, InputError, Score, values
from arpad.model.messages import Message, Setting

OPPONENT_DEVIATION = 50
"""Assumed where none is given: that of someone who plays often."""


class GlickoGame(NamedTuple):
    """One game's line of the working."""

    opponent: float
    deviation: float
    deviation_assumed: bool
    score: Score
    colour: Colour | None
    weight: float
    """The papers' g."""
    expected: float
    change: float


@dataclass(frozen=True)
class GlickoCalculation:
    """One player's figures before and after their games."""

    system: str
    rating: float
    deviation: float
    volatility: float | None
    new_rating: float
    new_deviation: float
    new_volatility: float | None
    working: tuple[GlickoGame, ...] = field(repr=False)
    parameters: GlickoParameters = field(repr=False)
    assumed: tuple[str, ...] = field(repr=False)
    """Which of the player's own figures were not given."""
    gain: float = field(repr=False)

    @property
    def change(self) -> float:
        return self.new_rating - self.rating

    @property
    def provisional(self) -> bool | None:
        return (
            self.new_deviation >= systems.LICHESS_PROVISIONAL if self.system == "lichess" else None
        )


def calculate_glicko(
    rating: float | str,
    games: Iterable[Sequence[object]],
    *,
    system: str = "glicko2",
    deviation: float | None = None,
    volatility: float | None = None,
    tau: float | None = None,
    max_volatility: float | None = None,
    advantage: float | None = None,
    speed: str | None = None,
) -> GlickoCalculation:
    """Rate one period or, for Lichess, each game in turn.

    A game is (opponent, result), or (opponent, result, colour). A rating may carry its deviation,
    as in "1400/30" or (1400, 30).

    >>> games = [("1400/30", 1), ("1550/100", 0), ("1700/300", 0)]
    >>> round(calculate_glicko("1500/200", games).new_rating, 2)
    1464.05
    """
    if system not in systems.METHODS:
        raise InputError(
            f"{values.quote(system)} is not a Glicko system",
            f"Use one of {', '.join(systems.METHODS)}",
        )
    given = {
        "volatility": volatility,
        "tau": tau,
        "max_volatility": max_volatility,
        "advantage": advantage,
    }
    typed = {
        name: values.parse_parameter(name, each) for name, each in given.items() if each is not None
    }
    if unused := [name for name in typed if name not in systems.USED[system]] + ["speed"] * bool(
        speed and system != "lichess"
    ):
        raise InputError(
            f"{system} has no {unused[0].replace('_', ' ')}",
            Message("Leave out {}", Setting(unused[0])),
        )
    if speed and speed not in systems.LICHESS_GAINS:
        raise InputError(
            f"Lichess has no gain factor for {values.quote(speed)}",
            f"Use one of {', '.join(systems.LICHESS_GAINS)}",
        )
    parameters = systems.DEFAULTS[system]._replace(**typed)
    constants, gain = (
        systems.constants(system, parameters),
        systems.LICHESS_GAINS.get(speed or "", 1.0),
    )

    unrated = str(rating).lower() == "unrated"
    own, own_deviation = (parameters.start, parameters.deviation) if unrated else _rated(rating)
    if deviation is not None:
        own_deviation = values.parse_parameter("deviation", deviation)
    has_volatility = constants.method != GLICKO
    assumed = ["deviation"] * (own_deviation is None) + ["volatility"] * (
        has_volatility and volatility is None and not unrated
    )
    before = systems.to_mu(own), (own_deviation or parameters.deviation) / SCALE, constants.sigma
    played = [_game(game) for game in games]
    if not played:
        raise InputError("there are no games", "Give at least one")
    after, working = (
        _in_turn(before, played, constants, gain)
        if constants.method == LICHESS
        else _period(before, played, constants)
    )
    return GlickoCalculation(
        system=system,
        rating=own,
        deviation=own_deviation or parameters.deviation,
        volatility=before[2] if has_volatility else None,
        new_rating=CENTRE + SCALE * after[0],
        new_deviation=SCALE * after[1],
        new_volatility=after[2] if has_volatility else None,
        working=tuple(working),
        parameters=parameters,
        assumed=tuple(assumed),
        gain=gain,
    )


def _rated(typed: object) -> tuple[float, float | None]:
    rating, *deviation = (
        typed if isinstance(typed, tuple) else str(typed).replace("±", "/").split("/", 1)
    )
    return values.parse_parameter("rating", rating), values.parse_parameter(
        "deviation", deviation[0]
    ) if deviation else None


def _game(typed: Sequence[object]) -> GlickoGame:
    opponent, deviation = _rated(typed[0])
    colour = (
        {"w": Colour.WHITE, "b": Colour.BLACK}.get(str(typed[2])[:1].lower()) if typed[2:] else None
    )
    if typed[2:] and not (colour and colour.startswith(str(typed[2]).lower())):
        raise InputError(f"{values.quote(typed[2])} is not a colour", "Use white or black")
    score = typed[1] if isinstance(typed[1], Score) else values.parse_score(str(typed[1]))
    return GlickoGame(
        opponent, deviation or OPPONENT_DEVIATION, deviation is None, score, colour, 0, 0, 0
    )


def _weighed(game: GlickoGame, mu: float, constants: Constants) -> tuple[GlickoGame, float, float]:
    edge = {Colour.WHITE: 1, Colour.BLACK: -1, None: 0}[game.colour] * constants.advantage
    lead, phi = mu - systems.to_mu(game.opponent) + edge, game.deviation / SCALE
    weight = formulas.attenuation(phi * phi)
    shown = game._replace(weight=weight, expected=formulas.expectation(lead, weight))
    return shown, *formulas.evidence(lead, phi, game.score / 100)


def _period(
    before: State, games: Sequence[GlickoGame], constants: Constants
) -> tuple[State, list[GlickoGame]]:
    shown, information, surprises = zip(
        *(_weighed(game, before[0], constants) for game in games), strict=True
    )
    after = formulas.updated(before, sum(information), sum(surprises), constants)
    # Each game's share of the change is its share of the surprise.
    step = (
        formulas.updated_variance(*before[1:], sum(information), sum(surprises), constants)[0]
        * SCALE
    )
    return after, [
        game._replace(change=step * each) for game, each in zip(shown, surprises, strict=True)
    ]


def _in_turn(
    state: State, games: Sequence[GlickoGame], constants: Constants, gain: float
) -> tuple[State, list[GlickoGame]]:
    working = []
    for game in games:
        shown, information, surprise = _weighed(game, state[0], constants)
        after = formulas.regulated(
            state,
            formulas.updated(state, information, surprise, constants),
            gain,
            False,
            constants,
        )
        working.append(shown._replace(change=SCALE * (after[0] - state[0])))
        state = after
    return state, working
