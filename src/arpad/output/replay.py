"""A replay and a comparison as tables and as plain data."""

import polars as pl

from arpad.bulk.comparing import FITTED, Comparison, label_of
from arpad.bulk.replaying import Replay
from arpad.glicko.systems import LICHESS_PROVISIONAL
from arpad.model.messages import Message, Setting, joined
from arpad.model.values import count
from arpad.output.records import Record
from arpad.output.text import paragraph, table

SHOWN = 20
_BASELINES = {"guess": "always expects ½", "file": "uses the ratings that the games carry"}


def leaders(players: pl.DataFrame, limit: int | None) -> pl.DataFrame:
    return players.filter(pl.int_range(pl.len()).over("pool") < limit) if limit else players


def replay_text(replay: Replay, limit: int) -> str:
    blocks = [paragraph(f"{replay.system}: {count(replay.games, 'game')}", "", "  ")]
    sizes = dict(replay.players["pool"].value_counts().iter_rows())
    # A few lucky games would top every table, so those with a firm rating come first.
    unsure = (pl.col("deviation") >= LICHESS_PROVISIONAL).fill_null(False)
    cut = pl.len().over("pool") > (limit or len(replay.players))
    ordered = replay.players.sort("pool", unsure & cut, maintain_order=True)
    for (pool,), players in leaders(ordered, limit).group_by("pool", maintain_order=True):
        columns = {
            "Rank": [str(rank) for rank in range(1, len(players) + 1)],
            "Player": players["name"].to_list(),
            "Rating ": [
                _rating(*row) for row in players.select("rating", "provisional").iter_rows()
            ],
            "Deviation": [f"{each:.1f}" if each else "" for each in players["deviation"]],
            "Volatility": [f"{each:.4f}" if each else "" for each in players["volatility"]],
            "K": [str(each or "") for each in players["k"]],
            "Games": [str(each) for each in players["games"]],
        }
        columns = {title: cells for title, cells in columns.items() if any(cells)}
        shown = f", the top {len(players)}" if len(players) < sizes[pool] else ""
        if shown and "Deviation" in columns:
            shown += f", with deviations under {LICHESS_PROVISIONAL} first"
        blocks.append(paragraph(f"Pool {pool}: {count(sizes[pool], 'player')}{shown}"))
        blocks.append(
            table(list(columns), list(zip(*columns.values(), strict=True)), "><>>>>>", name=1)
        )
    return "\n\n".join(blocks)


def _rating(rating: float | None, provisional: bool | None) -> str:
    if provisional is not None and rating:  # Lichess drops the decimals.
        return f"{int(rating)}{'?' if provisional else ' '}"
    return (
        "unrated "
        if rating is None
        else f"{rating} "
        if isinstance(rating, int)
        else f"{rating:.1f} "
    )


def replay_record(replay: Replay, limit: int | None) -> Record:
    system = replay.system
    return {
        "system": system.name,
        "period": system.period,
        "parameters": dict(system.parameters),
        "games": replay.games,
        "left_out": dict(replay.left_out),
        "notes": list(replay.notes),
        "players": leaders(replay.players, limit).to_dicts(),
    }


def _with_margin(row: Record, name: str) -> str:
    high = row[f"{name}_high"]
    return f"{row[name]:.4f}" + (f" ± {high - row[name]:.4f}" if high is not None else "")


def comparison_text(comparison: Comparison) -> str:
    systems, games = comparison.systems.to_dicts(), count(comparison.games, "game")
    part = (
        f"the last {comparison.scored:,} of {games}"
        if comparison.scored < comparison.games
        else games
    )
    rows = [
        [
            label_of(row),
            "" if row["system"] in _BASELINES else row["period"],
            *(_with_margin(row, name) for name in ("log_loss", "brier")),
            _with_margin(row, "behind") if n else "",
        ]
        for n, row in enumerate(systems)
    ]
    blocks = [
        paragraph(
            f"Each system predicted {part}, using only earlier games. Lower figures are better, "
            "and ± gives the 95% interval."
        ),
        table(["System", "Period", "Log loss", "Brier", "Behind the best"], rows, "<<>>>"),
    ]
    present = {row["system"] for row in systems}
    if key := [f"`{name}` {does}" for name, does in _BASELINES.items() if name in present]:
        blocks.append(paragraph(f"As a baseline, {', and '.join(key)}."))
    fitted = [
        paragraph(joined(" ", [f"{label_of(row)}:", *_settings(row)]), "", "  ")
        for row in systems
        if row["tuned"]
    ]
    return "\n\n".join([*blocks, *["\n".join(fitted)] * bool(fitted)])


def _settings(row: Record) -> list[str]:
    return [Message("{}", Setting(name, f"{row[name]:g}")) for name in FITTED[row["system"]]]


def comparison_record(comparison: Comparison) -> Record:
    return {
        "games": comparison.games,
        "scored": comparison.scored,
        "systems": comparison.systems.to_dicts(),
        "calibration": comparison.calibration.to_dicts(),
        "notes": list(comparison.notes),
    }
