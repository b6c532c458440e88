"""`arpad book`."""

import click

from arpad.cli.book import club, cycle, reading, upkeep

_GROUPS = {
    "Starting, adding and publishing": cycle.COMMANDS,
    "For a club": club.COMMANDS,
    "Looking things up": reading.COMMANDS,
    "Players, rules, the site and copies": upkeep.COMMANDS,
}


class _InGroups(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(each.name or "", each.get_short_help_str(65)) for each in commands]
                )


@click.group(
    cls=_InGroups,
    commands=[each for commands in _GROUPS.values() for each in commands],
    short_help="Keep a rating list, month after month.",
)
def book() -> None:
    """Keep a club's or a federation's rating list in one file, the book.

    The book is --book FILE, else $ARPAD_BOOK, else ratings.arpad.

    \b
    A club:
      arpad book init --club --list club.xlsx
      arpad book add club.xlsx
      arpad book site public

    \b
    A list under FIDE's rules:
      arpad book init --list members.xlsx --month 2026-03
      arpad book add open.trf
      arpad book publish 2026-04
      arpad book list
      arpad book player Lindqvist
    """
