"""Fit the forecast's odds on the earlier games, write them, and score them on the later ones.

Usage: python -m benchmarks.odds MASTERS.parquet
"""

import json
import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize

from arpad.tournament.forecast import odds
from arpad.tournament.forecast.odds import OddsModel

EARLIER_SHARE = 0.8
_NOT_STANDARD = (
    r"(?i)blitz|rapid|speed|blind|online|pro league|banter|bullet|active|chess\.com|chess24|titled"
    r"|\btb\b|playoff|armag|simul"
)


def by_speed(path: str) -> dict[str, pl.DataFrame]:
    """The file gives no speeds. A standard event has no fast name, nor three games in a day."""
    games = pl.read_parquet(path).with_columns(
        year=pl.col("date").dt.year(),
        halves=pl.col("result").replace_strict({"0-1": 0, "1/2-1/2": 1, "1-0": 2}),
    )
    sides = pl.concat(
        games.select("event", "year", "date", who=side) for side in ("white", "black")
    )
    busiest = sides.group_by(pl.all()).len().group_by("event", "year").agg(pl.max("len"))
    games = games.join(busiest, ["event", "year"]).sort("date", "event", "round", "white", "black")
    games = games.filter(pl.min_horizontal("white_rating", "black_rating") >= 1400)
    named = pl.col("event").str.contains
    return {
        "standard": games.filter(~named(_NOT_STANDARD), pl.col("len") <= 2),
        "rapid": games.filter(named("(?i)rapid"), ~named("(?i)blitz")),
        "blitz": games.filter(named("(?i)blitz"), ~named("(?i)rapid")),
    }


def split(games: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    cut = games["date"][int(EARLIER_SHARE * len(games))]
    return games.filter(pl.col("date") < cut), games.filter(pl.col("date") >= cut)


def chances(model: OddsModel, games: pl.DataFrame) -> np.ndarray:
    return model.chances(games["white_rating"].to_numpy(), games["black_rating"].to_numpy())


def losses(predicted: np.ndarray, games: pl.DataFrame) -> np.ndarray:
    return -np.log(predicted[np.arange(len(games)), games["halves"].to_numpy()])


def fitted(games: pl.DataFrame) -> OddsModel:
    def model(x: np.ndarray) -> OddsModel:
        return OddsModel(100 * x[0], 100 * x[1], x[2], x[3])

    best = minimize(lambda x: losses(chances(model(x), games), games).mean(), [4, 0.3, 0.5, 0.1])
    return OddsModel(*(float(f"{each:.3g}") for each in model(best.x)))


def with_fixed_draws(expected: np.ndarray, rate: float) -> np.ndarray:
    """The draw rate holds wherever the expected score leaves room for it."""
    draw = np.minimum(rate, 1.8 * np.minimum(expected, 1 - expected))
    return np.column_stack([1 - expected - draw / 2, draw, expected - draw / 2])


def report(kind: str, model: OddsModel, earlier: pl.DataFrame, later: pl.DataFrame) -> None:
    ours, rate = chances(model, later), (earlier["halves"] == 1).mean()
    gap = (later["white_rating"] - later["black_rating"]).to_numpy()
    print(f"{kind}: {len(earlier):,} games fitted, {len(later):,} from {later['date'][0]}; {model}")
    print(f"  log loss {losses(ours, later).mean():.4f}")
    for label, expected in (
        ("Elo's", 1 / (1 + 10 ** (-gap / 400))),
        ("its own", ours @ [0, 0.5, 1]),
    ):
        behind = losses(with_fixed_draws(expected, rate), later) - losses(ours, later)
        margin = 1.96 * behind.std() / len(behind) ** 0.5
        print(f"  {rate:.1%} draws and {label} curve: {behind.mean():+.4f} ± {margin:.4f}")
    for halves, outcome in enumerate(("Black wins", "Draw", "White wins")):
        fifth, happened = (5 * ours[:, halves]).astype(int), later["halves"].to_numpy() == halves
        cells = (
            f"{ours[at, halves].mean():.0%} / {happened[at].mean():.0%} ({at.sum():,})"
            for n in np.unique(fifth)
            for at in [fifth == n]
        )
        print(f"  {outcome} | {' | '.join(cells)}")


def main(path: str) -> None:
    models = {}
    for kind, games in by_speed(path).items():
        earlier, later = split(games)
        report(kind, model := fitted(earlier), earlier, later)
        models[kind] = model._asdict()
    Path(odds.__file__).with_suffix(".json").write_text(json.dumps(models, indent=2) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
