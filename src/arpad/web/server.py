"""The HTTP server: its socket, its start and its shutdown."""

import gc
import ipaddress
import socket
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import uvicorn

from arpad.formats.files import FilePath, ReadOptions
from arpad.model import InputError, Place
from arpad.model.messages import Message, Setting
from arpad.progress import Progress, silent
from arpad.rating.rated_event import Choices
from arpad.sources.addresses import Address
from arpad.sources.fide_lists import ListSource
from arpad.sources.published import Published
from arpad.web import worker
from arpad.web.app import create_app
from arpad.web.app_state import AppState
from arpad.web.following import Follower
from arpad.web.served_lists import ServedLists
from arpad.web.snapshot_cache import SnapshotCache


def listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        cause = f"cannot listen on {host}, port {port}: {str(error).partition(' (while')[0]}"
        raise InputError(cause, Message("Give another {port} or {host}")) from None
    # Or a page's end would wait for the browser to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if ipaddress.ip_address(host).is_unspecified:
        host = "localhost"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def opened(
    book: Path,
    required: bool,
    title: str | None,
    progress: Progress = silent,
    *,
    rating_list: Sequence[ListSource] = (),
    list_month: str | None = None,
    follow: Sequence[FilePath | Address] = (),
    on_list: str | None = None,
    columns: str | None = None,
) -> AppState:
    """A book that is not `required` may be started later, at the desk."""
    snapshot_cache = SnapshotCache(book)
    if book.exists():
        snapshot_cache.load(progress)
    elif required:
        remedy = Message(
            "Check the name. To start this book in the browser, add {}", Setting("new", True)
        )
        raise InputError("there is no such book", remedy, Place(str(book)))
    choices = Choices.of(on_list=on_list)
    options = ReadOptions.of(None, columns)
    lists = ServedLists(rating_list, list_month, progress, options) if rating_list else None
    follower = (
        Follower(follow, lists.published if lists else partial(Published, ()), choices, options)
        if follow
        else None
    )
    if follower:
        worker.allow()
        follower.poll()
    else:
        options.require_columns_found()
    return AppState(snapshot_cache, title, lists, follower)


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, app_state: AppState) -> None:
        super().__init__(config)
        self._app_state = app_state
        worker.allow()
        if app_state.follower:
            app_state.follower.start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self._app_state.follower:
            self._app_state.follower.stop()
        worker.stop_all()
        self._app_state.analyses.stop()
        await super().shutdown(sockets)


def configured(app_state: AppState, hosts: Iterable[str] = ()) -> uvicorn.Server:
    gc.enable()  # Commands run without it, and a server's garbage has cycles.
    # A log of requests would hold the secret link, and what people search for.
    config = uvicorn.Config(
        create_app(app_state, hosts),
        log_level="error",
        access_log=False,
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=5,
        timeout_keep_alive=75,  # Longer than a proxy keeps a connection, or a request may be lost.
    )
    return _Server(config, app_state)
