"""The one HTTP client, with the manners that every site gets."""

import math
import os
import re
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from itertools import count, islice
from ssl import SSLContext

import httpx

from arpad.formats.files import MAX_REPORT_BYTES, MB
from arpad.model import InputError
from arpad.progress import Progress, silent
from arpad.sources.errors import MissingError, UnreachableError

WAIT_SECONDS = 30
"""For a site that is silent."""
TOTAL_SECONDS = 900
"""For one whole answer. Lichess takes some minutes to export an Olympiad."""
BACK_OFF_SECONDS = 60
LONGEST_BACK_OFF_SECONDS = 300
"""A command waits this long at most, if a site asks it to."""
MAX_REDIRECTS = 5

_LATER = "Try again later"
_one_at_a_time: dict[bytes, threading.Lock] = {}
_left_alone_until: dict[bytes, float] = {}


@dataclass(frozen=True)
class Client:
    """Requests to one site, which messages call `site`."""

    site: str
    token: str | None = field(default=None, repr=False)
    """It is never sent on to another host."""
    patient: bool = True
    """Whether to wait and try once more after a 429. A server answers its visitor at once."""
    seconds: float = TOTAL_SECONDS
    most_bytes: int = MAX_REPORT_BYTES
    progress: Progress = silent

    def get(self, address: str, wanted: str, accept: str = "*/*") -> bytes:
        """The answer's body. `wanted` completes "The site has no ...", as "user 'Ann'" does."""
        try:
            body = self._followed(httpx.URL(address), wanted, accept)
        except httpx.TimeoutException:
            cause = f"{self.site} was silent for {WAIT_SECONDS} seconds"
            raise UnreachableError(cause, _LATER) from None
        except (httpx.ConnectError, httpx.ProxyError):
            cause = f"{self.site} cannot be reached"
            raise UnreachableError(cause, "Check the connection") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
            cause = f"the address at {self.site} is not a valid web address"
            raise InputError(cause, "Check the address") from None
        except httpx.HTTPError:
            raise self.broken() from None
        if body[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
            raise MissingError(
                f"{self.site} sent a web page in place of the {wanted}",
                "Check the address in your browser, or try again later",
            )
        return body

    def broken(self) -> InputError:
        return InputError(f"the answer from {self.site} broke off, or is damaged", _LATER)

    def _followed(self, url: httpx.URL, wanted: str, accept: str) -> bytes:
        headers = {"User-Agent": _user_agent(), "Accept": accept, "Accept-Encoding": "gzip"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        for _ in range(MAX_REDIRECTS + 1):
            answer, body = self._request(url, headers, wanted)
            if answer.status_code == httpx.codes.TOO_MANY_REQUESTS and self.patient:
                answer, body = self._request(url, headers, wanted)
            if answer.status_code == httpx.codes.OK:
                return body
            if not answer.has_redirect_location:
                raise self._refusal(answer.status_code, wanted, "Authorization" in headers)
            before, url = url, url.join(answer.headers["Location"])
            if (url.scheme, url.netloc) != (before.scheme, before.netloc):
                headers.pop("Authorization", None)
        raise InputError(f"{self.site} redirects more than {MAX_REDIRECTS} times", _LATER)

    def _request(
        self, url: httpx.URL, headers: dict[str, str], wanted: str
    ) -> tuple[httpx.Response, bytes]:
        while True:
            turn = _one_at_a_time.setdefault(url.netloc, threading.Lock())
            if not turn.acquire(timeout=-1 if self.patient else WAIT_SECONDS):
                raise InputError(f"another download from {self.site} is under way", _LATER)
            try:
                wait = _left_alone_until.get(url.netloc, 0) - time.monotonic()
                if wait <= 0:
                    return self._exchange(url, headers, wanted)
            finally:
                turn.release()
            if not self.patient or wait > LONGEST_BACK_OFF_SECONDS:
                raise self._refusal(httpx.codes.TOO_MANY_REQUESTS, wanted, False)
            steps = range(math.ceil(wait))
            for _ in self.progress(steps, f"{self.site} asks for a pause", "seconds"):
                time.sleep(wait / len(steps))

    def _exchange(
        self, url: httpx.URL, headers: dict[str, str], wanted: str
    ) -> tuple[httpx.Response, bytes]:
        with httpx.stream(
            "GET", url, headers=headers, timeout=WAIT_SECONDS, verify=_certificates()
        ) as answer:
            if answer.status_code == httpx.codes.TOO_MANY_REQUESTS:
                asked = re.fullmatch("[0-9]{1,5}", answer.headers.get("Retry-After", ""))
                wait = max(BACK_OFF_SECONDS, int(asked[0]) if asked else 0)
                _left_alone_until[url.netloc] = time.monotonic() + wait
            found = answer.status_code == httpx.codes.OK
            return answer, b"".join(self._chunks(answer, wanted)) if found else b""

    def _chunks(self, answer: httpx.Response, wanted: str) -> Iterator[bytes]:
        # A chunk that was packed several times over could fill the memory before it is counted.
        if answer.headers.get("Content-Encoding", "gzip").lower() not in ("gzip", "identity"):
            raise self.broken()
        announced = int(answer.headers.get("Content-Length", 0))
        size, deadline = 0, time.monotonic() + self.seconds
        self._require_small(announced)
        total = range(announced // 1000) or count()
        kilobytes = iter(self.progress(total, f"Downloading the {wanted}", "kB"))
        for chunk in answer.iter_bytes():
            for _ in islice(kilobytes, (size + len(chunk)) // 1000 - size // 1000):
                pass
            size += len(chunk)
            self._require_small(size)
            if time.monotonic() > deadline:
                cause = f"the answer from {self.site} took over {self.seconds:g} seconds"
                raise InputError(cause, _LATER)
            yield chunk

    def _require_small(self, size: int) -> None:
        if size > self.most_bytes:
            cause = f"the answer from {self.site} is past the limit of {self.most_bytes // MB} MB"
            raise InputError(cause, "Ask for less at a time")

    def _refusal(self, status: int, wanted: str, with_token: bool) -> InputError:
        site = self.site
        match status:
            case 401 if with_token:
                return InputError(f"{site} refuses the token", "Renew LICHESS_TOKEN, or unset it")
            case 401 | 403:
                return InputError(
                    f"{site} denies access to the {wanted} (status {status})",
                    "It may be private, or the site may want to know who is asking. To tell it, "
                    "set ARPAD_CONTACT to your e-mail address",
                )
            case 404:
                return MissingError(f"{site} has no {wanted}", "Check the spelling")
            case 410:
                return MissingError(f"{site} no longer has the {wanted}", "Check the spelling")
            case 429:
                cause = f"{site} asks for fewer requests"
                return UnreachableError(cause, "Try again in a few minutes")
        if status >= httpx.codes.INTERNAL_SERVER_ERROR:
            return InputError(f"{site} is out of order (status {status})", _LATER)
        cause = f"{site} did not accept the request for the {wanted} (status {status})"
        return InputError(cause, "Download the file in your browser, and give that")


@cache
def _certificates() -> SSLContext:
    """Loading them takes longer than most requests."""
    return httpx.create_ssl_context()


def _user_agent() -> str:
    contact = os.environ.get("ARPAD_CONTACT", "").strip()
    if not (contact.isascii() and contact.isprintable()):
        cause = "ARPAD_CONTACT holds characters that cannot be sent to a site"
        raise InputError(cause, "Write it on one line, without accents")
    details = "chess rating calculator" + (f"; contact: {contact}" if contact else "")
    return f"arpad/{version('arpad')} ({details})"
