"""FIDE's IT1 certificate of a title result, as a page to print and as a workbook."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arpad import saving
from arpad.fide.norms import certificate as figures
from arpad.fide.norms.norm import Norm
from arpad.formats.files import FilePath
from arpad.model import InputError, Place
from arpad.model.messages import Message, joined
from arpad.model.values import count, some
from arpad.output import norms
from arpad.tournament.norms import Norms
from arpad.tournament.records import last_day

if TYPE_CHECKING:
    from jinja2 import Template

SUFFIXES = ".html", ".xlsx"
NOTICE = (
    "FIDE alone confirms a norm, and only once the event has been rated. This certificate follows "
    "the order of FIDE's form IT1. It is not valid until it is signed."
)
GAME_HEADINGS = (
    "Round",
    "Opponent",
    "FIDE id",
    "Federation",
    "Rating",
    "Counts as",
    "Title",
    "Score",
)
_TO_SIGN = "Chief arbiter's signature", "Official's name", "Official's signature", "Date"
_ARBITERS_ID = re.compile(r"[0-9]{5,11}")
_A4 = 9

Fields = Mapping[str, object]
"""Each value by its label. None is left blank."""


class Form(NamedTuple):
    title: str
    above: dict[str, Fields]
    """The sections that stand above the games, by their headings."""
    remarks: list[str]
    games: list[list[object]]
    """An empty text is a cell that has nothing to hold, such as an unrated player's rating."""
    below: dict[str, Fields]

    @property
    def blanks(self) -> list[str]:
        """What has to be filled in by hand."""
        found = []
        for part, fields in (self.above | self.below).items():
            if labels := [label for label, value in fields.items() if value is None]:
                found.append(f"{part}: {', '.join(labels)}")
        for at, heading in enumerate(GAME_HEADINGS):
            if games := sum(game[at] is None for game in self.games):
                found.append(f"Games: {heading} in {count(games, 'game')}")
        return found


def form_of(found: Norms, norm: Norm) -> Form:
    tournament, player = found.event.tournament, norm.player
    control, arbiter = tournament.time_control, tournament.arbiter or ""
    surname, comma, given = (part.strip() for part in player.name.partition(","))
    arbiters_id = _ARBITERS_ID.search(arbiter)
    above: dict[str, Fields] = {
        "Player": {
            "Title": norm.title,
            **({"Surname": surname, "First name": given or None} if comma else {"Name": surname}),
            "FIDE id": player.fide_id,
            "Federation": player.federation,
        },
        "Event": {
            "Name": None if tournament.unnamed else tournament.name,
            "First day": tournament.start,
            "Last day": last_day(tournament),
            "Chief arbiter": re.sub(r"\(\W*\)", "", _ARBITERS_ID.sub("", arbiter)).strip(" ,-")
            or None,
            "Arbiter's FIDE id": arbiters_id and arbiters_id[0],
            "Games": len(norm.games),
            "Rate of play": control and f"{control.text} ({control.minutes} minutes for 60 moves)",
        },
        "Opponents": figures.of_opponents(norm),
    }
    if field := figures.of_the_field(norm):
        labelled = {label[0].upper() + label[1:]: number for label, number in field.items()}
        above["The field in its poorest round (art. 1.4.3d)"] = labelled
    return Form(
        title=f"{norm.title} norm: {player.name}",
        above=above,
        remarks=[
            f"The norm counts as {norm.length} games, with a performance of {norm.performance}.",
            *norms.choice(norm),
            *norms.deciding(norm),
        ],
        games=[
            [("" if field in ("rating", "title") and v is None else v) for field, v in game.items()]
            for game in norms.game_records(norm)
        ],
        below={
            "Result": figures.of_the_result(norm),
            "Confirmation": {"Confirming federation": found.setting.host} | dict.fromkeys(_TO_SIGN),
        },
    )


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    pages = Environment(
        loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined
    )
    return pages.get_template("certificate.html")


def to_html(form: Form) -> str:
    return _template().render(form=form, headings=GAME_HEADINGS, notice=NOTICE)


