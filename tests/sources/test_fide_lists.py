"""`--list fide`: which lists are fetched, and what the cache does with them."""

import os
import subprocess
import sys
import time

import pytest

import arpad
from arpad import FideLists, InputError, Month
from tests.builders import combined_xml
from tests.sites import (
    ANN,
    BOB,
    CY,
    DI,
    FOUR,
    HANG,
    LAST_MONTH,
    PAGE,
    THIS_MONTH,
    Answer,
    Listed,
    game,
    list_text,
    redirect,
    zipped,
)

MARCH, APRIL = Month(2026, 3), Month(2026, 4)
ARCHIVED = "/download/standard_mar26frl.zip"


@pytest.fixture
def report(write):
    return write("open.pgn", game(ANN, BOB))


def rated(*reports, **options):
    return arpad.rate(*reports, rating_list=FideLists(), **options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*")}


def age(folder, seconds):
    for path in folder.iterdir():
        os.utime(path, (time.time() - seconds,) * 2)


def test_nothing_is_fetched_unasked_and_the_note_on_k_offers_it(site, run, report, own_cache):
    assert "--list fide" in " ".join(run("rate", report).stderr.split())
    assert run("top").exit_code == 2
    with pytest.raises(InputError, match="fide: cannot be read"):
        arpad.rate(report, rating_list="fide")
    assert (site.seen, own_cache.exists()) == ([], False)


def test_the_events_month_is_fetched_once_and_serves_offline(site, run_json, report):
    site.publish("standard", MARCH, *FOUR)
    first = run_json("rate", report, "--list", "fide")
    # Equal ratings expect 0.5.
    found = [(p["name"], p["k"], p["k_assumed"], p["change"]) for p in first["players"]]
    assert found == [(ANN.name, 40, False, 20), (BOB.name, 20, False, -10)]
    site.go_offline()
    assert run_json("rate", report, "--list", "FIDE") == first
    assert site.files == ["standard_mar26frl.zip"]


def test_a_file_called_fide_is_still_a_file(site, run_json, report, write, monkeypatch):
    monkeypatch.chdir(write("fide", list_text(MARCH, ANN._replace(k=10), BOB)).parent)
    assert run_json("rate", report, "--list", "fide")["players"][0]["k"] == 10
    assert not site.seen


def test_rapid_needs_the_standard_list_too_and_no_other(site, write):
    site.publish("rapid", MARCH, BOB._replace(rating=1900))
    site.publish("standard", MARCH, ANN._replace(rating=1900), BOB)
    site.publish("blitz", MARCH, ANN._replace(rating=2500), BOB._replace(rating=2500))
    unrated = ANN._replace(rating=""), BOB._replace(rating="")
    rapid = write("rapid.pgn", game(*unrated, TimeControl="900+10"))
    assert rated(rapid).player("Bob").change == -10
    assert sorted(site.files) == ["rapid_mar26frl.zip", "standard_mar26frl.zip"]
    both = rated(rapid, write("blitz.pgn", game(*unrated, Event="Late", TimeControl="180+2")))
    assert [each.rating for each in both.results_of("Bob")] == [1900, 2500]
    assert not [note for note in both.notes if ".zip" in note]


def test_an_event_of_two_months_is_played_on_the_first_list_and_added_to_the_second(site, write):
    site.publish("standard", MARCH, ANN, BOB)
    games = game(ANN, BOB, Date="2026.03.30") + game(BOB, ANN, "1/2-1/2", Date="2026.04.02")
    report = write("open.pgn", games)
    assert any("has no standard list of 2026-04" in note for note in rated(report).notes)
    site.publish("standard", APRIL, ANN._replace(rating=2100), BOB)
    ann = rated(report).player("Ann")
    assert (ann.change, ann.new_rating, ann.lists[0].month) == (20, 2120, Month(2026, 5))


def test_the_month_is_the_headers_even_if_next_months_list_is_out(site, write):
    site.publish("standard", THIS_MONTH.plus(1), ANN._replace(k=10), BOB, latest=True)
    site.publish("standard", THIS_MONTH, ANN, BOB)
    report = write("open.pgn", game(ANN, BOB, Date=f"{THIS_MONTH}-01"))
    assert rated(report).player("Ann").k == 40
    assert arpad.top(FideLists()).month == THIS_MONTH.plus(1)


def test_a_late_list_is_asked_for_once_an_hour_and_the_last_one_is_marked(site, write, own_cache):
    site.publish("standard", LAST_MONTH, ANN, BOB, latest=True)
    report = write("open.pgn", game(ANN, BOB, Date=f"{THIS_MONTH}-01"))
    assert [rated(report).player("Bob").k_assumed for _ in range(2)] == [True, True]
    assert len(site.seen) == 1
    site.publish("standard", THIS_MONTH, ANN, BOB, latest=True)
    age(own_cache, 3700)
    assert not rated(report).player("Bob").k_assumed


def test_an_archived_list_does_not_pass_for_the_latest(site, report):
    site.publish("standard", MARCH, ANN, BOB)
    site.publish("standard", THIS_MONTH, CY, latest=True)
    rated(report)
    assert arpad.top(FideLists()).month == THIS_MONTH


def test_a_list_that_is_not_archived_yet_is_still_the_latest(site, report):
    site.publish("standard", MARCH, ANN, BOB, latest=True)
    assert not rated(report).player("Ann").k_assumed


def test_a_list_is_renewed_after_a_week_since_fide_corrects_it(site, own_cache):
    site.publish("standard", THIS_MONTH, ANN, latest=True)
    arpad.top(FideLists())
    site.publish("standard", THIS_MONTH, ANN._replace(rating=2010), latest=True)
    assert arpad.top(FideLists()).players[0].rating == 2000
    age(own_cache, 8 * 86_400)
    assert arpad.top(FideLists()).players[0].rating == 2010
    age(own_cache, 8 * 86_400)
    site.go_offline()
    ranking = arpad.top(FideLists())
    assert (ranking.players[0].rating, "cannot be reached" in ranking.notes[0]) == (2010, True)


WHOLE = zipped("standard_mar26frl.txt", list_text(MARCH, *FOUR))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (404, "has no standard list of 2026-03"),
        (500, "out of order"),
        (PAGE, "a web page"),
        (HANG, "silent"),
        (Answer(WHOLE[:200], missing=100), "broke off"),
        (WHOLE[:200], "damaged"),
        (WHOLE.replace(b"2000", b"2900"), "damaged"),
        (list_text(MARCH, *FOUR), "not a zip"),
        (redirect("/download/standard_rating_list.zip"), f"sent the standard list of {THIS_MONTH}"),
        (zipped("blitz_mar26frl.txt", list_text(MARCH, *FOUR)), "sent the blitz list"),
        (zipped("standard_mar26frl.xml", combined_xml((1, "Ann", 2000, 0))), "names no month"),
        (zipped("standard_mar26frl.txt", "name,rating\nAnn,2000"), "names no month"),
        (zipped("standard_mar26frl.txt", list_text(MARCH)), "no players"),
        (zipped("standard_mar26frl.txt", list_text(MARCH, *FOUR)[:-40]), "truncated"),
    ],
    ids=range(14),
)
def test_a_bad_download_leaves_the_cache_as_it_was(site, report, own_cache, answer, cause):
    site.publish("standard", APRIL, *FOUR)
    site.publish("standard", THIS_MONTH, *FOUR, latest=True)
    arpad.top(FideLists(), month=APRIL)
    before, site.answers[ARCHIVED] = contents(own_cache), answer
    with pytest.raises(InputError, match=cause):
        rated(report)
    assert contents(own_cache) == before


