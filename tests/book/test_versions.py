"""The same event twice, and changed reports."""

import itertools

import pytest

from arpad import InputError
from tests.book.helpers import equals, figures, notes, play, ratings
from tests.builders import EXAMPLES, HARBOUR, pgn_game

FOUR = [(name, 1800) for name in ("Ann", "Bob", "Cy", "Di")]
ROUNDS = [
    ["1,Ann,Bob,1-0", "1,Cy,Di,1-0"],
    ["2,Ann,Cy,1-0", "2,Bob,Di,1-0"],
    ["3,Di,Ann,0-1", "3,Bob,Cy,1-0"],
]
ALL = [row for round in ROUNDS for row in round]


def table(rows, day="2025-03-08", event="Open"):
    return "date,event,round,white,black,result\n" + "".join(f"{day},{event},{r}\n" for r in rows)


def outcomes(added):
    return [receipt.outcome for receipt in added.receipts]


def games(book):
    return [event.games for event in book.events()]


@pytest.mark.parametrize(
    "saved",
    [
        table(ALL),
        table(ALL[::-1]).replace(",", ";").replace("\n", "\r\n").upper().replace("OPEN", "Open"),
        table(ALL, day="8 March 2025", event=""),
        "".join(pgn_game(*row.split(",")[1:], Date="2025.03.08", Round=row[0]) for row in ALL),
    ],
    ids=["copy", "retyped", "unnamed", "pgn"],
)
def test_an_event_saved_again_counts_once(start, write, saved):
    book = start(*FOUR)
    book.add(write("open.csv", table(ALL)))
    before = book.path.read_bytes()
    assert outcomes(book.add(write("again.txt", saved))) == ["unchanged"]
    assert book.path.read_bytes() == before


def test_twice_in_one_command(start, write):
    copy = write("copy.trf", HARBOUR.read_text("utf-8").replace("\n", "\r\n"), "cp1252")
    assert outcomes(start(month=None).add(HARBOUR, copy)) == ["added", "unchanged"]


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        (table(["1,Ann,Bob,0-1", *ALL[1:]]), "round 1, Ann - Bob 1-0 is now 0-1"),
        (table(["1,Ann,Bob,+/-", *ALL[1:]]), "is now 1-0 (forfeit)"),
        (table(ALL[1:]), "1 game dropped"),
        (table(["1,Ann,Eve,1-0", *ALL[1:]]), "1 game added"),
        (table(ALL, day="2025-04-08"), "start 2025-03-08 -> 2025-04-08"),
    ],
)
def test_a_changed_report_replaces_the_old_one(start, write, changed, said):
    book, right = start(*FOUR), start(*FOUR)
    book.add(write("open.csv", table(ALL)))
    (receipt,) = book.add(write("new.csv", changed)).receipts
    right.add(write("new.csv", changed))
    assert (receipt.outcome, receipt.event.number) == ("replaced", 1)
    assert said in book.log()[-1].text
    assert ratings(book.live()) == ratings(right.live())


def test_different_events_that_look_alike_all_count(start, write):
    book = start(*FOUR)
    files = {
        "open": table(ALL[:2]),
        "next week": table(ALL[:2], day="2025-03-15"),
        "other name": table(ALL[:2], event="Cup"),
        "other section": table(["1,Eve,Fay,1-0"]),
        "next round": table(ALL[2:4]),
    }
    for name, content in files.items():
        assert outcomes(book.add(write(f"{name}.csv", content))) == ["added"]
    assert outcomes(book.add(write("rapid.csv", files["open"]), type="rapid")) == ["added"]


def test_a_renamed_event(start):
    pairs = [(f"Foil {a}", f"Foil {b}", 1) for a, b in itertools.combinations(range(6), 2)]
    book = start(*equals(1800))
    book.add(play("2025-03-08", *pairs, name="Open"))
    assert outcomes(book.add(play("2025-03-08", *pairs, name="Spring Open"))) == ["replaced"]
    with pytest.raises(InputError, match="replaces='1'"):
        book.add(play("2025-03-08", *pairs[:-1], ("Foil 4", "Foil 5", 0), name="Open, corrected"))


