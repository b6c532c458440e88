"""The commands that close an event: `check`, `standings`, `norms` and `export`."""

from pathlib import Path
from typing import Any

import click

from arpad import saving
from arpad.cli import inputs, options
from arpad.cli.output import Output, require_writable

_files = click.argument("files", nargs=-1, required=True, metavar="FILE...", type=inputs.REPORT)


@click.command(short_help="Find a report's problems before it goes to FIDE.")
@_files
@options.one_event
@options.approvals
@options.output
def check(files: tuple[str, ...], format: str | None, output: Path | None, **choices: Any) -> None:
    """List every problem in a report, each with its line and its remedy.

    An error is something wrong, and makes the exit status 1. A warning is something that is
    missing or doubtful. With --list, the players are compared with their entries on it.

    \b
    Examples:
      arpad check open.trf
      arpad check open.trf --list fide
    """
    from arpad.output import check as check_output
    from arpad.tournament.check import check

    out = Output(format, output, [*files, *choices["rating_list"]])
    found = check(*files, **choices)
    out.write(
        lambda: check_output.text(found),
        lambda: check_output.record(found),
        lambda: {"Problems": check_output.rows(found)},
        found.notes,
    )
    click.get_current_context().exit(1 if found.errors else 0)


@click.command(short_help="Show an event's standings, cross-table and prizes.")
@_files
@click.option(
    "--prize",
    "prizes",
    metavar="GROUPS",
    multiple=True,
    help='Also rank within these groups, as in "U1800, 1800-1999, unrated, U14, 50+, women".',
)
@click.option(
    "--by",
    type=click.Choice(["points", "expectation"], case_sensitive=False),
    default="points",
    show_default=True,
    help="Rank the groups by points, or by the score above expectation.",
)
@click.option(
    "--workbook",
    is_flag=True,
    help="Write the standings, rating changes and norms to an Excel file named after the event.",
)
@options.one_event
@options.approvals
@click.option("--match-games", metavar="N", help="How many games a match was scheduled for.")
@click.option("--rules", metavar="YYYY-MM", help="Apply the rating rules of that month.")
@options.norm_setting
@options.floor
@options.output
def standings(
    files: tuple[str, ...], workbook: bool, format: str | None, output: Path | None, **choices: Any
) -> None:
    """Points, performance and rating change, with the cross-table.

    Equal scores share a place, unless the report gives the arbiter's ranks. An Excel file also
    holds the norms, which is what --kind, --host and --system are for.

    \b
    Examples:
      arpad standings open.trf --prize "U2000, U1800, U14, women"
      arpad standings open.trf --prize U1800 --by expectation
      arpad standings open.trf --list fide --workbook
    """
    from arpad.output import standings as standings_output
    from arpad.output.options import for_terminal
    from arpad.tournament.standings import standings

    if workbook and (output or format):
        raise click.UsageError("--workbook names its own file. Leave out --output and --format.")
    out = Output(format, output, [*files, *choices["rating_list"]])
    for_norms = {name: choices.pop(name) for name in ("kind", "host", "system")}
    found = standings(*files, **choices)
    notes = standings_output.notes(found)
    if not workbook and out.format != "xlsx":
        out.write(
            lambda: standings_output.text(found),
            lambda: standings_output.record(found),
            lambda: {"Standings": standings_output.rows(found)},
            notes,
        )
        return
    from arpad.output.workbook import event_workbook, file_stem
    from arpad.tournament.judge import has_norms

    judged = [found.norms(**for_norms)] if has_norms(found.event) else []
    content = event_workbook(found.period, [found], judged, notes, for_terminal)
    if workbook:
        path = Path(f"{file_stem([found.event.name])}.xlsx")
        with saving.creating(path, f"To replace it, give --output {path}") as draft:
            draft.write_bytes(content)
    out.put(f"Wrote {path}.\n" if workbook else content, notes)


@click.command(short_help="Check a report for title norms, and make a certificate.")
@_files
@click.option("--player", metavar="NAME_OR_ID", help="Show this player's conditions and games.")
@click.option("--title", type=options.TITLES, help="Check only this title.")
@click.option(
    "--certificate",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write an achieved norm's IT1 certificate to a .html or .xlsx file.",
)
@options.norm_setting
@click.option("--rounds", metavar="N", help="How many rounds the event has, if some are to come.")
@options.one_event
@options.approvals
@options.output
def norms(
    files: tuple[str, ...],
    certificate: Path | None,
    format: str | None,
    output: Path | None,
    **choices: Any,
) -> None:
    """Check every player of one event for GM, IM, WGM and WIM norms.

    During the event, it lists who can still make one, and what they need.

    \b
    Examples:
      arpad norms open.trf --kind ordinary
      arpad norms open.pgn --list fide --player Lindqvist
      arpad norms open.trf --player Lindqvist --title WIM --certificate it1.html
    """
    from arpad.output import norms as norms_output
    from arpad.tournament.norms import norms

    given = [*files, *choices["rating_list"]]
    out = Output(format, output, given)
    if certificate:
        require_writable(certificate, [*given, output and str(output)])
    found = norms(*files, **choices)
    notes = list(found.notes)
    if certificate:
        from arpad.output.certificate.writing import write_certificate

        blanks = ". ".join(write_certificate(found, certificate))
        notes.append(f"Wrote {certificate}. These are left blank for you to fill in. {blanks}")
    out.write(
        lambda: norms_output.text(found),
        lambda: norms_output.record(found),
        lambda: norms_output.sheets(found),
        notes,
    )


@click.command(short_help="Write any event as a TRF report.")
@_files
@click.option("--name", metavar="TEXT", help="The event's name.")
@click.option("--city", metavar="TEXT", help="Where it was played.")
@click.option("--arbiter", metavar="TEXT", help="The chief arbiter's name and FIDE id.")
@click.option("--end", metavar="YYYY-MM-DD", help="The last day of play.")
@click.option("--round-dates", metavar="DATES", help="Each round's date, with commas between them.")
@options.host_and_system
@options.one_event
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file, such as report.trf.",
)
def export(files: tuple[str, ...], output: Path | None, **choices: Any) -> None:
    """Write an event that was kept in a sheet or a PGN file as a TRF.

    The source needs each game's round and colours. The options and --list supply what else it
    lacks, and the notes say what is still missing. Nothing is invented.

    \b
    Examples:
      arpad export games.pgn --list fide --output report.trf
      arpad export club.xlsx --event Spring --city Bergen --host NOR --output spring.trf
    """
    from arpad.tournament.export import export

    if output and output.suffix.lower() not in (".trf", ".txt", ".trfx", ""):
        raise click.UsageError("End --output in .trf or .txt.")
    out = Output("table", output, [*files, *choices["rating_list"]])
    found = export(*files, **choices)
    out.put(found.text.encode(errors="replace"), (*found.notes, *found.missing))
