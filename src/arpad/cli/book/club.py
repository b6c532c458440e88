"""The commands that a club uses most: `game`, `games`, `season` and `members`."""

from pathlib import Path
from typing import Any

import click

from arpad.cli import options
from arpad.cli.book import common

_date = click.option("--date", metavar="YYYY-MM-DD", help="The day of play.  [default: today]")


@common.command()
@click.argument("given", nargs=-1, metavar="WHITE BLACK RESULT")
@_date
@click.option("--event", metavar="NAME", help="Its event, if it is not just a club night.")
@click.option("--again", is_flag=True, help="They played again, with the same colours and result.")
@click.option("--replaces", metavar="N", help="Correct the game with this number on that day.")
@click.option("--delete", metavar="N", help="Delete the game with this number on that day.")
@common.reason
def game(
    given: tuple[str, ...],
    delete: str | None,
    path: str,
    format: str | None,
    output: Path | None,
    **choices: Any,
) -> None:
    """Enter, correct or delete one game.

    The result is 1-0, 1/2 or 0-1. A name that the book does not have is a new player.

    \b
    Examples:
      arpad book game "Ann Ash" "Bob Bay" 1-0
      arpad book game "Ann Ash" "Bob Bay" 1/2 --replaces 1
      arpad book game --delete 1 --date 2026-03-17
    """
    from arpad.output import book as book_output
    from arpad.output import club as club_output

    if delete and (given or any(choices[name] for name in ("event", "again", "replaces"))):
        raise click.UsageError("--delete takes only the game's number, and --date.")
    if not delete and len(given) != 3:
        raise click.UsageError("Give White, Black and the result. Put quotes around a full name.")
    book, out = common.opened(path, format, output)
    if delete:
        change = book.delete_game(delete, date=choices["date"], reason=choices["reason"])
    else:
        change = book.game(given[0], given[1], given[2], **choices)
    record = club_output.change_record(change)
    out.write(
        lambda: club_output.change_text(change),
        lambda: record,
        lambda: {"Players": record["players"]},
        [*change.notes, *book_output.awaiting(book.awaiting)],
    )


@common.command()
@_date
def games(date: str | None, path: str, format: str | None, output: Path | None) -> None:
    """Show one day's games, with their numbers."""
    from arpad.output import club as club_output

    book, out = common.opened(path, format, output)
    found = book.games(date)
    rows = list(map(club_output.game_record, found))
    out.write_rows(lambda: club_output.games_text(found), "games", rows)


@common.command()
@click.option("--from", "first", metavar="YYYY-MM", help="The first month of play.")
@click.option("--to", "last", metavar="YYYY-MM", help="The last month of play.")
@click.option("--type", type=options.TYPES, help="Which list.  [default: standard, if in use]")
def season(path: str, format: str | None, output: Path | None, **choices: Any) -> None:
    """Show each player's results in a season.

    Without --from and --to, it is the latest season with games. With only one of them, it is all
    the months from or up to that one.
    """
    from arpad.output import club as club_output

    book, out = common.opened(path, format, output)
    found = book.season(**choices)
    record = club_output.season_record(found)
    out.write(
        lambda: club_output.season_text(found),
        lambda: record,
        lambda: {"Players": record["players"]},
        found.notes,
    )


@common.command()
@click.argument("file", required=False)
@options.encoding
@options.columns
@common.reason
def members(
    file: str | None, path: str, format: str | None, output: Path | None, **choices: Any
) -> None:
    """Show the members and guests, or take members from a file.

    Everyone in the file's table of players becomes a member. To change one player, use `edit` with
    --status or --public.
    """
    from arpad.output import club as club_output

    book, out = common.opened(path, format, output, file or path)
    if file:
        common.write_entry(out, book, book.add_members(file, **choices))
        return
    found = book.members()
    rows = list(map(club_output.member_record, found))
    out.write_rows(lambda: club_output.members_text(found), "players", rows)


COMMANDS = [game, games, season, members]