def to_xlsx(form: Form) -> bytes:
    import xlsxwriter

    out, last = io.BytesIO(), len(GAME_HEADINGS) - 1
    with xlsxwriter.Workbook(out, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": form.title})
        sheet, row = workbook.add_worksheet("IT1"), 0
        plain = {"align": "left", "valign": "top", "text_wrap": True}
        bold, text, box, blank = map(
            workbook.add_format,
            (
                plain | {"bold": True},
                plain,
                plain | {"border": 1},
                plain | {"border": 1, "bg_color": "#FFF8DC"},
            ),
        )

        def put(column: int, until: int, value: object, style: object) -> None:
            style = blank if value is None else style
            if until > column:
                sheet.merge_range(row, column, row, until, "", style)
            if isinstance(value, int | Decimal):
                sheet.write_number(row, column, value, style)
            else:  # Text stays text, whatever it starts with.
                sheet.write_string(row, column, "" if value is None else str(value), style)

        for kind, cells in _lines(form):
            if kind == "field":
                put(0, 1, cells[0], text)
                put(2, last, cells[1], box)
            elif kind in ("game", "headings"):
                for column, cell in enumerate(cells):
                    put(column, column, cell, box if kind == "game" else bold)
            else:
                put(0, last, cells[0], bold if kind == "heading" else text)
            # Excel does not fit a row to the text of merged cells.
            width = 50 if kind == "field" else 90
            lines = 2 if cells[0] in _TO_SIGN else 1 + len(str(cells[-1])) // width
            sheet.set_row(row, 15 * lines + 5 * (kind == "heading"))
            row += 1
        sheet.set_column(0, last, 10)
        sheet.set_column(1, 1, 32)
        sheet.set_column(2, 3, 12)
        sheet.print_area(0, 0, row - 2, last)  # Without the list of blanks.
        sheet.set_paper(_A4)
        sheet.fit_to_pages(1, 1)
        sheet.hide_gridlines(2)
    return out.getvalue()


def _lines(form: Form) -> Iterator[tuple[str, Sequence[object]]]:
    """The workbook's rows, each with its kind."""

    def sections(parts: Mapping[str, Fields]) -> Iterator[tuple[str, Sequence[object]]]:
        for heading, fields in parts.items():
            yield "heading", [heading]
            yield from (("field", field) for field in fields.items())

    yield "heading", ["IT1: Certificate of title result"]
    yield from sections(form.above)
    yield "heading", ["Remarks"]
    yield from (("text", [remark]) for remark in form.remarks)
    yield "headings", GAME_HEADINGS
    yield from (("game", game) for game in form.games)
    yield from sections(form.below)
    yield "text", [NOTICE]
    yield "text", [f"Left blank to fill in. {'. '.join(form.blanks)}."]


def require_suffix(path: FilePath) -> None:
    if Path(path).suffix.lower() not in SUFFIXES:
        cause = "a certificate is a page to print or an Excel file"
        raise InputError(cause, "End its name in .html or .xlsx", Place(str(path)))


def write_certificate(found: Norms, path: FilePath) -> list[str]:
    """Write the IT1 of the one norm that was achieved, as .html or .xlsx. Return its blanks."""
    require_suffix(path)
    form = form_of(found, _only_achieved(found))
    page = Path(path).suffix.lower() == ".html"
    with saving.replacing(Path(path)) as draft:
        draft.write_bytes(to_html(form).encode(errors="replace") if page else to_xlsx(form))
    return form.blanks


def _only_achieved(found: Norms) -> Norm:
    if len(found.achieved) == 1:
        return found.achieved[0]
    if found.achieved:
        made = some(f"{norm.title} for {norm.name}" for norm in found.achieved)
        raise InputError(f"there are several norms ({made})", Message("Give {player} and {title}"))
    rule = "a certificate is made only for an achieved norm"
    if len(found.norms) != 1:
        raise InputError(
            f"{rule}, and there is none", Message("To see why, give {player} and {title}")
        )
    (norm,) = found.norms
    *parts, last = joined(" ", norms.deciding(norm)).parts
    why = Message("{}" * (len(parts) + 1), *parts, str(last).removesuffix("."))
    raise InputError(f"{rule}, and this one is {norm.verdict}", why)
