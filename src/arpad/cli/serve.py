"""`arpad serve`."""

import signal
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from arpad.cli import inputs, options, progress
from arpad.cli.book import common
from arpad.model.messages import Message
from arpad.output.text import note


@click.command(short_help="Open Arpad in the browser.")
@common.path
@click.option("--new", is_flag=True, help="That book is yet to be started, at the desk.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    help="0 is any free one.  [default: 8000]",
)
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    help="Where to listen.  [default: 127.0.0.1, this computer only]",
)
@click.option(
    "--allow-host",
    "names",
    metavar="NAME",
    multiple=True,
    help="Answer to this host name too. May be repeated.",
)
@click.option("--title", metavar="TEXT", help="The club's name, for the head of each page.")
@options.rating_lists(
    "The list for the calculator's names, the report page and --follow. The word fide downloads "
    "FIDE's lists, and keeps them current. May be repeated."
)
@click.option("--list-month", metavar="YYYY-MM", help="The list's month, if the list does not say.")
@click.option(
    "--follow",
    type=inputs.REPORT,
    metavar="SOURCE",
    multiple=True,
    help="Keep a page of live ratings from this broadcast, PGN address or file. May be repeated.",
)
@options.on_list
@options.columns
def serve(
    path: str,
    new: bool,
    port: int,
    host: str,
    names: tuple[str, ...],
    title: str | None,
    **sources: Any,
) -> None:
    """Serve the calculator, the report page and, if there is a book, its lists.

    Anyone who can reach the server may read. Changing the book takes the secret link that is
    printed at the start, and that is new each time.

    \b
    Examples:
      arpad serve
      arpad serve --book club.arpad --port 8080 --title "Harbour Chess Club"
      arpad serve --list fide --follow https://lichess.org/broadcast/NAME/ID
    """
    from arpad.web import server

    if sources["on_list"] and not sources["follow"]:
        raise click.UsageError("--on-list needs --follow.")
    named = click.get_current_context().get_parameter_source("path") is not ParameterSource.DEFAULT
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it tidies up then too.
    with server.listening(host, port) as listener:
        app_state = server.opened(Path(path), named and not new, title, progress.bar, **sources)
        address = server.address(listener)
        book = f"the book {path}" if app_state.snapshot_cache.get() else "no book"
        click.echo(f"Arpad is at {address}/ with {book}.")
        if app_state.follower:
            click.echo(f"The live ratings are at {address}/follow")
            for each in app_state.follower.sources:
                for message in each.error.messages() if each.error else ():
                    click.echo(note(Message("{}: {}", each.name, message)), err=True)
        click.echo("The officer's link, to keep secret:")
        click.echo(f"  {address}{app_state.keys.link}")
        for name in names:
            click.echo(f"Behind an HTTPS proxy it is:\n  https://{name}{app_state.keys.link}")
        if not server.is_loopback(listener):
            click.echo(
                "Others on the network can read the pages. Without an HTTPS proxy they may also "
                "overhear that link.",
                err=True,
            )
        click.echo("Ctrl+C stops the server.", err=True)
        with suppress(KeyboardInterrupt):
            server.configured(app_state, [host, *names]).run([listener])
