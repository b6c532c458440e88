import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urldefrag

import pytest

from arpad import Book, InputError
from arpad.web import site_sync
from arpad.web.site import write_site
from tests.book.helpers import members, play
from tests.web.helpers import Page


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


def contents(root):
    return {str(p.relative_to(root)): p.read_bytes() for p in root.rglob("*") if p.is_file()}


def crawled(root):
    """Every file that the first page leads to. A link must be relative, and its target there."""
    seen, queue = set(), [root / "index.html"]
    while queue:
        if (path := queue.pop()) not in seen:
            seen.add(path)
            text = path.read_text("utf-8")
            for tag in Page(text).soup.select("[href], [src]") if path.suffix == ".html" else ():
                address, anchor = urldefrag(tag.get("href") or tag["src"])
                assert not address.startswith("/") and ":" not in address  # noqa: PT018
                target = (path.parent / address).resolve() if address else path
                assert not anchor or f'id="{anchor}"' in target.read_text("utf-8")
                queue.append(target)
    return seen


def test_it_has_the_servers_figures_and_no_broken_link(serve, club, site, run):
    club.add(play("2026-04-20", ("Varga, Tibor", "Guest", 1), control="15+10"))
    result = run("book", "site", site, "--book", club.path, "--title", "Harbour Club")
    assert result.exit_code == 0
    assert crawled(site) == {path for path in site.rglob("*.*") if path.name != site_sync.RECORD}

    visitor = serve(club)
    for name, address, table in [
        ("index", "/list", "Ranking"),
        ("lists/standard-live-women", "/live?women=1", "Ranking"),
        ("federations", "/federations", "Federations"),
        ("players/4", "/players/4", "Games"),
        ("events/1", "/events/1", "Players"),
    ]:
        page = Page((site / f"{name}.html").read_text("utf-8"))
        assert page.rows(table) == visitor.page(address).rows(table) != []
        assert (page.soup.form, "Harbour Club" in page.soup.title.text) == (None, True)


def test_waiting_corrections_odd_federations_and_many_pages_link_up(write, tmp_path, site):
    clubs = ["../../up", "CON", "a/b", "Ö K"]
    rows = [(f"P{n}", 1800 + n, 1980, 50, None, None, "F", clubs[n % 4]) for n in range(104)]
    book = Book.create(tmp_path / "b", write("m.csv", members(*rows)), month="2026-03")
    book.add(play("2026-03-05", ("P1", "Guest", 1)), play("2026-03-09", ("P2", "P3", 1)))
    book.publish("2026-04")
    book.remove(1)
    book.merge("P2", "P4")
    write_site(book.path, site)
    assert site / "lists/standard-2026-04-open-p2.html" in crawled(site)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b", "m.csv", "site"]


def test_a_second_run_touches_only_what_changed(club, site):
    site.mkdir()
    (site / "history.html").write_text("ours")
    write_site(club.path, site)
    (site / "events/photo.jpg").write_text("ours")
    assert write_site(club.path, site)[1:3] == (0, 0)
    club.remove("Spring Cup")
    assert write_site(club.path, site).deleted
    assert sorted(path.name for path in (site / "events").iterdir()) == ["1.html", "photo.jpg"]
    assert (site / "history.html").read_text() == "ours"


@pytest.mark.parametrize("name", ["index.html", "players/4.html", "players", site_sync.RECORD])
def test_a_strangers_file_in_the_way_stops_it(club, site, name):
    (site / name).parent.mkdir(parents=True)
    (site / name).write_text("ours")
    with pytest.raises(InputError, match="Nothing was changed"):
        write_site(club.path, site)
    assert contents(site) == {name: b"ours"}


def test_an_edited_page_is_no_longer_its_own(club, site):
    write_site(club.path, site)
    (site / "events/2.html").write_text("edited")
    before = contents(site)
    with pytest.raises(InputError, match=r"events/2\.html"):
        write_site(club.path, site)
    assert contents(site) == before
    club.remove("Spring Cup")
    assert write_site(club.path, site).spared == ("events/2.html",)
    assert (site / "events/2.html").read_text() == "edited"


