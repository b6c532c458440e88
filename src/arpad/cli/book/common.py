"""What the book's commands share. The library loads only when one of them runs."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arpad.cli import options, progress
from arpad.cli.output import Output

if TYPE_CHECKING:
    from arpad.book.book import Book
    from arpad.book.storage.store import LogEntry

path = click.option(
    "--book",
    "path",
    metavar="FILE",
    envvar="ARPAD_BOOK",
    default="ratings.arpad",
    help="The book.  [default: $ARPAD_BOOK, or ratings.arpad]",
)
reason = click.option("--reason", metavar="TEXT", help="Why, for the log.")
list_type = click.option(
    "--type", type=options.TYPES, default="standard", show_default=True, help="Which list."
)


def command(name: str | None = None) -> Callable[[Callable[..., None]], click.Command]:
    """A command with --book, --format and --output after its own options."""

    def decorate(function: Callable[..., None]) -> click.Command:
        return path(options.output(click.command(name)(function)))

    return decorate


def opened(
    path: str, format: str | None, output: Path | None, *inputs: str
) -> tuple["Book", Output]:
    from arpad.book.book import Book

    out = Output(format, output, [path, *inputs])
    return Book(path, progress=progress.bar), out


def write_entry(out: Output, book: "Book", entry: "LogEntry") -> None:
    from arpad.output import book as book_output

    record = entry._asdict()
    notes = [*book.advice(entry), *book_output.awaiting(book.awaiting)]
    out.write(
        lambda: book_output.entry_text(entry), lambda: record, lambda: {"Log": [record]}, notes
    )
