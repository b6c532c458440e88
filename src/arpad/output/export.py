"""Records as the bytes of a JSON, CSV or Excel file."""

import csv
import io
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, cast

from arpad.model import InputError
from arpad.model.messages import Message
from arpad.output.records import Row

Data = TypeVar("Data")

XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
BYTE_ORDER_MARK = "\ufeff"
"""Excel reads a CSV file as UTF-8 only if it starts with this."""
_EXCEL_ROWS = 1 << 20
_MAY_HOLD_MESSAGES = {dict, list, Message}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def all_worded(data: Data, say: Callable[[str], str]) -> Data:
    """Records, or lists of them, with every message in one front's words."""
    return cast(Data, _worded(data, say))


def _worded(data: Any, say: Callable[[str], str]) -> Any:
    if isinstance(data, dict):
        if _MAY_HOLD_MESSAGES.isdisjoint(map(type, data.values())):
            return data
        return {
            key: _worded(value, say) if type(value) in _MAY_HOLD_MESSAGES else value
            for key, value in data.items()
        }
    if isinstance(data, list):
        return [_worded(each, say) for each in data]
    return say(data) if isinstance(data, Message) else data


def to_json(record: Row) -> str:
    return json.dumps(record, ensure_ascii=False, indent=2) + "\n"


def _flat(value: object) -> object:
    return "; ".join(value) if isinstance(value, list) else value


def to_csv(rows: Sequence[Row], header: bool = True) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def cell(value: object) -> object:
        value = _flat(value)
        return (
            f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
        )

    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    if header and rows:
        writer.writerow(rows[0])
    writer.writerows([cell(value) for value in row.values()] for row in rows)
    return out.getvalue()


def to_xlsx(
    sheets: Mapping[str, Sequence[Row]], heading: Callable[[str], str] = str, title: str = ""
) -> bytes:
    """`heading` gives a column's heading from its field's name. `title` heads each printed page."""
    import xlsxwriter

    out = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(out, options) as workbook:
        workbook.set_properties({"title": title})
        bold = workbook.add_format({"bold": True})
        for name, rows in sheets.items():
            if not rows:
                continue
            if len(rows) >= _EXCEL_ROWS:
                cause = f"{len(rows):,} rows do not fit in an Excel sheet"
                raise InputError(cause, "Write a .csv file instead, or ask for fewer rows")
            sheet = workbook.add_worksheet(name)
            sheet.write_row(0, 0, list(map(heading, rows[0])), bold)
            for number, row in enumerate(rows, 1):
                for column, value in enumerate(map(_flat, row.values())):
                    if isinstance(value, int) and abs(value) >= 10**15:  # Excel keeps 15 digits.
                        value = str(value)
                    # `write` would still take "{=...}" for an array formula.
                    write = sheet.write_string if isinstance(value, str) else sheet.write
                    write(number, column, value)
            if title:  # An ampersand starts a code there.
                sheet.set_header(f"&C {title[:100].replace('&', '&&')}: &A")
                sheet.set_landscape()
                sheet.fit_to_pages(1, 0)
                sheet.repeat_rows(0)
            sheet.freeze_panes(1, 0)
            sheet.autofit(400)
    return out.getvalue()
