import threading

import pytest

from arpad import Book
from arpad.web import server
from tests.builders import EXAMPLES, HARBOUR
from tests.web.helpers import Visitor


@pytest.fixture
def serve(tmp_path):
    """Starts the real server on a free port of the loopback, and gives a visitor to it."""
    running = []

    def serve(book=None, hosts=(), title=None):
        app_state = server.opened(book.path if book else tmp_path / "ratings.arpad", False, title)
        listener, program = server.listening("127.0.0.1", 0), server.configured(app_state, hosts)
        visitor = Visitor(server.address(listener), app_state)
        thread = threading.Thread(target=program.run, args=([listener],))
        thread.start()
        running.append((visitor, program, thread))
        return visitor

    yield serve
    for visitor, program, thread in running:
        visitor.close()
        program.should_exit = program.force_exit = True
        thread.join()


@pytest.fixture
def visitor(serve):
    return serve()


@pytest.fixture
def opening(tmp_path):
    """The club of the officer's guide, before its first event."""
    members = EXAMPLES / "book/members.csv"
    return Book.create(tmp_path / "club.arpad", members, month="2026-03", type="standard")


@pytest.fixture
def club(opening):
    """April's list is published, and May's event is pending."""
    opening.add(HARBOUR, EXAMPLES / "book/april.csv")
    opening.merge("Brenan", "Brennan")
    opening.publish("2026-04")
    return opening
