from pathlib import Path

from tests.web.helpers import HOSTILE, Page, attached

EXAMPLES = Path(__file__).parents[2] / "examples"


def sent(visitor, games, **form):
    answer = visitor.post("/fit", data=form, files=attached(games=games))
    return Page(answer.text, answer.status_code)


def test_the_page_shows_the_commands_ratings(visitor, run_json):
    page = sent(visitor, EXAMPLES / "engines.csv", anchors="Heron 2.0=3000; Wren=2800")
    anchors = "--anchor", "Heron 2.0=3000", "--anchor", "Wren=2800"
    players = run_json("fit", EXAMPLES / "engines.csv", *anchors)["players"]
    assert [row[1:3] for row in page.rows("Ratings")] == [
        [each["name"], f"{each['rating']:.1f}"] for each in players
    ]
    assert len(page.soup.select(".bars circle")) == 4
    assert "Heron 2.0,3000.0,3000.0,3000.0,150" in page.download("csv").decode()


def test_the_page_draws_curves(visitor):
    page = sent(visitor, EXAMPLES / "rivals.csv", over_time="1", follow="Berg; Aas", at="2014")
    assert [each.text for each in page.soup.select(".legend li")] == ["Berg, Ida", "Aas, Tor"]
    assert len(page.soup.select(".chart path.band")) == 2
    assert page.rows("Ranking on 2014-12-31")[0][1] == "Aas, Tor"


def test_names_stay_text(visitor):
    rows = (
        f"{name.replace(',', '')}\tB\t1-0\t2026-01-0{n + 1}\n"
        for n, name in enumerate(HOSTILE[::2])
    )
    page = sent(
        visitor, ("a.tsv", ("white\tblack\tresult\tdate\n" + "".join(rows)).encode()), over_time="1"
    )
    assert HOSTILE[0] in page.text
    assert not page.soup.select("main script")


def test_a_mistake_is_explained_in_the_pages_words(visitor):
    page = sent(visitor, EXAMPLES / "engines.csv", file_ratings="1")
    assert (page.status, "Leave out “Take the level from" in page.problem) == (422, True)
