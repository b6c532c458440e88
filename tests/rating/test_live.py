"""Live ratings: the published list with the games since."""

import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arpad
from arpad import Address, Month, Upload
from tests.sites import (
    ANN,
    BOB,
    CY,
    DI,
    FOUR,
    LAST_MONTH,
    THIS_MONTH,
    Listed,
    Round,
    game,
    list_text,
)

IDLE = Listed(10000005, "Idle, Ida", 2010, sex="F")
FIRST = THIS_MONTH.first_day


def day(after_the_first):
    return str(FIRST + dt.timedelta(after_the_first))


def table(ranking):
    return [
        (p.rank, p.name.split(",")[0], p.previous_rating, p.games, p.rating, p.rank_change)
        for p in ranking.players
    ]


def ratings(ranking):
    return {p.name: p.rating for p in ranking.players}


@pytest.fixture(autouse=True)
def lists(site):
    site.publish("standard", THIS_MONTH, *FOUR, IDLE, latest=True)
    site.publish("standard", LAST_MONTH, ANN._replace(rating=1800), BOB._replace(rating=1800))


@pytest.fixture
def played(write):
    return lambda *games: write(f"{abs(hash(games))}.pgn", "".join(games))


def test_the_ranking_as_it_stands(site, played, run_json):
    rounds = [Round("round001", "Round 1", day(0), ((ANN, BOB, "1-0"), (CY, DI, "*")))]
    sources = (
        site.broadcast("Cup2026x", "Cup", rounds),
        played(game(ANN, BOB, Date=day(0), Round=1)),
    )
    assert table(arpad.live(Address(sources[0]), sources[1])) == [
        (1, "Mueller", 2200, 0, 2200, 0),
        (2, "Berg", 2000, 1, 2020, 1),
        (3, "Idle", 2010, 0, 2010, -1),
        (4, "Dahl", 2000, 1, 1990, -1),
        (5, "Ray", 1800, 0, 1800, 0),
    ]
    players = run_json("live", *sources, "--women", "--limit", 1)["players"]
    expected = {"rank": 1, "name": ANN.name, "rating": 2020, "previous_rating": 2000, "games": 1}
    assert (len(players), players[0].items() >= expected.items()) == (1, True)
    assert [row[0] for row in table(arpad.live(sources[1], played=True))] == [2, 4]


def test_games_on_the_list_are_not_added_again_unless_the_user_knows_better(site, played):
    report = played(game(ANN, BOB, Date=day(-3)))
    ranking = arpad.live(report)
    assert (ratings(ranking)[ANN.name], ranking.events) == (2000, (("Open", 0, 1, True),))
    assert "assumed to hold these games already" in ranking.notes[0]
    assert site.files == ["standard_rating_list.zip"]
    late = arpad.live(report, on_list=THIS_MONTH.plus(1))
    assert (ratings(late)[ANN.name], late.events) == (2020, (("Open", 1, 0, False),))


def test_games_after_the_closing_date_are_added_and_marked(played):
    report = played(game(ANN, BOB, Date=day(-2)))
    ranking = arpad.live(report)
    assert [p.name for p in ranking.players if p.rating_assumed] == [ANN.name, BOB.name]
    assert ratings(ranking)[ANN.name] == 2020
    assert ratings(arpad.live(report, on_list=THIS_MONTH))[ANN.name] == 2000


def test_on_list_leaves_the_later_events_alone(played):
    early, later = game(ANN, BOB, Date=day(-2)), game(DI, CY, Event="Later", Date=day(0))
    found = ratings(arpad.live(played(early), played(later), on_list=THIS_MONTH))
    assert (found[ANN.name], found[DI.name]) == (2000, 1818)


def test_an_event_keeps_its_first_ratings_and_adds_to_the_published_ones(site, played):
    site.publish("standard", LAST_MONTH, ANN._replace(rating=1800), BOB)
    ann = ANN._replace(rating=1800)
    report = played(game(ann, BOB, Date=day(-4)), game(BOB, ann, "0-1", Date=day(0)))
    assert ratings(arpad.live(report))[ANN.name] == 2000 + 61  # 40 x 2 x 0.76


def test_of_a_long_event_only_the_later_months_are_added(played):
    report = played(game(ANN, BOB, Date=day(-40)), game(ANN, BOB, Date=day(0)))
    ranking = arpad.live(report)
    assert (ratings(ranking)[ANN.name], ranking.events) == (2020, (("Open", 1, 1, True),))


