"""The manners that every site gets."""

import gzip
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from arpad import InputError
from arpad.sources import client
from arpad.sources.client import Client
from tests.sites import HANG, PAGE, Answer, redirect


def get(site, path="/file", **options):
    return Client("The site", **options).get(site.address + path, "file")


def test_it_names_itself_and_the_users_contact(site, monkeypatch):
    site.answers["/file"] = "games"
    monkeypatch.setenv("ARPAD_CONTACT", "ann@example.org")
    assert get(site) == b"games"
    assert site.seen[0].headers["User-Agent"].endswith("; contact: ann@example.org)")
    monkeypatch.setenv("ARPAD_CONTACT", "ann\r\nCookie: x")
    with pytest.raises(InputError, match="ARPAD_CONTACT"):
        get(site)
    assert len(site.seen) == 1


@pytest.mark.parametrize(
    ("answer", "meaning"),
    [
        (400, "did not accept the request for the file .status 400"),
        (401, "denies access"),
        (403, "ARPAD_CONTACT"),
        (404, "has no file"),
        (410, "no longer has"),
        (429, "fewer requests"),
        (503, "out of order .status 503"),
        (PAGE, "a web page in place of the file"),
        (HANG, "silent for 2 seconds"),
        (Answer("gam", missing=2), "broke off"),
        (Answer("not packed", headers=(("Content-Encoding", "gzip"),)), "damaged"),
        (Answer(gzip.compress(b"x"), headers=(("Content-Encoding", "gzip, gzip"),)), "damaged"),
        (redirect("/file"), "redirects more than 5 times"),
        (redirect("ftp://127.0.0.1/file"), "not a valid web address"),
    ],
    ids=range(14),
)
def test_each_failure_says_what_it_means(site, answer, meaning):
    site.answers["/file"] = answer
    with pytest.raises(InputError, match=meaning):
        get(site)


def test_a_site_that_is_down(site):
    site.go_offline()
    with pytest.raises(InputError, match="cannot be reached"):
        get(site)


@pytest.mark.parametrize(
    "answer",
    [
        Answer("x" * 1001),
        Answer("x", missing=10**12),
        Answer(gzip.compress(b"x" * 100_000), headers=(("Content-Encoding", "gzip"),)),
    ],
    ids=["sent", "announced", "unpacked"],
)
def test_the_size_limit(site, answer):
    site.answers["/file"] = answer
    with pytest.raises(InputError, match="past the limit"):
        get(site, most_bytes=1000)


def test_an_answer_that_drips_is_given_up(site):
    site.answers["/file"] = Answer("x" * 1000, pause=0.02, drips=True)
    with pytest.raises(InputError, match=r"took over 0\.1 seconds"):
        get(site, seconds=0.1)


def test_it_waits_after_a_429_and_tries_once_more(site):
    site.answers["/file"] = [429, "games"]
    assert get(site) == b"games"
    assert site.seen[1].time - site.seen[0].time >= client.BACK_OFF_SECONDS


def test_whoever_cannot_wait_leaves_the_site_alone_all_the_same(site):
    site.answers |= {"/file": Answer(status=429, headers=(("Retry-After", "900"),)), "/other": "x"}
    for path, patient in (("/file", False), ("/other", False), ("/other", True)):
        with pytest.raises(InputError, match="fewer requests"):
            get(site, path, patient=patient)
    assert site.files == ["file"]


def test_one_request_at_a_time(site):
    site.answers["/file"] = Answer("games", pause=0.05)
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(lambda _: get(site), range(4))) == {b"games"}
    assert all(later.time - each.time >= 0.05 for each, later in pairwise(site.seen))


def test_the_token_follows_a_redirect_only_within_its_host(site, new_site):
    other = new_site()
    site.answers |= {"/file": redirect("/moved"), "/moved": redirect(f"{other.address}/away")}
    other.answers["/away"], site.answers["/back"] = redirect(f"{site.address}/back"), "games"
    assert get(site, token="secret") == b"games"
    in_order = sorted(site.seen + other.seen, key=lambda each: each.time)
    assert [each.headers["Authorization"] for each in in_order] == [
        *["Bearer secret"] * 2,
        *[None] * 2,
    ]


def test_a_download_reports_its_progress(site):
    site.answers["/file"], counted = "x" * 250_000, []

    def progress(items, label, unit):
        counted.append((len(items), label, unit))
        for item in items:
            counted.append(time.monotonic())
            yield item

    get(site, progress=progress)
    assert (counted[0], len(counted) - 1) == ((250, "Downloading the file", "kB"), 250)
