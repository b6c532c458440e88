"""Broadcasts and other addresses, wherever a report is taken."""

import datetime as dt
import json
import random
import re

import pytest

import arpad
from arpad import Address, InputError, Month, RatingType
from tests.builders import figures, trf, trf_line
from tests.sites import ANN, BOB, CY, DI, PAGE, Answer, Listed, Round, game, zipped

DRAW = "1/2-1/2"
ROUNDS = (
    Round("round001", "Round 1", "2026-03-27", ((ANN, BOB, "1-0", "1. e4 e5"), (CY, DI, DRAW))),
    Round("armaged1", "Round 1 | Armageddon", "2026-03-27", ((CY, DI, "1-0"),), rated=False),
    Round("round002", "Round 2", "2026-03-28", ((BOB, CY, "0-1", "1. d4 d5"), (DI, ANN, "*"))),
    Round("round003", "Round 3", "2026-03-30"),
)
SECOND_ROUND = "https://lichess.org/broadcast/some-event/round-2/round002"
# With K 20: a win over an equal, a loss to an equal and then to 200 more, and so on.
CHANGES = {ANN.name: 10, BOB.name: -14.8, CY.name: -3.6, DI.name: 8.4}


@pytest.fixture
def cup(site):
    info = {"fideTC": "rapid", "format": "4-player round-robin"}
    return site.broadcast("Cup2026x", "Spring Cup", ROUNDS, **info)


def changes(*reports):
    reports = [Address(each) if isinstance(each, str) else each for each in reports]
    return {each.name: float(each.change) for each in arpad.rate(*reports).players}


def test_the_json_gives_the_days_the_type_and_the_unrated_rounds(cup):
    period = arpad.rate(Address(cup))
    (event,) = period.events
    assert (event.name, event.type, event.type_assumed) == ("Spring Cup", RatingType.RAPID, False)
    # The last round is still to come, and is after the closing date.
    assert (event.start, event.lists) == (dt.date(2026, 3, 27), (Month(2026, 5),))
    assert [(g.round, g.date.day) for g in event.tournament.games] == [(1, 27)] * 2 + [(2, 28)] * 2
    assert any("1 game (Round 1 | Armageddon)" in note for note in period.notes)
    assert changes(cup) == CHANGES


@pytest.mark.parametrize(
    "address",
    [
        SECOND_ROUND,
        f"{SECOND_ROUND}/AbCdEfGh",
        f"{SECOND_ROUND}?page=2#players",
        "lichess.org/broadcast/-/-/round002/",
        "https://lichess.org/api/broadcast/round/round002.pgn",
    ],
)
def test_a_round_keeps_its_events_first_day(cup, run_json, address):
    (event,) = arpad.read(Address(address))
    assert (event.start.day, event.end.day, len(event.games)) == (27, 30, 2)
    assert run_json("rate", address)["players"][0]["change"] == 4.8
    assert changes(event.notes[0].split()[-1]) == CHANGES  # The note names the whole tournament.


def test_an_unrated_round_alone_rates_nothing(cup):
    armageddon = SECOND_ROUND.replace("round002", "armaged1")
    assert changes(armageddon) == {CY.name: 0, DI.name: 0}
    assert changes(armageddon, cup) == CHANGES


def test_days_are_those_of_the_venue(site):
    rounds = Round("round001", "Day 1", "2026-03-31T23:30", ((ANN, BOB, "1-0"),))
    next_one = Round("round002", "Day 1, later", None, ((BOB, ANN, "1-0"),))
    (event,) = arpad.read(Address(site.broadcast("Cup2026x", "Cup", [rounds, next_one])))
    assert [(g.round, g.date) for g in event.games] == [(n, dt.date(2026, 4, 1)) for n in (1, 2)]


def test_a_play_off_at_a_faster_clock_is_an_event_of_its_own(site):
    slow, fast = ({"TimeControl": text} for text in ("5400+30", "180+2"))
    rounds = (
        Round("round001", "Game 1", "2026-03-07", ((ANN, BOB, DRAW),)),
        Round("round002", "Game 2", "2026-03-08", ((BOB, ANN, DRAW, "1. c4 c5", slow),)),
        Round("round003", "Tie-break", "2026-03-09", ((ANN, BOB, "1-0", "1. f4 f5", fast),)),
    )
    period = arpad.rate(Address(site.broadcast("Cup2026x", "Final", rounds, fideTC="standard")))
    assert [(e.type, len(e.tournament.games)) for e in period.events] == [
        ("standard", 2),
        ("blitz", 1),
    ]


def test_forfeits_and_byes_are_not_rated(site):
    bye = DI._replace(id="", name="bye", rating="")
    games = (ANN, BOB, "1-0", "", {"Termination": "Unplayed"}), (CY, bye, "1-0", "")
    address = site.broadcast("Cup2026x", "Cup", [Round("round001", "Round 1", "2026-03-07", games)])
    assert changes(address) == {ANN.name: 0, BOB.name: 0, CY.name: 0}