def test_one_round_never_silently_replaces_the_whole_event(start, write):
    book, last = start(*FOUR), write("round3.csv", table(ROUNDS[2]))
    book.add(write("open.csv", table(ALL)))
    with pytest.raises(
        InputError, match=r"round3.csv.*repeats 2 of the 6 pairings.*replaces='1'.*new=True"
    ):
        book.add(last)
    book.add(last, new=True)
    assert games(book) == [6, 2]
    book.add(write("round1.csv", table(ROUNDS[0])), replaces=1)
    assert games(book) == [2, 2]
    book.remove(2)
    book.restore(1)
    assert games(book) == [6]


def test_the_whole_report_takes_in_its_rounds(start, write):
    book = start(*FOUR)
    book.add([write(f"{n}.csv", table(rows)) for n, rows in enumerate(ROUNDS)])
    book.add(write("open.csv", table(ALL)))
    assert games(book) == [6]
    with pytest.raises(InputError, match="event 1 now holds games of event 2"):
        book.restore(2)


def test_one_growing_file_of_club_games_corrects_nothing(start, write):
    book, right = start(*FOUR), start(*FOUR)
    days = ["01-20", "03-20", "03-27", "03-31", "04-10", "04-17", "04-24", "05-08", "05-15"]
    rows = [f"2025-{day},{row[2:]}\n" for day, row in zip(days, itertools.cycle(ALL))]
    for played, month in ((3, "2025-04"), (5, "2025-04"), (7, "2025-05"), (9, "2025-06")):
        path = write("games.csv", "date,white,black,result\n" + "".join(rows[:played]))
        assert book.add(path).corrects is None
        book.publish(month)
        assert games(book) == [played]
    right.add(path)
    right.publish("2025-06")
    assert figures(book) == figures(right)
    months = "2025-04", "2025-05", "2025-06"
    assert [sum(e.games for e in book.list(month).players) for month in months] == [4, 8, 4]


def test_a_file_named_after_its_event_names_an_event(start, write):
    book = start(*FOUR)
    book.add(write("Cup.csv", table(ALL[:2], event="Cup")))
    book.add(write("League.csv", table(["1,Ann,Bob,0-1", "1,Cy,Di,0-1"], event="League")))
    assert games(book) == [2, 2]


def test_a_game_moved_to_another_event_of_its_file_counts_once(start, write):
    book, ladder = start(*FOUR), "2025-03-15,Ladder,2,Ann,Di,1-0\n"
    book.add(write("games.csv", table(ALL[:2]) + ladder))
    assert "no longer holds event 2" in notes(book.add(write("games.csv", table(ALL[:2]))))
    book.add(write("games.csv", table(ALL[:2]) + ladder.replace("Ladder", "Open")))
    assert games(book) == [3]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (table(ALL[:4]), table(["2,Ann,Cy,0-1", ALL[3]])),
        (
            table([ALL[0], "1,Eve,Fay,1-0", "2,Eve,Fay,1-0", "2,Ann,Bob,1-0"]),
            table([ALL[0], "2,Ann,Bob,1-0"]),
        ),
        (table([",Ann,Bob,1-0"]), table([",Bob,Ann,0-1"])),
        (table([ALL[0], "1,Cy,Di,*"]), table([ALL[1]])),
    ],
    ids=["one round", "one section", "a return game", "a postponed game"],
)
def test_another_file_never_drops_part_of_an_event_unasked(start, write, first, second):
    book = start(*FOUR)
    book.add(write("first.csv", first))
    with pytest.raises(InputError, match="replaces='1'"):
        book.add(write("second.csv", second))


