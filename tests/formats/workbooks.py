"""Small made-up workbooks."""

import io
import zipfile

import xlsxwriter
import xlwt


def xlsx(**grids):
    """A cell that is a pair is a formula and its value."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in grids.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                for column, cell in enumerate(row):
                    if isinstance(cell, tuple):
                        sheet.write_formula(number, column, cell[0], None, cell[1])
                    else:
                        sheet.write(number, column, cell)
    return out.getvalue()


def edited(data, member, old, new):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out, "w") as target:
        assert old in source.read(member).decode()
        for name in source.namelist():
            text = source.read(name).decode()
            target.writestr(name, text.replace(old, new) if name == member else text)
    return out.getvalue()


def xls(rows):
    book, out = xlwt.Workbook(), io.BytesIO()
    sheet, day = book.add_sheet("Games"), xlwt.easyxf(num_format_str="dd/mm/yy")
    for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
        for column, cell in enumerate(row):
            if isinstance(cell, tuple):
                sheet.row(number).set_cell_error(column, {"#N/A": 0x2A, "#REF!": 0x17}[cell[1]])
            elif cell != "":
                sheet.write(number, column, cell, *[day] * hasattr(cell, "year"))
    book.save(out)
    return out.getvalue()


def ods(rows, more=""):
    """A pair is a formula and its error, as LibreOffice writes them, or else no value."""

    def cell(value):
        if not isinstance(value, tuple):
            kind, text = 'office:value-type="string"' * (value != ""), value
        elif value[1]:
            kind = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
            kind, text = f'table:formula="of:{value[0]}" {kind}', value[1]
        else:
            return f'<table:table-cell table:formula="of:{value[0]}"/>'
        return f"<table:table-cell {kind}><text:p>{text}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = (f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "calcext"))
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
            f'<table:table table:name="Games">{body}{more}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()
