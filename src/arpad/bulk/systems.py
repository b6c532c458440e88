"""A rating system with its period and parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import TypedDict

from arpad.bulk.fitting.settings import DRIFT, LEAST_DEVIATION
from arpad.glicko import systems as glicko
from arpad.model import InputError, values
from arpad.model.messages import Message, Setting


class ReplayPeriod(StrEnum):
    """The span of games that a replay rates together."""

    GAME = auto()
    DAY = auto()
    WEEK = auto()
    MONTH = auto()


class Given(TypedDict, total=False):
    """The parameters, as the options name them. None leaves the system's own."""

    k: float | None
    start: float | str | None
    advantage: float | None
    deviation: float | None
    volatility: float | None
    c: float | None
    tau: float | None
    max_volatility: float | None
    drift: float | None


_DEFAULTS: dict[str, Mapping[str, float]] = {
    "elo": {"start": 1500, "k": 20, "advantage": 0},
    "fide": {"start": 1500, "k": 0},  # A K of 0 is FIDE's own.
    **{
        name: {field: getattr(glicko.DEFAULTS[name], field) for field in used}
        for name, used in glicko.USED.items()
    },
}
NAMES = tuple(_DEFAULTS)
_DEFAULTS |= {
    "whr": {"start": 1500, "deviation": LEAST_DEVIATION, "drift": DRIFT, "advantage": 0},
    "file": {"advantage": 0},
    "guess": {},
}
BASELINES = "file", "guess"
COMPARED = tuple(_DEFAULTS)
"""With those that only predict: whole-history rating, the file's own ratings, and always ½."""
_PERIODS = {
    "elo": (ReplayPeriod.GAME, *ReplayPeriod),
    "fide": (ReplayPeriod.MONTH,),
    "glicko": (ReplayPeriod.MONTH, *ReplayPeriod),
    "glicko2": (ReplayPeriod.MONTH, *ReplayPeriod),
    "lichess": (ReplayPeriod.GAME,),
    "whr": (ReplayPeriod.MONTH, ReplayPeriod.WEEK, ReplayPeriod.DAY),
    "file": (ReplayPeriod.GAME,),
    "guess": (ReplayPeriod.GAME,),
}


@dataclass(frozen=True)
class RatingSystem:
    """The rating system of a replay."""

    name: str
    period: ReplayPeriod
    parameters: Mapping[str, float]

    @classmethod
    def of(cls, name: str, period: str | None, given: Given, strict: bool = True) -> "RatingSystem":
        """`strict` is for a replay. A comparison passes over what a system cannot take."""
        if unknown := given.keys() - Given.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
        name = str(name).lower().replace("-", "")
        if name not in (names := NAMES if strict else COMPARED):
            raise InputError(
                f"{values.quote(name)} is not a system", f"Use one of {', '.join(names)}"
            )
        periods, parameters = _PERIODS[name], dict(_DEFAULTS[name])
        if period and period not in periods and (strict or period not in tuple(ReplayPeriod)):
            remedy = f"Use {' or '.join(dict.fromkeys(periods))}"
            raise InputError(f"{name} cannot be rated by {values.quote(period)}", remedy)
        for field, value in given.items():
            if value is not None and field in parameters:
                parameters[field] = _parsed(name, field, value)
            elif value is not None and strict:
                cause = f"{name} has no {field.replace('_', ' ')}"
                raise InputError(cause, Message("Leave out {}", Setting(field)))
        return cls(name, next((p for p in periods if p == period), periods[0]), parameters)

    def varied(self, parameters: Mapping[str, float]) -> "RatingSystem":
        return replace(self, parameters={**self.parameters, **parameters})

    def __str__(self) -> str:
        shown = {field: value for field, value in self.parameters.items() if value}
        settings = (f"{field.replace('_', ' ')} {value:.4g}" for field, value in shown.items())
        return ", ".join([f"{self.name} by {self.period}", *settings])


def _parsed(system: str, field: str, value: object) -> float:
    if system != "fide":
        return values.parse_parameter(field, value)
    try:
        return values.parse_k(value) if field == "k" else values.parse_rating(value) or 0
    except InputError as error:
        raise InputError(Message("{} under FIDE's rules", error.cause), error.remedy) from None