def test_versions_in_one_command_do_not_depend_on_their_order(start, write):
    stages = [write(f"{n}.csv", table(ALL[:n])) for n in (2, 4, 6)]
    for files in itertools.permutations(stages):
        book = start(*FOUR)
        book.add(*files)
        assert games(book) == [6]
    other = write("other.csv", table(["1,Ann,Bob,0-1", *ALL[1:]]))
    for files in ((other, stages[2]), (stages[2], other)):
        with pytest.raises(InputError, match="two versions"):
            book.add(*files)


@pytest.mark.parametrize("options", [{"type": "rapid"}, {"date": "2026-04-10"}])
def test_two_corrections_at_once_make_no_second_copy(start, options):
    book = start(month="2026-03")
    book.add(HARBOUR)
    with pytest.raises(InputError, match="replaces='1'"):
        book.add(EXAMPLES / "book/harbour-open-corrected.trf", **options)


def test_a_removed_event_stays_out_when_a_whole_folder_is_added_again(start, write):
    book = start(*FOUR)
    files = [write(f"{day}.csv", table(ALL[:2], day=f"2025-03-{day}")) for day in (10, 17)]
    book.add(files)
    book.remove(1)
    assert outcomes(book.add(files)) == ["removed", "unchanged"]
    assert games(book) == [2]


def test_options_hold_for_later_versions(start, write):
    book = start(*FOUR)
    book.add(write("open.csv", table(ALL[:2])), type="blitz")
    (receipt,) = book.add(write("open.csv", table(ALL))).receipts
    assert (receipt.outcome, receipt.event.type) == ("replaced", "blitz")


def test_a_guests_rating_can_be_taken_back(start, write):
    book, head = start(*FOUR), "date,white,black,result,black_rating\n2025-03-08,Ann,Guest,1-0,"
    book.add(write("open.csv", f"{head}2000\n"))
    book.add(write("open.csv", f"{head}\n"))
    assert ratings(book.live())["Ann"] == 1800


QUAD = table(ALL, event="Quad")
TWO_NIGHTS = table(ALL[:2]) + "".join(f"2025-03-15,Open,{row}\n" for row in ALL[2:4])


@pytest.mark.parametrize(
    ("first", "second", "counted"),
    [
        (TWO_NIGHTS, TWO_NIGHTS.replace("03-08", "03-09").replace("03-15", "03-16"), [4]),
        (table(ALL[:3]), table(ALL[:4], event="Spring Open"), [4]),
        (table(ALL[:1]), table(ALL[:1]) + f"2025-03-08,League,{ALL[0]}\n", [1, 1]),
    ],
    ids=["redated", "renamed and grown", "a second event"],
)
def test_an_edited_file(start, write, first, second, counted):
    book = start(*FOUR)
    for content in (first, second, second):
        added = book.add(write("games.csv", content))
    assert (games(book), set(outcomes(added))) == (counted, {"unchanged"})


def test_twin_events_stay_two(start, write):
    book, morning = start(*FOUR), write("am.csv", QUAD)
    book.add(morning)
    book.add(write("pm.csv", QUAD.replace("1-0", "0.5")), new=True)
    assert outcomes(book.add(morning)) == ["unchanged"]
    book.remove(2)
    book.restore(2)
    book.add(write("am.csv", QUAD.replace("Bob,1-0", "Bob,0-1")))
    assert games(book) == [6, 6]


def test_a_folder_of_snapshots_added_after_each_round(start, write):
    book, files = start(*FOUR), []
    for played in (2, 4, 6):
        files.append(write(f"r{played}.csv", table(ALL[:played])))
        book.add(files)
    assert games(book) == [6]


def test_a_given_day_parts_two_files(start, write):
    book = start(*FOUR)
    book.add(
        write("a.csv", "date,white,black,result\n2025-03-05,Ann,Bob,1-0\n2025-03-26,Cy,Di,1-0\n")
    )
    book.add(write("b.csv", "white,black,result\nAnn,Bob,0-1\nCy,Di,0-1\n"), date="2025-03-12")
    assert games(book) == [2, 2]