@pytest.mark.parametrize(("link", "target"), [("players", "."), ("index.html", "absent")])
def test_it_writes_through_no_link(club, site, tmp_path, link, target):
    site.mkdir()
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (site / link).symlink_to(elsewhere / target)
    with pytest.raises(InputError, match="in the way"):
        write_site(club.path, site)
    assert not any(elsewhere.iterdir())


def test_a_record_cannot_reach_outside(club, site, write):
    site.mkdir()
    empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
    other = write("other.txt", "")
    (site / site_sync.RECORD).write_text(
        json.dumps({"arpad_site": {"files": {"../other.txt": [empty]}, "title": None}})
    )
    with pytest.raises(InputError, match="not the record"):
        write_site(club.path, site)
    assert other.exists()


def test_a_run_that_broke_off_can_be_repeated(site, monkeypatch):
    def failing(draft, target):
        if target.name == "b.html":
            raise OSError(28, os.strerror(28))
        return replace(draft, target)

    site_sync.keep_in_step(site, [("a.html", "1"), ("b.html", "1")])
    replace = Path.replace
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", failing)
        with pytest.raises(InputError, match="cannot be written"):
            site_sync.keep_in_step(site, [("a.html", "2"), ("b.html", "2")])
    assert site_sync.keep_in_step(site, [("a.html", "3"), ("b.html", "3")]).written == 2


def test_the_title_is_remembered(club, site):
    write_site(club.path, site, "Harbour Club")
    assert write_site(club.path, site).written == 0
    write_site(club.path, site, "")
    assert "Harbour Club" not in (site / "index.html").read_text("utf-8")


def test_the_next_run_clears_what_a_killed_one_left(club, site):
    killed = f"""
import os, pathlib
from arpad.web.site import write_site
replace = pathlib.Path.replace
pathlib.Path.replace = lambda a, b: os._exit(9) if b.parent.name == "players" else replace(a, b)
write_site(pathlib.Path({str(club.path)!r}), pathlib.Path({str(site)!r}))"""
    scratch = os.environ | {"TMPDIR": str(site.parent)}
    assert subprocess.run([sys.executable, "-c", killed], env=scratch, check=False).returncode == 9
    assert list(site.rglob("*.part"))
    write_site(club.path, site)
    assert [path.name for path in site.rglob(".*")] == [site_sync.RECORD]
    assert (site / "lists/standard-2026-04.csv").read_bytes().startswith(b"\xef\xbb\xbfrank,")


@pytest.mark.parametrize(
    ("rules", "said", "unsaid"),
    [
        ("", ["10, for good", "makes +1.20", "under 1400 is listed"], "rules of its own"),
        # 32 x (0.76 + 0 - 0.70)
        ("k = 32", ["K is 32 for everyone", "makes +1.92", "rules of its own"], "for good"),
        ("[k]\njunior = 30", ["30 through the year", "20 otherwise"], "for everyone"),
        ("cap = false\nk_times_games = false\nfloor = false", [], "A gap of|busy month|is listed"),
        ("starting_rating = 1000", ["plays at 1000", "No rating falls under 100."], "imaginary"),
        ("minimum_games = 3\nimaginary_opponent = false", ["It takes 3 games"], "imaginary"),
    ],
)
def test_how_it_works_gives_the_clubs_own_rules(serve, write, tmp_path, site, rules, said, unsaid):
    book = Book.create(tmp_path / "b", month="2026-03", rules=write("club.toml", rules))
    write_site(book.path, site)
    for page in (Page((site / "how.html").read_text("utf-8")), serve(book).page("/how")):
        assert [words for words in said if words not in page.text] == []
        assert not re.search(unsaid, page.text)


def test_how_it_works_follows_a_change_of_rules(serve, club, write):
    club.set_rules(write("club.toml", "k = 32"))
    assert "K is 32 for everyone" in serve(club).page("/how").text
