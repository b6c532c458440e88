"""The officer's other commands: players, set figures, rules, and the book as plain files."""

from pathlib import Path
from typing import Any

import click

from arpad.cli import progress
from arpad.cli.book import common
from arpad.model.messages import Command, Message
from arpad.model.values import count, some
from arpad.output.options import for_terminal


@common.command()
@click.argument("player")
@click.option("--name", metavar="TEXT")
@click.option("--id", metavar="ID")
@click.option("--born", metavar="YEAR")
@click.option("--sex", metavar="F|M")
@click.option("--federation", metavar="FED")
@click.option("--title", metavar="TITLE")
@click.option("--status", metavar="member|guest|gone", help="Only a member is ranked.")
@click.option("--public", metavar="all|no-year|hidden", help="What the public pages show.")
@common.reason
def edit(player: str, path: str, format: str | None, output: Path | None, **details: Any) -> None:
    """Change a player's details, or their membership.

    An empty value, as in --title "", clears one.
    """
    book, out = common.opened(path, format, output)
    common.write_entry(out, book, book.edit(player, **details))


@common.command()
@click.argument("duplicate", required=False)
@click.argument("into", required=False)
@click.option(
    "--doubts", is_flag=True, help="Merge everyone in doubt who resembles just one other."
)
@common.reason
def merge(path: str, format: str | None, output: Path | None, **choices: Any) -> None:
    """Make two players one; the second is kept."""
    book, out = common.opened(path, format, output)
    common.write_entry(out, book, book.merge(**choices))


@common.command()
@click.argument("player")
@click.option("--other", metavar="PLAYER", help="Settle only the doubt about that player.")
@click.option("--event", metavar="EVENT", help="Someone else of this name played that event.")
@common.reason
def separate(
    player: str, path: str, format: str | None, output: Path | None, **choices: Any
) -> None:
    """Settle that a player is new, or undo their merge."""
    book, out = common.opened(path, format, output)
    common.write_entry(out, book, book.separate(player, **choices))


@common.command("set")
@click.argument("player")
@click.option("--rating", metavar="RATING", help='A rating, or "unrated".')
@click.option("--k", metavar="K", help='A K, or "auto" for the one that the rules give.')
@click.option("--month", metavar="YYYY-MM", help="The list that shows it.  [default: the latest]")
@common.list_type
@click.option("--reason", metavar="TEXT", required=True, help="Why, for the log and the player.")
def set_(player: str, path: str, format: str | None, output: Path | None, **choices: Any) -> None:
    """Set a player's rating or K, with a reason."""
    book, out = common.opened(path, format, output)
    common.write_entry(out, book, book.set(player, **choices))


@common.command()
@click.argument("player")
@click.option("--month", metavar="YYYY-MM", help="The list that it was set on.")
@common.list_type
@common.reason
def unset(player: str, path: str, format: str | None, output: Path | None, **choices: Any) -> None:
    """Withdraw the latest figure set for a player."""
    book, out = common.opened(path, format, output)
    common.write_entry(out, book, book.unset(player, **choices))


@common.command()
@click.argument("file", required=False)
@click.option(
    "--month", metavar="YYYY-MM", help="The first list to rate on them.  [default: the next list]"
)
@common.reason
def rules(
    file: str | None,
    month: str | None,
    reason: str | None,
    path: str,
    format: str | None,
    output: Path | None,
) -> None:
    """Show the book's own rules, or take new ones from a file."""
    book, out = common.opened(path, format, output, file or path)
    if file:
        common.write_entry(out, book, book.set_rules(file, month=month, reason=reason))
    else:
        rows = [{"since": since and str(since), "toml": toml} for since, toml in book.rules()]
        texts = (f"# From {row['since'] or 'the beginning'}\n{row['toml']}".strip() for row in rows)
        out.write_rows(lambda: "\n\n".join(texts) or "# FIDE's rules, unchanged.", "rules", rows)


@click.command()
@click.argument("folder")
@common.path
def export(folder: str, path: str) -> None:
    """Write the whole book as plain files, in a new folder."""
    from arpad.book.book import Book

    sizes = Book(path, progress=progress.bar).export(folder)
    click.echo(f"Exported the book, with {count(sizes['player'], 'player')}.", err=True)


@click.command("import")
@click.argument("folder")
@common.path
def import_(folder: str, path: str) -> None:
    """Make a new book from an exported folder."""
    from arpad.book.book import Book

    Book.from_export(folder, path, progress=progress.bar)
    done = Message("Imported the book. To verify its figures, use {}.", Command("Book.check"))
    click.echo(for_terminal(done), err=True)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--title", metavar="TEXT", help="The club's name, for each page. It is remembered.")
@common.path
def site(folder: Path, title: str | None, path: str) -> None:
    """Write the public pages as a static site.

    Run it again after each change. Files that it did not write are never touched.
    """
    from arpad.book.book import Book
    from arpad.output.text import note
    from arpad.web.site import write_site

    done = write_site(Path(path), folder, title, progress.bar)
    click.echo(
        f"The site has {count(done.files, 'file')}: {done.written:,} written, "
        f"{done.deleted:,} deleted.\nIt starts at {folder / 'index.html'}",
        err=True,
    )
    if doubts := len(Book(path).doubts()):
        text = "{} may be in the book twice, and so on the site. To see them, use {}"
        click.echo(note(Message(text, count(doubts, "player"), Command("Book.doubts"))), err=True)
    if done.spared:
        kept = "These files are no longer needed, but were kept because someone edited them"
        click.echo(note(f"{kept}: {some(done.spared)}"), err=True)


COMMANDS = [edit, merge, separate, set_, unset, rules, site, export, import_]
