"""The command `fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arpad.cli import bulk, inputs, options, progress
from arpad.cli.output import Output
from arpad.model.messages import Setting
from arpad.output.options import as_typed

if TYPE_CHECKING:
    from arpad.bulk.fitting.results import Fit, FitOverTime

_ONLY_OVER_TIME = {
    "at": None,
    "follow": (),
    "drift": None,
    "period": None,
    "min_games": None,
    "history_file": None,
}
_NOT_OVER_TIME = {"prior": True, "pairs": True, "superiority": False}


@click.command(short_help="Fit ratings to all games at once, with error bars.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=inputs.REPORT)
@click.option(
    "--anchor",
    "anchors",
    metavar="NAME=RATING",
    multiple=True,
    help="Hold this player at this rating. May be repeated.",
)
@click.option(
    "--list",
    "rating_list",
    type=inputs.LIST,
    metavar="FILE|fide",
    help="Take the ratings' level from this list.",
)
@click.option("--file-ratings", is_flag=True, help="Take the level from the games' own ratings.")
@click.option("--start", metavar="RATING", help="Otherwise, the mean rating.  [default: 1500]")
@click.option(
    "--scale",
    metavar="POINTS",
    help="The gap that gives odds of ten to one. Ordo's is 403.5.  [default: 400]",
)
@click.option("--advantage", metavar="POINTS", help="White's advantage.  [default: fitted]")
@click.option(
    "--deviation",
    metavar="POINTS",
    help="The prior's deviation.  [default: the ratings' own spread, and at least 200]",
)
@click.option(
    "--no-prior", "prior", flag_value=False, default=True, help="Use the games alone, as Ordo does."
)
@click.option(
    "--no-pairs",
    "pairs",
    flag_value=False,
    default=True,
    help="Find the errors from single games, even where openings are played with both colours.",
)
@click.option(
    "--superiority",
    is_flag=True,
    help="Give the chance that each player is stronger than each other one.",
)
@click.option("--by-pool/--one-pool", help="Fit each speed and variant apart.  [default: one pool]")
@click.option("--over-time", is_flag=True, help="Fit a curve for each player.")
@click.option("--at", metavar="DATE", help="Over time, rank on this day, month or year.")
@click.option(
    "--period",
    type=click.Choice(["day", "week", "month"], case_sensitive=False),
    help="Over time, the span of one rating.  [default: month; day for a year's games or less]",
)
@bulk.drift
@click.option(
    "--min-games",
    metavar="N",
    help="Over time, the games needed for a rank.  [default: 50; fewer in small files]",
)
@click.option(
    "--player",
    "follow",
    metavar="NAME_OR_ID",
    multiple=True,
    help="Over time, draw this player and not the best few. May be repeated.",
)
@click.option(
    "--history",
    "history_file",
    type=bulk.FILE,
    help="Over time, write every curve to this Parquet file.",
)
@click.option(
    "--plot", type=bulk.FILE, help="Draw the ratings or the curves to this .png or .svg file."
)
@click.option(
    "--limit",
    metavar="N",
    help="How many players to show in each group; 0 shows all.  [default: 20 in a table]",
)
@bulk.cluster
@options.reading
@options.columns
@options.output_with((), bulk.PARQUET)
def fit(
    files: tuple[str, ...],
    over_time: bool,
    plot: Path | None,
    limit: str | None,
    format: str | None,
    output: Path | None,
    **choices: Any,
) -> None:
    """Find the ratings that explain all the games best, whatever their order.

    It reads the same files as replay.

    \b
    Examples:
      arpad fit engines.pgn --anchor Stockfish=3500 --superiority
      arpad fit engines.pgn --no-prior --scale 403.5 --plot ratings.svg
      arpad fit games.parquet --over-time --file-ratings --plot curves.png
      arpad fit games.parquet --over-time --at 1972
    """
    from arpad.bulk.fitting import fit as fitting
    from arpad.output import fit as fit_output

    history_file, superiority = choices["history_file"], choices["superiority"]
    _keep_only_what_applies(choices, over_time)
    if choices.get("follow") and not plot:
        raise click.UsageError("--player needs --plot.")
    bulk.require_parquet(history_file)
    read = bulk.prepare(files, choices["rating_list"], plot, history_file)
    out, most = Output(format, output, read, bulk.PARQUET), bulk.parse_limit(limit)
    result: Fit | FitOverTime
    if over_time:
        result = fitting.fit_over_time(*files, progress=progress.bar, **choices)
        if history_file:
            Output("parquet", history_file, (), bulk.PARQUET).put(bulk.as_parquet(result.history))
    else:
        result = fitting.fit(*files, progress=progress.bar, **choices)
    if plot:
        from arpad.output import plots

        plots.plot(result, plot)
    if out.format == "parquet":
        out.put(
            bulk.as_parquet(next(iter(fit_output.tables(result, most, superiority).values()))),
            result.notes,
        )
        return
    out.write(
        lambda: fit_output.fit_text(
            result, fit_output.SHOWN if most is None else most, superiority
        ),
        lambda: fit_output.fit_record(result, most, superiority),
        lambda: {
            name.capitalize(): rows
            for name, rows in fit_output.rows_of(result, most, superiority).items()
        },
        result.notes,
    )


def _keep_only_what_applies(choices: dict[str, Any], over_time: bool) -> None:
    """Leave in `choices` what the library's call takes."""
    for name, usual in (_NOT_OVER_TIME if over_time else _ONLY_OVER_TIME).items():
        if (value := choices.pop(name)) != usual:
            option = as_typed(Setting(name, False if value is False else None))
            raise click.UsageError(
                f"{option} {'does not go with' if over_time else 'needs'} --over-time."
            )
    del choices["history_file" if over_time else "superiority"]
