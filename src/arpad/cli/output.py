"""Where a command's result goes, and in which format."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

import click

from arpad.model import InputError, Place
from arpad.report import export
from arpad.report.records import Record
from arpad.report.text import note

FIDE_LAYOUTS = ("fide-txt", "fide-xml")
_SUFFIXES = {".txt": "table", ".csv": "csv", ".json": "json", ".xlsx": "xlsx"}


class Output:
    """Made before the work starts, so that a mistake in the options costs no time."""

    def __init__(
        self,
        format: str | None,
        path: Path | None,
        inputs: Iterable[str] = (),
        layouts: Collection[str] = (),
    ) -> None:
        suffixes = _SUFFIXES | {".xml": "fide-xml"} if layouts else _SUFFIXES
        by_suffix = suffixes.get(path.suffix.lower()) if path else None
        if path and not (format or by_suffix):
            raise click.UsageError("End --output in .txt, .csv, .json or .xlsx, or give --format.")
        if path and format and by_suffix not in (None, "table", format):
            raise click.UsageError(f"--format {format} does not suit a {path.suffix} file.")
        if path and any(_is_same_file(path, Path(each)) for each in inputs):
            raise InputError("--output would overwrite an input", "Name another", Place(str(path)))
        if path and not path.parent.is_dir():
            raise InputError(
                "cannot be written: there is no such folder", "Name another", Place(str(path))
            )
        self.format = format or by_suffix or "table"
        self.path = path

    def write(
        self,
        text: Callable[[], str],
        record: Callable[[], Record],
        sheets: Callable[[], Mapping[str, Sequence[Record]]],
        notes: Iterable[str] = (),
    ) -> None:
        """Build only the form that was asked for. CSV holds the first of `sheets`."""
        content: str | bytes
        if self.format == "table":
            content = text() + "\n"
        elif self.format == "json":
            content = export.to_json(record())
        elif self.format == "csv":
            content = export.to_csv(next(iter(sheets().values())))
        else:
            content = export.to_xlsx(sheets())
        self.put(content, notes)

    def write_rows(self, text: Callable[[], str], name: str, rows: Sequence[Record]) -> None:
        self.write(text, lambda: {name: rows}, lambda: {name.capitalize(): rows})

    def put(self, content: str | bytes, notes: Iterable[str] = ()) -> None:
        if self.path is None:
            # As bytes, FIDE's line ends reach a file or pipe unchanged on every system.
            raw = isinstance(content, str) and self.format in FIDE_LAYOUTS
            click.echo(str(content).encode() if raw else content, nl=False)
        else:
            _save(
                self.path, content.encode(errors="replace") if isinstance(content, str) else content
            )
        for line in notes:
            click.echo(note(line), err=True)


def _is_same_file(one: Path, other: Path) -> bool:
    return one.resolve() == other.resolve() or (
        one.exists() and other.exists() and one.samefile(other)
    )


def _save(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that a full disk leaves the old one whole."""
    special = path.exists() and not path.is_file()
    draft = path if special else path.resolve().with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        if not special:
            draft.replace(path.resolve())
    except OSError as error:
        if not special and draft.is_file():
            draft.unlink()
        cause = f"cannot be written: {error.strerror}"
        raise InputError(cause, "Check the folder and its free space", Place(str(path))) from None
