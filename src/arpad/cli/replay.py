"""The commands `replay` and `compare`."""

from pathlib import Path
from typing import Any

import click

from arpad.cli import bulk, inputs, options, progress
from arpad.cli.output import Output

_SYSTEMS = "elo", "fide", "glicko", "glicko2", "lichess"

_shared = options.bundle(
    click.option(
        "--period",
        type=click.Choice(["game", "day", "week", "month"], case_sensitive=False),
        help="The rating period, whose games are rated together.  "
        "[default: game; month for FIDE and Glicko]",
    ),
    click.option(
        "--list",
        "rating_list",
        type=inputs.LIST,
        metavar="FILE|fide",
        help="Start from the ratings in this list, or in an earlier replay's output. The word fide "
        "downloads FIDE's lists of the first game's month.",
    ),
    click.option(
        "--start",
        metavar="RATING",
        help="The rating that other players start with.  [default: 1500]",
    ),
    click.option(
        "--k",
        metavar="K",
        help="The K for Elo. Under FIDE's rules, it replaces every player's own K.  "
        "[default: 20 for Elo]",
    ),
    click.option(
        "--deviation",
        metavar="RD",
        help="The deviation that a player starts with.  [default: 350; 500 for Lichess]",
    ),
    click.option(
        "--c",
        metavar="C",
        help="How fast Glicko's deviation grows with each period.  [default: 34.6]",
    ),
    options.glicko,
    options.floor,
    click.option("--one-pool", is_flag=True, help="Rate all speeds and variants together."),
    bulk.cluster,
    options.reading,
    options.columns,
)


@click.command(short_help="Run Elo, FIDE's rules or Glicko over many games.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=inputs.REPORT)
@click.option(
    "--system",
    type=click.Choice(_SYSTEMS, case_sensitive=False),
    default="elo",
    show_default=True,
    help="The rating system.",
)
@_shared
@click.option(
    "--file-ratings",
    is_flag=True,
    help="Start each player from the first rating that the games give them.",
)
@click.option(
    "--history",
    "history_file",
    type=bulk.FILE,
    help="Write every rating over time to this Parquet file.",
)
@click.option(
    "--player",
    "follow",
    metavar="NAME_OR_ID",
    multiple=True,
    help="Draw this player in the --plot. May be repeated.",
)
@click.option("--plot", type=bulk.FILE, help="Draw the players to this .png or .svg file.")
@click.option(
    "--limit",
    metavar="N",
    help="How many players to show in each pool; 0 shows all.  [default: 20 in a table]",
)
@options.output_with((), bulk.PARQUET)
def replay(
    files: tuple[str, ...],
    plot: Path | None,
    limit: str | None,
    format: str | None,
    output: Path | None,
    **choices: Any,
) -> None:
    """Rate every game of PGN, CSV or Parquet files, in order of time.

    A FILE may be packed (.zst, .gz, .bz2, .xz, .zip), a glob, or - for standard input.

    \b
    Examples:
      arpad replay games.csv --k 32
      arpad replay "lichess/*.pgn.zst" --system lichess --output ratings.parquet
      arpad replay new.pgn --system glicko2 --list ratings.csv --output later.csv
      arpad replay games.pgn --player Carlsen --plot carlsen.svg
    """
    from arpad.bulk import replaying
    from arpad.output import replay as replay_output

    if bool(plot) != bool(choices["follow"]):
        raise click.UsageError("--plot and --player go together.")
    bulk.require_parquet(choices["history_file"])
    out = Output(
        format,
        output,
        bulk.prepare(files, choices["rating_list"], plot, choices["history_file"]),
        bulk.PARQUET,
    )
    most = bulk.parse_limit(limit)
    result = replaying.replay(*files, progress=progress.bar, **choices)
    if plot:
        from arpad.output import plots

        plots.plot(result, plot)
    if out.format == "parquet":
        out.put(bulk.as_parquet(replay_output.leaders(result.players, most)), result.notes)
        return
    out.write(
        lambda: replay_output.replay_text(result, replay_output.SHOWN if most is None else most),
        lambda: replay_output.replay_record(result, most),
        lambda: {"Players": replay_output.leaders(result.players, most).to_dicts()},
        result.notes,
    )


@click.command(short_help="Find which system predicts games best.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=inputs.REPORT)
@click.option(
    "--system",
    "systems",
    type=click.Choice([*_SYSTEMS, "whr", "file", "guess"], case_sensitive=False),
    multiple=True,
    help="Compare only this system. May be repeated.",
)
@click.option(
    "--tune",
    is_flag=True,
    help="Fit each system's parameters to the earlier games, and score it on the later.",
)
@click.option(
    "--split",
    metavar="SHARE",
    help="The share of the games, from the start, that is rated but not scored.  "
    "[default: 0; 0.7 with --tune]",
)
@_shared
@bulk.drift
@click.option(
    "--plot", type=bulk.FILE, help="Draw each system's calibration to this .png or .svg file."
)
@options.output
def compare(
    files: tuple[str, ...],
    plot: Path | None,
    format: str | None,
    output: Path | None,
    **choices: Any,
) -> None:
    """Predict each game from the games before it, and score the systems.

    \b
    Examples:
      arpad compare games.parquet --plot calibration.png
      arpad compare "league/*.pgn" --tune --period game
    """
    from arpad.bulk import comparing
    from arpad.output import replay as replay_output

    out = Output(format, output, bulk.prepare(files, choices["rating_list"], plot))
    result = comparing.compare(*files, progress=progress.bar, **choices)
    if plot:
        from arpad.output import plots

        plots.plot(result, plot)
    record = replay_output.comparison_record(result)
    out.write(
        lambda: replay_output.comparison_text(result),
        lambda: record,
        lambda: {"Systems": record["systems"], "Calibration": record["calibration"]},
        result.notes,
    )
