"""The `arpad` command."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from arpad.model import InputError, Place
from arpad.model.values import clean
from arpad.output.options import for_terminal

# Each command with its module, which loads only when it is needed.
_BY_READER = {
    "For players": {
        **dict.fromkeys(["calc", "expect"], "calc"),
        **dict.fromkeys(["lookup", "live"], "lists"),
        **dict.fromkeys(["performance", "need"], "tournament"),
        **dict.fromkeys(["convert", "strength"], "strength"),
    },
    "For arbiters": {
        "rate": "rate",
        **dict.fromkeys(["check", "standings", "norms", "export"], "arbiter"),
        "forecast": "tournament",
    },
    "For clubs and federations": {"book": "book", "serve": "serve", "top": "lists"},
    "For analysts": {"replay": "replay", "compare": "replay", "fit": "fit"},
    "For everyone": {"cache": "lists"},
}
_MODULES = {name: module for group in _BY_READER.values() for name, module in group.items()}


def _command(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"arpad.cli.{_MODULES[name]}"), name)
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _MODULES:
            return _command(cmd_name)
        self.commands = {name: _command(name) for name in _MODULES}  # For "Did you mean ...?"
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for reader, names in _BY_READER.items():
            with formatter.section(reader):
                formatter.write_dl([(f"{n:{width}}", _command(n).short_help or "") for n in names])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _shown(error) from None
        except BrokenPipeError:  # As in `arpad ... | head`. Click ends quietly.
            raise
        except OSError as error:
            raise _shown(_refused_by_the_system(error)) from None


def _refused_by_the_system(error: OSError) -> InputError:
    return InputError(
        f"a file cannot be read or written: {error.strerror or error}",
        "Check the permissions of the file and its folders, and the free space",
        None if error.filename is None else Place(str(error.filename)),
    )


def _shown(error: InputError) -> click.ClickException:
    lines = (clean(for_terminal(message)) for message in error.messages())
    return click.ClickException("\n".join(lines))


@click.group(cls=_Commands)
@click.version_option(package_name="arpad")
def arpad() -> None:
    """Chess ratings exactly as FIDE computes them, with the working shown.

    \b
    Examples:
      arpad calc 1800 2000:win 1800:draw 1650:loss --k 40
      arpad expect 1500 1700
      arpad rate open.trf --player Lindqvist
      arpad lookup magnus carlsen
      arpad check open.trf
      arpad norms open.trf
      arpad replay games.pgn.zst --system glicko2
      arpad fit engines.pgn --anchor Stockfish=3500
      arpad book --help
      arpad serve
    """


def main() -> None:
    # A command makes millions of small records and no cycles, so collecting only costs time.
    gc.disable()
    atexit.register(gc.freeze)  # Python would still collect once, on its way out.
    # Worker processes would import from the current folder, where anyone's files may lie.
    os.environ["PYTHONSAFEPATH"] = "1"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arpad(prog_name="arpad", help_option_names=["-h", "--help"])