def test_the_type_chooses_the_list_and_never_retypes_an_event(site, played):
    site.publish("rapid", THIS_MONTH, ANN._replace(rating=1900, k=20), latest=True)
    slow = played(game(CY, DI, "0-1", Date=day(0), TimeControl="5400+30"))
    fast = played(game(ANN._replace(rating=""), BOB, Date=day(0), Event="Rapid"))
    assert ratings(arpad.live(slow, type="rapid")) == {ANN.name: 1900}
    assert ratings(arpad.live(slow, fast))[ANN.name] == 2000
    # Bob has no rapid rating, so his standard one counts: Ann gains 20 x 0.64.
    assert [row[1:4] for row in table(arpad.live(fast))] == [("Dahl", None, 1), ("Berg", 1900, 1)]
    assert ratings(arpad.live(fast))[ANN.name] == 1913


def test_who_enters_and_who_leaves_the_ranking(site, played):
    new, lost = Listed(10000006, "New, Nora", ""), Listed("", "Dhal, Robert", 2000)
    low, back = Listed(10000007, "Low, Lou", 1401), Listed(10000008, "Back, Bea", 2100, flag="i")
    site.publish("standard", THIS_MONTH, *FOUR, low, back, latest=True)
    games = [game(new, BOB, "1/2-1/2", f"1. e4 a{n}", Date=day(0)) for n in range(5)]
    games += [game(back, low, Date=day(0)), game(lost, DI, Date=day(0)), game(new, CY, "*")]
    ranking = arpad.live(played(*games))
    # A first rating is the average of five opponents of 2000 and two of 1800.
    assert {p.name: (p.rating, p.previous_rank) for p in ranking.players if p.games} == {
        back.name: (2102, None),
        new.name: (1943, None),
        DI.name: (1795, 4),
    }
    assert low.name not in ratings(ranking)
    assert any("not ranked: 1 player (Dhal, Robert)" in note for note in ranking.notes)


def test_a_broadcast_that_has_not_begun_changes_nothing(site):
    address = site.broadcast("Cup2026x", "Cup", [Round("round001", "Round 1", day(0))])
    ranking = arpad.live(Address(address))
    assert (len(ranking.players), ranking.notes) == (5, ("Cup has no games yet",))


def test_a_clubs_table_needs_no_network(site, write):
    members = write("members.csv", "name,rating\nAnn,1200\nBob,1200\nCy,1205\n")
    games = write("night.csv", "date,white,black,result\n2026-03-07,Ann,Bob,1-0\n")
    ranking = arpad.live(games, rating_list=members, floor=False)
    assert (ratings(ranking), site.seen) == ({"Ann": 1210, "Cy": 1205, "Bob": 1190}, [])


FIELD = [
    Listed(
        10000 + n, f"Name{'abcdefghijklmn'[n]}", 2000 + n % 3 * 5, 20, 2000 + n, fed, sex, "", flag
    )
    for n, fed, sex, flag in zip(
        range(14), ["NOR"] * 12 + ["SWE"] * 2, "MF" * 7, "  i    " * 2, strict=True
    )
]


@given(
    st.lists(st.tuples(st.permutations(FIELD), st.booleans()), min_size=1, max_size=8),
    st.fixed_dictionaries(
        dict.fromkeys(["women", "juniors", "all", "federations"], st.booleans())
        | {"federation": st.sampled_from([None, "NOR"])}
    ),
)
def test_it_is_the_ranking_of_the_next_list(games, shown):
    march = Month(2026, 3)
    text = "".join(
        game(*o[:2], "1-0" if won else "0-1", Round=n) for n, (o, won) in enumerate(games, 1)
    )
    # Gaps of 0, 5 and 10 points expect 0.50, 0.51 and 0.51.
    gains = {each: [] for each in FIELD}
    for (white, black, *_), won in games:
        gain = 20 * (100 * won - 50 - (white.rating > black.rating) + (white.rating < black.rating))
        gains[white].append(gain)
        gains[black].append(-gain)
    later = [
        each._replace(rating=each.rating + round(sum(own) / 100), flag="" if own else each.flag)
        for each, own in gains.items()
    ]
    before = Upload("standard.txt", list_text(march, *FIELD).encode())
    after = Upload("standard.txt", list_text(march.plus(1), *later).encode())
    found = arpad.live(Upload("open.pgn", text.encode()), rating_list=before, **shown)
    expected = arpad.top(after, previous=before, **shown)

    def rows(ranking):
        return {
            (p.id, p.rank, p.rating, p.previous_rating, p.previous_rank) for p in ranking.players
        }

    assert (rows(found), found.federations) == (rows(expected), expected.federations)
