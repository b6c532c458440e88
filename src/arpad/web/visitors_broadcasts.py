"""Broadcasts that visitors name. However many ask, Lichess gets few requests."""

import threading

from cachetools import TTLCache

from arpad.formats.broadcast import Broadcast
from arpad.model import InputError
from arpad.model.messages import Message
from arpad.sources import lichess

MOST_A_MINUTE = 10
_PATIENCE_SECONDS = 10


class VisitorsBroadcasts:
    """Each answer, or failure, serves everyone for a minute."""

    def __init__(self) -> None:
        self._kept: TTLCache[object, Broadcast | InputError] = TTLCache(MOST_A_MINUTE, 60)
        self._lock = threading.Lock()

    def get(self, typed: str | None) -> list[Broadcast]:
        """Nothing for a field that was left empty."""
        if not typed:
            return []
        try:
            found = self._fetched(lichess.broadcast_named(typed))
        except InputError as error:
            found = error
        if isinstance(found, InputError):
            raise InputError(Message("{broadcast}: {}", found.cause), found.remedy)
        return [found]

    def _fetched(self, which: lichess.BroadcastId) -> Broadcast | InputError:
        if not self._lock.acquire(timeout=_PATIENCE_SECONDS):
            return InputError("another visitor's broadcast is being fetched", "Try again shortly")
        try:
            if found := self._kept.get(which):
                return found
            if len(self._kept) >= MOST_A_MINUTE:
                cause = f"this server fetches only {MOST_A_MINUTE} broadcasts a minute"
                return InputError(cause, "Try again shortly")
            try:
                found = lichess.fetch_broadcast(which, lichess.client(visitor=True))
            except InputError as error:
                found = error.with_traceback(None)
            self._kept[which] = found
            return found
        finally:
            self._lock.release()
