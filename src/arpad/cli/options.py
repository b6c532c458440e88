"""Options that several commands share."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

import click

from arpad.cli import inputs
from arpad.fide.editions import FLOOR
from arpad.model import RatingType

Decorated = TypeVar("Decorated", bound=Callable[..., None])

TYPES = click.Choice([kind.value for kind in RatingType], case_sensitive=False)
TITLES = click.Choice(["GM", "IM", "WGM", "WIM"], case_sensitive=False)
_SYSTEMS = "swiss", "round-robin", "double-round-robin", "knockout"
_KINDS = "ordinary", "national-final", "national-team", "zonal", "team-championship", "world-cup"


def bundle(*options: Callable[[Decorated], Decorated]) -> Callable[[Decorated], Decorated]:
    def apply(command: Decorated) -> Decorated:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def rules(command: Decorated) -> Decorated:
    return bundle(
        click.option("--date", metavar="YYYY-MM-DD", help="The first day of play."),
        click.option(
            "--rules",
            metavar="YYYY-MM",
            help="Apply the rules of that month, whenever the games were played.",
        ),
        click.option(
            "--formula",
            is_flag=True,
            help="Take expected scores from Elo's formula, not from FIDE's table.",
        ),
        click.option(
            "--no-cap",
            "cap",
            flag_value=False,
            default=True,
            help="Count the whole rating gap, even above 400 points.",
        ),
    )(command)


def rating_lists(text: str) -> Callable[[Decorated], Decorated]:
    return click.option(
        "--list", "rating_list", type=inputs.LIST, metavar="FILE|fide", multiple=True, help=text
    )


def k_factor(command: Decorated) -> Decorated:
    return bundle(
        click.option(
            "--k",
            metavar="K",
            help="Your K, as FIDE's list shows it. Without it, K is worked out from your rating "
            "and the next three options.",
        ),
        click.option("--born", metavar="YEAR", help="Your year of birth."),
        click.option(
            "--games",
            "games_played",
            metavar="N",
            help="How many rated games you have played in your whole career.",
        ),
        click.option("--peak", metavar="RATING", help="Your highest published rating."),
    )(command)


def on_list(command: Decorated) -> Decorated:
    text = (
        "Put all the events on this month's list, if FIDE rated them earlier or later than usual."
    )
    return click.option("--on-list", metavar="YYYY-MM", help=text)(command)


def floor(command: Decorated) -> Decorated:
    text = f"Treat ratings under FIDE's floor of {FLOOR} like any others."
    return click.option("--no-floor", "floor", flag_value=False, default=True, help=text)(command)


def approvals(command: Decorated) -> Decorated:
    return bundle(
        click.option(
            "--fast-classic",
            is_flag=True,
            help="FIDE has approved the event as fast classic, so 45+30 is slow enough for every "
            "player.",
        ),
        click.option(
            "--approved-format",
            is_flag=True,
            help="FIDE has approved this Scheveningen or Schiller event, so it gives norms and "
            "first ratings.",
        ),
    )(command)


def playing(command: Decorated) -> Decorated:
    return bundle(
        click.option("--time-control", metavar="TEXT", help="The rate of play, such as 90+30."),
        approvals,
        click.option(
            "--match-games", metavar="N", help="How many games a match was scheduled for."
        ),
    )(command)


def encoding(command: Decorated) -> Decorated:
    text = "The files' encoding, such as cp1250, if names look wrong."
    return click.option("--encoding", metavar="NAME", help=text)(command)


def columns(command: Decorated) -> Decorated:
    text = 'What the columns of a table hold, as in "white=Home,black=Away,result=Score".'
    return click.option("--columns", metavar="TEXT", help=text)(command)


def reading(command: Decorated) -> Decorated:
    order = click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False)
    text = "The order of day, month and year in dates such as 03/04/2026."
    return bundle(encoding, click.option("--date-order", type=order, help=text))(command)


def one_event(command: Decorated) -> Decorated:
    return bundle(
        rating_lists(
            "Take ratings, K, titles, federations and sex from this list, which is FIDE's or a "
            "table of players. The word fide downloads the lists that are needed. May be repeated."
        ),
        click.option(
            "--list-month", metavar="YYYY-MM", help="The list's month, if the list does not say."
        ),
        click.option("--event", metavar="NAME", help="The event to use, if the file has several."),
        click.option("--type", type=TYPES, help="The event's type."),
        click.option("--date", metavar="YYYY-MM-DD", help="The first day of play."),
        click.option("--time-control", metavar="TEXT", help="The rate of play, such as 90+30."),
        reading,
        columns,
    )(command)


def host_and_system(command: Decorated) -> Decorated:
    return bundle(
        click.option("--host", metavar="FED", help="The federation that registered the event."),
        click.option(
            "--system",
            type=click.Choice(_SYSTEMS, case_sensitive=False),
            metavar="SYSTEM",
            help=f"How the event is paired: {', '.join(_SYSTEMS)}.",
        ),
    )(command)


def norm_setting(command: Decorated) -> Decorated:
    kind = click.option(
        "--kind",
        type=click.Choice(_KINDS, case_sensitive=False),
        metavar="KIND",
        help=f"The kind of event, since some are exempt from a norm's conditions: "
        f"{', '.join(_KINDS)}.",
    )
    return bundle(kind, host_and_system)(command)


def glicko(command: Decorated) -> Decorated:
    return bundle(
        click.option(
            "--volatility",
            metavar="SIGMA",
            help="The volatility that a player starts with.  [default: 0.06; 0.09 for Lichess]",
        ),
        click.option(
            "--tau",
            metavar="TAU",
            help="How fast the volatility can change.  [default: 0.5; 0.75 for Lichess]",
        ),
        click.option(
            "--max-volatility",
            metavar="SIGMA",
            help="The highest that the volatility can rise.  [default: 0.1]",
        ),
        click.option(
            "--advantage",
            metavar="POINTS",
            help="What having White is worth, in rating points.  [default: 0; 11.78 for Lichess]",
        ),
    )(command)


def ranking(command: Decorated) -> Decorated:
    return bundle(
        click.option("--all", is_flag=True, help="Include inactive players."),
        click.option("--women", is_flag=True, help="Rank women."),
        click.option(
            "--juniors",
            is_flag=True,
            help="Rank players who are at most 20 at the end of the list's year.",
        ),
        click.option("--girls", is_flag=True, help="Rank junior women."),
        click.option("--federation", metavar="FED", help="Rank one federation's players."),
        click.option(
            "--federations",
            is_flag=True,
            help="Rank federations by the average of their ten best active players.",
        ),
        click.option("--limit", metavar="N", help="Show only the first N."),
    )(command)


def output_with(
    layouts: Collection[str], suffixes: Collection[str]
) -> Callable[[Decorated], Decorated]:
    return bundle(
        click.option(
            "--format",
            type=click.Choice(["table", "csv", "json", *layouts], case_sensitive=False),
            help="How to print the result.  [default: table]",
        ),
        click.option(
            "--output",
            type=click.Path(dir_okay=False, path_type=Path),
            help=f"Write to a {', '.join(['.txt', '.csv', '.json', *suffixes])} or .xlsx file.",
        ),
    )


def output(command: Decorated) -> Decorated:
    return output_with((), ())(command)
