"""A report on the web. Only an `Address` is ever fetched, never a text that may name a file."""

import re
from dataclasses import dataclass, field
from typing import TypeVar

from arpad.formats import files
from arpad.formats.files import Upload
from arpad.model import InputError, Place
from arpad.progress import Progress, silent

Other = TypeVar("Other")

# The second form is for a password with a sign such as / in it, which must not be shown either.
_LOGIN = r"[^/?#:\[]*:(?![0-9]*(?:[/?#]|$)).*@|[^/?#]*@"
_PARTS = re.compile(rf"(?i)(https?://)?+(?:{_LOGIN})?([^/?#]*)([^?#]*)")
# Its terms for programs are not known, and its pages complain of crawlers.
_NOT_FETCHED = re.compile(r"(?i)(?:^|\.)chess-results\.com\b")


@dataclass(frozen=True, repr=False)
class Address:
    """The address of a Lichess broadcast, of one of its rounds, or of a PGN file."""

    url: str
    progress: Progress = field(default=silent, kw_only=True, compare=False)

    def __str__(self) -> str:
        """Without a password or a query, which may be secret."""
        return "".join(_parts(self))

    def __repr__(self) -> str:
        return f"<Address: {self}>"


def _parts(address: Address) -> tuple[str, ...]:
    """The scheme, the host and the path."""
    found = _PARTS.match(address.url.strip())
    return found.groups("") if found else ()


def fetched(given: Address | Other) -> Upload | Other:
    """What is at an address. Any other input is passed through."""
    if isinstance(given, str) and files.is_address(given):
        _require_fetchable(Address(given))
        cause = "a text is taken for a file's name, and there is no such file"
        remedy = "To fetch a broadcast or a PGN file, pass it as `arpad.Address(...)`"
        raise InputError(cause, remedy, Place(str(Address(given))))
    return fetch(given) if isinstance(given, Address) else given


def _require_fetchable(address: Address) -> None:
    if _NOT_FETCHED.search(_parts(address)[1]):
        raise files.not_fetched(str(address))


def fetch(address: Address, patient: bool = True) -> Upload:
    from arpad.sources import lichess
    from arpad.sources.client import Client

    (scheme, host, _), url = _parts(address), address.url.strip()
    _require_fetchable(address)
    try:
        if which := lichess.broadcast_at(url):
            site = lichess.client(patient=patient, progress=address.progress)
            return lichess.fetch_broadcast(which, site)
        if path := lichess.path_in(url):
            url = lichess.home() + path
        elif not scheme:
            url = f"https://{url}"
        site = Client(host, patient=patient, progress=address.progress)
        return Upload(str(address), site.get(url, "PGN file at this address"))
    except InputError as error:
        raise type(error)(error.cause, error.remedy, Place(str(address))) from None
