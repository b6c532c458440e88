"""Arguments that may name something to download, where the library wants that said outright."""

import os
from typing import Any

import click

from arpad.cli import progress


class _Report(click.ParamType[Any]):
    """A file, or the address of a broadcast or of a PGN file."""

    name = "file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return report(value) if isinstance(value, str) else value


class _List(click.ParamType[Any]):
    """A file, or the word `fide` where no file has that name."""

    name = "list"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value).lower() != "fide" or os.path.isfile(value):  # noqa: PTH113
            return value
        from arpad.sources.fide_lists import FideLists

        return FideLists(progress=progress.bar)


def report(argument: str) -> Any:
    from arpad.formats.files import is_address
    from arpad.sources.addresses import Address

    return Address(argument, progress=progress.bar) if is_address(argument) else argument


REPORT, LIST = _Report(), _List()
