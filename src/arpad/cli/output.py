"""The writing of a command's result, to the terminal or a file, in the chosen format."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import click

from arpad import saving
from arpad.model import InputError, Place
from arpad.model.messages import by_importance
from arpad.output import export
from arpad.output.export import all_worded
from arpad.output.options import for_terminal
from arpad.output.records import Row
from arpad.output.text import note

_SUFFIXES = {".txt": "table", ".csv": "csv", ".json": "json", ".xlsx": "xlsx"}


def require_writable(path: Path, inputs: Iterable[object]) -> None:
    if any(_same_file(path, each) for each in inputs if isinstance(each, str)):
        cause = "writing this would overwrite an input"
        raise InputError(cause, "Choose another name", Place(str(path)))
    saving.require_writable(path)


def _same_file(path: Path, other: str) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return os.path.realpath(path) == os.path.realpath(other)


def _print(content: str | bytes) -> None:
    try:
        click.echo(content, nl=False)
    except BrokenPipeError:  # Click ends quietly when a reader such as `head` has had enough.
        raise
    except OSError as error:
        raise saving.unwritable("standard output", error) from None


class Output:
    """A command's destination. It is made before the work starts, to catch a mistake early."""

    def __init__(
        self,
        format: str | None,
        path: Path | None,
        inputs: Iterable[object] = (),
        more_suffixes: Mapping[str, str] | None = None,
    ) -> None:
        suffixes = {**_SUFFIXES, **(more_suffixes or {})}
        by_suffix = suffixes.get(path.suffix.lower()) if path else None
        if path and not (format or by_suffix):
            raise click.UsageError(
                f"End --output in one of {', '.join(suffixes)}, or give --format."
            )
        if path and format and by_suffix not in (None, "table", format):
            raise click.UsageError(f"--format {format} does not suit a {path.suffix} file.")
        if path:
            require_writable(path, inputs)
        self.format = format or by_suffix or "table"
        self.path = path

    def write(
        self,
        text: Callable[[], str],
        record: Callable[[], Row],
        sheets: Callable[[], Mapping[str, Sequence[Row]]],
        notes: Iterable[str] = (),
    ) -> None:
        """Build only the form that was asked for. CSV holds the first of `sheets`."""
        content: str | bytes
        if self.format == "table":
            content = text() + "\n"
        elif self.format == "json":
            content = export.to_json(all_worded(record(), for_terminal))
        elif self.format == "csv":
            content = export.to_csv(all_worded(next(iter(sheets().values())), for_terminal))
            # A program that reads a pipe expects no mark, and plain ASCII needs none.
            if self.path and not content.isascii():
                content = export.BYTE_ORDER_MARK + content
        else:
            content = export.to_xlsx(all_worded(sheets(), for_terminal))
        self.put(content, notes)

    def write_rows(self, text: Callable[[], str], name: str, rows: Sequence[Row]) -> None:
        self.write(text, lambda: {name: rows}, lambda: {name.capitalize(): rows})

    def put(self, content: str | bytes, notes: Iterable[str] = ()) -> None:
        if self.path is None:
            _print(content)
        else:
            with saving.replacing(self.path) as draft:
                draft.write_bytes(
                    content.encode(errors="replace") if isinstance(content, str) else content
                )
        for line in by_importance(notes):
            click.echo(note(line), err=True)
