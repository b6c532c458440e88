"""Finding players on a list, and names in place of ratings."""

import pytest

import arpad
from tests.builders import EXAMPLES
from tests.sites import ANN, BOB, CY, DI, FOUR, THIS_MONTH, Listed

OTHERS = (
    Listed(10000005, "Berg, Annette", 2100, sex="F", flag="wi"),
    Listed(10000006, "Bergstrom, Erik", 2400, federation="SWE", title="IM"),
    Listed(10000007, "Nepomniachtchi, Karl", 1500),
)


@pytest.fixture(autouse=True)
def lists(site):
    only_fast = Listed(10000008, "Swift, Tom", 1650)
    site.publish("standard", THIS_MONTH, *FOUR, *OTHERS, latest=True)
    site.publish("rapid", THIS_MONTH, ANN._replace(rating=1900, k=20), only_fast, latest=True)
    site.publish("blitz", THIS_MONTH, BOB._replace(rating=1700), latest=True)


def found(text, **options):
    return [each.player.name for each in arpad.lookup(text, **options).players]


def test_a_players_figures_and_ranks(run_json, run):
    (ann,) = run_json("lookup", ANN.id)["players"]
    expected = {"name": ANN.name, "fide_id": ANN.id, "federation": "NOR", "born": 2010}
    expected |= {"standard": 2000, "rapid": 1900, "blitz": None, "standard_k": 40, "rapid_k": 20}
    # Bob shares her rank, and Annette is inactive.
    expected |= {"standard_rank": 3, "standard_federation_rank": 1, "standard_women_rank": 1}
    assert ann.items() >= expected.items()
    assert "inactive" in run("lookup", "annette").stdout


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("berg", ["Bergstrom, Erik", "Berg, Annette", "Berg, Ann"]),
        ("ann BERG", ["Berg, Ann", "Berg, Annette"]),
        ("Müller", [CY.name]),
        ("Bergström", ["Bergstrom, Erik"]),
        ("swift", ["Swift, Tom"]),
        ('" OR * NEAR(', []),
        ("10000099", []),
    ],
)
def test_part_of_a_name_in_any_order(text, names):
    assert found(text) == names


@pytest.mark.parametrize(
    ("text", "name"),
    [("Muller", CY.name), ("Nepomnyashchy", OTHERS[2].name), ("Бергстром", OTHERS[1].name)],
)
def test_another_spelling_is_found_and_said_to_be_one(text, name):
    result = arpad.lookup(text)
    assert ([each.player.name for each in result.players], "sound" in result.notes[0]) == (
        [name],
        True,
    )


def test_a_month_that_is_not_out_is_refused():
    with pytest.raises(arpad.InputError, match="is not out yet"):
        arpad.lookup("berg", month=THIS_MONTH.plus(2))


def test_the_limit_is_named():
    assert "More players fit" in arpad.lookup("berg", limit=2).notes[0]


def test_a_missing_list_leaves_the_others(site):
    del site.answers["/download/blitz_rating_list.zip"]
    assert "No blitz ratings are shown" in arpad.lookup("Bob").notes[0]


def test_a_table_needs_no_network(site, run_json):
    (saga,) = run_json("lookup", "saga", "--list", EXAMPLES / "book/members.csv")["players"]
    assert (saga["standard"], site.seen) == (1874, [])


def test_calc_takes_names_and_ids(site, run_json, run):
    games = "dahl:win", f"{CY.id}:draw", "1800:loss"
    result = run_json("calc", "Ann Berg", *games, "--list", "fide")
    # 40 x (1.5 - 0.50 - 0.24 - 0.76)
    assert (result["rating"], result["k"], result["k_assumed"], result["change"]) == (
        2000,
        40,
        False,
        0,
    )
    assert site.files == ["standard_rating_list.zip"]
    assert run_json("calc", ANN.id, "2000:1", "--k", 10, "--list", "fide")["change"] == 5
    assert "needs --list fide" in run("calc", "Ann", "2000:1").stderr


def test_in_rapid_a_standard_rating_stands_in(run_json):
    result = run_json("calc", "Ann", "Bob:win", "--type", "rapid", "--list", "fide")
    assert (result["rating"], result["change"]) == (1900, 12.8)  # 20 x (1 - 0.36)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Berg", "could be Berg, Annette (10000005, NOR, 1990); Berg, Ann (10000001"),
        ("Muller", "has no player 'Muller' (there is Mueller, Cy"),
        ("10000099", "has no player"),
    ],
)
def test_calc_guesses_nobody(run, name, message):
    result = run("calc", 1800, f"{name}:win", "--list", "fide")
    assert (result.exit_code, message in result.stderr) == (1, True)


def test_need_takes_names(run_json):
    named = run_json("need", "Bob", f"{DI.id}:1", "Cy", "--target", 2010, "--list", "fide")
    typed = run_json("need", 2000, "1800:1", 2200, "--target", 2010, "--k", 20)
    assert named["needed"] == typed["needed"] == 0.5
