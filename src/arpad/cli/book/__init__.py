"""`arpad book`."""

import click

from arpad.cli.book import cycle, reading, upkeep


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrder,
    commands=[*cycle.COMMANDS, *reading.COMMANDS, *upkeep.COMMANDS],
    short_help="Keep a rating list, month after month.",
)
def book() -> None:
    """Keep a club's or a federation's rating list in one file, the book.

    The book is --book FILE, else $ARPAD_BOOK, else ratings.arpad.

    \b
    Examples:
      arpad book init --list members.xlsx --month 2026-03
      arpad book add open.trf
      arpad book publish 2026-04
      arpad book list
      arpad book player Lindqvist
    """
