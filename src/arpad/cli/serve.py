"""`arpad serve`."""

import signal
from contextlib import suppress
from pathlib import Path

import click
from click.core import ParameterSource

from arpad.cli import progress
from arpad.cli.book import common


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
def serve(
    path: str, new: bool, port: int, host: str, names: tuple[str, ...], title: str | None
) -> None:
    """Serve the calculator, the report page and, if there is a book, its lists.

    Anyone who can reach the server may read. Changing the book takes the secret link that is
    printed at the start, and that is new each time.

    \b
    Examples:
      arpad serve
      arpad serve --book club.arpad --port 8080 --title "Harbour Chess Club"
    """
    from arpad.web import server

    named = click.get_current_context().get_parameter_source("path") is not ParameterSource.DEFAULT
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it tidies up then too.
    with server.listening(host, port) as listener:
        app_state = server.opened(Path(path), named and not new, title, progress.bar)
        address = server.address(listener)
        book = f"the book {path}" if app_state.snapshot_cache.get() else "no book"
        click.echo(f"Arpad is at {address}/ with {book}.")
        click.echo("The officer's link, to keep secret:")
        click.echo(f"  {address}{app_state.keys.link}")
        if not server.is_loopback(listener):
            click.echo(
                "Others on the network can read the pages. Without an HTTPS proxy they may also "
                "overhear that link.",
                err=True,
            )
        click.echo("Ctrl+C stops the server.", err=True)
        with suppress(KeyboardInterrupt):
            server.configured(app_state, [host, *names]).run([listener])