def test_a_redirect_to_a_mirror_is_followed(site, new_site, report):
    mirror = new_site()
    site.answers[ARCHIVED] = redirect(mirror.address + mirror.publish("standard", MARCH, *FOUR))
    assert rated(report).player("Ann").k == 40


def test_a_line_that_cannot_be_read_bars_only_its_own_player(site, report, write):
    site.publish("standard", MARCH, ANN, BOB, CY._replace(rating="22x0"))
    assert any("missing: Mueller, Cy" in note for note in rated(report).notes)
    with pytest.raises(InputError, match="line 4: '22x0' is an impossible rating"):
        rated(write("other.pgn", game(CY, BOB)))


def test_a_damaged_copy_is_fetched_again(site, report, own_cache):
    site.publish("standard", MARCH, *FOUR)
    rated(report)
    (copy,) = own_cache.iterdir()
    copy.write_bytes(copy.read_bytes()[:5000])
    assert (rated(report).player("Ann").k, len(site.seen)) == (40, 2)


def test_runs_at_once_share_one_download(site, report, own_cache):
    site.answers[ARCHIVED] = Answer(WHOLE, pause=0.5)
    command = [sys.executable, "-m", "arpad", "rate", report, "--list", "fide"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    printed = {each.communicate()[0] for each in runs}
    assert (len(printed), "+20.00" in printed.pop(), len(site.seen)) == (1, True, 1)
    assert list(contents(own_cache)) == ["fide-standard-2026-03.sqlite"]


def test_the_cache_is_shown_and_cleared_of_arpads_files_alone(site, report, own_cache, run_json):
    assert run_json("cache")["bytes"] == 0
    site.publish("standard", MARCH, *FOUR)
    rated(report)
    size = sum(map(len, contents(own_cache).values()))
    (own_cache / "thesis.sqlite").write_text("mine")
    shown = run_json("cache")
    assert (shown["bytes"], shown["files"][0]["holds"]) == (size, "FIDE's standard list of 2026-03")
    assert run_json("cache", "clear")["bytes"] == size
    assert contents(own_cache) == {"thesis.sqlite": b"mine"}


def test_a_cache_that_cannot_be_written_is_named(site, report, monkeypatch):
    monkeypatch.setenv("ARPAD_CACHE", str(report / "cache"))
    with pytest.raises(InputError, match="Set ARPAD_CACHE"):
        rated(report)


@pytest.mark.parametrize(
    ("others", "reported", "found"),
    [
        ((), {}, True),
        ((), {"rating": 2150}, True),
        ((), {"rating": 1500}, False),
        ((), {"title": "WFM"}, False),
        ((Listed(10000009, "Dahl, Bob", 2000),), {}, False),
        ((Listed(10000009, "Dahl, Bob", 1900),), {}, True),
    ],
)
def test_a_name_without_an_id_needs_one_entry_that_nothing_contradicts(
    site, write, others, reported, found
):
    site.publish("standard", MARCH, ANN, BOB._replace(k=10), *others)
    bob = BOB._replace(id="", name="Bob DAHL", **reported)
    result = rated(write("open.pgn", game(ANN, bob))).player("Bob")
    assert (result.fide_id == BOB.id, result.k == 10, result.rating_assumed) == (found, found, True)


def test_every_command_that_takes_a_list_takes_fide(site, write, run_json, tmp_path):
    site.publish("standard", MARCH, *FOUR)
    site.publish("rapid", MARCH, ANN._replace(rating=1700, flag="wi"))
    site.publish("blitz", MARCH, DI)
    bare = [each._replace(rating="") for each in FOUR]
    games = game(*bare[:2], Round="1") + game(*bare[2:], "*", Round="1")
    report, fide = write("open.pgn", games), ("--list", "fide")
    assert run_json("forecast", report, *fide)["players"][0]["rating"] == 2200
    assert run_json("norms", report, *fide)["notes"]
    assert run_json("need", report, "Ann", "--player", "Cy", *fide)["needed"] == 2
    replayed = run_json("replay", report, "--k", 10, *fide)["players"]
    assert {p["name"]: p["rating"] for p in replayed if p["games"]} == {
        ANN.name: 2005,
        BOB.name: 1995,
    }
    book = arpad.Book.create(tmp_path / "book", FideLists(), month=MARCH, federation="NOR")
    assert [(p.name, p.k) for p in book.list().players] == [(ANN.name, 40), (BOB.name, 20)]
    assert [(p.rating, p.active) for p in book.list(type="rapid", all=True).players] == [
        (1700, False)
    ]
    assert len(site.seen) == 3


def test_top_shows_the_movement_since_the_month_before(site, run_json):
    site.publish("standard", THIS_MONTH, ANN._replace(rating=2300), CY, DI, latest=True)
    site.publish("standard", LAST_MONTH, ANN, BOB, CY)
    players = run_json("top", "--list", "fide", "--previous", "fide")["players"]
    assert [(p["change"], p["previous_rank"]) for p in players] == [(300, 2), (0, 1), (None, None)]
