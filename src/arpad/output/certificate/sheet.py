"""An IT1 certificate as one sheet of an Excel workbook."""

import io
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from arpad.output.certificate.form import GAME_HEADINGS, NOTICE, TO_SIGN, Fields, Form

_A4 = 9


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
            lines = 2 if cells[0] in TO_SIGN else 1 + len(str(cells[-1])) // width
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