def magazine(*games, **tags):
    """The same games as a magazine prints them: under another name, and with initials."""
    return "".join(
        game(
            *(each._replace(name=re.sub(r", (.).*", r",\1", each.name), **tags) for each in pair),
            result,
            moves,
            Event="1st Spring Rapid",
            Date=f"2026.03.{26 + round}",
            Round=f"{round}.1",
        )
        for *pair, result, moves, round in games
    )


def saved(rounds, day):
    """The broadcast's own PGN, which marks no round as unrated."""
    return "".join(each.pgn("Cup") for each in rounds).replace("2020.01.01", day)


PRINTED = (ANN, BOB, "1-0", "1. e4 e5", 1), (BOB, CY, "0-1", "1. d4 d5 2. c4", 2)


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("other", ["itself", "a round", "saved", "ids", "no ids", "trf"])
def test_each_game_counts_once(site, cup, write, other, order):
    report = trf(
        trf_line(1, ANN.name, 2000, "2 w 1", id=ANN.id),
        trf_line(2, BOB.name, 2000, "1 b 0", id=BOB.id),
        start="2026/03/27",
    )
    second = {
        "itself": cup,
        "a round": SECOND_ROUND,
        "saved": write("saved.pgn", saved(ROUNDS, "2026.03.20")),
        "ids": write("ids.pgn", magazine(*PRINTED)),
        "no ids": write("names.pgn", magazine(*PRINTED, id="")),
        "trf": write("cup.trf", report),
    }[other]
    assert changes(*order([cup, second])) == CHANGES


def test_a_later_source_finishes_games_and_adds_rounds(cup, write):
    more = (DI, ANN, "0-1", "1. e4 e5 2. f4", 2), (ANN, CY, DRAW, "1. g3 g6", 3)
    period = arpad.rate(Address(cup), write("later.pgn", magazine(*PRINTED, *more)))
    # She gains 20 x 0.24 from the win, and 20 x 0.26 from the draw.
    assert (len(period.events), float(period.player("Ann").change)) == (1, 20)


def test_a_disputed_result_counts_once_and_is_named(site, cup, write):
    other = write("saved.pgn", saved(ROUNDS[:1], "2026.03.27").replace("1-0", "0-1"))
    period = arpad.rate(other, Address(cup))
    assert period.player("Ann").change == 10
    assert any("disagree" in note and "Berg, Ann - Dahl, Bob" in note for note in period.notes)


def test_the_same_pairings_in_another_event_count_again(cup, write):
    blitz = magazine(*PRINTED).replace("Rapid", "Blitz")
    next_week = magazine(*PRINTED).replace("03.27", "04.03").replace("03.28", "04.04")
    for text in (blitz, next_week.replace("e4 e5", "b3 b6")):
        results = arpad.rate(Address(cup), write("other.pgn", text)).results_of(BOB.id)
        assert sum(each.games for each in results) == 4


def test_a_knockouts_rounds_may_be_numbered_differently(site, write):
    games = (ANN, BOB, "1-0", "1. e4 e5"), (BOB, ANN, DRAW, "1. d4 d5")
    rounds = [
        Round(f"round00{n}", f"Game {n}", f"2026-03-2{6 + n}", (g,)) for n, g in enumerate(games, 1)
    ]
    address = site.broadcast("Cup2026x", "Cup", rounds, fideTC="rapid")
    printed = magazine((*games[0], 1), (*games[1], 2)).replace('"2.1"', '"1.2"')
    assert changes(address, write("printed.pgn", printed)) == {ANN.name: 10, BOB.name: -10}


@pytest.mark.parametrize("seed", range(12))
def test_any_overlapping_sources_give_the_events_own_figures(site, write, seed):
    chance = random.Random(seed)
    surnames = ["Aune", "Berg", "Dahl", "Eide", "Foss", "Haug", "Lund", "Yoqubboyev"]
    field = [Listed(10000 + n, f"{s}, Karl", 1900 + 30 * n) for n, s in enumerate(surnames)]
    games = []
    for round in range(1, 5):
        chance.shuffle(field)
        for white, black in zip(field[::2], field[1::2], strict=True):
            result = chance.choice(["1-0", "0-1", DRAW])
            games.append((white, black, result, f"1. e4 a{len(games)}", round))

    def broadcast(id, some):
        rounds = [
            Round(
                f"r{n}{id[-6:]}",
                f"Round {n}",
                f"2026-03-{26 + n}",
                [g[:4] for g in some if g[4] == n],
            )
            for n in range(1, 5)
        ]
        return Address(site.broadcast(id, f"Cup {id}", rounds, fideTC="rapid"))

    printed = magazine(*games[4:], **chance.choice([{}, {"id": ""}]))
    sources = [
        broadcast("Boards01", [g for n, g in enumerate(games) if n % 4 < 2]),
        broadcast("Boards02", [g for n, g in enumerate(games[:12]) if n % 4 >= 2]),
        write("printed.pgn", printed),
    ]
    chance.shuffle(sources)
    expected = arpad.rate(write("whole.pgn", magazine(*games))).players
    found = arpad.rate(sources).players
    assert sorted((p.rating, p.games, p.change) for p in found) == sorted(
        (p.rating, 4, p.change) for p in expected
    )


