"""The report page's downloads. Each address holds its whole file, so the server keeps nothing."""

import base64
from collections.abc import Sequence
from typing import NamedTuple

from arpad.fide.norms.norm import Norm
from arpad.output import export, records
from arpad.output.certificate import page, sheet
from arpad.output.certificate.form import form_of
from arpad.output.workbook import event_workbook, file_stem
from arpad.rating.results import RatedPeriod
from arpad.tournament.export import Export
from arpad.tournament.norms import Norms
from arpad.tournament.standings import Standings
from arpad.web import wording


class Download(NamedTuple):
    name: str
    address: str


class Certificate(NamedTuple):
    page: Download
    excel: Download
    blanks: list[str]


def _download(name: str, kind: str, content: bytes | str) -> Download:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return Download(name, f"data:{kind};base64,{base64.b64encode(data).decode()}")


def _csv(name: str, rows: Sequence[records.Row]) -> Download:
    return _download(name, "text/csv;charset=utf-8", export.BYTE_ORDER_MARK + export.to_csv(rows))


def of_report(
    period: RatedPeriod, tables: Sequence[Standings], norms: Sequence[Norms], notes: Sequence[str]
) -> dict[str, Download]:
    say, stem = wording.of_page("report.html").text, file_stem(e.name for e in period.events)
    players = export.all_worded(records.period_sheets(period, [])["Players"], say)
    workbook = event_workbook(period, tables, norms, notes, say)
    return {
        "Excel": _download(f"{stem}.xlsx", export.XLSX_TYPE, workbook),
        "CSV": _csv(f"{stem}-changes.csv", players),
    }


def of_ratings(players: Sequence[records.Row]) -> Download:
    return _csv("ratings.csv", players)


def of_export(found: Export) -> Download:
    return _download(f"{file_stem([found.name])}.trf", "application/octet-stream", found.text)


def of_norm(found: Norms, norm: Norm) -> Certificate:
    form, stem = form_of(found, norm), f"it1-{file_stem([f'{norm.title} {norm.name}'])}"
    return Certificate(
        _download(f"{stem}.html", "text/html;charset=utf-8", page.to_html(form)),
        _download(f"{stem}.xlsx", export.XLSX_TYPE, sheet.to_xlsx(form)),
        form.blanks,
    )
