"""The `arpad` command."""

import gc
import io
import os
import sys
from typing import Any

import click

from arpad.cli.book import book
from arpad.cli.calc import calc, expect
from arpad.cli.rate import rate
from arpad.cli.replay import compare, replay
from arpad.cli.serve import serve
from arpad.cli.strength import convert, strength
from arpad.cli.top import top
from arpad.cli.tournament import forecast, need, norms, performance
from arpad.model import InputError
from arpad.model.values import clean
from arpad.output.options import for_terminal

_BY_READER = {
    "For players": [calc, expect, performance, need, convert, strength],
    "For arbiters": [rate, norms, forecast],
    "For clubs and federations": [book, serve, top],
    "For analysts": [replay, compare],
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for reader, commands in _BY_READER.items():
            with formatter.section(reader):
                formatter.write_dl([(f"{c.name:{width}}", c.short_help or "") for c in commands])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            lines = (clean(for_terminal(message)) for message in error.messages())
            raise click.ClickException("\n".join(lines)) from None


@click.group(
    cls=_Commands,
    commands=[command for commands in _BY_READER.values() for command in commands],
)
@click.version_option(package_name="arpad")
def arpad() -> None:
    """Chess ratings exactly as FIDE computes them, with the working shown.

    \b
    Examples:
      arpad calc 1800 2000:win 1800:draw 1650:loss --k 40
      arpad expect 1500 1700
      arpad rate open.trf --player Lindqvist
      arpad norms open.trf
      arpad replay games.pgn.zst --system glicko2
      arpad book --help
      arpad serve
    """


def main() -> None:
    # A command makes millions of small records and no cycles, so collecting only costs time.
    gc.disable()
    # Worker processes would import from the current folder, where anyone's files may lie.
    os.environ["PYTHONSAFEPATH"] = "1"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arpad(prog_name="arpad", help_option_names=["-h", "--help"])
