import os
import re
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from arpad import Book
from arpad.web import server
from tests.builders import EXAMPLES, HARBOUR
from tests.web.helpers import Visitor

QUIET = "background-networking", "component-update", "sync", "quic"
expect.set_options(timeout=30_000)


@pytest.fixture
def serve(tmp_path):
    """Starts the real server on a free port of the loopback, and gives a visitor to it."""
    running = []

    def serve(book=None, hosts=(), title=None, **sources):
        path = book.path if book else tmp_path / "ratings.arpad"
        app_state = server.opened(path, False, title, **sources)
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


@pytest.fixture(scope="module")
def browser(required):
    names = os.environ.get("ARPAD_BROWSER", ""), "chromium", "chromium-browser"
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        required("the browser tests need Chromium on the PATH, or in ARPAD_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=[f"--disable-{each}" for each in QUIET]
        )


@pytest.fixture
def tab(browser):
    """Opens a page. None may ask another host for anything, break its policy or throw an error."""
    contexts, faults = [], []

    def tab(address, **options):
        contexts.append(browser.new_context(**options))
        page, home = contexts[-1].new_page(), re.match(r"file:|http://[^/]+/", address)[0]
        page.on("request", lambda r: r.url.startswith((home, "data:")) or faults.append(r.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.goto(address)
        return page

    yield tab
    for context in contexts:
        context.close()
    assert not faults