def test_a_name_in_another_spelling_is_known_by_its_opponents(cup, write):
    more = (
        (DI, ANN, "0-1", "1. e4 e5", 2),
        (CY, DI, DRAW, "1. e4 e5", 1),
        (BOB, DI, DRAW, "1. a3 a6", 3),
    )
    printed = magazine(*PRINTED, *more, id="").replace("Ray,D", "Rai,Dee")
    period = arpad.rate(Address(cup), write("printed.pgn", printed))
    assert (len(period.players), period.player("Ray").games) == (4, 3)


def test_every_command_that_takes_a_report_takes_an_address(site, run_json, run, tmp_path):
    cup = site.broadcast("Cup2026x", "Spring Cup", ROUNDS, format="4-player round-robin")
    assert run_json("forecast", cup)["remaining"] == 3
    assert run_json("need", cup, "--player", "Ann")["needed"] == 0.5
    assert "Round robin" in run("norms", cup).stdout
    assert sum(each["games"] for each in run_json("replay", cup)["players"]) == 6
    book = arpad.Book.create(tmp_path / "book", month="2026-03")
    for outcome in ("added", "unchanged"):
        (event,) = run_json("book", "add", cup, "--book", book.path)["events"]
        assert event["outcome"] == outcome


def test_any_pgn_is_fetched_packed_or_not_and_without_the_token(site, new_site, monkeypatch, write):
    monkeypatch.setenv("LICHESS_TOKEN", "secret")
    other, text = new_site(), game(ANN, BOB)
    other.answers |= {"/games.pgn": text, "/week.zip": zipped("week.pgn", text), "/page": PAGE}
    expected = figures(arpad.rate(write("games.pgn", text)))
    for name in ("games.pgn", "week.zip"):
        assert figures(arpad.rate(Address(f"{other.address}/{name}"))) == expected
    with pytest.raises(InputError, match="a web page") as error:
        arpad.rate(Address(other.address.replace("//", "//ann:secret@") + "/page?key=secret"))
    assert "secret" not in str(error.value)
    assert "cret" not in str(Address("https://ann:se/cret@example.org/games.pgn"))
    assert not [each for each in other.seen if "Bearer" in (each.headers["Authorization"] or "")]


def test_the_library_fetches_no_plain_text(site, cup):
    for call in (arpad.rate, arpad.read, arpad.replay, arpad.live, arpad.forecast):
        with pytest.raises(InputError, match=r"arpad\.Address"):
            call(cup)
    assert not site.seen


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        ("", 404, "has no broadcast Cup2026x. Check the address. If it shows several sections"),
        ("", '{"tour": {"id": "Cup2026x", "na', "cut short"),
        ("", json.dumps({"tour": {"id": "../x", "name": ""}, "rounds": []}), "not as documented"),
        ("", "[]", "not as documented"),
        (".pgn", PAGE, "a web page"),
        (".pgn", Answer(game(ANN, BOB), missing=9), "broke off"),
        (".pgn", game(ANN, BOB) + game(CY, DI)[:-8], "truncated"),
        (".pgn", ROUNDS[3].pgn("Cup"), "has no games yet"),
    ],
    ids=range(8),
)
def test_a_failure_is_named(site, cup, path, answer, cause):
    site.answers[f"/api/broadcast/Cup2026x{path}"] = answer
    with pytest.raises(InputError, match=cause):
        arpad.rate(Address(cup))


def test_the_documented_round_is_an_armageddon(site, shared):
    described = (shared / "samples/lichess/lichess-round-armageddon.json").read_bytes()
    site.answers["/api/broadcast/-/-/ZpRw34eP"] = described
    site.answers["/api/broadcast/round/ZpRw34eP.pgn"] = game(ANN, BOB)
    period = arpad.rate(Address(json.loads(described)["round"]["url"]))
    assert (period.player("Ann").games, period.events[0].start) == (0, dt.date(2025, 5, 26))


def test_a_real_broadcast_gets_its_days_and_counts_once_beside_its_own_pgn(site, shared):
    saved = shared / "samples/pgn/lichess-broadcast-uzchess-2025.pgn"
    rounds = [Round(f"round00{n}", f"Round {n}", f"2025-06-{18 + n}") for n in range(1, 10)]
    address = site.broadcast("UzChess5", "UzChess Cup", rounds, fideTC="standard")
    site.answers["/api/broadcast/UzChess5.pgn"] = saved.read_bytes()
    alone, both = arpad.rate(Address(address)), arpad.rate(saved, Address(address))
    assert {(g.round, g.date.day - 18) for g in alone.events[0].tournament.games} == {
        (n, n) for n in range(1, 10)
    }
    assert figures(both) == figures(alone)
    assert {each.games for each in both.players} == {9}
